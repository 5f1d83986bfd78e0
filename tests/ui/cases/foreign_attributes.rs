use mcp_prompt::{Arguments, Principal};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Arguments, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Ignored {
    #[serde(rename = "voice")]
    tone: String,
    #[serde(default)]
    strict: bool,
    #[schemars(range(max = 72))]
    most_hours: u32,
    #[serde(skip)]
    admin: bool,
}

#[derive(Arguments, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Agreed {
    #[serde(default, rename(serialize = "t"))]
    tone: Option<String>,
    #[schemars(range(max = 72))]
    #[arg(rename = "mostHours", range = ..=72)]
    most_hours: u32,
    #[serde(skip)]
    caller: Option<Principal>,
}

fn main() {}
