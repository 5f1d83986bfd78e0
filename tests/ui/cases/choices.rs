use mcp_prompt::{Arguments, prompt};

const USUAL: &str = "c";

#[prompt]
fn defaults(
    #[arg(choices = ["a", "b"], default = "c")] _a: &str,
    #[arg(choices = ["a", "b"], default = USUAL)] _b: String,
    #[arg(choices = ["a", "b"], default = ["a", "c"])] _c: Vec<String>,
) -> String { todo!() }

#[derive(Arguments)]
struct Labels {
    #[arg(choices = ["a", "b"])]
    labels: Option<Vec<String>>,
}

#[prompt(example(_a = "a, b", labels = "a, c"))]
fn examples(#[arg(choices = ["a", "b"])] _a: &str, #[arg(flatten)] _labels: Labels) -> String { todo!() }

#[prompt]
fn lists(
    #[arg(choices = [])] _a: &str,
    #[arg(choices = [1, 2])] _b: u8,
    #[arg(choices = ["a-b", "AB"])] _c: &str,
    #[arg(choices = ["a"], serde)] _d: String,
    #[arg(choices = ["1", "2"])] _e: u8,
) -> String { todo!() }

fn main() {}
