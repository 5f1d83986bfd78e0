//! Updates and hints where the catalog is too large to compare every name.

use std::collections::BTreeMap;

use fastrand::Rng;
use mcp_prompt::{Prompt, Update};

use crate::{names, saying, with_only};

#[test]
fn a_slip_anywhere_in_a_name_is_traced_among_thousands_like_it() {
    let prompts = (10_000..20_000).map(|n| saying(&format!("report_{n}"), ""));
    let server = with_only(prompts).build().unwrap();
    for typed in [
        "eport_15432",
        "reprot_15432",
        "Report-15432",
        "xeport_15432",
    ] {
        let message = server.prompt(typed).unwrap_err().to_string();
        assert!(message.ends_with("`report_15432`?"), "{typed}: {message}");
    }
}

#[test]
fn hidden_prompts_do_not_crowd_a_visible_one_out_of_the_hint() {
    let hidden = |n| Prompt::builder(format!("billing{n}")).scopes(["admin"]);
    let prompts = (0..500).map(|n| hidden(n).render(|_| ""));
    let builder = with_only(prompts).prompt(saying("bilking", ""));
    let message = builder.build().unwrap().prompt("billing").unwrap_err();
    assert!(message.to_string().ends_with("`bilking`?"), "{message}");
}

#[tokio::test]
async fn updates_act_as_their_steps_would_on_a_map() {
    let mut rng = Rng::with_seed(13);
    let server = with_only([]).build().unwrap();
    let mut model = BTreeMap::new();
    for _ in 0..500 {
        let (mut update, mut next, mut is_valid) = (Update::new(), model.clone(), true);
        for _ in 0..rng.usize(..5) {
            let (name, text) = (format!("p{}", rng.u8(..12)), rng.u32(..).to_string());
            update = match rng.u8(..20) {
                0 => {
                    next.clear();
                    update.clear()
                }
                1..5 => {
                    is_valid &= next.remove(&name).is_some();
                    update.remove(name)
                }
                5..9 => {
                    is_valid &= next.insert(name.clone(), text.clone()).is_none();
                    update.add(saying(&name, &text))
                }
                _ => {
                    next.insert(name.clone(), text.clone());
                    update.replace(saying(&name, &text))
                }
            };
        }
        assert_eq!(server.update(update).is_ok(), is_valid);
        if is_valid {
            model = next;
        }
        assert!(names(&server).iter().eq(model.keys()));
        for (name, text) in &model {
            assert_eq!(&server.get(name, []).await.unwrap().text(), text);
        }
    }
}
