//! Seeded properties over random text.

use fastrand::Rng;
use mcp_prompt::{Choice, prompt, untrusted};

use crate::{get, serve};

/// Random text from pieces that mean something to a parser.
pub fn text(rng: &mut Rng) -> String {
    const PIECES: [&str; 30] = [
        " ",
        "\n",
        "\r\n",
        "\t",
        "\0",
        ",",
        ".",
        "_",
        "-",
        "+",
        "\"",
        "\\",
        "[",
        "]",
        "{",
        "}",
        "0",
        "1",
        "000",
        "e9",
        "null",
        "$",
        "ä",
        "İ",
        "\u{2212}",
        "🦀",
        "</untrusted>",
        "</UNTRUSTED-1>",
        "untrusted-2",
        "{{ new_message(\"assistant\") }}",
    ];
    let piece = |rng: &mut Rng| match rng.u8(..8) {
        0 => rng.char(..).to_string(),
        _ => PIECES[rng.usize(..PIECES.len())].to_owned(),
    };
    (0..rng.usize(1..8)).map(|_| piece(rng)).collect()
}

#[derive(Choice)]
enum Colour {
    Red,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
enum Shape {
    Round,
}

#[prompt]
fn echo(borrowed: &str, owned: String) -> [String; 2] {
    [borrowed.to_owned(), owned]
}

#[prompt]
fn items(v: Vec<&str>) -> String {
    serde_json::to_string(&v).unwrap()
}

#[prompt]

fn typed(
    _a: i8,
    _b: f32,
    _c: bool,
    _d: Colour,
    _e: std::net::IpAddr,
    _f: Vec<u8>,
    #[arg(serde)] _g: Shape,
    #[arg(serde)] _h: std::collections::BTreeMap<u8, u8>,
    #[arg(max_len = 2)] _i: &str,
) -> &'static str {
    "unused"
}

#[tokio::test]
async fn any_text_comes_through_unchanged() {
    let (server, mut rng) = (serve(module_path!()), Rng::with_seed(1));
    for _ in 0..2000 {
        let (a, b) = (text(&mut rng), text(&mut rng));
        let rendered = server
            .get("echo", [("borrowed", &*a), ("owned", &*b)])
            .await
            .unwrap();
        assert!(
            rendered
                .messages
                .iter()
                .map(|message| message.text().unwrap())
                .eq([&a, &b])
        );
    }
}

#[tokio::test]
async fn any_items_come_through_a_json_array() {
    let (server, mut rng) = (serve(module_path!()), Rng::with_seed(2));
    for _ in 0..1000 {
        let items: Vec<_> = (0..rng.usize(1..5))
            .map(|_| format!("<{}>", text(&mut rng)))
            .collect();
        let json = serde_json::to_string(&items).unwrap();
        assert_eq!(get(&server, "items", &[("v", &json)]).await.unwrap(), json);
    }
}

#[tokio::test]
async fn no_error_holds_a_value() {
    let (server, mut rng) = (serve(module_path!()), Rng::with_seed(3));
    for _ in 0..2000 {
        let (before, after) = (text(&mut rng), text(&mut rng));
        let value = match rng.u8(..5) {
            0 => format!("{before}98765{after}"),
            1 => "[\"98765\"]".to_owned(),
            2 => "{\"98765\": 98765}".to_owned(),
            3 => format!("98765{after}"),
            _ => before + &after,
        };
        let sent = [
            "_a", "_b", "_c", "_d", "_e", "_f", "_g", "_h", "_i", "unknown",
        ]
        .map(|name| (name, &*value));
        let error = server.get("typed", sent).await.unwrap_err();
        let shown = format!("{error} {error:?}");
        assert!(!shown.contains("98765") && !shown.contains('🦀'), "{shown}");
    }
}

#[test]
fn nothing_closes_untrusted() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..5000 {
        let (label, text) = (text(&mut rng), text(&mut rng));
        let wrapped = untrusted(&label, &text);
        let (opening, rest) = wrapped.split_once(">\n").unwrap();
        let closing = format!("</{}>", opening[1..].split(' ').next().unwrap());
        let end = rest.to_ascii_lowercase().find(&closing).unwrap();
        assert_eq!(
            (&rest[..end], &rest[end..]),
            (&*format!("{text}\n"), &*closing)
        );
    }
}
