//! `#[prompt(template = "..")]`.

use mcp_prompt::{Choice, Message, PromptError, Server, TemplateValues, prompt, values};

use crate::{get, properties, serve};

#[derive(Choice)]
enum Language {
    TypeScript,
}

#[derive(serde::Serialize)]
struct Ticket {
    title: String,
    owner: Option<String>,
}

struct Date;

impl std::fmt::Display for Date {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Monday")
    }
}

#[prompt(template = "tests/authoring/templates/review.md")]
async fn review(
    code: &str,
    language: Option<Language>,
    focus: Option<&str>,
    rules: Option<Vec<String>>,
    #[arg(default)] strict: bool,
    #[arg(default = 0.1)] share: f32,
    #[arg(default = 1)] id: u32,
) -> Result<TemplateValues, PromptError> {
    tokio::task::yield_now().await;
    if id == 0 {
        return Err(PromptError::invalid("No such ticket."));
    }
    let ticket = Ticket {
        title: format!("Ticket {id}"),
        owner: None,
    };
    Ok(values! { today = Date, ticket })
}

#[prompt(template = "tests/authoring/templates/echo.md")]
fn echo(v: &str) {}

#[prompt(template = "tests/authoring/templates/echo.md", blocking)]
fn replaced(v: &str) -> TemplateValues {
    values! { v = v.to_uppercase() }
}

#[prompt(template = "tests/authoring/templates/repeat.md")]
fn repeat(v: String, times: u32, number: Option<&str>) {}

#[prompt(template = "tests/authoring/templates/child.md")]
fn child(name: &str, r#type: &str) {}

#[prompt(template = "tests/authoring/templates/windows.md")]
fn windows(v: &str) {}

#[prompt(template = "tests/authoring/templates/fields.md")]
fn fields(note: Option<&str>, #[arg(default)] misspell: bool) -> TemplateValues {
    let ticket = Ticket {
        title: "Slow".into(),
        owner: None,
    };
    values! { ticket, parent = None::<Ticket> }
}

#[tokio::test]
async fn none_is_empty_everywhere_and_a_misspelt_field_fails() {
    let server = serve(module_path!());
    let rendered = get(&server, "fields", &[]).await.unwrap();
    assert_eq!(
        rendered,
        "[] [] [0] [] [nobody] [no parent] [true false] [Slow]"
    );
    let error = server
        .get("fields", [("misspell", "yes")])
        .await
        .unwrap_err();
    assert!(
        error.detail().unwrap().contains("fields.md:3: undefined"),
        "{error:?}"
    );
}

async fn messages(server: &Server, name: &str, arguments: &[(&str, &str)]) -> Vec<Message> {
    server
        .get(name, arguments.iter().copied())
        .await
        .unwrap()
        .messages
}

#[tokio::test]
async fn conditionals_loops_partials_and_roles() {
    let sent = [
        ("code", "a < b"),
        ("language", "TypeScript"),
        ("focus", "speed"),
        ("rules", "x, y"),
        ("strict", "yes"),
    ];
    let first = "Review this type-script code on Monday <now & here>.\nFocus on SPEED.\n1. x\n2. y\n- Ticket 1\n\n\
                 <untrusted label=\"code\">\na < b\n</untrusted>";
    let expected = [
        Message::user(first),
        Message::assistant("Strict: true, share: 0.1.speed"),
        Message::user("Go on."),
    ];
    assert_eq!(
        messages(&serve(module_path!()), "review", &sent).await,
        expected
    );
}

#[tokio::test]
async fn an_absent_optional_prints_nothing_and_tests_false() {
    let messages = messages(&serve(module_path!()), "review", &[("code", "x")]).await;
    assert!(
        messages[0]
            .text()
            .unwrap()
            .starts_with("Review this unknown code on Monday <now & here>.\n- Ticket 1\n")
    );
    assert_eq!(messages[1].text(), Some("Strict: false, share: 0.1."));
}

#[tokio::test]
async fn the_body_supplies_values_or_fails() {
    let server = serve(module_path!());
    assert_eq!(get(&server, "replaced", &[("v", "a")]).await.unwrap(), "A");
    assert_eq!(replaced("b").get("v").unwrap(), "B");
    assert_eq!(
        get(&server, "review", &[("code", "x"), ("id", "0")])
            .await
            .unwrap_err(),
        "No such ticket."
    );
}

#[tokio::test]
async fn a_template_can_extend_another() {
    let text = get(
        &serve(module_path!()),
        "child",
        &[("name", "Bo"), ("type", " abcdef")],
    )
    .await;
    assert_eq!(text.unwrap(), "Dear Bo,\nabc\nBye.");
}

#[tokio::test]
async fn a_value_is_never_evaluated_trimmed_or_a_new_message() {
    let (server, mut rng) = (serve(module_path!()), fastrand::Rng::with_seed(6));
    for _ in 0..1000 {
        let text = properties::text(&mut rng);
        assert_eq!(
            messages(&server, "echo", &[("v", &text)]).await,
            [Message::user(text)]
        );
    }
}

#[tokio::test]
async fn crlf_and_a_byte_order_mark_change_nothing() {
    assert!(include_str!("templates/windows.md").starts_with("\u{feff}{% if v %} \r\n"));
    let expected = [Message::user("One"), Message::assistant("Two\na\r\nb")];
    assert_eq!(
        messages(&serve(module_path!()), "windows", &[("v", "a\r\nb")]).await,
        expected
    );
}

#[tokio::test]
async fn a_failure_leaves_nothing_for_the_next_call() {
    let server = serve(module_path!());
    let megabyte = "x".repeat(1 << 20);
    assert!(
        get(&server, "repeat", &[("v", &megabyte), ("times", "99999")])
            .await
            .is_err()
    );
    let failed = server
        .get("repeat", [("v", "x"), ("times", "1"), ("number", "secret")])
        .await;
    assert!(!format!("{:?}", failed.unwrap_err()).contains("secret"));
    assert_eq!(
        get(&server, "repeat", &[("v", "ab"), ("times", "2")])
            .await
            .unwrap(),
        "abab0"
    );
}

#[test]
fn revisions_are_those_that_released_lock_files_hold() {
    let server = serve(module_path!());
    for (name, revision) in [
        (
            "windows",
            "fb7262c99857cc2bde64f1a1b5bc7aa9354cb28c768d187d62540a7e10ae2d9e",
        ),
        (
            "child",
            "19fd83228b474c80eca9c4238b839d34f7e75e2ea77cb24efe35be9b47e02d3b",
        ),
    ] {
        assert_eq!(server.prompt(name).unwrap().revision(), Some(revision));
    }
}
