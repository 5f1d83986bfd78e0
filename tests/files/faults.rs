//! Bad files, bad directories and limits.

use crate::*;

#[test]
fn a_directory_that_cannot_be_read_fails_the_build() {
    let folder = Folder::with(&[("file.md", "x")]);
    for path in ["missing", "file.md"] {
        let error = builder().directory(folder.at(path)).build().unwrap_err();
        assert!(error.to_string().contains(path), "{error}");
    }
}

#[tokio::test]
async fn a_bad_file_is_left_out_and_the_others_are_served() {
    let aliased = (1..12).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}, *a{0}]\n", n - 1));
    let aliased = format!("---\na0: &a0 x\n{}---\nx", aliased.collect::<String>());
    let folder = Folder::with(&[
        ("good.md", "x"),
        ("empty.md", " \n"),
        ("huge.md", &"x".repeat((4 << 20) + 1)),
        ("aliased.md", &aliased.replace("a11", "tags")),
        (
            "nested.md",
            &format!("---\ntags: {}\n---\nx", "[".repeat(9999)),
        ),
        (&("d/".repeat(33) + "deep.md"), "x"),
    ]);
    folder.write("latin.md", b"One\nCaf\xe9");
    folder.write("wide.md", b"-\0-\0-\0\n\0");
    let server = folder.server();
    assert_eq!(names(&server), ["good"]);
    let findings = folder.findings(&server).await;
    assert_has(&findings, &["empty.md:1", "no text"]);
    assert_has(&findings, &["huge.md", "4 MiB"]);
    assert_has(&findings, &["latin.md", "line 2 is not UTF-8"]);
    assert_has(&findings, &["32 folders deep"]);
    assert_has(&findings, &["wide.md", "UTF-16"]);
    assert_eq!(findings.len(), 7, "{findings:#?}");
}

#[tokio::test]
async fn a_file_that_the_servers_settings_refuse_is_left_out_too() {
    let folder = Folder::with(&[
        ("good.md", "---\ntags: [tool]\n---\nx"),
        ("no tool.md", "---\ntags: [tool]\n---\nx"),
        ("private.md", "---\nscopes: [admin]\n---\nx"),
    ]);
    let server = folder
        .builder()
        .tools("tool")
        .public_list()
        .build()
        .unwrap();
    assert_eq!(names(&with_scope(&server, "admin")), ["good"]);
    let findings = folder.findings(&server).await;
    assert_has(&findings, &["no tool.md", "a tool's name"]);
    assert_has(&findings, &["private.md", "public_list"]);
}

#[cfg(unix)]
#[test]
fn only_regular_files_are_opened() {
    let folder = Folder::with(&[("good.md", "x"), ("folder.md/inner.md", "x")]);
    let _socket = std::os::unix::net::UnixListener::bind(folder.at("socket.md")).unwrap();
    assert_eq!(names(&folder.server()), ["folder.md.inner", "good"]);
}

#[tokio::test]
async fn an_unknown_filter_or_test_is_refused_when_the_file_is_loaded() {
    let head = "---\ntemplate: jinja\narguments: [v]\n---\n";
    let load = |body: &str| Folder::with(&[("p.md", &format!("{head}{body}"))]);
    for (body, complaint) in [
        ("{{ v | shout }}", "no filter `shout`"),
        ("{{ v | map('shout') }}", "no filter `shout`"),
        ("{{ v is loud }}", "no test `loud`"),
        ("{{ v | reject('loud') }}", "no test `loud`"),
        ("{{ v | selectattr('a', 'loud') }}", "no test `loud`"),
    ] {
        let folder = load(body);
        let server = folder.server();
        assert_has(&folder.findings(&server).await, &["p.md:5:", complaint]);
        assert!(names(&server).is_empty(), "{body}");
    }
}

#[tokio::test]
async fn only_the_first_mistakes_of_a_template_are_reported() {
    let body: String = (0..30_000).map(|n| format!("{{{{ v{n} }}}}\n")).collect();
    let (folder, server) = serving(&format!("---\ntemplate: jinja\n---\n{body}"));
    let mut findings = folder.findings(&server).await;
    findings.retain(|finding| finding.contains("nothing supplies"));
    assert_has(&findings, &["p.md:4:", "`v0`"]);
    assert_eq!(findings.len(), 50);
}
