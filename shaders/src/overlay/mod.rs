//! What can be drawn over a scene to explain it. The colours stay apart under the common kinds of colour blindness.

mod characters;
mod joints;
mod pen;

use feelwright_runtime::physics::{BodyKind, Pose};
use feelwright_runtime::{BodyView, Frame};
use glam::{Affine3A, Quat, Vec3};
use pen::Pen;

use crate::{Highlight, View};

/// Of a mesh with more, only so many triangles are outlined.
const MOST_OUTLINED: usize = 50_000;

/// A layer of explanation.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Overlay {
    /// The outline of what each body and character collides as.
    Colliders,
    /// Each point of contact, coloured by its age, with a line along its normal that grows with its impulse.
    Contacts,
    /// The box that the broad phase gives each body.
    Bounds,
    /// Joints, their axes and their limits.
    Joints,
    /// Where each body will be in a quarter of a second, and what it spins about.
    Velocities,
    /// The groups of bodies that sleep and wake together.
    Islands,
    /// Each character's bones.
    Skeleton,
    /// The way that root motion has taken each character, from the view's paths.
    Paths,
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

const ORANGE: [u8; 3] = [240, 170, 30];
const SKY: [u8; 3] = [86, 180, 233];
const GREEN: [u8; 3] = [40, 200, 150];
const PINK: [u8; 3] = [225, 135, 190];
const YELLOW: [u8; 3] = [245, 235, 90];
const RED: [u8; 3] = [255, 90, 50];
const GREY: [u8; 3] = [190, 190, 195];

const AWAKE: Swatch = swatch("Awake", ORANGE);
const ASLEEP: Swatch = swatch("Asleep", SKY);
const STATIC: Swatch = swatch("Static", GREY);
const SENSOR: Swatch = swatch("Sensor", PINK);
const CONTROLLER: Swatch = swatch("Controller", GREEN);
const LIMB: Swatch = swatch("Ragdoll", YELLOW);
const AGES: [Swatch; 3] = [
    swatch("New", RED),
    swatch("Under a second", YELLOW),
    swatch("Older", SKY),
];
const JOINT: Swatch = swatch("Joint", GREEN);
const LIMIT: Swatch = swatch("Limit", YELLOW);
const VELOCITY: Swatch = swatch("Velocity", YELLOW);
const BONE: Swatch = swatch("Bone", YELLOW);
const PATH: Swatch = swatch("Root path", SKY);
const FACING: Swatch = swatch("Facing", ORANGE);
const SPIN: Swatch = swatch("Spin", PINK);
const ISLANDS: [Swatch; 6] = [
    swatch("", ORANGE),
    swatch("", SKY),
    swatch("", GREEN),
    swatch("", PINK),
    swatch("", YELLOW),
    swatch("", RED),
];
const LIFE: [Swatch; 3] = [
    swatch("All life left", [240, 225, 50]),
    swatch("Half", [35, 165, 140]),
    swatch("None", [105, 60, 175]),
];

impl Overlay {
    /// Every overlay.
    pub const ALL: &[Self] = &[
        Self::Colliders,
        Self::Contacts,
        Self::Bounds,
        Self::Joints,
        Self::Velocities,
        Self::Islands,
        Self::Skeleton,
        Self::Paths,
        Self::Lifetime,
    ];

    /// What the command line calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Colliders => "colliders",
            Self::Contacts => "contacts",
            Self::Bounds => "bounds",
            Self::Joints => "joints",
            Self::Velocities => "velocities",
            Self::Islands => "islands",
            Self::Skeleton => "skeleton",
            Self::Paths => "paths",
            Self::Lifetime => "lifetime",
        }
    }

    /// What its colours mean.
    pub fn legend(self) -> &'static [Swatch] {
        match self {
            Self::Colliders => &[AWAKE, ASLEEP, STATIC, SENSOR, CONTROLLER, LIMB],
            Self::Contacts => &AGES,
            Self::Bounds => &[AWAKE, ASLEEP, STATIC],
            Self::Joints => &[JOINT, LIMIT],
            Self::Velocities => &[VELOCITY, SPIN],
            Self::Islands => &ISLANDS,
            Self::Skeleton => &[BONE],
            Self::Paths => &[PATH, FACING],
            Self::Lifetime => &LIFE,
        }
    }

    /// What its legend needs to say besides.
    pub fn note(self) -> Option<&'static str> {
        match self {
            Self::Contacts => Some("Each 10 cm of a normal is ten times the impulse"),
            Self::Velocities => Some("An arrow is a quarter of a second"),
            Self::Islands => Some("One colour for each"),
            _ => None,
        }
    }

    /// Whether it draws from the frame's workings, which must then have been captured.
    pub fn needs_workings(self) -> bool {
        matches!(self, Self::Contacts | Self::Bounds | Self::Islands)
    }
}

/// In sRGB, from 0 to 1.
pub(crate) fn life_color(remaining: f32) -> Vec3 {
    let [full, half, none] = LIFE.map(|swatch| Vec3::from(swatch.color.map(f32::from)) / 255.0);
    if remaining > 0.5 {
        half.lerp(full, remaining * 2.0 - 1.0)
    } else {
        none.lerp(half, remaining * 2.0)
    }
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
        Self {
            ends: [start, end],
            color,
            width: 1.5,
        }
    }

    /// A dot, so many points across.
    pub fn dot(at: [f32; 3], color: [u8; 3], width: f32) -> Self {
        Self {
            ends: [at; 2],
            color,
            width,
        }
    }
}

pub(crate) fn affine(pose: Pose) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_array(pose.rotation), pose.position.into())
}

fn activity(body: &BodyView) -> [u8; 3] {
    match body.blueprint.body().kind {
        BodyKind::Static => STATIC.color,
        _ if body.status.asleep => ASLEEP.color,
        _ => AWAKE.color,
    }
}

fn outline(pen: &mut Pen, body: &BodyView, blend: f32) {
    for (pose, solid) in body.blueprint.solids().take(MOST_OUTLINED) {
        pen.frame = affine(body.status.pose_at(blend)) * affine(pose);
        pen.solid(&solid);
    }
}

/// Calls `draw` with every line of a view's overlays and highlights.
pub(crate) fn lines(frame: &Frame, view: &View, draw: &mut dyn FnMut(Line)) {
    let (shows, workings) = (|overlay| view.overlays.contains(&overlay), frame.workings());
    for body in frame.bodies() {
        let color = match () {
            () if view.highlights_body(body.name) && body.model.is_none() => view.highlight_color,
            () if body.status.set_aside => RED,
            () if body.blueprint.body().sensor => SENSOR.color,
            () if shows(Overlay::Colliders)
                && !(shows(Overlay::Islands) && body.blueprint.body().kind == BodyKind::Dynamic) =>
            {
                activity(&body)
            }
            () => continue,
        };
        outline(&mut Pen::new(draw, color), &body, view.blend);
    }
    for joint in frame.joints() {
        joints::tether(&mut Pen::new(draw, GREY), joint, view.blend);
    }
    let chosen = view.highlights.iter().filter_map(|it| {
        if let Highlight::Joint(name) = it {
            frame.joint(name)
        } else {
            None
        }
    });
    let all = frame
        .joints()
        .iter()
        .filter(|_| shows(Overlay::Joints))
        .map(|joint| (joint, JOINT.color));
    for (joint, color) in all.chain(chosen.map(|joint| (joint, view.highlight_color))) {
        joints::explain(
            &mut Pen::new(draw, color),
            joint,
            view.blend,
            view.camera.distance * 0.035,
        );
    }
    if shows(Overlay::Islands) {
        let mut colors = std::collections::HashMap::new();
        for (body, island) in workings
            .islands
            .iter()
            .filter_map(|(body, island)| Some((frame.body_of(*body)?, island)))
        {
            let next = ISLANDS[colors.len() % ISLANDS.len()].color;
            outline(
                &mut Pen::new(draw, *colors.entry(island).or_insert(next)),
                &body,
                view.blend,
            );
        }
    }
    for (body, corners) in workings.bounds.iter().filter(|_| shows(Overlay::Bounds)) {
        let ([low, high], color) = (
            corners.map(Vec3::from),
            frame.body_of(*body).map_or(GREY, |body| activity(&body)),
        );
        Pen::new(draw, color).cuboid(low.midpoint(high), (high - low) * 0.5);
    }
    for contact in workings.contacts.iter().filter(|_| shows(Overlay::Contacts)) {
        let seconds = contact.age as f32 * frame.settings().tick_seconds();
        let mut pen = Pen::new(
            draw,
            AGES[usize::from(contact.age > 2) + usize::from(seconds >= 1.0)].color,
        );
        // Drawn upwards where it can be, out of the ground and not into it.
        let (point, normal) = (
            Vec3::from(contact.point),
            Vec3::from(contact.normal) * contact.normal[1].signum(),
        );
        pen.dot(point, 6.0);
        pen.line(point, point + normal * 0.1 * (1.0 + contact.impulse * 10.0).log10());
    }
    for body in frame.bodies().filter(|_| shows(Overlay::Velocities)) {
        let at = body.status.pose_at(view.blend).position.into();
        for (color, arrow) in [
            (VELOCITY.color, Vec3::from(body.status.velocity) * 0.25),
            (SPIN.color, Vec3::from(body.status.angular_velocity) * 0.08),
        ] {
            if arrow.length() > 0.01 {
                Pen::new(draw, color).arrow(at, arrow);
            }
        }
    }
    if shows(Overlay::Colliders) {
        characters::colliders(frame, view, draw);
    }
    if shows(Overlay::Skeleton) {
        characters::skeletons(frame, view, draw);
    }
    if shows(Overlay::Paths) {
        characters::paths(frame, view, draw);
    }
    view.lines.iter().copied().for_each(draw);
}
