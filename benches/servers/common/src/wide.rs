//! The inputs of the workloads beyond the main twenty.

use std::{sync::LazyLock, time::Duration};

pub const WAIT: Duration = Duration::from_millis(1);

pub static FEW_PATHS: LazyLock<Vec<String>> = LazyLock::new(|| paths(100));
pub static MANY_PATHS: LazyLock<Vec<String>> = LazyLock::new(|| paths(100_000));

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
