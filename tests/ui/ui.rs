//! Each mistake in a case gives one error. To accept new wording, run with `TRYBUILD=overwrite`
//! and read the diff.

use std::{
    fs,
    path::{Path, PathBuf},
};

#[test]
fn mistakes_give_clear_errors() {
    copy_templates();
    write_skills();
    trybuild::TestCases::new().compile_fail("cases/*.rs");

    // With a case that must pass, trybuild generates code, and so finds the errors of that stage.
    let built = trybuild::TestCases::new();
    built.compile_fail("built/template_types.rs");
    built.pass("built/watching.rs");
}

/// Files are found from the manifest, and trybuild compiles the cases under one of its own.
fn beside_manifest(path: &str) -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tests");
    target
        .join("trybuild")
        .join(env!("CARGO_PKG_NAME"))
        .join(path)
}

fn copy_templates() {
    let copies = beside_manifest("templates");
    fs::create_dir_all(&copies).unwrap();
    for entry in fs::read_dir("templates").unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copies.join(entry.file_name())).unwrap();
    }
}

fn write_skills() {
    let skill = |name: &str, description: &str, rest: &str| {
        format!("---\nname: {name}\ndescription: {description}\n{rest}")
    };
    let good = skill("good", "Good.", "---\nText.");
    for (path, text) in [
        ("empty/notes.md", String::new()),
        ("name/SKILL.md", skill("On Call", "Good.", "---\nText.")),
        (
            "missing/SKILL.md",
            "---\nname: missing\n---\nText.".to_owned(),
        ),
        (
            "long/SKILL.md",
            skill("long", &"d".repeat(1025), "---\nText."),
        ),
        (
            "yaml/SKILL.md",
            skill("yaml", "Use when: paged", "---\nText."),
        ),
        (
            "slip/SKILL.md",
            skill("slip", "Good.", "scope: [a]\n---\nText."),
        ),
        (
            "link/SKILL.md",
            skill("link", "Good.", "---\n\n[It](gide.md)"),
        ),
        ("link/guide.md", String::new()),
        ("large/SKILL.md", good.clone()),
        ("large/data.txt", "x".repeat(16 << 20)),
        ("outer/SKILL.md", good),
        (
            "outer/inner/SKILL.md",
            skill("inner", "Good.", "scopes: [a]\n---\nText."),
        ),
    ] {
        let path = beside_manifest("skills").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}
