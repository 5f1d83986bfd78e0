//! Forms made from types, and the checks of their answers.

use std::{collections::HashMap, fmt::Debug};

use mcp_prompt::{
    Answer, ErrorKind, InputSupport, Outcome, Prompt, PromptError, Server, adapter::Question,
};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::with_only;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Level {
    Low,
    /// Documented, which makes schemars write the enum another way.
    Mid,
    High,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[expect(dead_code, reason = "read through `Debug`")]
struct Window {
    /// Where it starts.
    #[schemars(title = "Start", length(min = 2, max = 4))]
    start: String,
    #[schemars(range(min = 1, max = 24))]
    hours: u32,
    #[serde(rename = "minLevel")]
    level: Option<Level>,
    #[serde(default)]
    #[schemars(length(max = 2))]
    also: Vec<Level>,
    #[serde(default)]
    exact: bool,
    ratio: Option<f64>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[expect(dead_code, reason = "read through `Debug`")]
struct Holds<T> {
    fine: String,
    inner: T,
}

/// A server whose prompt `p` asks for a `T` under the key `q`, and shows it.
fn asking<T: JsonSchema + DeserializeOwned + Debug + Send + 'static>() -> Server {
    let prompt = Prompt::builder("p").render_async(|call| {
        Box::pin(async move {
            let value: T = call.context().ask("q", "Which?").await?.accepted()?;
            Ok::<_, PromptError>(format!("{value:?}"))
        })
    });
    with_only([prompt]).build().unwrap()
}

async fn question(server: &Server) -> Question {
    match server
        .request("p")
        .supporting(InputSupport::ALL)
        .send()
        .await
        .unwrap()
    {
        Outcome::InputRequired { mut questions, .. } => questions.remove(0),
        other => panic!("{other:?}"),
    }
}

async fn schema(server: &Server) -> Value {
    question(server).await.params().parse::<Value>().unwrap()["requestedSchema"].take()
}

/// `None` if the answer is not taken.
async fn answered(server: &Server, answer: Value) -> Option<String> {
    match server
        .request("p")
        .answer("q", Answer::Accepted(answer))
        .render()
        .await
    {
        Ok(rendered) => Some(rendered.text()),
        Err(error) if error.message() == "The question `q` has no valid answer." => None,
        Err(error) => panic!("{error:?}"),
    }
}

#[tokio::test]
async fn a_struct_becomes_a_flat_form_in_declaration_order() {
    let server = asking::<Window>();
    let levels = json!({"type": "string", "enum": ["low", "mid", "high"]});
    let properties = json!({
        "start": {"type": "string", "title": "Start", "description": "Where it starts.", "minLength": 2, "maxLength": 4},
        "hours": {"type": "integer", "minimum": 1, "maximum": 24},
        "minLevel": levels,
        "also": {"type": "array", "items": levels, "maxItems": 2},
        "exact": {"type": "boolean", "default": false},
        "ratio": {"type": "number"},
    });
    let expected =
        json!({"type": "object", "properties": properties, "required": ["start", "hours"]});
    assert_eq!(schema(&server).await, expected);

    let question = question(&server).await;
    assert_eq!(
        (question.key(), question.method()),
        ("q", "elicitation/create")
    );
    assert_eq!(
        question.fields(),
        ["start", "hours", "minLevel", "also", "exact", "ratio"]
    );
    let position = |field| question.params().find(&format!(r#""{field}":"#));
    assert!(question.fields().iter().map(position).is_sorted());
}

#[tokio::test]
async fn one_value_becomes_a_form_of_one_field_named_by_the_key() {
    let expected =
        json!({"type": "object", "properties": {"q": {"type": "boolean"}}, "required": ["q"]});
    assert_eq!(schema(&asking::<bool>()).await, expected);
    assert_eq!(
        schema(&asking::<Level>()).await["properties"]["q"]["enum"],
        json!(["low", "mid", "high"])
    );
    assert_eq!(
        schema(&asking::<Option<Level>>()).await["required"],
        json!([])
    );

    assert_eq!(
        answered(&asking::<Level>(), json!("mid")).await.unwrap(),
        "Mid"
    );
    assert_eq!(
        answered(&asking::<Option<u8>>(), json!({})).await.unwrap(),
        "None"
    );
    assert_eq!(answered(&asking::<u8>(), json!(256)).await, None);
    assert_eq!(
        answered(&asking::<std::net::Ipv4Addr>(), json!("here")).await,
        None
    );
}

#[tokio::test]
async fn a_type_that_does_not_fit_is_a_fault_that_names_the_field() {
    for (server, field) in [
        (asking::<Holds<Window>>(), "inner"),
        (asking::<Holds<Vec<String>>>(), "inner"),
        (asking::<Holds<Value>>(), "inner"),
        (asking::<Holds<Result<u8, u8>>>(), "inner"),
        (asking::<Holds<(u8, u8)>>(), "inner"),
        (asking::<HashMap<String, u8>>(), "q"),
        (asking::<Vec<Window>>(), "q"),
    ] {
        let error = server
            .request("p")
            .supporting(InputSupport::ALL)
            .send()
            .await
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Handler);
        let detail = error.detail().unwrap();
        assert!(
            detail.contains(&format!("does not fit a form: `{field}` is not")),
            "{detail}"
        );
    }
}

#[tokio::test]
async fn an_answer_must_meet_all_that_the_form_showed() {
    let server = asking::<Window>();
    let with = |field: &str, value| {
        let mut answer = json!({"start": "noon", "hours": 2});
        answer[field] = value;
        answered(&server, answer)
    };
    for (field, value, shown) in [
        ("start", json!("éééé"), r#"start: "éééé""#),
        ("hours", json!(24.0), "hours: 24,"),
        ("minLevel", json!("mid"), "level: Some(Mid)"),
        ("minLevel", json!(""), "level: None"),
        ("also", json!(["low", "high"]), "also: [Low, High]"),
        ("ratio", json!(1), "ratio: Some(1.0)"),
        ("unknown", json!([1]), "exact: false"),
    ] {
        assert!(
            with(field, value)
                .await
                .is_some_and(|text| text.contains(shown)),
            "{shown}"
        );
    }
    for (field, value) in [
        ("start", json!(null)),
        ("start", json!("a")),
        ("start", json!("abcde")),
        ("start", json!(12)),
        ("hours", json!(0)),
        ("hours", json!(25)),
        ("hours", json!(1.5)),
        ("minLevel", json!("top")),
        ("also", json!(["low", "mid", "high"])),
        ("also", json!(["top"])),
        ("exact", json!(1)),
    ] {
        assert_eq!(with(field, value.clone()).await, None, "{field}: {value}");
    }
    assert_eq!(answered(&server, json!(["noon", 2])).await, None);
}

#[tokio::test]
async fn a_revision_without_multiple_choice_is_not_sent_one() {
    let support = InputSupport::declared(&json!({"elicitation": {}}), "2025-06-18");
    let error = asking::<Window>()
        .request("p")
        .supporting(support)
        .send()
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MissingCapability);
    let outcome = asking::<Level>()
        .request("p")
        .supporting(support)
        .send()
        .await
        .unwrap();
    assert!(matches!(outcome, Outcome::InputRequired { .. }));
}

#[tokio::test]
async fn formats_and_patterns_are_checked() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[expect(dead_code, reason = "read through `Debug`")]
    struct Contact {
        #[schemars(email)]
        email: Option<String>,
        #[schemars(url)]
        site: Option<String>,
        #[schemars(extend("format" = "date"))]
        day: Option<String>,
        #[schemars(extend("format" = "date-time"))]
        time: Option<String>,
        #[schemars(regex(pattern = r"^[A-Z]{3}$"))]
        code: Option<String>,
    }
    let server = asking::<Contact>();
    for (field, good, bad) in [
        ("email", "ada@example.com", "ada"),
        ("site", "https://example.com/é", "example com"),
        ("day", "2028-02-29", "2027-02-29"),
        ("time", "2027-01-02T03:04:05Z", "2027-01-02"),
        ("code", "EUR", "euro"),
    ] {
        assert!(
            answered(&server, json!({field: good}))
                .await
                .unwrap()
                .contains(good)
        );
        assert_eq!(answered(&server, json!({field: bad})).await, None);
    }
}

#[tokio::test]
async fn limits_that_a_form_cannot_show_are_enforced() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[expect(dead_code, reason = "read through `Debug`")]
    struct Order {
        #[schemars(extend("exclusiveMinimum" = 0, "exclusiveMaximum" = 10))]
        count: Option<i32>,
        #[schemars(extend("exclusiveMinimum" = 0, "multipleOf" = 0.1))]
        price: Option<f64>,
        #[schemars(range(max = u64::MAX))]
        bytes: Option<u64>,
        #[schemars(range(max = 9_007_199_254_740_992_u64))]
        id: Option<u64>,
        #[schemars(extend("uniqueItems" = true))]
        levels: Option<Vec<Level>>,
    }
    let server = asking::<Order>();
    let shown = &schema(&server).await["properties"];
    assert_eq!(
        shown["count"],
        json!({"type": "integer", "minimum": 1, "maximum": 9})
    );
    assert_eq!(shown["price"], json!({"type": "number", "minimum": 0}));
    assert_eq!(shown["bytes"], json!({"type": "integer", "minimum": 0}));
    for (field, good, bad) in [
        ("count", json!(1), json!(-7)),
        ("count", json!(9), json!(10)),
        ("price", json!(0.3), json!(0)),
        ("price", json!(2), json!(0.25)),
        ("bytes", json!(u64::MAX), json!(-1)),
        ("id", json!(1_u64 << 53), json!((1_u64 << 53) + 1)),
        ("levels", json!(["low", "mid"]), json!(["low", "low"])),
    ] {
        assert!(
            answered(&server, json!({field: good})).await.is_some(),
            "{good}"
        );
        assert_eq!(answered(&server, json!({field: bad})).await, None, "{bad}");
    }
}

#[tokio::test]
async fn formats_are_those_of_json_schema() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[expect(dead_code, reason = "read through `Debug`")]
    struct Meeting {
        #[schemars(email)]
        email: Option<String>,
        #[schemars(extend("format" = "date"))]
        day: Option<String>,
        #[schemars(extend("format" = "date-time"))]
        time: Option<String>,
    }
    let server = asking::<Meeting>();
    let cases: [(_, &[_], &[_]); 3] = [
        (
            "email",
            &["a.b+c@d-e.co", r#""a b"@c.co"#, "a@[127.0.0.1]"],
            &[
                "Eve <a@b.co>",
                "<a@b.co>",
                "a..b@c.co",
                "a@b.co\n",
                "a@-b.co",
                "a@b.co, c@d.co",
            ],
        ),
        (
            "day",
            &["2000-02-29"],
            &["1900-02-29", "20260728", "2026-7-28", "2026-13-01"],
        ),
        (
            "time",
            &["2026-07-28t10:00:00.5z", "2026-07-28T10:00:00-05:30"],
            &[
                "2026-07-28 10:00:00Z",
                "2026-07-28T10:00Z",
                "2026-07-28T10:00:00",
                "2026-07-28T10:00:00+02",
                "2026-07-28T10:00:00+02:00[Europe/Oslo]",
            ],
        ),
    ];
    for (field, good, bad) in cases {
        for text in good.iter().chain(bad) {
            let is_taken = answered(&server, json!({field: text})).await.is_some();
            assert_eq!(is_taken, good.contains(text), "{text:?}");
        }
    }
}
