//! Everything about a prompt but its code.

use std::{
    any::TypeId,
    ops::{Deref, DerefMut},
    sync::{Arc, LazyLock},
    time::Duration,
};

use serde_json::{Map, Value};

use super::{Example, Icon, Location, Prompt, ToolHints, skill::Skill};
use crate::model::{arguments::Argument, context::Principal};

/// The fields that every prompt has. It dereferences to the rest, its [`Details`].
#[derive(Clone)]
pub(crate) struct About {
    pub(crate) name: String,
    pub(crate) description: Option<String>,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) location: Location,
    /// Allocated at the first write. Smaller prompts make a large catalog start sooner.
    pub(super) details: Option<Box<Details>>,
}

/// The optional fields of a prompt.
#[derive(Clone, Default)]
pub(crate) struct Details {
    pub(crate) aliases: Vec<String>,
    pub(crate) title: Option<String>,
    pub(crate) icons: Vec<Icon>,
    pub(crate) meta: Map<String, Value>,
    pub(crate) examples: Vec<Example>,
    pub(crate) tags: Vec<String>,
    pub(crate) scopes: Vec<String>,
    pub(crate) visible: Option<Arc<VisibleFn>>,
    pub(crate) tool_hints: ToolHints,
    pub(crate) timeout: Option<Duration>,
    /// The type and the type's name of each `State<T>` that it takes.
    pub(crate) states: Vec<(TypeId, &'static str)>,
    /// What [`Prompt::revision`] gives.
    pub(crate) content_version: Option<String>,
    /// Whether `content_version` changes with any change to its text, as a file's does.
    pub(crate) version_covers_text: bool,
    pub(crate) skill: Option<Arc<Skill>>,
    /// Finds mistakes in the definition that only an optional feature knows of.
    pub(crate) more_problems: Option<Arc<ProblemsFn>>,
    /// The contents of the files that its source includes, which `content_version` does not cover.
    pub(crate) included: Vec<&'static [u8]>,
}

type ProblemsFn = dyn Fn(&Prompt) -> Vec<String> + Send + Sync;
type VisibleFn = dyn Fn(Option<&Principal>) -> bool + Send + Sync;

impl Deref for About {
    type Target = Details;

    #[inline]
    fn deref(&self) -> &Details {
        static NONE: LazyLock<Details> = LazyLock::new(Details::default);
        self.details.as_deref().unwrap_or_else(|| &NONE)
    }
}

impl DerefMut for About {
    fn deref_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }
}
