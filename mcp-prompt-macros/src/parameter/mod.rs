//! A function's parameter or a struct's field. One implementation serves both.

mod choices;
mod expand;
mod hook;
mod range;
mod validate;

pub use expand::{declarations, reads, shape, uniqueness};
use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::{Attribute, Expr, LitStr, Pat, Type, ext::IdentExt, spanned::Spanned};
pub use validate::check_names;

use crate::{
    keys::{KeySpec, Keys, Value, once},
    mistakes::Mistakes,
    tokens,
};

pub const KEYS: [KeySpec; 13] = [
    once("default", "default = value"),
    once("rename", "rename = \"name\""),
    once("title", "title = \"Text\""),
    once("description", "description = \"Text.\""),
    once("range", "range = 1..=50"),
    once("choices", "choices = [\"a\", \"b\"]"),
    once("max_len", "max_len = 200"),
    once("allow_empty", "allow_empty"),
    once("parse", "parse = function"),
    once("serde", "serde"),
    once("validate", "validate = function"),
    once("complete", "complete = [\"a\", \"b\"]"),
    once("flatten", "flatten"),
];

pub struct Parameter {
    /// Its position among the parameters, which names its variables.
    pub index: usize,
    pub pattern: Pat,
    /// With its lifetimes left to inference.
    pub ty: TokenStream,
    pub cfgs: Vec<Attribute>,
    /// What callers send. A pattern may give none.
    pub name: Option<LitStr>,
    pub reading: Reading,
    /// Where its `#[arg]` is, if it has one.
    arg: Option<Span>,
    docs: Vec<Expr>,
    title: Option<Expr>,
    description: Option<Expr>,
    default: Option<Expr>,
    range: Option<Expr>,
    choices: Option<Expr>,
    max_len: Option<Expr>,
    allow_empty: bool,
    validate: Option<Expr>,
    complete: Option<Expr>,
}

/// How its value is made.
pub enum Reading {
    ByType,
    Serde,
    Parse(Box<Expr>),
    Flatten,
    /// Its `#[arg]` has a mistake, so its type is not checked.
    Invalid,
}

impl Parameter {
    pub fn new(
        index: usize,
        attributes: &[Attribute],
        pattern: Pat,
        ty: &Type,
        mistakes: &mut Mistakes,
    ) -> Self {
        let before = mistakes.count();
        let mut keys = Keys::of_attributes(attributes, "arg", &KEYS, mistakes);
        let reading = reading(&mut keys, mistakes);
        let own_name =
            variable(&pattern).map(|name| LitStr::new(&name.unraw().to_string(), name.span()));
        let default = keys.take("default").and_then(|key| match key.value {
            Value::Flag => Some(
                syn::parse_quote_spanned!(key.name.span()=> ::core::default::Default::default()),
            ),
            _ => key.expr(mistakes).map(vec_as_array),
        });
        let is_named = |name| move |attribute: &&Attribute| attribute.path().is_ident(name);
        let mut parameter = Self {
            index,
            ty: tokens::with_lifetimes(ty, "_"),
            cfgs: attributes.iter().filter(is_named("cfg")).cloned().collect(),
            name: keys.string("rename", mistakes).or(own_name),
            pattern,
            reading,
            arg: attributes
                .iter()
                .find(is_named("arg"))
                .map(|arg| arg.path().span()),
            docs: tokens::docs(attributes),
            title: keys.expr("title", mistakes),
            description: keys.expr("description", mistakes),
            default,
            range: keys.expr("range", mistakes),
            choices: keys
                .take("choices")
                .and_then(|key| key.items(mistakes))
                .and_then(|list| choices::checked(list, mistakes)),
            max_len: keys.expr("max_len", mistakes),
            allow_empty: keys.flag("allow_empty", mistakes).is_some(),
            validate: keys.function("validate", mistakes),
            complete: keys.expr("complete", mistakes),
        };
        if mistakes.count() > before && matches!(parameter.reading, Reading::ByType) {
            parameter.reading = Reading::Invalid;
            (parameter.range, parameter.choices) = (None, None);
        }
        parameter.check(ty, mistakes);
        parameter
    }

    pub fn is_flattened(&self) -> bool {
        matches!(self.reading, Reading::Flatten)
    }

    /// The name that callers send, unless it stands for a whole struct.
    pub fn argument_name(&self) -> Option<&LitStr> {
        self.name.as_ref().filter(|_| !self.is_flattened())
    }

    /// Its name in the function and the one that callers send, if they differ.
    pub fn renamed(&self) -> Option<TokenStream> {
        let (own, sent) = (self.variable()?.unraw().to_string(), self.argument_name()?);
        (own != sent.value()).then(|| quote::quote!((#own, #sent)))
    }

    /// Its name in the function, unless it is a pattern.
    pub fn variable(&self) -> Option<&Ident> {
        variable(&self.pattern)
    }

    pub fn is_named_by_a_hook(&self, all: &[Self]) -> bool {
        let others = all.iter().filter(|other| other.index != self.index);
        let mut hooks = others.filter_map(|other| other.complete.as_ref());
        hooks.any(|hook| self.is_named_in(&tokens::leaves(hook)))
    }

    /// Whether its hook uses the variable `self`.
    pub fn hook_names_self(&self) -> bool {
        let leaves = tokens::leaves(&self.complete);
        let is_path = |at| {
            leaves
                .get(at + 1)
                .is_some_and(|next| tokens::is_mark(next, ':'))
        };
        (0..leaves.len()).any(|at| tokens::is_word(&leaves[at], "self") && !is_path(at))
    }

    fn is_named_in(&self, leaves: &[proc_macro2::TokenTree]) -> bool {
        self.variables()
            .iter()
            .any(|name| tokens::mention(leaves, name).is_some())
    }

    /// The variables that its pattern may bind.
    fn variables(&self) -> Vec<String> {
        let name = |leaf| match leaf {
            proc_macro2::TokenTree::Ident(ident)
                if ident != "mut" && ident != "ref" && ident != "_" =>
            {
                Some(ident.unraw().to_string())
            }
            _ => None,
        };
        let names = tokens::leaves(self.pattern.to_token_stream())
            .into_iter()
            .filter_map(name);
        // `State` in `State(db)` is no variable.
        let is_plain = variable(&self.pattern).is_some();
        names
            .filter(|name| is_plain || !name.starts_with(char::is_uppercase))
            .collect()
    }

    /// The variable that holds its `Binding`.
    pub fn binding(&self) -> Ident {
        tokens::local(&format!("binding{}", self.index))
    }

    /// The variable that holds an `Option` of its value.
    pub fn value(&self) -> Ident {
        tokens::local(&format!("value{}", self.index))
    }
}

fn variable(pattern: &Pat) -> Option<&Ident> {
    match pattern {
        Pat::Ident(binding) => Some(&binding.ident),
        _ => None,
    }
}

/// The items of an array are converted one by one, so that `"a"` will do for a `String`.
fn vec_as_array(default: Expr) -> Expr {
    let Expr::Macro(syn::ExprMacro { mac, .. }) = tokens::ungrouped(&default) else {
        return default;
    };
    let items = &mac.tokens;
    match syn::parse2(quote::quote_spanned!(default.span()=> [#items])) {
        Ok(array @ Expr::Array(_)) if mac.path.is_ident("vec") => array,
        _ => default,
    }
}

fn reading(keys: &mut Keys, mistakes: &mut Mistakes) -> Reading {
    if keys.flag("flatten", mistakes).is_some() {
        for name in keys.names().cloned().collect::<Vec<_>>() {
            mistakes.at(
                &name,
                format!("`{name}` cannot go with `flatten`; put it on a field of the struct"),
            );
            keys.take(&name.to_string());
        }
        return Reading::Flatten;
    }
    match (
        keys.flag("serde", mistakes),
        keys.function("parse", mistakes),
    ) {
        (Some(serde), Some(_)) => {
            mistakes.at(
                serde,
                "`serde` and `parse` are two ways to read the text; keep one",
            );
            Reading::Invalid
        }
        (Some(_), None) => Reading::Serde,
        (None, Some(parse)) => Reading::Parse(Box::new(parse)),
        (None, None) => Reading::ByType,
    }
}
