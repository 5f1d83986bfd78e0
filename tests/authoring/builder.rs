//! Prompts made at run time, and the mistakes that only `build()` can find.

use std::net::IpAddr;

use mcp_prompt::{Argument, Call, Prompt, PromptError, Server, State, builder::Icon, prompt};

use crate::{complete, get};

fn server_of(prompt: Prompt) -> Result<Server, String> {
    let builder = Server::builder("test", "1")
        .without_registered()
        .prompt(prompt);
    builder.build().map_err(|error| error.to_string())
}

fn trip() -> mcp_prompt::PromptBuilder {
    let is_even = |days: &u32| days.is_multiple_of(2).then_some(()).ok_or("must be even");
    Prompt::builder("trip")
        .argument(
            Argument::new("city")
                .with_max_len(10)
                .with_suggestions(["Oslo", "Lima"]),
        )
        .argument(
            Argument::of::<u32>("days")
                .with_range(1..=30)
                .with_default(4)
                .with_check(is_even),
        )
        .argument(Argument::one_of("pace", ["slow", "very fast"]).optional())
        .argument(
            Argument::of::<Vec<f64>>("budgets")
                .with_range(0..)
                .optional(),
        )
        .argument(Argument::parsed::<IpAddr>("host").optional())
}

fn describe(call: Call<'_>) -> Result<String, PromptError> {
    let (city, days) = (call.text("city"), call.value::<u32>("days")?);
    let (pace, budgets) = (
        call.optional::<String>("pace")?,
        call.optional::<Vec<f64>>("budgets")?,
    );
    Ok(format!(
        "{city:?} {days} {pace:?} {budgets:?} {:?}",
        call.optional::<IpAddr>("host")?
    ))
}

#[tokio::test]
async fn every_kind_of_render_gets_checked_arguments() {
    let prompts = [
        trip().render(describe),
        trip().render_blocking(describe),
        trip().render_async(|call| Box::pin(async move { describe(call) })),
    ];
    for prompt in prompts {
        let server = server_of(prompt).unwrap();
        let sent = [
            ("city", "Oslo"),
            ("pace", "Very-Fast"),
            ("budgets", "1.5, 2"),
            ("host", ""),
        ];
        assert_eq!(
            get(&server, "trip", &sent).await.unwrap(),
            r#"Some("Oslo") 4 Some("very fast") Some([1.5, 2.0]) None"#
        );
        let sent = [
            ("host", "x"),
            ("days", "3"),
            ("budgets", "-1"),
            ("pase", "slow"),
        ];
        assert_eq!(
            get(&server, "trip", &sent).await.unwrap_err(),
            "`city` is required. `days` must be even. \
             `budgets` has a bad item: item 1 must be a number of at least 0. \
             `host` must be a valid IpAddr. \
             `pase` is not an argument of this prompt; the nearest is `pace`."
        );
    }
}

#[tokio::test]
async fn hooks_read_other_arguments() {
    let later = Argument::new("later").with_async_completion(|call, typed, suggestions| {
        Box::pin(async move {
            tokio::task::yield_now().await;
            suggestions.offer_ranked(&format!("{typed} {:?}", call.optional::<u32>("days")?));
            Ok(())
        })
    });
    let server = server_of(trip().argument(later).render(describe)).unwrap();
    assert_eq!(
        complete(&server, "trip", "city", "l", &[]).await,
        ["Lima", "Oslo"]
    );
    assert_eq!(
        complete(&server, "trip", "pace", "f", &[]).await,
        ["very fast"]
    );
    assert_eq!(
        complete(&server, "trip", "later", "t", &[("days", "6")]).await,
        ["t Some(6)"]
    );
    assert_eq!(
        complete(&server, "trip", "later", "t", &[("days", "x")]).await,
        ["t None"]
    );
}

#[tokio::test]
async fn functions_and_serde_can_read_an_argument() {
    let prompt = Prompt::builder("p")
        .argument(Argument::parsed_with("hex", |text| {
            u8::from_str_radix(text, 16)
        }))
        .argument(Argument::json::<(u8, bool)>("pair"))
        .render(|call| {
            let mistyped = call.value::<u16>("hex").unwrap_err();
            let (hex, pair) = (call.value::<u8>("hex")?, call.value::<(u8, bool)>("pair")?);
            Ok::<_, PromptError>(format!("{hex} {pair:?} {mistyped}"))
        });
    let result = get(
        &server_of(prompt).unwrap(),
        "p",
        &[("hex", "ff"), ("pair", "[1, true]")],
    )
    .await;
    assert_eq!(
        result.unwrap(),
        "255 (1, true) `hex` is declared as `u8`, not `u16`"
    );
}

#[track_caller]
fn assert_reports(error: &str, problems: &[&str]) {
    for problem in problems {
        assert!(error.contains(problem), "{problem:?} is not in:\n{error}");
    }
}

#[test]
fn build_reports_every_mistake() {
    let prompt = Prompt::builder(" ")
        .icon("javascript:alert(1)")
        .icon(Icon::new("https://example.com/a.png").with_sizes(["big"]))
        .meta("io.modelcontextprotocol/x", 1)
        .needs::<State<u8>>()
        .argument(Argument::new("a").with_range(1..2))
        .argument(Argument::new("a").with_check(|_: &u8| Ok::<_, String>(())))
        .argument(Argument::of::<u8>("b").with_range(1..=5).with_default(9))
        .argument(Argument::of::<u8>("c").with_range(3..3).optional())
        .argument(Argument::one_of("d", ["a-b", "AB"]).optional())
        .example([("bb", "1")])
        .render(|_| "");
    let problems = [
        "its name is empty",
        "an icon must start with `https://`",
        "an icon needs sizes like",
        "`io.modelcontextprotocol/x` is reserved",
        "`a` has a range, but is not a number",
        "`a` has a check for `u8`",
        "`a` is declared twice",
        "`b` refuses its own default, which must be a whole number from 1 to 5",
        "`c` has an empty range",
        "`d` has the choices `a-b` and `AB`",
        "in example 1, `bb` is not an argument of this prompt; the nearest is `b`",
        "in example 1, `a` is required",
        "builder.rs:",
    ];
    assert_reports(&server_of(prompt).unwrap_err(), &problems);
}

fn floor() -> u32 {
    5
}

#[prompt]
fn bad_defaults(
    #[arg(default = 1, range = floor()..)] _low: u32,
    #[arg(default = "long", max_len = 2)] _long: &str,
    #[arg(default = "nowhere")] _address: IpAddr,
    #[arg(default = true, validate = |_| Err("is never right"))] _checked: bool,
) -> &'static str {
    "unused"
}

#[test]
fn build_checks_the_defaults_that_rustc_cannot() {
    let error = Server::builder("test", "1")
        .module(module_path!())
        .build()
        .unwrap_err();
    let problems = [
        "`_low` refuses its own default, which must be a whole number",
        "`_long` refuses its own default, which must have at most 2 characters",
        "`_address` refuses its own default, which must be a valid IpAddr",
        "`_checked` refuses its own default, which is never right",
    ];
    assert_reports(&error.to_string(), &problems);
}
