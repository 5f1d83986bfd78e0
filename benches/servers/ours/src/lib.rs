//! The benchmark's catalog, as an author would write it.

use mcp_prompt::{Argument, Message, Prompt, PromptBuilder, Server, ServerBuilder, prompt};

/// Review a piece of code
#[prompt]
fn code_review(
    /// Programming language
    #[arg(complete = common::LANGUAGES.iter())]
    language: &str,
    /// The code to review
    code: &str,
    /// What to look at
    focus: Option<&str>,
    /// Most findings to report
    max_findings: Option<u32>,
) -> [Message; 2] {
    let text = common::review_text(language, code, focus, max_findings);
    [Message::user(text), Message::assistant("I will review it.")]
}

/// Greet someone
#[prompt(tags = ["tool"])]
fn greet(
    /// Who to greet
    name: &str,
) -> String {
    format!("Hello, {name}!")
}

/// Default limits, but for the completion rate. `adjust` sees each filler and its number.
pub fn builder(adjust: impl Fn(PromptBuilder, usize) -> PromptBuilder) -> ServerBuilder {
    let fillers = common::filler_names().enumerate().map(|(number, name)| {
        let mut filler = Prompt::builder(name).description(common::FILLER_DESCRIPTION);
        for (name, about) in common::FILLER_ARGS {
            filler = filler.argument(Argument::new(name).with_description(about));
        }
        adjust(filler, number).render(|_| "filler")
    });
    Server::builder("ours", "0")
        .module(module_path!())
        .prompts(fillers)
        .completions_per_second(u32::MAX)
}
