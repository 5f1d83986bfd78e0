//! `template!` in the methods of a `#[prompts]` block.

use mcp_prompt::{PromptError, Rendered, Server, prompts, template};

use crate::get;

struct Service(&'static str);

#[prompts]
impl Service {
    #[prompt]
    async fn greet(&self, name: &str) -> Result<Rendered, PromptError> {
        template!(
            source = "{{ greeting }}, {{ name }}.",
            greeting = self.0,
            name
        )
    }
}

#[tokio::test]
async fn it_works_in_a_method() {
    let builder = Server::builder("test", "1").module(module_path!());
    let server = builder.state(Service("Hi")).build().unwrap();
    assert_eq!(
        get(&server, "greet", &[("name", "Bo")]).await.unwrap(),
        "Hi, Bo."
    );
}
