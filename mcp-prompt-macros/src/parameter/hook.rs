//! Expanding `complete = EXPR`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, spanned::Spanned};

use super::Parameter;
use crate::tokens::{self, local};

/// Gives `own` its hook. Only the parameters that the expression names are read for it.
pub fn expand(
    own: &Parameter,
    expr: &Expr,
    all: &[Parameter],
    receiver: Option<&TokenStream>,
) -> TokenStream {
    let [prompt, call, typed, sink] = ["prompt", "call", "typed", "sink"].map(local);
    let leaves = tokens::leaves(expr);
    let is_named = |other: &&Parameter| other.index != own.index && other.is_named_in(&leaves);
    let (mut shares, mut peeks) = (TokenStream::new(), TokenStream::new());
    for other in all.iter().filter(is_named) {
        let (cfgs, binding, pattern) = (&other.cfgs, other.binding(), &other.pattern);
        shares.extend(quote!(#(#cfgs)* let #binding = #binding.share();));
        peeks.extend(quote!(#(#cfgs)* let #pattern = #binding.peek(#call)?;));
    }
    // rustc suggests a misspelt name only if it is in scope.
    let words: Vec<_> = leaves.iter().map(ToString::to_string).collect();
    let unnamed = all
        .iter()
        .filter(|other| other.index != own.index && !is_named(other));
    for variable in unnamed.filter_map(Parameter::variable) {
        let name = variable.to_string();
        if words
            .iter()
            .any(|word| strsim::osa_distance(word, &name) <= name.len() / 4)
        {
            peeks.extend(quote!(let #variable = ();));
        }
    }
    // `typed` is bound with the span of the author's use of it, so that hygiene lets that use see
    // it, even inside `macro_rules!`.
    let bind_typed = tokens::mention(&leaves, "typed").map(|span| {
        let name = Ident::new("typed", span);
        quote!(let #name = #typed;)
    });
    let (span, mut expr) = (expr.span(), expr.to_token_stream());
    if let Some(receiver) = receiver.filter(|_| own.hook_names_self()) {
        let this = local("self");
        peeks.extend(quote!(let #this = #receiver;));
        // A closure cannot have a `self` of its own. In `self::name` it is a module.
        expr = tokens::replace_words(expr, &|_, word, next| {
            let is_variable =
                word == "self" && !next.is_some_and(|next| tokens::is_mark(next, ':'));
            is_variable.then(|| {
                Ident::new("__self", this.span().located_at(word.span())).to_token_stream()
            })
        });
    }
    // `match` keeps the expression's temporaries, such as a lock's guard, while they are read.
    let found = tokens::local_at("candidates", span);
    let offer = quote_spanned! {span=>
        match (#expr) {
            #found => __mcp::candidates_of(&#found).offer(#found, #sink),
        };
    };
    let (attach, body) = match tokens::mention(&leaves, "await") {
        Some(_) => (
            quote!(hook_async),
            quote_spanned!(span=> __mcp::boxed(async move { #offer __mcp::Ok(()) }, |__done| __done)),
        ),
        None => (quote!(hook), quote!(#offer __mcp::Ok(()))),
    };
    let (cfgs, name) = (&own.cfgs, &own.name);
    quote! {
        #(#cfgs)*
        __mcp::#attach(&mut #prompt, #name, {
            #shares
            __mcp::Box::new(move |#call, #typed, #sink| { #bind_typed #peeks #body })
        });
    }
}
