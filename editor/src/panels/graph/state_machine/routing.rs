//! Where the arrows of transitions run, so that those between the same two states do not cover each other.
//!
//! Each arrow has a lane: its signed distance from the line between the centres of its boxes, in lane widths.

use std::collections::{BTreeMap, BTreeSet};

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use feelwright_runtime::animation::Transition;

use super::open_machine::{Endpoint, OpenMachine};

/// The distance between parallel arrows.
const LANE_WIDTH: f32 = 18.0;

/// The gap between a box and the end of an arrow.
const BOX_CLEARANCE: f32 = 4.0;

/// The lane of each transition, in order.
pub fn assign_lanes<'a>(transitions: impl Iterator<Item = &'a Transition>) -> Vec<f32> {
    let ends: Vec<_> = transitions
        .map(|transition| (Endpoint::source_of(transition), Endpoint::target_of(transition)))
        .collect();
    let connected: BTreeSet<_> = ends.iter().copied().collect();

    let mut arrow_counts = BTreeMap::new();
    let mut lanes = Vec::with_capacity(ends.len());
    for (source, target) in ends {
        let count: &mut u16 = arrow_counts.entry((source, target)).or_default();
        let earlier_arrows = *count;
        *count += 1;

        let lane = if connected.contains(&(target, source)) {
            // Arrows come back on the other side, so these keep to their own: 0.5, 1.5, 2.5 and so on.
            f32::from(earlier_arrows) + 0.5
        } else {
            // Both sides are free, so they are used in turn: 0.5, -0.5, 1.5 and so on.
            let side = if earlier_arrows.is_multiple_of(2) { 1.0 } else { -1.0 };
            (f32::from(earlier_arrows / 2) + 0.5) * side
        };
        lanes.push(lane);
    }
    lanes
}

/// The points of a transition's arrow, of which there are two or four. It is `None` if either state is missing.
pub fn route(machine: &OpenMachine, transition: &Transition, lane: f32) -> Option<Vec<Pos2>> {
    let source = machine.rect_of(Endpoint::source_of(transition))?;
    let target = machine.rect_of(Endpoint::target_of(transition))?;

    // An arrow from a state to itself, or to one that overlaps it, is a square loop over the top.
    if source.intersects(target) {
        let loop_size = LANE_WIDTH * (lane + 0.7);
        let corners = [vec2(-1.0, 0.0), vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 0.0)];
        return Some(corners.map(|corner| source.center_top() + corner * loop_size).into());
    }

    // Any other arrow is straight, from border to border.
    let direction = (target.center() - source.center()).normalized();
    let offset = direction.rot90() * LANE_WIDTH * lane;
    Some(vec![
        exit_point(source, offset, direction),
        exit_point(target, offset, -direction),
    ])
}

/// Where a ray that starts at an offset from a box's centre gets clear of the box.
fn exit_point(rect: Rect, offset: Vec2, direction: Vec2) -> Pos2 {
    // This is the slab test: the ray leaves through whichever side it reaches first.
    let distance_to_side = |axis: usize| {
        let gap = rect.size()[axis] * 0.5 + BOX_CLEARANCE - offset[axis] * direction[axis].signum();
        (gap / direction[axis].abs()).abs()
    };
    rect.center() + offset + direction * distance_to_side(0).min(distance_to_side(1))
}
