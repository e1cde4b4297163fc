//! Hashing and cloning of simulation state.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Member};

fn members(input: &DeriveInput) -> syn::Result<Vec<Member>> {
    match &input.data {
        Data::Struct(data) => Ok(data.fields.members().collect()),
        _ => Err(syn::Error::new_spanned(input, "only a struct can derive this")),
    }
}

pub fn digest(input: &DeriveInput) -> syn::Result<TokenStream> {
    let (name, members) = (&input.ident, members(input)?);
    Ok(quote! {
        impl ::feelwright_math::Digest for #name {
            fn digest(&self, hasher: &mut ::feelwright_math::Hasher) {
                #(::feelwright_math::Digest::digest(&self.#members, hasher);)*
            }
        }
    })
}

pub fn state(input: &DeriveInput) -> syn::Result<TokenStream> {
    let (name, members, digest) = (&input.ident, members(input)?, digest(input)?);
    Ok(quote! {
        #digest

        #[automatically_derived]
        impl Clone for #name {
            fn clone(&self) -> Self {
                Self { #(#members: Clone::clone(&self.#members)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                #(Clone::clone_from(&mut self.#members, &source.#members);)*
            }
        }
    })
}
