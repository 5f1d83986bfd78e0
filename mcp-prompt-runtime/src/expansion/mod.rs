//! What the macros' output calls.
//!
//! The macros only declare and read: all parsing and checking is in `model/arguments`. For each
//! parameter, generated code picks an `Argument` by its type ([`probe`]), applies its keys
//! ([`declaration`]), and keeps a [`binding`] that reads it from a call. These are generic over the
//! parameter's type only, so prompts share their machine code.
#![allow(
    missing_docs,
    reason = "hidden from the API; only generated code calls it"
)]

mod binding;
mod candidates;
mod declaration;
mod doc_links;
mod docs;
#[cfg(feature = "templates")]
mod for_template;
mod group;
mod probe;
mod render;
mod returned;
mod shape;
mod show;
mod system_role;
mod view;

pub use group::Arguments;

pub(crate) mod exports {
    pub use std::{boxed::Box, result::Result::Ok};

    pub use inventory::submit;
    pub use serde_json::json;
    #[cfg(feature = "templates")]
    pub use {
        super::for_template::{
            Converted, Fields, KindOf, Known, Typed, Untyped, check_usage, choice, conversion,
        },
        crate::model::template::{Linked, Template, TemplateValues},
        mcp_prompt_checks::template::Kind,
    };

    pub use super::{
        binding::receiver,
        candidates::candidates_of,
        declaration::{FromDefault, apply},
        docs::document,
        group::Group,
        probe::probe,
        render::{
            boxed, finish_async, finish_blocking, finish_plain, hook, hook_async, include, start,
        },
        returned::returned,
        shape::{Choices, ConstError, Parameter, Shape, TypeDefaults, TypeOf},
        show::Show,
    };
    pub use crate::{
        expansion::Arguments,
        model::{
            arguments::{
                Choice, UnknownChoice, author_error, reader::Reader, types::choice::parse_choice,
            },
            content::{IntoRendered, meta::meta_key_problem},
            inject::{Inject, State},
            prompt::{
                Icon, Prompt, PromptBuilder, icon::icon_scheme_problem, registry::Registration,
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
