use mcp_prompt::prompt;

fn names(_: Option<&str>) -> Vec<String> { todo!() }
fn files() -> Result<Vec<String>, std::io::Error> { todo!() }

#[prompt]
fn no_such_parameter(#[arg(complete = names(langauge))] _a: &str, language: &str) -> String { language.into() }

#[prompt]
fn wrong_type(#[arg(complete = names(count))] _a: &str, count: u32) -> String { count.to_string() }

#[prompt]
fn drops_a_result(#[arg(complete = files())] _a: &str) -> String { todo!() }

#[prompt]
fn not_candidates(#[arg(complete = files)] _a: &str, #[arg(complete = "one")] _b: &str) -> String { todo!() }

fn main() {}
