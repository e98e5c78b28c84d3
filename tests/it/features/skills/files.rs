//! Reading and writing `SKILL.md`.

use std::{fs, path::Path};

use textaide::features::skills::Skill;

use crate::llm::encodings;

fn save(root: &Path, directory: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(root.join(directory)).unwrap();
    fs::write(root.join(directory).join("SKILL.md"), content).unwrap();
}

#[test]
fn a_skill_loads_however_it_was_saved() {
    let text = "---\nname: Список Покупок\ndescription: Use when: the fridge is empty 冷蔵庫\n\
                metadata:\n  version: 1.10\n  tags: food, हिन्दी\ntriggers: [shop]\n---\n\nOne.\n---\nTwo.\n";
    let expected = Skill {
        name: "список-покупок".into(),
        description: "Use when: the fridge is empty 冷蔵庫".into(),
        version: Some("1.10".into()),
        tags: vec!["food".into(), "हिन्दी".into()],
        triggers: vec!["shop".into()],
        instructions: "One.\n---\nTwo.".into(),
    };
    for bytes in encodings(text) {
        let root = tempfile::tempdir().unwrap();
        save(root.path(), "shopping", bytes);
        assert_eq!(Skill::read_all(root.path()).unwrap().loaded, std::slice::from_ref(&expected));
    }
    assert_eq!(Skill::parse(&expected.to_markdown()).unwrap(), expected);
}

#[test]
fn a_broken_file_is_reported_by_name_and_the_others_load() {
    let root = tempfile::tempdir().unwrap();
    let good = "---\nname: good\ndescription: Fine.\n---\nDo it.";
    let broken = [
        ("h-twin", good.to_owned(), "another skill is called good"),
        ("i-bare", "Do it.".to_owned(), "does not begin with"),
        ("j-open", "---\nname: open".to_owned(), "no closing"),
        ("k-vague", "---\nname: vague\n---\nDo it.".to_owned(), "description"),
        ("l-idle", good.replace("Do it.", ""), "no instructions"),
        ("m-yaml", good.replace("good", "[good"), "line"),
        ("n-huge", good.repeat(3000), "over 100 kB"),
    ];
    save(root.path(), "good", good);
    save(root.path(), ".git", "not a skill");
    for (directory, content, _) in &broken {
        save(root.path(), directory, content);
    }

    let shelf = Skill::read_all(root.path()).unwrap();

    assert_eq!((shelf.loaded.len(), shelf.broken.len()), (1, broken.len()));
    for (report, (directory, _, problem)) in shelf.broken.iter().zip(broken) {
        assert_eq!(report.file, format!("{directory}/SKILL.md"));
        assert!(report.problem.contains(problem), "{report}");
    }
}
