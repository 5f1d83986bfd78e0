//! The `key`, `key = value` and `key(..)` lists of all our attributes.

use mcp_prompt_checks::NO_SYSTEM_ROLE;
use proc_macro2::{Group, Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    Attribute, Expr, Meta, Token,
    ext::IdentExt,
    parse::{ParseStream, Parser},
    token,
};

use crate::mistakes::{Mistakes, advice};

/// A key that an attribute knows.
pub struct KeySpec {
    name: &'static str,
    /// An example of its use, for error messages.
    usage: &'static str,
    repeats: bool,
}

pub const fn once(name: &'static str, usage: &'static str) -> KeySpec {
    KeySpec {
        name,
        usage,
        repeats: false,
    }
}

pub const fn repeated(name: &'static str, usage: &'static str) -> KeySpec {
    KeySpec {
        name,
        usage,
        repeats: true,
    }
}

pub const CRATE: KeySpec = once("crate", "crate = path::to::mcp_prompt");

/// What other libraries call a key, or what people look for, with the answer.
const MISCONCEPTIONS: [(&str, &str); 6] = [
    ("min", BY_RANGE),
    ("max", BY_RANGE),
    ("system", NO_SYSTEM_ROLE),
    ("role", NO_SYSTEM_ROLE),
    ("required", BY_TYPE),
    ("optional", BY_TYPE),
];
const BY_RANGE: &str = "limit a number with `range = 1..=50`, and text or a list with `max_len`";
const BY_TYPE: &str = "an argument is required unless it is an `Option` or has a `default`";

pub enum Value {
    Flag,
    Expr(Box<Expr>),
    List(Group),
}

pub struct Key {
    pub name: Ident,
    pub value: Value,
    usage: &'static str,
}

impl Key {
    pub fn misused(&self, mistakes: &mut Mistakes) {
        mistakes.at(&self.name, format!("write `{}`", self.usage));
    }

    pub fn expr(self, mistakes: &mut Mistakes) -> Option<Expr> {
        match self.value {
            Value::Expr(expr) => return Some(*expr),
            _ => self.misused(mistakes),
        }
        None
    }

    /// A value that may be several, as `key = [a, b]` or `key(a, b)`.
    pub fn items(self, mistakes: &mut Mistakes) -> Option<Expr> {
        let Value::List(group) = &self.value else {
            return self.expr(mistakes);
        };
        let items = group.stream();
        mistakes.note(syn::parse2(quote_spanned!(group.span()=> [#items])))
    }

    /// A repeatable key's `key = [a, b]` as `key = a, key = b`.
    fn each(self) -> Vec<Self> {
        let Value::Expr(expr) = &self.value else {
            return vec![self];
        };
        let Expr::Array(array) = crate::tokens::ungrouped(expr) else {
            return vec![self];
        };
        let one = |item: &Expr| Self {
            name: self.name.clone(),
            value: Value::Expr(Box::new(item.clone())),
            usage: self.usage,
        };
        array.elems.iter().map(one).collect()
    }

    pub fn list(self, mistakes: &mut Mistakes) -> Option<Group> {
        match self.value {
            Value::List(group) => return Some(group),
            _ => self.misused(mistakes),
        }
        None
    }

    pub fn string(self, mistakes: &mut Mistakes) -> Option<syn::LitStr> {
        let string = match &self.value {
            Value::Expr(expr) => crate::tokens::string(expr),
            _ => None,
        };
        if string.is_none() {
            self.misused(mistakes);
        }
        string.cloned()
    }
}

/// The keys that were written, each known, and repeated only where that is allowed.
pub struct Keys(Vec<Key>);

impl Keys {
    /// Reads every `#[name(..)]` among the attributes as one list.
    pub fn of_attributes(
        attributes: &[Attribute],
        name: &str,
        known: &[KeySpec],
        mistakes: &mut Mistakes,
    ) -> Self {
        let mut keys = Self(Vec::new());
        for attribute in attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident(name))
        {
            match &attribute.meta {
                Meta::List(list) => keys.read(list.tokens.clone(), known, mistakes),
                Meta::Path(_) => {}
                Meta::NameValue(_) => {
                    mistakes.at(attribute, format!("write `#[{name}(key = value)]`"))
                }
            }
        }
        keys
    }

    pub fn parse(tokens: TokenStream, known: &[KeySpec], mistakes: &mut Mistakes) -> Self {
        let mut keys = Self(Vec::new());
        keys.read(tokens, known, mistakes);
        keys
    }

    fn read(&mut self, tokens: TokenStream, known: &[KeySpec], mistakes: &mut Mistakes) {
        let read_all = |input: ParseStream<'_>| {
            while !input.is_empty() {
                if !input.peek(Ident::peek_any) {
                    return Err(input.error(format!("expected a key, as in `{}`", known[0].usage)));
                }
                let name = Ident::parse_any(input)?;
                let value = value(&name, input)?;
                self.add(name, value, known, mistakes);
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(())
        };
        let result = read_all.parse2(tokens);
        mistakes.note(result);
    }

    fn add(&mut self, name: Ident, value: Value, known: &[KeySpec], mistakes: &mut Mistakes) {
        let Some(&KeySpec { usage, repeats, .. }) = known.iter().find(|key| name == key.name)
        else {
            let names: Vec<_> = known.iter().map(|key| key.name).collect();
            let advice = match MISCONCEPTIONS.iter().find(|(key, _)| name == key) {
                Some(&(_, answer)) => answer.to_owned(),
                None if name == "name" && names.contains(&"rename") => {
                    "did you mean `rename`?".to_owned()
                }
                None => advice(&name.to_string(), &names),
            };
            return mistakes.at(&name, format!("unknown key `{name}`; {advice}"));
        };
        if !repeats && self.0.iter().any(|key| key.name == name) {
            return mistakes.at(&name, format!("`{name}` is given twice; remove one"));
        }
        self.0.push(Key { name, value, usage });
    }

    /// The names of the keys that [`take`](Self::take) has not removed.
    pub fn names(&self) -> impl Iterator<Item = &Ident> {
        self.0.iter().map(|key| &key.name)
    }

    pub fn take(&mut self, name: &str) -> Option<Key> {
        let index = self.0.iter().position(|key| key.name == name)?;
        Some(self.0.remove(index))
    }

    pub fn take_all(&mut self, name: &str) -> Vec<Key> {
        std::iter::from_fn(|| self.take(name))
            .flat_map(Key::each)
            .collect()
    }

    pub fn expr(&mut self, name: &str, mistakes: &mut Mistakes) -> Option<Expr> {
        self.take(name)?.expr(mistakes)
    }

    pub fn string(&mut self, name: &str, mistakes: &mut Mistakes) -> Option<syn::LitStr> {
        self.take(name)?.string(mistakes)
    }

    pub fn flag(&mut self, name: &str, mistakes: &mut Mistakes) -> Option<Ident> {
        let key = self.take(name)?;
        match &key.value {
            Value::Flag => {}
            Value::Expr(expr) => match crate::tokens::literal(expr) {
                Some(syn::Lit::Bool(is_on)) => return is_on.value.then_some(key.name),
                _ => key.misused(mistakes),
            },
            Value::List(_) => key.misused(mistakes),
        }
        Some(key.name)
    }

    /// A path or a closure. serde's habit is to quote the path, so that is taken too.
    pub fn function(&mut self, name: &str, mistakes: &mut Mistakes) -> Option<Expr> {
        let function = self.expr(name, mistakes)?;
        match crate::tokens::string(&function) {
            Some(quoted) => mistakes.note(quoted.parse().map(Expr::Path)),
            None => Some(function),
        }
    }

    /// The path of the `mcp-prompt` crate.
    pub fn krate(&mut self, mistakes: &mut Mistakes) -> TokenStream {
        let path = self.expr("crate", mistakes).and_then(|expr| {
            mistakes.note(match crate::tokens::string(&expr) {
                Some(quoted) => quoted.parse::<syn::Path>(),
                None => syn::parse2(expr.into_token_stream()),
            })
        });
        path.map_or(quote!(::mcp_prompt), ToTokens::into_token_stream)
    }
}

fn value(name: &Ident, input: ParseStream<'_>) -> syn::Result<Value> {
    Ok(if input.parse::<Option<Token![=]>>()?.is_some() {
        // A JSON object is no Rust expression.
        match name == "meta" && input.peek(token::Brace) {
            true => Value::List(input.parse()?),
            false => Value::Expr(input.parse()?),
        }
    } else if input.peek(token::Paren) {
        Value::List(input.parse()?)
    } else {
        Value::Flag
    })
}
