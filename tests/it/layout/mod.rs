//! The source keeps to the layout that the architecture describes.

use textaide::{app::features, engine};
mod imports;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use self::imports::{Graph, Module, Sources, root};

/// The top folders in their order, read from the documentation so that the two cannot drift apart.
fn rows() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let (_, layout) = page.split_once("## Layout").unwrap();
    let lines = layout.split("```").nth(1).unwrap().lines().skip(1);
    lines.filter_map(|line| Some(line.split_once('/')?.0.to_owned())).collect()
}

/// One line for each module that can reach itself, with those that it does so through.
fn circles(graph: &Graph) -> BTreeSet<String> {
    let reached_from = |start: &Module| {
        let (mut reached, mut next) = (BTreeSet::new(), vec![start.clone()]);
        while let Some(module) = next.pop() {
            let used = graph.get(&module).into_iter().flatten();
            next.extend(used.filter(|&it| reached.insert(it.clone())).cloned());
        }
        reached
    };
    let reach: BTreeMap<_, _> = graph.keys().map(|it| (it, reached_from(it))).collect();
    let circle_of = |module: &Module| {
        let leads_back = |it: &&Module| reach.get(it).is_some_and(|it| it.contains(module));
        let members: Vec<_> =
            reach[module].iter().filter(leads_back).map(|it| it.join("/")).collect();
        members.join(" ")
    };
    graph.keys().map(circle_of).filter(|circle| !circle.is_empty()).collect()
}

#[test]
fn a_circle_is_seen_through_braces_re_exports_and_qualified_calls() {
    let sources = Sources::of([
        ("a", "mod b; mod c; pub use b::{One, two};"),
        (
            "a/b",
            "use crate::{d, e::Unused}; // super::c::Three\npub struct One; pub fn two() { d::four(\"super::c\") }",
        ),
        ("a/c", "pub struct Three(super::One);"),
        ("d", "use crate::a::{self, One}; pub fn four(_: One) {}"),
        ("e", "pub struct Unused;"),
    ]);
    assert_eq!(Vec::from_iter(circles(&sources.graph())), ["a/b d"]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(circles(&Sources::read().graph()), BTreeSet::new());
}

#[test]
fn every_file_imports_only_from_its_own_row_and_earlier_ones() {
    let rows = rows();
    let row = |module: &Module| {
        rows.iter()
            .position(|it| *it == module[0])
            .unwrap_or_else(|| panic!("{module:?} has no row"))
    };
    for (file, used) in Sources::read().graph() {
        for other in used.iter().filter(|it| !it.is_empty() && !file.is_empty()) {
            assert!(row(other) <= row(&file), "{file:?} uses {other:?}");
        }
    }
}

#[test]
fn no_features_use_each_other_in_a_circle() {
    let feature = |module: &Module| module.get(..2).filter(|it| it[0] == "features").map(Vec::from);
    let mut graph = Graph::new();
    for (file, used) in Sources::read().graph() {
        let Some(user) = feature(&file) else { continue };
        let others: Vec<_> = used.iter().filter_map(feature).filter(|it| *it != user).collect();
        graph.entry(user).or_default().extend(others);
    }
    assert!(graph.values().any(|used| !used.is_empty()));
    assert_eq!(circles(&graph), BTreeSet::new());
}

#[test]
fn the_engine_has_no_sql_for_a_table_that_a_feature_declares() {
    let engine = engine::built_in().tables;
    let mut tables = features::all_features().abilities.tables;
    tables.retain(|table| engine.iter().all(|it| it.name != table.name));
    assert!(!tables.is_empty());

    for (file, text) in Sources::read().strings_under("engine") {
        let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        for pair in
            words.windows(2).filter(|it| ["from", "into", "join", "update"].contains(&it[0]))
        {
            assert!(
                tables.iter().all(|it| it.name != pair[1]),
                "{file:?} has \"{}\"",
                pair.join(" ")
            );
        }
    }
}

#[test]
fn the_engine_names_nothing_that_a_feature_keeps() {
    let things = [
        "alert", "calendar", "contact", "fact", "mail", "reminder", "skill", "weather", "_web",
        "web_",
    ];
    let sources = Sources::read();
    let named_under = |folder| {
        let mut names = sources.names_under(folder);
        names.retain(|(_, name)| things.iter().any(|thing| name.contains(thing)));
        names
    };
    assert_eq!(named_under("engine"), []);
    assert!(!named_under("features").is_empty());
}
