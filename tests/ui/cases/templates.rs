use mcp_prompt::{TemplateValues, prompt, values};

#[prompt(template = "templates/absent.md")]
fn no_file(code: &str) {}

#[prompt(template = "templates/syntax.md")]
fn syntax(code: &str) {}

#[prompt(template = "templates/names.md")]
fn names(code: &str) -> TemplateValues {
    values! { today = "Monday" }
}

#[prompt(template = "templates/roles.md")]
fn roles(role: &str) {}

#[prompt(template = "templates/plain.md")]
fn unused(code: &str, language: &str) {}

#[prompt(template = "templates/plain.md")]
fn returns_text(code: &str) -> String { todo!() }

struct Opaque;

#[prompt(template = "templates/plain.md")]
fn cannot_be_shown(#[arg(parse = |_| Ok::<_, String>(Opaque))] code: Opaque) {}

#[prompt(template = "templates/empty.md")]
fn empty() {}

fn main() {}
