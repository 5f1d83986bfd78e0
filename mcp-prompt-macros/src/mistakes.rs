//! Gathering an author's mistakes, so that all are reported at once.

use std::fmt::Display;

pub use mcp_prompt_checks::spelling::nearest;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

#[derive(Default)]
pub struct Mistakes {
    certain: Vec<syn::Error>,
    /// `compile_error!`s under a `#[cfg]`, which rustc reports only where that holds.
    conditional: TokenStream,
}

impl Mistakes {
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.certain.push(syn::Error::new_spanned(tokens, message));
    }

    /// The value, or nothing once the error is noted.
    pub fn note<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.certain.push(error)).ok()
    }

    /// Adds mistakes that are only reported where the `cfgs` hold.
    pub fn add_under(&mut self, cfgs: &[syn::Attribute], found: Self) {
        for error in found.certain.into_iter().flatten() {
            let error = error.into_compile_error();
            self.conditional.extend(quote!(#(#cfgs)* #error));
        }
    }

    pub fn count(&self) -> usize {
        self.certain.len()
    }
}

impl ToTokens for Mistakes {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.certain.iter().map(syn::Error::to_compile_error));
        self.conditional.to_tokens(tokens);
    }
}

/// What to write instead of `typed`: the nearest name, or else all of them.
pub fn advice(typed: &str, names: &[&str]) -> String {
    // A name that was cut short, such as `snake` for `snake_case`, is too far from it to be
    // found as a typo, so it is looked for as a prefix.
    let longer = || {
        names
            .iter()
            .copied()
            .find(|name| typed.len() > 2 && name.starts_with(typed))
    };
    match nearest(typed, names.iter().copied()).or_else(longer) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => "there are none".to_owned(),
        None => format!("expected one of `{}`", names.join("`, `")),
    }
}
