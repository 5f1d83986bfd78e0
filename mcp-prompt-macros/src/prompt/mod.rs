//! `#[prompt]`.

mod attr;
mod example;
mod function;
mod registration;

use proc_macro2::TokenStream;
use quote::quote;

use self::{attr::Attr, function::Function};
use crate::{mistakes::Mistakes, parameter};

pub fn expand(keys: TokenStream, item: TokenStream) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let Some(function) = mistakes.note(syn::parse2::<Function>(item.clone())) else {
        return quote!(#mistakes #item);
    };
    let mut attr = Attr::parse(keys, &mut mistakes);
    attr.check_against(&function.signature, &mut mistakes);
    let parameters = function.parameters(&mut mistakes);
    let registration = parameters.map(|parameters| {
        parameter::check_names(&parameters, &mut mistakes);
        registration::expand(&attr, &function, &parameters, &mut mistakes)
    });
    // Whatever is wrong, the function is kept, so that its callers and the editor go on working.
    let unused = registration.is_none().then(|| quote!(#[allow(dead_code)]));
    let function = function.without_our_attributes();
    quote!(#mistakes #unused #function #registration)
}
