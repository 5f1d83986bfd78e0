//! `#[prompt(template = "..")]`: checking the file against the function, and embedding it.

mod files;
mod walk;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{
    Expr, LitStr, Token,
    ext::IdentExt,
    parse::{ParseStream, Parser},
    spanned::Spanned,
};

use self::{files::Files, walk::Walk};
use crate::{mistakes::Mistakes, parameter::Parameter, prompt::Template, tokens};

/// Reads the template and its partials, and reports each mistake with its file and line.
pub fn load(
    path: &LitStr,
    parameters: &[Parameter],
    body: &TokenStream,
    mistakes: &mut Mistakes,
) -> Template {
    let from_body = supplied(body.clone());
    let variables = parameters
        .iter()
        .filter_map(Parameter::variable)
        .map(|name| name.unraw().to_string());
    let (mut files, main) = Files::around(&path.value());
    let walk = Walk::run(
        &mut files,
        &main,
        variables.chain(from_body.clone()).collect(),
    );
    for problem in &walk.problems {
        mistakes.at(path, problem);
    }

    let body = tokens::leaves(body);
    let (mut values, mut used) = (Vec::new(), Vec::new());
    for parameter in parameters {
        let Some(variable) = parameter.variable() else {
            continue;
        };
        let name = variable.unraw().to_string();
        // After a mistake, its use may be the very thing that was misspelt.
        if walk.used.contains(&name) || !walk.problems.is_empty() {
            used.push(parameter.index);
        } else if tokens::mention(&body, &name).is_none()
            && !name.starts_with('_')
            && !parameter.is_named_by_a_hook(parameters)
        {
            let message = format!(
                "neither {} nor this function uses `{name}`; use it or remove it",
                path.value()
            );
            mistakes.at(variable, message);
            used.push(parameter.index);
        }
        if walk.used.contains(&name) {
            values.push(value(parameter, &name));
        }
    }

    let (names, texts): (Vec<_>, Vec<_>) = files
        .loaded
        .iter()
        .map(|file| (&file.name, &*file.text))
        .unzip();
    let paths = files.loaded.iter().map(|file| file.path.to_string_lossy());
    // `include_bytes!` has cargo rebuild when a file changes.
    let items = quote! {
        #(const _: &[u8] = ::core::include_bytes!(#paths);)*
        static __TEMPLATE: __mcp::Template = __mcp::Template::new(&[#((#names, #texts)),*]);
    };
    Template {
        items,
        values: quote!(__mcp::TemplateValues::from_array([#(#values),*])),
        used,
        #[cfg(feature = "revision")]
        texts: texts.into_iter().map(str::to_owned).collect(),
    }
}

fn value(parameter: &Parameter, name: &str) -> TokenStream {
    let (cfgs, span) = (&parameter.cfgs, parameter.ty.span());
    let (held, value) = (parameter.value(), tokens::local_at("value", span));
    let converted =
        quote_spanned!(span=> __mcp::probe_of(#value).option().list().for_template(#value));
    quote!(#(#cfgs)* (#name, { let #value = #held.as_ref().unwrap(); #converted }))
}

/// The names in every `values!` of the body.
fn supplied(tokens: TokenStream) -> Vec<String> {
    let trees: Vec<_> = tokens.into_iter().collect();
    let mut names = Vec::new();
    for (at, tree) in trees.iter().enumerate() {
        let TokenTree::Group(group) = tree else {
            continue;
        };
        if let [.., TokenTree::Ident(name), TokenTree::Punct(bang)] = &trees[..at]
            && name == "values"
            && bang.as_char() == '!'
        {
            // The macro itself reports bad syntax.
            drop((|input: ParseStream<'_>| keys(input, &mut names)).parse2(group.stream()));
        }
        names.extend(supplied(group.stream()));
    }
    names
}

fn keys(input: ParseStream<'_>, names: &mut Vec<String>) -> syn::Result<()> {
    while !input.is_empty() {
        names.push(Ident::parse_any(input)?.unraw().to_string());
        if input.parse::<Option<Token![=]>>()?.is_some() {
            input.parse::<Expr>()?;
        }
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(())
}
