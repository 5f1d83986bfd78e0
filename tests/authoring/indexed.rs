//! An indexed list suggests exactly what the plain list does.

use std::sync::{Arc, LazyLock, RwLock};

use fastrand::Rng;
use mcp_prompt::{Argument, Candidates, Prompt, Server, State, prompt};

fn serving(arguments: impl IntoIterator<Item = Argument>) -> Server {
    let builder = arguments
        .into_iter()
        .fold(Prompt::builder("p"), |prompt, next| prompt.argument(next));
    let server = Server::builder("test", "1").without_registered();
    server.prompt(builder.render(|_| "")).build().unwrap()
}

async fn found(server: &Server, argument: &str, typed: &str) -> (Vec<String>, usize) {
    let completion = server.complete("p", argument, typed, []).await.unwrap();
    let values = completion.values().map(str::to_owned).collect();
    (values, completion.total())
}

#[tokio::test]
async fn the_index_agrees_with_reading_every_candidate() {
    let letters: Vec<_> = "aabbcAB-/1éÉİiςΣ婩".chars().collect();
    let mut rng = Rng::with_seed(19);
    let mut word = |longest| -> String {
        (0..rng.usize(..=longest))
            .map(|_| letters[rng.usize(..letters.len())])
            .collect()
    };
    for (count, longest) in [(64, 200), (1024, 6), (1025, 3), (3500, 14)] {
        let values: Vec<_> = (0..count).map(|_| word(longest)).collect();
        let listed = values.clone();
        let default = &values[count - 1];
        let plain = Argument::new("plain").with_completion(move |_, _, suggestions| {
            suggestions.extend(&listed);
            Ok(())
        });
        let indexed = Argument::new("indexed").with_suggestions(&values);
        let server = serving([plain, indexed].map(|argument| argument.with_default(default)));
        let whole = values.iter().take(20).cloned();
        for typed in (0..100).map(|_| word(5)).chain(whole) {
            assert_eq!(
                found(&server, "indexed", &typed).await,
                found(&server, "plain", &typed).await,
                "{typed:?}"
            );
        }
    }
}

#[tokio::test]
async fn many_choices_still_match_under_other_separators() {
    let choices = (0..1000).map(|n| format!("eu-west-{n}"));
    let server = serving([Argument::one_of("region", choices)]);
    let expected = (vec!["eu-west-999".to_owned()], 1);
    assert_eq!(found(&server, "region", "EU_West 999").await, expected);
    assert_eq!(found(&server, "region", "").await.1, 1000);
}

static FIXED: LazyLock<Candidates> = LazyLock::new(|| Candidates::new(["fixed"]));

struct Lists {
    shared: Arc<Candidates>,
    changing: RwLock<Candidates>,
}

#[prompt(name = "p")]
fn holders(
    lists: State<Lists>,
    #[arg(complete = &FIXED)] fixed: &str,
    #[arg(complete = lists.shared.clone())] shared: &str,
    #[arg(complete = lists.changing.read().unwrap())] changing: &str,
) -> String {
    format!("{fixed} {shared} {changing} {:?}", lists.shared)
}

#[tokio::test]
async fn a_hook_takes_candidates_however_they_are_held() {
    let lists = Arc::new(Lists {
        shared: Arc::new(Candidates::new(["shared"])),
        changing: RwLock::default(),
    });
    let builder = Server::builder("test", "1").module(module_path!());
    let server = builder.shared_state(lists.clone()).build().unwrap();
    assert_eq!(found(&server, "changing", "e").await.1, 0);
    *lists.changing.write().unwrap() = Candidates::new(["changing"]);
    for name in ["fixed", "shared", "changing"] {
        assert_eq!(found(&server, name, &name[1..3]).await.0, [name]);
    }
}
