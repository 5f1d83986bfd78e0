//! An axum service with its own routes, JWT middleware and SQLite database, which also serves
//! prompts. The README beside `Cargo.toml` says how to run it.

mod api;
mod auth;
mod database;
mod prompts;

use std::{env, sync::Arc};

use anyhow::{Context, bail};
use axum::{Router, middleware, routing::get};
use mcp_prompt::Server;
use tokio::net::TcpListener;
use url::Url;

use crate::{api::Links, auth::Tokens, database::Database, prompts::Incidents};

const USAGE: &str =
    "usage: incidents serve ADDRESS DATABASE | incidents token SUBJECT TENANT [SCOPE]...";

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let setting = |name| env::var(name).with_context(|| format!("set {name}"));
    let url = |name| Url::parse(&setting(name)?).with_context(|| format!("{name} is not a URL"));
    let links = Links::new(url("INCIDENTS_URL")?)?;
    let tokens = Tokens::new(
        &setting("INCIDENTS_SECRET")?,
        setting("INCIDENTS_ISSUER")?,
        &links,
    )?;

    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.as_slice() {
        [command, address, database] if command == "serve" => {
            serve(address, Database::open(database)?, links, tokens).await?;
        }
        [command, subject, tenant, scopes @ ..] if command == "token" => {
            println!("{}", tokens.issue(subject, tenant, scopes)?);
        }
        _ => bail!(USAGE),
    }
    Ok(())
}

async fn serve(
    address: &str,
    database: Database,
    links: Links,
    tokens: Tokens,
) -> anyhow::Result<()> {
    let prompts = Server::builder("incidents", env!("CARGO_PKG_VERSION"))
        .allow_host(links.host())
        .state(Incidents {
            database: database.clone(),
            links,
        })
        .audit(|record| eprintln!("{}", record.to_json()))
        .build()?;

    let tokens = Arc::new(tokens);
    let app = Router::new()
        .merge(api::routes(database))
        .route_service("/mcp", prompts.http_service())
        .route_layer(middleware::from_fn_with_state(
            tokens.clone(),
            auth::authenticate,
        ))
        .route(auth::METADATA_PATH, get(auth::metadata).with_state(tokens));

    let listener = TcpListener::bind(address).await?;
    let stop = stop_signal()?;
    println!("Listening on {}", listener.local_addr()?);
    let shutdown = async move {
        stop.await;
        // axum waits for every open response, and a subscription is one until this ends it.
        prompts.shutdown();
    };
    Ok(axum::serve(listener, app)
        .with_graceful_shutdown(shutdown)
        .await?)
}

fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
        )
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::windows::{ctrl_break, ctrl_c};
        (ctrl_c()?, ctrl_break()?)
    };
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
