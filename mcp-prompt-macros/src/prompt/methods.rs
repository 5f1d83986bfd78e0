//! `#[prompts]`. The `impl` is only cut into items, and bodies are left unparsed, so that an editor
//! goes on working inside it while it has a mistake.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{
    Attribute, Generics, Meta, Path, PathArguments, Token, TypePath,
    parse::{ParseStream, Parser},
};

use super::{conditional, function::Function};
use crate::{
    keys::{CRATE, Keys},
    mistakes::Mistakes,
    tokens,
};

/// The `impl` that a prompt is in.
pub struct Owner {
    /// Its type, written so that it can stand wherever `Self` can.
    pub ty: Path,
    pub krate: TokenStream,
}

pub fn expand(keys: TokenStream, item: TokenStream) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let krate = Keys::parse(keys, &[CRATE], &mut mistakes).krate(&mut mistakes);
    let mut header: Vec<_> = item.clone().into_iter().collect();
    let is_impl = header.iter().any(|tree| tokens::is_word(tree, "impl"))
        && !header.iter().any(|tree| tokens::is_word(tree, "fn"));
    let Some(TokenTree::Group(block)) = header.pop().filter(|_| is_impl) else {
        let message = "`#[prompts]` goes on an `impl`; for one function, write `#[prompt]`";
        mistakes.at(TokenStream::new(), message);
        return quote!(#mistakes #item);
    };
    let header: TokenStream = header.into_iter().collect();
    let owner = mistakes.note(own_type.parse2(header.clone()));
    let owner = owner.map(|ty| Owner { ty, krate });

    let (mut members, mut registrations) = (TokenStream::new(), TokenStream::new());
    for member in split(block.stream()) {
        members.extend(expand_member(member, owner.as_ref(), &mut registrations));
    }
    let mut members = Group::new(Delimiter::Brace, members);
    members.set_span(block.span());
    // `#[prompt]` is removed from the methods, so rustc would call its import unused. This `use`
    // names it; the function is there so that the `use` also compiles without that import.
    let import = quote! {
        #[allow(dead_code, unused_imports)]
        const _: () = {
            fn prompt() {}
            use prompt as _;
        };
    };
    quote!(#mistakes #header #members #registrations #import)
}

/// The type of an inherent `impl` that is not generic.
fn own_type(header: ParseStream<'_>) -> syn::Result<Path> {
    header.call(Attribute::parse_outer)?;
    header.parse::<Option<Token![unsafe]>>()?;
    header.parse::<Token![impl]>()?;
    let generics: Generics = header.parse()?;
    let ty: TypePath = header.parse()?;
    let is_for_trait = header.peek(Token![for]);
    header.parse::<TokenStream>()?;
    if is_for_trait {
        let message =
            "prompts cannot be a trait's methods; move them to a plain `impl` of the type";
        return Err(syn::Error::new_spanned(ty, message));
    }
    if !generics.params.is_empty() {
        let message = "an `impl` of prompts cannot be generic; name a concrete type, \
                       as in `impl Service<Postgres>`";
        return Err(syn::Error::new_spanned(generics, message));
    }
    let mut path = ty.path;
    for segment in &mut path.segments {
        if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
            arguments.colon2_token.get_or_insert_default();
        }
    }
    Ok(path)
}

/// Cuts the inside of an `impl` after each item, and before an attribute that follows an
/// unfinished one.
fn split(block: TokenStream) -> Vec<TokenStream> {
    let (mut members, mut current) = (Vec::new(), Vec::new());
    let (mut trees, mut has_word) = (block.into_iter().peekable(), false);
    while let Some(tree) = trees.next() {
        has_word |= matches!(tree, TokenTree::Ident(_)) || tokens::is_mark(&tree, '!');
        let next_is = |next: &TokenTree, mark| tokens::is_mark(next, mark);
        let is_last = match trees.peek() {
            None => true,
            // The braces of a const argument, as in `Array<{ N }>`.
            Some(next) if next_is(next, '>') || next_is(next, ',') => false,
            Some(next) => is_end(&tree) || (has_word && next_is(next, '#')),
        };
        current.push(tree);
        if is_last {
            members.push(current.drain(..).collect());
            has_word = false;
        }
    }
    members
}

/// A `;` or a body, which a `macro_rules!` fragment may have wrapped in an invisible group.
fn is_end(tree: &TokenTree) -> bool {
    match tree {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            let last = group.stream().into_iter().last();
            last.is_some_and(|last| is_end(&last))
        }
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        _ => tokens::is_mark(tree, ';'),
    }
}

fn is_prompt(attribute: &Attribute) -> bool {
    let last = attribute.path().segments.last();
    last.is_some_and(|segment| segment.ident == "prompt")
}

/// The member without our attributes. If it is a prompt, its registration is added.
fn expand_member(
    member: TokenStream,
    owner: Option<&Owner>,
    registrations: &mut TokenStream,
) -> TokenStream {
    let cut = |input: ParseStream<'_>| {
        let attributes = input.call(Attribute::parse_outer)?;
        let function = Function::parse_after(Vec::new(), &input.fork());
        Ok((attributes, function, input.parse::<TokenStream>()?))
    };
    let Ok((attributes, function, rest)) = cut.parse2(member.clone()) else {
        return member;
    };
    let outcomes = conditional::alternatives(&attributes, is_prompt);
    if !outcomes.iter().flatten().any(is_prompt) {
        return member;
    }
    let others = conditional::without(&attributes, is_prompt);
    let mut function = match function {
        Ok(function) => function,
        Err(error) => {
            registrations.extend(error.into_compile_error());
            return quote!(#(#others)* #rest);
        }
    };
    let mut used_elsewhere = None;
    for attributes in outcomes {
        let (Some(owner), Some(own)) = (owner, attributes.iter().find(|one| is_prompt(one))) else {
            continue;
        };
        let keys = match &own.meta {
            Meta::List(list) => list.tokens.clone(),
            Meta::NameValue(pair) => pair.value.to_token_stream(),
            Meta::Path(_) => TokenStream::new(),
        };
        function.attributes = attributes;
        let (items, used) = super::register(keys, &function, Some(owner));
        // rustc has not yet removed what `#[cfg]` leaves out of an `impl`.
        let attributes = function.attributes.iter();
        let cfgs: Vec<_> = attributes
            .filter(|one| one.path().is_ident("cfg"))
            .collect();
        registrations.extend(match cfgs.is_empty() {
            true => items,
            false => quote!(#(#cfgs)* const _: () = { #items };),
        });
        used_elsewhere = used;
    }
    function.attributes = others;
    function.without_our_attributes(used_elsewhere.as_deref())
}
