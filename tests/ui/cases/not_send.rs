use mcp_prompt::prompt;

#[prompt]
async fn holds_an_rc() -> String {
    let text = std::rc::Rc::new("a");
    async {}.await;
    text.to_string()
}

fn main() {}
