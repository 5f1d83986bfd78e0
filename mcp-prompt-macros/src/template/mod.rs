//! Templates: checking one against the values that it is given, and embedding it.

pub mod attribute;
pub mod derives;
pub mod expression;
pub mod in_body;

use std::{env, path::PathBuf};

use mcp_prompt_checks::template::{Checked, INLINE, Input, check, read_from_disk, split_path};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{
    Expr, Token,
    ext::IdentExt,
    parse::{Parse, ParseStream},
};

use crate::tokens;

/// A template that has been read and checked.
struct Loaded {
    /// The folder of the crate's Cargo.toml, and the main template's path from there.
    root: PathBuf,
    path: String,
    /// Its text, if that is written in Rust source.
    source: Option<String>,
    checked: Checked,
}

impl Loaded {
    fn new(
        path: String,
        source: Option<String>,
        supplied: &[String],
        how_to_supply: fn(&str) -> String,
    ) -> Self {
        let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let checked = check(Input {
            path: &path,
            read: &mut |name| match &source {
                Some(source) if name == INLINE => Ok(source.clone()),
                _ => read_from_disk(&root, &[split_path(&path).0, name].concat()),
            },
            supplied: &supplied.iter().map(String::as_str).collect::<Vec<_>>(),
            how_to_supply,
        });
        Self {
            root,
            path,
            source,
            checked,
        }
    }

    /// Defines `__TEMPLATE`. The names in `must_use` are used by nothing else.
    fn definition(&self, support: &TokenStream, must_use: &[String]) -> TokenStream {
        let files = self.checked.files.iter().map(|file| {
            let name = &file.name;
            let path = [split_path(&self.path).0, name].concat().replace('\\', "/");
            let path = self.root.join(path).to_string_lossy().into_owned();
            match &self.source {
                Some(source) if name == INLINE => quote!((#name, #source)),
                // This also has cargo rebuild when the file changes.
                _ => quote!((#name, ::core::include_str!(#path))),
            }
        });
        let (path, must_use) = (&self.path, must_use.join(" "));
        let has_files = self.checked.files.iter().any(|file| file.name != INLINE);
        let root = if has_files {
            self.root.to_string_lossy()
        } else {
            "".into()
        };
        quote! {
            static __TEMPLATE: #support::Template =
                #support::Template::new(#root, #path, &[#(#files),*], #must_use);
        }
    }

    /// The comparisons with quoted text, which are mistakes if a `Choice` lacks the text.
    fn comparisons(&self) -> impl Iterator<Item = Usage> {
        self.checked.comparisons.iter().map(|comparison| Usage {
            path: comparison.path.clone(),
            compared_with: Some(comparison.text.clone()),
            complaint: comparison.problem.to_string(),
        })
    }

    /// Takes out the problems of variables that nothing supplies, since they may be a struct's fields.
    fn take_unsupplied(&mut self) -> Vec<Usage> {
        let problems = &mut self.checked.problems;
        let unsupplied = problems.extract_if(.., |problem| problem.unsupplied.is_some());
        let usages = unsupplied.map(|problem| Usage {
            complaint: problem.to_string(),
            path: problem.unsupplied.into_iter().collect(),
            compared_with: None,
        });
        usages.collect()
    }
}

/// What only the compiler can check, since it depends on a value's type.
#[derive(Clone)]
struct Usage {
    path: Vec<String>,
    compared_with: Option<String>,
    complaint: String,
}

impl Usage {
    /// A constant `ConstError`, given the `(name, kind)` of each value.
    fn check(&self, support: &TokenStream, kinds: &TokenStream) -> TokenStream {
        let Self {
            path, complaint, ..
        } = self;
        let text = match &self.compared_with {
            Some(text) => quote!(::core::option::Option::Some(#text)),
            None => quote!(::core::option::Option::None),
        };
        quote!(#support::check_usage(&[#kinds], &[#(#path),*], #text, #complaint))
    }

    /// An item that makes the check, where the values' types can be written.
    fn constant(&self, kinds: &TokenStream, span: Span) -> TokenStream {
        let error = self.check(&quote!(__mcp), kinds);
        tokens::const_check(span, &quote!(({ use __mcp::Known as _; #error })))
    }
}

/// `name = expression`, or a name alone, as `values!` and `template!` take them.
struct NamedValue {
    name: Ident,
    expression: Option<Expr>,
}

impl Parse for NamedValue {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let hint = |_| input.error("write a value as `name` or `name = expression`");
        let name = Ident::parse_any(input).map_err(hint)?;
        if input.is_empty() || input.peek(Token![,]) {
            return Ok(Self {
                name,
                expression: None,
            });
        }
        input.parse::<Token![=]>().map_err(hint)?;
        Ok(Self {
            name,
            expression: Some(input.parse()?),
        })
    }
}

impl NamedValue {
    fn name(&self) -> String {
        self.name.unraw().to_string()
    }
}

/// Converts what `reference` points at, which it evaluates twice. An error about its type is shown
/// at `span`.
fn convert(support: &TokenStream, reference: &TokenStream, span: Span) -> TokenStream {
    quote_spanned!(span=> #support::conversion(#reference).convert(#reference))
}

/// What stands between the brackets of each use of this macro, at any depth.
fn macro_arguments(code: TokenStream, name: &str) -> Vec<TokenStream> {
    let (trees, mut found) = (Vec::from_iter(code), Vec::new());
    for (at, tree) in trees.iter().enumerate() {
        let TokenTree::Group(group) = tree else {
            continue;
        };
        if let [.., word, bang] = &trees[..at]
            && tokens::is_mark(bang, '!')
            && tokens::is_word(word, name)
        {
            found.push(group.stream());
        }
        found.extend(macro_arguments(group.stream(), name));
    }
    found
}
