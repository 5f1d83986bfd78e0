//! Other crates' types as arguments and errors.

use prompts::{Server, prompt};

#[prompt(crate = prompts)]
fn visit(
    id: uuid::Uuid,
    #[arg(default = "https://example.com")] url: url::Url,
    days: Vec<jiff::civil::Date>,
    #[arg(default = jiff::Timestamp::UNIX_EPOCH)] since: jiff::Timestamp,
) -> anyhow::Result<String> {
    anyhow::ensure!(!id.is_nil(), "a detail for the log");
    Ok(format!("{id} {url} {days:?} {since}"))
}

async fn get(arguments: &[(&str, &str)]) -> Result<String, String> {
    let server = Server::builder("test", "1")
        .module(module_path!())
        .build()
        .unwrap();
    let rendered = server.get("visit", arguments.iter().copied()).await;
    rendered
        .map(|rendered| rendered.text())
        .map_err(|error| error.to_string())
}

#[tokio::test]
async fn they_parse_through_from_str() {
    let sent = [
        ("id", " 67E55044-10B1-426F-9247-BB680E5FE0C8\n"),
        ("days", "2026-01-31, 2026-02-01"),
    ];
    assert_eq!(
        get(&sent).await.unwrap(),
        "67e55044-10b1-426f-9247-bb680e5fe0c8 https://example.com/ [2026-01-31, 2026-02-01] 1970-01-01T00:00:00Z"
    );
}

#[tokio::test]
async fn their_errors_are_not_passed_on() {
    let sent = [
        ("id", "secret"),
        ("url", "secret"),
        ("days", "2026-02-30"),
        ("since", "secret"),
    ];
    assert_eq!(
        get(&sent).await.unwrap_err(),
        "`id` must be a valid Uuid. `url` must be a valid Url. \
         `days` has a bad item: item 1 must be a valid Date. `since` must be a valid Timestamp."
    );
    let failed = get(&[("id", &"0".repeat(32)), ("days", "2026-01-31")]).await;
    assert!(!failed.unwrap_err().contains("detail"));
}
