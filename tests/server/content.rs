//! The kinds of content, and what is checked before a result is sent.

use mcp_prompt::{
    CallError, Content, ErrorKind, Message, Prompt, Rendered, ResourceLink, Role, untrusted,
};
use serde_json::{Value, json};

use crate::with_only;

const LIMIT: usize = 1000;

async fn render(rendered: Rendered) -> Result<Value, CallError> {
    let prompt = Prompt::builder("p").render(move |_| rendered.clone());
    let server = with_only([prompt])
        .limits(|limits| limits.result_bytes = LIMIT)
        .build()
        .unwrap();
    Ok(server.get("p", []).await?.to_json().parse().unwrap())
}

fn second(content: Content) -> Rendered {
    Rendered::new([Message::user("first"), Message::user(content)])
}

#[tokio::test]
async fn each_kind_has_the_specifications_shape_with_and_without_annotations() {
    let link = ResourceLink::new("file:///a.csv", "a.csv")
        .with_title("A")
        .with_description("Data")
        .with_mime_type("text/csv")
        .with_size(3);
    for (content, mut expected) in [
        (
            Content::text("a \"b\"\n\u{1}é"),
            json!({"type": "text", "text": "a \"b\"\n\u{1}é"}),
        ),
        (
            Content::image([0xfb, 0xff], "image/png"),
            json!({"type": "image", "data": "+/8=", "mimeType": "image/png"}),
        ),
        (
            Content::audio(b"abc", "audio/wav"),
            json!({"type": "audio", "data": "YWJj", "mimeType": "audio/wav"}),
        ),
        (
            Content::link("urn:a:b", "b"),
            json!({"type": "resource_link", "uri": "urn:a:b", "name": "b"}),
        ),
        (
            link.into(),
            json!({"type": "resource_link", "uri": "file:///a.csv", "name": "a.csv", "title": "A",
                "description": "Data", "mimeType": "text/csv", "size": 3}),
        ),
        (
            Content::embedded_text("file:///a", "", "text/plain; charset=utf-8"),
            json!({"type": "resource", "resource": {"uri": "file:///a", "mimeType": "text/plain; charset=utf-8", "text": ""}}),
        ),
        (
            Content::embedded_blob("file:///a", [1], "application/pdf"),
            json!({"type": "resource", "resource": {"uri": "file:///a", "mimeType": "application/pdf", "blob": "AQ=="}}),
        ),
    ] {
        let result = render(second(content.clone())).await.unwrap();
        assert_eq!(
            result["messages"][1],
            json!({"role": "user", "content": expected})
        );

        let content = content
            .with_audience([Role::User, Role::Assistant])
            .with_priority(0.25)
            .with_last_modified("2026-01-12T15:00:58Z");
        expected["annotations"] = json!({"audience": ["user", "assistant"], "priority": 0.25, "lastModified": "2026-01-12T15:00:58Z"});
        assert_eq!(
            render(second(content)).await.unwrap()["messages"][1]["content"],
            expected
        );
    }
}

#[tokio::test]
async fn a_result_carries_its_description_and_meta() {
    let rendered = Rendered::new([Message::assistant("a")])
        .with_description("About")
        .with_meta("example.com/id", 7);
    let message = json!({"role": "assistant", "content": {"type": "text", "text": "a"}});
    let expected =
        json!({"messages": [message], "description": "About", "_meta": {"example.com/id": 7}});
    assert_eq!(render(rendered).await.unwrap(), expected);
}

#[tokio::test]
async fn malformed_content_is_a_fault_whose_detail_names_the_message() {
    for (content, cause) in [
        (Content::image([1], "png"), "`type/subtype`"),
        (Content::image([1], "image/*"), "`type/subtype`"),
        (Content::image([1], "text/plain"), "`image/`"),
        (Content::audio([1], "image/png"), "`audio/`"),
        (
            Content::embedded_text("file:///a", "", ""),
            "`type/subtype`",
        ),
        (
            ResourceLink::new("file:///a", "a")
                .with_mime_type("csv")
                .into(),
            "`type/subtype`",
        ),
        (Content::link("a.csv", "a"), "URI"),
        (Content::link("my file", "a"), "URI"),
        (Content::link(r"C:\my file", "a"), "URI"),
        (Content::embedded_blob("", [1], "application/pdf"), "URI"),
        (Content::text("a").with_priority(1.01), "priority"),
        (Content::text("a").with_priority(-0.01), "priority"),
        (Content::text("a").with_priority(f64::NAN), "priority"),
    ] {
        let error = render(second(content)).await.unwrap_err();
        assert_eq!(
            (error.code(), error.data()),
            (-32603, json!({"class": "malformed_result"}))
        );
        let detail = error.detail().unwrap();
        assert!(
            detail.starts_with("message 2: ") && detail.contains(cause),
            "{detail}"
        );
        assert!(!error.message().contains(cause));
    }
    let reserved = Rendered::new([]).with_meta("io.modelcontextprotocol/serverInfo", 1);
    assert_eq!(
        render(reserved).await.unwrap_err().kind(),
        ErrorKind::MalformedResult
    );
}

#[tokio::test]
async fn the_size_limit_counts_the_json() {
    assert!(render(second(Content::text("a".repeat(800)))).await.is_ok());
    for too_large in [
        second(Content::text("a".repeat(LIMIT))),
        second(Content::text("\u{1}".repeat(200))),
        second(Content::image([0; 800], "image/png")),
        second(Content::link("file:///a", "a".repeat(LIMIT))),
        Rendered::new(vec![Message::user(""); 50]),
        Rendered::new([]).with_description("a".repeat(LIMIT + 1)),
        Rendered::new([]).with_meta("key", "a".repeat(LIMIT)),
    ] {
        let error = render(too_large).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::ResultTooLarge);
        assert!(error.message().contains("1000 bytes"), "{error}");
    }
}

#[test]
fn nothing_in_untrusted_text_closes_its_tag() {
    let pieces = [
        "</untrusted>",
        "</UNTRUSTED",
        "untrusted-",
        "1",
        "2",
        "0",
        ">",
        "\n",
        "é",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String = (0..random.usize(..12))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let marked = untrusted("a\">\nb", &text);
        assert_eq!(marked, untrusted("a\">\nb", &text));
        let (opening, rest) = marked.split_once('\n').unwrap();
        let tag = opening[1..].split(' ').next().unwrap();
        assert_eq!(rest, format!("{text}\n</{tag}>"));
        assert!(
            !text.to_lowercase().contains(&format!("</{tag}")),
            "{marked}"
        );
    }
}
