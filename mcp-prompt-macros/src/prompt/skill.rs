//! The key `skill`. What only the built prompt can show, such as a long description, is left to
//! `build()`.

use proc_macro2::TokenStream;
use quote::quote;

use super::{attr::Attr, function::Function};
use crate::{mistakes::Mistakes, tokens};

#[cfg(feature = "skills")]
pub fn apply(attr: &mut Attr, function: &Function, mistakes: &mut Mistakes) {
    use syn::ext::IdentExt;

    let Some(key) = &attr.skill else { return };
    let name = match &attr.name {
        Some(name) => tokens::string(name).map(|name| name.value()),
        None => Some(function.signature.ident.unraw().to_string()),
    };
    let last = name.and_then(|name| Some(name.rsplit('.').next()?.replace('_', "-")));
    if let Some(name) = last
        && let Some(problem) = mcp_prompt_checks::skill::name_problem(&name)
    {
        mistakes.at(key, format!("the skill's name `{name}` {problem}"));
    }
    if !attr.has_description && tokens::docs(&function.attributes).is_empty() {
        let message = "a model picks a skill by its description; add a doc comment";
        mistakes.at(key, message);
    }
    attr.calls.extend(quote!(.skill()));
}

#[cfg(not(feature = "skills"))]
pub fn apply(attr: &mut Attr, _: &Function, mistakes: &mut Mistakes) {
    if let Some(key) = attr.skill.take() {
        let message = "`skill` needs a Cargo feature; add `features = [\"skills\"]` to mcp-prompt in Cargo.toml";
        mistakes.at(key, message);
    }
}

/// Has the constant `shape` show that a skill has no required argument.
pub fn check_arguments(attr: &Attr, shape: &TokenStream) -> Option<TokenStream> {
    let key = attr.skill.as_ref()?;
    let error = quote!(#shape.check_none_required());
    Some(tokens::const_check(key.span(), &error))
}
