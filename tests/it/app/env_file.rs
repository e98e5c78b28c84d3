use std::{fs, os::unix::fs::PermissionsExt};

use tempfile::NamedTempFile;
use textaide::base::config::env_file;

fn saved(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

fn settings(file: &NamedTempFile) -> Vec<String> {
    let pairs = env_file::read(file.path()).unwrap();
    pairs.into_iter().map(|(name, value)| format!("{name}={value}")).collect()
}

#[test]
fn every_encoding_and_line_ending_reads_the_same() {
    let text = "A=café\r\nB=2\rC=3\n";
    let marked = format!("\u{feff}{text}");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; 4] = [
        text.into(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ];
    for bytes in forms {
        assert_eq!(settings(&saved(&bytes)), ["A=café", "B=2", "C=3"], "{bytes:?}");
    }
}

#[test]
fn a_file_whose_encoding_would_be_a_guess_is_refused_with_the_cause() {
    let unmarked = |bytes: fn(u16) -> [u8; 2]| "A=hunter2".encode_utf16().flat_map(bytes).collect();
    let forms: [(Vec<u8>, &str); 5] = [
        (unmarked(u16::to_le_bytes), "UTF-16 without a byte-order mark"),
        (unmarked(u16::to_be_bytes), "UTF-16 without a byte-order mark"),
        (b"A=hunter2\r\nB=caf\xe9".into(), "line 2 is not valid UTF-8, and may be in Windows-1252"),
        (b"A=hunter2\rB=2\rC=\x93\x8c\x8b\x9e".into(), "line 3 is not valid UTF-8"),
        (b"\xff\xfeA\0=\0\0\xd8".into(), "line 1 is not valid UTF-16LE"),
    ];
    for (bytes, cause) in forms {
        let refusal = anyhow::Error::from(env_file::read(saved(bytes).path()).unwrap_err());
        let refusal = format!("{refusal:#}");
        assert!(
            refusal.contains(cause) && refusal.ends_with("save the file as UTF-8"),
            "{refusal}"
        );
        assert!(!refusal.contains("hunter2"));
    }
}

#[test]
fn a_line_means_what_its_author_meant() {
    for (line, value) in [
        ("  export  A = one two  ", "one two"),
        ("A=\"quoted # still\" # comment", "quoted # still"),
        ("A='$HOME\\n'", "$HOME\\n"),
        ("A=“curly”", "curly"),
        ("A=pa$$w#rd= # comment", "pa$$w#rd="),
        (r#"A="say \"hi\" C:\new""#, r#"say "hi" C:\new"#),
        ("A= # nothing", ""),
        (r#"A="+1555","+1666""#, r#""+1555","+1666""#),
    ] {
        assert_eq!(settings(&saved(format!("# top\n\n{line}"))), [format!("A={value}")]);
    }
}

#[test]
fn a_broken_line_is_refused_by_number_without_its_secret() {
    for line in ["TOKEN=\"hunter2", "TOKEN: hunter2", "the token hunter2=x"] {
        let refusal = env_file::read(saved(format!("A=1\n{line}")).path()).unwrap_err().to_string();
        assert!(refusal.contains("line 2") && !refusal.contains("hunter2"), "{refusal}");
    }
}

#[test]
fn an_update_keeps_the_rest_and_makes_the_file_private() {
    let file = saved("\u{feff}# mine\r\nA=old\r\nOTHER = 'x y'\r\nexport A=older");
    fs::set_permissions(&file, PermissionsExt::from_mode(0o644)).unwrap();
    env_file::update(file.path(), &[("A", "new".into()), ("B", "b c".into())]).unwrap();
    assert_eq!(
        fs::read_to_string(&file).unwrap(),
        "# mine\nA=old\nOTHER = 'x y'\nexport A=new\nB='b c'\n"
    );
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn what_is_written_reads_back_unchanged() {
    for value in ["", "a #b", "it's \"x\" \\", "$HOME", "“curly”", "'", "\\\""] {
        let file = saved("");
        env_file::update(file.path(), &[("A", value.into())]).unwrap();
        assert_eq!(settings(&file), [format!("A={value}")]);
    }
    assert!(env_file::update(saved("").path(), &[("A", "x\nB=y".into())]).is_err());
}
