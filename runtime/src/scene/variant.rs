//! Other values that a scene can be run with.

use feelwright_params::{Named, Param};

/// A named set of changed values, such as a heavy or a floaty feel.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Variant {
    /// What the variant is for, and how it felt.
    pub note: String,
    /// Whether a target that is missed under this variant fails `feelwright check`.
    pub must_pass: bool,
    /// Each changed parameter's path, with its value as it would be written in a file.
    pub values: Named<String>,
}
