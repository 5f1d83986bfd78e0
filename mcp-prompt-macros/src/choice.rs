//! `#[derive(Choice)]`.

use mcp_prompt_checks::spelling::folded;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Fields, LitStr, Variant, ext::IdentExt};

use crate::{
    keys::{CRATE, KeySpec, Keys, once, repeated},
    mistakes::{Mistakes, advice},
    tokens,
};

const ENUM_KEYS: [KeySpec; 3] = [
    once("rename_all", "rename_all = \"snake_case\""),
    once("display", "display = false"),
    CRATE,
];
const VARIANT_KEYS: [KeySpec; 2] = [
    once("rename", "rename = \"name\""),
    repeated("alias", "alias = \"name\""),
];

/// A way to join words: its name, its separator, and the case of the first word and of the rest.
type Style = (&'static str, &'static str, Case, Case);
type Case = fn(&str) -> String;

const STYLES: [Style; 8] = [
    ("kebab-case", "-", str::to_lowercase, str::to_lowercase),
    ("snake_case", "_", str::to_lowercase, str::to_lowercase),
    ("lowercase", "", str::to_lowercase, str::to_lowercase),
    ("UPPERCASE", "", str::to_uppercase, str::to_uppercase),
    ("camelCase", "", str::to_lowercase, str::to_owned),
    ("PascalCase", "", str::to_owned, str::to_owned),
    (
        "SCREAMING_SNAKE_CASE",
        "_",
        str::to_uppercase,
        str::to_uppercase,
    ),
    (
        "SCREAMING-KEBAB-CASE",
        "-",
        str::to_uppercase,
        str::to_uppercase,
    ),
];

pub fn expand(item: &DeriveInput) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let mut keys = Keys::of_attributes(&item.attrs, "choice", &ENUM_KEYS, &mut mistakes);
    let krate = keys.krate(&mut mistakes);
    let style = style(keys.string("rename_all", &mut mistakes), &mut mistakes);
    let has_own_display =
        keys.names().any(|key| key == "display") && keys.flag("display", &mut mistakes).is_none();
    let variants: Vec<_> = match &item.data {
        Data::Enum(data) if !data.variants.is_empty() => data.variants.iter().collect(),
        Data::Enum(_) => {
            mistakes.at(&item.ident, "a `Choice` needs at least one variant");
            Vec::new()
        }
        _ => {
            mistakes.at(
                &item.ident,
                "`Choice` needs an enum; for a struct, derive `Arguments` or implement `FromStr`",
            );
            Vec::new()
        }
    };
    let mut units = Vec::new();
    for variant in variants {
        match &variant.fields {
            Fields::Unit => units.push((&variant.ident, spellings(variant, style, &mut mistakes))),
            fields => mistakes.at(fields, "a `Choice` variant cannot have fields; remove them, or read the enum with `#[arg(serde)]`"),
        }
    }
    let spellings = units.iter().map(|(_, spellings)| spellings).enumerate();
    check_spellings(
        spellings.flat_map(|(at, all)| all.iter().map(move |one| (at, one))),
        &mut mistakes,
    );
    let mut implementation = implementation(item, &units, mistakes.count() > 0);
    implementation.extend((!has_own_display).then(|| display(item)));
    let implementation = tokens::scoped(&krate, &implementation);
    quote!(#mistakes #implementation)
}

fn style(name: Option<LitStr>, mistakes: &mut Mistakes) -> Style {
    let Some(name) = name else { return STYLES[0] };
    let text = name.value();
    STYLES
        .into_iter()
        .find(|style| style.0 == text)
        .unwrap_or_else(|| {
            let advice = advice(&text, &STYLES.map(|style| style.0));
            mistakes.at(name, format!("unknown style `{text}`; {advice}"));
            STYLES[0]
        })
}

/// The variant's name, then its aliases.
fn spellings(variant: &Variant, style: Style, mistakes: &mut Mistakes) -> Vec<LitStr> {
    let mut keys = Keys::of_attributes(&variant.attrs, "choice", &VARIANT_KEYS, mistakes);
    let name = keys.string("rename", mistakes).unwrap_or_else(|| {
        LitStr::new(
            &styled(&variant.ident.unraw().to_string(), style),
            variant.ident.span(),
        )
    });
    let aliases = keys
        .take_all("alias")
        .into_iter()
        .filter_map(|alias| alias.string(mistakes));
    [name].into_iter().chain(aliases).collect()
}

/// `HTTPServer2Go` has the words `HTTP`, `Server2` and `Go`.
fn styled(name: &str, (_, separator, first, rest): Style) -> String {
    let letters: Vec<_> = name.chars().collect();
    let mut spaced = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let follows_small = at > 0 && !letters[at - 1].is_uppercase();
        let leads_small = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (follows_small || leads_small) {
            spaced.push('_');
        }
        spaced.push(letter);
    }
    let words = spaced
        .split('_')
        .filter(|word| !word.is_empty())
        .enumerate();
    let words = words.map(|(index, word)| if index == 0 { first(word) } else { rest(word) });
    words.collect::<Vec<_>>().join(separator)
}

/// Reports spellings that callers could not tell apart. Each comes with its choice's position.
pub fn check_spellings<'a>(
    spellings: impl Iterator<Item = (usize, &'a LitStr)>,
    mistakes: &mut Mistakes,
) {
    let mut seen = std::collections::HashMap::new();
    for (choice, spelling) in spellings {
        let text = spelling.value();
        if folded(&text).is_empty() {
            let message = "a choice needs more than spaces, `-` and `_`, which are ignored";
            mistakes.at(spelling, message);
        } else if let Some((other, earlier)) = seen.insert(folded(&text), (choice, text.clone()))
            && other != choice
        {
            let message = format!(
                "`{text}` and `{earlier}` are the same choice, \
                 since case, spaces, `-` and `_` are ignored; rename one"
            );
            mistakes.at(spelling, message);
        }
    }
}

fn implementation(
    item: &DeriveInput,
    units: &[(&syn::Ident, Vec<LitStr>)],
    has_mistakes: bool,
) -> TokenStream {
    let name = &item.ident;
    let (generics, parameters, bounds) = item.generics.split_for_impl();
    let target = quote!(#name #parameters #bounds);
    let variants: Vec<_> = units.iter().map(|(variant, _)| variant).collect();
    let spellings = units
        .iter()
        .map(|(_, spellings)| quote!(&[#(#spellings),*]));
    let names = units.iter().map(|(_, spellings)| &spellings[0]);
    let indices = 0..units.len();
    let left_out = has_mistakes.then(|| quote!(#[allow(unreachable_patterns)] _ => "",));
    #[cfg(not(feature = "templates"))]
    let for_templates = TokenStream::new();
    #[cfg(feature = "templates")]
    let for_templates = crate::template::derives::choice(item, names.clone());
    quote! {
        #for_templates

        impl #generics __mcp::Choice for #target {
            const SPELLINGS: &'static [&'static [&'static ::core::primitive::str]] = &[#(#spellings),*];

            fn from_index(__index: ::core::primitive::usize) -> ::core::option::Option<Self> {
                match __index {
                    #(#indices => ::core::option::Option::Some(Self::#variants),)*
                    _ => ::core::option::Option::None,
                }
            }

            fn name(&self) -> &'static ::core::primitive::str {
                match *self {
                    #(Self::#variants => #names,)*
                    #left_out
                }
            }
        }

        impl #generics ::core::str::FromStr for #target {
            type Err = __mcp::UnknownChoice;

            fn from_str(__text: &::core::primitive::str) -> ::core::result::Result<Self, __mcp::UnknownChoice> {
                __mcp::parse_choice(__text)
            }
        }
    }
}

fn display(item: &DeriveInput) -> TokenStream {
    let (name, (generics, parameters, bounds)) = (&item.ident, item.generics.split_for_impl());
    quote! {
        impl #generics ::core::fmt::Display for #name #parameters #bounds {
            fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __formatter.pad(__mcp::Choice::name(self))
            }
        }
    }
}
