//! Parses the doc comments and the `#[param(...)]` attributes of a declaration.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, Ident, Lit, LitStr, Meta, Type};

/// What `#[param(...)]` on a struct asks for. An enum's variants have the defaults.
#[derive(Default)]
pub struct RecordOptions {
    pub preset: bool,
    pub stored_as: Option<String>,
    /// A function from `&Self` to a `Cow` of the form that is stored.
    pub pack: Option<Expr>,
    /// A function from the form that is stored to `Option<Self>`.
    pub unpack: Option<Expr>,
}

impl RecordOptions {
    pub fn parse(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut options = Self::default();
        for attribute in param_attributes(attributes) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("preset") {
                    options.preset = true;
                } else if meta.path.is_ident("stored_as") {
                    // The name is written into files without quotes, so it has to be an identifier.
                    let literal: LitStr = meta.value()?.parse()?;
                    let name: Ident = literal.parse()?;
                    options.stored_as = Some(name.to_string());
                } else if meta.path.is_ident("pack") {
                    options.pack = Some(meta.value()?.parse()?);
                } else if meta.path.is_ident("unpack") {
                    options.unpack = Some(meta.value()?.parse()?);
                } else {
                    return Err(meta.error("expected `preset` or `stored_as`"));
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

/// One named field, with what its doc comment and its `#[param(...)]` attributes declare.
pub struct FieldDeclaration {
    pub name: Ident,
    pub ty: Type,
    /// An expression for the default value.
    pub default: TokenStream,
    /// Statements that fill in the rest of a `feelwright_params::Field` held in a variable called `field`.
    pub assignments: Vec<TokenStream>,
    /// The group that starts at this field. An empty name ends the group before it.
    pub starts_group: Option<String>,
}

impl FieldDeclaration {
    pub fn parse(field: &syn::Field) -> syn::Result<Self> {
        let Some(name) = field.ident.clone() else {
            return Err(syn::Error::new_spanned(field, "a parameter needs a name"));
        };
        let tooltip = doc_comment(&field.attrs);
        if tooltip.is_empty() {
            let message = "a parameter needs a doc comment: it is the tooltip";
            return Err(syn::Error::new_spanned(field, message));
        }

        let mut declaration = Self {
            name,
            ty: field.ty.clone(),
            default: quote!(Default::default()),
            assignments: vec![quote!(field.doc = #tooltip;)],
            starts_group: None,
        };
        for attribute in param_attributes(&field.attrs) {
            attribute.parse_nested_meta(|meta| declaration.parse_option(&meta))?;
        }
        Ok(declaration)
    }

    /// Parses one `key` or `key = value` from inside `#[param(...)]`.
    fn parse_option(&mut self, meta: &syn::meta::ParseNestedMeta) -> syn::Result<()> {
        let key = meta.path.require_ident()?;
        let parse_value = || meta.value()?.parse::<Expr>();

        let assignment = match key.to_string().as_str() {
            "default" => {
                self.default = parse_value()?.into_token_stream();
                return Ok(());
            }
            "group" => {
                self.starts_group = Some(meta.value()?.parse::<LitStr>()?.value());
                return Ok(());
            }
            "folded" => quote!(field.is_group_folded = true;),
            "unit" | "range" => {
                let value = parse_value()?;
                quote!(field.#key = #value;)
            }
            "slider" => {
                let range = parse_value()?;
                quote!(field.slider = Some(#range);)
            }
            "names" => {
                let collection = parse_value()?;
                quote!(field.names = Some(__params::Collection::#collection);)
            }
            "packed" => {
                let check = parse_value()?;
                quote!(field.check_packed = Some(#check);)
            }
            "placement" => quote!(field.role = __params::Role::Placement;),
            "layout" => quote!(field.role = __params::Role::Layout;),
            _ => return Err(meta.error("unknown parameter attribute")),
        };
        self.assignments.push(assignment);
        Ok(())
    }
}

/// An item's doc comment, joined into one line.
pub fn doc_comment(attributes: &[Attribute]) -> String {
    let mut lines = Vec::new();
    for attribute in attributes {
        // The compiler turns each `///` line into `#[doc = "..."]`.
        if let Meta::NameValue(pair) = &attribute.meta
            && pair.path.is_ident("doc")
            && let Expr::Lit(expression) = &pair.value
            && let Lit::Str(line) = &expression.lit
        {
            lines.push(line.value().trim().to_owned());
        }
    }
    lines.join(" ")
}

fn param_attributes(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("param"))
}
