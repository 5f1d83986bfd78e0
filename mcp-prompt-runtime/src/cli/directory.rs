//! `--directory`: serves Markdown files beside the program's own prompts.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::{Failure, command};
use crate::server::Server;

pub(super) fn option() -> Arg {
    let help = "Also serve the Markdown prompts and skills in this folder; may be repeated";
    command::option("directory", "PATH", help)
        .value_parser(value_parser!(PathBuf))
        .action(ArgAction::Append)
        .global(true)
}

pub(super) fn add(server: &Server, matches: &ArgMatches) -> Result<(), Failure> {
    let paths: Vec<PathBuf> = command::all(matches, "directory").cloned().collect();
    if paths.is_empty() {
        return Ok(());
    }
    // Given on both sides of a command, clap would drop those before it.
    let words = std::env::args_os().take_while(|word| word != "--");
    let typed = words.filter(|word| word.as_encoded_bytes().starts_with(b"--directory"));
    if typed.count() > paths.len() {
        let problem = "put every `--directory` on the same side of the command";
        return Err(problem.to_owned().into());
    }
    if matches.subcommand_name() == Some("check") {
        server.expect_findings_printed();
    }
    Ok(server.add_directories(&paths)?)
}
