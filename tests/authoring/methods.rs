//! `#[prompts]`.
#![deny(unused_imports)]

use std::{io, sync::Arc, time::Duration};

use mcp_prompt::{Principal, PromptError, Rendered, Server, State, prompt, prompts, template};

use crate::{complete, find, get};

struct Incidents {
    logs: Vec<&'static str>,
}

#[prompts]
impl Incidents {
    #![allow(clippy::unused_self)]

    const MOST: u32 = 50;
    const READERS: [&str; 2] = ["engineers", "customers"];
    const TITLE: &str = "Explain";
    const LIMIT: Duration = Duration::from_secs(60);

    async fn ids(&self) -> io::Result<impl Iterator<Item = usize>> {
        tokio::task::yield_now().await;
        Ok(0..self.logs.len())
    }

    fn is_visible(caller: Option<&Principal>) -> bool {
        caller.is_none()
    }

    fn is_even(lines: &u32) -> Result<(), &'static str> {
        lines.is_multiple_of(2).then_some(()).ok_or("must be even")
    }

    /// Explain an incident.
    #[prompt(title = Self::TITLE, visible = Self::is_visible, timeout = Self::LIMIT, example(id = 0))]
    async fn explain(
        &self,
        /// Its number.
        #[arg(complete = self.ids().await?)]
        id: usize,
        #[arg(choices = Self::READERS, default = "engineers")] readers: &str,
        #[arg(default = Self::MOST, range = 1..=Self::MOST, validate = Self::is_even)] lines: u32,
    ) -> Result<String, PromptError> {
        let log = self
            .logs
            .get(id)
            .ok_or_else(|| PromptError::invalid("No such incident."))?;
        Ok(format!("{log} for {readers} in {lines}"))
    }

    #[prompt]
    pub(crate) async fn borrowed(&self) -> &str {
        self.logs[0]
    }

    #[prompt(blocking)]
    fn shared(
        self: Arc<Self>,
        #[arg(complete = Arc::clone(&self).logs.clone())] v: &str,
    ) -> String {
        format!("{v} {}", self.logs.len())
    }

    #[mcp_prompt::prompt]
    fn associated(State(own): State<Self>, #[arg(complete = self::first(self))] v: &str) -> String {
        format!("{v} {}", own.logs[1])
    }

    #[prompt]
    fn templated(
        &self,
        #[arg(choices = Self::READERS)] readers: &str,
    ) -> Result<Rendered, PromptError> {
        template!(
            source = "{{ log }}{% if readers == 'customers' %}, sorry{% endif %}",
            readers,
            log = self.logs[0]
        )
    }

    #[cfg(any())]
    #[prompt]
    fn configured_out(&self, value: Absent) -> String {}

    #[cfg_attr(all(), prompt(name = "conditional"))]
    #[cfg_attr(any(), prompt(name = "absent"))]
    fn configured(&self) -> &'static str {
        "on"
    }
}

fn first(incidents: &Incidents) -> Option<&str> {
    incidents.logs.first().copied()
}

struct Greeter<T>(T);

macro_rules! greeting {
    ($ty:ty, $vis:vis $name:ident $body:block, $item:item) => {
        #[prompts]
        impl $ty {
            $item

            #[prompt]
            $vis fn $name() -> &'static str $body

            #[prompt]
            fn greet(&self, #[arg(default = Self::usual())] v: u8) -> String {
                format!("{} {v}", self.0)
            }
        }
    };
}
greeting!(Greeter<char>, wave { "o/" }, fn usual() -> u8 { 7 });

mod without_the_import {
    struct Stateless;

    #[mcp_prompt::prompts]
    impl Stateless {
        #[prompt(timeout = "30s")]
        fn stateless() -> &'static str {
            "needs no state"
        }
    }
}

fn incidents() -> Incidents {
    let logs = vec!["disk full", "bad deploy"];
    Incidents { logs }
}

fn server() -> Server {
    let builder = Server::builder("test", "1").module(module_path!());
    builder
        .state(incidents())
        .state(Greeter('é'))
        .build()
        .unwrap()
}

#[tokio::test]
async fn self_is_the_servers_state() {
    let server = server();
    let cases: [(_, &[_], _); 9] = [
        ("explain", &[("id", "1")], "bad deploy for engineers in 50"),
        ("borrowed", &[], "disk full"),
        ("templated", &[("readers", "Customers")], "disk full, sorry"),
        ("shared", &[("v", "x")], "x 2"),
        ("associated", &[("v", "x")], "x bad deploy"),
        ("conditional", &[], "on"),
        ("greet", &[], "é 7"),
        ("wave", &[], "o/"),
        ("stateless", &[], "needs no state"),
    ];
    for (name, sent, expected) in cases {
        assert_eq!(get(&server, name, sent).await.unwrap(), expected);
    }
    assert_eq!(server.list().len(), cases.len());
}

#[tokio::test]
async fn hooks_see_self() {
    let server = server();
    assert_eq!(
        complete(&server, "explain", "id", "", &[]).await,
        ["0", "1"]
    );
    assert_eq!(
        complete(&server, "shared", "v", "bad", &[]).await,
        ["bad deploy"]
    );
    assert_eq!(
        complete(&server, "associated", "v", "", &[]).await,
        ["disk full"]
    );
}

#[tokio::test]
async fn keys_may_name_the_type() {
    let server = server();
    let prompt = find(&server, "explain");
    assert_eq!(prompt.title(), Some("Explain"));
    assert_eq!(prompt.description(), Some("Explain an incident."));
    assert_eq!(prompt.arguments()[0].description(), Some("Its number."));
    let line = include_str!("methods.rs")
        .lines()
        .nth(prompt.location().line as usize - 1);
    assert_eq!(line, Some("    async fn explain("));
    for (lines, refusal) in [("3", "must be even"), ("52", "from 1 to 50")] {
        let error = get(&server, "explain", &[("id", "0"), ("lines", lines)]).await;
        assert!(error.unwrap_err().contains(refusal));
    }
    assert!(
        server
            .with_caller(Principal::new("ann"))
            .prompt("explain")
            .is_err()
    );
}

#[tokio::test]
async fn they_stay_ordinary_methods() {
    let text = incidents().explain(0, "me", 2).await.unwrap();
    assert_eq!(text, "disk full for me in 2");
}

#[test]
fn build_names_the_missing_state() {
    let builder = Server::builder("test", "1").module(module_path!());
    let error = builder.state(incidents()).build().unwrap_err().to_string();
    assert!(
        error.contains("Greeter<char>") && error.contains("`greet`"),
        "{error}"
    );
    assert!(!error.contains("`wave`"), "{error}");
}
