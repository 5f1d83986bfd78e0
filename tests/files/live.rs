//! Following changes on the disk.

use std::sync::Arc;

use mcp_prompt::{Prompt, Update};

use crate::*;

#[tokio::test]
async fn adding_editing_and_removing_show_and_subscribers_are_told() {
    let folder = Folder::with(&[("kept.md", "Kept.")]);
    let server = folder.server();
    let kept = server.prompt("kept").unwrap();
    let mut changes = server.changes().unwrap();

    folder.write("new/a.md", "One.");
    until_says(&server, "new.a", "One.").await;
    assert!(changes.next().await.unwrap().prompts);
    folder.write("new/a.md", "Two.");
    until_says(&server, "new.a", "Two.").await;
    assert!(changes.next().await.unwrap().prompts);
    fs::remove_dir_all(folder.at("new")).unwrap();
    until(async || names(&server) == ["kept"]).await;
    assert!(changes.next().await.unwrap().prompts);

    let is_same = Arc::ptr_eq(&kept, &server.prompt("kept").unwrap());
    assert!(is_same, "a file that did not change was read again");
}

#[cfg(unix)]
#[tokio::test]
async fn a_save_by_rename_shows_even_with_the_same_size_and_time() {
    let (folder, server) = serving("One.");
    let modified = folder.at("p.md").metadata().unwrap().modified().unwrap();
    folder.write(".p.tmp", "Two.");
    let saved = fs::File::open(folder.at(".p.tmp")).unwrap();
    saved.set_modified(modified).unwrap();
    fs::rename(folder.at(".p.tmp"), folder.at("p.md")).unwrap();
    until_says(&server, "p", "Two.").await;
}

#[cfg(unix)]
#[tokio::test]
async fn a_config_maps_swap_shows() {
    let folder = Folder::with(&[("..2026_01/a.md", "One."), ("..2026_01/git/b.md", "One.")]);
    folder.link("..data", "..2026_01");
    folder.link("a.md", "..data/a.md");
    folder.link("git", "..data/git");
    let server = folder.server();
    assert_eq!(names(&server), ["a", "git.b"]);

    folder.write("..2026_02/a.md", "Two.");
    folder.write("..2026_02/git/b.md", "Two.");
    folder.link("..data_tmp", "..2026_02");
    fs::rename(folder.at("..data_tmp"), folder.at("..data")).unwrap();
    fs::remove_dir_all(folder.at("..2026_01")).unwrap();
    until_says(&server, "a", "Two.").await;
    until_says(&server, "git.b", "Two.").await;
}

#[cfg(unix)]
#[tokio::test]
async fn the_directory_may_be_a_link_that_moves() {
    let folder = Folder::with(&[("v1/a.md", "One."), ("v2/a.md", "Two.")]);
    folder.link("current", "v1");
    let server = builder().directory(folder.at("current")).build().unwrap();
    folder.link("next", "v2");
    fs::rename(folder.at("next"), folder.at("current")).unwrap();
    until_says(&server, "a", "Two.").await;
}

#[tokio::test]
async fn an_edit_that_breaks_a_file_keeps_its_last_good_version() {
    let folder = Folder::with(&[("p.md", "Good."), ("other.md", "Other.")]);
    let server = folder.builder().public_list().build().unwrap();
    for (broken, cause) in [
        ("", "no text"),
        ("---\ndescript", "no closing"),
        ("---\ntags: [a\n---\nBad.", "not valid YAML"),
        ("---\nname: other\n---\nBad.", "also used"),
        ("---\nscopes: [a]\n---\nBad.", "public_list"),
    ] {
        folder.write("p.md", broken);
        folder.until_found(&server, cause).await;
        assert_eq!(text(&server, "p", &[]).await, "Good.");
        assert_eq!(text(&server, "other", &[]).await, "Other.");
    }
    folder.write("p.md", "Mended.");
    until_says(&server, "p", "Mended.").await;
    assert_eq!(folder.findings(&server).await, [""; 0]);
}

#[tokio::test]
async fn a_directory_that_goes_away_keeps_its_prompts_until_it_is_back() {
    let folder = Folder::with(&[("prompts/a.md", "One.")]);
    let server = builder().directory(folder.at("prompts")).build().unwrap();
    fs::rename(folder.at("prompts"), folder.at("away")).unwrap();
    folder.until_found(&server, "keeps its prompts").await;
    assert_eq!(text(&server, "a", &[]).await, "One.");

    folder.write("away/a.md", "Two.");
    fs::rename(folder.at("away"), folder.at("prompts")).unwrap();
    until_says(&server, "a", "Two.").await;
}

#[tokio::test]
async fn a_reload_leaves_the_programs_own_prompts_alone() {
    let folder = Folder::with(&[("a.md", "File."), ("b.md", "One.")]);
    let server = folder.server();
    let own = |name| Prompt::builder(name).render(|_| "Code.");
    let update = Update::new().replace(own("a")).add(own("c"));
    server.update(update).unwrap();

    fs::remove_file(folder.at("a.md")).unwrap();
    folder.write("c.md", "File.");
    folder.write("b.md", "Two.");
    until_says(&server, "b", "Two.").await;
    assert_eq!(text(&server, "a", &[]).await, "Code.");
    assert_eq!(text(&server, "c", &[]).await, "Code.");
}

#[tokio::test]
async fn a_reload_reuses_the_files_name_and_a_dropped_server_is_freed() {
    let folder = Folder::with(&[("p.md", "One.")]);
    let state = Arc::new(());
    let server = folder
        .builder()
        .shared_state(state.clone())
        .build()
        .unwrap();
    let file = |server: &Server| server.prompt("p").unwrap().location().file;
    let before = file(&server);
    folder.write("p.md", "Two.");
    until_says(&server, "p", "Two.").await;
    assert!(std::ptr::eq(before, file(&server)));

    drop(server);
    until(async || Arc::strong_count(&state) == 1).await;
}
