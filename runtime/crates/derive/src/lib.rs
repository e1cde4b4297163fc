//! Derive macros for Feelwright's parameter declarations and simulation state.
//!
//! Use them through `feelwright-params` and `feelwright-math`, which hold the traits.

mod params;
mod state;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Declares a struct or an enum as parameters, and implements `Default` from the declarations.
///
/// On a field, `#[param(...)]` takes `default = EXPR`, `unit = "m"`, `range = LOW..=HIGH` (legal values),
/// `slider = LOW..=HIGH`, `names = Collection` (the text names an entry of that collection), `placement` (it stays
/// in the scene when the rest becomes a preset) and `layout` (it only arranges the editor). The doc comment is the
/// tooltip. `#[param(preset)]` on a struct lets it live in a file of its own. An enum's default is its first variant.
///
/// `#[param(stored_as = "Name")]` on a struct sets the record name that files are written with. A file may use either
/// that name or the struct's own. An enum has no need of it, since files hold only the names of its variants.
#[proc_macro_derive(Param, attributes(param))]
pub fn derive_param(input: TokenStream) -> TokenStream {
    expand(params::derive(&parse_macro_input!(input as DeriveInput)))
}

/// Feeds every field of a struct to the state hash, in order.
#[proc_macro_derive(Digest)]
pub fn derive_digest(input: TokenStream) -> TokenStream {
    expand(state::digest(&parse_macro_input!(input as DeriveInput)))
}

/// `Digest`, and a `Clone` whose `clone_from` reuses every field's buffers.
#[proc_macro_derive(State)]
pub fn derive_state(input: TokenStream) -> TokenStream {
    expand(state::state(&parse_macro_input!(input as DeriveInput)))
}

fn expand(result: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    result.unwrap_or_else(syn::Error::into_compile_error).into()
}
