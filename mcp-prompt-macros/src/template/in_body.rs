//! The uses of `template!` in a prompt's own body.
//!
//! `#[prompt]` knows what `template!` cannot: the types and `choices` of the parameters, and the
//! hash that should cover the template's files.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::{derives, expression::Invocation, macro_arguments};
use crate::{
    parameter::Parameter,
    tokens::{self, is_mark, is_word},
};

/// Constants that check the templates' comparisons with parameters, and the text of each file that
/// they read. Any other mistake is left to `template!` itself.
pub fn in_body(body: &TokenStream, parameters: &[Parameter]) -> (TokenStream, Vec<String>) {
    let (mut checks, mut texts) = (TokenStream::new(), Vec::new());
    for arguments in macro_arguments(body.clone(), "template") {
        let Ok(invocation) = syn::parse2::<Invocation>(arguments) else {
            continue;
        };
        // Most sources need nothing from here, and parsing each twice would slow every edit.
        if invocation.is_source && !invocation.text.value().contains(['"', '\'']) {
            continue;
        }
        let loaded = invocation.load();
        let files = loaded
            .checked
            .files
            .iter()
            .skip(invocation.is_source.into());
        texts.extend(files.map(|file| file.text.clone()));
        for usage in loaded.comparisons() {
            let name = &usage.path[0];
            let mut values = invocation.values.iter();
            if values.any(|value| value.expression.is_none() && value.name() == *name)
                && !may_rebind(body, name)
            {
                let kinds = parameters.iter().map(derives::kinds);
                checks.extend(usage.constant(&quote!(#(#kinds)*), invocation.text.span()));
            }
        }
    }
    (checks, texts)
}

/// Whether a pattern in the body could hide the parameter. It errs towards yes.
fn may_rebind(body: &TokenStream, name: &str) -> bool {
    let leaves = tokens::leaves(body);
    let is_arrow = |pair: &[TokenTree]| is_mark(&pair[0], '=') && is_mark(&pair[1], '>');
    let starts_pattern = |leaf: &TokenTree| {
        is_mark(leaf, '|') || ["let", "for", "fn"].iter().any(|word| is_word(leaf, word))
    };
    let stretches = leaves.split(|leaf| is_mark(leaf, '=') || is_mark(leaf, ';'));
    let mut patterns = stretches.filter_map(|it| Some(&it[it.iter().position(starts_pattern)?..]));
    leaves.windows(2).any(is_arrow) || patterns.any(|it| tokens::mention(it, name).is_some())
}
