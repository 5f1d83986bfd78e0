use mcp_prompt::prompt;

#[prompt(titel = "A", tags = ["a"], tags = ["b"])]
fn unknown_and_repeated(#[arg(defualt = 1)] _a: u32, #[arg(zzz)] _b: &str) -> String { todo!() }

#[prompt(system = "You are terse.")]
fn system_role(#[arg(required)] _a: &str) -> String { todo!() }

#[prompt(name = "", title, example = "x")]
fn empty_name(#[arg(rename = "")] _a: &str, #[arg(allow_empty = "yes")] _b: &str) -> String { todo!() }

#[prompt("review")]
fn no_key() -> String { todo!() }

#[prompt(blocking)]
async fn blocking_and_async() -> String { todo!() }

#[prompt(timeout = "5s")]
fn timeout_on_a_plain_function() -> String { todo!() }

#[prompt(timeout = 30)]
async fn timeout_without_unit() -> String { todo!() }

#[prompt(icon = "javascript:alert(1)", icon(theme = "dark"))]
fn icons() -> String { todo!() }

#[prompt(meta("io.modelcontextprotocol/x" = 1, "two words" = 2))]
fn meta() -> String { todo!() }

#[prompt]
fn same_name(_a: &str, #[arg(rename = "_a")] _b: &str) -> String { todo!() }

#[prompt]
fn two_ways(#[arg(serde, parse = str::parse::<u8>)] _a: u8) -> String { todo!() }

#[prompt]
fn keys_of_other_libraries(#[arg(name = "b", min = 1)] _a: u8) -> String { todo!() }

#[prompt]
fn conditional(#[cfg_attr(all(), arg(titel = "A"))] #[cfg_attr(any(), arg(zzz))] _a: u8) -> String { todo!() }

// The functions are still there for their callers.
fn main() {
    let _: String = unknown_and_repeated(1, "b");
}
