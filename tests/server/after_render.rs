//! Hooks that inspect or refuse a result.

use std::sync::{Arc, Mutex};

use mcp_prompt::{Content, ErrorKind, Principal, PromptError, prompt};

use crate::in_module;

#[prompt(aliases = ["old"])]
fn echo(text: &str) -> Content {
    match text {
        "malformed" => Content::link("no scheme", "link"),
        _ => text.into(),
    }
}

#[tokio::test]
async fn hooks_see_checked_results_in_order_until_one_refuses() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let (later_hook, audit) = (seen.clone(), seen.clone());
    let server = in_module(module_path!())
        .after_render(|_, rendered, _| match rendered.text().as_str() {
            "refused" => Err(PromptError::invalid("Over budget.")),
            "faulty" => Err(std::io::Error::other("no tokenizer").into()),
            "panicky" => panic!("on purpose"),
            _ => Ok(()),
        })
        .after_render(move |prompt, rendered, cx| {
            let who = cx.principal().unwrap().subject();
            later_hook
                .lock()
                .unwrap()
                .push(format!("{} {} {who}", prompt.name(), rendered.text()));
            Ok(())
        })
        .audit(move |record| audit.lock().unwrap().push(format!("{:?}", record.error)))
        .build()
        .unwrap()
        .with_caller(Principal::new("user"));

    assert_eq!(
        server.get("old", [("text", "fine")]).await.unwrap().text(),
        "fine"
    );
    assert_eq!(
        std::mem::take(&mut *seen.lock().unwrap()),
        ["echo fine user", "None"]
    );

    let fault = "The prompt failed; the server's log says why.";
    for (text, kind, message) in [
        ("refused", ErrorKind::Invalid, "Over budget."),
        ("faulty", ErrorKind::Handler, fault),
        ("panicky", ErrorKind::Panic, fault),
        ("malformed", ErrorKind::MalformedResult, fault),
    ] {
        let error = server.get("echo", [("text", text)]).await.unwrap_err();
        assert_eq!((error.kind(), error.message()), (kind, message));
        assert_eq!(
            std::mem::take(&mut *seen.lock().unwrap()),
            [format!("Some({kind:?})")]
        );
    }
}
