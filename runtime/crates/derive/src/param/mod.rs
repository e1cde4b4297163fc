//! `#[derive(Param)]`: implements a type's schema, its default, and its conversions to and from `Value`.

mod attributes;
mod record;

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DataEnum, DeriveInput, Fields, Ident};

use attributes::RecordOptions;
use record::RecordCode;

pub fn derive(input: &DeriveInput) -> syn::Result<TokenStream> {
    let implementations = match &input.data {
        Data::Struct(data) => derive_struct(input, &data.fields)?,
        Data::Enum(data) => derive_enum(&input.ident, data)?,
        Data::Union(_) => return Err(syn::Error::new_spanned(input, "a union cannot be a parameter")),
    };

    // The generated code calls the crate `__params`, in a scope of its own.
    let params_crate = params_crate();
    Ok(quote! {
        const _: () = {
            use #params_crate as __params;
            #implementations
        };
    })
}

/// The path by which the crate that is being compiled reaches `feelwright-params`: directly, or through the runtime.
fn params_crate() -> TokenStream {
    let dependency = |package| match crate_name(package) {
        Ok(FoundCrate::Name(name)) => Some(format_ident!("{name}")),
        Ok(FoundCrate::Itself) | Err(_) => None,
    };

    if let Some(params) = dependency("feelwright-params") {
        quote!(::#params)
    } else if let Some(runtime) = dependency("feelwright-runtime") {
        quote!(::#runtime::params)
    } else {
        quote!(::feelwright_params)
    }
}

/// Implements `Default`, `Declared` and `Param` for a struct, whose kind is `Kind::Record`.
fn derive_struct(input: &DeriveInput, fields: &Fields) -> syn::Result<TokenStream> {
    let name = &input.ident;
    let options = RecordOptions::parse(&input.attrs)?;
    let RecordCode {
        schema,
        defaults,
        pattern,
        to_values,
        from_value,
    } = RecordCode::new(name, &input.attrs, fields, &options)?;
    let stored = options.pack.map_or(quote!(self), |pack| quote!(&*#pack(self)));
    let unpack = options.unpack.map_or(quote!(Some), |unpack| quote!(#unpack));

    // A schema owns vectors and evaluates the default expressions, so it is built on first use and then kept.
    Ok(quote! {
        impl Default for #name {
            fn default() -> Self {
                Self #defaults
            }
        }

        impl __params::Declared for #name {
            fn record() -> &'static __params::Record {
                static RECORD: ::std::sync::OnceLock<__params::Record> = ::std::sync::OnceLock::new();
                RECORD.get_or_init(|| #schema)
            }
        }

        impl __params::Param for #name {
            fn kind() -> __params::Kind {
                __params::Kind::Record(<Self as __params::Declared>::record)
            }

            fn to_value(&self) -> __params::Value {
                let Self #pattern = #stored;
                __params::Value::Record(#to_values)
            }

            fn from_value(value: &__params::Value) -> Option<Self> {
                #unpack(Self #from_value)
            }
        }
    })
}

/// Implements `Default` and `Param` for an enum, whose kind is `Kind::Choice`.
fn derive_enum(name: &Ident, data: &DataEnum) -> syn::Result<TokenStream> {
    // Rust accepts `Variant {}` for a variant without fields, so every variant can be written with braces.
    let mut records = Vec::new();
    for variant in &data.variants {
        records.push(RecordCode::of_variant(variant)?);
    }
    let variants: Vec<&Ident> = data.variants.iter().map(|variant| &variant.ident).collect();

    // The first variant is the default.
    let Some(default_variant) = variants.first() else {
        return Err(syn::Error::new_spanned(name, "a choice needs a variant"));
    };
    let default_fields = &records[0].defaults;

    // `quote!` repeats over one list for each fragment.
    let keys: Vec<String> = variants.iter().map(ToString::to_string).collect();
    let schemas = records.iter().map(|record| &record.schema);
    let patterns = records.iter().map(|record| &record.pattern);
    let to_values = records.iter().map(|record| &record.to_values);
    let from_values = records.iter().map(|record| &record.from_value);

    Ok(quote! {
        #[automatically_derived]
        impl Default for #name {
            fn default() -> Self {
                Self::#default_variant #default_fields
            }
        }

        impl __params::Param for #name {
            fn kind() -> __params::Kind {
                __params::Kind::Choice(|| {
                    static VARIANTS: ::std::sync::OnceLock<Vec<__params::Record>> =
                        ::std::sync::OnceLock::new();
                    VARIANTS.get_or_init(|| vec![#(#schemas),*])
                })
            }

            fn to_value(&self) -> __params::Value {
                match self {
                    #(Self::#variants #patterns => __params::Value::Variant(#keys, #to_values),)*
                }
            }

            fn from_value(value: &__params::Value) -> Option<Self> {
                match value {
                    #(__params::Value::Variant(#keys, _) => Some(Self::#variants #from_values),)*
                    _ => None,
                }
            }
        }
    })
}
