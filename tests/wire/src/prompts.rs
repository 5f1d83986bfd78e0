//! Prompts that behave.

use std::time::Duration;

use mcp_prompt::{Answer, Choice, Content, Context, Extension, Principal, PromptError, prompt};
use serde_json::Value;

#[derive(Choice, Clone, Copy, Debug)]
enum Colour {
    Red,
    DarkGreen,
    Blue,
}

#[derive(Clone)]
pub struct Region(pub &'static str);

/// Say it again.
#[prompt(title = "Echo", tags = ["tool"], icon = "https://example.com/echo.png")]
fn echo(
    /// What to say.
    #[arg(allow_empty)]
    text: &str,
) -> String {
    text.to_owned()
}

#[prompt(tags = ["tool"])]
fn typed(
    #[arg(default = 3, range = 1..=50)] count: u32,
    ratio: Option<f64>,
    flag: Option<bool>,
    sizes: Option<Vec<i64>>,
    colour: Option<Colour>,
) -> String {
    format!("{count} {ratio:?} {flag:?} {sizes:?} {colour:?}")
}

#[prompt]
fn tree(#[arg(serde)] value: Value) -> String {
    value.to_string()
}

#[prompt]
fn pick(
    #[arg(complete = (0..250).map(|n| format!("item-{n}")))] item: &str,
    #[arg(complete = ["chart", "concat", "a-cat", "catalog", "dog", "CAT", "cats"])] word: &str,
    #[arg(default = Colour::Blue)] colour: Colour,
    #[arg(complete = [format!("{colour:?}")])] shade: &str,
    colours: Vec<Colour>,
) -> String {
    format!("{item} {word} {colour} {shade} {colours:?}")
}

#[prompt(tags = ["tool"])]
fn media() -> [mcp_prompt::Message; 3] {
    use mcp_prompt::Message;
    [
        Message::user(Content::image(&b"png"[..], "image/png")),
        Message::assistant(Content::audio(&b"wav"[..], "audio/wav")),
        Message::user(Content::link("file:///notes.md", "notes")),
    ]
}

#[prompt(scopes = ["admin"], tags = ["tool"])]
fn secret(#[arg(complete = ["vault"])] place: Option<&str>) -> String {
    format!("classified {place:?}")
}

#[prompt]
fn whoami(who: Option<Principal>, region: Option<Extension<Region>>) -> String {
    let who = who.as_ref().map_or("nobody", Principal::subject);
    format!("{who} in {}", region.map_or("nowhere", |region| region.0.0))
}

#[prompt]
fn trace(context: Context) -> String {
    context.traceparent().unwrap_or("none").to_owned()
}

#[prompt]
async fn nap(#[arg(default = 1)] millis: u16, #[arg(allow_empty)] text: &str) -> String {
    tokio::time::sleep(Duration::from_millis(millis.into())).await;
    text.to_owned()
}

#[prompt]
async fn steps(context: Context, #[arg(default = 3, range = 0..=1000)] count: u32) -> &'static str {
    for step in 1..=count {
        context.progress((step, count));
        context.progress((step - 1, count));
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    "done"
}

#[prompt(tags = ["tool"])]
async fn greet(context: Context, greeting: Option<&str>) -> Result<String, PromptError> {
    let name = match context.ask::<String>("name", "Who are you?").await? {
        Answer::Accepted(name) => name,
        Answer::Declined => "declined".into(),
        Answer::Cancelled => "cancelled".into(),
    };
    Ok(format!("{} {name}", greeting.unwrap_or("Hello")))
}

#[prompt]
async fn greet_anyone(context: Context) -> &'static str {
    match context.ask::<String>("name", "Who are you?").await {
        Err(error) if error.is_unsupported() => "Hello stranger",
        _ => "Hello friend",
    }
}

#[prompt(tags = ["tool"])]
async fn interview(context: Context, topic: Option<&str>) -> Result<String, PromptError> {
    let name = context.ask::<String>("name", "Name?").await?.accepted()?;
    let age = context.ask::<u8>("age", "Age?").await?.accepted()?;
    Ok(format!("{name} is {age}{}", topic.unwrap_or_default()))
}

#[prompt]
async fn survey(context: Context) -> Result<String, PromptError> {
    let (visit, roots, sample) = tokio::try_join!(
        context.ask_url("visit", "Sign in.", "https://example.com/in"),
        context.ask_roots("roots"),
        context.ask_model("model", "Say hi.", 10),
    )?;
    visit.accepted()?;
    let (roots, sample) = (roots.accepted()?, sample.accepted()?);
    Ok(format!("{} {}", roots.len(), sample.text))
}
