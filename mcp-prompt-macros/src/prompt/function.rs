//! The author's function. Its body is left unparsed, so that an editor can complete inside it.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::{
    Attribute, FnArg, GenericParam, Safety, Signature, Visibility,
    parse::{Parse, ParseStream},
};

use super::conditional;
use crate::{mistakes::Mistakes, parameter::Parameter, tokens};

pub struct Function {
    pub attributes: Vec<Attribute>,
    visibility: Visibility,
    pub signature: Signature,
    pub body: TokenStream,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let mut ahead = input.fork().parse::<TokenStream>()?.into_iter().take(5);
        if !ahead.any(|tree| matches!(tree, TokenTree::Ident(word) if word == "fn")) {
            return Err(input.error("`#[prompt]` goes on a function"));
        }
        Ok(Self {
            attributes,
            visibility,
            signature: input.parse()?,
            body: input.parse()?,
        })
    }
}

impl Function {
    /// Nothing if a request could never call it.
    pub fn parameters(&self, mistakes: &mut Mistakes) -> Option<Vec<Parameter>> {
        let is_callable = self.check_callable(mistakes);
        let mut parameters = Vec::new();
        for (index, input) in self.signature.inputs.iter().enumerate() {
            let FnArg::Typed(input) = input else { continue };
            let read = |attributes: &[Attribute], mistakes: &mut Mistakes| {
                Parameter::new(index, attributes, (*input.pat).clone(), &input.ty, mistakes)
            };
            match conditional::alternatives(&input.attrs).as_slice() {
                [only] => parameters.push(read(only, mistakes)),
                // They share an index, since `#[cfg]` keeps only one of them.
                several => parameters.extend(several.iter().map(|attributes| {
                    let mut own = Mistakes::default();
                    let parameter = read(attributes, &mut own);
                    mistakes.add_under(&parameter.cfgs, own);
                    parameter
                })),
            }
        }
        is_callable.then_some(parameters)
    }

    fn check_callable(&self, mistakes: &mut Mistakes) -> bool {
        let before = mistakes.count();
        if let Safety::Unsafe(keyword) = &self.signature.safety {
            mistakes.at(
                keyword,
                "a prompt cannot be `unsafe`, since any caller may run it",
            );
        }
        let mut generics = self.signature.generics.params.iter();
        if let Some(generic) =
            generics.find(|generic| !matches!(generic, GenericParam::Lifetime(_)))
        {
            mistakes.at(generic, "a prompt cannot be generic; name a concrete type");
        }
        for input in &self.signature.inputs {
            match input {
                FnArg::Receiver(receiver) => mistakes.at(
                    receiver,
                    "a prompt cannot take `self`; make it a free function that takes `State<T>`, \
                     and give the value to `Server::builder(..).state(..)`",
                ),
                FnArg::Typed(input)
                    if tokens::mention(&tokens::leaves(&input.ty), "impl").is_some() =>
                {
                    mistakes.at(
                        &input.ty,
                        "a prompt cannot be generic; name a concrete type, such as `&str`",
                    );
                }
                FnArg::Typed(_) => {}
            }
        }
        mistakes.count() == before
    }

    /// rustc allows neither `#[arg]` nor doc comments on a parameter. Those at the positions
    /// `used_elsewhere` serve a hook or the template, which rustc cannot know.
    pub fn without_our_attributes(mut self, used_elsewhere: &[usize]) -> TokenStream {
        for (index, input) in self.signature.inputs.iter_mut().enumerate() {
            if let FnArg::Typed(input) = input {
                if used_elsewhere.contains(&index) {
                    input
                        .attrs
                        .push(syn::parse_quote!(#[allow(unused_variables)]));
                }
                input.attrs = conditional::without_ours(&input.attrs);
            }
        }
        let Self {
            attributes,
            visibility,
            signature,
            body,
        } = self;
        // Parameters are handed over by value, one for each argument; the author has no choice.
        quote!(#(#attributes)* #[allow(clippy::needless_pass_by_value, clippy::too_many_arguments)] #visibility #signature #body)
    }
}
