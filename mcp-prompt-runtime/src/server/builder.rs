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
        content::Rendered,
        context::{Caller, Context, Environment, Principal},
        error::PromptError,
        prompt::{Prompt, meta_key_problem},
    },
    server::catalog::{Catalog, Rules, Update, Wording},
    wire::envelope,
};

/// Sets up a [`Server`]. By default it takes every `#[prompt]` in the program.
#[must_use]
pub struct ServerBuilder {
    pub(crate) settings: Settings,
    /// What is wrong with the settings, a sentence each.
    pub(crate) problems: Vec<String>,
    /// What the layers above do once the server exists. An error fails `build()`.
    pub(crate) on_build: Vec<Box<OnBuildFn>>,
    pub(super) fitting: Fitting,
    /// Whether one of those adds prompts, which the wordings must then wait for.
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

    /// Overrides a descriptor's wording for this deployment.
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
