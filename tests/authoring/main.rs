//! What authors write, tested through an in-process server.

mod builder;
mod choices;
mod cloned;
mod completion;
mod descriptors;
mod doc_comments;
mod flatten;
mod indexed;
mod injection;
mod lists;
mod methods;
mod properties;
mod ranking;
mod results;
mod serde_limits;
mod serde_values;
mod spellings;
mod template_macro;
mod template_methods;
mod template_text;
mod templates;
mod untagged;
mod values;

use mcp_prompt::Server;

/// A server of the prompts in one module.
fn serve(module: &'static str) -> Server {
    Server::builder("test", "1").module(module).build().unwrap()
}

/// The rendered text, or the error that the caller gets.
async fn get(server: &Server, name: &str, arguments: &[(&str, &str)]) -> Result<String, String> {
    let rendered = server.get(name, arguments.iter().copied()).await;
    rendered
        .map(|rendered| rendered.text())
        .map_err(|error| error.to_string())
}

/// Gets a prompt whose one argument is `v`, for each text, and compares the results.
async fn accepts(server: &Server, name: &str, cases: &[(&str, &str)]) {
    for &(text, expected) in cases {
        let result = get(server, name, &[("v", text)]).await;
        assert_eq!(result.as_deref(), Ok(expected), "{name} of {text:?}");
    }
}

/// Like [`accepts`], for texts that are refused with an error that holds `expected`.
async fn refuses(server: &Server, name: &str, texts: &[&str], expected: &str) {
    for &text in texts {
        let result = get(server, name, &[("v", text)]).await;
        let is_refused = result.as_ref().is_err_and(|error| error.contains(expected));
        assert!(
            is_refused,
            "{name} of {text:?} gave {result:?}, not {expected:?}"
        );
    }
}

async fn complete(
    server: &Server,
    name: &str,
    argument: &str,
    typed: &str,
    others: &[(&str, &str)],
) -> Vec<String> {
    let completion = server
        .complete(name, argument, typed, others.iter().copied())
        .await;
    completion.unwrap().values().map(str::to_owned).collect()
}

fn find(server: &Server, name: &str) -> std::sync::Arc<mcp_prompt::Prompt> {
    server.prompt(name).unwrap()
}
