//! Generates the code that a struct and an enum's variant have in common: both are a name and a list of fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Fields, Ident, Variant};

use super::attributes::{FieldDeclaration, RecordOptions, doc_comment};

/// The fragments of code for one struct or one variant. Those in braces go after `Self` or `Self::Variant`.
pub struct RecordCode {
    /// An expression that builds the `feelwright_params::Record`.
    pub schema: TokenStream,
    /// `{ field: default, ... }`.
    pub defaults: TokenStream,
    /// `{ field, ... }`, which binds each field to a variable of its name.
    pub pattern: TokenStream,
    /// An expression that lists the name and the `Value` of each variable that `pattern` binds.
    pub to_values: TokenStream,
    /// `{ field: ..., ... }`, which reads each field from a variable called `value`, and returns `None` on failure.
    pub from_value: TokenStream,
}

impl RecordCode {
    pub fn new(name: &Ident, attributes: &[Attribute], fields: &Fields, options: &RecordOptions) -> syn::Result<Self> {
        let fields: Vec<_> = fields.iter().map(FieldDeclaration::parse).collect::<syn::Result<_>>()?;
        let names: Vec<&Ident> = fields.iter().map(|field| &field.name).collect();
        let keys: Vec<String> = names.iter().map(ToString::to_string).collect();
        let defaults = fields.iter().map(|field| &field.default);

        Ok(Self {
            schema: record_schema(name, &doc_comment(attributes), &fields, options),
            defaults: quote!({ #(#names: #defaults),* }),
            pattern: quote!({ #(#names),* }),
            to_values: quote!(vec![#((#keys, __params::Param::to_value(#names))),*]),
            from_value: quote!({ #(#names: __params::Param::from_value(value.child(#keys)?)?),* }),
        })
    }

    /// A variant that holds one struct has that struct's fields, so a file cannot tell it from one with fields of its
    /// own. The struct can be `#[non_exhaustive]` and still be made by other crates.
    pub fn of_variant(variant: &Variant) -> syn::Result<Self> {
        let inner = match &variant.fields {
            Fields::Unnamed(fields) if fields.unnamed.len() == 1 => &fields.unnamed[0].ty,
            fields => return Self::new(&variant.ident, &variant.attrs, fields, &RecordOptions::default()),
        };

        let name = variant.ident.to_string();
        let doc = doc_comment(&variant.attrs);
        let fields = quote!(<#inner as __params::Declared>::record().fields.clone());
        Ok(Self {
            schema: quote!(__params::Record::new(#name, #doc, false, #fields)),
            defaults: quote!((Default::default())),
            pattern: quote!((inner)),
            to_values: quote!(__params::Param::to_value(inner).into_fields()),
            from_value: quote!((__params::Param::from_value(value)?)),
        })
    }
}

/// An expression that builds a `feelwright_params::Record`.
fn record_schema(name: &Ident, doc: &str, fields: &[FieldDeclaration], options: &RecordOptions) -> TokenStream {
    let name = name.to_string();
    let preset = options.preset;

    // A group runs from the field that names it to the next field that names one.
    let mut group = "";
    let fields = fields.iter().map(|field| {
        group = field.starts_group.as_deref().unwrap_or(group);
        field_schema(field, group)
    });
    let record = quote!(__params::Record::new(#name, #doc, #preset, vec![#(#fields),*]));

    match &options.stored_as {
        Some(stored_name) => quote!(#record.stored_as(#stored_name)),
        None => record,
    }
}

/// An expression that builds a `feelwright_params::Field`.
fn field_schema(declaration: &FieldDeclaration, group: &str) -> TokenStream {
    let FieldDeclaration {
        name,
        ty,
        default,
        assignments,
        starts_group: _,
    } = declaration;
    let key = name.to_string();

    quote!({
        let mut field = __params::Field::new::<#ty>(#key, #default);
        field.group = #group;
        #(#assignments)*
        field
    })
}
