//! `#[prompt(template = "..")]`, whose values are the function's parameters and its `values!`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{
    LitStr, Token,
    ext::IdentExt,
    parse::{ParseStream, Parser},
    spanned::Spanned,
};

use super::{Loaded, NamedValue, convert, derives, macro_arguments};
use crate::{mistakes::Mistakes, parameter::Parameter, prompt::Template, tokens};

/// Reads the template and its partials, and reports each mistake with its file and line.
pub fn load(
    path: &LitStr,
    parameters: &[Parameter],
    body: &TokenStream,
    mistakes: &mut Mistakes,
) -> Template {
    let from_body = names_in_values(body.clone());
    let variables = parameters.iter().filter_map(Parameter::variable);
    let variables = variables.map(|name| name.unraw().to_string());
    let supplied: Vec<_> = variables.chain(from_body.clone()).collect();
    let mut loaded = Loaded::new(path.value(), None, &supplied, |name| {
        format!("add a parameter, or return `values! {{ {name} = .. }}`")
    });
    let fields = match parameters.iter().any(Parameter::is_flattened) {
        true => loaded.take_unsupplied(),
        false => Vec::new(),
    };
    let checked = &loaded.checked;
    for problem in &checked.problems {
        mistakes.at(path, problem);
    }

    let (support, body) = (quote!(__mcp), tokens::leaves(body));
    let (mut values, mut used, mut must_use) = (Vec::new(), Vec::new(), Vec::new());
    // A value from `values!` replaces a parameter's, and its type is not known here.
    let mut kinds = quote!(#((#from_body, __mcp::Kind::Unknown),)*);
    for parameter in parameters {
        let (cfgs, held) = (&parameter.cfgs, parameter.value());
        let reference = quote!(#held.as_ref().unwrap());
        let gives_fields = parameter.is_flattened() && !fields.is_empty();
        if gives_fields {
            values
                .push(quote!(#(#cfgs)* __mcp::conversion(#reference).fields(#reference).named("")));
        }
        kinds.extend(derives::kinds(parameter));
        let Some(variable) = parameter.variable() else {
            continue;
        };
        let name = variable.unraw().to_string();
        let is_only_for_template = tokens::mention(&body, &name).is_none()
            && !name.starts_with('_')
            && !parameter.is_named_by_a_hook(parameters);
        if checked.uses(&name) {
            let value = tokens::local_at("value", parameter.ty.span());
            let converted = convert(&support, &quote!(#value), value.span());
            values.push(quote!(#(#cfgs)* { let #value = #reference; #converted.named(#name) }));
            must_use.extend((is_only_for_template && !gives_fields).then_some(name));
        // Only a template without mistakes is checked for unused values: a misspelt use looks like
        // none.
        } else if is_only_for_template && !gives_fields && checked.problems.is_empty() {
            let path = path.value();
            let message =
                format!("neither {path} nor this function uses `{name}`; use it or remove it");
            mistakes.at(variable, message);
        }
        used.push(parameter.index);
    }

    let mut items = loaded.definition(&support, &must_use);
    for usage in fields.into_iter().chain(loaded.comparisons()) {
        items.extend(usage.constant(&kinds, path.span()));
    }
    Template {
        items,
        values: quote!(__mcp::TemplateValues::from_array([#(#values),*])),
        used,
        #[cfg(feature = "source-hash")]
        texts: checked.files.iter().map(|file| file.text.clone()).collect(),
    }
}

/// The names in every `values!` of the body.
fn names_in_values(body: TokenStream) -> Vec<String> {
    let mut names = Vec::new();
    for arguments in macro_arguments(body, "values") {
        let read = |input: ParseStream<'_>| {
            while !input.is_empty() {
                names.push(input.parse::<NamedValue>()?.name());
                input.parse::<Option<Token![,]>>()?;
            }
            Ok(())
        };
        // The macro itself reports bad syntax.
        drop(read.parse2(arguments));
    }
    names
}
