//! rmcp's Streamable HTTP server in axum, behind middleware that names the caller.

use std::sync::Arc;

use axum::{Router, extract::Request, middleware::map_request};
use mcp_prompt::{AuthError, Extension, Principal, ProtectedResource, Server, Update, prompt};
use mcp_prompt_rmcp::ServerHandlerExt;
use rmcp::{
    model::SubscriptionFilter,
    transport::{
        StreamableHttpClientTransport, StreamableHttpServerConfig, StreamableHttpService,
        streamable_http_client::StreamableHttpClientTransportConfig,
        streamable_http_server::session::local::LocalSessionManager,
    },
};
use serde_json::json;
use tokio::net::TcpListener;

use crate::{builder, changes::next_method, client::*, inner::Tools, plain, soon};

#[derive(Clone)]
struct Region(&'static str);

#[prompt(scopes = ["staff"])]
fn whoami(
    caller: Principal,
    Extension(region): Extension<Region>,
    #[arg(complete = [caller.subject()])] name: Option<&str>,
) -> String {
    format!("{} in {}", name.unwrap_or(caller.subject()), region.0)
}

#[prompt]
fn open(caller: Option<Principal>) -> String {
    format!("{:?}", caller.as_ref().map(Principal::subject))
}

fn staff(name: &str) -> Principal {
    Principal::new(name).with_scopes(["staff"])
}

/// A bearer token is taken for a name.
async fn name_the_caller(mut request: Request) -> Request {
    let header = request
        .headers()
        .get("authorization")
        .map(|value| value.to_str().unwrap());
    if let Some(caller) = header
        .and_then(|value| value.strip_prefix("Bearer "))
        .map(staff)
    {
        request.extensions_mut().insert(caller);
    }
    request.extensions_mut().insert(Region("eu"));
    request
}

async fn serve(prompts: Server, has_sessions: bool) -> String {
    let service = StreamableHttpService::new(
        move || Ok(Tools.with_prompts(&prompts)),
        Arc::new(LocalSessionManager::default()),
        StreamableHttpServerConfig::default().with_legacy_session_mode(has_sessions),
    );
    let app = Router::new()
        .route_service("/mcp", service)
        .layer(map_request(name_the_caller));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, app).await });
    url
}

async fn connect(host: Host, url: &str, name: Option<&str>) -> Client {
    let mut config = StreamableHttpClientTransportConfig::with_uri(url);
    config.auth_header = name.map(str::to_owned);
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    host.open(StreamableHttpClientTransport::with_client(http, config))
        .await
}

#[tokio::test]
async fn each_request_has_its_own_caller_and_never_the_fixed_one() {
    let prompts = builder(module_path!())
        .build()
        .unwrap()
        .with_caller(staff("operator"));
    for has_sessions in [true, false] {
        let url = serve(prompts.clone(), has_sessions).await;
        for era in ERAS {
            for name in ["first", "second"] {
                let client = connect(Host::new(era.clone()), &url, Some(name)).await;
                assert_eq!(names(&client).await, ["open", "whoami"]);
                assert_eq!(
                    get(&client, "whoami", json!({})).await.unwrap(),
                    format!("{name} in eu")
                );
                assert_eq!(complete(&client, "whoami", "name").await.unwrap(), [name]);
            }
            let anonymous = connect(Host::new(era.clone()), &url, None).await;
            assert_eq!(names(&anonymous).await, ["open"]);
            assert_eq!(get(&anonymous, "open", json!({})).await.unwrap(), "None");
            assert_eq!(
                get(&anonymous, "whoami", json!({})).await,
                get(&anonymous, "absent", json!({})).await
            );
            assert_eq!(
                call(&anonymous, "hello", json!({})).await,
                "Hello from a tool"
            );
            let notifies = capabilities(&anonymous)["prompts"]["listChanged"] == true;
            assert_eq!(notifies, era == STATELESS);
        }
    }
    let local = Host::new(STATELESS)
        .connect(Tools.with_prompts(&prompts))
        .await;
    assert_eq!(
        get(&local, "open", json!({})).await.unwrap(),
        r#"Some("operator")"#
    );
}

#[tokio::test]
async fn the_adapter_is_no_way_around_an_authentication_hook() {
    let resource = ProtectedResource::new("https://example.com/mcp", ["https://example.com"]);
    let prompts =
        builder(module_path!()).authenticate(resource, async |_| Err(AuthError::missing()));
    let url = serve(prompts.build().unwrap(), false).await;
    let anonymous = connect(Host::new(STATELESS), &url, None).await;
    assert!(names(&anonymous).await.is_empty());
    assert!(get(&anonymous, "open", json!({})).await.is_err());
    let named = connect(Host::new(STATELESS), &url, Some("first")).await;
    assert_eq!(names(&named).await, ["open", "whoami"]);
}

#[tokio::test]
async fn a_subscription_streams() {
    let prompts = crate::changes::prompts(1);
    let client = connect(
        Host::new(STATELESS),
        &serve(prompts.clone(), true).await,
        None,
    )
    .await;
    let asked = SubscriptionFilter::builder().prompts_list_changed().build();
    let mut subscription = soon(client.listen(asked)).await.unwrap();
    crate::changes::until(|| prompts.changes().is_err()).await;
    prompts.update(Update::new().add(plain("new"))).unwrap();
    assert_eq!(
        next_method(&mut subscription).await,
        "notifications/prompts/list_changed"
    );
}

#[cfg(feature = "input")]
#[tokio::test]
async fn questions_need_a_session_only_after_a_handshake() {
    use crate::questions::{accept, host};

    let prompts = builder("adapter::questions").build().unwrap();
    let responses = [
        accept(json!({"start": "noon", "hours": 2})),
        accept(json!({"sure": false})),
    ];
    let answered = Ok("noon 2 None [] false".to_owned());
    for (era, has_sessions, expected) in [
        (STATELESS, false, answered.clone()),
        (HANDSHAKE, true, answered),
        (HANDSHAKE, false, Err(-32021)),
    ] {
        let url = serve(prompts.clone(), has_sessions).await;
        let client = connect(host(era, &responses), &url, Some("first")).await;
        assert_eq!(
            get(&client, "report", json!({}))
                .await
                .map_err(|error| error.code.0),
            expected
        );
    }
}
