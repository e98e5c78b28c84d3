//! Finds which source file uses which, by following each path to the file that defines its item.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The path of a file's module, from the crate's root.
pub type Module = Vec<String>;
pub type Graph = BTreeMap<Module, BTreeSet<Module>>;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[derive(Default)]
struct File {
    /// Each name that a `use` brings in, with its path.
    imported: BTreeMap<String, Vec<String>>,
    /// Every path in its code, and those of the imports that are not just passed on.
    paths: Vec<Vec<String>>,
    strings: Vec<String>,
    names: BTreeSet<String>,
}

pub struct Sources(BTreeMap<Module, File>);

impl Sources {
    pub fn read() -> Self {
        let (mut files, mut folders) = (Vec::new(), vec![root().join("src")]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let name = path.strip_prefix(root().join("src")).unwrap().to_str().unwrap();
                match name.strip_suffix(".rs").map(|it| it.trim_end_matches("/mod")) {
                    Some("lib" | "main") => {}
                    Some(module) => {
                        files.push((module.to_owned(), fs::read_to_string(&path).unwrap()))
                    }
                    None => folders.extend(path.is_dir().then_some(path)),
                }
            }
        }
        Self::of(files)
    }

    pub fn of(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        let read = |source: &str| {
            let mut file = File::default();
            file.scan(source.parse().unwrap());
            file
        };
        let module = |name: &str| name.split('/').map(str::to_owned).collect();
        Self(
            files
                .into_iter()
                .map(|(name, it)| (module(name.as_ref()), read(it.as_ref())))
                .collect(),
        )
    }

    pub fn graph(&self) -> Graph {
        let used_by = |module: &Module, file: &File| {
            let homes = file.paths.iter().filter_map(|path| self.home(module.clone(), path, false));
            homes.filter(|home| home != module).collect()
        };
        self.0.iter().map(|(module, file)| (module.clone(), used_by(module, file))).collect()
    }

    pub fn strings_under(&self, folder: &str) -> Vec<(Module, String)> {
        let files = self.0.iter().filter(|(module, _)| module[0] == folder);
        files.map(|(module, file)| (module.clone(), file.strings.join(" "))).collect()
    }

    /// Each name in the code of these files, in lower case.
    pub fn names_under(&self, folder: &str) -> Vec<(&Module, String)> {
        let files = self.0.iter().filter(|(module, _)| module[0] == folder);
        files
            .flat_map(|(at, file)| file.names.iter().map(move |it| (at, it.to_lowercase())))
            .collect()
    }

    /// The file that defines what `path` names. `None` for a module, or for what is not ours.
    fn home(&self, mut module: Module, path: &[String], is_inside: bool) -> Option<Module> {
        let (name, rest) = path.split_first()?;
        let child = [module.as_slice(), &path[..1]].concat();
        let is_child = self.0.contains_key(&child);
        let imported = self.0.get(&module).and_then(|file| file.imported.get(name));
        match (name.as_str(), imported) {
            ("crate", _) => module.clear(),
            ("super", _) => drop(module.pop()),
            ("self", _) => {}
            _ if is_child && !rest.is_empty() => module = child,
            (_, Some(origin)) if origin[0] != *name || is_child => {
                return self.home(module, &[origin, rest].concat(), false);
            }
            _ => return (is_inside && !is_child).then_some(module),
        }
        self.home(module, rest, true)
    }
}

impl File {
    fn scan(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let word = |at: usize| tokens.get(at).map(ToString::to_string).unwrap_or_default();
        let is_mark = |at: usize, mark| matches!(tokens.get(at), Some(TokenTree::Punct(it)) if it.as_char() == mark);
        let is_name = |at: usize| matches!(tokens.get(at), Some(TokenTree::Ident(_)));
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            match token {
                TokenTree::Ident(it) if it == "use" && is_name(at + 1) => {
                    let end = (at..).find(|&it| is_mark(it, ';')).unwrap();
                    let is_passed_on =
                        (at.saturating_sub(2)..at).any(|it| is_name(it) && word(it) == "pub");
                    self.import(&[], &tokens[at + 1..end], is_passed_on);
                    at = end;
                }
                TokenTree::Ident(name) => {
                    let is_member = at > 0 && is_mark(at - 1, '.');
                    let mut path = vec![name.to_string()];
                    while is_mark(at + 1, ':') && is_mark(at + 2, ':') && is_name(at + 3) {
                        at += 3;
                        path.push(word(at));
                    }
                    self.names.extend(path.clone());
                    let is_type = path[0].starts_with(char::is_uppercase);
                    self.paths.extend((path.len() > 1 || is_type && !is_member).then_some(path));
                }
                // Doc comments arrive as attributes.
                TokenTree::Group(it)
                    if it.delimiter() == Delimiter::Bracket
                        && it
                            .stream()
                            .into_iter()
                            .next()
                            .is_some_and(|it| it.to_string() == "doc") => {}
                TokenTree::Group(group) => self.scan(group.stream()),
                TokenTree::Literal(literal) => self.strings.push(literal.to_string()),
                TokenTree::Punct(_) => {}
            }
            at += 1;
        }
    }

    fn import(&mut self, prefix: &[String], tree: &[TokenTree], is_passed_on: bool) {
        let names = tree.iter().filter(|it| matches!(it, TokenTree::Ident(_)));
        let mut path: Vec<_> =
            prefix.iter().cloned().chain(names.map(ToString::to_string)).collect();
        if let Some(TokenTree::Group(group)) = tree.last() {
            let branches: Vec<_> = group.stream().into_iter().collect();
            let is_comma =
                |it: &TokenTree| matches!(it, TokenTree::Punct(it) if it.as_char() == ',');
            for branch in branches.split(is_comma).filter(|it| !it.is_empty()) {
                self.import(&path, branch, is_passed_on);
            }
            return;
        }
        path.pop_if(|last| last == "self");
        let name = path.last().unwrap().clone();
        path.truncate(path.iter().position(|it| it == "as").unwrap_or(path.len()));
        self.paths.extend((!is_passed_on).then(|| path.clone()));
        self.imported.insert(name, path);
    }
}
