//! An `Argument` of a `#[prompt]`, cloned into a prompt that is made at run time.

use mcp_prompt::{Argument, Prompt, PromptError, Server, prompt};

use crate::{complete, find, get, serve};

fn is_lower(text: &str) -> Result<(), &'static str> {
    (text == text.to_lowercase())
        .then_some(())
        .ok_or("must be lower case")
}

#[prompt]
fn source(
    #[arg(max_len = 5, validate = is_lower)] country: &str,
    #[arg(range = 1..=30, default = 2 + 1, validate = |days| if *days == 13 { Err("is unlucky") } else { Ok(()) })]
    days: u32,
    #[arg(max_len = 2)] tags: Option<Vec<&str>>,
    #[arg(complete = [format!("{country:?} {days:?}")])] city: Option<String>,
) -> String {
    format!("{country} {days} {tags:?} {city:?}")
}

fn server_with(arguments: impl IntoIterator<Item = Argument>) -> Server {
    let prompt = arguments
        .into_iter()
        .fold(Prompt::builder("copy"), |prompt, one| prompt.argument(one));
    let prompt = prompt.render(|call| {
        let (country, days) = (call.value::<String>("country")?, call.value::<u32>("days")?);
        let tags = call.optional::<Vec<String>>("tags")?;
        Ok::<_, PromptError>(format!("{country} {days} {tags:?}"))
    });
    let builder = Server::builder("test", "1").without_registered();
    builder.prompt(prompt).build().unwrap()
}

fn arguments() -> Vec<Argument> {
    find(&serve(module_path!()), "source").arguments().to_vec()
}

#[tokio::test]
async fn every_check_runs() {
    let (original, copy) = (serve(module_path!()), server_with(arguments()));
    let sent = [("country", "peru"), ("tags", "a, b")];
    assert_eq!(
        get(&copy, "copy", &sent).await.unwrap(),
        r#"peru 3 Some(["a", "b"])"#
    );
    for sent in [
        [("country", "norway"), ("days", "99"), ("tags", "a, b, c")],
        [("country", "Peru"), ("days", "13"), ("tags", "['a")],
        [("country", ""), ("days", "x"), ("city", "")],
    ] {
        let refusal = get(&copy, "copy", &sent).await.unwrap_err();
        assert!(
            refusal.contains("`country`") && refusal.contains("`days`"),
            "{refusal}"
        );
        assert_eq!(Err(refusal), get(&original, "source", &sent).await);
    }
}

#[tokio::test]
async fn they_run_for_a_function_that_reads_only_the_text() {
    let copy = Prompt::builder("copy").argument(arguments().remove(0));
    let copy = copy.render(|call| call.text("country").unwrap_or_default().to_owned());
    let builder = Server::builder("test", "1").without_registered();
    let server = builder.prompt(copy).build().unwrap();
    for (country, is_taken) in [("peru", true), ("norway", false), ("Peru", false)] {
        let got = get(&server, "copy", &[("country", country)]).await;
        assert_eq!(got.is_ok(), is_taken, "{country}: {got:?}");
    }
}

#[tokio::test]
async fn more_checks_can_be_added() {
    let mut arguments = arguments();
    arguments[0] = arguments[0]
        .clone()
        .with_check(|_: &String| Err("is closed"));
    let refusal = get(&server_with(arguments), "copy", &[("country", "peru")]).await;
    assert_eq!(refusal.unwrap_err(), "`country` is closed.");
}

#[tokio::test]
async fn a_hook_finds_the_other_arguments_by_name() {
    let [country, _, _, city] = arguments().try_into().unwrap();
    let server = server_with([city, country]);
    let found = complete(&server, "copy", "city", "", &[("country", "peru")]).await;
    assert_eq!(found, [r#"Some("peru") None"#]);
}

#[test]
fn a_check_of_str_needs_a_text_argument() {
    let parsed = Argument::parsed::<String>("v").with_check(is_lower);
    let prompt = Prompt::builder("p").argument(parsed).render(|_| "");
    let builder = Server::builder("test", "1").without_registered();
    let error = builder.prompt(prompt).build().unwrap_err().to_string();
    assert!(error.contains("has a check for `str`"), "{error}");
}
