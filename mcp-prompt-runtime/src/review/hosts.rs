//! What each host hides, drops or refuses. The rules were read, not seen by running the hosts.

use serde_json::{Value, json};

use super::examples::PromptRuns;
use crate::model::{
    arguments::{Argument, Format},
    content::{Body, Message, Role},
};

pub(crate) struct Rule {
    pub(crate) host: &'static str,
    pub(crate) case: Case,
    /// Follows the host's name.
    effect: &'static str,
    pub(crate) evidence: Evidence,
}

/// Where a rule was read, and on which day.
#[derive(Clone, Copy)]
pub(crate) struct Evidence {
    /// A path on GitHub: a source file at one commit, or an issue.
    path: &'static str,
    read_on: &'static str,
}

/// The prompts that a rule applies to.
#[derive(Clone, Copy)]
pub(crate) enum Case {
    NotATool,
    PastFirstPage,
    SeveralArguments,
    TypedArgument,
    ArgumentWithSpaces,
    SeveralMessages,
    FirstIsNotText,
    RolesOutOfTurn,
    AssistantMessage,
    NotText,
    Audio,
    Link,
    Embedded,
    EmbeddedBinary,
}

const fn read(read_on: &'static str, path: &'static str) -> Evidence {
    Evidence { path, read_on }
}

const fn rule(host: &'static str, case: Case, effect: &'static str, evidence: Evidence) -> Rule {
    Rule {
        host,
        case,
        effect,
        evidence,
    }
}

#[rustfmt::skip]
pub(crate) static RULES: &[Rule] = {
    use Case::*;
    let claude_code = read("2027-01-02", "anthropics/claude-code/issues/70284");
    let codex = read("2027-01-02", "openai/codex/issues/8342");
    let gemini_loader = read("2027-01-02", "google-gemini/gemini-cli/blob/5411f113cafa/packages/cli/src/services/McpPromptLoader.ts");
    let gemini_client = read("2027-01-02", "google-gemini/gemini-cli/blob/5411f113cafa/packages/core/src/tools/mcp-client.ts");
    let goose = read("2027-01-02", "aaif-goose/goose/blob/055e2603b9ab/crates/goose/src/agents/execute_commands.rs");
    let opencode = read("2027-01-02", "anomalyco/opencode/blob/0142445c5a09/packages/opencode/src/command/index.ts");
    let vscode = read("2027-01-02", "microsoft/vscode/blob/002c596a0a70/src/vs/workbench/contrib/chat/browser/widget/input/editor/chatInputCompletions.ts");
    let zed_agent = read("2027-01-02", "zed-industries/zed/blob/0023f768c3d8/crates/agent/src/agent.rs");
    let zed_registry = read("2027-01-02", "zed-industries/zed/blob/004000881221/crates/agent/src/tools/context_server_registry.rs");
    &[
        rule("claude-code", ArgumentWithSpaces, "splits arguments at spaces, even in quotes", claude_code),
        rule("codex", NotATool, "shows no prompts, only tools", codex),
        rule("gemini-cli", PastFirstPage, "reads one page of prompts", gemini_client),
        rule("gemini-cli", FirstIsNotText, "refuses a result that does not start with text", gemini_loader),
        rule("gemini-cli", SeveralMessages, "uses only the first message", gemini_loader),
        rule("goose", RolesOutOfTurn, "refuses messages unless user and assistant alternate, user first", goose),
        rule("opencode", TypedArgument, "sends `$1`, `$2` for the values, which only text accepts", opencode),
        rule("opencode", NotText, "drops all content but text", opencode),
        rule("opencode", AssistantMessage, "joins the messages and drops their roles", opencode),
        rule("vscode", Link, "drops resource links", vscode),
        rule("vscode", Audio, "drops audio", vscode),
        rule("vscode", EmbeddedBinary, "drops a binary resource unless it is an image or its URI can be opened", vscode),
        rule("zed", PastFirstPage, "reads one page of prompts", zed_registry),
        rule("zed", SeveralArguments, "hides a prompt with more than one argument", zed_agent),
        rule("zed", Embedded, "turns an embedded resource into a link, without its body", zed_agent),
    ]
};

pub(crate) fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = RULES.iter().map(|rule| rule.host).collect();
    names.dedup();
    names
}

impl Evidence {
    /// Whether it rests on a user's word, not on the host's source.
    pub(crate) fn is_report(self) -> bool {
        self.path.contains("/issues/")
    }

    pub(crate) fn to_json(self) -> Value {
        json!({
            "kind": if self.is_report() { "report" } else { "source" },
            "read": self.read_on,
            "url": format!("https://github.com/{}", self.path),
        })
    }
}

impl Rule {
    /// A sentence, if the rule applies.
    pub(crate) fn apply(&self, runs: &PromptRuns, is_past_first_page: bool) -> Option<String> {
        let instance = self.case.find(runs, is_past_first_page)?;
        Some(format!("{} {}: {instance}", self.host, self.effect))
    }
}

impl Case {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::NotATool => "not-a-tool",
            Self::PastFirstPage => "past-first-page",
            Self::SeveralArguments => "several-arguments",
            Self::TypedArgument => "typed-argument",
            Self::ArgumentWithSpaces => "argument-with-spaces",
            Self::SeveralMessages => "several-messages",
            Self::FirstIsNotText => "first-is-not-text",
            Self::RolesOutOfTurn => "roles-out-of-turn",
            Self::AssistantMessage => "assistant-message",
            Self::NotText => "not-text",
            Self::Audio => "audio",
            Self::Link => "link",
            Self::Embedded => "embedded",
            Self::EmbeddedBinary => "embedded-binary",
        }
    }

    /// Says where the prompt meets the case, if it does.
    fn find(self, runs: &PromptRuns, is_past_first_page: bool) -> Option<String> {
        let prompt = &runs.prompt;
        let arguments = |test: &dyn Fn(&Argument) -> bool| {
            let found = prompt.arguments().iter().filter(|one| test(one));
            let found: Vec<_> = found.map(|one| format!("`{}`", one.name())).collect();
            (!found.is_empty()).then(|| found.join(", "))
        };
        let message = |test: &dyn Fn(usize, &Message) -> bool| {
            runs.results().find_map(|(example, rendered)| {
                let mut numbered = (1..).zip(&rendered.messages);
                let (number, _) = numbered.find(|(number, one)| test(*number, one))?;
                Some(format!("message {number} of example {example}"))
            })
        };
        let body = |test: fn(&Body) -> bool| message(&|_, one| test(one.content.body()));
        match self {
            Self::NotATool => (!runs.is_tool).then(|| "offer it with `.tools(tag)`".into()),
            Self::PastFirstPage => is_past_first_page.then(|| "raise `page_size`".into()),
            Self::SeveralArguments => {
                let count = prompt.arguments().len();
                (count > 1).then(|| format!("it has {count}"))
            }
            Self::TypedArgument => arguments(&|one| !matches!(one.format, Format::Text)),
            // Examples show which text has spaces; without any, all text may.
            Self::ArgumentWithSpaces => arguments(&|one| {
                let mut given = prompt.examples().iter().flat_map(|e| &e.arguments);
                (prompt.examples().is_empty() && matches!(one.format, Format::Text))
                    || given.any(|(name, text)| {
                        name == one.name() && text.trim().contains(char::is_whitespace)
                    })
            }),
            Self::SeveralMessages => {
                let (example, rendered) = runs.results().find(|(_, r)| r.messages.len() > 1)?;
                Some(format!("example {example} has {}", rendered.messages.len()))
            }
            Self::FirstIsNotText => runs.results().find_map(|(example, rendered)| {
                let text = rendered.messages.first().and_then(Message::text);
                text.is_none().then(|| format!("example {example}"))
            }),
            Self::RolesOutOfTurn => {
                message(&|number, one| (one.role == Role::User) != (number % 2 == 1))
            }
            Self::AssistantMessage => message(&|_, one| one.role == Role::Assistant),
            Self::NotText => body(|body| !matches!(body, Body::Text(_))),
            Self::Audio => body(|body| matches!(body, Body::Audio { .. })),
            Self::Link => body(|body| matches!(body, Body::Link(_))),
            Self::Embedded => {
                body(|body| matches!(body, Body::EmbeddedText { .. } | Body::EmbeddedBlob { .. }))
            }
            Self::EmbeddedBinary => body(
                |body| matches!(body, Body::EmbeddedBlob { mime_type, .. } if !mime_type.starts_with("image/")),
            ),
        }
    }
}
