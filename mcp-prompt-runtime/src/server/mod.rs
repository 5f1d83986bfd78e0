//! The server: its catalog, and the visibility, limits, deadlines and audit that apply to every
//! request, whichever transport it came by.

#[cfg(feature = "audit")]
mod audit;
mod builder;
mod call_error;
pub(crate) mod catalog;
mod changes;
mod checks;
mod complete;
pub(crate) mod contain;
mod convoy;
mod deputy;
pub(crate) mod fitting;
mod get;
mod into_arguments;
mod list;
pub(crate) mod load;
#[cfg(feature = "opentelemetry")]
mod otel;
mod paced_progress;
mod plain;
#[cfg(feature = "files")]
pub(crate) mod polling;
pub(crate) mod pool;
pub(crate) mod rate;
pub(crate) mod relay;
#[cfg(feature = "input")]
mod request_state;
#[cfg_attr(not(feature = "input"), path = "no_rounds.rs")]
mod rounds;
mod run;
mod selection;
#[cfg(feature = "skills")]
mod skills;
pub(crate) mod trace;
mod visibility;
#[cfg(feature = "templates")]
mod watch_templates;
pub(crate) mod watchdog;

use std::{
    fmt,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

#[cfg(feature = "audit")]
pub use audit::AuditRecord;
pub use builder::ServerBuilder;
pub use call_error::{CallError, ErrorKind};
pub use changes::{Change, Changes, Checkpoint};
pub use get::{GetRequest, Outcome};
pub use into_arguments::IntoArguments;
pub use list::Page;
pub(crate) use load::{Load, Ticket};
pub use paced_progress::PacedProgress;
use tokio::sync::watch;

use crate::{
    error::Error,
    limits::Limits,
    model::{
        content::Rendered,
        context::{Caller, Context, Environment, Extras, Principal},
        error::PromptError,
        prompt::Prompt,
    },
    server::catalog::{Catalog, Update},
    type_map::TypeMap,
};

/// A catalog of prompts, ready to serve. Clones are cheap and share everything but their caller.
///
/// ```
/// use mcp_prompt::{Argument, Prompt, Server};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let explain = Prompt::builder("explain")
///     .argument(Argument::new("topic"))
///     .render(|call| format!("Explain {}.", call.text("topic").unwrap_or_default()));
/// let server = Server::builder("tutor", "1.0.0").without_registered().prompt(explain).build()?;
///
/// assert_eq!(server.list()[0].name(), "explain");
/// assert_eq!(server.get("explain", [("topic", "DNS")]).await?.text(), "Explain DNS.");
/// # Ok(()) }
/// ```
///
/// | To | Use |
/// |---|---|
/// | Make one | [`Server::builder`]; see [`ServerBuilder`] |
/// | Serve it | One of the [ways to serve](ServerBuilder#serving), until [`shutdown`](Self::shutdown) |
/// | Call it in process, as a test does | [`list`](Self::list), [`get`](Self::get), [`complete`](Self::complete), [`request`](Self::request) |
/// | Act for a signed-in user | [`with_caller`](Self::with_caller) |
/// | Change its prompts while it serves | [`update`](Self::update), [`changes`](Self::changes) |
#[derive(Clone)]
pub struct Server {
    shared: Arc<Shared>,
    pub(crate) caller: Caller,
    pub(crate) fitting: fitting::Fitting,
}

struct Shared {
    settings: Settings,
    catalog: Catalog,
    load: Arc<Load>,
    /// `settings`' name and version as JSON, which most results carry.
    info_json: String,
    environment: Arc<Environment>,
    completion_rate: rate::RateLimit,
    tool_rate: rate::RateLimit,
    stopping: watch::Sender<bool>,
    /// See [`Server::transport_state`].
    transports: Mutex<TypeMap>,
}

/// What the builder was told, apart from prompts, state and limits.
#[derive(Default)]
pub(crate) struct Settings {
    name: String,
    version: String,
    instructions: Option<String>,
    list_ttl: Duration,
    policy_revision: Option<String>,
    filter: Option<Box<FilterFn>>,
    after_render: Vec<Box<AfterRenderFn>>,
    rate_key: Option<Box<RateKeyFn>>,
    /// The audit's hook into each round, if anybody listens.
    observer: Option<run::Observer>,
    #[cfg(feature = "input")]
    state_keys: request_state::Keys,
    /// Whether remote callers see nothing until they have a `Principal`.
    pub(crate) needs_principal: bool,
    /// The settings of optional features such as `http`, each under a type of its own.
    pub(crate) features: TypeMap,
}

type FilterFn = dyn Fn(Option<&Principal>, &Prompt) -> bool + Send + Sync;
type AfterRenderFn = dyn Fn(&Prompt, &Rendered, &Context) -> Result<(), PromptError> + Send + Sync;
type RateKeyFn = dyn Fn(&Caller) -> Option<String> + Send + Sync;

impl Server {
    /// The server's name.
    pub fn name(&self) -> &str {
        &self.shared.settings.name
    }

    /// The server's version.
    pub fn version(&self) -> &str {
        &self.shared.settings.version
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.shared.environment.limits
    }

    /// Whom it acts for; see [`with_caller`](Self::with_caller).
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// The same server, acting for this caller in process, on stdio and on the command line.
    /// HTTP requests never inherit it: each has its own caller.
    ///
    /// ```
    /// use mcp_prompt::{Principal, Prompt, Server};
    ///
    /// let invoice = Prompt::builder("invoice").scopes(["billing"]).render(|_| "Explain my invoice.");
    /// let server = Server::builder("accounts", "1.0.0").without_registered().prompt(invoice).build()?;
    ///
    /// let clerk = Principal::new("clerk").with_scopes(["billing"]);
    /// assert!(server.with_caller(clerk).has_prompt("invoice"));
    /// assert!(!server.has_prompt("invoice"));
    /// # Ok::<_, Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_caller(&self, caller: impl Into<Caller>) -> Self {
        Self {
            shared: self.shared.clone(),
            caller: caller.into(),
            fitting: self.fitting,
        }
    }

    /// Adds, removes, replaces or rewords prompts while serving, and tells listeners.
    ///
    /// Requests see all of the update or none of it. Those in flight finish with the old prompts.
    ///
    /// ```
    /// use mcp_prompt::{Prompt, Server, Update};
    ///
    /// let server = Server::builder("team", "1.0.0").without_registered().build()?;
    /// let standup = || Prompt::builder("standup").render(|_| "Draft my stand-up notes.");
    ///
    /// assert!(server.update(Update::new().add(standup()).remove("retro")).is_err());
    /// assert!(server.list().is_empty());
    ///
    /// server.update(Update::new().add(standup()))?;
    /// assert!(server.has_prompt("standup"));
    /// # Ok::<_, Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Every problem that [`ServerBuilder::build`] would report. The catalog is then unchanged.
    pub fn update(&self, update: Update) -> Result<(), Error> {
        self.shared
            .catalog
            .apply(update, &self.shared.environment.states)
    }

    /// Ends subscriptions gracefully, and makes each `serve_*` future stop taking requests and
    /// return once those in flight are answered. It does not wait for that.
    pub fn shutdown(&self) {
        self.shared.stopping.send_replace(true);
    }

    /// An optional feature's settings, if the builder was given any.
    pub(crate) fn feature<T: 'static>(&self) -> Option<&T> {
        self.shared.settings.features.get()
    }

    /// What a transport keeps for this server and all its clones, made on first use.
    pub(crate) fn transport_state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let states = self.shared.transports.lock();
        let mut states = states.unwrap_or_else(PoisonError::into_inner);
        states.get_shared().unwrap_or_else(|| {
            let state = Arc::<T>::default();
            states.insert(state.clone());
            state
        })
    }

    pub(crate) fn info_json(&self) -> &str {
        &self.shared.info_json
    }

    pub(crate) fn instructions(&self) -> Option<&str> {
        self.shared.settings.instructions.as_deref()
    }

    /// Whether an audit listener is set.
    pub(crate) fn is_observed(&self) -> bool {
        self.shared.settings.observer.is_some()
    }

    pub(crate) fn load(&self) -> &Arc<Load> {
        &self.shared.load
    }

    /// Every prompt, whoever may see it.
    #[cfg(any(feature = "cli", feature = "files"))]
    pub(crate) fn catalog(&self) -> &Catalog {
        &self.shared.catalog
    }

    pub(crate) fn is_stopping(&self) -> bool {
        *self.shared.stopping.borrow()
    }

    pub(crate) async fn stopping(&self) {
        let mut stopping = self.shared.stopping.subscribe();
        // The sender lives as long as `self`.
        let _ = stopping.wait_for(|&stopping| stopping).await;
    }

    fn context(&self, extras: Option<Arc<Extras>>) -> Context {
        Context {
            environment: self.shared.environment.clone(),
            caller: self.caller.clone(),
            extras,
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("name", &self.name())
            .field("version", &self.version())
            .finish_non_exhaustive()
    }
}
