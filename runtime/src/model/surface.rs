//! How a model's meshes look: their materials and textures.

use std::sync::Arc;

use super::shading::Shading;

/// A mesh's visual material.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "Material")]
pub struct Surface {
    /// The base colour, as linear red, green, blue and alpha.
    pub color: [f32; 4],
    /// The texture that multiplies the base colour, as an index into the model's images.
    pub image: Option<usize>,
    /// The roughness, from 0 for a mirror finish to 1 for chalk.
    pub roughness: f32,
    /// The alpha cutoff. Pixels whose alpha is below it are not drawn. A renderer that blends ignores it on a blended
    /// surface.
    pub cutoff: f32,
    /// Whether the alpha is an opacity, by which the surface is blended over what lies behind it.
    pub blended: bool,
    /// Whether the backs of the triangles are drawn too.
    pub double_sided: bool,
    /// The rest of the material.
    #[doc(hidden)]
    pub shading: Shading,
}

/// A texture, still encoded as a PNG or a JPEG.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "Texture")]
pub struct Image {
    /// The name by which messages refer to the image.
    pub name: String,
    /// The contents of the encoded file.
    pub bytes: Arc<[u8]>,
}
