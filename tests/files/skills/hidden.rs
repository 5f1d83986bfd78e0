//! A hidden skill is an absent one.

use super::*;

/// Every reply that could tell of the skill `team/secret`.
async fn replies(server: &Server) -> Vec<Value> {
    let mut replies = Vec::new();
    for method in ["skills/list", "resources/list", "prompts/list"] {
        replies.push(ask(server, method, json!({})).await);
    }
    replies.push(ask(server, "prompts/get", json!({"name": "team.secret"})).await);
    for path in [
        "",
        "/secret",
        "/secret/SKILL.md",
        "/secret/docs",
        "/secret/docs/a.md",
    ] {
        for method in ["skills/get", "resources/read", "resources/directory/read"] {
            replies.push(ask_for(server, method, &format!("skill://team{path}")).await);
        }
    }
    replies
}

#[tokio::test]
async fn every_method_answers_as_if_it_were_not_there() {
    // Beside the other skill, and then inside it.
    for other in ["other", "team"] {
        let (path, text) = (format!("{other}/SKILL.md"), skill(other, ""));
        let without = Folder::with(&[(&path, &text)]);
        let expected = replies(&without.server()).await;
        for more in [
            "scopes: [admin]\n",
            "tags: [internal]\n",
            "scopes: [admin\n",
        ] {
            let with = Folder::with(&[
                (&path, &text),
                ("team/secret/SKILL.md", &skill("secret", more)),
                ("team/secret/docs/a.md", "Secret."),
            ]);
            let builder = with
                .builder()
                .filter(|_, prompt| !prompt.has_tag("internal"));
            let server = builder.build().unwrap();
            assert_eq!(replies(&server).await, expected, "{other} {more}");
            assert!(!crate::text(&server, other, &[]).await.contains("secret"));
        }
    }
}

#[tokio::test]
async fn a_nested_skill_is_listed_twice_and_needs_the_outer_scopes() {
    let folder = Folder::with(&[
        ("outer/SKILL.md", &skill("outer", "scopes: [admin]\n")),
        ("outer/more/inner/SKILL.md", &skill("inner", "")),
        ("outer/more/inner/a.md", "A."),
    ]);
    let server = folder.server();
    assert!(listed(&server).await.is_empty() && names(&server).is_empty());

    let admin = with_scope(&server, "admin");
    let inner = ["outer/more/inner/SKILL.md", "outer/more/inner/a.md"];
    assert_eq!(listed(&admin).await, ["outer/SKILL.md", inner[0]]);
    let outer = entry(&admin, "outer").await;
    assert_eq!(uris(&outer["resources"])[1..], inner);
    verify(&admin, &outer).await;
}
