//! The limits that `#[schemars(..)]` declares on an `#[arg(serde)]` type.
#![allow(dead_code, reason = "the fields are only checked")]

use std::{collections::BTreeMap, num::NonZeroI32};

use mcp_prompt::{Argument, Prompt, Server, prompt};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{find, get, serve, untagged::Either};

#[derive(Deserialize, JsonSchema)]
struct Window {
    #[serde(alias = "h")]
    #[schemars(range(max = 72))]
    hours: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Size {
    Small {
        #[schemars(range(max = 5))]
        n: u32,
    },
    Large {
        n: u32,
    },
}

#[derive(Deserialize, JsonSchema)]
enum Level {
    Low,
    High,
}

#[derive(Deserialize, JsonSchema)]
struct Query {
    window: Option<Window>,
    #[schemars(length(min = 1, max = 2), inner(length(max = 3)))]
    tags: Option<Vec<String>>,
    #[schemars(regex(pattern = "^[A-Z]+$"))]
    code: Option<String>,
    #[schemars(email)]
    owner: Option<String>,
    by_name: Option<BTreeMap<String, Window>>,
    by_id: Option<BTreeMap<u32, Window>>,
    size: Option<Size>,
    level: Option<Level>,
    step: Option<NonZeroI32>,
    next: Option<Box<Query>>,
}

#[derive(Deserialize, JsonSchema)]
struct Slug(#[schemars(length(max = 4))] String);

#[prompt]
fn query(
    #[arg(serde)] v: Option<Query>,
    #[arg(serde)] windows: Option<Vec<Window>>,
    #[arg(serde)] slug: Option<Slug>,
) -> String {
    format!("{} {} {}", v.is_some(), windows.is_some(), slug.is_some())
}

#[tokio::test]
async fn a_value_past_a_limit_is_refused() {
    let server = serve(module_path!());
    let hours = "has a field `hours` that must be a number of at most 72.";
    let (fine, over) = (json!({"hours": 72}), json!({"hours": 9999}));
    for (field, good, bad, refusal) in [
        ("window", fine.clone(), over.clone(), hours),
        ("window", json!({"h": 1}), json!({"h": 9999}), hours),
        (
            "window",
            Value::Null,
            json!([9999]),
            "must be a JSON object",
        ),
        (
            "tags",
            json!(["äöü"]),
            json!(["9999"]),
            "has an item that takes 3 or fewer characters",
        ),
        (
            "tags",
            json!(["a", "b"]),
            json!([]),
            "needs 1 or more items",
        ),
        ("code", json!("EUR"), json!("9999"), "must match `^[A-Z]+$`"),
        (
            "owner",
            json!("a@b.co"),
            json!("9999 <a@b.co>"),
            "must be a valid email",
        ),
        ("by_name", json!({"a": fine}), json!({"9999": over}), hours),
        ("by_id", json!({"1": fine}), json!({"1": over}), hours),
        (
            "size",
            json!({"kind": "large", "n": 9}),
            json!({"kind": "small", "n": 9}),
            "at most 5",
        ),
        (
            "next",
            json!({"step": -1}),
            json!({"next": {"window": over}}),
            hours,
        ),
    ] {
        let [good, bad] = [good, bad].map(|value| json!({field: value}).to_string());
        assert_eq!(
            get(&server, "query", &[("v", &good)]).await.unwrap(),
            "true false false"
        );
        let error = get(&server, "query", &[("v", &bad)]).await.expect_err(&bad);
        assert!(
            error.contains(refusal) && !error.contains("9999"),
            "{error}"
        );
    }
    for sent in [
        ("windows", r#"[{"hours": 1}, {"hours": 73}]"#),
        ("slug", "abcde"),
    ] {
        assert!(get(&server, "query", &[sent]).await.is_err());
    }
}

#[tokio::test]
async fn an_unknown_field_is_held_to_no_limit() {
    let server = serve(module_path!());
    for (sent, is_taken) in [
        (json!({"other": "lower case"}), true),
        (json!({"level": "Low", "next": {"other": [1, 2, 3]}}), true),
        (json!({"by_name": {"a": {"h": 1, "other": 100}}}), true),
        (json!({"window": {"h": 100, "other": 1}}), false),
    ] {
        let got = get(&server, "query", &[("v", &sent.to_string())]).await;
        assert_eq!(got.is_ok(), is_taken, "{sent}: {got:?}");
    }
}

#[derive(Deserialize, JsonSchema)]
struct Paging {
    #[serde(alias = "n")]
    #[schemars(range(max = 10))]
    count: Option<u32>,
    #[serde(alias = "from")]
    offset: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind")]
enum Tagged {
    Paged(Paging),
    Few {
        #[schemars(range(max = 5))]
        size: u32,
    },
    Many {
        #[serde(alias = "s")]
        size: u32,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Untagged {
    Paged(Paging),
    Other {},
}

#[derive(Deserialize, JsonSchema)]
struct Flattened<T> {
    #[serde(flatten)]
    inner: T,
    by_id: Option<BTreeMap<u32, bool>>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

pub(crate) async fn takes<T: DeserializeOwned + JsonSchema + 'static>(sent: &Value) -> bool {
    let prompt = Prompt::builder("p").argument(Argument::json::<T>("v"));
    let builder = Server::builder("test", "1").without_registered();
    let server = builder.prompt(prompt.render(|_| "Taken.")).build().unwrap();
    get(&server, "p", &[("v", &sent.to_string())]).await.is_ok()
}

#[tokio::test]
async fn an_alias_is_held_to_its_own_fields_limit_wherever_it_stands() {
    for (mut sent, is_taken) in [
        (json!({"other": 99}), true),
        (json!({"from": 99}), true),
        (json!({"n": 9, "from": 99, "other": 99}), true),
        (json!({"n": 99}), false),
        (json!({"a": 99, "from": 99, "n": 99, "z": 99}), false),
    ] {
        sent["kind"] = "Paged".into();
        sent["by_id"] = json!({"1": true});
        let taken = [
            takes::<Paging>(&sent).await,
            takes::<Tagged>(&sent).await,
            takes::<Untagged>(&sent).await,
            takes::<Flattened<Paging>>(&sent).await,
            takes::<Flattened<Option<Paging>>>(&sent).await,
            takes::<Flattened<Tagged>>(&sent).await,
            takes::<Vec<Tagged>>(&json!(vec![&sent; 100])).await,
        ];
        assert_eq!(taken, [is_taken; 7], "{sent}");
    }
    assert!(takes::<Tagged>(&json!({"kind": "Many", "s": 99})).await);
}

#[tokio::test]
async fn a_recursive_type_keeps_its_limits_below_an_alias_and_in_list_form() {
    #[derive(Deserialize, JsonSchema)]
    struct Node {
        #[schemars(range(max = 5))]
        n: u32,
        #[serde(default, alias = "kids")]
        children: Vec<Node>,
    }
    assert!(takes::<Node>(&json!({"n": 1, "kids": [{"n": 2}], "other": [{"n": 9}]})).await);
    assert!(!takes::<Node>(&json!({"n": 1, "kids": [{"n": 9}]})).await);
    assert!(!takes::<Node>(&json!([1, [[9, []]]])).await);
}

#[tokio::test]
async fn a_variant_keeps_its_limit_under_an_alias() {
    #[derive(Deserialize, JsonSchema)]
    enum Volume {
        #[serde(alias = "l")]
        Loud(#[schemars(range(max = 11))] u8),
        Named(String),
    }
    assert!(takes::<Volume>(&json!({"l": 11})).await);
    assert!(!takes::<Volume>(&json!({"l": 12})).await);
}

#[tokio::test]
async fn an_unknown_field_does_not_stand_in_for_a_required_one() {
    #[derive(Deserialize, JsonSchema)]
    struct Named {
        #[serde(alias = "n")]
        #[schemars(required)]
        name: Option<String>,
    }
    assert!(takes::<Named>(&json!({"n": "a"})).await);
    assert!(!takes::<Named>(&json!({"other": "a"})).await);
}

#[tokio::test]
async fn a_list_of_values_is_enforced_and_an_enum_keeps_its_other_names() {
    #[derive(Deserialize, JsonSchema)]
    enum Tone {
        #[serde(alias = "nice")]
        Kind,
    }
    #[derive(Deserialize, JsonSchema)]
    enum Open {
        Known,
        #[serde(other)]
        Other,
    }
    #[derive(Deserialize, JsonSchema)]
    struct Unit(#[schemars(extend("enum" = ["m", "km"]))] String);
    #[derive(Deserialize, JsonSchema)]
    struct Listed {
        #[serde(alias = "u")]
        unit: Option<Unit>,
        #[schemars(extend("enum" = [1, 2.5]))]
        scale: Option<f64>,
        #[schemars(extend("const" = true))]
        agreed: Option<bool>,
        tone: Option<Tone>,
        open: Option<Open>,
    }
    for (sent, is_taken) in [
        (json!({"unit": "km", "scale": 1.0, "agreed": true}), true),
        (json!({"tone": "nice", "open": "new", "x": "mile"}), true),
        (json!({"unit": "mile"}), false),
        (json!({"a": "mile", "u": "mile"}), false),
        (json!({"scale": 2}), false),
        (json!({"agreed": false}), false),
    ] {
        let taken = [
            takes::<Listed>(&sent).await,
            takes::<Flattened<Listed>>(&sent).await,
        ];
        assert_eq!(taken, [is_taken; 2], "{sent}");
    }
    assert!(takes::<Unit>(&json!("m")).await && !takes::<Unit>(&json!("mile")).await);
    assert!(takes::<Tone>(&json!("nice")).await);
}

#[tokio::test]
async fn a_list_of_texts_is_enforced_where_serde_could_fall_back() {
    #[derive(Deserialize, JsonSchema)]
    struct Unit(#[schemars(extend("enum" = ["m", "km"]))] String);
    #[derive(Deserialize, JsonSchema)]
    enum Tone {
        #[serde(alias = "nice")]
        Kind,
    }
    #[derive(Deserialize, JsonSchema)]
    struct Holder<T> {
        it: T,
    }
    async fn verdicts<T: DeserializeOwned + JsonSchema + 'static>(text: &str) -> [bool; 4] {
        let held = json!({"it": text});
        [
            takes::<Flattened<Option<Holder<T>>>>(&held).await,
            takes::<Either<Holder<Option<T>>, Paging>>(&held).await,
            takes::<Either<Holder<T>, Window>>(&held).await,
            takes::<Holder<Either<T, u32>>>(&held).await,
        ]
    }
    assert_eq!(verdicts::<Unit>("km").await, [true; 4]);
    assert_eq!(verdicts::<Tone>("nice").await, [true; 4]);
    assert_eq!(verdicts::<Unit>("mile").await, [false; 4]);
    assert!(takes::<Holder<Either<Tone, String>>>(&json!({"it": "any"})).await);
}

#[tokio::test]
async fn an_empty_list_is_an_empty_object_where_no_list_is_taken() {
    assert!(takes::<BTreeMap<String, u32>>(&json!([])).await);
    assert!(takes::<Paging>(&json!([])).await);
    assert!(!takes::<Window>(&json!([])).await);
}

#[test]
fn build_refuses_a_limit_that_cannot_be_enforced() {
    #[derive(Deserialize, JsonSchema)]
    struct Ahead(#[schemars(regex(pattern = "(?=a)"))] String);
    #[derive(Deserialize, JsonSchema)]
    struct Negated(#[schemars(extend("not" = {"const": "root"}))] String);

    let prompt = Prompt::builder("p")
        .argument(Argument::json::<Ahead>("a"))
        .argument(Argument::json::<Negated>("b"))
        .render(|_| "");
    let builder = Server::builder("test", "1").without_registered();
    let error = builder.prompt(prompt).build().unwrap_err().to_string();
    assert!(error.contains("`a` has the regex `(?=a)`"), "{error}");
    assert!(error.contains("`b` has the keyword `not`"), "{error}");
}

#[test]
fn each_schema_has_one_type() {
    let schema = find(&serve(module_path!()), "query").input_schema();
    let text = schema.to_string();
    assert!(
        !text.contains(r#""type":["#) && !text.contains("null"),
        "{text}"
    );
    let fields = &schema["properties"]["v"]["properties"];
    assert_eq!(fields["tags"]["type"], "array");
    assert_eq!(
        fields["level"],
        json!({"type": "string", "enum": ["Low", "High"]})
    );
    assert_eq!(fields["next"], json!({"$ref": "#/$defs/Query"}));
}
