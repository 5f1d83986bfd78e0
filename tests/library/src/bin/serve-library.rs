//! Renders a prompt of the library, which it never names otherwise. `.ci/lto` runs it under LTO.

use mcp_prompt_library as _;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server = prompts::Server::builder("library", "1").build()?;
    let rendered = server
        .get("longer", [("first", "no"), ("second", "linked")])
        .await?;
    println!("{} of {}", rendered.text(), server.list().len());
    Ok(())
}
