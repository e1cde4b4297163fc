//! Derive macros for Feelwright's parameter declarations and simulation state.
//!
//! Use them through `feelwright-params` and `feelwright-math`, which hold the traits. `Param` also works in a crate
//! that depends only on `feelwright-runtime`.

mod param;
mod persist;
mod state;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Declares a struct or an enum as parameters, and implements `Default` from the declarations.
///
/// Every field needs a doc comment, which is its tooltip. An enum's default is its first variant. A
/// variant has named fields, or holds one struct of parameters and takes that struct's fields.
///
/// | `#[param(...)]` on a field | Meaning |
/// | --- | --- |
/// | `default = EXPR` | The value when a file leaves the field out. Without it, the type's own default applies. |
/// | `unit = "m"` | The unit of the field's numbers. |
/// | `range = LOW..=HIGH` | The legal values. |
/// | `slider = LOW..=HIGH` | The usual values, which a slider covers. |
/// | `names = Bodies` | The field's text is the name of an entry in that `Collection`. |
/// | `placement` | The field stays in the scene when the rest of its struct becomes a preset. |
/// | `layout` | The field only arranges the editor. |
/// | `group = "Name"`, `folded` | For our own crates: the inspector's heading for this field and those after it. |
/// | `packed = FUNCTION` | For our own crates: the field holds compressed data, which this checks as it is read. |
///
/// | `#[param(...)]` on a struct | Meaning |
/// | --- | --- |
/// | `preset` | The struct can live in a file of its own. |
/// | `stored_as = "Name"` | Files are written with this record name. Both it and the struct's own name load. |
/// | `pack = FUNCTION`, `unpack = FUNCTION` | For our own crates: these convert to and from the form that is stored. |
///
/// An enum has no need of `stored_as`, since files hold only the names of its variants.
#[proc_macro_derive(Param, attributes(param))]
pub fn derive_param(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    code_or_error(param::derive(&input))
}

/// Implements `Digest`, which feeds every field of a struct to the state hash in the order of declaration, and
/// `Persist`.
#[proc_macro_derive(Digest)]
pub fn derive_digest(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    code_or_error(state::derive_digest(&input))
}

/// Implements `Digest`, `Persist`, and a `Clone` whose `clone_from` reuses every field's buffers.
#[proc_macro_derive(State)]
pub fn derive_state(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    code_or_error(state::derive_state(&input))
}

/// Implements `Persist` alone, for a struct or an enum that is part of the state and is hashed by hand or not at all.
#[proc_macro_derive(Persist)]
pub fn derive_persist(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    code_or_error(persist::derive(&input))
}

/// The generated code, or a `compile_error!` that points at the mistake in the input.
fn code_or_error(result: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    result.unwrap_or_else(syn::Error::into_compile_error).into()
}
