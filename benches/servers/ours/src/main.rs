#[tokio::main]
async fn main() -> Result<(), mcp_prompt::Error> {
    let server = ours::builder(|filler, _| filler).build()?;
    match common::http_addr() {
        Some(address) => server.serve_http(address).await,
        None => server.serve_stdio().await,
    }
}
