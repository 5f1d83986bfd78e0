//! What a prompt can learn about the request that it serves.

mod caller;
mod principal;
mod states;

use std::{fmt, sync::Arc};

pub use caller::Caller;
pub use principal::Principal;
pub(crate) use states::States;

use crate::Limits;

/// The request that a prompt or a completion hook is serving. Take it as a parameter.
#[derive(Clone)]
pub struct Context {
    pub(crate) environment: Arc<Environment>,
    pub(crate) caller: Caller,
}

/// What is the same for every request to a server.
#[derive(Default)]
pub(crate) struct Environment {
    pub(crate) states: States,
    pub(crate) limits: Limits,
}

impl Context {
    /// Who is calling, if they are known.
    pub fn principal(&self) -> Option<&Principal> {
        self.caller.principal()
    }

    /// The value of this type that was given to `ServerBuilder::state`.
    pub fn state<T: Send + Sync + 'static>(&self) -> Option<Arc<T>> {
        self.environment.states.get()
    }

    /// The value of this type in the HTTP request's extensions.
    #[cfg(feature = "extensions")]
    pub fn extension<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.caller.extension()
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.environment.limits
    }
}

/// An anonymous caller and no state, for calling a prompt's function from a unit test.
impl Default for Context {
    fn default() -> Self {
        Self {
            environment: Arc::default(),
            caller: Caller::default(),
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut context = f.debug_struct("Context");
        context
            .field("caller", &self.caller)
            .finish_non_exhaustive()
    }
}
