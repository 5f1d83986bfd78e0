//! Results through serde, and the collections that in-process calls take.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use mcp_prompt::{Argument, Content, Message, Prompt, Rendered, ResourceLink, Role};
use serde_json::{Value, from_value, json};

use crate::with_only;

fn any_text(rng: &mut Rng) -> String {
    let characters = ['a', ' ', '"', '\\', '\n', '\0', '%', 'é', '\u{2028}', '🙂'];
    let count = rng.usize(..8);
    (0..count).filter_map(|_| rng.choice(characters)).collect()
}

fn maybe_text(rng: &mut Rng) -> Option<String> {
    rng.bool().then(|| any_text(rng))
}

fn any_role(rng: &mut Rng) -> Role {
    [Role::User, Role::Assistant][rng.usize(..2)]
}

fn any_content(rng: &mut Rng) -> Content {
    let bytes: Vec<u8> = (0..rng.usize(..8)).map(|_| rng.u8(..)).collect();
    let uri = format!("file:///{}", any_text(rng));
    let mut content = match rng.u8(..6) {
        0 => Content::text(any_text(rng)),
        1 => Content::image(bytes, "image/png"),
        2 => Content::audio(bytes, "audio/wav"),
        3 => Content::embedded_text(uri, any_text(rng), "text/markdown"),
        4 => Content::embedded_blob(uri, bytes, "application/pdf"),
        _ => {
            let mut link = ResourceLink::new(uri, any_text(rng));
            (link.title, link.description) = (maybe_text(rng), maybe_text(rng));
            link.mime_type = rng.bool().then(|| "text/csv".to_owned());
            link.size = rng.bool().then(|| rng.u64(..));
            link.into()
        }
    };
    if rng.bool() {
        content = content.with_audience((0..rng.usize(..3)).map(|_| any_role(rng)));
    }
    if rng.bool() {
        content = content.with_priority(f64::from(rng.u8(..=100)) / 100.0);
    }
    if rng.bool() {
        content = content.with_last_modified("2026-07-28 09:15+02");
    }
    content
}

#[test]
fn any_result_survives_serde_and_has_the_shape_that_is_sent() {
    let rng = &mut Rng::with_seed(16);
    for _ in 0..1000 {
        let messages = (0..rng.usize(..4)).map(|_| Message::new(any_role(rng), any_content(rng)));
        let mut rendered: Rendered = messages.collect();
        rendered.description = maybe_text(rng);
        if rng.bool() {
            rendered = rendered.with_meta("example.com/note", json!([any_text(rng), null]));
        }

        let sent = rendered.to_json();
        let tree = json!(rendered);
        assert_eq!(tree, sent.parse::<Value>().unwrap());
        assert_eq!(serde_json::from_str::<Rendered>(&sent).unwrap(), rendered);
        for (at, message) in rendered.iter().enumerate() {
            assert_eq!(json!(message), tree["messages"][at]);
            assert_eq!(&from_value::<Message>(json!(message)).unwrap(), message);
            let content = &message.content;
            assert_eq!(&from_value::<Content>(json!(content)).unwrap(), content);
        }
    }
}

#[test]
fn fields_that_have_no_setter_are_kept() {
    let meta = json!({"example.com/id": 7});
    for block in [
        json!({"type": "text", "text": "a", "_meta": meta}),
        json!({"type": "resource_link", "uri": "urn:a:b", "name": "b", "icons": [{"src": "https://example.com/b.png"}]}),
        json!({"type": "resource", "resource": {"uri": "urn:a:b", "mimeType": "text/csv", "text": "", "_meta": meta}}),
    ] {
        assert_eq!(json!(from_value::<Content>(block.clone()).unwrap()), block);
    }
}

#[test]
fn a_reply_from_another_server_is_read() {
    let content = json!({"type": "resource", "resource": {"uri": "urn:a:b", "text": "a"}, "annotations": null});
    let result =
        json!({"resultType": "complete", "messages": [{"role": "user", "content": content}]});
    let expected = Message::user(Content::embedded_text("urn:a:b", "a", "text/plain"));
    assert_eq!(from_value::<Rendered>(result).unwrap().messages, [expected]);
}

#[test]
fn a_malformed_message_is_refused_with_the_cause() {
    let text = json!({"type": "text", "text": "a"});
    for (role, content, cause) in [
        ("system", text, "`system`"),
        ("user", json!({"type": "video"}), "`video`"),
        ("user", json!({"type": "text"}), "missing field `text`"),
        ("user", json!({"type": "text", "text": 1}), "`text`"),
        (
            "user",
            json!({"type": "image", "data": "?", "mimeType": "image/png"}),
            "base64",
        ),
        ("user", json!("bare text"), "`content`"),
    ] {
        let error = from_value::<Message>(json!({"role": role, "content": content})).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[tokio::test]
async fn in_process_calls_take_owned_strings_and_maps() {
    let given = |call: mcp_prompt::Call<'_>| call.text("name").unwrap_or("nobody").to_owned();
    let other = Argument::new("other")
        .optional()
        .with_completion(move |call, _, found| {
            found.offer(&given(call));
            Ok(())
        });
    let prompt = Prompt::builder("p").argument(Argument::new("name").optional());
    let server = with_only([prompt.argument(other).render(given)])
        .build()
        .unwrap();
    let pair = || ("name".to_owned(), "Ada".to_owned());
    let (map, pairs) = (HashMap::from([pair()]), vec![pair()]);

    macro_rules! assert_given {
        ($expected:literal: $($arguments:expr),*) => {$(
            assert_eq!(server.get("p", $arguments).await.unwrap().text(), $expected);
            let completion = server.complete("p", "other", "", $arguments).await.unwrap();
            assert!(completion.values().eq([$expected]));
        )*};
    }
    assert_given!("nobody": [], None, std::iter::empty());
    assert_given!("Ada": [("name", "Ada")], [("name", pair().1)], [pair()], [("name", &pairs[0].1)]);
    assert_given!("Ada": &pairs, pairs.clone(), pairs.as_slice(), pairs.iter().cloned());
    assert_given!("Ada": &map, map.clone(), map.iter(), &BTreeMap::from([("name", "Ada")]));
}
