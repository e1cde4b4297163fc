//! From a scene to [`Settings`]: every name is checked, and every asset is loaded and prepared.
//!
//! A mistake is a `Finding`, which has a message and the path of the value at fault. Building goes on past a finding,
//! so that the designer sees them all at once, until there are as many as are reported.
//! `settings.rs` has the order of the stages.

mod bodies;
mod body_array;
mod camera;
mod characters;
mod crowds;
mod game;
mod hit_rules;
mod identity;
mod limits;
#[cfg(feature = "link")]
mod link_values;
mod material_pairs;
mod memory;
mod meshes;
mod overrides;
mod presets;
mod reloads;
mod rule_index;
mod settings;
mod validate;
mod variants;

pub(crate) use bodies::BodyAsset;
pub use bodies::Origin;
pub use crowds::{BuiltCrowd, CrowdInstance};
use feelwright_params::{Finding, ParamPath};
#[cfg(feature = "link")]
pub use link_values::PlayedValues;
pub(crate) use overrides::Overrides;
pub use settings::Settings;

/// A finding about one field.
fn finding_at(field: &str, message: impl Into<String>) -> Finding {
    Finding::new(ParamPath::new([field]), message)
}

/// Whether there are as many findings as are reported, so that looking for more would be wasted.
fn is_full(findings: &[Finding]) -> bool {
    findings.len() >= Finding::MAX_REPORTED
}

/// Moves a finding about an item to that item's path in one of the scene's lists.
fn under_item(list: &str, name: &str, finding: Finding) -> Finding {
    finding.under(&ParamPath::new([list, name]))
}
