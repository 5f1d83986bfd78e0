//! A library of prompts, served from another crate.

mod foreign_types;
mod odd_usage;

#[test]
fn a_binary_serves_a_library_that_it_only_links() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_serve-library"))
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout).trim(),
        "linked of 9"
    );
}

#[test]
fn a_key_whose_feature_is_off_names_the_feature() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}
