//! Paging while the catalog changes.

use std::collections::BTreeSet;

use fastrand::Rng;
use mcp_prompt::{Prompt, Update};

use crate::{names, saying, with_only};

/// One of a finite set of names, some of which begin others or look like part of a cursor.
fn any_name(random: &mut Rng) -> String {
    (0..random.usize(1..=3))
        .map(|_| random.choice(['a', 'B', ')', 'é']).unwrap())
        .collect()
}

fn prompt(name: &str, is_hidden: bool) -> Prompt {
    Prompt::builder(name)
        .scopes(is_hidden.then_some("staff"))
        .render(|_| "")
}

#[test]
fn paging_ends_and_shows_once_each_prompt_that_stayed() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        // Without hidden prompts, pages are cut another way.
        let hides = |random: &mut Rng| seed % 2 == 0 && random.u8(..4) == 0;
        let initial: BTreeSet<_> = (0..random.usize(..60))
            .map(|_| any_name(&mut random))
            .collect();
        let prompts: Vec<_> = initial
            .iter()
            .map(|name| prompt(name, hides(&mut random)))
            .collect();
        let page_size = random.usize(1..8);
        let server = with_only(prompts).page_size(page_size).build().unwrap();

        let mut stayed = names(&server);
        let (mut shown, mut cursor) = (Vec::new(), None);
        loop {
            let (page, visible) = (server.page(cursor.as_deref()).unwrap(), names(&server));
            stayed.retain(|name| visible.contains(name));
            let listed: Vec<_> = page
                .prompts()
                .map(|prompt| prompt.name().to_owned())
                .collect();
            assert!(
                listed.iter().all(|name| visible.contains(name)),
                "seed {seed}"
            );
            cursor = page.next_cursor().map(str::to_owned);
            assert!(listed.len() == page_size || cursor.is_none(), "seed {seed}");
            shown.extend(listed);
            // Full pages of rising names from a finite set also prove that this loop ends.
            assert!(shown.is_sorted_by(|a, b| a < b), "seed {seed}: {shown:?}");
            if cursor.is_none() {
                break;
            }
            for _ in 0..random.usize(..6) {
                let name = match random.u8(..4) {
                    0 => shown.last().unwrap().clone(),
                    _ => any_name(&mut random),
                };
                let update = Update::new().replace(prompt(&name, hides(&mut random)));
                server
                    .update(if random.bool() {
                        update.remove(name)
                    } else {
                        update
                    })
                    .unwrap();
            }
        }
        assert!(
            stayed.iter().all(|name| shown.contains(name)),
            "seed {seed}"
        );
    }
}

#[test]
fn a_cursor_works_on_another_server_and_a_damaged_one_is_refused() {
    let build = || {
        with_only(["a", "b"].map(|name| saying(name, "")))
            .page_size(1)
            .build()
            .unwrap()
    };
    let first = build().page(None).unwrap();
    let cursor = first.next_cursor().unwrap();
    assert!(
        build()
            .page(Some(cursor))
            .unwrap()
            .prompts()
            .map(|prompt| prompt.name())
            .eq(["b"])
    );
    for bad in ["", "a", "not a cursor", &cursor[..cursor.len() - 2]] {
        assert_eq!(
            build().page(Some(bad)).err().unwrap().code(),
            -32602,
            "{bad:?}"
        );
    }
}
