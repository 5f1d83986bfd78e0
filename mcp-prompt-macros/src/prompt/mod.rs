//! `#[prompt]`.

mod attr;
mod conditional;
mod example;
mod function;
mod registration;

use proc_macro2::TokenStream;
use quote::quote;

use self::{attr::Attr, function::Function};
#[cfg(feature = "templates")]
use crate::template::load;
use crate::{mistakes::Mistakes, parameter};

pub fn expand(keys: TokenStream, item: TokenStream) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let Some(function) = mistakes.note(syn::parse2::<Function>(item.clone())) else {
        return quote!(#mistakes #item);
    };
    let mut attr = Attr::parse(keys, &mut mistakes);
    attr.check_against(&function.signature, &mut mistakes);
    // Whatever is wrong, the function is kept, so that its callers and the editor go on working.
    let Some(parameters) = function.parameters(&mut mistakes) else {
        let function = function.without_our_attributes(&[]);
        return quote!(#mistakes #[allow(dead_code)] #function);
    };
    parameter::check_names(&parameters, &mut mistakes);
    let template = attr
        .template
        .as_ref()
        .map(|path| load(path, &parameters, &function.body, &mut mistakes));
    let registration = registration::expand(
        &attr,
        &function,
        &parameters,
        template.as_ref(),
        &mut mistakes,
    );

    let for_hooks = parameters
        .iter()
        .filter(|parameter| parameter.is_named_by_a_hook(&parameters));
    let mut used_elsewhere: Vec<_> = for_hooks.map(|parameter| parameter.index).collect();
    used_elsewhere.extend(template.iter().flat_map(|template| &template.used));
    let function = function.without_our_attributes(&used_elsewhere);
    match template {
        Some(_) if cfg!(not(feature = "templates")) => {
            quote!(#mistakes #[allow(dead_code)] #function)
        }
        _ => quote!(#mistakes #function #registration),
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
    #[cfg(feature = "revision")]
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
