//! What can be drawn over a scene to explain it. The colours stay apart under the common kinds of colour blindness.

use std::f32::consts::TAU;

use feelwright_runtime::physics::{BodyKind, Shape};
use feelwright_runtime::{BodyView, Frame};
use glam::{Affine3A, Quat, Vec3};

use crate::View;

/// A layer of explanation.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Overlay {
    /// The outline of what each body collides as.
    Colliders,
    /// Particles coloured by the share of their life that is left.
    Lifetime,
}

/// One entry of an overlay's legend.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Swatch {
    /// What the colour means.
    pub label: &'static str,
    /// In sRGB.
    pub color: [u8; 3],
}

const fn swatch(label: &'static str, color: [u8; 3]) -> Swatch {
    Swatch { label, color }
}

const AWAKE: Swatch = swatch("Awake", [240, 170, 30]);
const ASLEEP: Swatch = swatch("Asleep", [86, 180, 233]);
const STATIC: Swatch = swatch("Static", [190, 190, 195]);
const LIFE: [Swatch; 3] =
    [swatch("All life left", [240, 225, 50]), swatch("Half", [35, 165, 140]), swatch("None", [105, 60, 175])];

impl Overlay {
    /// Every overlay.
    pub const ALL: &[Self] = &[Self::Colliders, Self::Lifetime];

    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Colliders => "colliders",
            Self::Lifetime => "lifetime",
        }
    }

    /// What its colours mean.
    pub fn legend(self) -> &'static [Swatch] {
        match self {
            Self::Colliders => &[AWAKE, ASLEEP, STATIC],
            Self::Lifetime => &LIFE,
        }
    }
}

/// In sRGB, from 0 to 1.
pub(crate) fn life_color(remaining: f32) -> Vec3 {
    let [full, half, none] = LIFE.map(|swatch| Vec3::from(swatch.color.map(f32::from)) / 255.0);
    if remaining > 0.5 { half.lerp(full, remaining * 2.0 - 1.0) } else { none.lerp(half, remaining * 2.0) }
}

/// A line in the world. Where something hides it, it shows faintly.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Its two ends. If they are the same, it is a dot.
    pub ends: [[f32; 3]; 2],
    /// In sRGB.
    pub color: [u8; 3],
    /// On the screen, in points.
    pub width: f32,
}

impl Line {
    /// A line of the usual width.
    pub fn new(start: [f32; 3], end: [f32; 3], color: [u8; 3]) -> Self {
        Self { ends: [start, end], color, width: 1.5 }
    }
}

pub(crate) fn placement(body: &BodyView, blend: f32) -> Affine3A {
    let pose = body.status.pose_at(blend);
    Affine3A::from_rotation_translation(Quat::from_array(pose.rotation), pose.position.into())
}

/// Calls `draw` with every line of a view's overlays and highlights.
pub(crate) fn lines(frame: &Frame, view: &View, draw: &mut dyn FnMut(Line)) {
    let colliders = view.overlays.contains(&Overlay::Colliders);
    for body in frame.bodies() {
        let color = match body.blueprint.body().kind {
            _ if view.highlights_body(body.name) => view.highlight_color,
            _ if !colliders => continue,
            BodyKind::Static => STATIC.color,
            _ if body.status.asleep => ASLEEP.color,
            _ => AWAKE.color,
        };
        let placement = placement(&body, view.blend);
        outline(&body.blueprint.body().shape, &mut |start, end| {
            draw(Line::new(placement.transform_point3(start).into(), placement.transform_point3(end).into(), color));
        });
    }
    view.lines.iter().copied().for_each(draw);
}

fn outline(shape: &Shape, edge: &mut dyn FnMut(Vec3, Vec3)) {
    const SEGMENTS: u8 = 32;
    for axis in 0..3 {
        let [along, u, v] = [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3]);
        match *shape {
            Shape::Box { size } => {
                for side in [u + v, u - v, v - u, -u - v] {
                    edge((side - along) * Vec3::from(size) * 0.5, (side + along) * Vec3::from(size) * 0.5);
                }
            }
            Shape::Sphere { radius } => {
                let point = |step: u8| {
                    let (sine, cosine) = (f32::from(step) / f32::from(SEGMENTS) * TAU).sin_cos();
                    (u * cosine + v * sine) * radius
                };
                (0..SEGMENTS).for_each(|step| edge(point(step), point(step + 1)));
            }
            _ => {}
        }
    }
}
