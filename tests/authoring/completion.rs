//! Suggestions, from types and from hooks.

use std::sync::Mutex;

use mcp_prompt::{Choice, PromptError, Ranked, Server, State, prompt};

use crate::complete;

#[derive(Choice, Clone, Copy)]
enum Language {
    Python,
    Rust,
    #[choice(rename = "c++", alias = "cpp")]
    Cpp,
}

struct Db(Mutex<Vec<String>>);

impl Db {
    async fn ids(&self, typed: &str) -> Result<Vec<u64>, PromptError> {
        tokio::task::yield_now().await;
        match typed {
            "fail" => Err(std::io::Error::other("password rejected").into()),
            _ => Ok(vec![17, 170, 71]),
        }
    }
}

fn frameworks(language: Option<Language>) -> &'static [&'static str] {
    match language {
        Some(Language::Python) => &["django", "fastapi", "flask"],
        Some(_) => &["axum"],
        None => &["none"],
    }
}

#[prompt]
fn review(
    #[arg(complete = frameworks(language))] framework: Option<&str>,
    #[arg(default = Language::Rust)] language: Language,
    strict: Option<bool>,
    others: Option<Vec<Language>>,
    code: &str,
) -> String {
    format!("{framework:?} {strict:?} {} {code}", others.is_some())
}

#[prompt]
fn hooks(
    State(db): State<Db>,
    #[arg(complete = ["a-cat", "concat", "c.a.t", "Cats", "dog", "CAT", "bobCat", "catalog"])]
    _ranked: &str,
    #[arg(complete = db.ids(typed).await?)] _awaited: u64,
    #[arg(complete = db.0.lock().unwrap().iter())] _locked: &str,
    #[arg(complete = Ranked([format!("z{typed}"), "a".to_owned()]))] _searched: &str,
    #[arg(complete = 1..=250, default = 200)] _many: u32,
    #[arg(complete = [format!("{count:?}")])] _echo: &str,
    #[arg(range = 1..=9)] count: u8,
) -> &'static str {
    "unused"
}

fn server() -> Server {
    let db = Db(Mutex::new(vec!["row".to_owned()]));
    Server::builder("test", "1")
        .module(module_path!())
        .state(db)
        .build()
        .unwrap()
}

#[tokio::test]
async fn a_hook_sees_other_arguments() {
    let server = server();
    assert_eq!(
        complete(
            &server,
            "review",
            "framework",
            "fla",
            &[("language", "python")]
        )
        .await,
        ["flask"]
    );
    for (count, seen) in [
        ("3", "Some(3)"),
        ("", "None"),
        ("x", "None"),
        ("10", "None"),
    ] {
        let others = [("count", count), ("unknown", "ignored")];
        assert_eq!(
            complete(&server, "hooks", "_echo", "", &others).await,
            [seen]
        );
    }
}

#[tokio::test]
async fn choices_and_booleans_complete_by_themselves() {
    let server = server();
    assert_eq!(
        complete(&server, "review", "language", "", &[]).await,
        ["rust", "python", "c++"]
    );
    assert_eq!(
        complete(&server, "review", "language", "CP", &[]).await,
        ["c++"]
    );
    assert_eq!(
        complete(&server, "review", "strict", "", &[]).await,
        ["true", "false"]
    );
    assert_eq!(
        complete(&server, "review", "strict", "n", &[]).await,
        ["false"]
    );
    assert_eq!(complete(&server, "review", "code", "", &[]).await, [""; 0]);
}

#[tokio::test]
async fn a_list_completes_its_last_item() {
    let server = server();
    assert_eq!(
        complete(&server, "review", "others", "rust, py", &[]).await,
        ["rust, python"]
    );
    assert_eq!(
        complete(&server, "review", "others", "c++\nru", &[]).await,
        ["c++\nrust"]
    );
    assert_eq!(
        complete(&server, "review", "others", "rust,", &[])
            .await
            .len(),
        3
    );
    assert_eq!(
        complete(&server, "review", "others", &"rust,".repeat(1000), &[]).await,
        [""; 0]
    );
}

#[tokio::test]
async fn ranking_goes_from_exact_to_subsequence() {
    let ranked = complete(&server(), "hooks", "_ranked", "cat", &[]).await;
    assert_eq!(
        ranked,
        [
            "CAT", "Cats", "catalog", "a-cat", "bobCat", "concat", "c.a.t"
        ]
    );
}

#[tokio::test]
async fn a_hook_may_await_lock_or_rank_by_itself() {
    let server = server();
    assert_eq!(
        complete(&server, "hooks", "_awaited", "17", &[]).await,
        ["17", "170"]
    );
    assert_eq!(
        complete(&server, "hooks", "_locked", "r", &[]).await,
        ["row"]
    );
    assert_eq!(
        complete(&server, "hooks", "_searched", "q", &[]).await,
        ["zq", "a"]
    );
}

#[tokio::test]
async fn a_hooks_failure_is_an_error_without_its_text() {
    let failed = server().complete("hooks", "_awaited", "fail", []).await;
    assert!(!failed.unwrap_err().to_string().contains("password"));
}

#[tokio::test]
async fn the_default_leads_once_and_the_total_is_true() {
    let completion = server().complete("hooks", "_many", "", []).await.unwrap();
    assert_eq!(
        (
            completion.values().len(),
            completion.total(),
            completion.has_more()
        ),
        (100, 250, true)
    );
    assert!(completion.values().take(3).eq(["200", "1", "2"]));
}
