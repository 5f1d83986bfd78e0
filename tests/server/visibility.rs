//! One check decides what a caller may see, wherever a prompt could show.

use mcp_prompt::{ErrorKind, Principal, Prompt, Server, Update, Wording, prompt};
use serde_json::{Value, json};

use crate::{at_once, in_module, log, names, problems, saying, with_only};

#[prompt]
fn alpha() -> &'static str {
    "open"
}

#[prompt(scopes = ["read", "write"], aliases = ["old_billing"])]
fn billing(#[arg(complete = ["hidden"])] topic: &str) -> String {
    topic.to_owned()
}

#[prompt(visible = |who| who.and_then(Principal::tenant) == Some("acme"))]
fn contracts(who: Principal, #[arg(complete = [who.subject()])] topic: &str) -> String {
    format!("{topic} for {}", who.subject())
}

#[prompt]
fn middle() -> &'static str {
    "open"
}

#[prompt(tags = ["beta"])]
fn preview() -> &'static str {
    "beta"
}

fn server() -> Server {
    let is_released = |who: Option<&Principal>, prompt: &Prompt| {
        !prompt.has_tag("beta") || who.is_some_and(|who| who.has_scope("beta"))
    };
    in_module(module_path!())
        .filter(is_released)
        .page_size(1)
        .build()
        .unwrap()
}

fn scoped(scopes: &[&str]) -> Principal {
    Principal::new("user").with_scopes(scopes.iter().copied())
}

/// Everything that a caller can learn by asking.
async fn observed(server: &Server) -> Vec<Value> {
    let mut seen = vec![json!(names(server))];
    let mut cursor = None;
    loop {
        let page = server.page(cursor.as_deref()).unwrap();
        cursor = page.next_cursor().map(str::to_owned);
        seen.push(json!([
            page.prompts()
                .map(|prompt| prompt.to_json())
                .collect::<Vec<_>>(),
            cursor
        ]));
        if cursor.is_none() {
            break;
        }
    }
    for name in [
        "billing",
        "old_billing",
        "biling",
        "contracts",
        "contract",
        "preview",
        "previw",
        "midle",
    ] {
        seen.push(json!(server.has_prompt(name)));
        for error in [
            server.prompt(name).unwrap_err(),
            server.get(name, []).await.unwrap_err(),
            server.get(name, [("topic", "a")]).await.unwrap_err(),
            server
                .request(name)
                .resume(Default::default(), Some("state".into()))
                .send()
                .await
                .unwrap_err(),
            server.complete(name, "topic", "", []).await.unwrap_err(),
            server.complete(name, "topi", "", []).await.unwrap_err(),
        ] {
            seen.push(json!([error.code(), error.message(), error.data()]));
        }
    }
    seen
}

#[test]
fn scopes_visible_and_the_filter_each_hide() {
    let server = server();
    assert_eq!(names(&server), ["alpha", "middle"]);
    for (caller, expected) in [
        (scoped(&["read"]), &["alpha", "middle"][..]),
        (scoped(&["READ", "write"]), &["alpha", "middle"]),
        (scoped(&["write", "read"]), &["alpha", "billing", "middle"]),
        (
            scoped(&[]).with_tenant("acme"),
            &["alpha", "contracts", "middle"],
        ),
        (scoped(&[]).with_tenant("other"), &["alpha", "middle"]),
        (scoped(&["beta"]), &["alpha", "middle", "preview"]),
    ] {
        assert_eq!(names(&server.with_caller(caller)), expected);
    }
}

#[tokio::test]
async fn a_hidden_prompt_cannot_be_told_from_an_absent_one() {
    let hiding = server();
    let open = hiding.list().into_iter().map(|prompt| (*prompt).clone());
    let expected = observed(&with_only(open).page_size(1).build().unwrap()).await;
    assert_eq!(observed(&hiding).await, expected);
    assert_eq!(
        observed(&hiding.with_caller(scoped(&["read"]))).await,
        expected
    );
}

#[tokio::test]
async fn whoever_may_see_a_prompt_gets_its_alias_and_its_suggestion() {
    let server = server().with_caller(scoped(&["read", "write"]));
    assert_eq!(
        server
            .get("old_billing", [("topic", "a")])
            .await
            .unwrap()
            .text(),
        "a"
    );
    assert!(
        server
            .prompt("biling")
            .unwrap_err()
            .message()
            .ends_with("Did you mean `billing`?")
    );
}

#[test]
fn another_callers_cursor_shows_nothing_hidden() {
    let server = server();
    let first = server
        .with_caller(scoped(&["read", "write"]))
        .page(None)
        .unwrap();
    let second = server.page(first.next_cursor()).unwrap();
    assert!(second.prompts().map(|prompt| prompt.name()).eq(["middle"]));
    assert_eq!(second.next_cursor(), None);
}

#[tokio::test]
async fn hooks_see_their_own_caller() {
    let server = server();
    for name in ["first", "second"] {
        let own = server.with_caller(Principal::new(name).with_tenant("acme"));
        assert!(
            own.complete("contracts", "topic", "", [])
                .await
                .unwrap()
                .values()
                .eq([name])
        );
    }
}

#[tokio::test]
async fn a_change_is_told_only_to_those_who_can_see_it() {
    let server = server();
    let mut anonymous = server.changes().unwrap();
    let mut tester = server.with_caller(scoped(&["beta"])).changes().unwrap();
    for update in [
        Update::new().add(Prompt::builder("new").tags(["beta"]).render(|_| "")),
        Update::new().reword("preview", Wording::new().title("Soon")),
        Update::new().remove("preview"),
    ] {
        server.update(update).unwrap();
        assert!(at_once(tester.next()).await.unwrap().unwrap().prompts);
        assert_eq!(at_once(anonymous.next()).await, None);
    }
    // Losing sight of a prompt is a change.
    server
        .update(Update::new().replace(Prompt::builder("alpha").scopes(["beta"]).render(|_| "")))
        .unwrap();
    assert!(at_once(anonymous.next()).await.unwrap().unwrap().prompts);
}

#[tokio::test]
async fn a_check_that_panics_hides_its_prompt_and_is_logged() {
    let own_check = Prompt::builder("own")
        .visible(|_| panic!("on purpose"))
        .render(|_| "");
    let server = with_only([own_check, saying("filtered", ""), saying("sound", "")])
        .filter(|_, prompt| prompt.name() != "filtered" || panic!("on purpose"))
        .build()
        .unwrap();
    assert_eq!(names(&server), ["sound"]);
    assert_eq!(server.page(None).unwrap().prompts().count(), 1);
    for name in ["own", "filtered"] {
        assert_eq!(
            server.get(name, []).await.unwrap_err().kind(),
            ErrorKind::UnknownPrompt
        );
    }
    assert!(log::take().contains("a visibility check panicked"));
}

#[test]
fn filters_add_up_and_cannot_undo_scopes() {
    let scoped = Prompt::builder("scoped").scopes(["a"]).render(|_| "");
    let server = with_only([scoped, saying("a", ""), saying("b", ""), saying("c", "")])
        .filter(|_, prompt| prompt.name() != "a")
        .filter(|_, prompt| prompt.name() != "b");
    assert_eq!(names(&server.build().unwrap()), ["c"]);
}

#[test]
fn a_list_that_can_differ_cannot_be_public() {
    assert_eq!(
        problems(in_module(module_path!()).public_list().build()).len(),
        2
    );
    assert!(
        problems(with_only([]).filter(|_, _| true).public_list().build())[0]
            .contains("public_list")
    );

    let public = with_only([]).public_list().build().unwrap();
    let scoped = Prompt::builder("scoped").scopes(["a"]).render(|_| "");
    assert!(problems(public.update(Update::new().add(scoped)))[0].contains("public_list"));
}

#[test]
fn debug_output_holds_no_hidden_prompt_and_no_value() {
    let server = with_only([saying("open", ""), saying("hidden", "")]);
    let server = server.filter(|_, prompt| prompt.name() == "open");
    let server = server.build().unwrap();
    let request = server.request("open").arguments([("word", "swordfish")]);
    let shown = (
        request,
        server.page(None),
        server.changes(),
        server.checkpoint(),
    );
    let shown = format!("{shown:?}");
    assert!(shown.contains("open"), "{shown}");
    assert!(
        !shown.contains("hidden") && !shown.contains("swordfish"),
        "{shown}"
    );
}
