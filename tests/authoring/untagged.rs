//! An untagged enum's value has the limits of the variant that serde takes.
#![allow(dead_code, reason = "the fields are only checked")]

use std::{collections::BTreeMap, net::IpAddr, num::NonZeroI8};

use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::serde_limits::takes;

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Either<A, B> {
    First(A),
    Second(B),
}

/// A variant that is told by `it`, and whose limit every value here breaks.
#[derive(Deserialize, JsonSchema)]
struct Limited<T> {
    it: T,
    #[schemars(range(max = 5))]
    n: u32,
}

#[derive(Deserialize, JsonSchema)]
struct Free<T> {
    it: T,
}

#[derive(Deserialize, JsonSchema)]
enum Tone {
    #[serde(alias = "nice")]
    Kind,
    #[serde(alias = "l")]
    Loud(u8),
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind")]
enum Tagged {
    Bare,
    #[serde(alias = "s")]
    Sized {
        size: u8,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Strict {
    #[serde(alias = "s")]
    size: u8,
    #[serde(default)]
    flag: bool,
    note: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct Slug(String);

impl TryFrom<String> for Slug {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        (!text.contains(' ')).then_some(Self(text)).ok_or("a space")
    }
}

/// Values of every kind, which each type below takes or turns down for another reason.
fn samples() -> Vec<Value> {
    let all = r#"[
        null, true, 0, 7, 300, -1, 5000000000, 1.5, "a", "two words", "Kind", "nice", "::1",
        [], [1], [1, 2], [1, 2, 3], [300], ["a"], [1, "a"], [null], {},
        {"Kind": null}, {"kind": 0}, {"Loud": 1}, {"Loud": "a"}, {"l": 1}, {"other": 1},
        {"kind": "Bare"}, {"kind": "Sized"}, {"kind": "Sized", "size": 1}, {"kind": "s", "size": 1},
        {"kind": "other"}, {"size": 1}, {"s": 1}, {"s": "a"}, {"size": 1, "other": 1},
        {"size": 1, "flag": null}, {"size": 1, "note": null}, {"size": 1, "note": 1}, {"1": 1}
    ]"#;
    serde_json::from_str(all).unwrap()
}

/// serde itself says which variant is taken. Gives the values that were refused without need.
async fn needless_refusals<T: DeserializeOwned + JsonSchema + 'static>() -> Vec<Value> {
    let (mut refused, name) = (Vec::new(), std::any::type_name::<T>());
    for it in samples() {
        let sent = json!({"it": it, "n": 9});
        let read = Either::<Free<T>, Limited<Value>>::deserialize(&sent);
        let limited_first = takes::<Either<Limited<T>, Free<Value>>>(&sent).await;
        let limited_second = takes::<Either<Free<T>, Limited<Value>>>(&sent).await;
        let (with_limit, without) = match read.unwrap() {
            Either::First(_) => (limited_first, limited_second),
            Either::Second(_) => (limited_second, limited_first),
        };
        assert!(!with_limit, "{name} let {it} get round a limit");
        refused.extend((!without).then_some(it));
    }
    refused
}

macro_rules! assert_exact {
    ($($type:ty),*) => {$(
        let refused = needless_refusals::<$type>().await;
        assert!(refused.is_empty(), "{}: {}", stringify!($type), json!(refused));
    )*};
}

#[tokio::test]
async fn where_the_schema_shows_what_serde_reads_only_that_variants_limits_hold() {
    assert_exact!(bool, u8, i16, u32, i64, f64, char, String, ());
    assert_exact!(Vec<u8>, Vec<String>, Vec<Option<u8>>, [u8; 2], (u8, String));
    assert_exact!(BTreeMap<String, u8>, Either<u8, Vec<String>>, Vec<Option<Either<bool, u8>>>);
}

#[tokio::test]
async fn where_it_does_not_no_limit_is_lost() {
    for (refused, plain) in [
        (needless_refusals::<Tone>().await, json!("nice")),
        (
            needless_refusals::<Tagged>().await,
            json!({"kind": "Sized"}),
        ),
        (needless_refusals::<Strict>().await, json!({"size": 1})),
        (needless_refusals::<NonZeroI8>().await, json!(7)),
        (needless_refusals::<Option<u8>>().await, json!(null)),
        (needless_refusals::<Slug>().await, json!("a")),
        (needless_refusals::<IpAddr>().await, json!("::1")),
        (needless_refusals::<BTreeMap<u8, u8>>().await, json!({})),
    ] {
        assert!(!refused.contains(&plain), "{plain}");
    }
}

#[tokio::test]
async fn text_that_is_no_address_has_the_limits_of_the_next_variant() {
    #[derive(Deserialize, JsonSchema)]
    struct Name(#[schemars(length(max = 4))] String);

    for (text, is_taken) in [("10.0.0.1", true), ("host", true), ("too long", false)] {
        let sent = json!([text]);
        assert_eq!(takes::<Vec<Either<IpAddr, Name>>>(&sent).await, is_taken);
    }
}

/// Declares types that can be arguments.
macro_rules! types {
    ($($item:item)*) => {$(#[derive(Deserialize, JsonSchema)] $item)*};
}

#[tokio::test]
async fn a_tag_decides_where_only_some_variants_are_untagged_or_the_enum_is_flattened() {
    types! {
        #[serde(tag = "kind")]
        enum Mixed {
            Big { #[schemars(range(max = 100))] n: u32 },
            Small { #[schemars(range(max = 5))] n: u32 },
            Huge { n: u32 },
            #[serde(untagged)]
            Text(String),
        }
        enum Outer { Large(u32), Few(#[schemars(range(max = 5))] u32) }
        struct Flat { #[serde(flatten)] outer: Outer }
    }
    assert!(!takes::<Mixed>(&json!({"kind": "Small", "n": 50})).await);
    assert!(takes::<Mixed>(&json!({"kind": "Huge", "n": 500})).await);
    assert!(takes::<Mixed>(&json!("text")).await);
    assert!(takes::<Flat>(&json!({"Large": 9})).await);
    assert!(!takes::<Flat>(&json!({"Few": 9, "Large": 1})).await);
}

#[tokio::test]
async fn an_outer_tag_decides_where_only_some_variants_are_untagged() {
    types! {
        enum Mixed {
            Big(u32),
            Small(#[schemars(range(max = 5))] u32),
            #[serde(untagged)]
            Text(String),
        }
    }
    assert!(takes::<Mixed>(&json!({"Big": 9})).await);
    assert!(takes::<Mixed>(&json!({"Small": 5})).await);
    assert!(!takes::<Mixed>(&json!({"Small": 9})).await);
    assert!(takes::<Mixed>(&json!("text")).await);
}

#[tokio::test]
async fn a_declared_limit_does_not_send_a_value_on_to_the_next_variant() {
    types! {
        struct Three(#[schemars(length(equal = 3))] Vec<u8>);
        struct Needy { #[schemars(required)] id: Option<u8> }
        struct Mail { #[schemars(email)] to: String, #[serde(alias = "s")] subject: String }
    }
    assert!(!takes::<Either<(u8, u8), Either<Three, Value>>>(&json!([1, 2, 3, 4])).await);
    assert!(!takes::<Either<Needy, Value>>(&json!({})).await);
    assert!(!takes::<Either<Mail, Value>>(&json!({"to": "no", "s": "x"})).await);
}

#[tokio::test]
async fn a_lenient_reading_does_not_send_a_value_on_to_the_next_variant() {
    types! {
        struct Short { #[schemars(length(max = 4))] name: String }
        struct Loose { #[serde(flatten)] short: Short, #[serde(flatten)] more: Option<Free<u8>> }
        #[serde(untagged)]
        enum Names { One { #[schemars(length(max = 4))] name: String }, Many(Vec<String>) }
    }
    assert!(!takes::<Either<Loose, Value>>(&json!({"name": "longer", "it": "x"})).await);
    type Two = (Names, Either<Short, Vec<String>>);
    assert!(takes::<Two>(&json!([["longer"], ["a"]])).await);
    assert!(!takes::<Two>(&json!([["a"], ["longer"]])).await);
}

#[tokio::test]
async fn ordinary_values_are_not_held_to_a_variant_that_they_only_resemble() {
    types! {
        #[serde(untagged)]
        enum Link {
            Name { #[schemars(length(max = 4))] name: String },
            Url { url: String },
            Many(Vec<String>),
        }
        struct Ratio(#[schemars(range(max = 1.0))] f64);
    }
    assert!(takes::<Link>(&json!(["longer"])).await);
    assert!(takes::<Either<Limited<Option<String>>, Vec<u32>>>(&json!([10, 20])).await);
    assert!(takes::<Vec<Link>>(&json!(vec![json!({"url": "a".repeat(100)}); 5000])).await);
    assert!(takes::<(Either<Strict, bool>, Either<u32, Ratio>)>(&json!([{"s": 1}, 7])).await);
}

#[tokio::test]
async fn a_key_that_recurs_at_each_level_is_tested_in_time() {
    types! {
        #[serde(untagged)]
        enum Expression { Number { value: u8 }, Not { not: Box<Expression> } }
        #[serde(tag = "kind")]
        enum Open { Any { #[schemars(length(max = 1))] short: Option<String>, rest: Value } }
    }
    let nested = (0..60).fold(json!({"value": 1}), |inner, _| json!({"not": inner}));
    assert!(takes::<Expression>(&nested).await);
    let mut wide = nested.clone();
    (0..5000).for_each(|key| wide[key.to_string()] = key.into());
    assert!(takes::<Expression>(&wide).await);
    assert!(takes::<Open>(&json!({"kind": "Any", "not": "long", "rest": nested})).await);
}

#[tokio::test]
async fn a_deep_value_that_fits_two_variants_at_each_level_is_checked_in_time() {
    #[derive(Deserialize, JsonSchema)]
    #[serde(untagged)]
    enum Tree {
        Left { next: Box<Tree> },
        Right { next: Box<Tree>, side: Option<u8> },
        Address(IpAddr),
        Name(#[schemars(length(max = 4))] String),
    }

    for (leaf, is_taken) in [("host", true), ("too long", false)] {
        let sent = (0..60).fold(json!(leaf), |next, _| json!({"next": next}));
        assert_eq!(takes::<Tree>(&sent).await, is_taken);
    }
}
