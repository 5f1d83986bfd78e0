//! The command line, run as real processes.

mod allow;
mod check;
mod commands;
mod drift;
mod files;
#[path = "../../src/generated.rs"]
mod generated;
mod hosts;
mod lock;
mod questions;
mod readme;
#[cfg(unix)]
mod signals;
#[cfg(unix)]
mod terminal;

use std::{
    io::Write,
    process::{Command, Stdio},
};

fn program(path: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(path);
    for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "CALLER"] {
        command.env_remove(variable);
    }
    command.args(arguments).env("TERM", "xterm");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn review(arguments: &[&str]) -> Command {
    program(env!("CARGO_BIN_EXE_cli-review"), arguments)
}

fn fixture(catalog: &str, arguments: &[&str]) -> Command {
    let mut command = program(env!("CARGO_BIN_EXE_cli-fixture"), arguments);
    command.env("CATALOG", catalog);
    command
}

#[derive(Debug)]
struct Ended {
    status: i32,
    stdout: String,
    stderr: String,
}

trait Run {
    fn run_with(&mut self, stdin: &[u8]) -> Ended;

    fn run(&mut self) -> Ended {
        self.run_with(b"")
    }
}

impl Run for Command {
    fn run_with(&mut self, stdin: &[u8]) -> Ended {
        let mut child = self.spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The program may end without reading it all.
            scope.spawn(move || input.write_all(stdin).ok());
            child.wait_with_output().unwrap()
        });
        Ended {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Ended {
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.status, 0, "{self:#?}");
        self.stdout
    }

    /// Its stderr, having printed no result.
    #[track_caller]
    fn failed(self, status: i32) -> String {
        assert_eq!((self.status, &*self.stdout), (status, ""), "{self:#?}");
        self.stderr
    }

    #[track_caller]
    fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
