use mcp_prompt::{Arguments, Choice, PromptError, Rendered, prompt, template};

#[prompt(template = "templates/shell.md")]
fn shell(code: &str) {}

#[prompt(template = "templates/anchor.md")]
fn anchor(code: &str) {}

#[prompt(template = "templates/workflow.md")]
fn workflow(code: &str) {}

#[prompt(template = "templates/docker.md")]
fn docker(code: &str) {}

#[prompt(template = "templates/unclosed.md")]
fn unclosed(code: &str) {}

#[derive(Choice)]
enum Language {
    Python,
    Rust,
}

#[derive(Arguments)]
struct Options {
    language: Option<Language>,
}

#[prompt(template = "templates/choice.md")]
fn choice(language: Language) {}

#[prompt(template = "templates/choices.md")]
fn in_a_list(languages: Vec<Language>) {}

#[prompt(template = "templates/choice.md")]
fn in_a_struct(#[arg(flatten)] options: Options) {}

#[prompt(template = "templates/choice.md")]
fn listed(#[arg(choices = ["python", "go"])] language: &str) {}

#[prompt(template = "templates/field.md")]
fn no_such_field(#[arg(flatten)] options: Options) {}

#[prompt]
fn in_the_body(language: Language) -> Result<Rendered, PromptError> {
    template!("templates/choice.md", language)
}

#[prompt]
fn no_longer_a_choice(language: Language) -> Result<Rendered, PromptError> {
    let language = language.name();
    template!("templates/choice.md", language)
}

fn main() {}
