//! The overlays of rigid bodies: outlines, islands, bounds, contacts and velocities.

use std::collections::HashMap;

use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::{BodyView, Frame};
use glam::Vec3;

use super::pen::Pen;
use super::{Line, Overlay, colors, pose_matrix};
use crate::View;

/// The most convex pieces of one body that are outlined. It bounds the cost of a mesh, whose every triangle is one.
const MAX_OUTLINED_PIECES: usize = 50_000;

/// A contact counts as new until it is older than this many ticks.
const NEW_CONTACT_TICKS: u32 = 2;
/// The width of a contact's dot, in points.
const CONTACT_DOT_WIDTH: f32 = 6.0;
/// A contact's normal grows by this many metres for each tenfold of impulse, as the overlay's note says.
const NORMAL_LENGTH_PER_DECADE: f32 = 0.1;

/// A velocity arrow is as long as the way travelled in this time, as the overlay's note says.
const VELOCITY_ARROW_SECONDS: f32 = 0.25;
/// The length of a spin arrow, in metres for each unit of angular velocity.
const SPIN_ARROW_SCALE: f32 = 0.08;
/// An arrow that is no longer than this many metres is left out, so that resting bodies show none.
const MIN_ARROW_LENGTH: f32 = 0.01;

/// Outlines the bodies that are selected, set aside or sensors, and the rest too if the collider overlay is on.
pub(super) fn draw_outlines(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    for body in frame.bodies() {
        if let Some(color) = outline_color(&body, view) {
            draw_outline(&mut Pen::new(emit, color), &body, view.blend);
        }
    }
}

/// Returns the colour of a body's outline, or `None` if it has no outline.
fn outline_color(body: &BodyView, view: &View) -> Option<[u8; 3]> {
    // A selected mesh is marked by the shader alone, because its outline would trace every triangle.
    if view.highlights_body(body.name) && body.model.is_none() {
        return Some(view.highlight_color);
    }
    if body.status.set_aside {
        return Some(colors::RED);
    }
    if body.blueprint.body().sensor {
        return Some(colors::SENSOR.color);
    }

    // The island overlay outlines dynamic bodies in colours of its own.
    let is_drawn_as_island = view.shows_overlay(Overlay::Islands) && body.blueprint.body().kind == BodyKind::Dynamic;
    if view.shows_overlay(Overlay::Colliders) && !is_drawn_as_island {
        Some(activity_color(body))
    } else {
        None
    }
}

/// Returns the colour that says whether a body is static, asleep or awake.
fn activity_color(body: &BodyView) -> [u8; 3] {
    if body.blueprint.body().kind == BodyKind::Static {
        colors::STATIC.color
    } else if body.status.asleep {
        colors::ASLEEP.color
    } else {
        colors::AWAKE.color
    }
}

fn draw_outline(pen: &mut Pen, body: &BodyView, blend: f32) {
    let world_from_body = pose_matrix(body.status.pose_at(blend));
    for (local_pose, solid) in body.blueprint.solids().take(MAX_OUTLINED_PIECES) {
        pen.transform = world_from_body * pose_matrix(local_pose);
        pen.solid(&solid);
    }
}

/// Outlines each dynamic body in the colour of its island.
pub(super) fn draw_islands(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    let mut island_colors = HashMap::new();
    for &(handle, island) in &frame.workings().islands {
        let Some(body) = frame.body_of(handle) else {
            continue;
        };

        // Islands take the colours in turn, in the order in which they are first met.
        let next_color = colors::ISLANDS[island_colors.len() % colors::ISLANDS.len()].color;
        let color = *island_colors.entry(island).or_insert(next_color);
        draw_outline(&mut Pen::new(emit, color), &body, view.blend);
    }
}

/// Outlines each body's box in the broad phase.
pub(super) fn draw_bounds(frame: &Frame, emit: &mut dyn FnMut(Line)) {
    for &(handle, corners) in &frame.workings().bounds {
        let [min, max] = corners.map(Vec3::from);
        let color = frame.body_of(handle).map_or(colors::GREY, |body| activity_color(&body));
        Pen::new(emit, color).cuboid(min.midpoint(max), (max - min) * 0.5);
    }
}

/// Draws each contact point, and its normal at a length that shows the impulse on a logarithmic scale.
pub(super) fn draw_contacts(frame: &Frame, emit: &mut dyn FnMut(Line)) {
    for contact in &frame.workings().contacts {
        let age_seconds = contact.age as f32 * frame.settings().tick_seconds();
        let age_class = usize::from(contact.age > NEW_CONTACT_TICKS) + usize::from(age_seconds >= 1.0);

        // The normal is flipped to point upwards, so that it comes out of the ground and not into it.
        let point = Vec3::from(contact.point);
        let normal = Vec3::from(contact.normal) * contact.normal[1].signum();
        let decades = (1.0 + contact.impulse * 10.0).log10();

        let mut pen = Pen::new(emit, colors::CONTACT_AGES[age_class].color);
        pen.dot(point, CONTACT_DOT_WIDTH);
        pen.line(point, point + normal * NORMAL_LENGTH_PER_DECADE * decades);
    }
}

/// Draws each body's linear and angular velocity as arrows.
pub(super) fn draw_velocities(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    for body in frame.bodies() {
        let position = Vec3::from(body.status.pose_at(view.blend).position);
        let velocity_arrow = Vec3::from(body.status.velocity) * VELOCITY_ARROW_SECONDS;
        let spin_arrow = Vec3::from(body.status.angular_velocity) * SPIN_ARROW_SCALE;

        if velocity_arrow.length() > MIN_ARROW_LENGTH {
            Pen::new(emit, colors::VELOCITY.color).arrow(position, velocity_arrow);
        }
        if spin_arrow.length() > MIN_ARROW_LENGTH {
            Pen::new(emit, colors::SPIN.color).arrow(position, spin_arrow);
        }
    }
}
