//! `#[derive(Arguments)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DataStruct, DeriveInput, Fields, GenericParam};

use crate::{
    foreign_attributes,
    keys::{CRATE, Keys},
    mistakes::Mistakes,
    parameter::{self, Parameter},
    tokens::{self, local},
};

pub fn expand(item: &DeriveInput) -> TokenStream {
    let mut mistakes = Mistakes::default();
    let krate =
        Keys::of_attributes(&item.attrs, "arguments", &[CRATE], &mut mistakes).krate(&mut mistakes);
    let Data::Struct(DataStruct {
        fields: Fields::Named(fields),
        ..
    }) = &item.data
    else {
        mistakes.at(
            &item.ident,
            "`Arguments` needs a struct with named fields; for an enum, derive `Choice`",
        );
        return quote!(#mistakes);
    };
    let is_type = |generic: &&GenericParam| !matches!(generic, GenericParam::Lifetime(_));
    if let Some(generic) = item.generics.params.iter().find(is_type) {
        mistakes.at(
            generic,
            "a struct of arguments cannot be generic; name a concrete type",
        );
        return quote!(#mistakes);
    }
    let field = |(index, field): (usize, &syn::Field)| {
        let name = &field.ident;
        Parameter::new(
            index,
            &field.attrs,
            syn::parse_quote!(#name),
            &field.ty,
            &mut mistakes,
        )
    };
    let parameters: Vec<_> = fields.named.iter().enumerate().map(field).collect();
    parameter::check_names(&parameters, &mut mistakes);
    let checks = foreign_attributes::check(&item.attrs, fields.named.iter(), &mut mistakes);
    let implementation = implementation(item, &parameters, &mistakes);
    let implementation = tokens::scoped(&krate, &quote!(#implementation #checks));
    quote!(#mistakes #implementation)
}

fn implementation(
    item: &DeriveInput,
    parameters: &[Parameter],
    mistakes: &Mistakes,
) -> TokenStream {
    let name = &item.ident;
    let (generics, lifetimes, bounds) = item.generics.split_for_impl();
    let borrowing = tokens::with_lifetimes(&lifetimes, "__request");
    let [prompt, reader, outer] = ["prompt", "reader", "outer"].map(local);
    let declarations = tokens::with_self_type(parameter::declarations(parameters, None), name);
    let reads = parameter::reads(parameters, &quote!(#reader));
    let fields = parameters.iter().map(|parameter| &parameter.pattern);
    let values = parameters.iter().map(Parameter::value);
    let shape = parameter::shape(parameters);
    let all = quote!(<#name as __mcp::Arguments>::SHAPE);
    let uniqueness = parameter::uniqueness(parameters, &all).filter(|_| mistakes.count() == 0);
    #[cfg(not(feature = "templates"))]
    let for_templates = TokenStream::new();
    #[cfg(feature = "templates")]
    let for_templates = crate::template::derives::arguments(item, parameters);
    quote! {
        impl #generics __mcp::Arguments for #name #lifetimes #bounds {
            type Value<'__request> = #name #borrowing;

            const SHAPE: __mcp::Shape = #shape;

            fn declare(#outer: &mut __mcp::PromptBuilder) -> __mcp::Group<Self> {
                let mut #prompt = #outer;
                #declarations
                __mcp::Group::new(move |#reader| {
                    #reads
                    ::core::option::Option::Some(#name { #(#fields: #values?),* })
                })
            }
        }
        #uniqueness
        #for_templates
    }
}
