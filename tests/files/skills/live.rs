//! Skills that change on the disk.

use super::*;

#[tokio::test]
async fn a_skill_and_its_files_come_and_go() {
    let folder = Folder::with(&[]);
    let server = folder.server();
    let mut changes = server.changes().unwrap();
    let files = async || {
        entry(&server, "a").await["resources"]
            .as_array()
            .map_or(0, Vec::len)
    };

    folder.write("a/SKILL.md", skill("a", "user-invocable: false\n"));
    until(async || files().await == 1).await;
    let change = changes.next().await.unwrap();
    assert!(change.skills && !change.prompts);
    folder.write("a/docs/b.md", "B.");
    until(async || files().await == 2).await;
    assert!(changes.next().await.unwrap().skills);
    fs::remove_dir_all(folder.at("a")).unwrap();
    until(async || files().await == 0).await;
}

#[tokio::test]
async fn a_read_during_an_edit_matches_the_manifest() {
    let folder = Folder::with(&[("a/SKILL.md", &skill("a", "")), ("a/b.txt", "One.")]);
    let server = folder.server();
    for text in ["Two.", "Three."] {
        let before = entry(&server, "a").await["resources"][1]["digest"].take();
        folder.write("a/b.txt", text);
        let bytes = read(&server, "skill://a/b.txt").await;
        let after = entry(&server, "a").await["resources"][1]["digest"].take();
        assert!([before, after].contains(&digest(&bytes).into()));
        until(async || read(&server, "skill://a/b.txt").await == text.as_bytes()).await;
        verify(&server, &entry(&server, "a").await).await;
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_file_that_becomes_a_link_to_outside_is_not_read() {
    let outside = Folder::with(&[("secret", "Two.")]);
    let folder = Folder::with(&[("a/SKILL.md", &skill("a", "")), ("a/b.txt", "One.")]);
    let server = folder.server();
    fs::remove_file(folder.at("a/b.txt")).unwrap();
    folder.link("a/b.txt", outside.at("secret"));
    let reply = ask_for(&server, "resources/read", "skill://a/b.txt").await;
    assert_eq!(reply["error"]["code"], -32602, "{reply}");
}

#[tokio::test]
async fn a_broken_edit_keeps_the_last_good_text_with_the_files_as_they_are() {
    let good = skill("a", "") + "See [b](b.md).\n";
    let folder = Folder::with(&[("a/SKILL.md", &good), ("a/b.md", "B."), ("a/c.md", "One.")]);
    let server = folder.server();

    folder.write("a/SKILL.md", skill("Bad Name", ""));
    folder.until_found(&server, "last good version stays").await;
    folder.write("a/c.md", "Two.");
    fs::remove_file(folder.at("a/b.md")).unwrap();
    let files = async || uris(&entry(&server, "a").await["resources"]);
    until(async || files().await == ["a/SKILL.md", "a/c.md"]).await;
    assert_eq!(read(&server, "skill://a/SKILL.md").await, good.as_bytes());
    assert_eq!(read(&server, "skill://a/c.md").await, b"Two.");
    verify(&server, &entry(&server, "a").await).await;
}
