use crate::{Ended, Run, assert_has, fixture};

fn get(prompt: &str, answers: &[&str]) -> Ended {
    let answers = answers.iter().flat_map(|answer| ["--answer", answer]);
    fixture("asking", &["get", prompt]).args(answers).run()
}

#[test]
fn answers_are_read_as_arguments_are() {
    let answers = ["window.hours= 06", "window.levels=WARN, error", "brief=Yes"];
    assert_eq!(get("logs", &answers).ok(), "6 [Warn, Error] None true");
    assert_eq!(get("greet", &["name=42"]).ok(), "Hello, 42.");
}

#[test]
fn a_list_is_read_as_an_arguments_is() {
    for levels in [
        r#"["warn", "error"]"#,
        "['warn', 'error']",
        "warn,\r\nerror",
    ] {
        let levels = format!("window.levels={levels}");
        let logs = get("logs", &["window.hours=6", &levels, "brief=y"]);
        assert_eq!(logs.ok(), "6 [Warn, Error] None true");
    }
    let answers = [
        "visit=no",
        r#"roots=["file:///a", "file:///a,b"]"#,
        "model=Hi.",
    ];
    assert_eq!(get("others", &answers).ok(), "Declined file:///a,b Hi.");
}

#[test]
fn a_quoted_choice_is_not_cut_at_its_comma() {
    for (answer, expected) in [
        (r#"labels=["a, b"]"#, "[Both]"),
        ("labels=a, b", "[First, Second]"),
    ] {
        let ended = fixture("labelling", &["get", "labels", "--answer", answer]).run();
        assert_eq!(ended.ok(), expected);
    }
}

#[test]
fn urls_roots_and_sampling_can_be_scripted() {
    let answers = |visit| [visit, "roots=file:///a, file:///b", "model=Hi."];
    assert_eq!(
        get("others", &answers("visit=yes")).ok(),
        "Accepted(()) file:///b Hi."
    );
    assert_eq!(
        get("others", &answers("visit=no")).ok(),
        "Declined file:///b Hi."
    );
}

#[test]
fn without_answers_a_prompt_falls_back_or_names_them() {
    assert_eq!(get("greet", &[]).ok(), "Hello, stranger.");
    let parts = [
        "Which time window?",
        "--answer window.hours=VALUE",
        "from 1 to 48",
    ];
    assert_has(&get("logs", &[]).failed(1), &parts);
    assert_has(
        &get("logs", &["window.hours=1"]).failed(1),
        &["--answer brief=VALUE"],
    );
}

#[test]
fn bad_and_unused_answers_are_named() {
    let cases = [
        (
            "logs",
            "window.hours=49",
            "`window.hours` must be a whole number from 1 to 48",
        ),
        ("logs", "window.note=hi", "`window.hours` is required"),
        ("address", "ip=nowhere", "did not accept the answer to `ip`"),
        ("greet", "nmae=Ada", "the answer for `nmae` was not used"),
    ];
    for (prompt, answer, problem) in cases {
        assert_has(&get(prompt, &[answer]).failed(1), &[problem]);
    }
}

#[test]
fn a_question_can_be_declined() {
    let ended = fixture("asking", &["get", "greet", "--decline", "name"]).run();
    assert_has(&ended.failed(1), &["declined"]);
}
