//! A server with several catalogs, of which the variable `CATALOG` picks one.

mod draft;
mod edited;
mod generated;
mod limited;

use std::process::ExitCode;

use mcp_prompt::{Error, Principal, Server};

mod plain {
    use mcp_prompt::{Content, Context, Message, Progress, prompt};

    /// Repeat the text.
    #[prompt(tags = ["text"], aliases = ["say"], example(text = "hello"))]
    fn echo(#[arg(description = "What to repeat.")] text: &str) -> String {
        text.to_owned()
    }

    #[prompt(name = "日本語", description = "Wide \u{1b}[2J letters.", tags = ["wide"])]
    fn wide() -> [Message; 2] {
        let picture = Content::image(b"abc", "image/png");
        [Message::user("Look."), Message::assistant(picture)]
    }

    /// Count to two.
    #[prompt]
    fn count(cx: Context) -> &'static str {
        cx.progress(Progress::new(1).of(2).with_message("half"));
        "Counted."
    }

    /// Answer once a line comes on stdin.
    #[prompt(blocking)]
    fn wait() -> std::io::Result<&'static str> {
        eprintln!("waiting");
        std::io::stdin().read_line(&mut String::new())?;
        Ok("Waited.")
    }
}

mod guarded {
    use mcp_prompt::{Principal, prompt};

    /// Needs a scope.
    #[prompt(scopes = ["admin"], example())]
    fn scoped() -> &'static str {
        "Scoped text."
    }

    /// Never visible.
    #[prompt(visible = |_| false, example())]
    fn invisible() -> &'static str {
        "Invisible text."
    }

    /// Hidden by the server's filter.
    #[prompt(example())]
    fn filtered() -> &'static str {
        "Filtered text."
    }

    /// Needs a caller.
    #[prompt(example())]
    fn personal(caller: Principal) -> String {
        format!("Hello, {}.", caller.subject())
    }
}

mod asking {
    use mcp_prompt::{Context, PromptError, QuestionKind, prompt};

    #[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
    #[serde(rename_all = "lowercase")]
    enum Level {
        Warn,
        Error,
    }

    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Window {
        /// How far back to look.
        #[schemars(range(min = 1, max = 48))]
        hours: u32,
        levels: Vec<Level>,
        note: Option<String>,
    }

    /// Ask for a form, then for one value.
    #[prompt(example())]
    async fn logs(cx: Context) -> Result<String, PromptError> {
        let window: Window = cx.ask("window", "Which time window?").await?.accepted()?;
        let brief: bool = cx.ask("brief", "Keep it brief?").await?.accepted()?;
        let (hours, levels, note) = (window.hours, window.levels, window.note);
        Ok(format!("{hours} {levels:?} {note:?} {brief}"))
    }

    /// Ask only where that is possible.
    #[prompt(example())]
    async fn greet(cx: Context) -> Result<String, PromptError> {
        let name = match cx.can_ask(QuestionKind::Form) {
            true => cx.ask("name", "Your name?").await?.accepted()?,
            false => "stranger".to_owned(),
        };
        Ok(format!("Hello, {name}."))
    }

    /// Ask in every other way.
    #[prompt]
    async fn others(cx: Context) -> Result<String, PromptError> {
        let visit = cx
            .ask_url("visit", "Sign in.", "https://example.com/")
            .await?;
        let roots = cx.ask_roots("roots").await?.accepted()?;
        let sample = cx.ask_model("model", "Say hi.", 9).await?.accepted()?;
        Ok(format!("{visit:?} {} {}", roots[1].uri, sample.text))
    }

    /// Ask for text that only the type can judge.
    #[prompt]
    async fn address(cx: Context) -> Result<String, PromptError> {
        let ip: std::net::IpAddr = cx.ask("ip", "Which address?").await?.accepted()?;
        Ok(ip.to_string())
    }
}

mod labelling {
    use mcp_prompt::{Context, PromptError, prompt};

    #[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
    enum Label {
        #[serde(rename = "a")]
        First,
        #[serde(rename = "b")]
        Second,
        #[serde(rename = "a, b")]
        Both,
    }

    /// Ask for choices, of which one holds a comma.
    #[prompt]
    async fn labels(cx: Context) -> Result<String, PromptError> {
        let labels: Vec<Label> = cx.ask("labels", "Which labels?").await?.accepted()?;
        Ok(format!("{labels:?}"))
    }
}

mod failing {
    /// Always fails.
    #[mcp_prompt::prompt(example())]
    fn broken() -> std::io::Result<String> {
        Err(std::io::Error::other("the disk is gone"))
    }
}

mod untidy {
    #[mcp_prompt::prompt(name = "my prompt")]
    fn sloppy(first: Option<&str>, #[arg(description = "Given.")] second: &str) -> String {
        format!("{first:?} {second}")
    }

    /// A name that is nearly another's.
    #[mcp_prompt::prompt]
    fn my_prompt() -> &'static str {
        "Twin."
    }
}

mod unfinished {
    use mcp_prompt::{Message, prompt};

    /// Renders nothing.
    #[prompt(example())]
    fn empty() -> Vec<Message> {
        Vec::new()
    }

    /// Puts its second argument in place of its first.
    #[prompt(
        example(code = "x", ending = "$codec and {other}"),
        example(code = "x", ending = "{code} as the caller wrote it")
    )]
    fn quoting(
        #[arg(description = "Code.")] code: &str,
        #[arg(description = "Text.")] ending: &str,
    ) -> String {
        format!("Review {code}, {{\"a\": 1}}, $codec, {{other}} and {ending}")
    }

    /// Forgets `format!`, in several styles.
    #[prompt(
        example(code = "0"),
        example(code = "1"),
        example(code = "2"),
        example(code = "3")
    )]
    fn unfilled(#[arg(description = "Code.")] code: usize) -> &'static str {
        ["Review {code}.", "Review $ARGUMENTS", "{{ code }}", " \n"][code]
    }
}

mod hosts {
    use mcp_prompt::{Content, Message, prompt};

    /// Works in every host.
    #[prompt(tags = ["tool"], example(word = "one"))]
    fn easy(#[arg(description = "A word.")] word: &str) -> String {
        word.to_owned()
    }

    /// Meets every rule.
    #[prompt(example(text = "two words", count = "2"))]
    fn hard(
        #[arg(description = "Words.")] text: &str,
        #[arg(description = "A number.")] count: u8,
    ) -> [Message; 3] {
        [
            Message::assistant(Content::audio(vec![count], "audio/wav")),
            Message::user(Content::link("file:///a", text)),
            Message::user(Content::embedded_blob(
                "file:///b",
                b"%PDF",
                "application/pdf",
            )),
        ]
    }
}

#[tokio::main]
async fn main() -> Result<ExitCode, Error> {
    let catalog = std::env::var("CATALOG").unwrap_or("plain".to_owned());
    let builder = Server::builder("fixture", "1.2.3");
    let builder = match generated::catalog(&catalog) {
        Some(prompts) => builder.without_registered().prompts(prompts),
        None => builder.module(format!("{}::{catalog}", module_path!())),
    };
    let mut server = match catalog.as_str() {
        "guarded" => builder.filter(|_, prompt| prompt.name() != "filtered"),
        "hosts" => builder.tools("tool").page_size(1),
        _ => builder.limits(|limits| limits.argument_bytes = 1 << 20),
    }
    .build()?;
    if let Ok(subject) = std::env::var("CALLER") {
        server = server.with_caller(Principal::new(subject).with_scopes(["admin"]));
    }
    Ok(server.run_cli().await)
}
