use mcp_prompt::{Arguments, Choice, prompt};

#[derive(Choice)]
enum Collides {
    TypeScript,
    Typescript,
    #[choice(alias = "type_script")]
    Ts,
}

#[derive(Choice)]
#[choice(rename_all = "snake")]
enum WithFields {
    #[choice(renam = "p")]
    Plain,
    Other(String),
}

#[derive(Choice)]
enum Empty {}

#[derive(Choice)]
struct NotAnEnum;

#[derive(Arguments)]
struct Unnamed(String);

struct NotDerived;

#[derive(Arguments)]
struct Style {
    tone: String,
}

#[derive(Arguments)]
struct BadField {
    #[arg(range = 1..3)]
    name: String,
}

#[prompt]
fn still_usable(_a: WithFields, #[arg(flatten)] _b: BadField) -> String { todo!() }

#[prompt]
fn not_derived(#[arg(flatten)] _a: NotDerived) -> String { todo!() }

#[prompt]
fn flatten_with_keys(#[arg(flatten, default)] _a: Style) -> String { todo!() }

#[prompt]
fn same_name(tone: &str, #[arg(flatten)] _style: Style) -> String { tone.into() }

fn main() {}
