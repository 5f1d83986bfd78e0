use rmcp::{ServiceExt, transport::TokioChildProcess};
use serde_json::json;
use tokio::process::Command;

use crate::{refusal, request, soon};

#[tokio::test]
async fn the_budget_counts_tokens_not_bytes() {
    let process = TokioChildProcess::new(Command::new(env!("CARGO_BIN_EXE_token-budget")));
    let client = soon(().serve(process.unwrap())).await.unwrap();
    let summarise = |text: &str| client.get_prompt(request("summarise", json!({"document": text})));

    let (long_and_cheap, short_and_dear) = (" information".repeat(1_500), "1 ".repeat(1_500));
    assert_eq!(summarise(&long_and_cheap).await.unwrap().messages.len(), 1);
    let error = refusal(summarise(&short_and_dear).await);
    assert_eq!(error.code.0, -32602);
    assert!(error.message.contains("over the budget of 2000"), "{error}");

    // Embedded text counts, and the budget is for all the messages together.
    let both = json!({"before": long_and_cheap, "after": long_and_cheap});
    let error = refusal(client.get_prompt(request("compare", both)).await);
    assert!(error.message.contains("comes to 3009 tokens"), "{error}");
}
