use std::process::Stdio;

use jsonwebtoken::{EncodingKey, Header};
use reqwest::StatusCode;
use rmcp::{
    RoleClient,
    model::ProtocolVersion,
    service::{ClientLifecycleMode, ClientServiceExt, RunningService},
    transport::{
        StreamableHttpClientTransport, streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::{refusal, request, soon};

/// Only ever a name in tokens and links: every request goes to the loopback address.
const PUBLIC: &str = "https://incidents.example";
const ISSUER: &str = "https://issuer.example";
const SECRET: &str = "a secret for these tests and nothing else";
const ALL_SCOPES: &[&str] = &["incidents:read", "incidents:write"];

fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_incidents"));
    command.envs([
        ("INCIDENTS_URL", PUBLIC),
        ("INCIDENTS_ISSUER", ISSUER),
        ("INCIDENTS_SECRET", SECRET),
    ]);
    command.kill_on_drop(true);
    command
}

async fn token(tenant: &str, scopes: &[&str]) -> String {
    let output = program()
        .args(["token", "ops", tenant])
        .args(scopes)
        .output()
        .await
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

struct Service {
    process: Child,
    origin: String,
    http: reqwest::Client,
    _folder: tempfile::TempDir,
}

impl Service {
    async fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut command = program();
        command
            .args(["serve", "127.0.0.1:0"])
            .arg(folder.path().join("incidents.db"));
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let line = soon(lines.next_line()).await.unwrap().unwrap();
        let origin = line.replace("Listening on ", "http://");
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        Self {
            process,
            origin,
            http,
            _folder: folder,
        }
    }

    async fn report(&self, tenant: &str, title: &str) {
        let post = self
            .http
            .post(format!("{}/tenants/{tenant}/incidents", self.origin));
        let post = post.bearer_auth(token(tenant, ALL_SCOPES).await);
        let incident = json!({"title": title, "log": format!("The log of {title}")});
        assert_eq!(
            post.json(&incident).send().await.unwrap().status(),
            StatusCode::OK
        );
    }

    async fn connect(&self, token: &str) -> RunningService<RoleClient, ()> {
        let config = StreamableHttpClientTransportConfig::with_uri(format!("{}/mcp", self.origin));
        let transport = StreamableHttpClientTransport::with_client(
            self.http.clone(),
            config.auth_header(token),
        );
        let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
        let lifecycle = ClientLifecycleMode::Discover { preferred_versions };
        soon(().serve_with_lifecycle(transport, lifecycle))
            .await
            .unwrap()
    }
}

#[tokio::test]
async fn each_tenant_completes_and_renders_only_its_own_incidents() {
    let mut service = Service::start().await;
    for title in ["Disk full", "Slow queries", "Disk failed"] {
        service.report("acme", title).await;
    }
    service.report("beta ltd", "Expired certificate").await;
    let tokens = [
        token("acme", ALL_SCOPES).await,
        token("beta ltd", ALL_SCOPES).await,
    ];
    let (acme, beta) = (
        service.connect(&tokens[0]).await,
        service.connect(&tokens[1]).await,
    );

    for (client, typed, expected) in [
        (&acme, "", &["3", "2", "1"][..]),
        (&acme, " DISK", &["3", "1"]),
        (&acme, "2", &["2"]),
        (&acme, "certificate", &[]),
        (&acme, "%", &[]),
        (&beta, "", &["1"]),
        (&beta, "disk", &[]),
    ] {
        let found = client
            .complete_prompt_argument("incident", "id", typed, None)
            .await
            .unwrap();
        assert_eq!(found.values, expected, "{typed:?}");
        assert_eq!(found.total, Some(expected.len() as u32));
    }

    let get = |id: &str| beta.get_prompt(request("incident", json!({"id": id})));
    let messages = get("1").await.unwrap().messages;
    assert!(
        messages[0]
            .content
            .as_text()
            .unwrap()
            .text
            .contains("Expired certificate")
    );
    assert_eq!(refusal(get("2").await), refusal(get("99").await));

    let link = &messages[1].content.as_resource_link().unwrap().uri;
    assert_eq!(
        *link,
        format!("{PUBLIC}/tenants/beta%20ltd/incidents/1/log")
    );
    let follow = |token| {
        service
            .http
            .get(link.replace(PUBLIC, &service.origin))
            .bearer_auth(token)
            .send()
    };
    assert_eq!(
        follow(&tokens[0]).await.unwrap().status(),
        StatusCode::FORBIDDEN
    );
    assert_eq!(
        follow(&tokens[1]).await.unwrap().text().await.unwrap(),
        "The log of Expired certificate"
    );

    let mut audit = BufReader::new(service.process.stderr.take().unwrap()).lines();
    let record: Value = soon(audit.next_line())
        .await
        .unwrap()
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(
        (&record["tenant"], &record["resources"]),
        (&json!("beta ltd"), &json!([link]))
    );
}

#[tokio::test]
async fn a_token_without_the_scope_sees_no_prompt() {
    let service = Service::start().await;
    let client = service
        .connect(&token("acme", &["incidents:write"]).await)
        .await;
    assert_eq!(client.list_all_prompts().await.unwrap(), []);
    let get = |name| client.get_prompt(request(name, json!({"id": "1"})));
    assert_eq!(refusal(get("incident").await), refusal(get("absent").await));
}

#[tokio::test]
async fn only_a_current_token_for_this_service_gets_in() {
    let service = Service::start().await;
    let now = jsonwebtoken::get_current_timestamp();
    let signed = |secret: &str, claim: &str, value: Value| {
        let mut claims = json!({"iss": ISSUER, "aud": format!("{PUBLIC}/mcp"), "exp": now + 600, "sub": "ops", "tenant": "acme"});
        claims[claim] = value;
        claims
            .as_object_mut()
            .unwrap()
            .retain(|_, value| !value.is_null());
        let key = EncodingKey::from_secret(secret.as_bytes()).unwrap();
        jsonwebtoken::encode(&Header::default(), &claims, &key).unwrap()
    };
    let ping = json!({"jsonrpc": "2.0", "id": 1, "method": "ping"});
    let post = || {
        service
            .http
            .post(format!("{}/mcp", service.origin))
            .json(&ping)
    };

    let good = post().bearer_auth(signed(SECRET, "sub", json!("ops")));
    assert_eq!(good.send().await.unwrap().status(), StatusCode::OK);
    for bad in [
        signed("another secret", "sub", json!("ops")),
        signed(SECRET, "exp", json!(now - 600)),
        signed(SECRET, "aud", json!("https://other.example/mcp")),
        signed(SECRET, "aud", Value::Null),
        signed(SECRET, "iss", json!("https://other.example")),
        signed(SECRET, "tenant", Value::Null),
    ] {
        let status = post().bearer_auth(&bad).send().await.unwrap().status();
        assert_eq!(status, StatusCode::UNAUTHORIZED, "{bad}");
    }

    let anonymous = post().send().await.unwrap();
    assert_eq!(anonymous.status(), StatusCode::UNAUTHORIZED);
    let challenge = anonymous.headers()["www-authenticate"].to_str().unwrap();
    let path = challenge
        .split('"')
        .nth(1)
        .unwrap()
        .strip_prefix(PUBLIC)
        .unwrap();
    let metadata = service
        .http
        .get(format!("{}{path}", service.origin))
        .send()
        .await
        .unwrap();
    assert_eq!(
        metadata.json::<Value>().await.unwrap()["authorization_servers"],
        json!([ISSUER])
    );
}

#[tokio::test]
async fn it_does_not_start_without_a_long_secret() {
    let (mut unset, mut short) = (program(), program());
    for command in [
        unset.env_remove("INCIDENTS_SECRET"),
        short.env("INCIDENTS_SECRET", "short"),
    ] {
        let output = soon(command.args(["serve", "127.0.0.1:0", ":memory:"]).output())
            .await
            .unwrap();
        assert!(!output.status.success());
        assert!(String::from_utf8_lossy(&output.stderr).contains("INCIDENTS_SECRET"));
    }
}

#[cfg(unix)]
#[tokio::test]
async fn shutdown_ends_an_open_subscription_and_then_the_process() {
    use rmcp::{model::SubscriptionFilter, service::SubscriptionEnd};
    use rustix::process::{Pid, Signal, kill_process};

    let mut service = Service::start().await;
    let client = service.connect(&token("acme", ALL_SCOPES).await).await;
    let filter = SubscriptionFilter::builder().prompts_list_changed().build();
    let mut subscription = soon(client.listen(filter)).await.unwrap();

    let pid = Pid::from_raw(service.process.id().unwrap() as i32).unwrap();
    kill_process(pid, Signal::TERM).unwrap();
    assert!(soon(subscription.next()).await.unwrap().is_none());
    assert!(matches!(
        subscription.end(),
        Some(SubscriptionEnd::Graceful(_))
    ));
    assert!(soon(service.process.wait()).await.unwrap().success());
}
