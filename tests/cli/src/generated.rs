//! Catalogs made at run time, which tests can also serve in process.

use std::collections::BTreeMap;

use mcp_prompt::{Argument, Prompt, PromptBuilder};

pub const MANY: usize = 100_000;

pub fn catalog(name: &str) -> Option<Vec<Prompt>> {
    match name {
        "thousand" => Some((0..1000).map(numbered).collect()),
        "many" => Some((0..MANY).map(bare).collect()),
        "noise" => Some((0..200).map(noisy).collect()),
        "before" => Some(evolving(false)),
        "after" => Some(evolving(true)),
        _ => None,
    }
}

fn bare(number: usize) -> Prompt {
    let prompt = Prompt::builder(format!("new_{number}"));
    prompt
        .description(format!("Number {number}."))
        .render(|_| "Text.")
}

fn numbered(number: usize) -> Prompt {
    let code = "let x = 1;\n".repeat(20);
    Prompt::builder(format!("prompt_{number}"))
        .description("Review code for bugs and style.")
        .argument(Argument::new("code").with_description("The code."))
        .argument(
            Argument::one_of("language", ["python", "rust"]).with_description("Its language."),
        )
        .argument(
            Argument::of::<u32>("most")
                .with_description("A limit.")
                .with_range(1..=50)
                .with_default(10),
        )
        .example([("code", "x"), ("language", "python")])
        .example([("code", &*code), ("language", "rust")])
        .render(|call| format!("Review this:\n{}", call.text("code").unwrap_or_default()))
}

/// Text that is hard to quote, wherever a lock file holds text.
fn noisy(seed: u64) -> Prompt {
    const PIECES: [&str; 18] = [
        "a",
        " ",
        "'",
        "'''",
        "\"",
        "\\",
        "\n",
        "\r",
        "\t",
        "\0",
        "\u{1b}",
        "\u{7f}",
        "\u{85}",
        "\u{feff}",
        "\u{202e}",
        "\u{e0041}",
        "\nformat = 9\n",
        "\n<<<<<<< 語",
    ];
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = || -> String {
        let count = random.usize(..8);
        (0..count)
            .map(|_| PIECES[random.usize(..PIECES.len())])
            .collect()
    };
    let name = |text: String| format!("{seed}.{}", text.replace(char::is_control, ""));
    let (argument, result) = (name(text()), text());
    Prompt::builder(name(text()))
        .description(text())
        .meta("com.example/noise", text())
        .argument(Argument::new(&argument).with_description(text()).optional())
        .example([(argument, text())])
        .render(move |_| result.clone())
}

/// One prompt for each kind of change, as it was or as it is.
fn evolving(is_new: bool) -> Vec<Prompt> {
    fn pick<T>(is_new: bool, old: T, new: T) -> T {
        if is_new { new } else { old }
    }
    let text = |name: &str| Argument::new(name);
    let optional = |name: &str| Argument::new(name).optional();
    let number = || Argument::of::<u32>("n");
    let choice = |names: &[&str]| Argument::one_of("c", names.iter().copied());
    let signatures = [
        (
            "added_first",
            vec![optional("a")],
            vec![optional("b"), optional("a")],
        ),
        (
            "added_last",
            vec![text("a")],
            vec![text("a"), optional("b")],
        ),
        ("added_required", vec![], vec![text("a")]),
        (
            "choices",
            vec![choice(&["x", "y"])],
            vec![choice(&["X", "z"])],
        ),
        (
            "default",
            vec![number().with_default(1)],
            vec![number().with_default(2)],
        ),
        ("dropped", vec![text("a"), text("b")], vec![text("a")]),
        (
            "json",
            vec![Argument::json::<BTreeMap<String, String>>("j")],
            vec![Argument::json::<BTreeMap<String, bool>>("j")],
        ),
        ("length", vec![text("a")], vec![text("a").with_max_len(5)]),
        ("loosened", vec![number()], vec![optional("n")]),
        (
            "range",
            vec![number().with_range(1..=9)],
            vec![number().with_range(2..=10)],
        ),
        ("relabelled", vec![text("a")], vec![text("b")]),
        (
            "reordered",
            vec![text("a"), text("b")],
            vec![text("b"), text("a")],
        ),
        ("same", vec![text("a")], vec![text("a")]),
        (
            "tightened",
            vec![optional("a")],
            vec![Argument::of::<bool>("a")],
        ),
    ];
    let signatures = signatures.into_iter().map(|(name, old, new)| {
        let arguments = pick(is_new, old, new).into_iter();
        arguments.fold(Prompt::builder(name), PromptBuilder::argument)
    });
    let named = Prompt::builder;
    let examples = |values: &[&str]| {
        let prompt = named("examples").argument(text("a"));
        values
            .iter()
            .fold(prompt, |prompt, value| prompt.example([("a", *value)]))
    };
    let others = [
        (named("gone"), named("new")),
        (
            named("old_name").description("Alike."),
            named("new_name").description("Alike."),
        ),
        (named("kept"), named("keeper").aliases(["kept"])),
        (named("alias").aliases(["short"]), named("alias")),
        (named("scope"), named("scope").scopes(["admin"])),
        (named("source").revision("1"), named("source").revision("2")),
        (
            named("worded").description("Old."),
            named("worded").description("New."),
        ),
        (examples(&["1", "2"]), examples(&["0", "1", "2"])),
    ];
    let all = signatures.chain(others.map(|(old, new)| pick(is_new, old, new)));
    all.map(|prompt| prompt.render(|_| "Text.")).collect()
}
