//! Single values as people type them.

use std::{
    borrow::Cow,
    net::IpAddr,
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering},
};

use mcp_prompt::{Choice, prompt};

use crate::{accepts, get, refuses, serve};

#[derive(Choice, Debug, PartialEq)]
enum Language {
    Python,
    TypeScript,
    #[choice(rename = "c++", alias = "cpp", alias = "cxx")]
    Cpp,
    HTMLTemplate,
}

#[derive(Choice)]
#[choice(rename_all = "SCREAMING_SNAKE_CASE")]
enum Level {
    VeryLow,
    Utf8Only,
}

type MaybeCount = Option<u8>;

macro_rules! echo {
    ($($name:ident($(#[$key:meta])* $ty:ty);)*) => {$(
        #[prompt]
        fn $name($(#[$key])* v: $ty) -> String {
            format!("{v:?}")
        }
    )*};
}

echo! {
    text(&str);
    owned(String);
    cow(Cow<'_, str>);
    short(#[arg(max_len = 3)] &str);
    maybe_text(Option<&str>);
    kept_empty(#[arg(allow_empty)] Option<&str>);
    integer(i64);
    byte(u8);
    huge(u128);
    tiny(i128);
    ranged(#[arg(range = 1..51)] u32);
    positive(#[arg(default = "3")] std::num::NonZeroU8);
    float(f64);
    share(#[arg(range = 0.1..=0.7)] f32);
    flag(bool);
    language(Language);
    address(IpAddr);
    path(PathBuf);
    aliased(MaybeCount);
    defaulted(#[arg(default = 7)] u32);
    text_default(#[arg(default = "plain")] String);
    parsed_default(#[arg(default = "::1")] IpAddr);
    choice_default(#[arg(default = Language::Cpp)] Language);
    bare_default(#[arg(default)] bool);
    hex_literal(#[arg(default = 0xff_ffff_ffff)] u64);
    hex_default(#[arg(default = 10, parse = |text| u8::from_str_radix(text, 16))] u8);
    hex(#[arg(parse = |text| u32::from_str_radix(text, 16))] u32);
    even(#[arg(validate = is_even)] Option<u32>);
    lower(#[arg(validate = is_lower)] String);
}

fn is_even(number: &u32) -> Result<(), &'static str> {
    number.is_multiple_of(2).then_some(()).ok_or("must be even")
}

fn is_lower(text: &str) -> Result<(), &'static str> {
    (text == text.to_lowercase())
        .then_some(())
        .ok_or("capitals found")
}

#[prompt]
fn several(
    first: u8,
    #[arg(rename = "second-one")] second: &str,
    third: bool,
    fourth: Option<u8>,
) -> String {
    format!("{first} {second} {third} {fourth:?}")
}

#[tokio::test]
async fn text_stays_as_it_is() {
    let server = serve(module_path!());
    for name in ["text", "owned", "cow"] {
        for text in ["42", "null", "{}", "\"x\"", "  padded \n", " ", "$1"] {
            accepts(&server, name, &[(text, &format!("{text:?}"))]).await;
        }
    }
    accepts(&server, "short", &[("äöü", "\"äöü\"")]).await;
    refuses(
        &server,
        "short",
        &["abcd"],
        "`v` must have at most 3 characters.",
    )
    .await;
}

#[tokio::test]
async fn empty_means_not_given() {
    let server = serve(module_path!());
    accepts(&server, "maybe_text", &[("", "None"), (" ", "Some(\" \")")]).await;
    accepts(&server, "kept_empty", &[("", "Some(\"\")")]).await;
    accepts(
        &server,
        "aliased",
        &[("", "None"), (" \t", "None"), ("3", "Some(3)")],
    )
    .await;
    accepts(&server, "defaulted", &[("", "7"), (" ", "7"), ("8", "8")]).await;
    refuses(&server, "text", &[""], "`v` is required").await;
    refuses(&server, "integer", &["", "  "], "`v` is required").await;
}

#[tokio::test]
async fn defaults_stand_in() {
    let server = serve(module_path!());
    let cases = [
        ("text_default", "\"plain\""),
        ("parsed_default", "::1"),
        ("choice_default", "Cpp"),
        ("bare_default", "false"),
        ("hex_literal", "1099511627775"),
        ("hex_default", "10"),
        ("aliased", "None"),
    ];
    for (name, expected) in cases {
        assert_eq!(get(&server, name, &[]).await.unwrap(), expected);
    }
}

#[tokio::test]
async fn integers() {
    let server = serve(module_path!());
    for five in ["5", " 5 ", "+5", "05", "5.0", "5.00", "\u{a0}5\r\n"] {
        accepts(&server, "integer", &[(five, "5")]).await;
    }
    let cases = [
        ("1_000", "1000"),
        ("-0", "0"),
        ("\u{2212}3", "-3"),
        ("1000.000", "1000"),
        ("9007199254740993.0", "9007199254740993"),
    ];
    accepts(&server, "integer", &cases).await;
    let (most, least) = (u128::MAX.to_string(), i128::MIN.to_string());
    accepts(&server, "huge", &[(&most, &most)]).await;
    accepts(&server, "tiny", &[(&least, &least)]).await;

    let bad = [
        "1.5", "five", "1e3", "0x10", "_1", "1__0", "--1", "+", ".", "5,0", "1 2",
    ];
    refuses(&server, "integer", &bad, "`v` must be a whole number.").await;
    refuses(
        &server,
        "integer",
        &["1,000", "1.000", "-12,345,678"],
        "separator that is ambiguous",
    )
    .await;
    refuses(
        &server,
        "byte",
        &["256", "-1", &"9".repeat(60)],
        "from 0 to 255",
    )
    .await;
    refuses(&server, "ranged", &["0", "51", "-1", "1.5"], "from 1 to 50").await;
    accepts(&server, "ranged", &[("1", "1"), ("50", "50")]).await;
}

#[tokio::test]
async fn floats() {
    let server = serve(module_path!());
    let cases = [
        ("1.5", "1.5"),
        (".5", "0.5"),
        ("1e3", "1000.0"),
        (" -2 ", "-2.0"),
        ("1_000.5", "1000.5"),
    ];
    accepts(&server, "float", &cases).await;
    refuses(
        &server,
        "float",
        &["NaN", "inf", "-infinity", "1e999", "x"],
        "must be a number.",
    )
    .await;
    refuses(&server, "float", &["1,5", "1,000.5"], "use a point").await;
    accepts(&server, "share", &[("0.1", "0.1"), ("0.7", "0.7")]).await;
    refuses(&server, "share", &["0.71", "1e39"], "from 0.1 to 0.7.").await;
}

#[tokio::test]
async fn booleans() {
    let server = serve(module_path!());
    accepts(
        &server,
        "flag",
        &["true", "YES", " On ", "1"].map(|text| (text, "true")),
    )
    .await;
    accepts(
        &server,
        "flag",
        &["False", "no", "OFF", "0"].map(|text| (text, "false")),
    )
    .await;
    refuses(
        &server,
        "flag",
        &["maybe", "2", "y"],
        "must be true or false",
    )
    .await;
}

#[tokio::test]
async fn choices() {
    let server = serve(module_path!());
    let spellings = ["type-script", "TypeScript", "TYPE_SCRIPT", " type script "];
    accepts(
        &server,
        "language",
        &spellings.map(|text| (text, "TypeScript")),
    )
    .await;
    accepts(
        &server,
        "language",
        &[("c++", "Cpp"), ("CPP", "Cpp"), ("cxx", "Cpp")],
    )
    .await;
    refuses(
        &server,
        "language",
        &["typescrpt"],
        "one of: type-script, python, c++, html-template.",
    )
    .await;
    refuses(
        &server,
        "language",
        &["zzz", "-"],
        "one of: python, type-script, c++, html-template.",
    )
    .await;
}

#[test]
fn a_choice_is_an_ordinary_enum() {
    assert_eq!("C_P_P".parse(), Ok(Language::Cpp));
    assert_eq!(format!("{:>4}", Language::Cpp), " c++");
    let names: Vec<_> = Level::variants().map(|level| level.name()).collect();
    assert_eq!(names, ["VERY_LOW", "UTF8_ONLY"]);
}

#[tokio::test]
async fn from_str_types_get_trimmed_text() {
    let server = serve(module_path!());
    accepts(&server, "address", &[(" 127.0.0.1\n", "127.0.0.1")]).await;
    accepts(&server, "path", &[(" a/b c ", "\"a/b c\"")]).await;
    refuses(
        &server,
        "address",
        &["localhost"],
        "`v` must be a valid IpAddr.",
    )
    .await;
}

#[tokio::test]
async fn an_authors_own_errors_are_passed_on() {
    let server = serve(module_path!());
    accepts(&server, "hex", &[(" ff ", "255")]).await;
    refuses(
        &server,
        "hex",
        &["g"],
        "`v` is not valid: invalid digit found in string.",
    )
    .await;
    accepts(&server, "even", &[("2", "Some(2)"), ("", "None")]).await;
    refuses(&server, "even", &["3"], "`v` must be even.").await;
    refuses(
        &server,
        "lower",
        &["A"],
        "`v` is not valid: capitals found.",
    )
    .await;
}

#[tokio::test]
async fn a_placeholder_gets_its_own_sentence() {
    let server = serve(module_path!());
    for name in ["integer", "language", "flag", "address"] {
        refuses(
            &server,
            name,
            &["$1", "${2}", "$ARGUMENTS"],
            ". It looks like a `$` placeholder",
        )
        .await;
    }
}

#[tokio::test]
async fn one_error_has_every_problem_in_declaration_order() {
    let server = serve(module_path!());
    let sent = [
        ("fourth", "1"),
        ("secondone", "x"),
        ("third", "?"),
        ("fourth", "x"),
        ("colour", ""),
    ];
    assert_eq!(
        get(&server, "several", &sent).await.unwrap_err(),
        "`first` is required. `second-one` is required. `third` must be true or false. \
         `fourth` is given more than once. \
         `secondone` is not an argument of this prompt; the nearest is `second-one`. \
         `colour` is not an argument of this prompt; it takes `first`, `second-one`, `third`, `fourth`."
    );
    let sent = [("third", "no"), ("second-one", "b"), ("first", "1")];
    assert_eq!(
        get(&server, "several", &sent).await.unwrap(),
        several(1, "b", false, None)
    );
}

#[tokio::test]
async fn pasted_values_read_as_clean_ones() {
    let server = serve(module_path!());
    for text in [
        "1 000",
        "1\u{202f}000",
        "１０００",
        "1000.",
        "\"1000\"",
        "\u{feff}1000\u{200b}\r\n",
    ] {
        accepts(&server, "integer", &[(text, "1000")]).await;
        accepts(&server, "float", &[(text, "1000.0")]).await;
    }
    refuses(
        &server,
        "integer",
        &["1 00", "1 0000", "- 5", ".", "\"5"],
        "a whole number",
    )
    .await;
    refuses(&server, "integer", &["１，０００"], "ambiguous").await;
    accepts(&server, "flag", &[("'Yes'", "true")]).await;
    for text in ["“TypeScript”", "type\u{2011}script", "\u{feff}typescript"] {
        accepts(&server, "language", &[(text, "TypeScript")]).await;
    }
    accepts(&server, "address", &[("\u{feff}::1\n", "::1")]).await;
}

#[tokio::test]
async fn a_non_zero_integer_reads_as_others_do() {
    let server = serve(module_path!());
    accepts(&server, "positive", &[("5.0", "5"), ("", "3")]).await;
    refuses(&server, "positive", &["0", "-1", "256"], "from 1 to 255").await;
}

#[tokio::test]
async fn a_choice_completes_under_any_separator() {
    let server = serve(module_path!());
    for typed in ["type-s", "type_s", "Type S"] {
        let found = crate::complete(&server, "language", "v", typed, &[]).await;
        assert_eq!(found, ["type-script"]);
    }
}

#[derive(Choice, Debug)]
enum Sink {
    File,
    Null,
}

echo! {
    maybe_flag(Option<bool>);
    maybe_language(Option<Language>);
    maybe_address(Option<IpAddr>);
    maybe_texts(Option<Vec<String>>);
    maybe_json(#[arg(serde)] Option<serde_json::Value>);
    maybe_sink(Option<Sink>);
    maybe_path(Option<PathBuf>);
}

#[tokio::test]
async fn null_means_not_given_unless_it_is_a_value() {
    let server = serve(module_path!());
    for name in [
        "aliased",
        "maybe_flag",
        "maybe_language",
        "maybe_address",
        "maybe_texts",
        "maybe_json",
    ] {
        accepts(&server, name, &[("null", "None"), (" NULL\n", "None")]).await;
    }
    for (name, expected) in [
        ("defaulted", "7"),
        ("maybe_text", "Some(\"null\")"),
        ("text_default", "\"null\""),
        ("maybe_path", "Some(\"null\")"),
        ("maybe_sink", "Some(Null)"),
    ] {
        accepts(&server, name, &[("null", expected)]).await;
    }
    refuses(&server, "integer", &["null"], "must be a whole number").await;
}

static CHECKED_AT: AtomicUsize = AtomicUsize::new(0);

fn note_address(text: &str) -> Result<(), String> {
    CHECKED_AT.store(text.as_ptr().addr(), Ordering::Relaxed);
    Ok(())
}

#[prompt]
fn addresses(#[arg(validate = note_address)] a: &str, b: Vec<&str>) -> String {
    let from_a = |text: &str| text.as_ptr().addr().wrapping_sub(a.as_ptr().addr());
    let is_checked_in_place = CHECKED_AT.load(Ordering::Relaxed) == a.as_ptr().addr();
    format!("{is_checked_in_place} {} {}", from_a(b[0]), from_a(b[1]))
}

#[tokio::test]
async fn borrowed_text_is_not_copied() {
    // The request's names and values lie end to end: `axby,z`.
    let sent = [("a", "x"), ("b", "y,z")];
    let text = get(&serve(module_path!()), "addresses", &sent).await;
    assert_eq!(text.unwrap(), "true 2 4");
}
