//! A layered layout after Sugiyama: boxes are put in columns, and each column is ordered to lessen crossings.
//!
//! A state machine is full of cycles, and most of its states are a step or two from a hub. Plain layering would give a
//! few very tall columns, so the columns have a greatest height, which follows from the shape of the pane.

use std::collections::VecDeque;

use eframe::egui::{Pos2, Vec2, vec2};

use super::refine::{self, Slot};
use super::tracks::PITCH;
use super::{ANY_STATE_BOX, Link};

/// The distance from one slot to the next. It is a whole number of tracks, so arrows can run straight between centres.
const SLOT_SIZE: Vec2 = vec2(19.0 * PITCH, 9.0 * PITCH);

/// How many slots there are for each box. The spare ones let related boxes gather, and leave room for arrows.
const SLOTS_PER_BOX: f32 = 1.4;

/// A machine that is this many steps deep gets as many columns in a pane of any shape.
const ASSURED_COLUMNS: usize = 3;

/// A machine this small starts in its first column. In a larger one the start is a hub, and is better among the rest.
const MAX_BOXES_READ_FROM_LEFT: usize = 12;

const BARYCENTRE_SWEEPS: usize = 8;

/// The centre of each box, with the `start` box at the origin. `aspect` is the pane's width over its height.
pub fn arrange(box_count: usize, links: &[Link], start: usize, aspect: f32) -> Vec<Pos2> {
    let search = Search::from(start, box_count, links);

    // Choose a grid of about the pane's shape.
    let slot_count = box_count as f32 * SLOTS_PER_BOX;
    let columns_for_shape = (slot_count * aspect * SLOT_SIZE.y / SLOT_SIZE.x).sqrt().round() as usize;
    let layer_count = search.depths.iter().max().map_or(1, |deepest| deepest + 1);
    let column_count = columns_for_shape.max(layer_count.min(ASSURED_COLUMNS));
    let row_count = (slot_count / column_count as f32).ceil() as usize;

    // Fill the columns in order of depth, so that a layer which is too tall runs on into the next column.
    let column_height = box_count.div_ceil(column_count);
    let mut columns: Vec<_> = search.order.chunks(column_height).map(<[usize]>::to_vec).collect();
    let mut slots = order_columns(&mut columns, box_count, links, row_count);

    let pinned = (box_count <= MAX_BOXES_READ_FROM_LEFT).then_some(start);
    let grid_size = Slot::new(column_count, row_count);
    refine::refine(&mut slots, grid_size, links, &search.parents, pinned);
    close_empty_lines(&mut slots);

    let origin = slots[start];
    let offset = |slot: &Slot| vec2((slot.column - origin.column) as f32, (slot.row - origin.row) as f32);
    slots.iter().map(|slot| (offset(slot) * SLOT_SIZE).to_pos2()).collect()
}

/// A breadth-first search of the boxes. It breaks the cycles: a link to a box that is no deeper is one that leads back.
struct Search {
    /// Every box, in the order in which it was reached.
    order: Vec<usize>,
    depths: Vec<usize>,
    /// The box from which each was reached.
    parents: Vec<Option<usize>>,
}

impl Search {
    /// Searches from the start, then from "Any state", and then from each box that neither leads to.
    fn from(start: usize, box_count: usize, links: &[Link]) -> Self {
        let mut targets = vec![Vec::new(); box_count];
        for link in links {
            targets[link.source].push(link.target);
        }

        let mut search = Self {
            order: Vec::new(),
            depths: vec![0; box_count],
            parents: vec![None; box_count],
        };
        let mut is_reached = vec![false; box_count];
        for root in [start, ANY_STATE_BOX].into_iter().chain(0..box_count) {
            if is_reached[root] {
                continue;
            }
            is_reached[root] = true;

            let mut queue = VecDeque::from([root]);
            while let Some(current) = queue.pop_front() {
                search.order.push(current);
                for &target in &targets[current] {
                    if !is_reached[target] {
                        is_reached[target] = true;
                        search.depths[target] = search.depths[current] + 1;
                        search.parents[target] = Some(current);
                        queue.push_back(target);
                    }
                }
            }
        }
        search
    }
}

/// Sorts each column by the mean row of each box's neighbours, sweeping to and fro. Returns the slot of each box.
fn order_columns(columns: &mut [Vec<usize>], box_count: usize, links: &[Link], row_count: usize) -> Vec<Slot> {
    let mut neighbours: Vec<_> = (0..box_count).map(|index| vec![index]).collect();
    for link in links {
        neighbours[link.source].push(link.target);
        neighbours[link.target].push(link.source);
    }

    let mut slots = vec![Slot::new(0, 0); box_count];
    let mut sweep: Vec<_> = (0..columns.len()).collect();
    for _ in 0..BARYCENTRE_SWEEPS {
        for &column in &sweep {
            let barycentre = |index: usize| {
                let sum: i32 = neighbours[index].iter().map(|neighbour| slots[*neighbour].row).sum();
                sum as f32 / neighbours[index].len() as f32
            };
            let boxes = &mut columns[column];
            boxes.sort_by(|a, b| barycentre(*a).total_cmp(&barycentre(*b)));

            let first_row = (row_count - boxes.len()) / 2;
            for (row, index) in (first_row..).zip(boxes) {
                slots[*index] = Slot::new(column, row);
            }
        }
        sweep.reverse();
    }
    slots
}

/// Takes out the rows and the columns that have no box.
fn close_empty_lines(slots: &mut [Slot]) {
    let used = |line_of: fn(&Slot) -> i32| {
        let mut lines: Vec<_> = slots.iter().map(line_of).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    };
    let columns = used(|slot| slot.column);
    let rows = used(|slot| slot.row);

    for slot in slots {
        let column = columns.partition_point(|column| *column < slot.column);
        let row = rows.partition_point(|row| *row < slot.row);
        *slot = Slot::new(column, row);
    }
}
