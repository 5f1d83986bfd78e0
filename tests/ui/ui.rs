//! Each mistake in a case gives one error. To accept new wording, run with `TRYBUILD=overwrite`
//! and read the diff.

use std::{fs, path::Path};

#[test]
fn mistakes_give_clear_errors() {
    copy_templates();
    trybuild::TestCases::new().compile_fail("cases/*.rs");

    // With a case that must pass, trybuild generates code, and so finds the errors of that stage.
    let built = trybuild::TestCases::new();
    built.compile_fail("built/template_types.rs");
    built.pass("built/watching.rs");
}

/// Templates are found from the manifest, and trybuild compiles the cases under one of its own.
fn copy_templates() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tests");
    let copies = target
        .join("trybuild")
        .join(env!("CARGO_PKG_NAME"))
        .join("templates");
    fs::create_dir_all(&copies).unwrap();
    for entry in fs::read_dir("templates").unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copies.join(entry.file_name())).unwrap();
    }
}
