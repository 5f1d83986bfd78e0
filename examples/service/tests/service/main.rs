//! The examples, run as processes and used through rmcp's client.

mod incidents;
mod token_budget;

use std::time::Duration;

use rmcp::{ErrorData, ServiceError, model::GetPromptRequestParams};
use serde_json::Value;

fn request(name: &str, arguments: Value) -> GetPromptRequestParams {
    GetPromptRequestParams::new(name).with_arguments(serde_json::from_value(arguments).unwrap())
}

fn refusal<T: std::fmt::Debug>(result: Result<T, ServiceError>) -> ErrorData {
    match result {
        Err(ServiceError::McpError(error)) => error,
        other => panic!("not a refusal: {other:?}"),
    }
}

async fn soon<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), work)
        .await
        .expect("it hung")
}
