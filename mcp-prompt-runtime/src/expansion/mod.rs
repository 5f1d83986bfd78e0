//! What the macros' output calls.
//!
//! For each parameter, generated code probes the type ([`probe`]), declares it on the prompt's
//! builder ([`draft`]) and keeps a slot that reads it from a call ([`slot`]). These are generic
//! over the parameter's type only, so prompts share their machine code.

mod candidates;
mod docs;
mod draft;
#[cfg(feature = "templates")]
mod for_template;
mod group;
mod probe;
mod render;
mod returned;
mod shape;
mod show;
mod slot;
mod system_role;

pub use group::Arguments;

pub(crate) mod exports {
    pub use std::{boxed::Box, result::Result::Ok};

    pub use inventory::submit;
    pub use serde_json::json;
    #[cfg(feature = "templates")]
    pub use {
        super::for_template::probe_of,
        crate::model::template::{Template, TemplateValues},
    };

    pub use super::{
        candidates::candidates_of,
        docs::doc_text,
        draft::{FromDefault, apply},
        group::Group,
        probe::probe,
        render::{blocking, hook, hook_async, inline, pending, spawned, start},
        returned::returned,
        shape::{Otherwise, Sentence, Shape, TypeOf},
        show::Show,
    };
    pub use crate::{
        expansion::Arguments,
        model::{
            arguments::{
                Choice, UnknownChoice, choice::parse_choice, parser::authors_verdict,
                reader::Reader,
            },
            content::IntoRendered,
            prompt::{
                Icon, Prompt, PromptBuilder, icon::icon_scheme_problem, meta::meta_key_problem,
                registry::Registration,
            },
        },
    };
}

/// Makes method lookup try `$ladder<.., N>` and then `$ladder<.., N + 1>`. The first rung whose
/// bounds hold wins, which picks an implementation by type without specialization.
macro_rules! rungs {
    ($ladder:ident $parameters:tt: $($rung:literal)*) => {
        $(super::rungs!(@step $ladder $parameters $rung);)*
    };
    (@step $ladder:ident [$($parameter:ident),*] $rung:literal) => {
        impl<$($parameter),*> std::ops::Deref for $ladder<$($parameter,)* $rung> {
            type Target = $ladder<$($parameter,)* { $rung + 1 }>;

            fn deref(&self) -> &Self::Target {
                &$ladder(std::marker::PhantomData)
            }
        }
    };
}
use rungs;
