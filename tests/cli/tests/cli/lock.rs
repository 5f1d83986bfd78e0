use std::{fs, path::PathBuf};

use crate::{Ended, Run, assert_has, fixture};

pub struct Project {
    folder: tempfile::TempDir,
    pub file: PathBuf,
}

impl Project {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("prompts.lock");
        Self { folder, file }
    }

    pub fn locked(catalog: &str) -> Self {
        let project = Self::new();
        project.run(catalog, &["lock"]).ok();
        project
    }

    pub fn run(&self, catalog: &str, arguments: &[&str]) -> Ended {
        fixture(catalog, arguments).current_dir(&self.folder).run()
    }

    pub fn text(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }

    fn save(&self, text: impl AsRef<[u8]>) {
        fs::write(&self.file, text).unwrap();
    }
}

const CHECK: &[&str] = &["lock", "--check"];

#[test]
fn the_file_is_the_same_each_time_and_names_no_place() {
    let (first, second) = (Project::locked("hosts"), Project::locked("hosts"));
    assert_eq!(first.text(), second.text());
    assert!(!first.text().contains("fixture"));
    // The SHA-256 of `%PDF`, and not its base64.
    let blob =
        "bytes = 4\nhash = \"315d429b7714cedb6ad04ac31240145257692630457f3c88253c5beceac76027\"";
    assert_has(&first.text(), &["format = 1\n", blob]);
    assert!(!first.text().contains("JVBERg"));
    assert_eq!(
        first.run("hosts", CHECK).ok(),
        "prompts.lock is up to date.\n"
    );
    assert_eq!(fs::read_dir(&first.folder).unwrap().count(), 1);
}

#[test]
fn drift_fails_with_a_diff_until_it_is_accepted() {
    let project = Project::locked("plain");
    let original = project.text();
    project.save(original.replace("\ntext = \"hello\"", "\ntext = \"goodbye\""));
    let ended = project.run("plain", CHECK);
    assert_eq!(ended.status, 1);
    assert_has(
        &ended.stdout,
        &[
            "example 1 changed",
            "- goodbye\n    + hello\n",
            "0 breaking",
        ],
    );
    let report = project.run("plain", &["lock", "--check", "--json"]).json();
    assert_eq!(report["changes"][0]["prompt"], "echo");
    assert_eq!(report["changes"][0]["breaking"], false);
    assert_has(
        &project.run("plain", &["lock"]).ok(),
        &["+ hello", "Wrote prompts.lock"],
    );
    assert_eq!(project.text(), original);
}

#[test]
fn crlf_and_a_byte_order_mark_compare_equal_and_stay() {
    let project = Project::locked("hosts");
    let saved = format!("\u{feff}{}", project.text().replace('\n', "\r\n"));
    project.save(&saved);
    project.run("hosts", CHECK).ok();
    project.run("hosts", &["lock"]).ok();
    assert_eq!(project.text(), saved);
}

#[test]
fn hidden_prompts_are_locked() {
    let project = Project::new();
    let ended = project.run("guarded", &["lock"]);
    assert_has(
        &ended.stderr,
        &[
            "scoped: example 1 ran for a stand-in",
            "personal: example 1",
        ],
    );
    let texts = [
        "Scoped text.",
        "Invisible text.",
        "Filtered text.",
        "Hello, example.",
    ];
    assert_has(&project.text(), &texts);
    assert_eq!(project.text().matches("stand_in_caller = true").count(), 2);

    let mut lock = fixture("guarded", &["lock"]);
    lock.current_dir(&project.folder)
        .env("CALLER", "ada")
        .run()
        .ok();
    assert_has(&project.text(), &["Hello, ada."]);
    assert!(!project.text().contains("stand_in_caller"));
}

#[test]
fn questions_are_locked_with_any_text_that_needs_no_answer() {
    let project = Project::locked("asking");
    let parts = [
        "asks.window",
        "Which time window?",
        "asks.name",
        "Hello, stranger.",
    ];
    assert_has(&project.text(), &parts);
    assert_has(
        &project.run("asking", CHECK).stderr,
        &["asks `window`", "2 prompts without an example"],
    );
}

#[test]
fn a_failing_example_leaves_the_file() {
    let project = Project::locked("plain");
    let before = project.text();
    assert_has(
        &project.run("failing", &["lock"]).failed(1),
        &["fixture.rs:", "the disk is gone"],
    );
    assert_eq!(project.text(), before);
}

#[test]
fn a_newer_format_or_another_file_is_left() {
    let project = Project::new();
    let cases = [
        (
            "# Later.\nformat = 2\nnot { toml",
            "prompts.lock:2: format 2 is newer",
        ),
        ("[package]\nname = \"mine\"\n", "prompts.lock:1: "),
    ];
    for (text, refusal) in cases {
        project.save(text);
        assert_has(&project.run("plain", &["lock"]).failed(1), &[refusal]);
        assert_has(&project.run("plain", CHECK).failed(1), &[refusal]);
        assert_eq!(project.text(), text);
    }
}

#[test]
fn damage_is_reported_at_its_line_and_lock_repairs_it() {
    let project = Project::locked("hosts");
    let original = project.text();
    let damage = [
        "<<<<<<< HEAD",
        "colour = 1",
        "is_tool = 3",
        "title = \"open",
        "meta = '{'",
        "title = [1]",
    ];
    for bad in damage {
        let mut lines: Vec<_> = original.lines().collect();
        let at = lines
            .iter()
            .position(|line| *line == "[prompts.hard]")
            .unwrap()
            + 1;
        lines.insert(at, bad);
        project.save(lines.join("\n"));
        let place = format!("prompts.lock:{}: ", at + 1);
        assert_has(&project.run("hosts", CHECK).failed(1), &[&place]);
        assert_has(
            &project.run("hosts", &["lock"]).stderr,
            &["damaged", &place],
        );
        assert_eq!(project.text(), original);
    }
}

#[test]
fn a_missing_file_or_folder_is_named() {
    let project = Project::new();
    assert_has(
        &project.run("plain", CHECK).failed(1),
        &["prompts.lock does not exist"],
    );
    let ended = project.run("plain", &["lock", "--path", "absent/a.lock"]);
    assert_has(&ended.failed(1), &["cannot write absent/a.lock"]);
}

#[test]
fn any_text_reads_back_and_none_is_invisible() {
    let project = Project::locked("noise");
    let text = project.text();
    let is_unseen =
        |c: char| (c.is_control() && c != '\n') || "\u{feff}\u{202e}\u{e0041}".contains(c);
    assert!(!text.contains(is_unseen));
    project.run("noise", CHECK).ok();
    project.save(text.replace('\n', "\r\n"));
    project.run("noise", CHECK).ok();
}

#[test]
fn random_damage_is_read_or_refused_at_a_line() {
    use mcp_prompt::__private::parse_lock;

    let original = Project::locked("before").text().into_bytes();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut bytes = original.clone();
        let at = random.usize(..bytes.len());
        match random.u8(..3) {
            0 => bytes.truncate(at),
            1 => bytes[at] = random.u8(..),
            _ => _ = bytes.remove(at),
        }
        match parse_lock(&bytes, &original) {
            Ok(text) => assert_eq!(parse_lock(text.as_bytes(), &bytes).unwrap(), text),
            Err((line, _)) => assert!((1..=bytes.split(|&b| b == b'\n').count()).contains(&line)),
        }
    }
}

/// The files in `locks` were written by the first release, and are never written again.
#[test]
fn files_of_the_first_release_show_no_change() {
    for catalog in ["asking", "before", "guarded", "hosts", "limited"] {
        let path = format!("{}/locks/{catalog}.lock", env!("CARGO_MANIFEST_DIR"));
        fixture(catalog, CHECK).args(["--path", &path]).run().ok();
    }
}

#[test]
fn a_new_limit_in_a_json_argument_is_a_change() {
    let project = Project::locked("limited");
    let path = project.folder.path().join("prompts.lock");
    let unlimited = fs::read_to_string(&path)
        .unwrap()
        .replace(r#""maximum":72,"#, "");
    fs::write(&path, unlimited).unwrap();
    let ended = project.run("limited", CHECK);
    assert_eq!(ended.status, 1);
    assert_has(
        &(ended.stdout + &ended.stderr),
        &["the schema of `window` changed"],
    );
}

#[test]
fn each_prompt_whose_text_is_not_locked_is_named() {
    let notes = Project::new().run("plain", &["lock"]).stderr;
    assert_has(&notes, &["note: count: it has no example", "note: wait: "]);
    assert!(!notes.contains("echo"), "{notes}");
}

#[cfg(unix)]
#[test]
fn the_next_lock_removes_what_a_killed_one_left() {
    let project = Project::locked("plain");
    fs::write(project.folder.path().join(".prompts.lock.backup"), "Mine.").unwrap();
    let files = || fs::read_dir(&project.folder).unwrap().count();
    // The limit on a file's size kills it with a signal, half way through writing.
    let script = r#"ulimit -c 0; ulimit -f 1; exec "$0" lock"#;
    let mut killed = crate::program("sh", &["-c", script, env!("CARGO_BIN_EXE_cli-fixture")]);
    let killed = killed.env("CATALOG", "before").current_dir(&project.folder);
    assert_eq!(killed.output().unwrap().status.code(), None);
    assert_eq!(files(), 3);
    assert_has(&project.run("plain", &["lock"]).ok(), &["up to date"]);
    assert_eq!(files(), 2);
}

#[test]
fn several_locks_at_once_all_succeed() {
    let project = Project::new();
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| project.run("before", &["lock"]).ok());
        }
    });
    project.run("before", CHECK).ok();
    assert_eq!(fs::read_dir(&project.folder).unwrap().count(), 1);
}

#[test]
fn an_edit_to_an_included_file_is_a_change() {
    let project = Project::locked("draft");
    project.run("draft", CHECK).ok();
    let ended = project.run("edited", CHECK);
    assert_eq!(ended.status, 1);
    assert_has(&ended.stdout, &["an included file changed", "1 change,"]);
}

#[test]
fn a_file_without_included_hashes_shows_no_change_until_lock_adds_them() {
    let project = Project::locked("draft");
    let whole = project.text();
    let lines = whole
        .lines()
        .filter(|line| !line.starts_with("included_hash"));
    project.save(lines.collect::<Vec<_>>().join("\n"));
    let ended = project.run("draft", CHECK);
    assert_has(&ended.stderr, &["rules: its included files are not locked"]);
    ended.ok();
    project.run("draft", &["lock"]).ok();
    assert_eq!(project.text(), whole);
}
