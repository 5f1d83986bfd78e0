use std::collections::HashMap;

use tower_mcp::{
    CompleteResult, Error, GetPromptResult, McpRouter, PromptBuilder, StdioTransport,
    SyncStdioTransport, prompt_fn,
    protocol::{CompleteParams, CompletionReference},
};

#[prompt_fn(description = "Greet someone", args(name = "Who to greet"))]
async fn greet(args: HashMap<String, String>) -> Result<GetPromptResult, Error> {
    Ok(GetPromptResult::user_message(format!(
        "Hello, {}!",
        args["name"]
    )))
}

#[prompt_fn(
    name = "code_review",
    description = "Review a piece of code",
    args(
        language = "Programming language",
        code = "The code to review",
        ?focus = "What to look at",
        ?max_findings = "Most findings to report"
    )
)]
async fn code_review(args: HashMap<String, String>) -> Result<GetPromptResult, Error> {
    let max = args.get("max_findings").map(|m| m.parse()).transpose();
    let max = max.map_err(|e| Error::invalid_params(format!("max_findings: {e}")))?;
    let focus = args.get("focus").map(String::as_str);
    let text = common::review_text(&args["language"], &args["code"], focus, max);
    Ok(GetPromptResult::builder()
        .user(text)
        .assistant("I will review it.")
        .build())
}

async fn complete(params: CompleteParams) -> Result<CompleteResult, Error> {
    Ok(match &params.reference {
        CompletionReference::Prompt { name }
            if name == "code_review" && params.argument.name == "language" =>
        {
            let (values, total) = common::languages(&params.argument.value);
            CompleteResult::with_pagination(values, total, total > 100)
        }
        _ => CompleteResult::new(vec![]),
    })
}

fn catalog() -> McpRouter {
    let mut router = McpRouter::new()
        .server_info("peer", "0")
        .prompt(greet_prompt())
        .prompt(code_review_prompt())
        .completion_handler(complete);
    for name in common::filler_names() {
        let mut prompt = PromptBuilder::new(name).description(common::FILLER_DESCRIPTION);
        for (name, about) in common::FILLER_ARGS {
            prompt = prompt.required_arg(name, about);
        }
        router = router.prompt(prompt.user_message("filler"));
    }
    router
}

fn main() {
    let router = catalog();
    // The SDK's blocking transport: one request at a time, no cancellation.
    if common::flag("--sync") {
        return SyncStdioTransport::new(router)
            .run_blocking()
            .expect("serve");
    }
    common::run(async {
        if let Some(addr) = common::http_addr() {
            let http = tower_mcp::HttpTransport::new(router)
                .sse_responses(false)
                .stamp_server_info(false);
            return common::serve_axum!(addr, http.into_router_at("/mcp"));
        }
        StdioTransport::new(router).run().await.expect("serve");
    })
}
