//! URIs and times as authors write them, and as they are sent.

use mcp_prompt::{Content, Message, Prompt, Rendered};
use serde_json::Value;

use crate::with_only;

async fn sent(content: Content) -> Value {
    let prompt = Prompt::builder("p").render(move |_| content.clone());
    let server = with_only([prompt]).build().unwrap();
    let result: Value = server
        .get("p", [])
        .await
        .unwrap()
        .to_json()
        .parse()
        .unwrap();
    result["messages"][0]["content"].clone()
}

#[tokio::test]
async fn what_a_uri_cannot_hold_is_percent_encoded() {
    for (written, expected) in [
        ("file:///my notes.md", "file:///my%20notes.md"),
        ("file:///my%20notes.md", "file:///my%20notes.md"),
        ("file:///a%20b c.md\n", "file:///a%20b%20c.md"),
        ("file:///résumé.md", "file:///r%C3%A9sum%C3%A9.md"),
        ("file:///100% done%", "file:///100%25%20done%25"),
        ("file:///app/[id]/{a|b}", "file:///app/%5Bid%5D/%7Ba%7Cb%7D"),
        (
            "http://[::1]/a b?q=[c]#d#e",
            "http://[::1]/a%20b?q=%5Bc%5D#d%23e",
        ),
        ("note:\"a\"\t<b>", "note:%22a%22%09%3Cb%3E"),
    ] {
        assert_eq!(sent(Content::link(written, "a")).await["uri"], expected);
        for embedded in [
            Content::embedded_text(written, "", "text/plain"),
            Content::embedded_blob(written, [1], "application/pdf"),
        ] {
            assert_eq!(sent(embedded).await["resource"]["uri"], expected);
        }
    }
}

async fn time_sent(written: &str) -> Value {
    let content = sent(Content::text("a").with_last_modified(written)).await;
    content["annotations"]["lastModified"].clone()
}

#[tokio::test]
async fn a_time_is_sent_in_the_one_form_that_every_client_reads() {
    for (written, expected) in [
        ("2026-07-28", "2026-07-28T00:00:00Z"),
        ("2026-07-28T09:15:30", "2026-07-28T09:15:30Z"),
        ("2026-07-28T09:15Z", "2026-07-28T09:15:00Z"),
        (" 2026-07-28t09:15:30z\n", "2026-07-28T09:15:30Z"),
        (
            "2026-07-28T09:15:30,25-0330",
            "2026-07-28T09:15:30.25-03:30",
        ),
        ("20260728T091530Z", "2026-07-28T09:15:30Z"),
        ("2016-12-31T23:59:60Z", "2016-12-31T23:59:59Z"),
        ("2024-02-29", "2024-02-29T00:00:00Z"),
        // As PostgreSQL, chrono, time and jiff print them.
        ("2026-07-28 09:15:30+02", "2026-07-28T09:15:30+02:00"),
        ("2026-07-28 09:15:30.120 UTC", "2026-07-28T09:15:30.120Z"),
        (
            "2026-07-28 9:15:30.0 +02:00:00",
            "2026-07-28T09:15:30.0+02:00",
        ),
        (
            "2026-07-28T09:15:30+02:00[Europe/Paris]",
            "2026-07-28T09:15:30+02:00",
        ),
    ] {
        assert_eq!(time_sent(written).await, expected, "{written}");
    }
}

#[tokio::test]
async fn text_that_is_not_a_time_is_not_sent_as_one() {
    for written in [
        "",
        "yesterday",
        "2026-02-29",
        "2026-13-01",
        "28/07/2026",
        "1701010101",
        "2026-07-28T24:00:00Z",
        "2026-07-28T09:15:30 CEST",
        "2026-07-28T09:15:30+25:00",
        "2026-07-28T09:15:30[Europe/Paris]",
    ] {
        assert_eq!(time_sent(written).await, Value::Null, "{written}");
    }
}

#[test]
fn a_result_iterates_collects_and_has_its_embedded_text() {
    let messages = [
        Message::user("Read this."),
        Message::user(Content::embedded_text("file:///a", "A file", "text/plain")),
        Message::user(Content::image([1], "image/png")),
    ];
    let mut rendered: Rendered = messages.iter().cloned().collect();
    assert!((&rendered).into_iter().eq(&messages));
    rendered.extend(Rendered::new([Message::assistant("Done.")]));
    assert_eq!(rendered.text(), "Read this.\n\nA file\n\nDone.");
    assert_eq!(Vec::from_iter(rendered)[..3], messages);
}
