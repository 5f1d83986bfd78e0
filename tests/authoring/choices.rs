//! `#[arg(choices = ..)]`, and a `Choice` with a `Display` of its own.

use std::fmt;

use mcp_prompt::{Arguments, Choice, prompt};

use crate::{accepts, complete, find, get, refuses, serve};

const TONES: &[&str] = &["plain", "very formal"];
const USUAL: &str = "Very-Formal";

#[prompt(example(v = "CUSTOMERS"), example(v = ""))]
fn readers(#[arg(choices = ["engineers", "customers"], default = "Engineers")] v: &str) -> &str {
    v
}

#[prompt]
fn tone(#[arg(choices = TONES, default = USUAL)] v: String) -> String {
    v
}

#[derive(Arguments)]
struct Labels<'a> {
    #[arg(choices = ["bug", "a, b"], default = ["bug"])]
    v: Vec<&'a str>,
    #[arg(choices = Self::SIZES)]
    size: Option<Box<str>>,
}

#[prompt(example(v = r#"["a, b", "BUG"]"#), example(v = "bug, bug,"))]
fn labels(#[arg(flatten)] labels: Labels<'_>) -> String {
    format!("{} {:?}", labels.v.join("|"), labels.size)
}

impl Labels<'_> {
    const SIZES: [&'static str; 2] = ["S", "L"];
}

#[tokio::test]
async fn the_function_gets_the_listed_spelling() {
    let server = serve(module_path!());
    let cases = [
        (" 'Customers' ", "customers"),
        ("", "engineers"),
        ("null", "engineers"),
    ];
    accepts(&server, "readers", &cases).await;
    accepts(
        &server,
        "tone",
        &[("VERY_FORMAL", "very formal"), (" ", "very formal")],
    )
    .await;
    accepts(
        &server,
        "labels",
        &[("BUG\na,b", "bug|a, b None"), ("", "bug None")],
    )
    .await;
    assert_eq!(
        get(&server, "labels", &[("size", "l")]).await.unwrap(),
        r#"bug Some("L")"#
    );
    refuses(
        &server,
        "readers",
        &["custmers"],
        "one of: customers, engineers.",
    )
    .await;
    refuses(&server, "labels", &["bug, x"], "item 2 must be one of").await;
}

#[tokio::test]
async fn choices_are_listed_and_completed() {
    let server = serve(module_path!());
    let prompt = find(&server, "readers");
    let listed = prompt.arguments()[0].listed_description().unwrap();
    assert_eq!(listed, "One of: engineers, customers. Default: engineers.");
    let schema = &prompt.input_schema()["properties"]["v"];
    assert_eq!(
        schema["enum"],
        serde_json::json!(["engineers", "customers"])
    );
    assert_eq!(
        complete(&server, "readers", "v", "", &[]).await,
        ["engineers", "customers"]
    );
    assert_eq!(
        complete(&server, "tone", "v", "very_f", &[]).await,
        ["very formal"]
    );
}

#[derive(Choice, Clone, Copy)]
#[choice(display = false)]
enum Depth {
    QuickLook,
    Deep,
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::QuickLook => "in a minute",
            Self::Deep => "line by line",
        })
    }
}

#[prompt]
fn read(
    #[arg(default = Depth::QuickLook, complete = [Depth::Deep])] v: Depth,
    #[arg(default = [Depth::Deep], complete = [Depth::Deep].iter())] then: Vec<Depth>,
) -> String {
    format!("Read it {v}, then {}.", then[0])
}

#[tokio::test]
async fn callers_see_a_choices_names_whatever_its_display_says() {
    let server = serve(module_path!());
    accepts(
        &server,
        "read",
        &[("", "Read it in a minute, then line by line.")],
    )
    .await;
    let prompt = find(&server, "read");
    let defaults = prompt.arguments().iter().map(|one| one.default_text());
    assert!(defaults.eq([Some("quick-look"), Some("deep")]));
    for argument in ["v", "then"] {
        assert_eq!(
            complete(&server, "read", argument, "d", &[]).await,
            ["deep"]
        );
    }
}
