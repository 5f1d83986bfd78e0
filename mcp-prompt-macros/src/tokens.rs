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
/// The code carries the author's spans, so that errors point at their source. Lints would then
/// blame the author for it, so they are turned off.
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

/// Fails the build at `span` if the constant `error`, a `ConstError`, has text.
pub fn const_check(span: Span, error: &TokenStream) -> TokenStream {
    quote_spanned! {span=>
        const _: () = if let ::core::option::Option::Some(__text) = #error.text() {
            ::core::panic!("{}", __text)
        };
    }
}

/// The expression without the invisible group that `macro_rules!` puts around a fragment.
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

/// Whether a path is spelt as a constant's is.
pub fn is_constant(expr: &Expr) -> bool {
    let Expr::Path(path) = ungrouped(expr) else {
        return false;
    };
    let name = path.path.segments.last().map(|last| last.ident.to_string());
    name.is_some_and(|name| !name.contains(char::is_lowercase))
}

/// The expression, if it is text that constant evaluation can read.
pub fn constant_text(expr: &Expr) -> Option<&Expr> {
    (string(expr).is_some() || is_constant(expr)).then_some(expr)
}

pub fn is_word(tree: &TokenTree, word: &str) -> bool {
    matches!(tree, TokenTree::Ident(ident) if ident == word)
}

pub fn is_mark(tree: &TokenTree, mark: char) -> bool {
    matches!(tree, TokenTree::Punct(punct) if punct.as_char() == mark)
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
    replace_words(tokens, &|before, word, _| {
        let is_lifetime = before.is_some_and(|before| is_mark(before, '\''));
        (is_lifetime && word != "static").then(|| Ident::new(name, word.span()).to_token_stream())
    })
}

/// The tokens with `Self` spelt out, for use outside the `impl`.
pub fn with_self_type(tokens: impl ToTokens, ty: &impl ToTokens) -> TokenStream {
    replace_words(tokens, &|_, word, _| {
        // Errors then point at the `Self`.
        let locate = |mut tree: TokenTree| {
            tree.set_span(tree.span().located_at(word.span()));
            tree
        };
        (word == "Self").then(|| ty.to_token_stream().into_iter().map(locate).collect())
    })
}

type Replace<'a> =
    dyn Fn(Option<&TokenTree>, &Ident, Option<&TokenTree>) -> Option<TokenStream> + 'a;

/// Replaces identifiers at any depth. `replace` also gets the tokens before and after each.
pub fn replace_words(tokens: impl ToTokens, replace: &Replace<'_>) -> TokenStream {
    let trees = Vec::from_iter(tokens.into_token_stream());
    let mut replaced = Vec::new();
    for (at, tree) in trees.iter().enumerate() {
        match tree {
            TokenTree::Ident(word) => match replace(trees[..at].last(), word, trees.get(at + 1)) {
                Some(new) => replaced.extend(new),
                None => replaced.push(tree.clone()),
            },
            TokenTree::Group(group) => {
                let mut new = Group::new(group.delimiter(), replace_words(group.stream(), replace));
                new.set_span(group.span());
                replaced.push(new.into());
            }
            other => replaced.push(other.clone()),
        }
    }
    replaced.into_iter().collect()
}
