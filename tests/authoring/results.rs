//! The error types that authors return.

use std::error::Error;

use mcp_prompt::{Answer, Context, ErrorKind, IntoRendered, prompt};

use crate::{accepts, serve};

#[prompt]
fn boxed(v: &str) -> Result<String, Box<dyn Error>> {
    Ok(v.parse::<u8>()?.to_string())
}

#[prompt]
async fn boxed_later(v: &str) -> Result<&str, Box<dyn Error>> {
    v.parse::<u8>()?;
    Ok(v)
}

#[prompt]
fn opaque(v: &str) -> impl IntoRendered {
    v.parse::<u8>().map(|number| number.to_string())
}

#[prompt]
async fn boxed_question(cx: Context) -> Result<String, Box<dyn Error>> {
    Ok(cx.ask("name", "Name?").await?.accepted()?)
}

#[tokio::test]
async fn any_error_is_a_fault_of_the_server() {
    let server = serve(module_path!());
    for name in ["boxed", "boxed_later", "opaque"] {
        accepts(&server, name, &[("7", "7")]).await;
        let error = server.get(name, [("v", "x")]).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Handler);
    }
}

#[tokio::test]
async fn a_boxed_refusal_to_answer_is_still_the_callers() {
    let server = serve(module_path!());
    let request = server
        .request("boxed_question")
        .answer("name", Answer::Declined);
    assert_eq!(
        request.render().await.unwrap_err().kind(),
        ErrorKind::Invalid
    );
}
