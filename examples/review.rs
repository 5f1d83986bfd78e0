//! Prompts for everyday work on code.
//!
//! ```text
//! cargo run --example review                 # serve a host on stdio
//! cargo run --example review -- list
//! cargo run --example review -- get code_review code='fn main() {}'
//! git diff --staged | cargo run --example review -- get commit_message --file diff=-
//! ```

use std::process::ExitCode;

use mcp_prompt::{Choice, Message, Server, prompt, untrusted};

#[derive(Choice, Clone, Copy)]
enum Language {
    Python,
    Rust,
    #[choice(rename = "c++", alias = "cpp")]
    Cpp,
    #[choice(alias = "golang")]
    Go,
    #[choice(rename = "typescript", alias = "ts")]
    TypeScript,
}

impl Language {
    fn frameworks(self) -> &'static [&'static str] {
        match self {
            Self::Python => &["django", "fastapi", "flask"],
            Self::Rust => &["actix-web", "axum", "bevy"],
            Self::Cpp => &["boost", "qt"],
            Self::Go => &["echo", "gin"],
            Self::TypeScript => &["express", "react", "vue"],
        }
    }

    fn pitfalls(self) -> &'static str {
        match self {
            Self::Python => "mutable default arguments and exceptions that are swallowed",
            Self::Rust => "panics on outside input and blocking calls in async code",
            Self::Cpp => "dangling references and undefined behaviour",
            Self::Go => "ignored errors and leaked goroutines",
            Self::TypeScript => "unchecked casts and promises that nobody awaits",
        }
    }
}

fn frameworks(language: Option<Language>) -> &'static [&'static str] {
    language.map_or(&[], Language::frameworks)
}

/// Review code for bugs and style.
#[prompt(
    title = "Code review",
    example(
        code = "def add(item, to=[]):\n    to.append(item)",
        language = "python"
    )
)]
fn code_review(
    /// The code to review.
    code: &str,
    /// Its language.
    language: Option<Language>,
    /// The framework it uses.
    #[arg(complete = frameworks(language))]
    framework: Option<&str>,
    /// The most findings to report.
    #[arg(default = 10, range = 1..=50)]
    max_findings: u32,
) -> String {
    let mut text = format!(
        "Review this code. Report at most {max_findings} findings, bugs before style.\n\
         For each, quote the line, say what goes wrong, and show a fix.\n"
    );
    if let Some(language) = language {
        text += &format!("It is {language}: watch for {}.\n", language.pitfalls());
    }
    if let Some(framework) = framework {
        text += &format!("Hold it to the conventions of {framework}.\n");
    }
    text + "\n" + &untrusted("code", code)
}

/// Write a commit message for a change.
#[prompt(
    title = "Commit message",
    example(diff = "-timeout = 5\n+timeout = 30")
)]
fn commit_message(
    /// The change, as `git diff` prints it.
    diff: &str,
    /// Whether to follow Conventional Commits.
    #[arg(default = false)]
    conventional: bool,
) -> String {
    let subject = match conventional {
        true => "a `type(scope): summary` subject",
        false => "an imperative subject",
    };
    format!(
        "Write a commit message with {subject} of at most 60 characters.\n\
         In the body, say why the change was made; ask me if the diff does not show it.\n\n{}",
        untrusted("diff", diff)
    )
}

/// Find the cause of an error, step by step.
#[prompt(title = "Debug an error", example(error = "KeyError: 'user_id'"))]
fn debug_error(
    /// The error message, with its stack trace.
    error: &str,
    /// What you have tried so far.
    tried: Option<&str>,
) -> [Message; 3] {
    let tried = tried.unwrap_or("Nothing yet.");
    [
        Message::user(format!(
            "I get this error:\n\n{}",
            untrusted("error", error)
        )),
        Message::assistant("What have you tried so far?"),
        Message::user(format!(
            "{tried}\n\nList the likely causes, each with the quickest check that rules it out."
        )),
    ]
}

#[tokio::main]
async fn main() -> Result<ExitCode, mcp_prompt::Error> {
    Ok(Server::builder("review", "1.0.0").build()?.run_cli().await)
}
