//! Putting a question to the person at the terminal. It all goes to stderr, so stdout can be piped.

use std::io::{self, IsTerminal};

use serde_json::Value;
use tokio::sync::oneshot;

use super::field::Field;
use crate::{
    cli::screen::{BAD, FAINT, PLAIN, STRONG, Screen, one_line, remark},
    model::input::Answer,
};

const DECLINE: &str = "/decline";
const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };

pub(super) fn is_present() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

pub(super) fn introduce(wording: &str) {
    remark(STRONG, wording);
    remark(
        FAINT,
        format!("Type {DECLINE} to decline, or {END_OF_INPUT} to cancel."),
    );
}

/// Asks until the text fits the field.
pub(super) async fn ask(field: &Field) -> io::Result<Answer<Value>> {
    let (name, help) = (one_line(&field.name), field.help());
    if !help.is_empty() {
        remark(FAINT, help);
    }
    loop {
        Screen::stderr().styled(STRONG, &name).text(": ").print()?;
        let line = read_line().await?;
        if line.is_empty() {
            remark(PLAIN, "");
            return Ok(Answer::Cancelled);
        }
        if line.trim().eq_ignore_ascii_case(DECLINE) {
            return Ok(Answer::Declined);
        }
        match field.read(line.trim_end_matches(['\r', '\n'])) {
            Ok(value) => return Ok(Answer::Accepted(value)),
            Err(problem) => remark(BAD, format!("`{name}` {problem}.")),
        }
    }
}

/// On a detached thread, so that the deadline for an answer can end the process.
async fn read_line() -> io::Result<String> {
    let (sender, line) = oneshot::channel();
    std::thread::Builder::new().spawn(move || {
        let mut line = String::new();
        sender.send(io::stdin().read_line(&mut line).map(|_| line))
    })?;
    line.await.map_err(io::Error::other)?
}
