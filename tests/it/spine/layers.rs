//! Imports go one way: a module uses only those on earlier rows of the architecture's layout.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

/// Each module's row, read from the documentation so that the two cannot drift apart.
fn rows(root: &Path) -> HashMap<String, usize> {
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let (_, layout) = page.split_once("## Layout").unwrap();
    let lines = layout.split("```").nth(1).unwrap().lines().skip(1).enumerate();
    let names = |line: &str| line.split("   ").next().unwrap().to_owned();
    lines
        .flat_map(|(row, line)| {
            names(line).split_whitespace().map(|name| (name.to_owned(), row)).collect::<Vec<_>>()
        })
        .collect()
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then_some(path)),
    }
}

/// The first name of each path that starts at `crate::`, inside braces too.
fn imports(source: &str) -> Vec<String> {
    let first_name = |path: &str| -> String {
        path.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect()
    };
    let code: Vec<_> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join("\n");
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        names.push(first_name(path));
        let mut depth = 0;
        for (at, c) in path.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match depth {
                0 => break,
                1 if c == '{' || c == ',' => names.push(first_name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn the_reader_of_imports_sees_through_braces() {
    let source = "use crate::{\n  a::{X, y},\n  b,\n};\n// crate::c\nfn f() { crate::d::g(); }";
    assert_eq!(imports(source), ["a", "b", "d"]);
}

#[test]
fn every_module_imports_only_from_earlier_rows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let rows = rows(root);
    let row = |module: &str| *rows.get(module).unwrap_or_else(|| panic!("{module} has no row"));
    let mut backwards = Vec::new();
    for entry in fs::read_dir(root.join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        for file in sources(path).into_iter().filter(|_| module != "lib" && module != "main") {
            for used in imports(&fs::read_to_string(&file).unwrap()) {
                if used != module && row(&used) >= row(&module) {
                    backwards.push(format!("{} uses {used}", file.display()));
                }
            }
        }
    }
    assert_eq!(backwards, [""; 0]);
}
