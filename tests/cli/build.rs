//! Takes the first example out of the README, so that the tests run the very text that users copy.

use std::{env, fs, path::Path};

fn main() {
    println!("cargo::rerun-if-changed=../../README.md");
    let readme = fs::read_to_string("../../README.md").unwrap();
    let block = readme
        .lines()
        .skip_while(|line| !line.starts_with("```rust"));
    let example = Vec::from_iter(block.skip(1).take_while(|line| *line != "```"));
    let path = Path::new(&env::var_os("OUT_DIR").unwrap()).join("readme.rs");
    fs::write(path, example.join("\n")).unwrap();
}
