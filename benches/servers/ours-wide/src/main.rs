//! The same catalog with every feature compiled in, and flags for the workloads beyond the main twenty.

use std::{hint::black_box, process::ExitCode};

use common::{flag, wide};
use mcp_prompt::{
    Candidates, Content, Context, Principal, PromptError, Rendered, Server, State, prompt, prompts,
    template,
};

#[prompt(tags = ["wide"])]
fn picture(kib: usize) -> Content {
    Content::image(wide::image(kib), "image/png")
}

#[prompt(tags = ["wide"], template = "prompts/release.md")]
fn release(version: &str, changes: Vec<&str>) {}

#[prompt(tags = ["wide"])]
fn announce(version: &str, changes: Vec<&str>) -> Result<Rendered, PromptError> {
    template!("prompts/release.md", version, changes)
}

struct Greeter {
    greeting: &'static str,
}

#[prompts]
impl Greeter {
    #[prompt(tags = ["wide"])]
    fn welcome(&self, name: &str) -> String {
        format!("{}, {name}!", self.greeting)
    }
}

#[prompt(tags = ["wide"], blocking)]
fn pooled(name: &str) -> String {
    format!("Hello, {name}!")
}

#[prompt(tags = ["wide"])]
async fn waits() -> &'static str {
    tokio::time::sleep(wide::WAIT).await;
    "Done."
}

struct Paths {
    few: Candidates,
    many: Candidates,
    foreign: Candidates,
}

#[prompt(tags = ["indexed"])]
fn open(
    paths: State<Paths>,
    #[arg(complete = &paths.few)] few: &str,
    #[arg(complete = &paths.many)] many: &str,
    #[arg(complete = &paths.foreign)] foreign: &str,
) -> String {
    let count = paths.many.values().len();
    format!("Compare {few} with {many} and {foreign}, of {count}.")
}

#[prompt(name = "open", tags = ["unindexed"])]
fn open_unindexed(
    #[arg(complete = wide::FEW_PATHS.iter())] few: &str,
    #[arg(complete = wide::MANY_PATHS.iter())] many: &str,
    #[arg(complete = wide::FOREIGN_PATHS.iter())] foreign: &str,
) -> String {
    format!("Compare {few} with {many} and {foreign}.")
}

#[prompt(tags = ["wide"])]
async fn asks(cx: Context) -> Result<String, PromptError> {
    let name: String = cx.ask("name", "Who to greet?").await?.accepted()?;
    Ok(format!("Hello, {name}!"))
}

fn server() -> Result<Server, mcp_prompt::Error> {
    // With `--scoped`, every other filler is hidden from the caller.
    let is_scoped = flag("--scoped");
    let mut builder = ours::builder(|filler, number| match is_scoped {
        true => filler.scopes([["read", "admin"][number % 2]]),
        false => filler,
    });
    if flag("--wide") {
        let greeter = Greeter { greeting: "Hello" };
        builder = builder.tag("wide").tools("tool").state(greeter);
        builder = builder.limits(|limits| limits.tool_calls_per_second = u32::MAX);
    }
    if flag("--indexed") {
        builder = builder.tag("indexed").state(Paths {
            few: wide::FEW_PATHS.iter().collect(),
            many: wide::MANY_PATHS.iter().collect(),
            foreign: wide::FOREIGN_PATHS.iter().collect(),
        });
    }
    if flag("--unindexed") {
        builder = builder.tag("unindexed");
    }
    if flag("--one-page") {
        builder = builder.page_size(usize::MAX);
    }
    if flag("--many-streams") {
        builder = builder.limits(|limits| limits.subscriptions *= 2);
    }
    if flag("--audit") {
        builder = builder.audit(|record| _ = black_box(record));
    }
    Ok(builder
        .build()?
        .with_caller(Principal::new("bench").with_scopes(["read"])))
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut runtime = match flag("--current-thread") {
        true => tokio::runtime::Builder::new_current_thread(),
        false => tokio::runtime::Builder::new_multi_thread(),
    };
    runtime.enable_all().build()?.block_on(serve())
}

async fn serve() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let server = server()?;
    match common::http_addr() {
        _ if flag("get") || flag("list") => return Ok(server.run_cli().await),
        Some(address) if flag("--axum") => {
            let router = axum::Router::new().route_service("/mcp", server.http_service());
            common::serve_axum!(address, router);
        }
        Some(address) => server.serve_http(address).await?,
        None => server.serve_stdio().await?,
    }
    Ok(ExitCode::SUCCESS)
}
