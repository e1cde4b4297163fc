//! The grid of level and upright tracks that arrows run along.
//!
//! Tracks lie only near boxes, so the grid does not grow with the empty space between them.

use std::ops::Range;

use eframe::egui::{Pos2, Rangef, Rect, pos2};

/// The distance between neighbouring tracks, and so between parallel arrows.
pub const PITCH: f32 = 14.0;

/// How many tracks there are on each side of a box.
const TRACKS_BESIDE_BOX: f32 = 6.0;

/// No arrow comes nearer than this to a box that it does not join.
const CLEARANCE: f32 = 2.0;

/// The width of the band around a box that is kept for arrowheads.
const MARGIN: f32 = 20.0;

/// How far from a box's corners its ports keep.
const CORNER_INSET: f32 = 6.0;

/// The gap between a box and the end of an arrow.
const END_GAP: f32 = 1.5;

/// A search takes about 50 bytes for each node, so this holds it to 100 MB.
const MAX_NODES: usize = 2_000_000;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Heading {
    Right,
    Down,
    Left,
    Up,
}

impl Heading {
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// This is 0 for a level heading, and 1 for an upright one.
    pub fn axis(self) -> usize {
        self as usize % 2
    }
}

/// What lies at a node, which is where two tracks cross.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Ground {
    Open,
    /// The band around a box.
    Margin,
    Box,
}

/// A place where a track meets a box.
#[derive(Clone, Copy)]
pub struct Port {
    /// The first node outside the box.
    pub node: usize,
    pub outwards: Heading,
    /// Where an arrow that uses the port ends.
    pub end: Pos2,
    /// How far the port is from the middle of its side.
    pub off_centre: f32,
}

pub struct Tracks {
    xs: Vec<f32>,
    ys: Vec<f32>,
    /// What lies at each node, row by row.
    ground: Vec<Ground>,
}

impl Tracks {
    /// The tracks around some boxes, or `None` if they are so many and so scattered that the grid would be too large.
    pub fn around(boxes: &[Rect]) -> Option<Self> {
        let xs = track_positions(boxes.iter().map(Rect::x_range));
        let ys = track_positions(boxes.iter().map(Rect::y_range));
        if xs.len() * ys.len() > MAX_NODES {
            return None;
        }

        let mut ground = vec![Ground::Open; xs.len() * ys.len()];
        for rect in boxes {
            for (kind, area) in [
                (Ground::Margin, rect.expand(MARGIN)),
                (Ground::Box, rect.expand(CLEARANCE)),
            ] {
                for row in tracks_in(&ys, area.y_range()) {
                    for column in tracks_in(&xs, area.x_range()) {
                        let node = &mut ground[row * xs.len() + column];
                        *node = kind.max(*node);
                    }
                }
            }
        }
        Some(Self { xs, ys, ground })
    }

    pub fn node_count(&self) -> usize {
        self.ground.len()
    }

    pub fn ground(&self, node: usize) -> Ground {
        self.ground[node]
    }

    pub fn position(&self, node: usize) -> Pos2 {
        pos2(self.xs[node % self.xs.len()], self.ys[node / self.xs.len()])
    }

    /// The next node in some direction, unless it is in a box or off the grid.
    pub fn step(&self, node: usize, heading: Heading) -> Option<usize> {
        let width = self.xs.len();
        let next = match heading {
            Heading::Right => Some(node + 1).filter(|next| next % width != 0),
            Heading::Down => Some(node + width).filter(|next| *next < self.ground.len()),
            Heading::Left => (!node.is_multiple_of(width)).then(|| node - 1),
            Heading::Up => node.checked_sub(width),
        };
        next.filter(|next| self.ground[*next] != Ground::Box)
    }

    /// The ports of a box that no other box covers.
    pub fn ports(&self, rect: Rect) -> Vec<Port> {
        let covered_columns = tracks_in(&self.xs, rect.expand(CLEARANCE).x_range());
        let covered_rows = tracks_in(&self.ys, rect.expand(CLEARANCE).y_range());
        let sides = rect.shrink(CORNER_INSET);

        let mut ports = Vec::new();
        let mut add = |column: usize, row: usize, outwards: Heading| {
            // Far from the origin, rounding can merge tracks and leave a box with none beside it.
            let node = row.saturating_mul(self.xs.len()).saturating_add(column);
            if column < self.xs.len() && self.ground.get(node).is_some_and(|ground| *ground != Ground::Box) {
                let position = self.position(node);
                ports.push(Port {
                    node,
                    outwards,
                    end: rect.expand(END_GAP).clamp(position),
                    off_centre: (position - rect.center()).abs()[1 - outwards.axis()],
                });
            }
        };
        for row in tracks_in(&self.ys, sides.y_range()) {
            add(covered_columns.end, row, Heading::Right);
            add(covered_columns.start.wrapping_sub(1), row, Heading::Left);
        }
        for column in tracks_in(&self.xs, sides.x_range()) {
            add(column, covered_rows.end, Heading::Down);
            add(column, covered_rows.start.wrapping_sub(1), Heading::Up);
        }
        ports
    }
}

/// The multiples of the pitch that are in or beside any of some spans, in order.
fn track_positions(spans: impl Iterator<Item = Rangef>) -> Vec<f32> {
    let mut positions = Vec::new();
    for span in spans {
        let first = (span.min / PITCH).floor() - TRACKS_BESIDE_BOX;
        let last = (span.max / PITCH).ceil() + TRACKS_BESIDE_BOX;
        positions.extend((0..=(last - first) as usize).map(|track| (first + track as f32) * PITCH));
    }
    positions.sort_by(f32::total_cmp);
    positions.dedup();
    positions
}

fn tracks_in(positions: &[f32], span: Rangef) -> Range<usize> {
    let first = positions.partition_point(|position| *position < span.min);
    first..positions.partition_point(|position| *position <= span.max)
}
