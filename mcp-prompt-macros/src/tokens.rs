//! Looking into an author's tokens, and naming our own so that the two cannot clash.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta, ext::IdentExt};

/// A variable of the generated code, which the author's expressions cannot see.
pub fn local(name: &str) -> Ident {
    Ident::new(&format!("__{name}"), Span::mixed_site())
}

/// A variable that stands for the author's tokens at `span`, so that errors about it point there.
pub fn local_at(name: &str, span: Span) -> Ident {
    Ident::new(&format!("__mcp_{name}"), span)
}

/// Generated code, in a scope of its own where `__mcp` is the runtime's hidden support.
///
/// It borrows the author's spans so that errors point there, which lints would take as theirs.
pub fn scoped(krate: &TokenStream, items: &TokenStream) -> TokenStream {
    quote! {
        #[allow(deprecated, unused_imports, unused_mut, unused_parens, unused_qualifications, unused_variables)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        const _: () = {
            use #krate::__private as __mcp;
            #items
        };
    }
}

/// Fails the build at `span` if the constant `sentence`, a `Sentence`, has text.
pub fn const_check(span: Span, sentence: &TokenStream) -> TokenStream {
    quote_spanned! {span=>
        const _: () = if let ::core::option::Option::Some(__text) = #sentence.text() {
            ::core::panic!("{}", __text)
        };
    }
}

/// Without the invisible group around a `macro_rules!` fragment.
pub fn ungrouped(mut expr: &Expr) -> &Expr {
    while let Expr::Group(group) = expr {
        expr = &group.expr;
    }
    expr
}

pub fn literal(expr: &Expr) -> Option<&Lit> {
    match ungrouped(expr) {
        Expr::Lit(ExprLit { lit, .. }) => Some(lit),
        _ => None,
    }
}

pub fn string(expr: &Expr) -> Option<&LitStr> {
    match literal(expr)? {
        Lit::Str(string) => Some(string),
        _ => None,
    }
}

/// The expression of each `#[doc = ..]`.
pub fn docs(attributes: &[Attribute]) -> Vec<Expr> {
    let doc = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => Some(pair.value.clone()),
        _ => None,
    };
    attributes.iter().filter_map(doc).collect()
}

/// Every token that is not a group, in order.
pub fn leaves(tokens: impl ToTokens) -> Vec<TokenTree> {
    let of_tree = |tree| match tree {
        TokenTree::Group(group) => leaves(group.stream()),
        leaf => vec![leaf],
    };
    tokens
        .into_token_stream()
        .into_iter()
        .flat_map(of_tree)
        .collect()
}

/// The span of the first token that may name this variable, in a format string too.
pub fn mention(leaves: &[TokenTree], name: &str) -> Option<Span> {
    let mentions = |leaf: &&TokenTree| match leaf {
        TokenTree::Ident(ident) => ident.unraw() == name,
        TokenTree::Literal(literal) => {
            let text = literal.to_string();
            let forms = [
                format!("{{{name}}}"),
                format!("{{{name}:"),
                format!("{name}$"),
            ];
            forms.iter().any(|form| text.contains(form))
        }
        _ => false,
    };
    leaves.iter().find(mentions).map(TokenTree::span)
}

/// The tokens with each lifetime but `'static` renamed, for use outside the item that declares it.
pub fn with_lifetimes(tokens: impl ToTokens, name: &str) -> TokenStream {
    let mut after_quote = false;
    let rename = |tree: TokenTree| {
        let is_lifetime = std::mem::replace(
            &mut after_quote,
            matches!(&tree, TokenTree::Punct(punct) if punct.as_char() == '\''),
        );
        match tree {
            TokenTree::Ident(ident) if is_lifetime && ident != "static" => {
                Ident::new(name, ident.span()).into()
            }
            TokenTree::Group(group) => {
                let mut renamed =
                    Group::new(group.delimiter(), with_lifetimes(group.stream(), name));
                renamed.set_span(group.span());
                renamed.into()
            }
            other => other,
        }
    };
    tokens.into_token_stream().into_iter().map(rename).collect()
}
