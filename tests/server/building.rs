//! Choosing prompts, and the problems that `build()` reports.

use std::sync::Arc;

use mcp_prompt::{Argument, Prompt, PromptError, State, Wording};

use crate::{all_prompts, in_module, names, problems, saying, text, with_only};

struct Greeting(&'static str);

mod ops {
    use mcp_prompt::{State, prompt};

    #[prompt]
    fn hello(State(greeting): State<super::Greeting>) -> &'static str {
        greeting.0
    }

    mod deeper {
        #[mcp_prompt::prompt(tags = ["chosen"])]
        fn nested() -> &'static str {
            "nested"
        }
    }
}

mod ops_archive {
    #[mcp_prompt::prompt(tags = ["other", "chosen"])]
    fn archived() -> &'static str {
        "archived"
    }
}

mod broken {
    use mcp_prompt::{State, prompt};

    pub struct Database;

    #[prompt(name = "twice")]
    fn first() -> &'static str {
        "first"
    }

    #[prompt(name = "twice")]
    fn second() -> &'static str {
        "second"
    }

    #[prompt(aliases = ["twice"])]
    fn aliased(State(_database): State<Database>) -> &'static str {
        "aliased"
    }
}

const OPS: &str = concat!(module_path!(), "::ops");

#[test]
fn a_module_takes_its_children_and_not_its_namesakes() {
    let server = in_module(OPS).state(Greeting("")).build().unwrap();
    assert_eq!(names(&server), ["hello", "nested"]);
}

#[test]
fn tags_and_modules_add_up_and_need_only_their_own_state() {
    assert_eq!(
        names(&all_prompts().tag("chosen").build().unwrap()),
        ["archived", "nested"]
    );
    let both = in_module(OPS)
        .tag("chosen")
        .state(Greeting(""))
        .build()
        .unwrap();
    assert_eq!(names(&both), ["archived", "hello", "nested"]);
}

#[tokio::test]
async fn two_servers_in_one_binary_share_nothing() {
    let english = in_module(OPS).state(Greeting("Hello")).build().unwrap();
    let french = in_module(OPS)
        .shared_state(Arc::new(Greeting("Salut")))
        .prompt(saying("extra", ""))
        .build()
        .unwrap();
    assert_eq!(text(&english, "hello").await, "Hello");
    assert_eq!(text(&french, "hello").await, "Salut");
    assert!(french.has_prompt("extra") && !english.has_prompt("extra"));
}

#[test]
fn a_selection_that_matches_nothing_says_how_to_link_a_crate() {
    let found = problems(in_module("ops").tag("unused").build());
    assert_eq!(found.len(), 2, "{found:#?}");
    assert!(found[0].contains("module `ops`") && found[1].contains("tag `unused`"));
    assert!(
        found
            .iter()
            .all(|problem| problem.contains("use that_crate as _;"))
    );
    assert!(with_only([]).build().unwrap().list().is_empty());
}

#[test]
fn every_problem_is_reported_at_once_with_its_place() {
    let (nameless, nameless_line) = (Prompt::builder(" ").render(|_| ""), line!());
    let built = in_module(concat!(module_path!(), "::broken"))
        .prompt(nameless)
        .state(1u8)
        .state(2u8)
        .page_size(0)
        .allow_host("mcp.*.com")
        .reword("twic", Wording::new())
        .build();
    let printed = format!("{:?}", built.as_ref().unwrap_err());
    let place = |function: &str| {
        let start = format!("    fn {function}(");
        let index = include_str!("building.rs")
            .lines()
            .position(|line| line.starts_with(&start));
        format!("{}:{}", file!(), index.unwrap() + 1)
    };
    let (first, second, aliased) = (place("first"), place("second"), place("aliased"));
    let expected = [
        format!("{second}: prompt `twice`: the name `twice` is also used at {first}"),
        format!("{aliased}: prompt `aliased`: the name `twice` is also used at {first}"),
        format!(
            "{aliased}: prompt `aliased`: it takes `State<server::building::broken::Database>`"
        ),
        format!("{}:{nameless_line}: prompt ` `: its name is empty", file!()),
        "state `u8` is given twice".into(),
        "`page_size` must be at least 1".into(),
        "`allow_host` takes one host".into(),
        "no prompt `twic` to reword; did you mean `twice`?".into(),
    ];
    for problem in &expected {
        assert!(printed.contains(problem), "{problem} is not in {printed}");
    }
    assert_eq!(problems(built).len(), expected.len(), "{printed}");
}

#[tokio::test]
async fn a_run_time_prompt_is_listed_checked_and_completed_like_any_other() {
    let trip = Prompt::builder("trip")
        .needs::<State<Greeting>>()
        .argument(Argument::new("city").with_suggestions(["Lima", "Oslo"]))
        .argument(
            Argument::of::<u32>("days")
                .with_range(1..=30)
                .with_default(3),
        )
        .render(|call| {
            let greeting = call.context().state::<Greeting>().unwrap();
            let (city, days) = (call.value::<String>("city")?, call.value::<u32>("days")?);
            Ok::<_, PromptError>(format!("{} {city} {days}", greeting.0))
        });
    assert!(problems(with_only([trip.clone()]).build())[0].contains("Greeting"));

    let server = in_module(OPS)
        .prompt(trip)
        .state(Greeting("Hi"))
        .build()
        .unwrap();
    assert_eq!(names(&server), ["hello", "nested", "trip"]);
    assert_eq!(
        server.get("trip", [("city", "Oslo")]).await.unwrap().text(),
        "Hi Oslo 3"
    );
    let error = server.get("trip", [("days", "31")]).await.unwrap_err();
    let wrong: Vec<_> = error
        .problems()
        .iter()
        .map(|problem| &*problem.argument)
        .collect();
    assert_eq!(wrong, ["city", "days"]);
    let completion = server.complete("trip", "city", "os", []).await.unwrap();
    assert!(completion.values().eq(["Oslo"]));
}
