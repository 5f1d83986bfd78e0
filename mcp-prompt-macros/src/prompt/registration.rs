//! The code that builds a prompt and leaves it where servers find it.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{ReturnType, ext::IdentExt, spanned::Spanned};

use super::{
    Template,
    attr::{Attr, Example},
    function::{Function, Receiver},
    in_body,
    methods::Owner,
};
use crate::{
    mistakes::Mistakes,
    parameter::{self, Parameter},
    tokens::{self, local},
};

pub fn expand(
    attr: &Attr,
    function: &Function,
    owner: Option<&Owner>,
    parameters: &[Parameter],
    template: Option<&Template>,
    mistakes: &mut Mistakes,
) -> TokenStream {
    let checks = checks(attr, parameters, mistakes);
    let (prompt, mut start) = (local("prompt"), start(attr, function));
    let receiver = owner.map(|owner| receiver(owner, function));
    if let Some(Owner { ty, .. }) = owner
        && (function.receiver().is_some() || parameters.iter().any(Parameter::hook_names_self))
    {
        start.extend(quote!(.needs::<__mcp::State<#ty>>()));
    }
    let mut declarations = parameter::declarations(parameters, receiver.as_ref());
    let docs = tokens::docs(&function.attributes);
    if !docs.is_empty() {
        let renamed = parameters.iter().filter_map(Parameter::renamed);
        declarations
            .extend(quote!(__mcp::document(&mut #prompt, &[#(#docs),*], &[#(#renamed),*]);));
    }
    let finish = finish(attr, function, owner, parameters, template);
    let embedded = template.map(|template| &template.items);
    let (usages, _texts) = in_body(&function.body, parameters);
    #[cfg(feature = "source-hash")]
    {
        let hash = source_hash(attr, function, template, &_texts);
        start.extend(quote!(.revision(#hash)));
        let (keys, body) = (&attr.tokens, &function.body);
        let code = quote!(#keys, #body);
        declarations.extend(super::included::statements(code, &TokenStream::new()));
    }
    let items = quote! {
        #checks
        #embedded
        #usages
        fn __mcp_prompt() -> __mcp::Prompt {
            let mut #prompt = #start;
            #declarations
            #finish
        }
        __mcp::submit!(__mcp::Registration(__mcp_prompt));
    };
    tokens::scoped(&attr.krate, &items)
}

/// The checks that depend on types, as constants for rustc to evaluate. They are left out once a
/// mistake has been found, since they would report it a second time.
fn checks(attr: &Attr, parameters: &[Parameter], mistakes: &mut Mistakes) -> TokenStream {
    let is_sound = mistakes.count() == 0;
    let all = quote!(__SHAPE);
    let examples = attr
        .examples
        .iter()
        .map(|example| example.check(parameters, &all, mistakes));
    let of_shape: TokenStream = examples
        .chain(parameter::uniqueness(parameters, &all))
        .chain(super::skill::check_arguments(attr, &all))
        .collect();
    let mut checks = attr.checks.clone();
    if is_sound && !of_shape.is_empty() {
        let shape = parameter::shape(parameters);
        checks.extend(quote!(const #all: __mcp::Shape = #shape; #of_shape));
    }
    checks
}

/// The expression that gives `self` for `__call`.
fn receiver(Owner { ty, .. }: &Owner, function: &Function) -> TokenStream {
    let call = local("call");
    match function.receiver() {
        Some(Receiver::Shared) => {
            quote!(<__mcp::State<#ty> as __mcp::Inject>::inject(#call.context())?.0)
        }
        _ => quote!(__mcp::receiver::<#ty>(#call)?),
    }
}

/// The builder, with the prompt's name and place.
fn start(attr: &Attr, function: &Function) -> TokenStream {
    let ident = &function.signature.ident;
    let own_name = ident.unraw().to_string();
    let name = attr
        .name
        .as_ref()
        .map_or(quote!(#own_name), |name| quote!(#name));
    let place =
        quote_spanned!(ident.span()=> ::core::file!(), ::core::line!(), ::core::module_path!());
    quote!(__mcp::start(#name, #place))
}

/// The hash of the prompt's source. It leaves out what moving the function may change: its
/// visibility, and attributes such as `allow`.
#[cfg(feature = "source-hash")]
fn source_hash(
    attr: &Attr,
    function: &Function,
    template: Option<&Template>,
    in_body: &[String],
) -> String {
    let Function {
        attributes,
        signature,
        body,
        ..
    } = function;
    let (docs, keys) = (tokens::docs(attributes), &attr.tokens);
    let files = template.iter().flat_map(|template| &template.texts);
    crate::source_hash::hash(
        quote!(#(#[doc = #docs])* #[prompt(#keys)] #signature #body),
        files.chain(in_body).map(String::as_str),
    )
}

/// Finishes the builder with the closure that reads the parameters and calls the function.
fn finish(
    attr: &Attr,
    function: &Function,
    owner: Option<&Owner>,
    parameters: &[Parameter],
    template: Option<&Template>,
) -> TokenStream {
    let signature = &function.signature;
    let [prompt, call, reader] = ["prompt", "call", "reader"].map(local);
    let reads = parameter::reads(parameters, &quote!(&mut #reader));
    let values = parameters.iter().map(|parameter| {
        let (cfgs, value) = (&parameter.cfgs, parameter.value());
        quote!(#(#cfgs)* #value.unwrap())
    });
    let ident = &signature.ident;
    let path = owner.map(|Owner { ty, .. }| quote!(<#ty>::));
    let this = owner.filter(|_| function.receiver().is_some());
    let values = this
        .map(|owner| receiver(owner, function))
        .into_iter()
        .chain(values);
    let invocation = quote_spanned!(ident.span()=> #path #ident(#(#values),*));
    let returned = match &signature.output {
        ReturnType::Type(_, ty) => ty.span(),
        ReturnType::Default => ident.span(),
    };
    let output = tokens::local_at("output", returned);
    let for_template = local("values");
    // The template's values are made first, since the call moves the parameters.
    let convert = template.map(|Template { values, .. }| quote!(let #for_template = #values;));
    let result = quote_spanned!(returned=> __mcp::returned(&#output).sendable(#output));
    let render = match template {
        Some(_) => quote_spanned!(returned=> __TEMPLATE.render(#call, #for_template, #result)),
        None => quote_spanned!(returned=> __mcp::IntoRendered::into_rendered(#result)),
    };
    let (finish, run) = match (signature.asyncness, &attr.blocking) {
        (Some(_), _) => (
            quote!(finish_async),
            quote_spanned!(ident.span()=> __mcp::boxed(#invocation, move |#output| #render)),
        ),
        (None, blocking) => (
            if blocking.is_some() {
                quote!(finish_blocking)
            } else {
                quote!(finish_plain)
            },
            quote!(let #output = #invocation; #render),
        ),
    };
    // These come after the doc comment, which `description` overrides.
    let (calls, examples) = (&attr.calls, attr.examples.iter().map(Example::call));
    quote! {
        __mcp::#finish(#prompt #calls #(#examples)*, __mcp::Box::new(move |#call| {
            let mut #reader = __mcp::Reader::new(#call);
            #reads
            #reader.finish()?;
            #convert
            #run
        }))
    }
}
