//! `#[arg(serde)]`.

use mcp_prompt::prompt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{accepts, complete, find, get, refuses, serve};

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Depth {
    /// Documented, which makes schemars move it.
    QuickLook,
    #[serde(alias = "usual")]
    Normal,
    Deep,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Window {
    #[schemars(range(max = 24))]
    hours: u32,
    zone: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Label(String);

#[derive(Deserialize, JsonSchema)]
struct Tree {
    children: Vec<Tree>,
}

#[prompt]
fn depth(#[arg(serde, default = Depth::Normal)] v: Depth) -> String {
    format!("{v:?}")
}

#[prompt]
fn window(#[arg(serde)] v: Window) -> String {
    format!("{} {:?}", v.hours, v.zone)
}

#[prompt]
fn windows(#[arg(serde)] v: Vec<Window>) -> String {
    v.len().to_string()
}

#[prompt]
fn label(#[arg(serde)] v: Label) -> String {
    v.0
}

#[prompt]
fn tree(#[arg(serde)] v: Tree) -> String {
    v.children.len().to_string()
}

#[tokio::test]
async fn json_or_bare_text() {
    let server = serve(module_path!());
    accepts(&server, "window", &[(r#" {"hours": 20} "#, "20 None")]).await;
    accepts(
        &server,
        "windows",
        &[
            (r#"{"hours": 1, "zone": "Z"}"#, "1"),
            (r#"[{"hours": 1}, {"hours": 2}]"#, "2"),
        ],
    )
    .await;
    accepts(
        &server,
        "label",
        &[
            ("bare", "bare"),
            ("\"quoted\"", "quoted"),
            ("42", "42"),
            (r#""a\ud83d""#, "a\u{fffd}"),
            ("[WIP] x", "[WIP] x"),
        ],
    )
    .await;
    accepts(
        &server,
        "depth",
        &[
            ("deep", "Deep"),
            ("\"deep\"", "Deep"),
            ("Quick Look", "QuickLook"),
            ("usual", "Normal"),
        ],
    )
    .await;
    assert_eq!(get(&server, "depth", &[]).await.unwrap(), "Normal");
}

#[prompt]
fn readings(#[arg(serde)] v: Vec<Option<u8>>) -> String {
    format!("{v:?}")
}

#[tokio::test]
async fn a_list_keeps_a_null_that_its_items_take() {
    let server = serve(module_path!());
    accepts(&server, "readings", &[("[null, 2]", "[None, Some(2)]")]).await;
    accepts(&server, "windows", &[(r#"[null, {"hours": 1}]"#, "1")]).await;
}

#[tokio::test]
async fn refusals_say_what_was_expected() {
    let server = serve(module_path!());
    let shape = "must be a JSON object with hours (integer), zone (string, optional).";
    refuses(
        &server,
        "window",
        &["soon", r#"{"hours": "secret"}"#, "{}"],
        shape,
    )
    .await;
    refuses(
        &server,
        "window",
        &[r#"{"hours": 1"#],
        "is not well-formed JSON",
    )
    .await;
    refuses(
        &server,
        "depth",
        &["dep"],
        "one of: deep, quick_look, normal",
    )
    .await;
    refuses(
        &server,
        "tree",
        &[&r#"{"children":["#.repeat(100)],
        "nested more than 128 deep",
    )
    .await;
}

#[tokio::test]
async fn choices_come_in_declaration_order() {
    let server = serve(module_path!());
    let listed = find(&server, "depth").arguments()[0].listed_description();
    assert_eq!(
        listed.unwrap(),
        "One of: quick_look, normal, deep. Default: normal."
    );
    assert_eq!(
        complete(&server, "depth", "v", "", &[]).await,
        ["normal", "quick_look", "deep"]
    );
}

#[test]
fn the_schema_has_the_declared_limits() {
    let server = serve(module_path!());
    let schema = find(&server, "window").input_schema();
    let hours = &schema["properties"]["v"]["properties"]["hours"];
    assert_eq!(
        *hours,
        json!({"type": "integer", "format": "uint32", "minimum": 0, "maximum": 24})
    );

    let schema = find(&server, "tree").input_schema();
    let reference = schema["$defs"]["Tree"]["properties"]["children"]["items"]["$ref"].as_str();
    assert!(
        schema.pointer(&reference.unwrap()[1..]).is_some(),
        "{schema}"
    );
}
