//! Our attributes inside `#[cfg_attr]`, which rustc leaves unexpanded on parameters and on the
//! members of an `impl`.

use syn::{Attribute, Meta, Token, parse_quote, punctuated::Punctuated};

use crate::tokens::is_mark;

type IsOurs = fn(&Attribute) -> bool;

/// The condition and the attributes of a `#[cfg_attr]` that holds one of ours.
fn opened(
    attribute: &Attribute,
    is_ours: IsOurs,
) -> Option<(proc_macro2::TokenStream, Vec<Attribute>)> {
    let list = attribute.meta.require_list().ok()?;
    list.path.is_ident("cfg_attr").then_some(())?;
    let mut tokens = list.tokens.clone().into_iter();
    let condition = tokens
        .by_ref()
        .take_while(|tree| !is_mark(tree, ','))
        .collect();
    let parser = Punctuated::<Meta, Token![,]>::parse_terminated;
    let metas = syn::parse::Parser::parse2(parser, tokens.collect()).ok()?;
    let inside: Vec<Attribute> = metas.iter().map(|meta| parse_quote!(#[#meta])).collect();
    let holds_ours = |inner| is_ours(inner) || opened(inner, is_ours).is_some();
    inside.iter().any(holds_ours).then_some((condition, inside))
}

/// The attributes under each outcome of the conditions, with the `#[cfg]`s that select it.
pub fn alternatives(attributes: &[Attribute], is_ours: IsOurs) -> Vec<Vec<Attribute>> {
    let mut all = attributes.iter().enumerate();
    let Some((at, (condition, mut inside))) =
        all.find_map(|(at, one)| Some((at, opened(one, is_ours)?)))
    else {
        return vec![attributes.to_vec()];
    };
    inside.push(parse_quote!(#[cfg(#condition)]));
    let outcomes = [inside, vec![parse_quote!(#[cfg(not(#condition))])]];
    let in_place = |outcome: &Vec<Attribute>| {
        alternatives(
            &[&attributes[..at], outcome, &attributes[at + 1..]].concat(),
            is_ours,
        )
    };
    outcomes.iter().flat_map(in_place).collect()
}

/// The attributes that are left for rustc.
pub fn without(attributes: &[Attribute], is_ours: IsOurs) -> Vec<Attribute> {
    let others = |attribute: &Attribute| match opened(attribute, is_ours) {
        Some((condition, inside)) => {
            let metas = without(&inside, is_ours)
                .into_iter()
                .map(|inner| inner.meta);
            metas
                .map(|meta| parse_quote!(#[cfg_attr(#condition, #meta)]))
                .collect()
        }
        None if is_ours(attribute) => Vec::new(),
        None => vec![attribute.clone()],
    };
    attributes.iter().flat_map(others).collect()
}
