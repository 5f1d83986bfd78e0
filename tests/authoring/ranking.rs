//! Ranking beside a naive model, in every alphabet.

use fastrand::Rng;
use mcp_prompt::{Argument, Prompt, Server};

/// Ranking as the manual words it, from 0 for an exact match.
fn naive_rank(typed: &str, candidate: &str) -> Option<u8> {
    let (typed, lower) = (typed.trim().to_lowercase(), candidate.to_lowercase());
    let starts_word = |at: usize| {
        let (before, first) = (
            candidate[..at].chars().last().unwrap(),
            candidate[at..].chars().next().unwrap(),
        );
        !before.is_alphanumeric() || (before.is_lowercase() && first.is_uppercase())
    };
    let mut letters = lower.chars();
    let tests = [
        lower == typed,
        lower.starts_with(&typed),
        lower
            .char_indices()
            .skip(1)
            .any(|(at, _)| lower[at..].starts_with(&typed) && starts_word(at)),
        lower.contains(&typed),
        typed
            .chars()
            .all(|wanted| letters.any(|letter| letter == wanted)),
    ];
    (0..)
        .zip(tests)
        .find(|&(_, holds)| holds)
        .map(|(rank, _)| rank)
}

fn suggesting(candidates: &[String]) -> Server {
    let prompt = Prompt::builder("p").argument(Argument::new("v").with_suggestions(candidates));
    let server = Server::builder("test", "1").without_registered();
    server.prompt(prompt.render(|_| "")).build().unwrap()
}

async fn assert_agrees(letters: &[char], longest_typed: usize, longest_candidate: usize) {
    let mut rng = Rng::with_seed(5);
    let mut word = |lengths| -> String {
        (0..rng.usize(lengths))
            .map(|_| letters[rng.usize(..letters.len())])
            .collect()
    };
    let candidates: Vec<_> = (0..1000).map(|_| word(1..=longest_candidate)).collect();
    let server = suggesting(&candidates);
    for _ in 0..150 {
        let typed = word(0..=longest_typed);
        let mut expected: Vec<_> = candidates
            .iter()
            .filter_map(|candidate| Some((naive_rank(&typed, candidate)?, candidate)))
            .collect();
        expected.sort_by_key(|&(rank, _)| rank);
        let completion = server.complete("p", "v", &typed, []).await.unwrap();
        assert_eq!(completion.total(), expected.len(), "{typed:?}");
        let best = expected.iter().take(100).map(|(_, candidate)| *candidate);
        assert!(completion.values().eq(best), "{typed:?}");
    }
}

#[tokio::test]
async fn short_text_is_ranked_as_the_model_ranks_it() {
    assert_agrees(&['a', 'b', 'A', 'B', 'é', 'É', '-', '1'], 3, 12).await;
}

#[tokio::test]
async fn so_is_long_text() {
    assert_agrees(&['a', 'A', 'b'], 14, 24).await;
}

#[tokio::test]
async fn so_are_letters_whose_last_bytes_are_the_same() {
    assert_agrees(&['é', 'ѩ', 'Ѩ', '婩', '😩', 'a'], 4, 8).await;
}

#[tokio::test]
async fn every_capital_matches_its_small_letter() {
    let small = |c: char| {
        if c == 'ς' {
            'σ'
        } else {
            c.to_lowercase().next().unwrap()
        }
    };
    for capital in ('\0'..=char::MAX).filter(|&c| small(c) != c) {
        let candidates = [format!("-{capital}"), capital.into(), small(capital).into()];
        let server = suggesting(&candidates);
        for typed in &candidates[1..] {
            let completion = server.complete("p", "v", typed, []).await.unwrap();
            assert!(
                completion.values().eq([1, 2, 0].map(|at| &candidates[at])),
                "{typed}"
            );
        }
    }
}
