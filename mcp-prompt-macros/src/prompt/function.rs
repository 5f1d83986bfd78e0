//! The author's function. Its body is left unparsed, so that an editor can complete inside it.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{
    Attribute, FnArg, GenericParam, ReceiverKind, Safety, Signature, Type, Visibility,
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

/// How a method takes `self`.
#[derive(Clone, Copy)]
pub enum Receiver {
    Borrowed,
    Shared,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        Self::parse_after(input.call(Attribute::parse_outer)?, input)
    }
}

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == name))
}

/// Whether it is `#[arg]` or a doc comment, which must be removed: rustc allows neither on a
/// parameter.
fn is_ours(attribute: &Attribute) -> bool {
    attribute.path().is_ident("arg") || attribute.path().is_ident("doc")
}

impl Function {
    /// Parses what follows the attributes.
    pub fn parse_after(attributes: Vec<Attribute>, input: ParseStream<'_>) -> syn::Result<Self> {
        let visibility = input.parse()?;
        let mut ahead = input.fork().parse::<TokenStream>()?.into_iter().take(5);
        if !ahead.any(|tree| tokens::is_word(&tree, "fn")) {
            return Err(input.error("`#[prompt]` goes on a function"));
        }
        Ok(Self {
            attributes,
            visibility,
            signature: input.parse()?,
            body: input.parse()?,
        })
    }

    /// How it takes `self`, if it does so in a way that a request can supply.
    pub fn receiver(&self) -> Option<Receiver> {
        match &self.signature.receiver()?.kind {
            ReceiverKind::Reference(_, _, None) => Some(Receiver::Borrowed),
            ReceiverKind::Typed(_, ty) => match &**ty {
                Type::Reference(to) if to.mutability.is_none() && is_named(&to.elem, "Self") => {
                    Some(Receiver::Borrowed)
                }
                ty => is_named(ty, "Arc").then_some(Receiver::Shared),
            },
            _ => None,
        }
    }

    /// Its parameters, or `None` if a request could never call it.
    pub fn parameters(&self, in_prompts: bool, mistakes: &mut Mistakes) -> Option<Vec<Parameter>> {
        let is_callable = self.check_callable(in_prompts, mistakes);
        let mut parameters = Vec::new();
        for (index, input) in self.signature.inputs.iter().enumerate() {
            let FnArg::Typed(input) = input else { continue };
            let read = |attributes: &[Attribute], mistakes: &mut Mistakes| {
                Parameter::new(index, attributes, (*input.pat).clone(), &input.ty, mistakes)
            };
            match conditional::alternatives(&input.attrs, is_ours).as_slice() {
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

    fn check_callable(&self, in_prompts: bool, mistakes: &mut Mistakes) -> bool {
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
                FnArg::Receiver(receiver) if !in_prompts => mistakes.at(
                    receiver,
                    "this prompt is a method; add `#[mcp_prompt::prompts]` to its `impl`",
                ),
                FnArg::Receiver(receiver) if self.receiver().is_none() => mistakes.at(
                    receiver,
                    "requests share the server's state; write `&self` or `self: Arc<Self>`, \
                     and put what changes in a `Mutex`",
                ),
                FnArg::Typed(input)
                    if tokens::mention(&tokens::leaves(&input.ty), "impl").is_some() =>
                {
                    mistakes.at(
                        &input.ty,
                        "a prompt cannot be generic; name a concrete type, such as `&str`",
                    );
                }
                _ => {}
            }
        }
        mistakes.count() == before
    }

    /// The function as rustc should get it. The parameters at the positions `used_elsewhere` serve
    /// a hook or the template, which rustc cannot know. `None` means that it is not registered.
    pub fn without_our_attributes(mut self, used_elsewhere: Option<&[usize]>) -> TokenStream {
        for (index, input) in self.signature.inputs.iter_mut().enumerate() {
            if let FnArg::Typed(input) = input {
                if used_elsewhere.is_none_or(|used| used.contains(&index)) {
                    input
                        .attrs
                        .push(syn::parse_quote!(#[allow(unused_variables)]));
                }
                input.attrs = conditional::without(&input.attrs, is_ours);
            }
        }
        let Self {
            attributes,
            visibility,
            signature,
            body,
        } = self;
        let unused = used_elsewhere
            .is_none()
            .then(|| quote!(#[allow(dead_code)]));
        // Parameters are handed over by value, one for each argument; the author has no choice.
        quote!(#(#attributes)* #unused #[allow(clippy::needless_pass_by_value, clippy::too_many_arguments)] #visibility #signature #body)
    }
}
