//! rmcp's client, as a host that keeps what it is sent and answers questions.
#![expect(deprecated, reason = "hosts still offer roots and sampling")]

use std::sync::Mutex;

use rmcp::{
    ClientHandler, ErrorData, RoleClient, ServerHandler, ServiceError, ServiceExt,
    model::*,
    service::{
        ClientLifecycleMode, ClientServiceExt, NotificationContext, RequestContext, RunningService,
    },
    transport::IntoTransport,
};
use serde_json::{Value, from_value, json};
use tokio::sync::{Notify, watch};

use crate::soon;

pub const HANDSHAKE: ProtocolVersion = ProtocolVersion::V_2025_11_25;
pub const STATELESS: ProtocolVersion = ProtocolVersion::V_2026_07_28;
pub const ERAS: [ProtocolVersion; 2] = [HANDSHAKE, STATELESS];

pub type Client = RunningService<RoleClient, Host>;

pub struct Host {
    version: ProtocolVersion,
    capabilities: Value,
    pub name: &'static str,
    /// The responses to give to forms and URLs, in order. With none left, the user never answers.
    pub responses: Mutex<Vec<Value>>,
    pub asked: watch::Sender<Vec<String>>,
    pub withdrawn: Notify,
    pub progress: watch::Sender<Vec<ProgressNotificationParam>>,
    pub list_changed: Notify,
}

impl Host {
    pub fn new(version: ProtocolVersion) -> Self {
        Self::declaring(version, json!({}))
    }

    pub fn declaring(version: ProtocolVersion, capabilities: Value) -> Self {
        Self {
            version,
            capabilities,
            name: "test",
            responses: Mutex::default(),
            asked: watch::Sender::default(),
            withdrawn: Notify::new(),
            progress: watch::Sender::default(),
            list_changed: Notify::new(),
        }
    }

    /// Connects over a byte stream, as stdio is.
    pub async fn connect(self, handler: impl ServerHandler) -> Client {
        let (near, far) = tokio::io::duplex(1 << 16);
        tokio::spawn(async {
            if let Ok(running) = handler.serve(far).await {
                running.waiting().await.unwrap();
            }
        });
        self.open(near).await
    }

    pub async fn open<E: std::error::Error + Send + Sync + 'static, A>(
        self,
        transport: impl IntoTransport<RoleClient, E, A>,
    ) -> Client {
        let lifecycle = match self.version.has_initialize() {
            true => ClientLifecycleMode::Initialize,
            false => ClientLifecycleMode::Discover {
                preferred_versions: vec![self.version.clone()],
            },
        };
        soon(self.serve_with_lifecycle(transport, lifecycle))
            .await
            .unwrap()
    }
}

impl ClientHandler for Host {
    fn get_info(&self) -> InitializeRequestParams {
        let mut info = InitializeRequestParams::default();
        info.protocol_version = self.version.clone();
        info.capabilities = from_value(self.capabilities.clone()).unwrap();
        info.client_info.name = self.name.to_owned();
        info
    }

    async fn create_elicitation(
        &self,
        params: ElicitRequestParams,
        context: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        self.asked
            .send_modify(|asked| asked.push(serde_json::to_string(&params).unwrap()));
        let response = {
            let mut responses = self.responses.lock().unwrap();
            (!responses.is_empty()).then(|| responses.remove(0))
        };
        if response.is_none() {
            context.ct.cancelled().await;
            self.withdrawn.notify_one();
        }
        from_value(json!(response)).map_err(|_| ErrorData::internal_error("no answer", None))
    }

    async fn list_roots(
        &self,
        _: RequestContext<RoleClient>,
    ) -> Result<ListRootsResult, ErrorData> {
        Ok(from_value(json!({"roots": [{"uri": "file:///project"}]})).unwrap())
    }

    async fn create_message(
        &self,
        _: CreateMessageRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<CreateMessageResult, ErrorData> {
        let content = json!({"type": "text", "text": "A title"});
        Ok(from_value(json!({"role": "assistant", "model": "test", "content": content})).unwrap())
    }

    async fn on_progress(
        &self,
        params: ProgressNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        self.progress.send_modify(|reports| reports.push(params));
    }

    async fn on_prompt_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.list_changed.notify_one();
    }
}

pub fn request(name: &str, arguments: Value) -> GetPromptRequestParams {
    GetPromptRequestParams::new(name).with_arguments(from_value(arguments).unwrap())
}

/// The first message's text.
pub async fn get(client: &Client, name: &str, arguments: Value) -> Result<String, ErrorData> {
    let result = soon(client.get_prompt(request(name, arguments)))
        .await
        .map_err(refusal)?;
    Ok(result.messages[0].content.as_text().unwrap().text.clone())
}

pub async fn complete(
    client: &Client,
    name: &str,
    argument: &str,
) -> Result<Vec<String>, ErrorData> {
    soon(client.complete_prompt_simple(name, argument, ""))
        .await
        .map_err(refusal)
}

pub async fn names(client: &Client) -> Vec<String> {
    let prompts = soon(client.list_all_prompts()).await.unwrap();
    prompts.into_iter().map(|prompt| prompt.name).collect()
}

pub async fn call(client: &Client, tool: &'static str, arguments: Value) -> String {
    let params = CallToolRequestParams::new(tool).with_arguments(from_value(arguments).unwrap());
    let result = soon(client.call_tool(params)).await.unwrap();
    result.content[0].as_text().unwrap().text.clone()
}

pub fn capabilities(client: &Client) -> Value {
    json!(client.peer_info().unwrap().capabilities)
}

pub fn refusal(error: ServiceError) -> ErrorData {
    match error {
        ServiceError::McpError(error) => error,
        other => panic!("not a refusal: {other}"),
    }
}
