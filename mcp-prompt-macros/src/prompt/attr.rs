//! The keys of `#[prompt(..)]`.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    Expr, Lit, LitStr, Signature, Token,
    ext::IdentExt,
    parse::{ParseStream, Parser},
    punctuated::Punctuated,
    spanned::Spanned,
    token,
};

use super::methods::Owner;
use crate::{
    keys::{CRATE, Key, KeySpec, Keys, Value, once, repeated},
    mistakes::Mistakes,
    tokens,
};

const KEYS: [KeySpec; 16] = [
    once("name", "name = \"name\""),
    once("aliases", "aliases = [\"other_name\"]"),
    once("title", "title = \"Text\""),
    once("description", "description = \"Text.\""),
    repeated("icon", "icon = \"https://example.com/icon.png\""),
    repeated("meta", "meta(\"com.example/key\" = value)"),
    once("tags", "tags = [\"tag\"]"),
    once("scopes", "scopes = [\"scope\"]"),
    once("visible", "visible = function"),
    repeated("example", "example(argument = \"text\")"),
    once("template", "template = \"prompts/name.md\""),
    once("tool_hints", "tool_hints = ToolHints::default()"),
    once("skill", "skill"),
    once("blocking", "blocking"),
    once("timeout", "timeout = \"30s\""),
    CRATE,
];

const ICON_KEYS: [KeySpec; 4] = [
    once("src", "src = \"https://example.com/icon.png\""),
    once("mime_type", "mime_type = \"image/png\""),
    once("sizes", "sizes = [\"48x48\"]"),
    once("theme", "theme = \"dark\""),
];

pub struct Attr {
    /// The keys as they were written, for the source hash.
    #[cfg(feature = "source-hash")]
    pub tokens: TokenStream,
    pub krate: TokenStream,
    pub name: Option<Expr>,
    /// The calls of builder methods that the simple keys, such as `title`, expand to.
    pub calls: TokenStream,
    /// Items that have rustc check the keys.
    pub checks: TokenStream,
    pub examples: Vec<Example>,
    pub template: Option<LitStr>,
    pub blocking: Option<Ident>,
    pub skill: Option<Ident>,
    #[cfg_attr(not(feature = "skills"), allow(dead_code))]
    pub has_description: bool,
}

pub struct Example {
    pub key: Ident,
    pub values: Vec<(LitStr, TokenStream)>,
}

impl Attr {
    pub fn parse(tokens: TokenStream, owner: Option<&Owner>, mistakes: &mut Mistakes) -> Self {
        let mut keys = Keys::parse(tokens.clone(), &KEYS, mistakes);
        let example = |key: Key| {
            let name = key.name.clone();
            let values = pairs(&key.list(mistakes)?, example_text, mistakes)?;
            Some(Example { key: name, values })
        };
        let examples = keys
            .take_all("example")
            .into_iter()
            .filter_map(example)
            .collect();
        let krate = match owner {
            Some(owner) if !keys.names().any(|name| name == "crate") => owner.krate.clone(),
            _ => keys.krate(mistakes),
        };
        let mut attr = Self {
            #[cfg(feature = "source-hash")]
            tokens,
            krate,
            name: keys.expr("name", mistakes),
            calls: TokenStream::new(),
            checks: TokenStream::new(),
            examples,
            template: keys.string("template", mistakes),
            blocking: keys.flag("blocking", mistakes),
            skill: keys.flag("skill", mistakes),
            has_description: keys.names().any(|name| name == "description"),
        };
        if let Some(name) = &attr.name {
            check_name(
                name,
                "a prompt's name cannot be empty; leave `name` out to use the function's",
                mistakes,
            );
        }
        for method in ["title", "description", "tool_hints"] {
            if let Some(value) = keys.expr(method, mistakes) {
                attr.call(method, &value);
            }
        }
        if let Some(visible) = keys.function("visible", mistakes) {
            attr.call("visible", &visible);
        }
        for method in ["aliases", "tags", "scopes"] {
            if let Some(names) = keys
                .take(method)
                .and_then(|key| key.items(mistakes))
                .and_then(|names| list(&names, mistakes))
            {
                attr.call(method, &names);
            }
        }
        if let Some(timeout) = keys
            .expr("timeout", mistakes)
            .and_then(|time| duration(&time, mistakes))
        {
            attr.call("timeout", &timeout);
        }
        for icon in keys.take_all("icon") {
            attr.add_icon(icon, mistakes);
        }
        for meta in keys.take_all("meta") {
            attr.add_meta(meta, mistakes);
        }
        attr
    }

    pub fn check_against(&mut self, signature: &Signature, mistakes: &mut Mistakes) {
        let is_async = signature.asyncness.is_some();
        if let Some(blocking) = self.blocking.take_if(|_| is_async) {
            mistakes.at(
                blocking,
                "`blocking` is for synchronous functions; remove it, or `async`",
            );
        }
    }

    fn call(&mut self, method: &str, value: &impl ToTokens) {
        let method = Ident::new(method, value.span());
        self.calls.extend(quote!(.#method(#value)));
    }

    fn check(&mut self, text: &LitStr, subject: &str, problem: &TokenStream) {
        let error = quote!(__mcp::ConstError::about(#subject, __mcp::#problem(#text)));
        self.checks.extend(tokens::const_check(text.span(), &error));
    }

    fn add_icon(&mut self, key: Key, mistakes: &mut Mistakes) -> Option<()> {
        let (mut details, before) = (TokenStream::new(), mistakes.count());
        let src = match &key.value {
            Value::List(group) => {
                let mut keys = Keys::parse(group.stream(), &ICON_KEYS, mistakes);
                for name in ["mime_type", "sizes", "theme"] {
                    let method = quote::format_ident!("with_{name}");
                    let value = keys.expr(name, mistakes).and_then(|value| match name {
                        "sizes" => list(&value, mistakes),
                        _ => Some(value.into_token_stream()),
                    });
                    details.extend(value.map(|value| quote!(.#method(#value))));
                }
                let src = keys.expr("src", mistakes);
                if src.is_none() && mistakes.count() == before {
                    mistakes.at(&key.name, "an icon needs `src = \"https://..\"`");
                }
                src?
            }
            _ => key.expr(mistakes)?,
        };
        if let Some(src) = tokens::string(&src) {
            self.check(src, "an icon", &quote!(icon_scheme_problem));
        }
        self.call("icon", &quote!(__mcp::Icon::new(#src) #details));
        Some(())
    }

    fn add_meta(&mut self, key: Key, mistakes: &mut Mistakes) -> Option<()> {
        for (name, value) in pairs(&key.list(mistakes)?, json, mistakes)? {
            self.check(&name, "this `meta` key", &quote!(meta_key_problem));
            self.calls
                .extend(quote!(.meta(#name, __mcp::json!(#value))));
        }
        Some(())
    }
}

fn check_name(name: &Expr, message: &str, mistakes: &mut Mistakes) {
    if tokens::string(name).is_some_and(|name| name.value().trim().is_empty()) {
        mistakes.at(name, message);
    }
}

/// Reads a list of names, or one name without brackets.
fn list(names: &Expr, mistakes: &mut Mistakes) -> Option<TokenStream> {
    let items = match tokens::ungrouped(names) {
        Expr::Array(array) => array.elems.iter().collect(),
        one @ Expr::Lit(_) => vec![one],
        _ => return Some(names.to_token_stream()),
    };
    for item in &items {
        check_name(item, "this cannot be empty; remove it", mistakes);
    }
    (!items.is_empty()).then(|| quote_spanned!(names.span()=> [#(#items),*]))
}

/// A string such as `"30s"`, or an expression of type `Duration`.
fn duration(time: &Expr, mistakes: &mut Mistakes) -> Option<TokenStream> {
    const UNITS: [(&str, u64); 4] = [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000)];
    if tokens::literal(time).is_none() {
        return Some(time.to_token_stream());
    }
    let text = tokens::string(time).map(LitStr::value).unwrap_or_default();
    let millis = UNITS.iter().find_map(|&(unit, millis)| {
        let count: u64 = text.strip_suffix(unit)?.trim().parse().ok()?;
        count.checked_mul(millis).filter(|&millis| millis > 0)
    });
    if millis.is_none() {
        mistakes.at(
            time,
            "write a time above zero like \"500ms\", \"30s\" or \"2m\", or a `Duration`",
        );
    }
    millis.map(|millis| quote!(::core::time::Duration::from_millis(#millis)))
}

/// Reads `(name = value, "other-name" = value)`, or `{"name": value}`.
fn pairs(
    group: &Group,
    value: fn(ParseStream<'_>) -> syn::Result<TokenStream>,
    mistakes: &mut Mistakes,
) -> Option<Vec<(LitStr, TokenStream)>> {
    let all = |input: ParseStream<'_>| {
        let mut pairs = Punctuated::<_, Token![,]>::new();
        while !input.is_empty() {
            let name = match input.peek(LitStr) {
                true => input.parse()?,
                false => {
                    let name = Ident::parse_any(input)?;
                    LitStr::new(&name.unraw().to_string(), name.span())
                }
            };
            if input.parse::<Option<Token![:]>>()?.is_none() {
                input.parse::<Token![=]>()?;
            }
            pairs.push_value((name, value(input)?));
            if !input.is_empty() {
                pairs.push_punct(input.parse()?);
            }
        }
        Ok(pairs)
    };
    let mut unique: Vec<(LitStr, TokenStream)> = Vec::new();
    for (name, value) in mistakes.note(all.parse2(group.stream()))? {
        match unique
            .iter()
            .any(|(earlier, _)| earlier.value() == name.value())
        {
            true => mistakes.at(
                &name,
                format!("`{}` is given twice; remove one", name.value()),
            ),
            false => unique.push((name, value)),
        }
    }
    Some(unique)
}

/// Reads one value in the syntax of `serde_json::json!`.
fn json(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    match input.peek(token::Brace) || input.peek(token::Bracket) {
        true => input.parse::<TokenTree>().map(TokenStream::from),
        false => input.parse::<Expr>().map(Expr::into_token_stream),
    }
}

/// A number or a boolean is read as its text, as it is on the wire.
fn example_text(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let value: Expr = input.parse()?;
    let is_negative =
        matches!(&value, Expr::Unary(unary) if tokens::literal(&unary.expr).is_some());
    Ok(match tokens::literal(&value) {
        Some(Lit::Int(_) | Lit::Float(_) | Lit::Bool(_)) => quote!(::core::concat!(#value)),
        _ if is_negative => quote!(::core::concat!(#value)),
        _ => value.into_token_stream(),
    })
}
