//! Generates the code that a struct and an enum's variant have in common: both are a name and a list of fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Fields, Ident};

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
            to_values: quote!(vec![#((#keys, ::feelwright_params::Param::to_value(#names))),*]),
            from_value: quote!({ #(#names: ::feelwright_params::Param::from_value(value.child(#keys)?)?),* }),
        })
    }
}

/// An expression that builds a `feelwright_params::Record`.
fn record_schema(name: &Ident, doc: &str, fields: &[FieldDeclaration], options: &RecordOptions) -> TokenStream {
    let name = name.to_string();
    let preset = options.preset;
    let fields = fields.iter().map(field_schema);
    let record = quote!(::feelwright_params::Record::new(#name, #doc, #preset, vec![#(#fields),*]));

    match &options.stored_as {
        Some(stored_name) => quote!(#record.stored_as(#stored_name)),
        None => record,
    }
}

/// An expression that builds a `feelwright_params::Field`.
fn field_schema(declaration: &FieldDeclaration) -> TokenStream {
    let FieldDeclaration {
        name,
        ty,
        default,
        assignments,
    } = declaration;
    let key = name.to_string();

    quote!({
        let mut field = ::feelwright_params::Field::new::<#ty>(#key, #default);
        #(#assignments)*
        field
    })
}
