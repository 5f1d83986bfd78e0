//! Our skills beside the inner handler's resources.

use mcp_prompt::{Prompt, Server, Update};
use mcp_prompt_rmcp::ServerHandlerExt;
use rmcp::model::*;
use serde_json::{from_value, json};

use crate::{
    changes::next_method,
    client::*,
    inner::{Everything, Tools},
};

fn skills() -> Server {
    let hidden = Prompt::builder("hidden")
        .description("Hidden.")
        .scopes(["admin"]);
    let builder = Server::builder("skills", "1").without_registered();
    let builder = builder.prompt(hidden.skill().render(|_| "Secret."));
    builder.directory("../docs/skills").build().unwrap()
}

#[tokio::test]
async fn every_method_works_and_hides_what_the_caller_may_not_see() {
    let client = Host::new(STATELESS)
        .connect(Tools.with_prompts(&skills()))
        .await;
    let declared = &capabilities(&client)["extensions"][SKILLS_EXTENSION_ID];
    assert_eq!(*declared, json!({"directoryRead": true}));

    let listed = client.list_skills(None).await.unwrap().skills;
    assert_eq!(listed.len(), 1);
    let get = async |uri| client.get_skill(GetSkillRequestParams::new(uri)).await;
    assert_eq!(
        get("skill://on-call/SKILL.md").await.unwrap().skill,
        listed[0]
    );
    assert!(get("skill://hidden/SKILL.md").await.is_err());

    let folder = ReadResourceDirectoryRequestParams::new("skill://on-call/references");
    let folder = client.read_resource_directory(folder).await.unwrap();
    let read = async |uri| {
        client
            .read_resource(ReadResourceRequestParams::new(uri))
            .await
    };
    let runbook = json!(read(folder.resources[0].uri.as_str()).await.unwrap());
    let expected = include_str!("../../../docs/skills/on-call/references/runbook.md");
    assert_eq!(runbook["contents"][0]["text"], expected);
    assert!(read("skill://hidden/SKILL.md").await.is_err());
}

#[tokio::test]
async fn the_inner_handlers_resources_follow_ours() {
    for era in ERAS {
        let alone = Host::new(era.clone()).connect(Everything).await;
        let theirs = alone.list_all_resources().await.unwrap();
        let both = Everything.with_prompts(&skills());
        let client = Host::new(era).connect(both).await;
        let listed = client.list_all_resources().await.unwrap();
        assert_eq!(listed[0].uri, "skill://on-call/SKILL.md");
        assert_eq!(listed[1..], theirs);
        for resource in listed {
            let read = ReadResourceRequestParams::new(resource.uri);
            assert_eq!(client.read_resource(read).await.unwrap().contents.len(), 1);
        }
    }
}

#[tokio::test]
async fn a_subscriber_is_told_of_a_new_skill() {
    let server = skills();
    let client = Host::new(STATELESS)
        .connect(Tools.with_prompts(&server))
        .await;
    let filter = from_value(json!({"resourcesListChanged": true})).unwrap();
    let mut subscription = client.listen(filter).await.unwrap();
    let new = Prompt::builder("new").description("New.").skill();
    server
        .update(Update::new().add(new.render(|_| "Text.")))
        .unwrap();
    let notice = next_method(&mut subscription).await;
    assert_eq!(notice, "notifications/resources/list_changed");
}
