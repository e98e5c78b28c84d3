use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use fluent_syntax::{
    ast::{Entry, Expression, InlineExpression, Pattern, PatternElement},
    parser,
};

fn main() {
    println!("cargo::rerun-if-changed=migrations");
    println!("cargo::rerun-if-env-changed=SQLX_OFFLINE");
    // `DATABASE_URL` is also a product setting, and must not make a build need that database.
    if env::var_os("SQLX_OFFLINE").is_none() {
        println!("cargo::rustc-env=SQLX_OFFLINE=true");
    }
    println!("cargo::rerun-if-env-changed=TEXTAIDE_PORTABLE");
    if env::var_os("TEXTAIDE_PORTABLE").is_none() && has_packed_relocations() {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    gather_phrases();
}

/// Whether the target is this machine, and its glibc is 2.36 or newer. Unpacked, the table of
/// relocations is a tenth of an idle service's memory.
fn has_packed_relocations() -> bool {
    let getconf = Command::new("getconf").arg("GNU_LIBC_VERSION").output();
    let version = getconf.ok().and_then(|it| String::from_utf8(it.stdout).ok()).unwrap_or_default();
    let minor = version.trim().strip_prefix("glibc 2.").and_then(|it| it.parse::<u32>().ok());
    env::var_os("HOST") == env::var_os("TARGET") && minor.is_some_and(|minor| minor >= 36)
}

/// Writes each language's messages, and the structs by which `phrase!` is checked.
fn gather_phrases() {
    // Watching `src` would rerun this for every edit. A new English file is found through its
    // translations.
    println!("cargo::rerun-if-changed=locales");
    let english = fluent_files(Path::new("src"));
    for file in &english {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    let english = read_all(&english);
    let mut sources = vec![("en".to_owned(), english.clone())];
    for folder in entries(Path::new("locales")).into_iter().filter(|it| it.is_dir()) {
        let language = folder.file_name().unwrap().to_string_lossy().into_owned();
        sources.push((language, read_all(&fluent_files(&folder))));
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    fs::write(out.join("sources.rs"), format!("{sources:?}")).unwrap();
    fs::write(out.join("signatures.rs"), signatures(&english)).unwrap();
}

fn entries(folder: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn fluent_files(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => entries(path).iter().flat_map(|it| fluent_files(it)).collect(),
        false => Vec::from_iter(path.extension().filter(|it| *it == "ftl").map(|_| path.into())),
    }
}

fn read_all(files: &[PathBuf]) -> String {
    let read = |file: &PathBuf| {
        let source = fs::read_to_string(file).unwrap();
        for error in parser::parse(source.as_str()).err().into_iter().flat_map(|it| it.1) {
            let line = source.bytes().take(error.pos.start).filter(|it| *it == b'\n').count() + 1;
            println!("cargo::error={}:{line}: {error}", file.display());
        }
        source + "\n"
    };
    files.iter().map(read).collect()
}

fn signatures(english: &str) -> String {
    let resource = parser::parse(english).unwrap_or_else(|(readable, _)| readable);
    let signature = |entry: &Entry<&str>| {
        let Entry::Message(message) = entry else { return None };
        let mut names = BTreeSet::new();
        in_pattern(message.value.as_ref()?, &mut names);
        let fields: String = names.iter().map(|name| format!("pub {name}: (), ")).collect();
        Some(format!("pub struct {} {{ {fields}}}\n", message.id.name))
    };
    resource.body.iter().filter_map(signature).collect()
}

fn in_pattern<'a>(pattern: &Pattern<&'a str>, names: &mut BTreeSet<&'a str>) {
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else { continue };
        let (Expression::Inline(inline) | Expression::Select { selector: inline, .. }) = expression;
        if let InlineExpression::VariableReference { id } = inline {
            names.insert(id.name);
        }
        if let Expression::Select { variants, .. } = expression {
            variants.iter().for_each(|variant| in_pattern(&variant.value, names));
        }
    }
}
