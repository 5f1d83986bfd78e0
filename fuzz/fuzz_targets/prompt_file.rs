//! Any bytes as a prompt file: it is served with its lines and values whole, or reported at a line
//! that it has.
#![no_main]

#[path = "../../tests/files/any_file.rs"]
mod any_file;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let directory = tempfile::tempdir().unwrap();
    mcp_prompt_fuzz::run(any_file::check(directory.path(), data));
});
