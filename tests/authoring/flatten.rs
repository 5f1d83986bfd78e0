//! `#[derive(Arguments)]`.

use mcp_prompt::{Arguments, Principal, prompt};

use crate::{complete, find, get, serve};

#[derive(Arguments)]
struct Length {
    /// The most words.
    #[arg(default = 100, range = 1..=500)]
    words: u32,
}

#[derive(Arguments)]
struct Style<'a> {
    audience: &'a str,
    #[arg(rename = "voice", complete = [format!("for {}", audience.unwrap_or("all"))])]
    tone: Option<String>,
    #[arg(flatten)]
    length: Length,
    caller: Option<Principal>,
}

#[prompt(example(topic = "tides", audience = "children"))]
async fn explain(
    #[arg(complete = style.map(|style| style.audience))] topic: &str,
    #[arg(flatten)] style: Style<'_>,
    last: Option<bool>,
) -> String {
    let Style {
        audience,
        tone,
        length,
        caller,
    } = style;
    format!(
        "{topic} {audience} {tone:?} {} {} {last:?}",
        length.words,
        caller.is_some()
    )
}

#[prompt]
fn summarize(#[arg(flatten)] Length { words }: Length) -> String {
    words.to_string()
}

#[tokio::test]
async fn fields_are_arguments_in_their_place() {
    let server = serve(module_path!());
    let prompt = find(&server, "explain");
    let names: Vec<_> = prompt
        .arguments()
        .iter()
        .map(|argument| argument.name())
        .collect();
    assert_eq!(names, ["topic", "audience", "voice", "words", "last"]);
    assert_eq!(prompt.arguments()[3].description(), Some("The most words."));

    let sent = [("topic", "tides"), ("audience", "kids"), ("voice", "warm")];
    assert_eq!(
        get(&server, "explain", &sent).await.unwrap(),
        "tides kids Some(\"warm\") 100 false None"
    );
    assert_eq!(
        get(&server, "summarize", &[("words", "5")]).await.unwrap(),
        "5"
    );
    assert_eq!(
        get(&server, "explain", &[("last", "?"), ("words", "0")])
            .await
            .unwrap_err(),
        "`topic` is required. `audience` is required. \
         `words` must be a whole number from 1 to 500. `last` must be true or false."
    );
}

#[tokio::test]
async fn hooks_see_sibling_fields_and_whole_structs() {
    let server = serve(module_path!());
    assert_eq!(
        complete(&server, "explain", "voice", "", &[("audience", "kids")]).await,
        ["for kids"]
    );
    assert_eq!(
        complete(&server, "explain", "topic", "", &[("audience", "kids")]).await,
        ["kids"]
    );
    assert_eq!(
        complete(&server, "explain", "topic", "", &[]).await,
        [""; 0]
    );
}
