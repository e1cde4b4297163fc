//! The declaration of one parameter.

use std::ops::RangeInclusive;

use crate::{Kind, Param, Value};

/// The legal range of a field that declares none. It only keeps out numbers that are absurdly large.
const DEFAULT_RANGE: RangeInclusive<f32> = -1e9..=1e9;

/// The declaration of one parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// The parameter's name in files and in paths.
    pub name: &'static str,
    /// The tooltip, which is the field's doc comment.
    pub doc: &'static str,
    /// The parameter's type.
    pub kind: Kind,
    /// The value that applies when a file leaves the parameter out.
    pub default: Value,
    /// The unit of the parameter's numbers. It is empty if they have none.
    pub unit: &'static str,
    /// The legal range of each of the parameter's numbers.
    pub range: RangeInclusive<f32>,
    /// The usual values, which a slider covers.
    pub slider: Option<RangeInclusive<f32>>,
    /// For text that names something, the collection in which that name is looked up.
    pub names: Option<Collection>,
    /// Whether the parameter is behaviour, placement or editor layout.
    pub role: Role,
    /// The heading that the inspector shows the parameter under. It is empty if there is none.
    #[doc(hidden)]
    pub group: &'static str,
    /// Whether the group is folded until the designer opens it. One field of the group is enough to say so. A struct
    /// that is in no group is a group of its own.
    #[doc(hidden)]
    pub is_group_folded: bool,
    /// Only a field that holds compressed data has this.
    #[doc(hidden)]
    pub check_packed: Option<PackedCheck>,
}

/// Checks compressed data, and returns the bytes of memory that it unpacks to.
type PackedCheck = fn(&Value) -> Result<usize, String>;

impl Field {
    /// A field with only a name, a type and a default. The derive calls this, and then fills in the rest.
    #[doc(hidden)]
    pub fn new<T: Param>(name: &'static str, default: T) -> Self {
        Self {
            name,
            doc: "",
            kind: T::kind(),
            default: default.to_value(),
            unit: "",
            range: DEFAULT_RANGE,
            slider: None,
            names: None,
            role: Role::Behaviour,
            group: "",
            is_group_folded: false,
            check_packed: None,
        }
    }

    /// The error message for a number outside the legal range, or `None` for one inside it.
    pub(crate) fn range_error(&self, number: f32) -> Option<String> {
        if self.range.contains(&number) {
            return None;
        }

        let Self { name, unit, .. } = self;
        let low = self.range.start();
        let high = self.range.end();
        let message = format!("`{name}` is {number}, but must be from {low} to {high} {unit}");
        // An empty unit leaves a space at the end.
        Some(message.trim_end().to_owned())
    }
}

/// A set of named things that a text parameter can refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Collection {
    /// The scene's materials.
    Materials,
    /// The scene's bodies.
    Bodies,
    /// The scene's collision layers.
    Layers,
    /// The clips of the character's model.
    Clips,
    /// The animation graph's parameters.
    Parameters,
    /// The animation graph's states.
    States,
    /// The states that are nested inside a transition's source or target state.
    InnerStates,
    /// The animation graph's bone masks.
    Masks,
    /// The bones of the character's model.
    Bones,
    /// The nodes of the state's blend tree.
    Nodes,
    /// The scene's effects.
    Effects,
    /// The effect's emitters.
    Emitters,
    /// The scene's characters.
    Characters,
    /// The events of the character's clips.
    Events,
    /// The scene's takes.
    Takes,
    /// The scene's own buttons.
    Buttons,
    /// The windows of a character's clips.
    Windows,
    /// A character's hitboxes.
    Hitboxes,
    /// The states of a character's graph, in any layer and at any depth.
    AllStates,
    /// The scene's sounds.
    Sounds,
    /// The meshes of a character's model.
    Meshes,
    /// The meshes of a character's model, and the character's props.
    MeshesAndProps,
    /// The morph targets of a character's model.
    MorphTargets,
}

/// What a parameter is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The parameter changes how something behaves.
    Behaviour,
    /// The parameter places one instance, and stays in the scene when the rest becomes a preset.
    Placement,
    /// The parameter only arranges the editor.
    Layout,
}
