//! The routes that the service had before it had prompts, and their public addresses.

use anyhow::ensure;
use axum::{
    Extension, Json, Router,
    extract::{Path, State},
    http::StatusCode,
    routing::{get, post},
};
use mcp_prompt::Principal;
use url::{Position, Url};

use crate::database::{Database, Incident};

/// The service's public origin, which may be a proxy's.
pub struct Links(Url);

impl Links {
    pub fn new(origin: Url) -> anyhow::Result<Self> {
        ensure!(
            origin.has_host() && &origin[Position::BeforePath..] == "/",
            "INCIDENTS_URL must be an origin, such as https://incidents.example.com"
        );
        Ok(Self(origin))
    }

    pub fn host(&self) -> &str {
        &self.0[Position::BeforeHost..Position::AfterPort]
    }

    pub fn to(&self, path: &str) -> String {
        format!("{}{path}", &self.0[..Position::BeforePath])
    }

    pub fn to_log(&self, tenant: &str, id: u32) -> String {
        let mut url = self.0.clone();
        let segments = ["tenants", tenant, "incidents", &id.to_string(), "log"];
        url.path_segments_mut()
            .expect("an origin takes a path")
            .extend(segments);
        url.into()
    }
}

pub fn routes(database: Database) -> Router {
    Router::new()
        .route("/tenants/{tenant}/incidents", post(report))
        .route("/tenants/{tenant}/incidents/{id}/log", get(log))
        .with_state(database)
}

async fn report(
    State(database): State<Database>,
    Extension(caller): Extension<Principal>,
    Path(tenant): Path<String>,
    Json(incident): Json<Incident>,
) -> Result<Json<u32>, StatusCode> {
    authorise(&caller, &tenant, "incidents:write")?;
    database
        .add(&tenant, incident)
        .await
        .map(Json)
        .map_err(fault)
}

async fn log(
    State(database): State<Database>,
    Extension(caller): Extension<Principal>,
    Path((tenant, id)): Path<(String, u32)>,
) -> Result<String, StatusCode> {
    authorise(&caller, &tenant, "incidents:read")?;
    let incident = database.incident(&tenant, id).await.map_err(fault)?;
    Ok(incident.ok_or(StatusCode::NOT_FOUND)?.log)
}

fn authorise(caller: &Principal, tenant: &str, scope: &str) -> Result<(), StatusCode> {
    let is_allowed = caller.tenant() == Some(tenant) && caller.has_scope(scope);
    is_allowed.then_some(()).ok_or(StatusCode::FORBIDDEN)
}

fn fault(error: anyhow::Error) -> StatusCode {
    eprintln!("{error:#}");
    StatusCode::INTERNAL_SERVER_ERROR
}
