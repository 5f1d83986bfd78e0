//! Which files are prompts, and what they are called.

use mcp_prompt::{Prompt, Wording};

use crate::*;

#[test]
fn each_markdown_file_is_named_for_its_path() {
    let folder = Folder::with(&[
        ("review.md", "x"),
        ("git/commit.md", "x"),
        ("a/b/c/plan.prompt.md", "x"),
        ("LOUD.MD", "x"),
        ("README.md", "x"),
        ("git/ReadMe.md", "x"),
        (".draft.md", "x"),
        (".git/notes.md", "x"),
        ("notes.txt", "x"),
        ("review.md~", "x"),
    ]);
    let expected = ["LOUD", "a.b.c.plan", "git.commit", "review"];
    assert_eq!(names(&folder.server()), expected);
}

#[test]
fn the_directory_itself_may_be_hidden() {
    let folder = Folder::with(&[(".claude/review.md", "x")]);
    let server = builder().directory(folder.at(".claude")).build().unwrap();
    assert_eq!(names(&server), ["review"]);
}

#[tokio::test]
async fn a_pattern_or_a_skill_is_one_prompt() {
    let folder = Folder::with(&[
        ("fabric/summarize/system.md", "# Summarize\n"),
        ("fabric/summarize/user.md", "INPUT:\n"),
        ("fabric/summarize/more/notes.md", "x"),
        ("plain/system.md", "Only this.\n"),
        ("plain/user.md", ""),
        ("on-call/SKILL.md", "Page someone."),
        ("on-call/references/rota.md", "x"),
    ]);
    let server = folder.server();
    assert_eq!(names(&server), ["fabric.summarize", "on-call", "plain"]);
    let summary = text(&server, "fabric.summarize", &[("input", "A talk.")]).await;
    assert_eq!(summary, "# Summarize\n\nINPUT:\n\nA talk.");
    assert_eq!(text(&server, "plain", &[]).await, "Only this.");
}

#[test]
fn a_pattern_at_the_top_hides_no_other_prompt() {
    let folder = Folder::with(&[("p/system.md", "x"), ("p/user.md", "y"), ("p/z.md", "z")]);
    let server = builder().directory(folder.at("p")).build().unwrap();
    assert_eq!(names(&server), ["p", "z"]);
}

#[test]
fn a_name_replaces_the_last_part_or_is_the_title() {
    let folder = Folder::with(&[
        ("git/a.md", "---\nname: save_v1.2-x\n---\nx"),
        ("git/b.md", "---\nname: Écrire un commit\n---\nx"),
    ]);
    let server = folder.server();
    assert_eq!(names(&server), ["git.b", "git.save_v1.2-x"]);
    let titled = server.prompt("git.b").unwrap();
    assert_eq!(titled.title(), Some("Écrire un commit"));
}

#[tokio::test]
async fn of_two_files_with_a_name_the_one_that_has_it_on_disk_keeps_it() {
    let folder = Folder::with(&[
        ("a.md", "---\nname: review\n---\nClaimed."),
        ("b.md", "---\naliases: [review]\n---\nAliased."),
        ("review.md", "On disk."),
    ]);
    let server = folder.server();
    assert_eq!(names(&server), ["review"]);
    assert_eq!(text(&server, "review", &[]).await, "On disk.");
    let findings = folder.findings(&server).await;
    assert_has(&findings, &["a.md:1", "also used at review.md:1"]);
    assert_has(&findings, &["b.md:1", "also used at review.md:1"]);
}

#[tokio::test]
async fn a_later_directory_overrides_an_earlier_one_while_it_has_the_file() {
    let team = Folder::with(&[("a.md", "Team."), ("b.md", "Team.")]);
    let mine = Folder::with(&[("a.md", "Mine.")]);
    let server = team.builder().directory(mine.path()).build().unwrap();
    assert_eq!(text(&server, "a", &[]).await, "Mine.");
    assert_eq!(text(&server, "b", &[]).await, "Team.");
    assert_eq!(team.findings(&server).await, [""; 0]);

    fs::remove_file(mine.at("a.md")).unwrap();
    until_says(&server, "a", "Team.").await;
}

#[tokio::test]
async fn a_file_cannot_take_a_name_of_the_programs() {
    let folder = Folder::with(&[("a.md", "File."), ("old.md", "File."), ("z.md", "File.")]);
    let own = Prompt::builder("a").aliases(["old"]).render(|_| "Code.");
    let server = folder.builder().prompt(own).build().unwrap();
    assert_eq!(names(&server), ["a", "z"]);
    assert_eq!(text(&server, "a", &[]).await, "Code.");
    assert_eq!(text(&server, "old", &[]).await, "Code.");
    assert_has(&folder.findings(&server).await, &["a.md:1", "names.rs"]);
}

#[test]
fn a_description_falls_back_to_the_first_heading_or_line() {
    let long = "word ".repeat(100);
    let described = |text| {
        let prompt = serving(text).1.prompt("p").unwrap();
        prompt.description().unwrap().to_owned()
    };
    assert_eq!(described("---\ndescription: Mine\n---\n# No"), "Mine");
    assert_eq!(described("\n\n## Review code\n\nMore."), "Review code");
    assert_eq!(
        described("<!-- lint -->\nJust a line.\nMore."),
        "Just a line."
    );
    let cut = described(&long);
    assert!(
        cut.ends_with("word…") && cut.chars().count() <= 120,
        "{cut}"
    );
}

#[test]
fn a_file_can_be_reworded() {
    let folder = Folder::with(&[("a.md", "x")]);
    let server = folder
        .builder()
        .reword("a", Wording::new().title("Ours"))
        .build();
    assert_eq!(server.unwrap().prompt("a").unwrap().title(), Some("Ours"));
}

#[cfg(unix)]
#[tokio::test]
async fn links_are_followed_only_inside_the_directory() {
    let outside = Folder::with(&[("secret.md", "Secret.")]);
    let folder = Folder::with(&[("real/a.md", "Inside."), (".shared/b.md", "Shared.")]);
    folder.link("file.md", "real/a.md");
    folder.link("shared.md", ".shared/b.md");
    folder.link("folder", "real");
    folder.link("real/loop", "..");
    folder.link("out.md", outside.at("secret.md"));
    folder.link("away", outside.path());
    folder.link("dangling.md", "nothing.md");
    let server = folder.server();
    assert_eq!(names(&server), ["file", "folder.a", "real.a", "shared"]);
    let findings = folder.findings(&server).await;
    assert_has(&findings, &["out.md", "outside the directory"]);
    assert_has(&findings, &["dangling.md", "links to nothing"]);
}
