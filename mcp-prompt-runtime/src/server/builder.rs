//! Setting up a server, and checking all of its settings at once.

use std::{
    any::{TypeId, type_name},
    fmt,
    sync::Arc,
    time::Duration,
};

use super::{
    Load, Server, Settings, Shared,
    fitting::Fitting,
    rate::RateLimit,
    selection::{Selection, Selector},
};
use crate::{
    error::{Error, Problem, ProblemKind},
    limits::Limits,
    model::{
        content::{Rendered, meta::meta_key_problem},
        context::{Caller, Context, Environment, Principal},
        error::PromptError,
        prompt::Prompt,
    },
    server::catalog::{Catalog, Rules, Update, Wording},
    wire::envelope,
};

/// Sets up a [`Server`]. By default it takes every `#[prompt]` in the program.
///
/// ```standalone_crate
/// use mcp_prompt::{Server, State, prompt};
///
/// struct Team { name: &'static str }
///
/// #[prompt]
/// fn standup(team: State<Team>) -> String {
///     format!("Draft the stand-up notes of {}.", team.name)
/// }
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let server = Server::builder("team", "1.0.0")
///     .state(Team { name: "Payments" })
///     .limits(|limits| limits.argument_bytes = 64 << 10)
///     .build()?;
/// assert_eq!(server.get("standup", []).await?.text(), "Draft the stand-up notes of Payments.");
/// # Ok(()) }
/// ```
///
/// No setter fails: [`build`](Self::build) reports every mistake at once.
///
/// # Choosing the prompts
///
/// | To serve | Call |
/// |---|---|
/// | Only some `#[prompt]`s | [`module`](Self::module), [`tag`](Self::tag) |
/// | None of them | [`without_registered`](Self::without_registered) |
/// | Prompts made at run time | [`prompt`](Self::prompt), [`prompts`](Self::prompts) |
/// | A folder of Markdown files | `directory` (feature `files`) |
/// | Some prompts as tools too | [`tools`](Self::tools) |
///
/// # State
///
/// [`state`](Self::state) and [`shared_state`](Self::shared_state) hold what prompts need, such as
/// a database pool. A prompt takes it as a [`State`](crate::State), or as `&self` under
/// `#[prompts]`.
///
/// # Callers
///
/// Over HTTP, `authenticate` turns a request's token into a [`Principal`], and `allow_host` names
/// the hosts other than loopback that the server answers for. [`filter`](Self::filter) decides who
/// sees which prompt, [`after_render`](Self::after_render) may refuse a result, and `audit`
/// (feature `audit`) records each get.
///
/// # Limits
///
/// Every size, count and time has a default in [`Limits`]. Change them with
/// [`limits`](Self::limits).
///
/// # Serving
///
/// | The client | Call on the [`Server`] | Feature |
/// |---|---|---|
/// | Starts your program | `serve_stdio()` | `stdio` (default) |
/// | The same, and people run commands such as `list` and `get` | `run_cli()` | `cli` |
/// | Connects over HTTP | `serve_http(address)`, or mount `http_service()` in your router | `http` |
/// | Is at the other end of any byte stream | [`serve_io`](Server::serve_io) | |
#[must_use]
pub struct ServerBuilder {
    pub(crate) settings: Settings,
    /// What is wrong with the settings, a sentence each.
    pub(crate) problems: Vec<String>,
    /// What optional features start once the server exists. An error fails `build()`.
    pub(crate) on_build: Vec<Box<OnBuildFn>>,
    pub(super) fitting: Fitting,
    /// Whether `on_build` adds prompts. `wordings` may name those, and so are applied after it.
    pub(crate) adds_prompts_on_build: bool,
    environment: Environment,
    rules: Rules,
    selection: Selection,
    prompts: Vec<Arc<Prompt>>,
    wordings: Vec<(String, Wording)>,
}

type OnBuildFn = dyn FnOnce(&Server) -> Result<(), Error> + Send + Sync;

impl Server {
    /// Starts a server with the name and version that clients will see.
    pub fn builder(name: impl Into<String>, version: impl Into<String>) -> ServerBuilder {
        ServerBuilder {
            settings: Settings {
                name: name.into(),
                version: version.into(),
                ..Settings::default()
            },
            problems: Vec::new(),
            on_build: Vec::new(),
            fitting: Fitting::default(),
            adds_prompts_on_build: false,
            environment: Environment::default(),
            rules: Rules::default(),
            selection: Selection::default(),
            prompts: Vec::new(),
            wordings: Vec::new(),
        }
    }
}

impl ServerBuilder {
    /// Gives prompts a value to take as `State<T>`. There is one of each type.
    pub fn state<T: Send + Sync + 'static>(self, value: T) -> Self {
        self.shared_state(Arc::new(value))
    }

    /// Like [`state`](Self::state), for a value that the rest of the program holds too.
    pub fn shared_state<T: Send + Sync + 'static>(mut self, value: Arc<T>) -> Self {
        if self.environment.states.contains(TypeId::of::<T>()) {
            let name = type_name::<T>();
            self.problems.push(format!(
                "state `{name}` is given twice; wrap one in a newtype"
            ));
        }
        self.environment.states.insert(value);
        self
    }

    /// Takes only the `#[prompt]`s in this module and below, such as `my_crate::ops`, and those
    /// chosen by other calls to this and [`tag`](Self::tag).
    ///
    /// ```standalone_crate
    /// mod ops {
    ///     #[mcp_prompt::prompt]
    ///     fn outage() -> &'static str { "Draft a status update." }
    /// }
    ///
    /// #[mcp_prompt::prompt]
    /// fn pitch() -> &'static str { "Draft a sales pitch." }
    ///
    /// # fn main() -> Result<(), mcp_prompt::Error> {
    /// let ops = concat!(module_path!(), "::ops");
    /// let server = mcp_prompt::Server::builder("ops", "1.0.0").module(ops).build()?;
    /// assert!(server.has_prompt("outage") && !server.has_prompt("pitch"));
    /// # Ok(()) }
    /// ```
    pub fn module(mut self, path: impl Into<String>) -> Self {
        self.selection.selectors.push(Selector::Module(path.into()));
        self
    }

    /// Takes only the `#[prompt]`s with this tag, and those chosen by other calls to this and
    /// [`module`](Self::module).
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.selection.selectors.push(Selector::Tag(tag.into()));
        self
    }

    /// Takes no `#[prompt]` that was not chosen, and lets the catalog start empty.
    pub fn without_registered(mut self) -> Self {
        self.selection.takes_none = true;
        self
    }

    /// Adds a prompt made at run time.
    pub fn prompt(self, prompt: Prompt) -> Self {
        self.prompts([prompt])
    }

    /// Adds prompts made at run time.
    pub fn prompts(mut self, prompts: impl IntoIterator<Item = Prompt>) -> Self {
        self.prompts.extend(prompts.into_iter().map(Arc::new));
        self
    }

    /// Overrides a prompt's titles and descriptions for this deployment; see [`Wording`].
    pub fn reword(mut self, name: impl Into<String>, wording: Wording) -> Self {
        self.wordings.push((name.into(), wording));
        self
    }

    /// Says how the server is meant to be used. Hosts may show this to the model.
    pub fn instructions(mut self, text: impl Into<String>) -> Self {
        self.settings.instructions = Some(text.into());
        self
    }

    /// Hides each prompt for which this returns `false` or panics, on top of the prompt's own
    /// `scopes` and `visible`. It runs for each prompt in each list, so keep it quick.
    ///
    /// ```
    /// use mcp_prompt::{Principal, Prompt, Server};
    ///
    /// let server = Server::builder("accounts", "1.0.0")
    ///     .without_registered()
    ///     .prompt(Prompt::builder("forecast").tags(["beta"]).render(|_| "Forecast my usage."))
    ///     .filter(|who, prompt| who.is_some() || !prompt.has_tag("beta"))
    ///     .build()?;
    /// assert!(server.list().is_empty());
    /// assert_eq!(server.with_caller(Principal::new("tester")).list().len(), 1);
    /// # Ok::<_, Box<dyn std::error::Error>>(())
    /// ```
    pub fn filter(
        mut self,
        is_visible: impl Fn(Option<&Principal>, &Prompt) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.settings.filter = Some(match self.settings.filter.take() {
            Some(first) => Box::new(move |who, what| first(who, what) && is_visible(who, what)),
            None => Box::new(is_visible),
        });
        self
    }

    /// Shows each result to this hook before it is sent. An error refuses the result.
    ///
    /// ```
    /// use mcp_prompt::{Prompt, PromptError, Server};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// let server = Server::builder("notes", "1.0.0")
    ///     .without_registered()
    ///     .prompt(Prompt::builder("history").render(|_| "word ".repeat(5_000)))
    ///     .after_render(|_prompt, rendered, _context| match rendered.text().len() {
    ///         0..=8_000 => Ok(()),
    ///         _ => Err(PromptError::invalid("The result is too long.")),
    ///     })
    ///     .build()?;
    /// assert_eq!(server.get("history", []).await.unwrap_err().message(), "The result is too long.");
    /// # Ok(()) }
    /// ```
    pub fn after_render(
        mut self,
        hook: impl Fn(&Prompt, &Rendered, &Context) -> Result<(), PromptError> + Send + Sync + 'static,
    ) -> Self {
        self.settings.after_render.push(Box::new(hook));
        self
    }

    /// Names the version of your access rules. Audit records carry it, and a `requestState` made
    /// under another is refused.
    pub fn policy_revision(mut self, revision: impl Into<String>) -> Self {
        self.settings.policy_revision = Some(revision.into());
        self
    }

    /// Also offers each prompt with this tag as a tool, for hosts that have no prompts.
    /// A model calls tools without being asked, so choose only prompts that are safe for that.
    pub fn tools(mut self, tag: impl Into<String>) -> Self {
        self.rules.tool_tags.push(tag.into());
        self
    }

    /// Puts each prompt's [`input_schema`](Prompt::input_schema) in its descriptor's `_meta`
    /// under this key, for clients that draw typed forms.
    pub fn schema_in_meta(mut self, key: impl Into<String>) -> Self {
        self.rules.schema_meta_key = Some(key.into());
        self
    }

    /// Lets clients reuse a list for this long. By default they ask each time.
    pub fn list_ttl(mut self, ttl: Duration) -> Self {
        /// JavaScript clients refuse a `ttlMs` that a double cannot hold.
        const LONGEST: Duration = Duration::from_millis((1 << 53) - 1);
        self.settings.list_ttl = ttl.min(LONGEST);
        self
    }

    /// Lets shared caches serve the list to anyone. Refused if it can differ between callers.
    pub fn public_list(mut self) -> Self {
        self.rules.is_public = true;
        self
    }

    /// Changes any of the [`Limits`].
    pub fn limits(mut self, change: impl FnOnce(&mut Limits)) -> Self {
        change(&mut self.environment.limits);
        self
    }

    /// Sets [`Limits::page_size`].
    pub fn page_size(self, prompts: usize) -> Self {
        self.limits(|limits| limits.page_size = prompts)
    }

    /// Sets [`Limits::completions_per_second`].
    pub fn completions_per_second(self, completions: u32) -> Self {
        self.limits(|limits| limits.completions_per_second = completions)
    }

    /// Says which callers share a rate limit. Where it gives `None`, the limit is for
    /// each principal, else for each peer.
    pub fn rate_key(
        mut self,
        key: impl Fn(&Caller) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.settings.rate_key = Some(Box::new(key));
        self
    }

    /// Checks everything and makes the server.
    ///
    /// # Errors
    ///
    /// Every problem at once, with `file:line` where there is one: duplicate names, missing state,
    /// a selection that matches nothing, a bad setting.
    pub fn build(mut self) -> Result<Server, Error> {
        self.check_settings();
        let setting = |message| Problem::new(ProblemKind::Setting, message);
        let mut problems: Vec<_> = self.problems.into_iter().map(setting).collect();
        #[cfg(feature = "input")]
        self.settings.state_keys.ensure_current()?;

        let has_others = self.adds_prompts_on_build || !self.prompts.is_empty();
        let selected = self.selection.prompts(has_others, &mut problems);
        let mut update = Update::adding(selected.into_iter().chain(self.prompts));
        let reword = |update: Update, (name, wording)| update.reword(name, wording);
        if !self.adds_prompts_on_build {
            update = self.wordings.drain(..).fold(update, reword);
        }
        let catalog = Catalog::new(self.rules);
        if let Err(Error::Invalid(found)) = catalog.apply(update, &self.environment.states) {
            problems.extend(found);
        }
        Error::unless_empty(problems)?;

        let Settings { name, version, .. } = &self.settings;
        let limits = &self.environment.limits;
        let shared = Shared {
            info_json: envelope::server_info(name, version),
            load: Arc::new(Load::new(limits)),
            completion_rate: RateLimit::new(limits.completions_per_second, "completions"),
            tool_rate: RateLimit::new(limits.tool_calls_per_second, "tool calls"),
            stopping: Default::default(),
            transports: Default::default(),
            environment: Arc::new(self.environment),
            settings: self.settings,
            catalog,
        };
        let server = Server {
            shared: Arc::new(shared),
            caller: Caller::default(),
            fitting: self.fitting,
        };
        for start in self.on_build {
            start(&server)?;
        }
        if !self.wordings.is_empty() {
            server.update(self.wordings.into_iter().fold(Update::new(), reword))?;
        }
        Ok(server)
    }

    fn check_settings(&mut self) {
        let limits = &self.environment.limits;
        let counts = [
            ("page_size", limits.page_size),
            (
                "completions_per_second",
                limits.completions_per_second as usize,
            ),
            (
                "tool_calls_per_second",
                limits.tool_calls_per_second as usize,
            ),
            ("requests_in_flight", limits.requests_in_flight),
            ("connections", limits.connections),
            ("message_bytes", limits.message_bytes),
        ];
        for (name, _) in counts.iter().filter(|(_, count)| *count == 0) {
            self.problems
                .push(format!("the limit `{name}` must be at least 1"));
        }
        if self.rules.is_public && self.settings.filter.is_some() {
            let problem = "`filter` makes the list differ between callers, so drop `public_list()`";
            self.problems.push(problem.to_owned());
        }
        if let Some(problem) = self
            .rules
            .schema_meta_key
            .as_deref()
            .and_then(meta_key_problem)
        {
            self.problems
                .push(format!("the key given to `schema_in_meta` {problem}"));
        }
    }
}

/// Leaves out the settings, among which are keys.
impl fmt::Debug for ServerBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerBuilder")
            .field("name", &self.settings.name)
            .field("version", &self.settings.version)
            .finish_non_exhaustive()
    }
}
