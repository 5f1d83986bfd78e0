//! Checking `choices = [..]`, and a default against it.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Expr, spanned::Spanned};

use super::Parameter;
use crate::{choice::check_spellings, mistakes::Mistakes, tokens};

/// The list without any `&`, unless it has a mistake.
pub fn checked(list: Expr, mistakes: &mut Mistakes) -> Option<Expr> {
    let before = mistakes.count();
    let list = match tokens::ungrouped(&list) {
        Expr::Reference(reference) => (*reference.expr).clone(),
        _ => list,
    };
    let is_no_text =
        |item: &Expr| tokens::literal(item).is_some() && tokens::string(item).is_none();
    match tokens::ungrouped(&list) {
        Expr::Path(_) => {}
        Expr::Array(array) if !array.elems.is_empty() && !array.elems.iter().any(is_no_text) => {
            let names = array.elems.iter().filter_map(tokens::string);
            check_spellings(names.enumerate(), mistakes);
        }
        _ => mistakes.at(
            &list,
            "write `choices = [\"a\", \"b\"]`, or name a constant; \
             for values that change, use `complete` and `validate`",
        ),
    }
    (mistakes.count() == before).then_some(list)
}

impl Parameter {
    /// Whether it has `choices`, or is a struct whose fields may.
    pub fn has_choices(&self) -> bool {
        self.choices.is_some() || self.is_flattened()
    }

    /// The constant `Choices` of this parameter.
    pub fn choices_constant(&self) -> Option<TokenStream> {
        let (names, ty) = (self.choices.as_ref()?, &self.ty);
        Some(quote!({
            use __mcp::TypeDefaults as _;
            __mcp::Choices { names: &#names, is_list: __mcp::TypeOf::<#ty>::IS_LIST }
        }))
    }

    /// Has rustc check a default that is a literal or a constant. `build()` checks any other.
    pub(super) fn default_among_choices(&self) -> Vec<TokenStream> {
        let (Some(choices), Some(default)) = (self.choices_constant(), &self.default) else {
            return Vec::new();
        };
        let check = |text: &Expr| {
            let text = tokens::constant_text(text)?;
            Some(tokens::const_check(
                text.span(),
                &quote!((#choices.check(#text))),
            ))
        };
        match tokens::ungrouped(default) {
            Expr::Array(items) => items.elems.iter().filter_map(check).collect(),
            default => Vec::from_iter(check(default)),
        }
    }
}
