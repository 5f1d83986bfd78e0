use mcp_prompt::{Arguments, Principal, prompt};

type MaybeText = Option<String>;

#[derive(Arguments)]
struct Style {
    tone: String,
}

#[prompt(example(coed = "x"))]
fn unknown(code: &str) -> String { code.into() }

#[prompt(example(code = "x", code = "y"))]
fn twice(code: &str) -> String { code.into() }

#[prompt(example(code = "x"), example(_note = "x"))]
fn missing(code: &str, _note: MaybeText, _caller: Principal) -> String { code.into() }

#[prompt(example(caller = "ann"))]
fn injected(caller: Principal) -> String { caller.subject().into() }

#[prompt(example(), example(tonne = "warm"))]
fn flattened(#[arg(flatten)] style: Style) -> String { style.tone }

fn main() {}
