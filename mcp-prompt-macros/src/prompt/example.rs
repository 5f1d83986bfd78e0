//! Checking examples against the parameters.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{LitStr, spanned::Spanned};

use super::attr::Example;
use crate::{
    mistakes::{Mistakes, advice, nearest},
    parameter::Parameter,
    tokens,
};

impl Example {
    /// The builder's method that adds it.
    pub fn call(&self) -> TokenStream {
        let values = self
            .values
            .iter()
            .map(|(name, text)| quote!((#name, ::std::string::String::from(#text))));
        match self.values.is_empty() {
            true => quote!(.example([("", ""); 0])),
            false => quote!(.example([#(#values),*])),
        }
    }

    /// Reports the names that no parameter has, and leaves to the constant `shape` what depends on
    /// types: which are required, which are injected, their `choices`, and what a flattened struct holds.
    pub fn check(
        &self,
        parameters: &[Parameter],
        shape: &TokenStream,
        mistakes: &mut Mistakes,
    ) -> TokenStream {
        let known: Vec<_> = parameters
            .iter()
            .filter_map(Parameter::argument_name)
            .map(LitStr::value)
            .collect();
        let known: Vec<_> = known.iter().map(String::as_str).collect();
        let sees_all = !parameters.iter().any(Parameter::is_flattened);
        let (before, mut unknown) = (mistakes.count(), TokenStream::new());
        for (name, _) in &self.values {
            let text = name.value();
            let mut message = format!("this prompt has no argument `{text}`");
            if !known.contains(&&*text) && (sees_all || nearest(&text, known.clone()).is_some()) {
                message = format!("{message}; {}", advice(&text, &known));
                if sees_all {
                    mistakes.at(name, &message);
                }
            }
            unknown.extend(quote_spanned! {name.span()=>
                if #shape.find(#name, 0).is_none() { ::core::panic!("{}", #message) }
            });
        }
        if mistakes.count() > before {
            return TokenStream::new();
        }
        // In one constant, a misspelt name is not also reported as a missing one.
        let names = self.values.iter().map(|(name, _)| name);
        let error = quote!(({ #unknown #shape.check_required(&[#(#names),*]) }));
        let mut checks = tokens::const_check(self.key.span(), &error);
        for (name, value) in &self.values {
            let has_name = |own: &&Parameter| {
                own.name
                    .as_ref()
                    .is_some_and(|own| own.value() == name.value())
            };
            let may_have_choices = parameters
                .iter()
                .find(has_name)
                .map_or(!sees_all, Parameter::has_choices);
            if let (true, Ok(value)) = (may_have_choices, syn::parse2(value.clone()))
                && let Some(text) = tokens::constant_text(&value)
            {
                let error = quote!(#shape.check_value(#name, #text));
                checks.extend(tokens::const_check(text.span(), &error));
            }
        }
        checks
    }
}
