//! Particles, sorted and made ready for their one draw. The structs mirror those in `particles.wgsl`.

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::particles::{Blending, Form, Picture, Sprite};
use feelwright_runtime::{Frame, Stream};
use glam::Vec3;

use super::atlas::Atlas;
use super::buffer::{Growing, Uploads, filled};
use super::pipelines::{Layouts, Pipelines, bind};
use crate::{Overlay, View, overlay};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Speck {
    position: Vec3,
    size: f32,
    axis: Vec3,
    angle: f32,
    color: [u16; 4],
    frame: u32,
    style: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Style {
    area: [f32; 4],
    brightness: f32,
    covers: f32,
    softness: f32,
    stretch: f32,
    form: u32,
    picture: u32,
    columns: u32,
    coarsest: f32,
}

enum FormCode {
    Billboard,
    Stretched,
    Ribbon,
}

enum PictureCode {
    Round,
    Puff,
    Image,
    Disc,
}

/// Squares in each instance.
const BATCH: u16 = 1024;

pub struct Particles {
    atlas: Atlas,
    specks: Vec<Speck>,
    styles: Vec<Style>,
    /// The specks to draw, and the same with their depths in the high halves.
    order: Vec<u32>,
    keys: Vec<u64>,
    /// One ribbon's particles, youngest first.
    ribbon: Vec<Sprite>,
    /// For the specks, the styles and the order.
    buffers: [Growing; 3],
    /// Of one batch.
    indices: wgpu::Buffer,
    pub warnings: Vec<String>,
}

impl Particles {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, layouts: &Layouts) -> Self {
        let (specks, styles, order, keys, ribbon, warnings) = Default::default();
        let buffers = ["Particles", "Styles", "Order"].map(|it| Growing::new(device, it, wgpu::BufferUsages::STORAGE));
        let indices: Vec<_> = (0..BATCH)
            .flat_map(|square| [0, 1, 2, 2, 1, 3].map(|corner| 4 * square + corner))
            .collect();
        let (atlas, indices) = (
            Atlas::new(device, queue, layouts, Vec::new()),
            filled(device, "Squares", wgpu::BufferUsages::INDEX, &indices),
        );
        Self {
            atlas,
            specks,
            styles,
            order,
            keys,
            ribbon,
            buffers,
            indices,
            warnings,
        }
    }

    pub fn prepare(&mut self, uploads: &mut Uploads, layouts: &Layouts, frame: &Frame, view: &View) {
        if frame
            .settings()
            .textures()
            .any(|image| self.atlas.find(image).is_none())
        {
            self.atlas = Atlas::new(
                uploads.device,
                uploads.queue,
                layouts,
                frame.settings().textures().cloned().collect(),
            );
        }
        self.warnings.clear();
        self.warnings.extend(
            frame
                .settings()
                .textures()
                .filter_map(|image| self.atlas.find(image)?.clone().err()),
        );
        self.specks.clear();
        self.styles.clear();
        self.order.clear();
        let early = (1.0 - view.blend) * frame.settings().tick_seconds();
        for stream in frame
            .streams()
            .filter(|it| !view.muted.iter().any(|own| own[0] == it.effect && own[1] == it.name))
        {
            self.add(&stream, early, view);
        }
        if self.styles.iter().any(|style| style.covers > 0.0) {
            self.sort(view);
        }
        let [specks, styles, order] = &mut self.buffers;
        specks.write(uploads, &self.specks);
        styles.write(uploads, &self.styles);
        if (specks.count() as usize) < self.specks.len() {
            self.order.retain(|place| place + 1 < specks.count());
            self.warnings
                .push(format!("This GPU can draw only {} of the particles", specks.count()));
        }
        order.write(uploads, &self.order);
    }

    fn add(&mut self, stream: &Stream, early: f32, view: &View) {
        let (first, style) = (self.specks.len() as u32, self.styles.len() as u32);
        let speck = |sprite: &Sprite| Speck {
            position: sprite.position_before(early).into(),
            size: sprite.size,
            axis: sprite.velocity.into(),
            angle: sprite.angle.to_radians(),
            color: packed(sprite.color),
            frame: sprite.frame | ((sprite.variation * 65535.0) as u32) << 16,
            style,
        };
        let mut own = self.style(stream);
        if view.overlays.contains(&Overlay::Lifetime) {
            own = Style {
                brightness: 1.0,
                covers: 1.0,
                picture: PictureCode::Disc as u32,
                columns: 1,
                ..Style::zeroed()
            };
            // Small discs, so that those behind still show.
            self.specks.extend(stream.sprites.iter().map(|sprite| Speck {
                size: (sprite.size * 0.3).clamp(view.camera.distance * 0.004, view.camera.distance * 0.012),
                color: packed(overlay::life_color(sprite.remaining).extend(1.0).into()),
                ..speck(sprite)
            }));
        } else if stream.emitter.form == Form::Ribbon {
            self.ribbon.clear();
            self.ribbon.extend(stream.sprites);
            self.ribbon.sort_by(|one, other| one.age.total_cmp(&other.age));
            let at = |place: usize| Vec3::from(self.ribbon[place.min(self.ribbon.len() - 1)].position);
            self.specks
                .extend(self.ribbon.iter().enumerate().map(|(place, sprite)| Speck {
                    axis: at(place + 1) - at(place.saturating_sub(1)),
                    angle: 1.0 - sprite.remaining,
                    ..speck(sprite)
                }));
        } else {
            self.specks.extend(stream.sprites.iter().map(speck));
        }
        self.order
            .extend(first..self.specks.len() as u32 - u32::from(own.form == FormCode::Ribbon as u32));
        self.styles.push(own);
    }

    fn style(&self, Stream { emitter, image, .. }: &Stream) -> Style {
        let (form, stretch) = match emitter.form {
            Form::Stretched { time } => (FormCode::Stretched, time),
            Form::Ribbon => (FormCode::Ribbon, 0.0),
            _ => (FormCode::Billboard, 0.0),
        };
        let plain = Style {
            brightness: emitter.brightness,
            covers: (emitter.blending != Blending::Additive).into(),
            softness: emitter.softness,
            stretch,
            form: form as u32,
            picture: if emitter.picture == Picture::Puff {
                PictureCode::Puff
            } else {
                PictureCode::Round
            } as u32,
            columns: 1,
            ..Style::zeroed()
        };
        let (Picture::Image { columns, rows, .. }, Some(Ok(tile))) =
            (&emitter.picture, image.and_then(|it| self.atlas.find(it)))
        else {
            return plain;
        };
        let ([x, y], [width, height]) = (
            tile.corner.map(|it| it as f32),
            [columns, rows].map(|it| tile.side as f32 / *it as f32),
        );
        Style {
            area: [x, y, width, height].map(|it| it / self.atlas.side as f32),
            picture: PictureCode::Image as u32,
            columns: *columns,
            coarsest: (width.min(height).log2().floor() - 1.0).max(0.0),
            ..plain
        }
    }

    /// Far to near.
    fn sort(&mut self, view: &View) {
        let (eye, ahead) = (Vec3::from(view.camera.eye()), view.camera.turn() * Vec3::NEG_Z);
        // The bits of numbers that are not negative sort as the numbers do.
        let key = |place: &u32| {
            u64::from(
                !(self.specks[*place as usize].position - eye)
                    .dot(ahead)
                    .max(0.0)
                    .to_bits(),
            ) << 32
                | u64::from(*place)
        };
        self.keys.clear();
        self.keys.extend(self.order.iter().map(key));
        self.keys.sort_unstable();
        self.order
            .iter_mut()
            .zip(&self.keys)
            .for_each(|(place, key)| *place = *key as u32);
    }

    pub fn count(&self) -> u32 {
        self.buffers[2].count()
    }

    /// Returns how many draw calls it made.
    pub fn draw(
        &self,
        device: &wgpu::Device,
        (layouts, pipelines): (&Layouts, &Pipelines),
        pass: &mut wgpu::RenderPass,
    ) -> u32 {
        let ([specks, styles, buffer], count, batch) = (
            self.buffers.each_ref().map(Growing::buffer),
            self.count(),
            u32::from(BATCH),
        );
        let order = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer,
            offset: 0,
            size: wgpu::BufferSize::new(4 * u64::from(count)),
        });
        let are_round = self.styles.iter().all(|it| it.picture == PictureCode::Round as u32);
        pass.set_pipeline(if are_round {
            &pipelines.round_particles
        } else {
            &pipelines.particles
        });
        pass.set_bind_group(2, &self.atlas.bindings, &[]);
        pass.set_bind_group(
            3,
            &bind(
                device,
                &layouts.specks,
                [specks.as_entire_binding(), styles.as_entire_binding(), order],
            ),
            &[],
        );
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..6 * count.min(batch), 0, 0..count.div_ceil(batch));
        1
    }
}

fn packed(color: [f32; 4]) -> [u16; 4] {
    color.map(|part| (part * 65535.0 + 0.5) as u16)
}
