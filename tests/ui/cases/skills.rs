use mcp_prompt::{prompt, skill};

skill!("skills/absent");
skill!("skills/empty");
skill!("skills/name");
skill!("skills/missing");
skill!("skills/long");
skill!("skills/yaml");
skill!("skills/slip");
skill!("skills/link");
skill!("skills/large");
skill!("skills/outer");

/// Described.
#[prompt(skill)]
fn required(id: u32) -> String {
    id.to_string()
}

#[prompt(skill)]
fn undescribed() -> &'static str {
    "Text."
}

/// Described.
#[prompt(skill, name = "Daily Report")]
fn named() -> &'static str {
    "Text."
}

fn main() {}
