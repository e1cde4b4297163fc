//! What is drawn of a character besides its pose: which meshes show, its props, and its morph weights.
//!
//! | File | Holds |
//! | --- | --- |
//! | `settings`, `asset` | Props and morph settings: as authored, and bound to the model |
//! | `visibility` | The meshes and the props that rules and commands have hidden or shown |
//! | `view` | What a renderer reads |

mod asset;
mod settings;
mod view;
mod visibility;

pub(crate) use asset::MeshAsset;
pub use settings::{Morph, MorphMode, Prop};
pub use view::PropView;
pub(crate) use visibility::Visibility;
