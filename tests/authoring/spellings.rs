//! Other ways to write the keys, as the attributes of other libraries have them.

use mcp_prompt::{Choice, Principal, prompt};

use crate::{complete, find, get, serve};

fn anyone(_: Option<&Principal>) -> bool {
    true
}

fn is_short(text: &str) -> Result<(), &'static str> {
    (text.len() < 3).then_some(()).ok_or("must be short")
}

#[prompt(aliases("other"), tags("a", "b"), visible = "anyone", blocking = true)]
fn habits(
    #[arg(validate = "is_short", allow_empty = true)] kept: &str,
    #[arg(allow_empty = false)] dropped: Option<&str>,
    #[arg(default = 1)] scale: f64,
    #[arg(default = -1)] shift: f32,
    #[arg(default = vec!["x"])] names: Vec<String>,
) -> String {
    format!("{kept:?} {dropped:?} {scale:?} {shift:?} {names:?}")
}

#[prompt(example())]
fn conditional(
    #[cfg_attr(test, doc = "On.", arg(default = 1), allow(unused_mut))]
    #[cfg_attr(not(test), arg(default = 2))]
    mut on: u8,
    #[cfg_attr(not(test), arg(rename = "never"))]
    #[cfg_attr(test, cfg_attr(test, arg(complete = on)))]
    off: Option<u8>,
) -> String {
    format!("{on} {off:?}")
}

#[tokio::test]
async fn each_spelling_means_the_same() {
    let server = serve(module_path!());
    assert!(find(&server, "habits").has_tag("b"));
    let text = get(&server, "other", &[("kept", ""), ("dropped", "")]).await;
    assert_eq!(text.unwrap(), r#""" None 1.0 -1.0 ["x"]"#);
    let error = get(&server, "other", &[("kept", "long")]).await;
    assert_eq!(error.unwrap_err(), "`kept` must be short.");
}

#[tokio::test]
async fn cfg_attr_applies_only_when_it_holds() {
    let server = serve(module_path!());
    let text = get(&server, "conditional", &[("off", "5")]).await;
    assert_eq!(text.unwrap(), "1 Some(5)");
    let prompt = find(&server, "conditional");
    assert_eq!(prompt.arguments()[0].description(), Some("On."));
    let found = complete(&server, "conditional", "off", "", &[("on", "9")]).await;
    assert_eq!(found, ["9"]);
}

#[derive(Choice, Debug, PartialEq)]
enum Depth {
    #[choice(alias = ["full", "all"])]
    Deep,
}

#[prompt(
    meta = {"com.example/a": 1, "com.example/b": {"c": [true]}},
    icon = ["https://example.com/a.png", "https://example.com/b.png"],
    icon(src = "https://example.com/c.png", sizes = "48x48"),
)]
fn decorated() -> &'static str {
    "Hello."
}

#[test]
fn a_repeatable_key_takes_an_array_and_meta_an_object() {
    assert_eq!("all".parse(), Ok(Depth::Deep));
    let prompt = find(&serve(module_path!()), "decorated");
    assert_eq!(prompt.icons().len(), 3);
    assert_eq!(prompt.meta()["com.example/b"]["c"][0], true);
}
