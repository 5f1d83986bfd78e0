//! Seeded, so that a failure repeats.

use fastrand::Rng;
use mcp_prompt::Server;
use mcp_prompt_wire::{messages::*, service::*, socket::*, stream::*, well_behaved};
use serde_json::{Value, json};

fn server() -> Server {
    well_behaved().tools("tool").build().unwrap()
}

fn any_bytes(rng: &mut Rng, samples: &[Value]) -> Vec<u8> {
    const PIECES: [&[u8]; 12] = [
        b"\"", b"\\", b"{", b"}", b"[", b",", b"null", b"-1e9", b"\\ud800", b"\xff", b"\r",
        b"\"id\":",
    ];
    if rng.u8(..10) == 0 {
        return (0..rng.usize(..60)).map(|_| rng.u8(..)).collect();
    }
    let mut message = rng.choice(samples).unwrap().clone();
    if rng.bool() {
        let other = [
            json!(null),
            json!(-1.5),
            json!(""),
            json!([[]]),
            json!({}),
            json!(true),
        ];
        *any_part(rng, &mut message) = rng.choice(other).unwrap();
        return message.to_string().into_bytes();
    }
    let mut bytes = message.to_string().into_bytes();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..4));
        match rng.u8(..8) {
            0 => bytes.truncate(start),
            1 | 2 => drop(bytes.splice(start..end, [rng.u8(..)])),
            _ => drop(bytes.splice(start..end, rng.choice(PIECES).unwrap().iter().copied())),
        }
    }
    bytes
}

fn any_part<'a>(rng: &mut Rng, value: &'a mut Value) -> &'a mut Value {
    let count = value.as_object().map_or(0, |fields| fields.len());
    if count == 0 || rng.u8(..5) == 0 {
        return value;
    }
    let field = value
        .as_object_mut()
        .unwrap()
        .values_mut()
        .nth(rng.usize(..count));
    any_part(rng, field.unwrap())
}

#[tokio::test(start_paused = true)]
async fn any_bytes_on_a_stream_get_a_valid_reply_or_none_and_the_next_request_is_served() {
    let (mut rng, samples, server) = (Rng::with_seed(1), samples(), server());
    for round in 0..3000 {
        let hello = HANDSHAKES
            .get(round % 5)
            .map(|it| initialize(it, json!({})).to_string());
        let bytes = any_bytes(&mut rng, &samples);
        let last = echo("last", "served").to_string();
        let input = [
            hello.unwrap_or_default().as_bytes(),
            &bytes,
            last.as_bytes(),
        ]
        .join(&b'\n');
        let sent = transcript(&server, input.as_slice()).await;
        let case = String::from_utf8_lossy(&bytes);
        assert!(
            sent.iter()
                .any(|it| it["id"] == "last" && text(it) == "served"),
            "{case}"
        );
        assert!(
            sent.iter().all(|it| it["error"]["code"] != -32603),
            "{case}"
        );
        if let Ok(message) = serde_json::from_slice::<Value>(&bytes)
            && message["id"].is_i64()
            && message["method"].is_string()
            && !bytes.contains(&b'\n')
        {
            let replies = sent.iter().filter(|it| it["id"] == message["id"]);
            assert_eq!(replies.count(), 1, "{case}");
        }
    }
}

#[tokio::test]
async fn any_body_gets_a_valid_response_and_the_connection_goes_on() {
    let (mut rng, mut samples) = (Rng::with_seed(2), samples());
    samples.retain(|it| it["method"] != "subscriptions/listen");
    let mut connection = Connection::of(&server()).await;
    for _ in 0..2000 {
        let sample = rng.choice(&samples).unwrap();
        let body = any_bytes(&mut rng, std::slice::from_ref(sample));
        let head = head(&post(sample), &format!("content-length: {}", body.len()));
        connection.write(&[head, body].concat()).await;
        let response = connection.response().await;
        match (response.status().as_u16(), response.header("content-type")) {
            (202, _) => assert!(response.body().is_empty()),
            (200, "text/event-stream") => {
                assert!(response.events().pop().unwrap()["method"].is_null())
            }
            (200, _) => assert_ne!(response.json()["error"]["code"], -32603),
            (status, _) => assert!(matches!(status, 400 | 404) && code(&response.json()) < 0),
        }
    }
    connection.assert_serves().await;
}

fn any_text(rng: &mut Rng) -> String {
    const AWKWARD: &str = "\"\\/\n\r\t\0\u{8}\u{c}\u{1f}\u{7f}\u{85}\u{2028}\u{feff}\u{ffff}é😀 u:";
    let awkward: Vec<_> = AWKWARD.chars().collect();
    // Around the sizes at which buffers fill and long text is cut into pieces.
    let length = rng.choice([0, 30, 500, 8150, 16_350, 65_400]).unwrap() + rng.usize(..100);
    let (plain_share, mut text) = (rng.choice([0, 50, 100]).unwrap(), String::new());
    while text.len() < length {
        text.push(match rng.u8(..=100) {
            share if share < plain_share => rng.alphanumeric(),
            share if share % 8 == 0 => rng.char(..),
            _ => *rng.choice(&awkward).unwrap(),
        });
    }
    text
}

/// As Python writes JSON.
fn in_ascii(json: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(unit).collect()
}

#[tokio::test]
async fn any_text_crosses_the_wire_unchanged() {
    let (mut rng, server) = (Rng::with_seed(3), server());
    let (mut client, mut connection) = (Client::of(&server), Connection::of(&server).await);
    for round in 0..150 {
        let sent = any_text(&mut rng);
        let message = get(
            round,
            rng.choice(["echo", "nap"]).unwrap(),
            json!({"text": sent}),
        );
        let mut request = post(&message);
        if rng.bool() {
            *request.body_mut() = in_ascii(request.body());
        }
        assert!(
            text(&client.call(request.body()).await) == sent,
            "round {round}"
        );
        let reply = match rng.bool() {
            true => connection.call(request).await.json(),
            false => connection
                .call(request.with("accept", "text/*"))
                .await
                .events()
                .remove(0),
        };
        assert!(text(&reply) == sent, "round {round}");
    }
}
