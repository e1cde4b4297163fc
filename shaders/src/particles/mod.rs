//! Turns a frame's particles into the lists that `particle_quads.wgsl` reads. Nothing here knows of a graphics API, so
//! another engine's renderer can draw them just as ours does.

mod atlas;
mod ghost;
mod meshes;
mod pools;
mod strips;

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::particles::{Blending, Picture, RenderMode, Sprite};
use feelwright_runtime::{EmitterView, Frame};
use glam::Vec3;

pub use self::atlas::Atlas;
pub use self::meshes::{mesh_emitters, placed_particles, shard_triangles};
#[cfg(feature = "wgpu-30")]
pub use self::pools::{GpuPool, PoolList};
use self::strips::BladeSection;
use crate::{Overlay, View, overlay};

/// The corners of a quad's two triangles.
pub const QUAD_INDICES: [u16; 6] = [0, 1, 2, 2, 1, 3];

/// The structs, the placing of a quad's corners and the shading of a sprite. Its first lines say what it needs.
pub const PARTICLE_QUADS_WGSL: &str = include_str!("../../wgsl/particle_quads.wgsl");

/// The lifetime overlay draws a particle at this share of its size, so that those behind still show. Chosen by trial.
const LIFETIME_DISC_SCALE: f32 = 0.3;
/// The least and the greatest width of the overlay's discs, as shares of the camera's distance. Chosen by trial.
const LIFETIME_DISC_WIDTHS: [f32; 2] = [0.004, 0.012];

/// One particle. It mirrors `Particle` in `particle_quads.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuParticle {
    position: Vec3,
    size: f32,
    /// The velocity or, in a ribbon, the tangent or, in a blade, the vector from tip to base.
    axis: Vec3,
    /// The rotation in radians or, in a ribbon, the share of the way along it. A flat sprite has a quaternion in
    /// `axis` and `angle` together.
    angle: f32,
    /// The colour in sRGB, and the opacity.
    color: [u16; 4],
    /// The flipbook frame in the low half, and the random variation in the high half.
    frame_and_variation: u32,
    /// An index among the materials.
    material: u32,
}

impl GpuParticle {
    /// Returns a particle as it was `rewind_seconds` before the end of its tick.
    #[inline]
    fn new(sprite: &Sprite, rewind_seconds: f32, material: u32) -> Self {
        let variation = (sprite.variation * f32::from(u16::MAX)) as u32;
        Self {
            position: sprite.position_before(rewind_seconds).into(),
            size: sprite.size,
            axis: sprite.velocity.into(),
            angle: sprite.angle.to_radians(),
            color: to_unorm16(sprite.color),
            frame_and_variation: sprite.frame | variation << 16,
            material,
        }
    }
}

/// How one emitter's particles are drawn. It mirrors `Material` in `particle_quads.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GpuMaterial {
    /// The corner of the image in the atlas, then the size of one flipbook frame, in texture coordinates.
    atlas_rect: [f32; 4],
    brightness: f32,
    /// 1 for alpha blending, which hides what is behind, and 0 for additive blending, which does not.
    coverage: f32,
    softness: f32,
    /// How many seconds of its travel a stretched particle covers.
    stretch_seconds: f32,
    /// A [`QuadMode`].
    quad_mode: u32,
    /// A [`SpriteKind`].
    sprite_kind: u32,
    /// The number of frames in each row of the flipbook.
    columns: u32,
    /// The coarsest mip level at which a frame is still clear of its neighbours.
    max_mip_level: f32,
}

/// How a particle's quad is placed. It mirrors the `QUAD_` constants in `particle_quads.wgsl`.
enum QuadMode {
    Billboard = 0,
    Stretched = 1,
    Ribbon = 2,
    Flat = 3,
    Blade = 4,
}

/// What is drawn on a particle's quad. It mirrors the `SPRITE_` constants in `particle_quads.wgsl`.
enum SpriteKind {
    Round = 0,
    Puff = 1,
    Image = 2,
    Disc = 3,
    Ring = 4,
    /// The round sprite's falloff across a blade's arc.
    Arc = 5,
}

impl GpuMaterial {
    fn new(view: &EmitterView, atlas: &Atlas) -> Self {
        let emitter = view.emitter;
        let mut material = Self {
            brightness: emitter.brightness,
            coverage: (emitter.blending != Blending::Additive).into(),
            softness: emitter.softness,
            quad_mode: QuadMode::Billboard as u32,
            sprite_kind: SpriteKind::Round as u32,
            columns: 1,
            ..Self::zeroed()
        };

        // Choose how the quad is placed. A mode that is not known here stays a billboard.
        match emitter.form {
            RenderMode::Stretched { time } => {
                material.quad_mode = QuadMode::Stretched as u32;
                material.stretch_seconds = time;
            }
            RenderMode::Ribbon => material.quad_mode = QuadMode::Ribbon as u32,
            // These lie on surfaces or pass close to them, where any softness would fade them away.
            RenderMode::Flat(_) => {
                material.quad_mode = QuadMode::Flat as u32;
                material.softness = 0.0;
            }
            RenderMode::Blade => {
                material.quad_mode = QuadMode::Blade as u32;
                material.softness = 0.0;
            }
            RenderMode::Billboard => {}
            _ => {}
        }

        // Choose what is drawn on the quad. A picture that is not known here stays the round sprite.
        match emitter.picture {
            Picture::Puff => material.sprite_kind = SpriteKind::Puff as u32,
            Picture::Image { columns, rows, .. } => {
                // An image that is not in the atlas leaves the round sprite in its place.
                if let Some(Ok(tile)) = view.image.and_then(|image| atlas.find(image)) {
                    let [x, y] = tile.corner.map(|pixels| pixels as f32);
                    let frame_width = tile.side as f32 / columns as f32;
                    let frame_height = tile.side as f32 / rows as f32;
                    material.sprite_kind = SpriteKind::Image as u32;
                    material.atlas_rect = [x, y, frame_width, frame_height].map(|pixels| pixels / atlas.side() as f32);
                    material.columns = columns;

                    // Stop at the last level where a frame is at least two texels across.
                    material.max_mip_level = (frame_width.min(frame_height).log2().floor() - 1.0).max(0.0);
                }
            }
            Picture::Ring => material.sprite_kind = SpriteKind::Ring as u32,
            Picture::Round if emitter.form == RenderMode::Blade => material.sprite_kind = SpriteKind::Arc as u32,
            Picture::Round => {}
            _ => {}
        }
        material
    }

    /// Returns the material of the lifetime overlay: opaque, hard-edged discs.
    fn lifetime_disc() -> Self {
        Self {
            brightness: 1.0,
            coverage: 1.0,
            quad_mode: QuadMode::Billboard as u32,
            sprite_kind: SpriteKind::Disc as u32,
            columns: 1,
            ..Self::zeroed()
        }
    }
}

/// The particles of a picture, ready to upload.
pub struct ParticleList {
    /// Where the emitters' images are.
    pub atlas: Atlas,
    /// The particles, and the points of their strips.
    pub particles: Vec<GpuParticle>,
    /// One material for each emitter that is drawn.
    pub materials: Vec<GpuMaterial>,
    /// The index of the particle behind each quad, in the order of drawing.
    pub draw_order: Vec<u32>,

    /// Scratch for sorting: a depth in each high half, and a particle's index in each low half.
    sort_keys: Vec<u64>,
    /// Scratch for one ribbon's particles, youngest first.
    ribbon: Vec<Sprite>,
    /// Scratch for the sections of one blade's arc, youngest first.
    sections: Vec<BladeSection>,
}

impl ParticleList {
    /// An empty list, for emitters whose images are in an atlas.
    pub fn new(atlas: Atlas) -> Self {
        Self {
            atlas,
            particles: Vec::new(),
            materials: Vec::new(),
            draw_order: Vec::new(),
            sort_keys: Vec::new(),
            ribbon: Vec::new(),
            sections: Vec::new(),
        }
    }

    /// Empties the list for the next picture.
    pub fn clear(&mut self) {
        self.particles.clear();
        self.materials.clear();
        self.draw_order.clear();
    }

    /// Appends the particles of a frame that a view shows.
    pub fn push_frame(&mut self, frame: &Frame, view: &View) {
        let rewind_seconds = view.rewind_seconds(frame);
        for emitter in frame.streams() {
            if !view.mutes_emitter(emitter.effect, emitter.name) {
                self.push_emitter(&emitter, rewind_seconds, view);
            }
        }
    }

    /// Drops the quads of all but so many particles, for a GPU that has no room for more. Returns whether it had to.
    pub fn keep_first(&mut self, count: u32) -> bool {
        let has_more = self.particles.len() > count as usize;
        if has_more {
            // A ribbon's quad also reads the particle after its own.
            self.draw_order.retain(|index| index + 1 < count);
        }
        has_more
    }

    /// Whether every sprite is the default one.
    pub fn is_all_round(&self) -> bool {
        let is_round = |material: &GpuMaterial| material.sprite_kind == SpriteKind::Round as u32;
        self.materials.iter().all(is_round)
    }

    /// Whether every sprite is the default one or a puff.
    pub(crate) fn is_all_round_or_puffs(&self) -> bool {
        let kinds = [SpriteKind::Round as u32, SpriteKind::Puff as u32];
        self.materials
            .iter()
            .all(|material| kinds.contains(&material.sprite_kind))
    }

    /// Whether the order of the quads matters. Additive blending gives the same sum in any order.
    pub(crate) fn needs_sorting(&self) -> bool {
        self.materials.iter().any(|material| material.coverage != 0.0)
    }

    /// Appends an emitter's particles, its material and its quads.
    fn push_emitter(&mut self, emitter: &EmitterView, rewind_seconds: f32, view: &View) {
        let shows_lifetime = view.shows_overlay(Overlay::Lifetime);
        if !shows_lifetime {
            self.push_trails(emitter, rewind_seconds);
        }

        let first_particle = self.particles.len() as u32;
        let material_index = self.materials.len() as u32;
        let convert = |sprite: &Sprite| GpuParticle::new(sprite, rewind_seconds, material_index);

        // The overlay replaces the emitter's own look, and breaks a ribbon into its particles.
        if shows_lifetime {
            let [min_size, max_size] = LIFETIME_DISC_WIDTHS.map(|share| view.camera.distance * share);
            self.materials.push(GpuMaterial::lifetime_disc());
            self.particles.extend(emitter.sprites.iter().map(|sprite| GpuParticle {
                size: (sprite.size * LIFETIME_DISC_SCALE).clamp(min_size, max_size),
                color: to_unorm16(overlay::lifetime_color(sprite.remaining).extend(1.0).into()),
                ..convert(sprite)
            }));
            self.draw_order.extend(first_particle..self.particles.len() as u32);
            return;
        }

        // Meshes are drawn with the scene's other solids.
        if emitter.emitter.form == RenderMode::Mesh {
            return;
        }

        self.materials.push(GpuMaterial::new(emitter, &self.atlas));
        match emitter.emitter.form {
            RenderMode::Ribbon => {
                // Each quad joins a particle to the next, so the last has none. A frame lists no empty emitter.
                self.push_ribbon(emitter.sprites, convert);
                self.draw_order.extend(first_particle..self.particles.len() as u32 - 1);
            }
            RenderMode::Blade => self.push_blade(emitter, rewind_seconds, material_index),
            RenderMode::Flat(_) => {
                for (sprite, pose) in emitter.sprites.iter().zip(emitter.poses) {
                    let [x, y, z, w] = pose.rotation_before(rewind_seconds.min(sprite.age));
                    self.particles.push(GpuParticle {
                        axis: Vec3::new(x, y, z),
                        angle: w,
                        ..convert(sprite)
                    });
                }
                self.draw_order.extend(first_particle..self.particles.len() as u32);
            }
            _ => {
                self.particles.extend(emitter.sprites.iter().map(convert));
                self.draw_order.extend(first_particle..self.particles.len() as u32);
            }
        }
    }

    /// Orders the quads from the furthest to the nearest along a camera's forward axis, if their order matters.
    pub fn sort(&mut self, eye: [f32; 3], forward: [f32; 3]) {
        if !self.needs_sorting() {
            return;
        }
        let eye = Vec3::from(eye);
        let forward = Vec3::from(forward);

        // The bits of floats that are not negative sort as the floats do, and inverting them puts the furthest first.
        self.sort_keys.clear();
        self.sort_keys.extend(self.draw_order.iter().map(|&index| {
            let depth = (self.particles[index as usize].position - eye).dot(forward).max(0.0);
            u64::from(!depth.to_bits()) << 32 | u64::from(index)
        }));
        self.sort_keys.sort_unstable();

        for (index, &key) in self.draw_order.iter_mut().zip(&self.sort_keys) {
            *index = key as u32;
        }
    }
}

/// Quantises numbers from 0 to 1.
fn to_unorm16(color: [f32; 4]) -> [u16; 4] {
    color.map(|channel| (channel * f32::from(u16::MAX) + 0.5) as u16)
}
