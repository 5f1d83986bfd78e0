use std::fmt::Write;

use mcp_prompt::{Prompt, Server};

use crate::{Run, assert_has, generated, lock::Project};

fn server(catalog: &str) -> Server {
    let builder = Server::builder("in-process", "9").without_registered();
    builder
        .prompts(generated::catalog(catalog).unwrap())
        .build()
        .unwrap()
}

#[test]
fn each_change_is_called_breaking_or_not() {
    let ended = Project::locked("before").run("after", &["lock", "--check", "--json"]);
    assert_eq!(ended.status, 1);
    let report = ended.json();
    let changes = |is_breaking: bool| {
        let all = report["changes"].as_array().unwrap().iter();
        let line = |one: &serde_json::Value| {
            ["prompt", "change"]
                .map(|key| one[key].as_str().unwrap())
                .join(": ")
        };
        all.filter(|one| one["breaking"] == is_breaking)
            .map(line)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        changes(true),
        [
            "added_first: the argument `b` was added before others, which moves them",
            "added_required: the required argument `a` was added",
            "alias: the alias `short` was removed",
            "choices: `c` no longer takes `y`",
            "dropped: the argument `b` was removed",
            "gone: removed",
            "json: the schema of `j` changed",
            "length: `a` was narrowed: its limit on characters went from none to 5",
            "old_name: renamed to `new_name`",
            "range: `n` was narrowed: its least value went from 1 to 2",
            "relabelled: the argument `a` was renamed to `b`",
            "reordered: the arguments were reordered",
            "scope: now needs the scope `admin`",
            "tightened: `a` is now required",
            "tightened: the type of `a` changed from text to true or false",
        ]
    );
    assert_eq!(
        changes(false),
        [
            "added_last: the optional argument `b` was added",
            "choices: `c` now takes `z`",
            "default: the default of `n` changed from 1 to 2",
            "examples: example 1 was added",
            "kept: renamed to `keeper`, with this name as an alias",
            "kept: the alias `kept` was added",
            "loosened: `n` is now optional",
            "loosened: the type of `n` changed from whole number to text",
            "loosened: `n` was widened: its least value went from 0 to none",
            "loosened: `n` was widened: its greatest value went from 4294967295 to none",
            "new: added",
            "range: `n` was widened: its greatest value went from 9 to 10",
            "source: the source or template changed",
            "worded: the description changed",
        ]
    );
}

#[test]
fn a_plain_test_checks_the_lock_in_one_line() {
    server("before").assert_locked(&Project::locked("before").file);
}

#[test]
#[should_panic(expected = "breaking:   removed")]
fn the_assertion_panics_with_the_report() {
    server("after").assert_locked(&Project::locked("before").file);
}

#[tokio::test]
async fn both_forms_work_inside_a_runtime() {
    let project = Project::locked("before");
    server("before").assert_locked(&project.file);
    let error = server("after").check_lock(&project.file).await.unwrap_err();
    assert_has(&error.to_string(), &["- Old.\n    + New.", "15 breaking"]);
}

/// Comparing every removed prompt with every added one takes minutes at this size.
#[cfg(unix)]
#[test]
fn many_renames_fit_in_a_cap_on_processor_time() {
    let project = Project::locked("plain");
    let mut old = "format = 1\n".to_owned();
    for number in 0..generated::MANY {
        // In another order than the new names, or a search would find each match first.
        let name = generated::MANY - number;
        writeln!(
            old,
            "[prompts.old_{name}]\ndescription = 'Number {number}.'"
        )
        .unwrap();
    }
    std::fs::write(&project.file, old).unwrap();
    let script =
        r#"ulimit -c 0; ulimit -d 1048576; ulimit -t 30; exec "$0" lock --check --path "$1""#;
    let mut check = crate::program("sh", &["-c", script, env!("CARGO_BIN_EXE_cli-fixture")]);
    let report = check.arg(&project.file).env("CATALOG", "many").run().stdout;
    assert_eq!(report.matches("renamed to").count(), generated::MANY);
    assert_has(&report, &["old_99923\n  breaking:   renamed to `new_77`"]);
}

#[tokio::test]
async fn an_alias_outranks_a_likeness_as_a_sign_of_a_rename() {
    let project = Project::locked("plain");
    let old = "format = 1\nprompts.a.description = 'Alike.'\nprompts.b.description = 'Alike.'";
    std::fs::write(&project.file, old).unwrap();
    let renamed = Prompt::builder("c").description("Alike.").aliases(["b"]);
    let builder = Server::builder("in-process", "9").without_registered();
    let server = builder
        .prompts([renamed.render(|_| "Text.")])
        .build()
        .unwrap();
    let report = server
        .check_lock(&project.file)
        .await
        .unwrap_err()
        .to_string();
    assert_has(
        &report,
        &[
            "a\n  breaking:   removed",
            "b\n  compatible: renamed to `c`",
        ],
    );
}
