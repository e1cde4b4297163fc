//! The parts of a material that only our own renderer reads: its reflectance, its emission and its texture maps.

/// How a surface reflects and gives off light, beyond its base colour and roughness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shading {
    /// How the surface reflects light.
    pub workflow: Workflow,
    /// The linear light that the surface gives off.
    pub emission: [f32; 3],
    /// The factor on the X and Y of the normal map's normals.
    pub normal_scale: f32,
    /// How much of the occlusion map is applied, from 0 to 1.
    pub occlusion_strength: f32,
    /// The map of each kind, in the order of [`MapKind::ALL`].
    pub maps: [Option<Map>; MapKind::COUNT],
}

/// The way in which a material describes its reflections.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workflow {
    /// The reflectance map holds the roughness in green, and the metalness in blue.
    MetallicRoughness {
        /// The metalness, from 0 for a dielectric to 1 for a metal.
        metallic: f32,
    },
    /// The reflectance map holds the specular colour in sRGB, and the glossiness in alpha.
    SpecularGlossiness {
        /// The linear colour of a head-on reflection.
        specular: [f32; 3],
    },
    /// The base colour is shown as it is, whatever the light.
    Unlit,
}

/// What a texture map holds.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum MapKind {
    /// The base colour in sRGB, and the alpha.
    BaseColor,
    /// The channels that the [`Workflow`] names.
    Reflectance,
    /// Normals in tangent space.
    Normal,
    /// The share of ambient light that reaches the surface, in red.
    Occlusion,
    /// The light that is given off, in sRGB.
    Emission,
}

impl MapKind {
    /// The number of kinds.
    pub const COUNT: usize = 5;
    /// Every kind, in the order of declaration.
    pub const ALL: [Self; Self::COUNT] = [
        Self::BaseColor,
        Self::Reflectance,
        Self::Normal,
        Self::Occlusion,
        Self::Emission,
    ];
}

/// An image, and how it is sampled.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Map {
    /// An index into the model's images.
    pub image: usize,
    /// How the image is filtered and wrapped.
    pub sampler: Sampler,
}

/// How an image is filtered and wrapped.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Sampler {
    /// The filter where a texel is larger than a pixel.
    pub magnification: Filter,
    /// The filter where a texel is smaller than a pixel.
    pub minification: Filter,
    /// The filter between mip levels, or `None` if only the full-size image is read.
    pub mipmap: Option<Filter>,
    /// The wrapping along U and along V.
    pub wrap: [Wrap; 2],
}

impl Sampler {
    /// Trilinear filtering of a repeating image.
    pub const DEFAULT: Self = Self {
        magnification: Filter::Linear,
        minification: Filter::Linear,
        mipmap: Some(Filter::Linear),
        wrap: [Wrap::Repeat; 2],
    };
}

/// How a value between two texels is found.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Filter {
    /// The nearer texel is taken.
    Nearest,
    /// The texels are interpolated.
    Linear,
}

/// What lies beyond the edge of an image.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Wrap {
    /// Copies of the image.
    Repeat,
    /// Copies of the image, of which every second one is mirrored.
    MirroredRepeat,
    /// The texels at the edge.
    ClampToEdge,
}
