#[prompts::prompt(crate = prompts, template = "prompts/review.md")]
fn review(code: &str) {}

fn main() {}
