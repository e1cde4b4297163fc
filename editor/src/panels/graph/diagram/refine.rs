//! Improves a layered layout by exchanging boxes, within columns and between them.
//!
//! The method is threshold accepting (Dueck and Scheuer): an exchange is kept unless it raises the cost by more than a
//! threshold, which falls to zero. Costs are whole numbers and the choices are hashed, so every machine gets one result.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use super::{ANY_STATE_BOX, Link};

// The costs and the thresholds share one arbitrary unit, and were chosen by trial.

const COLUMN_COST: i32 = 3;
const ROW_COST: i32 = 2;
/// An arrow between boxes that are not side by side has to bend.
const BEND_COST: i32 = 2;
/// The cost of each column by which a box falls short of being to the right of the box that leads to it.
const AGAINST_FLOW_COST: i32 = 9;
const CROSSING_COST: i32 = 3;

const PLAIN_WEIGHT: i32 = 4;
/// Arrows into a hub, or out of "Any state", share a trunk, so their length and their crossings matter less.
const TRUNK_WEIGHT: i32 = 2;
/// A box with this many arrows into it is a hub.
const HUB_ARROWS: usize = 6;

const LENGTH_THRESHOLD: i32 = 90;
const CROSSING_THRESHOLD: i32 = 30;
/// A machine of fewer boxes than this has lower thresholds in proportion, since its costs are lower too.
const FULL_THRESHOLD_BOXES: usize = 40;
const LENGTH_STEPS_PER_BOX: usize = 2_000;
const MAX_LENGTH_STEPS: usize = 400_000;
const CROSSING_STEPS_PER_BOX: usize = 400;
/// A step that counts crossings looks at every edge, so steps times edges is held to this.
const CROSSING_BUDGET: usize = 1_500_000;

/// How many slots away, along each axis, a box looks for a place.
const REACH: i32 = 3;

/// A place in the grid of boxes.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    pub column: i32,
    pub row: i32,
}

impl Slot {
    pub fn new(column: usize, row: usize) -> Self {
        Self {
            column: column as i32,
            row: row as i32,
        }
    }
}

/// All the arrows between two boxes.
struct Edge {
    /// If one of the boxes was reached from the other, that other is first.
    ends: [usize; 2],
    weight: i32,
    /// Whether the second box should be to the right of the first.
    is_flow: bool,
}

#[derive(Clone, Copy)]
enum Goal {
    ShortEdges,
    /// Crossings count as well as lengths, which makes a step much slower.
    FewCrossings,
}

/// Moves boxes about in a grid of `size` slots. `parents` has the box from which each was first reached.
///
/// The `pinned` box keeps to its column.
pub fn refine(slots: &mut [Slot], size: Slot, links: &[Link], parents: &[Option<usize>], pinned: Option<usize>) {
    let box_count = slots.len();
    let edges = merge_links(links, parents);
    let mut edges_at = vec![Vec::new(); box_count];
    for (index, edge) in edges.iter().enumerate() {
        for end in edge.ends {
            edges_at[end].push(index);
        }
    }

    let crossing_steps = (box_count * CROSSING_STEPS_PER_BOX).min(CROSSING_BUDGET / edges.len().max(1));
    let mut layout = Layout {
        slots,
        size,
        edges,
        edges_at,
        pinned,
    };
    let length_steps = (box_count * LENGTH_STEPS_PER_BOX).min(MAX_LENGTH_STEPS);
    layout.improve(Goal::ShortEdges, length_steps, LENGTH_THRESHOLD);
    layout.improve(Goal::FewCrossings, crossing_steps, CROSSING_THRESHOLD);
}

/// One edge for each pair of boxes that is linked.
fn merge_links(links: &[Link], parents: &[Option<usize>]) -> Vec<Edge> {
    let mut arrows_into = vec![0; parents.len()];
    for link in links {
        arrows_into[link.target] += 1;
    }

    let mut weights = BTreeMap::new();
    for link in links.iter().filter(|link| link.source != link.target) {
        let is_trunk = link.source == ANY_STATE_BOX || arrows_into[link.target] >= HUB_ARROWS;
        let pair = [link.source.min(link.target), link.source.max(link.target)];
        *weights.entry(pair).or_default() += if is_trunk { TRUNK_WEIGHT } else { PLAIN_WEIGHT };
    }

    let edge = |([low, high], weight): ([usize; 2], i32)| {
        let ends = if parents[low] == Some(high) {
            [high, low]
        } else {
            [low, high]
        };
        let is_flow = parents[ends[1]] == Some(ends[0]);
        Edge { ends, weight, is_flow }
    };
    weights.into_iter().map(edge).collect()
}

struct Layout<'a> {
    slots: &'a mut [Slot],
    size: Slot,
    edges: Vec<Edge>,
    /// The edges that end at each box.
    edges_at: Vec<Vec<usize>>,
    pinned: Option<usize>,
}

impl Layout<'_> {
    fn improve(&mut self, goal: Goal, step_count: usize, first_threshold: i32) {
        let size = self.size;
        let cell = |slot: Slot| (slot.row * size.column + slot.column) as usize;
        let mut occupants = vec![None; (size.column * size.row) as usize];
        for (index, slot) in self.slots.iter().enumerate() {
            occupants[cell(*slot)] = Some(index);
        }

        let first_threshold =
            first_threshold * self.slots.len().min(FULL_THRESHOLD_BOXES) as i32 / FULL_THRESHOLD_BOXES as i32;
        for step in 0..step_count {
            // Pick a box, and a slot near it.
            let random = xxh3_64(&(step as u64).to_le_bytes());
            let shift = |bits: u64| i32::from(bits as u16) % (2 * REACH + 1) - REACH;
            let moved = (random >> 32) as usize % self.slots.len();
            let from = self.slots[moved];
            let to = Slot {
                column: from.column + shift(random),
                row: from.row + shift(random >> 16),
            };
            if to == from || !(0..size.column).contains(&to.column) || !(0..size.row).contains(&to.row) {
                continue;
            }

            let displaced = occupants[cell(to)];
            let moves_pinned = self
                .pinned
                .is_some_and(|pinned| pinned == moved || Some(pinned) == displaced);
            if moves_pinned && to.column != from.column {
                continue;
            }

            // Try the exchange, and take it back if it costs too much.
            let cost_before = self.cost_around(moved, displaced, goal);
            self.place(moved, to, displaced, from);
            let rise = self.cost_around(moved, displaced, goal) - cost_before;
            let threshold = i64::from(first_threshold) * (step_count - step - 1) as i64 / step_count as i64;
            if i64::from(rise) <= threshold {
                occupants.swap(cell(from), cell(to));
            } else {
                self.place(moved, from, displaced, to);
            }
        }
    }

    fn place(&mut self, moved: usize, slot: Slot, displaced: Option<usize>, other_slot: Slot) {
        self.slots[moved] = slot;
        if let Some(displaced) = displaced {
            self.slots[displaced] = other_slot;
        }
    }

    /// The part of the layout's cost that depends on where one or two boxes are.
    fn cost_around(&self, moved: usize, displaced: Option<usize>, goal: Goal) -> i32 {
        let mut cost = self.cost_of_box(moved, goal);
        if let Some(displaced) = displaced {
            cost += self.cost_of_box(displaced, goal);
        }
        cost
    }

    fn cost_of_box(&self, index: usize, goal: Goal) -> i32 {
        // A box with no arrows keeps near the first column's middle, and so does not widen the drawing.
        if self.edges_at[index].is_empty() {
            let slot = self.slots[index];
            return slot.column + (slot.row - self.size.row / 2).abs();
        }

        let mut cost = 0;
        for &edge in &self.edges_at[index] {
            let edge = &self.edges[edge];
            cost += match goal {
                Goal::ShortEdges => self.length_cost(edge),
                Goal::FewCrossings => self.length_cost(edge) + self.crossing_cost(edge),
            };
        }
        cost
    }

    fn ends_of(&self, edge: &Edge) -> [Slot; 2] {
        [self.slots[edge.ends[0]], self.slots[edge.ends[1]]]
    }

    fn length_cost(&self, edge: &Edge) -> i32 {
        let [from, to] = self.ends_of(edge);
        let across = to.column - from.column;
        let down = to.row - from.row;

        let bend = if across.abs() + down.abs() > 1 { BEND_COST } else { 0 };
        let against_flow = if edge.is_flow { (1 - across).max(0) } else { 0 };
        edge.weight * (across.abs() * COLUMN_COST + down.abs() * ROW_COST + bend) + against_flow * AGAINST_FLOW_COST
    }

    /// Edges are taken to be straight here, which is near enough to tell which of them must cross.
    fn crossing_cost(&self, edge: &Edge) -> i32 {
        let line = self.ends_of(edge);
        let mut cost = 0;
        for other in &self.edges {
            let other_line = self.ends_of(other);
            if separates(line, other_line) && separates(other_line, line) {
                cost += CROSSING_COST * edge.weight.min(other.weight);
            }
        }
        cost
    }
}

/// Whether two points are on opposite sides of the line through two others.
fn separates([from, to]: [Slot; 2], points: [Slot; 2]) -> bool {
    let side = |point: Slot| {
        (to.column - from.column) * (point.row - from.row) - (to.row - from.row) * (point.column - from.column)
    };
    side(points[0]).signum() * side(points[1]).signum() < 0
}
