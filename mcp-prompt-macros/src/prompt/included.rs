//! Finding the files that a prompt's code includes, so that the lock file sees an edit to one.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::tokens::{is_mark, is_word, leaves, local};

/// Statements that hand `__prompt` the contents of each `include_str!` and the like.
pub fn statements(code: TokenStream, outer_cfgs: &TokenStream) -> TokenStream {
    let (trees, prompt) = (Vec::from_iter(code), local("prompt"));
    let (mut found, mut cfgs) = (TokenStream::new(), outer_cfgs.clone());
    for (at, tree) in trees.iter().enumerate() {
        let TokenTree::Group(group) = tree else {
            if is_mark(tree, ';') || is_mark(tree, ',') {
                cfgs = outer_cfgs.clone();
            }
            continue;
        };
        let starts_with_cfg = || {
            let first = group.stream().into_iter().next();
            first.is_some_and(|first| is_word(&first, "cfg"))
        };
        // Inside a `macro_rules!` definition, the path is not known.
        let is_concrete = || !leaves(group).iter().any(|leaf| is_mark(leaf, '$'));
        match &trees[..at] {
            // A file that `#[cfg]` leaves out need not exist.
            [.., hash] if is_mark(hash, '#') && starts_with_cfg() => {
                cfgs.extend(quote!(#hash #group))
            }
            [.., name, bang] if is_mark(bang, '!') && is_include(name) && is_concrete() => {
                let contents = match is_word(name, "include") {
                    true => quote!(::core::include_bytes #bang #group),
                    false => quote!(#name #bang #group),
                };
                found.extend(quote!(#cfgs __mcp::include(&mut #prompt, #contents);));
            }
            _ => found.extend(statements(group.stream(), &cfgs)),
        }
        let is_followed_by_else = trees.get(at + 1).is_some_and(|next| is_word(next, "else"));
        if group.delimiter() == Delimiter::Brace && !is_followed_by_else {
            cfgs = outer_cfgs.clone();
        }
    }
    found
}

fn is_include(name: &TokenTree) -> bool {
    ["include_str", "include_bytes", "include"]
        .iter()
        .any(|word| is_word(name, word))
}
