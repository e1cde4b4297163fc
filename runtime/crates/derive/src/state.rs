//! `#[derive(Digest)]` and `#[derive(State)]`: hashing and cloning of simulation state.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Member};

pub fn derive_digest(input: &DeriveInput) -> syn::Result<TokenStream> {
    let name = &input.ident;
    let members = struct_members(input)?;
    let persist_impl = crate::persist::derive(input)?;

    // Nothing marks where a struct starts or ends, so grouping consecutive fields into a struct keeps the hash.
    Ok(quote! {
        #persist_impl

        impl ::feelwright_math::Digest for #name {
            fn digest(&self, hasher: &mut ::feelwright_math::Hasher) {
                #(::feelwright_math::Digest::digest(&self.#members, hasher);)*
            }
        }
    })
}

pub fn derive_state(input: &DeriveInput) -> syn::Result<TokenStream> {
    let name = &input.ident;
    let members = struct_members(input)?;
    let digest_impl = derive_digest(input)?;

    // The standard derive leaves `clone_from` at its default, which would allocate anew for every snapshot.
    Ok(quote! {
        #digest_impl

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

/// The names of a struct's fields, or their indices if it is a tuple struct.
fn struct_members(input: &DeriveInput) -> syn::Result<Vec<Member>> {
    match &input.data {
        Data::Struct(data) => Ok(data.fields.members().collect()),
        Data::Enum(_) | Data::Union(_) => Err(syn::Error::new_spanned(input, "only a struct can derive this")),
    }
}
