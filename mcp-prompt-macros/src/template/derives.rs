//! What `derive(Choice)` and `derive(Arguments)` add for templates.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{DeriveInput, ext::IdentExt};

use crate::parameter::Parameter;

/// Has a template see the choice's name, and be checked against the names.
pub fn choice(item: &DeriveInput, names: impl Iterator<Item = impl ToTokens>) -> TokenStream {
    let (name, (generics, arguments, bounds)) = (&item.ident, item.generics.split_for_impl());
    quote! {
        impl #generics __mcp::Known for #name #arguments #bounds {
            const KIND: __mcp::Kind<'static> = __mcp::Kind::Choice(&[#(#names),*]);
        }

        impl #generics __mcp::Typed for #name #arguments #bounds {
            fn to_template(&self) -> __mcp::Converted<__mcp::Untyped> {
                __mcp::choice(self)
            }
        }
    }
}

/// Has a template see the struct's fields, and those of the structs that it flattens.
pub fn arguments(item: &DeriveInput, fields: &[Parameter]) -> TokenStream {
    let (name, (generics, lifetimes, bounds)) = (&item.ident, item.generics.split_for_impl());
    let kinds = fields.iter().map(kinds);
    let values = fields.iter().filter_map(|field| {
        let ident = field.variable()?;
        let (name, value) = (ident.unraw().to_string(), quote!(&self.#ident));
        let conversion = quote!(__mcp::conversion(#value));
        let inner = field
            .is_flattened()
            .then(|| quote!(#conversion.fields(#value).named(""),));
        Some(quote!(#inner #conversion.convert_field(#value).named(#name)))
    });
    quote! {
        impl #generics __mcp::Known for #name #lifetimes #bounds {
            const KIND: __mcp::Kind<'static> = {
                use __mcp::Known as _;
                __mcp::Kind::Fields(&[#(#kinds)*])
            };
        }

        impl #generics __mcp::Fields for #name #lifetimes #bounds {
            fn fields(&self) -> __mcp::TemplateValues {
                __mcp::TemplateValues::from_array([#(#values),*])
            }
        }
    }
}

/// The `(name, kind),` under which a template sees a parameter or a field. A flattened struct also
/// has one without a name, for its fields.
pub(super) fn kinds(parameter: &Parameter) -> TokenStream {
    let Parameter { cfgs, ty, .. } = parameter;
    let own = parameter.variable().map(|name| name.unraw().to_string());
    let names = own
        .into_iter()
        .chain(parameter.is_flattened().then(String::new));
    let kind = match parameter.choices_constant() {
        Some(choices) => quote!(match (#choices).is_list {
            true => __mcp::Kind::List(&const { __mcp::Kind::Choice((#choices).names) }),
            false => __mcp::Kind::Choice((#choices).names),
        }),
        None => quote!(__mcp::KindOf::<#ty>::KIND),
    };
    names
        .map(|name| quote!(#(#cfgs)* (#name, #kind),))
        .collect()
}
