//! `Vec` arguments.

use mcp_prompt::prompt;

use crate::{accepts, get, refuses, serve};

type Numbers = Vec<u32>;
type MaybeNumbers = Option<Numbers>;

#[prompt]
fn texts(v: Vec<&str>) -> String {
    v.join("|")
}

#[prompt]
fn numbers(#[arg(range = ..2000, max_len = 3)] v: Numbers) -> String {
    format!("{v:?}")
}

#[prompt]
fn maybe(v: MaybeNumbers) -> String {
    format!("{v:?}")
}

#[prompt]
fn defaults(
    #[arg(default = ["a, b", "c"])] v: Vec<String>,
    #[arg(default = [])] w: Vec<String>,
) -> String {
    format!("{v:?} {w:?}")
}

#[prompt]
fn may_be_empty(#[arg(allow_empty)] v: Vec<String>) -> String {
    format!("{v:?}")
}

#[prompt]
fn each(#[arg(parse = |item| u8::from_str_radix(item, 16))] v: Vec<u8>) -> String {
    format!("{v:?}")
}

#[prompt]
fn whole(#[arg(parse = bytes)] v: Vec<u8>) -> String {
    format!("{v:?}")
}

fn bytes(text: &str) -> Result<Vec<u8>, &'static str> {
    text.is_ascii().then(|| text.into()).ok_or("must be ASCII")
}

#[prompt]
fn two(a: Vec<&str>, b: Vec<&str>) -> String {
    format!("{a:?} {b:?}")
}

#[tokio::test]
async fn json_then_lines_then_commas() {
    let cases = [
        (
            r#"["a, b", " c ", "", null, 1.50, true, {"k": 1}]"#,
            r#"a, b| c ||1.50|true|{"k": 1}"#,
        ),
        (
            r#"["say \"hi\"", "plain", "\u00e4\n"]"#,
            "say \"hi\"|plain|ä\n",
        ),
        ("a, b\nc\r\n\r\n d \r", "a, b|c|d"),
        ("a, b,,c,\n", "a|b|c"),
        ("[WIP] fix", "[WIP] fix"),
        ("[1] fix, [2] test", "[1] fix|[2] test"),
        ("1,000", "1|000"),
    ];
    accepts(&serve(module_path!()), "texts", &cases).await;
}

#[tokio::test]
async fn several_lists_borrow_their_unescaped_items() {
    let sent = [("a", r#"["\u0061"]"#), ("b", r#"["\u0062", "\u0063"]"#)];
    let result = get(&serve(module_path!()), "two", &sent).await;
    assert_eq!(result.unwrap(), r#"["a"] ["b", "c"]"#);
}

#[tokio::test]
async fn items_are_checked() {
    let server = serve(module_path!());
    let cases = [
        ("1,2,3", "[1, 2, 3]"),
        ("1, 000", "[1, 0]"),
        (r#"[1,"2"]"#, "[1, 2]"),
        ("[1,100]", "[1, 100]"),
        ("1000,1999", "[1000, 1999]"),
    ];
    accepts(&server, "numbers", &cases).await;
    refuses(
        &server,
        "numbers",
        &["1, x", "[1, 2000]"],
        "item 2 must be a whole number",
    )
    .await;
    refuses(
        &server,
        "numbers",
        &["1,000", "5, 10,500"],
        "put a space after a comma",
    )
    .await;
    refuses(&server, "numbers", &["1,2,3,4"], "at most 3 items").await;
    refuses(
        &server,
        "texts",
        &[&"[".repeat(200)],
        "nested more than 128 deep",
    )
    .await;
    accepts(&server, "texts", &[(r#"["a\ud83d"]"#, "a\u{fffd}")]).await;
}

#[tokio::test]
async fn only_a_required_list_cannot_be_empty() {
    let server = serve(module_path!());
    refuses(&server, "texts", &["[]", ", ,"], "at least one item").await;
    refuses(&server, "texts", &["", " "], "is required").await;
    accepts(
        &server,
        "maybe",
        &[("", "None"), ("[]", "Some([])"), ("4", "Some([4])")],
    )
    .await;
    accepts(&server, "may_be_empty", &[("", "[]"), ("[]", "[]")]).await;
    accepts(
        &server,
        "defaults",
        &[("", r#"["a, b", "c"] []"#), ("[]", "[] []")],
    )
    .await;
}

#[tokio::test]
async fn parse_reads_an_item_or_the_whole() {
    let server = serve(module_path!());
    accepts(&server, "each", &[("a, ff", "[10, 255]")]).await;
    accepts(&server, "whole", &[("a,b", "[97, 44, 98]")]).await;
}

#[tokio::test]
async fn what_is_nearly_an_array_never_gives_broken_items() {
    let server = serve(module_path!());
    let texts = [
        r#"["a", "b",]"#,
        "[\r\n \"a\",\r\n \"b\",\r\n]",
        "\u{feff}[\"a\",\"b\"]",
    ];
    accepts(&server, "texts", &texts.map(|text| (text, "a|b"))).await;
    let broken = ["['a', 'b]", "[“a”, “b”]", r#"["a" "b"]"#];
    refuses(&server, "texts", &broken, "looks like a JSON array").await;

    let numbers = ["[1,2,]", "['1', '2']", "1,\n2,\n", "[01, 02]"];
    accepts(&server, "numbers", &numbers.map(|text| (text, "[1, 2]"))).await;
    refuses(
        &server,
        "numbers",
        &["[1,000]", "1 200", "1 2"],
        "ambiguous",
    )
    .await;
}

#[tokio::test]
async fn a_quoted_item_is_not_cut_at_its_comma() {
    let server = serve(module_path!());
    refuses(&server, "texts", &[r#""Doe, Jane", Ada"#], "inside quotes").await;
    let cases = [(r#"27", 32""#, r#"27"|32""#), (r#""a", "b""#, r#""a"|"b""#)];
    accepts(&server, "texts", &cases).await;
}

#[prompt]
fn owned(v: Vec<String>) -> String {
    format!("{v:?}")
}

#[prompt]
fn indented(#[arg(default = ["  a", ""], validate = is_short)] v: Vec<&str>) -> String {
    format!("{v:?}")
}

fn is_short(lines: &[&str]) -> Result<(), &'static str> {
    (lines.len() < 3).then_some(()).ok_or("must be short")
}

#[tokio::test]
async fn the_text_in_a_json_list_is_kept_as_sent() {
    let server = serve(module_path!());
    let code = r#"["def f():", "    return 1", ""]"#;
    accepts(&server, "owned", &[(code, code)]).await;
    accepts(&server, "texts", &[(code, "def f():|    return 1|")]).await;
    accepts(&server, "numbers", &[(r#"[" 1 ", ""]"#, "[1]")]).await;
    accepts(&server, "indented", &[("", r#"["  a", ""]"#)]).await;
    refuses(&server, "indented", &["a, b, c"], "must be short").await;
    let schema = crate::find(&server, "indented").input_schema();
    assert_eq!(schema["properties"]["v"]["default"][0], "  a");
}

#[tokio::test]
async fn a_list_of_python_or_javascript_is_read() {
    let cases = [
        ("['a', 'b']", "a|b"),
        ("('a', 'b')", "a|b"),
        ("{'a', 'b'}", "a|b"),
        ("('a',)", "a"),
        ("(a, b)", "(a|b)"),
        ("[ 'a',\n  'b', ]", "a|b"),
        (r#"['a, b', "it's", 'say "hi"']"#, r#"a, b|it's|say "hi""#),
        (r"['it\'s', ' a\tb', '\xe4\\']", "it's| a\tb|ä\\"),
        ("['a,]']", "a,]"),
        ("[a, b]", "a|b"),
        ("[WIP]", "[WIP]"),
    ];
    accepts(&serve(module_path!()), "texts", &cases).await;
}
