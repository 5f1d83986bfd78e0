//! The prompts and tools that the official conformance suite asks a server for.
//!
//! `cargo run --example conformance -- --http 127.0.0.1:3000`, or `.ci/interop` for the whole run.
//! The suite fixes the names, and the tools are prompts with the tag `tool`.

use std::{
    process::ExitCode,
    sync::{Arc, OnceLock},
    time::Duration,
};

use mcp_prompt::{
    AskError, Content, Context, Prompt, PromptError, QuestionKind, Server, State, Update, prompt,
};

/// One transparent pixel.
const PNG: &[u8] =
    b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89\
    \0\0\0\nIDATx\x9cc\0\x01\0\0\x05\0\x01\r\n-\xb4\0\0\0\0IEND\xaeB`\x82";
/// No samples, at 8 kHz.
const WAV: &[u8] =
    b"RIFF$\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0@\x1f\0\0\x01\0\x08\0data\0\0\0\0";

/// Lets a prompt reach the server that it belongs to.
type ThisServer = OnceLock<Server>;

/// A prompt with no arguments.
#[prompt]
fn test_simple_prompt() -> &'static str {
    "This is a simple prompt for testing."
}

/// A prompt with two arguments.
#[prompt]
fn test_prompt_with_arguments(
    /// The first.
    #[arg(complete = ["paris", "park", "party"])]
    arg1: &str,
    /// The second.
    arg2: &str,
) -> String {
    format!("Prompt with arguments: arg1='{arg1}', arg2='{arg2}'")
}

/// A prompt that embeds a resource.
#[prompt]
fn test_prompt_with_embedded_resource(
    /// The resource's URI.
    #[arg(rename = "resourceUri")]
    uri: &str,
) -> [Content; 2] {
    [
        Content::embedded_text(uri, "Embedded resource content for testing.", "text/plain"),
        Content::text("Please process the embedded resource above."),
    ]
}

/// A prompt with an image.
#[prompt]
fn test_prompt_with_image() -> [Content; 2] {
    [
        test_image_content(),
        Content::text("Please analyze the image above."),
    ]
}

/// A prompt that asks a question.
#[prompt]
async fn test_input_required_result_prompt(cx: Context) -> Result<String, AskError> {
    let context: String = cx
        .ask("context", "What is the context?")
        .await?
        .accepted()?;
    Ok(format!("Answer in the context of {context}."))
}

/// Returns text.
#[prompt(tags = ["tool"])]
fn test_simple_text() -> &'static str {
    "This is a simple text response for testing."
}

/// Returns an image.
#[prompt(tags = ["tool"])]
fn test_image_content() -> Content {
    Content::image(PNG, "image/png")
}

/// Returns audio.
#[prompt(tags = ["tool"])]
fn test_audio_content() -> Content {
    Content::audio(WAV, "audio/wav")
}

/// Returns a resource.
#[prompt(tags = ["tool"])]
fn test_embedded_resource() -> Content {
    Content::embedded_text(
        "test://embedded-resource",
        "The resource's text.",
        "text/plain",
    )
}

/// Returns three kinds of content.
#[prompt(tags = ["tool"])]
fn test_multiple_content_types() -> [Content; 3] {
    [
        Content::text(test_simple_text()),
        test_image_content(),
        test_embedded_resource(),
    ]
}

/// Always fails.
#[prompt(tags = ["tool"])]
fn test_error_handling() -> Result<String, PromptError> {
    Err(PromptError::invalid("This tool always fails."))
}

/// Reports progress three times.
#[prompt(tags = ["tool"])]
async fn test_tool_with_progress(cx: Context) -> &'static str {
    for done in [0, 50, 100] {
        cx.progress((done, 100));
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    "Done."
}

/// Sends no log message, as none was asked for.
#[prompt(tags = ["tool"])]
fn test_logging_tool() -> &'static str {
    "Done."
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct User {
    name: String,
}

/// Asks the user's name.
#[prompt(tags = ["tool"])]
async fn test_input_required_result_elicitation(cx: Context) -> Result<String, AskError> {
    let user: User = cx
        .ask("user_name", "What is your name?")
        .await?
        .accepted()?;
    Ok(format!("Hello, {}!", user.name))
}

/// Asks a question, which must not become a request on the response stream.
#[prompt(tags = ["tool"])]
async fn test_streaming_elicitation(cx: Context) -> Result<String, AskError> {
    test_input_required_result_elicitation(cx).await
}

/// Asks the client's model.
#[prompt(tags = ["tool"])]
async fn test_input_required_result_sampling(cx: Context) -> Result<String, AskError> {
    let sample = cx.ask_model("capital_question", "What is the capital of France?", 100);
    Ok(sample.await?.accepted()?.text)
}

/// Fails unless the client declares sampling.
#[prompt(tags = ["tool"])]
async fn test_missing_capability(cx: Context) -> Result<String, AskError> {
    test_input_required_result_sampling(cx).await
}

/// Asks for the client's roots.
#[prompt(tags = ["tool"])]
async fn test_input_required_result_list_roots(cx: Context) -> Result<String, AskError> {
    let roots = cx.ask_roots("client_roots").await?.accepted()?;
    let uris: Vec<_> = roots.into_iter().map(|root| root.uri).collect();
    Ok(format!("The roots are {}.", uris.join(", ")))
}

/// Asks for confirmation; the retry carries a `requestState`.
#[prompt(tags = ["tool"])]
async fn test_input_required_result_request_state(cx: Context) -> Result<String, AskError> {
    let is_confirmed: bool = cx.ask("ok", "Go on?").await?.accepted()?;
    Ok(format!("state-ok, confirmed: {is_confirmed}"))
}

/// Asks for confirmation, so that there is a `requestState` to damage.
#[prompt(tags = ["tool"])]
async fn test_input_required_result_tampered_state(cx: Context) -> Result<String, AskError> {
    test_input_required_result_request_state(cx).await
}

/// Asks three questions in one round.
#[prompt(tags = ["tool"])]
async fn test_input_required_result_multiple_inputs(cx: Context) -> Result<[String; 3], AskError> {
    let answers = tokio::try_join!(
        test_input_required_result_elicitation(cx.clone()),
        test_input_required_result_sampling(cx.clone()),
        test_input_required_result_list_roots(cx),
    )?;
    Ok(answers.into())
}

/// Asks two questions, one after the other.
#[prompt(tags = ["tool"])]
async fn test_input_required_result_multi_round(cx: Context) -> Result<String, AskError> {
    let name: String = cx.ask("name", "What is your name?").await?.accepted()?;
    let color: String = cx
        .ask("color", "Which color do you like?")
        .await?
        .accepted()?;
    Ok(format!("{name} likes {color}."))
}

/// Asks the user if the client can, and else its model.
#[prompt(tags = ["tool"])]
async fn test_input_required_result_capabilities(cx: Context) -> Result<String, AskError> {
    match cx.can_ask(QuestionKind::Form) {
        true => test_input_required_result_elicitation(cx).await,
        false => test_input_required_result_sampling(cx).await,
    }
}

/// Asks the client's model.
#[prompt(tags = ["tool"])]
async fn test_sampling(
    cx: Context,
    /// What to ask.
    prompt: &str,
) -> Result<String, AskError> {
    let sample = cx.ask_model("sample", prompt, 100).await?.accepted()?;
    Ok(format!("LLM response: {}", sample.text))
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Account {
    username: String,
    email: String,
}

/// Asks for two fields.
#[prompt(tags = ["tool"])]
async fn test_elicitation(
    cx: Context,
    /// What to show the user.
    message: &str,
) -> Result<String, AskError> {
    let Account { username, email } = cx.ask("account", message).await?.accepted()?;
    Ok(format!("User response: {username}, {email}"))
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Active,
    Inactive,
    Pending,
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(default)]
struct Profile {
    name: String,
    age: u32,
    score: f64,
    status: Status,
    verified: bool,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            name: "John Doe".into(),
            age: 30,
            score: 95.5,
            status: Status::Active,
            verified: true,
        }
    }
}

/// Asks with a default in each kind of field.
#[prompt(tags = ["tool"])]
async fn test_elicitation_sep1034_defaults(cx: Context) -> Result<String, PromptError> {
    let profile: Profile = cx.ask("profile", "Is this you?").await?.accepted()?;
    Ok(format!(
        "Elicitation completed: {}",
        serde_json::to_string(&profile)?
    ))
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Untitled {
    Option1,
    Option2,
}

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Selections {
    untitled_single: Untitled,
    untitled_multi: Vec<Untitled>,
}

/// Asks for one choice and for several. Forms have no titled choices.
#[prompt(tags = ["tool"])]
async fn test_elicitation_sep1330_enums(cx: Context) -> Result<String, PromptError> {
    let selections: Selections = cx.ask("selections", "Choose.").await?.accepted()?;
    Ok(format!(
        "Elicitation completed: {}",
        serde_json::to_string(&selections)?
    ))
}

/// Changes the list of prompts.
#[prompt(tags = ["tool"])]
fn test_trigger_prompt_change(State(server): State<ThisServer>) -> Result<String, PromptError> {
    publish(&server, "new_prompt", &[])
}

/// Changes the list of tools.
#[prompt(tags = ["tool"])]
fn test_trigger_tool_change(State(server): State<ThisServer>) -> Result<String, PromptError> {
    publish(&server, "new_tool", &["tool"])
}

fn publish(server: &ThisServer, name: &str, tags: &[&str]) -> Result<String, PromptError> {
    let prompt = Prompt::builder(name)
        .description("Added while serving.")
        .tags(tags.iter().copied())
        .render(|_| "Hello.");
    server.wait().update(Update::new().replace(prompt))?;
    Ok(format!("Published {name}."))
}

#[tokio::main]
async fn main() -> Result<ExitCode, mcp_prompt::Error> {
    let this = Arc::new(ThisServer::new());
    let server = Server::builder("conformance", env!("CARGO_PKG_VERSION"))
        .shared_state(this.clone())
        .tools("tool")
        .build()?;
    Ok(this.get_or_init(|| server).run_cli().await)
}
