//! The overlay of hits: hitboxes, hurt shapes, and the trail and the hits of each character's latest swing.

use feelwright_runtime::Frame;
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::hits::{HitShape, SwingTrail};
use feelwright_runtime::physics::Solid;
use glam::{Affine3A, Quat, Vec3};

use super::pen::Pen;
use super::{Line, Swatch, colors};
use crate::View;

/// The width of the dot at the point of a hit, in points.
const HIT_DOT_WIDTH: f32 = 10.0;
/// The length of the arrow that shows a hit's direction, in metres.
const HIT_ARROW_LENGTH: f32 = 0.4;

pub(super) fn draw(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    let mut scratch = PoseScratch::default();

    // A character that shows a clip's preview is not in the run's pose.
    for character in frame
        .characters()
        .filter(|character| view.preview_joints(character.name).is_none())
    {
        for shape in character.hurt_shapes(view.blend, &mut scratch) {
            draw_shape(
                &shape,
                if shape.is_live {
                    colors::HURT_SHAPE
                } else {
                    colors::INVULNERABLE
                },
                emit,
            );
        }
        draw_trail(&character.swing_trail(), emit);
        for shape in character.hitboxes(view.blend, &mut scratch) {
            draw_shape(
                &shape,
                if shape.is_live {
                    colors::LIVE_HITBOX
                } else {
                    colors::IDLE_HITBOX
                },
                emit,
            );
        }
    }
}

fn draw_shape(shape: &HitShape, swatch: Swatch, emit: &mut dyn FnMut(Line)) {
    let [start, end] = shape.ends.map(Vec3::from);
    let rotation = Quat::from_rotation_arc(Vec3::Y, (end - start).normalize_or(Vec3::Y));

    let mut pen = Pen::new(emit, swatch.color);
    pen.transform = Affine3A::from_rotation_translation(rotation, start.midpoint(end));
    pen.solid(&Solid::Capsule {
        radius: shape.radius,
        length: start.distance(end),
    });
}

/// Draws the paths of both ends of a hitbox's axis, with the axis as a rung at each sample.
fn draw_trail(trail: &SwingTrail, emit: &mut dyn FnMut(Line)) {
    for [before, after] in &trail.pieces {
        for [start, end] in [[before[0], after[0]], [before[1], after[1]], *after] {
            if start != end {
                emit(Line::new(start, end, colors::SWEEP.color));
            }
        }
    }

    let mut pen = Pen::new(emit, colors::HIT.color);
    for hit in &trail.hits {
        let [point, direction] = hit.map(Vec3::from);
        pen.dot(point, HIT_DOT_WIDTH);
        pen.arrow(point, direction * HIT_ARROW_LENGTH);
    }
}
