//! A user's first program. `.ci/package` builds it outside the checkout, with only `mcp-prompt` and
//! `tokio` as dependencies.
#![allow(unused_variables)]

use mcp_prompt::{Choice, Message, PromptError, Server, State, prompt, untrusted};

#[derive(Choice, Clone, Copy)]
enum Language {
    Python,
    Rust,
    #[choice(rename = "c++", alias = "cpp")]
    Cpp,
}

/// Review code for bugs and style.
#[prompt(title = "Code review")]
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
    format!(
        "Report at most {max_findings} findings.\n\n{}",
        untrusted("code", code)
    )
}

/// Explain an incident from its log.
#[prompt(tags = ["ops"])]
async fn incident(
    State(db): State<Db>,
    /// The incident's number.
    #[arg(complete = db.open_incident_ids().await?)]
    id: u64,
) -> Result<Vec<Message>, PromptError> {
    let log = db
        .log(id)
        .await?
        .ok_or_else(|| PromptError::invalid("no such incident"))?;
    Ok(vec![
        Message::user(log),
        Message::assistant("I have read the log."),
    ])
}

#[tokio::main]
async fn main() -> Result<(), mcp_prompt::Error> {
    Server::builder("reviews", "1.0.0")
        .state(Db::new())
        .build()?
        .serve_stdio()
        .await
}

fn frameworks(language: Option<Language>) -> &'static [&'static str] {
    match language {
        Some(Language::Python) => &["django", "flask"],
        _ => &[],
    }
}

struct Db(Vec<(u64, &'static str)>);

impl Db {
    fn new() -> Self {
        Self(vec![(7, "The disk is full.")])
    }

    async fn open_incident_ids(&self) -> std::io::Result<Vec<u64>> {
        Ok(self.0.iter().map(|&(id, _)| id).collect())
    }

    async fn log(&self, id: u64) -> std::io::Result<Option<String>> {
        let found = self.0.iter().find(|&&(known, _)| known == id);
        Ok(found.map(|&(_, log)| log.to_owned()))
    }
}
