//! `#[derive(Persist)]`: writing simulation state as bytes, and reading it back.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields, parse_quote};

pub fn derive(input: &DeriveInput) -> syn::Result<TokenStream> {
    let name = &input.ident;
    let mut generics = input.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::feelwright_math::Persist));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

    let Code { layout, encode, decode } = match &input.data {
        Data::Struct(data) => {
            let (pattern, code) = Code::of_fields(&quote!(Self), &data.fields);
            let encode = code.encode;
            Code {
                encode: quote!(let #pattern = self; #encode),
                ..code
            }
        }
        Data::Enum(data) => Code::of_enum(data),
        Data::Union(_) => return Err(syn::Error::new_spanned(input, "a union cannot derive this")),
    };

    Ok(quote! {
        #[automatically_derived]
        impl #impl_generics ::feelwright_math::Persist for #name #type_generics #where_clause {
            const LAYOUT: u64 = #layout;

            fn encode(&self, encoder: &mut ::feelwright_math::Encoder) {
                #encode
            }

            fn decode(
                decoder: &mut ::feelwright_math::Decoder,
            ) -> ::std::result::Result<Self, ::feelwright_math::DecodeError> {
                #decode
            }
        }
    })
}

/// The bodies of the trait's three items.
struct Code {
    layout: TokenStream,
    encode: TokenStream,
    decode: TokenStream,
}

impl Code {
    /// The code for a struct or a variant, and the pattern that binds the variables which `encode` writes.
    fn of_fields(path: &TokenStream, fields: &Fields) -> (TokenStream, Self) {
        let members: Vec<_> = fields.members().collect();
        let variables: Vec<_> = (0..members.len()).map(|index| format_ident!("field_{index}")).collect();
        let types = fields.iter().map(|field| &field.ty);
        let names = quote!(#path #(#members)*).to_string();

        let code = Self {
            layout: quote!(::feelwright_math::layout(#names, &[#(<#types as ::feelwright_math::Persist>::LAYOUT),*])),
            encode: quote!(#(::feelwright_math::Persist::encode(#variables, encoder);)*),
            decode: quote!(Ok(#path { #(#members: decoder.read()?),* })),
        };
        (quote!(#path { #(#members: #variables),* }), code)
    }

    /// A variant is written as its position, in one byte, and then its fields.
    fn of_enum(data: &syn::DataEnum) -> Self {
        let mut layouts = Vec::new();
        let mut encode_arms = Vec::new();
        let mut decode_arms = Vec::new();
        for (tag, variant) in (0_u8..).zip(&data.variants) {
            let name = &variant.ident;
            let (pattern, Self { layout, encode, decode }) = Self::of_fields(&quote!(Self::#name), &variant.fields);
            layouts.push(layout);
            encode_arms.push(quote!(#pattern => { ::feelwright_math::Persist::encode(&#tag, encoder); #encode }));
            decode_arms.push(quote!(#tag => #decode,));
        }

        Self {
            layout: quote!(::feelwright_math::layout("enum", &[#(#layouts),*])),
            encode: quote!(match self { #(#encode_arms)* }),
            decode: quote! {
                match decoder.read::<u8>()? {
                    #(#decode_arms)*
                    _ => Err(::feelwright_math::DecodeError::Malformed),
                }
            },
        }
    }
}
