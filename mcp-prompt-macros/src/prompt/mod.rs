//! `#[prompt]` and `#[prompts]`.

mod attr;
mod conditional;
mod example;
mod function;
#[cfg(feature = "source-hash")]
mod included;
pub mod methods;
mod registration;
mod skill;

use proc_macro2::TokenStream;
use quote::quote;

use self::{attr::Attr, function::Function, methods::Owner};
#[cfg(feature = "templates")]
use crate::template::{attribute::load, in_body::in_body};
use crate::{mistakes::Mistakes, parameter, tokens};

pub fn expand(keys: TokenStream, item: TokenStream) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let Some(function) = mistakes.note(syn::parse2::<Function>(item.clone())) else {
        return quote!(#mistakes #item);
    };
    // Whatever is wrong, the function is kept, so that its callers and the editor go on working.
    let (items, used_elsewhere) = register(keys, &function, None);
    let function = function.without_our_attributes(used_elsewhere.as_deref());
    quote!(#function #items)
}

/// The errors and items that register a function, and the positions of the parameters that its
/// hooks or template use. There are no positions if it cannot be registered.
fn register(
    keys: TokenStream,
    function: &Function,
    owner: Option<&Owner>,
) -> (TokenStream, Option<Vec<usize>>) {
    let mut mistakes = Mistakes::default();
    let names_self = |_: &&Owner| {
        let inputs = &function.signature.inputs;
        let leaves = tokens::leaves(quote!(#keys #inputs));
        leaves.iter().any(|leaf| tokens::is_word(leaf, "Self"))
    };
    let self_type = owner.filter(names_self).map(|owner| &owner.ty);
    let mut attr = Attr::parse(keys, owner, &mut mistakes);
    attr.check_against(&function.signature, &mut mistakes);
    skill::apply(&mut attr, function, &mut mistakes);
    let Some(parameters) = function.parameters(owner.is_some(), &mut mistakes) else {
        return (quote!(#mistakes), None);
    };
    parameter::check_names(&parameters, &mut mistakes);
    let template = attr
        .template
        .as_ref()
        .map(|path| load(path, &parameters, &function.body, &mut mistakes));
    let mut registration = registration::expand(
        &attr,
        function,
        owner,
        &parameters,
        template.as_ref(),
        &mut mistakes,
    );
    if let Some(ty) = self_type {
        registration = tokens::with_self_type(registration, ty);
    }

    let for_hooks = parameters
        .iter()
        .filter(|parameter| parameter.is_named_by_a_hook(&parameters));
    let mut used_elsewhere: Vec<_> = for_hooks.map(|parameter| parameter.index).collect();
    used_elsewhere.extend(template.iter().flat_map(|template| &template.used));
    match template {
        Some(_) if cfg!(not(feature = "templates")) => (quote!(#mistakes), None),
        _ => (quote!(#mistakes #registration), Some(used_elsewhere)),
    }
}

/// What a template adds to a prompt's code.
#[derive(Default)]
pub struct Template {
    /// They define `__TEMPLATE`.
    pub items: TokenStream,
    /// The `TemplateValues` of the parameters that it reads.
    pub values: TokenStream,
    /// The positions of those parameters.
    pub used: Vec<usize>,
    #[cfg(feature = "source-hash")]
    pub texts: Vec<String>,
}

#[cfg(not(feature = "templates"))]
fn load(
    path: &syn::LitStr,
    parameters: &[parameter::Parameter],
    _: &TokenStream,
    mistakes: &mut Mistakes,
) -> Template {
    mistakes.at(path, "`template` needs a Cargo feature; add `features = [\"templates\"]` to mcp-prompt in Cargo.toml");
    let used = parameters.iter().map(|parameter| parameter.index).collect();
    Template {
        used,
        ..Template::default()
    }
}

#[cfg(not(feature = "templates"))]
fn in_body(_: &TokenStream, _: &[parameter::Parameter]) -> (TokenStream, Vec<String>) {
    Default::default()
}
