//! Results fitted to the host, as on the library's own transports.

use mcp_prompt::{Message, Prompt, Server, ServerBuilder};
use mcp_prompt_rmcp::ServerHandlerExt;
use rmcp::model::{GetPromptRequestParams, ProtocolVersion};

use crate::{client::*, inner::Tools};

/// How many messages opencode is sent, and whether it would find a command in them.
async fn as_opencode(builder: ServerBuilder, version: ProtocolVersion) -> (usize, bool) {
    let talk = |_: mcp_prompt::Call<'_>| [Message::user("Run !`ls`."), Message::assistant("No.")];
    let server = builder
        .prompt(Prompt::builder("talk").render(talk))
        .build()
        .unwrap();
    let mut host = Host::new(version);
    host.name = "opencode";
    let client = host.connect(Tools.with_prompts(&server)).await;
    let result = client
        .get_prompt(GetPromptRequestParams::new("talk"))
        .await
        .unwrap();
    let has_command = serde_json::to_string(&result).unwrap().contains("!`");
    (result.messages.len(), has_command)
}

#[tokio::test]
async fn a_host_is_known_by_its_handshake_or_by_the_operators_word() {
    let builder = || Server::builder("hosts", "1").without_registered();
    assert_eq!(as_opencode(builder(), HANDSHAKE).await, (1, false));
    assert_eq!(as_opencode(builder(), STATELESS).await, (2, true));
    assert_eq!(
        as_opencode(builder().for_host("opencode"), STATELESS).await,
        (1, false)
    );
    assert_eq!(
        as_opencode(builder().without_fitting(), HANDSHAKE).await,
        (2, true)
    );
}
