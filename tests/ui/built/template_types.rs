use mcp_prompt::{Arguments, Choice, template};

#[derive(Choice)]
enum Language {
    Python,
    Rust,
}

#[derive(Arguments)]
struct Options {
    language: Language,
}

fn main() {
    let language = Language::Rust;
    let _ = template!("templates/choice.md", language);
    let _ = template!("templates/field.md", options = Options { language });
}
