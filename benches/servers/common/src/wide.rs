//! The inputs of the workloads beyond the main twenty.

use std::{
    sync::{LazyLock, OnceLock},
    time::Duration,
};

pub const WAIT: Duration = Duration::from_millis(1);

pub static FEW_PATHS: LazyLock<Vec<String>> = LazyLock::new(|| paths(100));
pub static MANY_PATHS: LazyLock<Vec<String>> = LazyLock::new(|| paths(100_000));

pub static FOREIGN_PATHS: LazyLock<Vec<String>> = LazyLock::new(|| {
    const WORDS: [&str; 7] = [
        "Отчёт",
        "設定ファイル",
        "Übersicht",
        "Βήμα",
        "продажи",
        "résumé",
        "月次報告",
    ];
    let path = |n: usize| {
        format!(
            "{}/{}/{} {n}.md",
            WORDS[n % 5],
            WORDS[n % 7],
            WORDS[n / 7 % 7]
        )
    };
    (0..100_000).map(path).collect()
});

/// The candidates for each argument of the prompt `open`.
pub fn paths_of(argument: &str) -> &'static [String] {
    match argument {
        "few" => &FEW_PATHS,
        "many" => &MANY_PATHS,
        _ => &FOREIGN_PATHS,
    }
}

/// What a peer's author would write to match as mcp-prompt does, less the rank for a word's start:
/// the best 100, and how many match in all. The candidates are put in lower case only once.
pub fn ranked(argument: &str, typed: &str) -> (Vec<String>, u32) {
    static LOWER: OnceLock<Vec<String>> = OnceLock::new();
    let (candidates, typed) = (paths_of(argument), typed.to_lowercase());
    // A run completes one argument only.
    let lower = LOWER.get_or_init(|| candidates.iter().map(|c| c.to_lowercase()).collect());
    let rank = |candidate: &str| {
        let mut letters = candidate.chars();
        let is_match = typed
            .chars()
            .all(|wanted| letters.any(|letter| letter == wanted));
        is_match.then(|| {
            (
                candidate != typed,
                !candidate.starts_with(&typed),
                !candidate.contains(&typed),
            )
        })
    };
    let pairs = lower.iter().zip(candidates);
    let mut hits: Vec<_> = pairs
        .filter_map(|(lower, c)| Some((rank(lower)?, c)))
        .collect();
    hits.sort_by_key(|&(rank, _)| rank);
    let best = hits.iter().take(100).map(|&(_, c)| c.clone());
    (best.collect(), hits.len() as u32)
}

fn paths(count: usize) -> Vec<String> {
    const FOLDERS: [&str; 5] = ["src", "tests", "docs", "crates/core/src", "Examples"];
    const WORDS: [&str; 7] = [
        "parser",
        "HttpClient",
        "cache",
        "router",
        "user_store",
        "queue",
        "mod",
    ];
    let path = |n: usize| {
        format!(
            "{}/{}/{}_{n}.rs",
            FOLDERS[n % 5],
            WORDS[n % 7],
            WORDS[n / 7 % 7]
        )
    };
    (0..count).map(path).collect()
}

static IMAGE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..10u32 << 20)
        .map(|n| (n.wrapping_mul(2_654_435_761) >> 24) as u8)
        .collect()
});

/// Up to 10 MiB of bytes with no pattern to speak of.
pub fn image(kib: usize) -> &'static [u8] {
    &IMAGE[..kib << 10]
}

/// What the `release` template renders to.
pub fn release_text(version: &str, changes: &str) -> String {
    let list: String = changes
        .split(',')
        .map(|change| format!("- {}\n", change.trim()))
        .collect();
    format!("Write release notes for {version}.\n\n{list}\nKeep them short.")
}
