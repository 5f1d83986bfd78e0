//! `#[serde]` and `#[schemars]` under `#[derive(Arguments)]`, which does not read them. One that
//! would change a field is a mistake, unless the field has the equivalent `#[arg]` key.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::{Attribute, Field, ext::IdentExt};

use crate::{
    keys::Keys,
    mistakes::Mistakes,
    parameter,
    tokens::{self, is_mark, is_word},
};

/// Each row has keys of serde or schemars, the `#[arg]` keys that replace them, and an example of
/// the first replacement for the error message.
const EQUIVALENTS: [(&[&str], &[&str], &str); 9] = [
    (
        &["rename", "rename_all", "alias"],
        &["rename"],
        "rename = \"name\"",
    ),
    (&["default"], &["default"], "default = value"),
    (&["flatten"], &["flatten"], "flatten"),
    (
        &["with", "deserialize_with"],
        &["parse"],
        "parse = function",
    ),
    (&["range"], &["range", "validate"], "range = 1..=50"),
    (&["length"], &["max_len", "validate"], "max_len = 200"),
    (&["title"], &["title"], "title = \"Text\""),
    (
        &["description"],
        &["description"],
        "description = \"Text.\"",
    ),
    (
        &[
            "regex", "pattern", "contains", "email", "url", "ip", "ipv4", "ipv6", "inner", "extend",
        ],
        &["validate", "range", "choices"],
        "validate = function",
    ),
];

/// Reports the keys that would be ignored, and gives the checks that need a field's type.
pub fn check<'a>(
    of_struct: &[Attribute],
    fields: impl Iterator<Item = &'a Field> + Clone,
    mistakes: &mut Mistakes,
) -> TokenStream {
    for key in foreign_keys(of_struct) {
        if key.name == "rename_all" || key.name == "default" {
            // One error for the key, about the first field that it would change.
            fields.clone().any(|field| key.report(field, mistakes));
        }
    }
    let mut checks = TokenStream::new();
    for field in fields {
        for key in foreign_keys(&field.attrs) {
            key.report(field, mistakes);
            if key.name == "skip" || key.name == "skip_deserializing" {
                let ty = tokens::with_lifetimes(&field.ty, "_");
                checks.extend(quote_spanned! {key.name.span()=>
                    const _: () = {
                        use __mcp::TypeDefaults as _;
                        ::core::assert!(
                            __mcp::TypeOf::<#ty>::IS_INJECTED,
                            "callers could still send this field; move it out, or make its type `Inject`",
                        )
                    };
                });
            }
        }
    }
    checks
}

struct ForeignKey {
    name: Ident,
    value: Vec<TokenTree>,
}

fn foreign_keys(attributes: &[Attribute]) -> Vec<ForeignKey> {
    let lists = attributes
        .iter()
        .filter_map(|one| one.meta.require_list().ok());
    let lists = lists.filter(|list| list.path.is_ident("serde") || list.path.is_ident("schemars"));
    let mut keys = Vec::new();
    for list in lists {
        let trees = Vec::from_iter(list.tokens.clone());
        for key in trees.split(|tree| is_mark(tree, ',')) {
            if let [TokenTree::Ident(name), value @ ..] = key {
                let value = value.iter().flat_map(tokens::leaves).collect();
                let name = name.clone();
                keys.push(ForeignKey { name, value });
            }
        }
    }
    keys
}

impl ForeignKey {
    /// Reports it if it would change this field, and says whether it did.
    fn report(&self, field: &Field, mistakes: &mut Mistakes) -> bool {
        let is_own = |names: &[&str]| names.iter().any(|name| self.name == name);
        let Some((_, ours, usage)) = EQUIVALENTS.iter().find(|(names, ..)| is_own(names)) else {
            return false;
        };
        let known = &parameter::KEYS;
        let given = Keys::of_attributes(&field.attrs, "arg", known, &mut Mistakes::default());
        let stands_in = |key: &Ident| key == "flatten" || ours.iter().any(|name| key == name);
        let name = field.ident.as_ref().map(|name| name.unraw().to_string());
        let name = name.unwrap_or_default();
        let is_ignored = self.would_change(&name, field) && !given.names().any(stands_in);
        if is_ignored {
            let key = &self.name;
            let message = format!(
                "`Arguments` does not read this `{key}`; write `#[arg({usage})]` on `{name}`"
            );
            mistakes.at(key, message);
        }
        is_ignored
    }

    fn would_change(&self, name: &str, field: &Field) -> bool {
        let has = |word| self.value.iter().any(|tree| is_word(tree, word));
        let is = |text: &str| {
            self.value
                .iter()
                .any(|tree| tree.to_string().trim_matches('"') == text)
        };
        if has("serialize") && !has("deserialize") {
            false
        } else if self.name == "rename_all" {
            let keeps_one_word = is("camelCase") || is("kebab-case");
            !(is("snake_case") || is("lowercase") || (keeps_one_word && !name.contains('_')))
        } else if self.name == "default" && self.value.is_empty() {
            // An `Option` is `None` by default already.
            let leaves = tokens::leaves(&field.ty);
            let mut outermost = leaves.iter().take_while(|leaf| !is_mark(leaf, '<'));
            !outermost.any(|leaf| is_word(leaf, "Option"))
        } else {
            true
        }
    }
}
