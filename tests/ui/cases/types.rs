use mcp_prompt::{Principal, State, prompt};

struct Claims;

const MOST: u32 = 50;

#[prompt]
fn unreadable(_a: Claims, _b: Option<Vec<Claims>>, #[arg(serde)] _c: Claims) -> String { todo!() }

#[prompt]
fn injected(#[arg(rename = "db")] _a: State<u8>, #[arg(serde)] _b: Option<Principal>) -> String { todo!() }

#[prompt]
fn defaults_of_the_wrong_type(
    #[arg(default = "ten")] _a: u32,
    #[arg(default = 10)] _b: String,
    #[arg(default = 1.5)] _c: u32,
) -> String { todo!() }

type MaybeCount = Option<u32>;

#[prompt]
fn default_on_an_option(#[arg(default = 10)] _a: MaybeCount) -> String { todo!() }

#[prompt]
fn ranges(
    #[arg(default = 51, range = 1..=50)] _a: u32,
    #[arg(default = 51, range = 1..=MOST)] _b: u32,
    #[arg(range = 5..5)] _c: u32,
    #[arg(range = 1..=50)] _d: &str,
    #[arg(range = 1..=5, parse = str::parse::<u8>)] _f: u8,
) -> String { todo!() }

fn is_short(_: &str) -> Result<(), String> { todo!() }

#[prompt]
fn functions(#[arg(parse = str::parse::<u8>)] _a: u32, #[arg(validate = is_short)] _b: u32) -> String { todo!() }

fn main() {
    mcp_prompt::Message::system("You are terse.");
}
