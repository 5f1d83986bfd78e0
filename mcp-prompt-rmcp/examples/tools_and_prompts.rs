//! An rmcp server of tools, on stdio, that gains a prompt.
//!
//! `cargo run -p mcp-prompt-rmcp --example tools_and_prompts`

use std::{collections::BTreeMap, sync::Arc};

use mcp_prompt::{PromptError, Server, State, prompt};
use mcp_prompt_rmcp::ServerHandlerExt;
use rmcp::{
    ServerHandler, ServiceExt, handler::server::wrapper::Parameters, tool, tool_handler,
    tool_router, transport::stdio,
};

/// How many of each part are in the warehouse.
struct Stock(BTreeMap<&'static str, u32>);

// The server as it was.

struct Warehouse(Arc<Stock>);

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Part {
    part: String,
}

#[tool_router]
impl Warehouse {
    /// Count a part in stock.
    #[tool]
    fn count(&self, Parameters(Part { part }): Parameters<Part>) -> String {
        self.0.0.get(part.as_str()).unwrap_or(&0).to_string()
    }
}

#[tool_handler(name = "warehouse", version = "1.0.0")]
impl ServerHandler for Warehouse {}

// What it gains.

/// Draft an order to a supplier.
#[prompt]
fn reorder(
    State(stock): State<Stock>,
    /// The part to order.
    #[arg(complete = stock.0.keys())]
    part: &str,
    /// How many should be in stock afterwards.
    #[arg(default = 100, range = 1..=10_000)]
    target: u32,
) -> Result<String, PromptError> {
    let held = stock
        .0
        .get(part)
        .ok_or_else(|| PromptError::invalid("We stock no such part."))?;
    let missing = target.saturating_sub(*held);
    Ok(format!(
        "Draft an order for {missing} of the part `{part}`; we hold {held}."
    ))
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stock = Arc::new(Stock(
        [("bolt", 40), ("bracket", 7), ("washer", 900)].into(),
    ));
    let prompts = Server::builder("warehouse", "1.0.0")
        .shared_state(stock.clone())
        .build()?;

    let handler = Warehouse(stock).with_prompts(&prompts);
    handler.serve(stdio()).await?.waiting().await?;
    Ok(())
}
