//! The code that declares and reads parameters.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Expr, Lit, spanned::Spanned};

use super::{Parameter, Reading, hook, range};
use crate::tokens::{self, local};

/// Statements that add the parameters to `__prompt`, and keep the binding of each. In an `impl`,
/// `receiver` is the expression that gives hooks their `self`.
pub fn declarations(parameters: &[Parameter], receiver: Option<&TokenStream>) -> TokenStream {
    let declarations = parameters.iter().map(Parameter::declaration);
    let hook = |own: &Parameter| {
        Some(hook::expand(
            own,
            own.complete.as_ref()?,
            parameters,
            receiver,
        ))
    };
    let hooks = parameters
        .iter()
        .filter(|own| own.name.is_some())
        .filter_map(hook);
    declarations.chain(hooks).collect()
}

/// Statements that bind the value of each parameter, given `reader`, a `&mut Reader`.
pub fn reads(parameters: &[Parameter], reader: &TokenStream) -> TokenStream {
    let read = |parameter: &Parameter| {
        let (cfgs, binding, value) = (&parameter.cfgs, parameter.binding(), parameter.value());
        quote!(#(#cfgs)* let #value = #binding.read(#reader);)
    };
    parameters.iter().map(read).collect()
}

/// The constant `Shape` of the parameters together.
pub fn shape(parameters: &[Parameter]) -> TokenStream {
    let shapes = parameters.iter().filter_map(|parameter| {
        let (cfgs, shape) = (&parameter.cfgs, parameter.shape()?);
        Some(quote!(#(#cfgs)* #shape))
    });
    quote!({
        use __mcp::TypeDefaults as _;
        __mcp::Shape::Many(&[#(#shapes),*])
    })
}

/// A constant check that no two arguments in the `Shape` named `all` share a name. It is needed
/// only if the macro cannot see every name: under `#[cfg]`, or in a flattened struct.
pub fn uniqueness(parameters: &[Parameter], all: &TokenStream) -> Option<TokenStream> {
    let is_unseen = |parameter: &&Parameter| parameter.is_flattened() || !parameter.cfgs.is_empty();
    let last = parameters.iter().rfind(is_unseen)?;
    Some(tokens::const_check(
        last.pattern.span(),
        &quote!(#all.check_unique()),
    ))
}

impl Parameter {
    fn declaration(&self) -> TokenStream {
        let Self { cfgs, ty, .. } = self;
        let (prompt, binding) = (local("prompt"), self.binding());
        if self.is_flattened() {
            let declare = quote_spanned!(ty.span()=> __mcp::probe::<#ty>().flatten);
            return quote!(#(#cfgs)* let #binding = #declare(&mut #prompt););
        }
        let (probe, keys) = (self.probe(), self.keys());
        let assertion = self
            .range
            .as_ref()
            .and_then(|bounds| range::assertion(bounds, self.default.as_ref()));
        let checks = assertion.into_iter().chain(self.default_among_choices());
        let checks = checks.map(|check| quote!(#(#cfgs)* #check));
        quote! {
            #(#cfgs)* let #binding = #probe #keys.declare(&mut #prompt);
            #(#checks)*
        }
    }

    /// The expression with which rustc picks how to read the parameter, from its type.
    fn probe(&self) -> TokenStream {
        let ty = &self.ty;
        let peeled = quote_spanned!(ty.span()=> __mcp::probe::<#ty>().option().list());
        let as_argument = self.arg.map(|span| quote_spanned!(span=> .argument()));
        let name = &self.name;
        match &self.reading {
            Reading::Invalid => quote!(#peeled.invalid().leaf("")),
            _ if name.is_none() => {
                quote_spanned!(self.pattern.span()=> #peeled #as_argument.unnamed())
            }
            Reading::Serde => quote_spanned!(ty.span()=> #peeled #as_argument.serde(#name)),
            Reading::Parse(parse) => {
                let text = tokens::local_at("text", parse.span());
                let call = call_author(parse, &text);
                quote_spanned!(parse.span()=> #peeled #as_argument.parse(#name, |#text| #call))
            }
            Reading::ByType | Reading::Flatten => {
                quote_spanned!(ty.span()=> #peeled #as_argument.leaf(#name))
            }
        }
    }

    /// The calls that apply its keys.
    fn keys(&self) -> TokenStream {
        let mut calls = TokenStream::new();
        let docs = &self.docs;
        if self.description.is_none() && !docs.is_empty() {
            calls.extend(quote!(.docs(&[#(#docs),*])));
        }
        let plain = [
            ("title", &self.title),
            ("description", &self.description),
            ("range", &self.range),
            ("max_len", &self.max_len),
        ];
        for (method, value) in plain {
            if let Some(value) = value {
                let method = syn::Ident::new(method, value.span());
                calls.extend(quote!(.#method(#value)));
            }
        }
        if self.allow_empty {
            calls.extend(quote!(.allow_empty()));
        }
        if let Some(validate) = &self.validate {
            let value = tokens::local_at("value", validate.span());
            let call = call_author(validate, &value);
            calls.extend(quote_spanned!(validate.span()=> .validate(|#value| #call)));
        }
        calls.extend(
            self.default
                .as_ref()
                .map(|default| self.default_call(default)),
        );
        if let Some(names) = &self.choices {
            calls.extend(quote_spanned!(names.span()=> .choices(&#names)));
        }
        calls
    }

    fn default_call(&self, default: &Expr) -> TokenStream {
        let span = default.span();
        if tokens::string(default).is_some() {
            return quote_spanned!(span=> .default_text(#default));
        }
        // Most defaults are plain literals, and two closures fewer are much less for rustc to check.
        if let (Reading::ByType, Some(text)) = (&self.reading, literal_text(default)) {
            return quote_spanned!(span=> .default_literal(#default, #text));
        }
        let make = match tokens::ungrouped(default) {
            Expr::Array(items) if items.elems.is_empty() => {
                quote_spanned!(span=> ::std::vec::Vec::new())
            }
            // A call gives the type itself, which `Default::default()` and `.into()` infer from.
            Expr::Call(_) | Expr::MethodCall(_) if infers(default) => quote!(#default),
            _ => quote_spanned!(span=> __mcp::FromDefault::from_default(#default)),
        };
        let show = if matches!(self.reading, Reading::Serde) {
            quote!(json)
        } else {
            quote!(text)
        };
        let value = local("value");
        quote_spanned!(span=> .default(|| #make, |#value| __mcp::Show::of(#value).#show(#value)))
    }

    fn shape(&self) -> Option<TokenStream> {
        let ty = &self.ty;
        if self.is_flattened() {
            return Some(quote_spanned!(ty.span()=> __mcp::TypeOf::<#ty>::SHAPE));
        }
        let name = self.name.as_ref()?;
        let optional = match self.default {
            Some(_) => quote!(true),
            None => quote!(__mcp::TypeOf::<#ty>::IS_OPTION),
        };
        let choices = match self.choices_constant() {
            Some(choices) => quote!(::core::option::Option::Some(#choices)),
            None => quote!(::core::option::Option::None),
        };
        Some(quote! {
            __mcp::Shape::One(__mcp::Parameter {
                name: #name,
                is_optional: #optional,
                is_injected: __mcp::TypeOf::<#ty>::IS_INJECTED,
                choices: #choices,
            })
        })
    }
}

/// A number or a boolean as a caller would type it.
fn literal_text(expr: &Expr) -> Option<String> {
    match tokens::literal(expr)? {
        Lit::Int(integer) => Some(integer.base10_digits().to_owned()),
        Lit::Float(float) => Some(float.base10_digits().trim_end_matches('.').to_owned()),
        Lit::Bool(boolean) => Some(boolean.value.to_string()),
        _ => None,
    }
}

/// Whether the call's return type is inferred from its use, as that of `.into()` or `.parse()` is.
fn infers(call: &Expr) -> bool {
    let leaves = tokens::leaves(call);
    ["default", "into", "parse", "collect"]
        .iter()
        .any(|name| tokens::mention(&leaves, name).is_some())
}

/// Code that calls the author's `parse` or `validate`, and turns its error into text.
fn call_author(function: &Expr, input: &syn::Ident) -> TokenStream {
    let span = function.span();

    // A function is called directly, so that `&String` can coerce to `&str`.
    let call = match tokens::ungrouped(function) {
        Expr::Closure(_) => quote_spanned!(span=> __mcp::apply(#input, #function)),
        Expr::Path(_) => quote_spanned!(span=> #function(#input)),
        _ => quote_spanned!(span=> (#function)(#input)),
    };
    quote_spanned!(span=> __mcp::author_error(#call))
}
