//! Turns a type's fields and attributes into its schema and its conversions to and from values.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DataEnum, DeriveInput, Expr, Fields, Ident, Lit, Meta, Type};

/// One named field with its `#[param(...)]` attribute.
struct Declared {
    ident: Ident,
    ty: Type,
    default: TokenStream,
    /// Statements that fill in a `Field` called `field`.
    details: Vec<TokenStream>,
}

fn doc(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(syn::ExprLit {
                lit: Lit::Str(text), ..
            }) => Some(text.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join(" ")
}

fn declared(field: &syn::Field) -> syn::Result<Declared> {
    let ident = field
        .ident
        .clone()
        .ok_or_else(|| syn::Error::new_spanned(field, "a parameter needs a name"))?;
    let doc = doc(&field.attrs);
    if doc.is_empty() {
        return Err(syn::Error::new_spanned(
            field,
            "a parameter needs a doc comment: it is the tooltip",
        ));
    }
    let mut default = quote!(Default::default());
    let mut details = vec![quote!(field.doc = #doc;)];
    for attribute in field
        .attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident("param"))
    {
        attribute.parse_nested_meta(|meta| {
            let key = meta.path.require_ident()?;
            let value = || meta.value()?.parse::<Expr>();
            match key.to_string().as_str() {
                "default" => default = value().map(|value| quote!(#value))?,
                "unit" | "range" => details.push(value().map(|value| quote!(field.#key = #value;))?),
                "slider" => details.push(value().map(|value| quote!(field.slider = Some(#value);))?),
                "names" => {
                    let collection = value()?;
                    details.push(quote!(field.names = Some(::feelwright_params::Collection::#collection);));
                }
                "placement" => details.push(quote!(field.role = ::feelwright_params::Role::Placement;)),
                "layout" => details.push(quote!(field.role = ::feelwright_params::Role::Layout;)),
                _ => return Err(meta.error("unknown parameter attribute")),
            }
            Ok(())
        })?;
    }
    Ok(Declared {
        ident,
        ty: field.ty.clone(),
        default,
        details,
    })
}

/// The generated pieces for a struct or for one variant.
struct Shape {
    record: TokenStream,
    default: TokenStream,
    pattern: TokenStream,
    to_fields: TokenStream,
    from_fields: TokenStream,
}

fn shape(name: &Ident, attributes: &[Attribute], fields: &Fields, options: &RecordOptions) -> syn::Result<Shape> {
    let fields = fields.iter().map(declared).collect::<syn::Result<Vec<_>>>()?;
    let (name, doc) = (name.to_string(), doc(attributes));
    let preset = options.preset;
    let stored_as = options.stored_as.iter();
    let idents: Vec<_> = fields.iter().map(|field| &field.ident).collect();
    let keys: Vec<_> = idents.iter().map(ToString::to_string).collect();
    let defaults = fields.iter().map(|field| &field.default);
    let schemas = fields.iter().zip(&keys).map(
        |(
            Declared {
                ty, default, details, ..
            },
            key,
        )| {
            quote!({
                let mut field = ::feelwright_params::Field::new::<#ty>(#key, #default);
                #(#details)*
                field
            })
        },
    );
    Ok(Shape {
        record: quote!(::feelwright_params::Record::new(#name, #doc, #preset, vec![#(#schemas),*]) #(.stored_as(#stored_as))*),
        default: quote!({ #(#idents: #defaults),* }),
        pattern: quote!({ #(#idents),* }),
        to_fields: quote!(vec![#((#keys, ::feelwright_params::Param::to_value(#idents))),*]),
        from_fields: quote!({ #(#idents: ::feelwright_params::Param::from_value(value.child(#keys)?)?),* }),
    })
}

/// What `#[param(...)]` on a struct asks for.
#[derive(Default)]
struct RecordOptions {
    preset: bool,
    stored_as: Option<String>,
}

fn record_options(attributes: &[Attribute]) -> syn::Result<RecordOptions> {
    let mut options = RecordOptions::default();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("param")) {
        attribute.parse_nested_meta(|meta| {
            if meta.path.is_ident("preset") {
                options.preset = true;
            } else if meta.path.is_ident("stored_as") {
                let literal: syn::LitStr = meta.value()?.parse()?;
                options.stored_as = Some(literal.parse::<Ident>()?.to_string());
            } else {
                return Err(meta.error("expected `preset` or `stored_as`"));
            }
            Ok(())
        })?;
    }
    Ok(options)
}

fn record(input: &DeriveInput, fields: &Fields) -> syn::Result<TokenStream> {
    let name = &input.ident;
    let Shape {
        record,
        default,
        pattern,
        to_fields,
        from_fields,
    } = shape(name, &input.attrs, fields, &record_options(&input.attrs)?)?;
    Ok(quote! {
        impl Default for #name {
            fn default() -> Self {
                Self #default
            }
        }

        impl ::feelwright_params::Declared for #name {
            fn record() -> &'static ::feelwright_params::Record {
                static RECORD: ::std::sync::OnceLock<::feelwright_params::Record> = ::std::sync::OnceLock::new();
                RECORD.get_or_init(|| #record)
            }
        }

        impl ::feelwright_params::Param for #name {
            fn kind() -> ::feelwright_params::Kind {
                ::feelwright_params::Kind::Record(<Self as ::feelwright_params::Declared>::record)
            }

            fn to_value(&self) -> ::feelwright_params::Value {
                let Self #pattern = self;
                ::feelwright_params::Value::Record(#to_fields)
            }

            fn from_value(value: &::feelwright_params::Value) -> Option<Self> {
                Some(Self #from_fields)
            }
        }
    })
}

fn choice(name: &Ident, data: &DataEnum) -> syn::Result<TokenStream> {
    let shapes = data.variants.iter().map(|variant| {
        shape(
            &variant.ident,
            &variant.attrs,
            &variant.fields,
            &RecordOptions::default(),
        )
    });
    let shapes = shapes.collect::<syn::Result<Vec<_>>>()?;
    let idents: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let keys: Vec<_> = idents.iter().map(ToString::to_string).collect();
    let (Some(first), Some(Shape { default, .. })) = (idents.first(), shapes.first()) else {
        return Err(syn::Error::new_spanned(name, "a choice needs a variant"));
    };
    let records = shapes.iter().map(|shape| &shape.record);
    let patterns = shapes.iter().map(|shape| &shape.pattern);
    let to_fields = shapes.iter().map(|shape| &shape.to_fields);
    let from_fields = shapes.iter().map(|shape| &shape.from_fields);
    Ok(quote! {
        #[automatically_derived]
        impl Default for #name {
            fn default() -> Self {
                Self::#first #default
            }
        }

        impl ::feelwright_params::Param for #name {
            fn kind() -> ::feelwright_params::Kind {
                ::feelwright_params::Kind::Choice(|| {
                    static VARIANTS: ::std::sync::OnceLock<Vec<::feelwright_params::Record>> =
                        ::std::sync::OnceLock::new();
                    VARIANTS.get_or_init(|| vec![#(#records),*])
                })
            }

            fn to_value(&self) -> ::feelwright_params::Value {
                match self {
                    #(Self::#idents #patterns => ::feelwright_params::Value::Variant(#keys, #to_fields),)*
                }
            }

            fn from_value(value: &::feelwright_params::Value) -> Option<Self> {
                match value {
                    #(::feelwright_params::Value::Variant(#keys, _) => Some(Self::#idents #from_fields),)*
                    _ => None,
                }
            }
        }
    })
}

pub fn derive(input: &DeriveInput) -> syn::Result<TokenStream> {
    match &input.data {
        Data::Struct(data) => record(input, &data.fields),
        Data::Enum(data) => choice(&input.ident, data),
        Data::Union(_) => Err(syn::Error::new_spanned(input, "a union cannot be a parameter")),
    }
}
