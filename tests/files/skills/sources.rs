//! Where skills come from, and their other life as prompts.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use mcp_prompt::{Argument, Prompt, State, prompt};

use super::*;

mcp_prompt::skill!("docs/skills/on-call");

/// Counts: "one",
/// two.
#[prompt(skill)]
fn daily_report(count: State<AtomicU32>, who: Option<Principal>, day: Option<&str>) -> String {
    let who = who.as_ref().map_or("nobody", Principal::subject);
    let day = day.unwrap_or("today");
    format!("{} for {who} {day}", count.fetch_add(1, Relaxed))
}

fn compiled() -> ServerBuilder {
    let builder = Server::builder("test", "1").module(module_path!());
    builder.state(AtomicU32::new(0))
}

#[tokio::test]
async fn an_embedded_skill_is_the_same_as_its_folder_read_at_run_time() {
    let embedded = compiled().build().unwrap();
    let on_disk = builder().directory("docs/skills").build().unwrap();
    let own = entry(&embedded, "on-call").await;
    assert_eq!(own, entry(&on_disk, "on-call").await);
    verify(&embedded, &own).await;

    let said = text(&embedded, "on-call", &[("input", "db-2")]).await;
    assert_eq!(said, text(&on_disk, "on-call", &[("input", "db-2")]).await);
    let ending = "\n- skill://on-call/references/runbook.md\n\ndb-2";
    assert!(
        said.starts_with("# On call") && said.ends_with(ending),
        "{said}"
    );
}

#[tokio::test]
async fn an_embedded_skill_reports_a_file_that_was_added_after_the_build() {
    let main = "---\nname: late\ndescription: Late.\n---\nText.";
    let folder = Folder::with(&[("SKILL.md", main), ("added.md", "x"), (".env", "x")]);
    // What `skill!` expands to, for a build from before `added.md` existed.
    let source = folder.path().to_str().unwrap();
    let files = [("SKILL.md", main.as_bytes())];
    let stale = mcp_prompt::__private::embedded_skill("late", source, module_path!(), &files, &[]);
    let findings = folder
        .findings(&builder().prompt(stale).build().unwrap())
        .await;
    assert_has(&findings, &["late/SKILL.md", "`added.md` was added"]);
    assert_eq!(findings.len(), 1);
}

#[tokio::test]
async fn a_function_makes_its_text_for_each_reader() {
    let server = compiled().build().unwrap();
    let entry = entry(&server, "daily-report").await;
    assert_eq!(entry["resources"], "dynamic");
    let uri = "skill://daily-report/SKILL.md";
    assert!(
        read(&server, uri)
            .await
            .ends_with(b"---\n\n0 for nobody today\n")
    );
    let second = read(&with_scope(&server, "any"), uri).await;
    assert!(second.ends_with(b"1 for ada today\n"));

    // Read as a file, it has the front matter of its entry.
    let copy = Folder::with(&[]);
    copy.write("a/SKILL.md", second);
    let parsed = super::entry(&copy.server(), "daily-report").await;
    assert_eq!(parsed["frontmatter"], entry["frontmatter"]);
    let children = ask_for(&server, "resources/directory/read", "skill://daily-report").await;
    assert_eq!(
        uris(&children["result"]["resources"]),
        ["daily-report/SKILL.md"]
    );
}

#[test]
fn a_function_that_is_no_valid_skill_fails_the_build() {
    let bad = Prompt::builder("Bad").argument(Argument::new("id")).skill();
    let error = builder().prompt(bad.render(|_| "")).build().unwrap_err();
    for part in [
        "its name must",
        "its description is empty",
        "give `id` a default",
    ] {
        assert!(error.to_string().contains(part), "{error}");
    }
}

#[tokio::test]
async fn a_file_cannot_take_a_functions_uri() {
    let folder = Folder::with(&[("a/SKILL.md", &skill("daily-report", "")), ("b.md", "B.")]);
    let server = compiled().directory(folder.path()).build().unwrap();
    assert_eq!(entry(&server, "daily-report").await["resources"], "dynamic");
    assert_eq!(names(&server), ["b", "daily_report", "on-call"]);
    assert_has(
        &folder.findings(&server).await,
        &["a/SKILL.md", "also used"],
    );
}

#[tokio::test]
async fn a_folder_that_is_no_valid_skill_is_only_a_prompt() {
    let long = format!("---\nname: a\ndescription: {}\n---\nx", "d".repeat(1025));
    for (main, line, cause) in [
        ("Only text.", 1, "`name` is missing"),
        (&skill("a--b", ""), 2, "single hyphens"),
        (&skill("123", ""), 2, "put it in quotes"),
        (&long, 3, "1025 characters"),
        (&skill("a", "license: See: LICENSE\n"), 4, "not valid YAML"),
        (
            &(skill("a", "") + "[x](docs/gide.md#top)"),
            6,
            "`docs/guide.md`?",
        ),
        (
            &(skill("a", "") + "![x][r]\n\n[r]: .env"),
            6,
            "no file `.env`",
        ),
    ] {
        let folder = Folder::with(&[
            ("a/SKILL.md", main),
            ("a/docs/guide.md", ""),
            ("a/.env", ""),
        ]);
        let server = folder.server();
        assert!(listed(&server).await.is_empty() && names(&server).len() == 1);
        let place = format!("a/SKILL.md:{line}");
        assert_has(
            &folder.findings(&server).await,
            &[&place, cause, "only as a prompt"],
        );
    }
}

#[tokio::test]
async fn only_links_to_files_of_the_skill_are_checked() {
    let links =
        "[a](./docs/a%20b.md#x) [b](<docs/a b.md> \"T\") [c](docs/) [d](https://example.com/x.md)
[e](#top) [f](../other/SKILL.md) [g](url) [g](wiki/page) <a@example.com> `[h](gone.md)`\n\n```\n[i](gone.md)\n```";
    let folder = Folder::with(&[
        ("a/SKILL.md", &(skill("a", "") + links)),
        ("a/docs/a b.md", ""),
    ]);
    assert_eq!(listed(&folder.server()).await, ["a/SKILL.md"]);
}

#[tokio::test]
async fn a_skill_may_reach_the_limits_but_not_pass_them() {
    let main = skill("a", "");
    let folder = Folder::with(&[("a/SKILL.md", &main)]);
    (0..510).for_each(|number| folder.write(&format!("a/{number}"), ""));
    let large = fs::File::create(folder.at("a/large")).unwrap();
    large.set_len((16 << 20) - main.len() as u64).unwrap();
    assert_eq!(listed(&folder.server()).await.len(), 1);

    folder.write("a/more", "x");
    let findings = folder.findings(&folder.server()).await;
    assert_has(&findings, &["513 files"]);
    assert_has(&findings, &["16 MiB"]);
}

#[tokio::test]
async fn user_invocable_false_turns_the_prompt_off() {
    let folder = Folder::with(&[("a/SKILL.md", &skill("a", "user-invocable: false\n"))]);
    let server = folder.builder().public_list().build().unwrap();
    assert_eq!(listed(&server).await, ["a/SKILL.md"]);
    assert!(names(&server).is_empty() && server.get("a", []).await.is_err());
    assert_eq!(server.page(None).unwrap().prompts().count(), 0);
}

#[test]
fn the_command_line_lists_shows_and_locks_skills() {
    let main = skill("a", "user-invocable: false\n");
    let folder = Folder::with(&[("p/a/SKILL.md", &main), ("p/a/b.md", "One.")]);
    assert!(folder.run("--directory p list").1.contains("(skill only)"));
    let list: Value = serde_json::from_str(&folder.run("--directory p list --json").1).unwrap();
    assert_eq!(list["prompts"], json!([]));
    assert_eq!(uris(&list["skills"]), ["a/SKILL.md"]);
    assert!(
        folder
            .run("--directory p show a")
            .1
            .contains("skill://a/b.md")
    );

    assert!(folder.run("--directory p lock").0 && folder.run("--directory p lock --check").0);
    folder.write("p/a/b.md", "Two.");
    let (is_same, said, complaint) = folder.run("--directory p lock --check");
    assert!(!is_same && (said + &complaint).contains("the file `b.md` changed"));
}
