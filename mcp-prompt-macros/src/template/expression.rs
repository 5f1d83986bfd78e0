//! `template!`.

use mcp_prompt_checks::{spelling::nearest, template::INLINE};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{
    Ident, LitStr, Token,
    parse::{Parse, ParseStream},
    punctuated::Punctuated,
    spanned::Spanned,
};

use super::{Loaded, NamedValue, Usage, convert};
use crate::{
    mistakes::Mistakes,
    tokens::{self, local},
};

const FORMS: &str = "write `template!(\"prompts/name.md\", values..)` or \
                     `template!(source = \"..\", values..)`, with the text in quotes";

/// What follows the `$crate` that the facade's macro puts first.
pub(super) struct Invocation {
    pub is_source: bool,
    /// The path, or the template itself.
    pub text: LitStr,
    pub values: Punctuated<NamedValue, Token![,]>,
}

impl Invocation {
    fn names(&self) -> Vec<String> {
        self.values.iter().map(NamedValue::name).collect()
    }

    pub fn load(&self) -> Loaded {
        let (path, source) = match self.is_source {
            true => (INLINE.to_owned(), Some(self.text.value())),
            false => (self.text.value(), None),
        };
        Loaded::new(path, source, &self.names(), |name| {
            format!("add `{name} = ..` to `template!`")
        })
    }
}

impl Parse for Invocation {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let is_source = input
            .fork()
            .parse::<Ident>()
            .is_ok_and(|word| word == "source");
        let hint = |error: syn::Error| syn::Error::new(error.span(), FORMS);
        if is_source {
            input.parse::<Ident>()?;
            input.parse::<Token![=]>().map_err(hint)?;
        }
        let text = input.parse().map_err(hint)?;
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
        let values = Punctuated::parse_terminated(input)?;
        Ok(Self {
            is_source,
            text,
            values,
        })
    }
}

pub fn expand(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let krate: Option<TokenTree> = input.next();
    let support = quote!(#krate::__private);
    let invocation: Invocation = match syn::parse2(input.collect()) {
        Ok(invocation) => invocation,
        Err(error) => return error.into_compile_error(),
    };
    let (names, mut loaded) = (invocation.names(), invocation.load());
    let Invocation { text, values, .. } = invocation;
    let flattened = flattened(&loaded, &names);
    let fields = flattened.map_or_else(Vec::new, |_| loaded.take_unsupplied());

    let mut mistakes = Mistakes::default();
    for problem in &loaded.checked.problems {
        mistakes.at(&text, problem);
    }
    let (mut converted, mut must_use) = (Vec::new(), Vec::new());
    for (index, (value, name)) in values.iter().zip(&names).enumerate() {
        let comparisons = loaded.comparisons();
        if flattened == Some(index) {
            let of_fields = comparisons.filter(|usage| !names.contains(&usage.path[0]));
            let usages: Vec<_> = fields.iter().cloned().chain(of_fields).collect();
            let fields = borrowing(value, |it, span| as_fields(&support, it, &fields[0], span));
            converted.push(named(&support, &fields, "", &usages, &text));
            continue;
        }
        if names[..index].contains(name) {
            mistakes.at(&value.name, format!("`{name}` is given twice; remove one"));
        // Only a template without mistakes is checked for unused values: a misspelt use looks like
        // none.
        } else if !loaded.checked.uses(name) && loaded.checked.problems.is_empty() {
            let message = format!("the template does not use `{name}`; use it or remove it");
            mistakes.at(&value.name, message);
        }
        must_use.push(name.clone());
        let usages: Vec<_> = comparisons.filter(|it| it.path[0] == *name).collect();
        let value = borrowing(value, |it, span| convert(&support, it, span));
        converted.push(named(&support, &value, name, &usages, &text));
    }

    // A statement each, so that no borrow is held across the `.await` in a later value.
    let mut bindings = TokenStream::new();
    if values.iter().any(|value| value.expression.is_some()) {
        for (index, value) in converted.iter_mut().enumerate() {
            let variable = local(&format!("value{index}"));
            bindings.extend(quote!(let #variable = #value;));
            *value = variable.into_token_stream();
        }
    }
    let definition = loaded.definition(&support, &must_use);
    let registration = cfg!(feature = "source-hash")
        .then(|| quote!(#support::submit!(#support::Linked(&__TEMPLATE));));
    quote!({
        #mistakes
        #definition
        #registration
        #bindings
        __TEMPLATE.render_values([#(#converted),*])
    })
}

/// Code that `uses` a reference to the value, any number of times, and the value's span.
fn borrowing(value: &NamedValue, uses: impl Fn(&TokenStream, Span) -> TokenStream) -> TokenStream {
    let name = &value.name;
    let Some(expression) = &value.expression else {
        return uses(&quote_spanned!(name.span()=> &#name), name.span());
    };
    let reference = tokens::local_at("value", expression.span());
    let code = uses(&quote!(#reference), expression.span());
    quote!((match &(#expression) { #reference => #code }))
}

/// The position of the value that may be a struct of arguments whose fields the template names:
/// the only one that it does not name itself, when it has variables that nothing else supplies.
fn flattened(loaded: &Loaded, names: &[String]) -> Option<usize> {
    let unused: Vec<_> = (0..names.len())
        .filter(|&at| !loaded.checked.uses(&names[at]))
        .collect();
    let problems = loaded.checked.problems.iter();
    let unsupplied: Vec<_> = problems
        .filter_map(|problem| problem.unsupplied.as_deref())
        .collect();
    let [only] = unused[..] else { return None };
    let is_misspelt = unsupplied
        .iter()
        .any(|name| nearest(name, [&*names[only]]).is_some());
    (!unsupplied.is_empty() && !is_misspelt).then_some(only)
}

/// Converts a struct of arguments. For any other type, the error is that of the `missing` variable.
fn as_fields(
    support: &TokenStream,
    reference: &TokenStream,
    missing: &Usage,
    span: Span,
) -> TokenStream {
    let message = missing.complaint.replace('{', "{{").replace('}', "}}");
    let require = quote_spanned!(span=> __Flattened::__require(#reference));
    quote!({
        #[diagnostic::on_unimplemented(message = #message, label = "not used, and no struct of arguments")]
        trait __Flattened {
            fn __require(&self) {}
        }
        #[diagnostic::do_not_recommend]
        impl<T: #support::Fields> __Flattened for T {}
        #require;
        #support::conversion(#reference).fields(#reference)
    })
}

/// Names a converted value, and checks its usages. Its type cannot be written here, so they are in
/// a constant that infers it, which the compiler evaluates when it generates code.
fn named(
    support: &TokenStream,
    converted: &TokenStream,
    name: &str,
    usages: &[Usage],
    template: &LitStr,
) -> TokenStream {
    if usages.is_empty() {
        return quote!(#converted.named(#name));
    }
    let [of, text] = ["of", "text"].map(local);
    let kinds = quote!((#name, #of.kind()));
    let errors = usages.iter().map(|usage| usage.check(support, &kinds));
    let fail = quote_spanned!(template.span()=> ::core::panic!("{}", #text));
    quote! {
        #converted.checked(const {
            let #of = #support::KindOf::INFERRED;
            #(if let ::core::option::Option::Some(#text) = #errors.text() { #fail })*
            #of
        }).named(#name)
    }
}
