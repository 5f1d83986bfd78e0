//! Sends every kind of message that the library can. `REPLICA` names the process in its results.

use std::{
    process::ExitCode,
    sync::{Arc, OnceLock},
    time::Duration,
};

use mcp_prompt::{
    AskError, Choice, Content, Context, Message, Progress, Prompt, PromptError, Rendered,
    ResourceLink, Role, Server, State, Update, prompt,
};

struct Replica(String);

#[derive(Choice, Debug)]
enum Tone {
    Plain,
    Warm,
}

/// Every kind of content.
#[prompt(
    title = "Everything",
    icon(src = "https://example.com/a.png", mime_type = "image/png", sizes = ["48x48"], theme = "dark"),
    meta("com.example/owner" = {"team": "docs"}),
    tags = ["tool"],
)]
fn everything() -> Rendered {
    let bytes: &[u8] = b"\xfb\xff\x00\x01";
    let link = ResourceLink::new("file:///notes/a%20b.txt", "notes")
        .with_title("Notes")
        .with_description("Some notes.")
        .with_mime_type("text/plain")
        .with_size(12);
    let contents = [
        Content::text("Line one\n\"line two\" \u{0} \u{2028} 🦀"),
        Content::image(bytes, "image/png"),
        Content::audio(bytes, "audio/wav"),
        link.into(),
        Content::embedded_text("memo://1", "A memo.", "text/plain"),
        Content::embedded_blob("memo://2", bytes, "application/octet-stream"),
    ];
    let annotated = contents.map(|content| {
        let content = content
            .with_audience([Role::User, Role::Assistant])
            .with_priority(0.5);
        Message::user(content.with_last_modified("2026-01-02T03:04:05Z"))
    });
    Rendered::new(annotated.into_iter().chain([Message::assistant("Seen.")]))
        .with_description("All of it.")
        .with_meta("com.example/tokens", 42)
}

/// Typed arguments.
#[prompt(tags = ["tool"])]
fn greet(
    /// Whom to greet.
    #[arg(title = "Name", complete = (0..150).map(|n| format!("guest-{n}")))]
    name: &str,
    tone: Option<Tone>,
    #[arg(default = 1, range = 1..=3)] times: u8,
    topics: Option<Vec<String>>,
) -> String {
    format!("Greet {name} {times} times: {tone:?} {topics:?}")
}

#[derive(serde::Deserialize, schemars::JsonSchema, Debug)]
#[serde(rename_all = "lowercase")]
enum Seat {
    Aisle,
    Window,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Traveller {
    /// As in the passport.
    #[schemars(length(min = 1, max = 40))]
    name: String,
    #[schemars(range(max = 120))]
    age: Option<u8>,
    #[schemars(email)]
    email: Option<String>,
    seat: Option<Seat>,
    #[serde(default)]
    is_vegan: bool,
}

/// Two forms, one after the other.
#[prompt(tags = ["tool"])]
async fn trip(cx: Context, State(replica): State<Replica>) -> Result<[String; 3], AskError> {
    let Traveller {
        name,
        age,
        email,
        seat,
        is_vegan,
    } = cx.ask("traveller", "Who travels?").await?.accepted()?;
    let city: String = cx.ask("city", "Where to?").await?.accepted()?;
    Ok([
        format!("{name} goes to {city}."),
        format!("{age:?} {email:?} {seat:?} {is_vegan}"),
        replica.0.clone(),
    ])
}

/// A multiple choice and a URL in one round, which need 2025-11-25.
#[prompt]
async fn book(cx: Context) -> Result<String, AskError> {
    let (seats, paid) = tokio::try_join!(
        cx.ask::<Vec<Seat>>("seats", "Which seats will do?"),
        cx.ask_url("pay", "Pay here.", "https://example.com/pay"),
    )?;
    paid.accepted()?;
    Ok(format!("Book {:?}.", seats.accepted()?))
}

/// Roots and sampling in one round.
#[prompt]
async fn consult(cx: Context) -> Result<String, AskError> {
    let (roots, sample) = tokio::try_join!(
        cx.ask_roots("roots"),
        cx.ask_model("advice", "Any advice?", 20)
    )?;
    Ok(format!(
        "{} root: {}",
        roots.accepted()?.len(),
        sample.accepted()?.text
    ))
}

/// Reports progress, waits, and names the replica.
#[prompt]
async fn wait(
    cx: Context,
    State(replica): State<Replica>,
    #[arg(default)] milliseconds: u64,
    #[arg(default)] text: String,
) -> [String; 2] {
    cx.progress(Progress::new(0.5).of(2).with_message("Waiting"));
    tokio::time::sleep(Duration::from_millis(milliseconds)).await;
    [replica.0.clone(), format!("Got {text}")]
}

/// One strong reference for each `stall` that is running, and one more.
#[derive(Default)]
struct Stalls(Arc<()>);

/// Says in the log that it has begun, and never ends.
#[prompt]
async fn stall(State(stalls): State<Stalls>) -> &'static str {
    let _running = stalls.0.clone();
    eprintln!("stalling");
    std::future::pending().await
}

/// How many `stall`s are running.
#[prompt]
fn stalled(State(stalls): State<Stalls>) -> String {
    (Arc::strong_count(&stalls.0) - 1).to_string()
}

/// Fails with an error of its own.
#[prompt(tags = ["tool"])]
fn fail() -> Result<String, std::io::Error> {
    Err(std::io::Error::other("as asked"))
}

/// Changes the lists of prompts and tools.
#[prompt]
fn publish(State(server): State<OnceLock<Server>>) -> Result<&'static str, PromptError> {
    let news = Prompt::builder("news").tags(["tool"]).render(|_| "News.");
    server.wait().update(Update::new().replace(news))?;
    Ok("Published.")
}

/// Shuts the server down.
#[prompt]
fn stop(State(server): State<OnceLock<Server>>) -> &'static str {
    server.wait().shutdown();
    "Stopping."
}

#[tokio::main]
async fn main() -> Result<ExitCode, mcp_prompt::Error> {
    let this = Arc::new(OnceLock::<Server>::new());
    let server = Server::builder("interop", "1.0.0")
        .instructions("For tests only.")
        .state(Replica(std::env::var("REPLICA").unwrap_or("only".into())))
        .state(Stalls::default())
        .shared_state(this.clone())
        .state_key(&[7; 32])
        .allow_host("mcp.example.com")
        .tools("tool")
        .schema_in_meta("com.example/schema")
        .page_size(3)
        .completions_per_second(2)
        .list_ttl(Duration::from_secs(60))
        .build()?;
    Ok(this.get_or_init(|| server).run_cli().await)
}
