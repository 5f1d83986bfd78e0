//! What each method gives.

use std::sync::{Arc, Mutex};

use super::*;

fn billing() -> Folder {
    let more = "license: MIT\nmetadata:\n  version: \"1.0\"\n  level: &n 0x2\n  again: *n\n  ratio: 1.5\n  none:\nallowed-tools: [Read]\n";
    let main = format!("\u{feff}{}", skill("refunds", more).replace('\n', "\r\n"));
    let folder = Folder::with(&[
        ("acme/billing/folder/SKILL.md", &main),
        ("acme/billing/folder/docs/a b#1%.md", "Café\r\n"),
        ("acme/billing/folder/docs/eu/vat.md", ""),
        ("acme/billing/folder/.env", "SECRET=1"),
        ("acme/billing/folder/.git/config", "SECRET=1"),
        ("acme/notes.md", "SECRET"),
        ("zeta/SKILL.md", &skill("zeta", "")),
    ]);
    folder.write("acme/billing/folder/logo.png", b"\x89PNG\0\xff");
    folder
}

const ROOT: &str = "skill://acme/billing/refunds";

#[tokio::test]
async fn an_entry_has_the_front_matter_and_a_true_manifest() {
    let folder = billing();
    let server = folder.server();
    let entry = entry(&server, "acme/billing/refunds").await;
    let front = json!({
        "name": "refunds",
        "description": "About refunds.",
        "license": "MIT",
        "metadata": {"version": "1.0", "level": 2, "again": 2, "ratio": 1.5, "none": null},
        "allowed-tools": ["Read"],
    });
    assert_eq!(entry["frontmatter"], front);
    let files = [
        "SKILL.md",
        "docs/a%20b%231%25.md",
        "docs/eu/vat.md",
        "logo.png",
    ];
    let files = files.map(|path| format!("acme/billing/refunds/{path}"));
    assert_eq!(uris(&entry["resources"]), files);
    verify(&server, &entry).await;
    let on_disk = fs::read(folder.at("acme/billing/folder/SKILL.md")).unwrap();
    assert_eq!(read(&server, &format!("{ROOT}/SKILL.md")).await, on_disk);

    let list = ask(&server, "skills/list", json!({})).await["result"].take();
    assert_eq!(list["skills"][0], entry);
    let fields = ["resultType", "ttlMs", "cacheScope"].map(|field| list[field].clone());
    assert_eq!(fields, [json!("complete"), json!(0), json!("private")]);
}

#[tokio::test]
async fn lists_come_in_pages() {
    let folder = billing();
    let server = folder.builder().page_size(1).build().unwrap();
    for (method, field, expected) in [
        ("skills/list", "skills", 2),
        ("resources/list", "resources", 2),
        ("resources/directory/read", "resources", 3),
    ] {
        let (mut params, mut found) = (json!({"uri": ROOT}), Vec::new());
        while found.is_empty() || params["cursor"].is_string() {
            let page = ask(&server, method, params.clone()).await["result"].take();
            assert_eq!(uris(&page[field]).len(), 1);
            found.extend(uris(&page[field]));
            params["cursor"] = page["nextCursor"].clone();
        }
        assert_eq!(found.len(), expected, "{found:?}");
        params["cursor"] = "?".into();
        assert_eq!(ask(&server, method, params).await["error"]["code"], -32602);
    }
}

#[tokio::test]
async fn a_directory_lists_its_direct_children() {
    let folder = billing();
    let server = folder.server();
    let children = async |uri: &str| {
        ask_for(&server, "resources/directory/read", uri).await["result"]["resources"].take()
    };
    let docs = json!([
        {"uri": format!("{ROOT}/docs/a%20b%231%25.md"), "name": "a b#1%.md", "mimeType": "text/markdown", "size": 7},
        {"uri": format!("{ROOT}/docs/eu"), "name": "eu", "mimeType": "inode/directory"},
    ]);
    assert_eq!(children(&format!("{ROOT}/docs")).await, docs);
    assert_eq!(children(ROOT).await[2]["mimeType"], "image/png");
    assert_eq!(uris(&children("skill://acme").await), ["acme/billing"]);
    for uri in [
        "skill://zeta/SKILL.md",
        "skill://ze",
        "skill://",
        "skill:",
        "",
    ] {
        assert_eq!(children(uri).await, Value::Null, "{uri}");
    }
}

#[tokio::test]
async fn an_empty_folder_is_listed_and_has_no_children() {
    let folder = Folder::with(&[
        ("s/SKILL.md", &skill("s", "")),
        ("s/kept/.gitkeep", ""),
        (
            "s/above/inner/SKILL.md",
            &skill("inner", "scopes: [admin]\n"),
        ),
        ("s/above/inner/secret/.gitkeep", ""),
    ]);
    std::fs::create_dir_all(folder.at("s/out/a b")).unwrap();
    let server = folder
        .server()
        .with_caller(mcp_prompt::Principal::new("guest"));
    let read = async |path: &str| {
        ask_for(
            &server,
            "resources/directory/read",
            &format!("skill://{path}"),
        )
        .await
    };
    for (path, children) in [
        ("s", &["s/SKILL.md", "s/kept", "s/out"][..]),
        ("s/kept", &[]),
        ("s/out", &["s/out/a%20b"]),
        ("s/out/a%20b", &[]),
    ] {
        assert_eq!(uris(&read(path).await["result"]["resources"]), children);
    }
    for path in ["s/kept/", "s/kep", "s/above", "s/above/inner/secret"] {
        assert_eq!(read(path).await["error"]["code"], -32602, "{path}");
    }
}

mcp_prompt::skill!("tests/files/skills/bare");

#[tokio::test]
async fn an_embedded_skill_keeps_its_empty_folders() {
    let builder = Server::builder("test", "1").module(module_path!());
    let server = builder.build().unwrap();
    for (uri, children) in [
        ("skill://bare/out", &["bare/out/a"][..]),
        ("skill://bare/out/a", &[]),
    ] {
        let reply = ask_for(&server, "resources/directory/read", uri).await;
        assert_eq!(uris(&reply["result"]["resources"]), children);
    }
}

#[tokio::test]
async fn no_uri_reads_outside_a_manifest() {
    let folder = billing();
    #[cfg(unix)]
    {
        folder.link("acme/billing/folder/env.txt", ".env");
        folder.link("acme/billing/folder/git", ".git");
    }
    let server = folder.server();
    let outside = folder.at("acme/notes.md").display().to_string();
    let paths = [
        ".env",
        "%2eenv",
        "env.txt",
        "git/config",
        "docs/../.env",
        "../../notes.md",
        "%2e%2e/%2e%2e/notes.md",
        "..\\..\\notes.md",
        "SKILL.md\0",
        "/SKILL.md",
        &outside,
        &"a/".repeat(100_000),
    ];
    let uris = paths.iter().map(|path| format!("{ROOT}/{path}"));
    for uri in uris.chain([format!("file://{outside}"), "skill://acme/notes.md".into()]) {
        for method in ["resources/read", "resources/directory/read", "skills/get"] {
            let reply = ask_for(&server, method, &uri).await;
            assert_eq!(reply["error"]["code"], -32602, "{method} {uri}");
        }
    }
}

#[tokio::test]
async fn only_a_server_that_may_have_skills_declares_them() {
    let capabilities = async |server: &Server| {
        ask(server, "server/discover", json!({})).await["result"]["capabilities"].take()
    };
    let empty = Folder::with(&[]);
    let declared = capabilities(&empty.server()).await;
    let extension = json!({"io.modelcontextprotocol/skills": {"directoryRead": true}});
    assert_eq!(declared["extensions"], extension);
    assert_eq!(declared["resources"], json!({"listChanged": true}));

    let plain = builder().build().unwrap();
    let declared = capabilities(&plain).await;
    assert!(declared["extensions"].is_null() && declared["resources"].is_null());
    let reply = ask(&plain, "skills/list", json!({})).await;
    assert_eq!(reply["error"]["code"], -32601);
}

#[tokio::test]
async fn an_older_client_reads_skills_as_resources() {
    let folder = billing();
    let server = folder.server();
    let request =
        |method, params| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let hello = request("initialize", json!({"protocolVersion": "2025-06-18"}));
    let declared =
        exchange(&server, std::slice::from_ref(&hello)).await["result"]["capabilities"].take();
    assert!(declared["resources"].is_object() && declared["extensions"].is_null());

    let after_hello = async |method| {
        let params = json!({"uri": "skill://zeta/SKILL.md"});
        exchange(&server, &[hello.clone(), request(method, params)]).await
    };
    let contents = after_hello("resources/read").await["result"]["contents"].take();
    assert_eq!(contents[0]["text"], skill("zeta", ""));
    assert_eq!(after_hello("skills/get").await["error"]["code"], -32601);
}

#[tokio::test]
async fn a_read_is_audited_and_limited() {
    let large = "x".repeat(2000);
    let folder = Folder::with(&[("a/SKILL.md", &skill("a", "")), ("a/large.txt", &large)]);
    let records = Arc::new(Mutex::new(Vec::new()));
    let kept = records.clone();
    let builder = folder.builder().limits(|limits| limits.result_bytes = 1000);
    let builder = builder.audit(move |record| kept.lock().unwrap().push(record.to_json()));
    let server = builder.build().unwrap();
    for path in ["SKILL.md", "large.txt", "absent"] {
        ask_for(&server, "resources/read", &format!("skill://a/{path}")).await;
    }
    let records = records.lock().unwrap();
    let field = |name| {
        records
            .iter()
            .map(|one| one[name].clone())
            .collect::<Value>()
    };
    assert_eq!(field("method"), json!(vec!["resources/read"; 3]));
    assert_eq!(field("prompt"), json!(["a", "a", null]));
    assert_eq!(field("error"), json!([null, "result_too_large", "invalid"]));
    assert_eq!(records[0]["resources"], json!(["skill://a/SKILL.md"]));
}
