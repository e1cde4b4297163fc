//! The command that hides and shows a character's meshes and props.

use feelwright_params::Param;

/// Shows or hides one of a character's meshes or props.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct SetVisible {
    /// The character that has the mesh or the prop.
    #[param(names = Characters)]
    pub character: String,
    /// The mesh or the prop to show or hide.
    #[param(names = MeshesAndProps)]
    pub mesh: String,
    /// Whether it is drawn from now on.
    pub visible: bool,
}

impl SetVisible {
    /// Shows the mesh or the prop of a name, or with `visible` off hides it.
    pub fn new(character: impl Into<String>, mesh: impl Into<String>, visible: bool) -> Self {
        Self {
            character: character.into(),
            mesh: mesh.into(),
            visible,
        }
    }
}
