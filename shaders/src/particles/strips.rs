//! The particles that are drawn as strips of quads: ribbons, the trail of each particle, and the arc of a blade.

use feelwright_runtime::EmitterView;
use feelwright_runtime::particles::Sprite;
use glam::{Vec3, Vec4};

use super::{GpuMaterial, GpuParticle, ParticleList, QuadMode, SpriteKind, to_unorm16};

/// A cross-section of a blade's arc.
#[derive(Clone, Copy)]
pub(super) struct BladeSection {
    sprite: Sprite,
    tip_to_base: Vec3,
    /// Whether it is not joined to the next older section.
    starts_arc: bool,
}

impl BladeSection {
    /// The section at some age between this one's and that of an older one.
    fn towards(&self, older: &Self, age: f32) -> Self {
        let amount = (age - self.sprite.age) / (older.sprite.age - self.sprite.age);
        let mut sprite = self.sprite;
        sprite.position = Vec3::from(sprite.position)
            .lerp(older.sprite.position.into(), amount)
            .into();
        sprite.age = age;
        Self {
            sprite,
            tip_to_base: self.tip_to_base.lerp(older.tip_to_base, amount),
            starts_arc: self.starts_arc,
        }
    }
}

impl ParticleList {
    /// Appends a ribbon's particles from the youngest to the oldest, each with its tangent.
    pub(super) fn push_ribbon(&mut self, sprites: &[Sprite], convert: impl Fn(&Sprite) -> GpuParticle) {
        self.ribbon.clear();
        self.ribbon.extend(sprites);
        self.ribbon.sort_by(|first, second| first.age.total_cmp(&second.age));

        // The tangent is a central difference, which becomes one-sided at each end.
        let ribbon = &self.ribbon;
        self.particles.extend(ribbon.iter().enumerate().map(|(index, sprite)| {
            let previous = &ribbon[index.saturating_sub(1)];
            let next = &ribbon[(index + 1).min(ribbon.len() - 1)];
            GpuParticle {
                axis: Vec3::from(next.position) - Vec3::from(previous.position),
                angle: 1.0 - sprite.remaining,
                ..convert(sprite)
            }
        }));
    }

    /// Appends a short ribbon for each particle's trail, with their material and their quads.
    pub(super) fn push_trails(&mut self, emitter: &EmitterView, rewind_seconds: f32) {
        if emitter.trails.is_empty() {
            return;
        }

        // The emitter's picture belongs to the particles themselves, so a trail is always a soft line.
        let material = self.materials.len() as u32;
        self.materials.push(GpuMaterial {
            quad_mode: QuadMode::Ribbon as u32,
            sprite_kind: SpriteKind::Round as u32,
            ..GpuMaterial::new(emitter, &self.atlas)
        });

        for (sprite, trail) in emitter.sprites.iter().zip(emitter.trails) {
            let first = self.particles.len();
            let head = GpuParticle::new(sprite, rewind_seconds, material);
            self.particles.extend(trail.points_before(rewind_seconds).map(|point| {
                let left = 1.0 - point.along;
                let [red, green, blue, opacity] = sprite.color;
                GpuParticle {
                    position: point.position.into(),
                    size: sprite.size * emitter.emitter.trail.width * left,
                    color: to_unorm16([red, green, blue, opacity * left]),
                    ..head
                }
            }));

            // A trail has at least two points. Its tangents are central differences, as a ribbon's are.
            let last = self.particles.len() - 1;
            for index in first..=last {
                let previous = self.particles[index.saturating_sub(1).max(first)].position;
                let next = self.particles[(index + 1).min(last)].position;
                self.particles[index].axis = next - previous;
            }
            self.draw_order.extend(first as u32..last as u32);
        }
    }

    /// Appends a blade's arc and its quads, as the arc was `rewind_seconds` before the end of the tick.
    pub(super) fn push_blade(&mut self, emitter: &EmitterView, rewind_seconds: f32, material: u32) {
        let sections = &mut self.sections;
        sections.clear();
        sections.extend(
            emitter
                .sprites
                .iter()
                .zip(emitter.poses)
                .map(|(sprite, pose)| BladeSection {
                    sprite: *sprite,
                    tip_to_base: pose.tip_to_base.into(),
                    starts_arc: pose.starts_arc,
                }),
        );
        sections.sort_by(|first, second| first.sprite.age.total_cmp(&second.sprite.age));

        // Leave out the sections that the blade has not reached yet, and cut the arc exactly where the blade is.
        let mut first = sections.partition_point(|section| section.sprite.age < rewind_seconds);
        if first > 0 && first < sections.len() && !sections[first - 1].starts_arc {
            sections[first - 1] = sections[first - 1].towards(&sections[first], rewind_seconds);
            first -= 1;
        }

        // The curves are read at the ages that are shown, or else a short arc would flicker from tick to tick.
        let settings = emitter.emitter;
        for (index, section) in sections.iter().enumerate().skip(first) {
            if !section.starts_arc && index + 1 < sections.len() {
                self.draw_order.push(self.particles.len() as u32);
            }
            let spent = ((section.sprite.age - rewind_seconds) / settings.lifetime.1).min(1.0);
            let color = Vec4::from(settings.color_at(spent)) * Vec4::from(emitter.tint);
            self.particles.push(GpuParticle {
                axis: section.tip_to_base * settings.size_at(spent),
                angle: spent,
                color: to_unorm16(color.into()),
                ..GpuParticle::new(&section.sprite, 0.0, material)
            });
        }
    }
}
