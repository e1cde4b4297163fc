//! A bounding volume hierarchy that is built once, with eight children to a node, whose boxes are tested together.
//!
//! A collider keeps its parts in one, and the query index its resting bodies. It has a third of the levels of a binary
//! tree, so a search waits for memory a third as often.

use feelwright_math::vectorised;
use feelwright_math::wide::{Lanes, Simd, Stored, WIDTH, Wide};

use crate::aabb::Aabb;
use crate::box_sweep::BoxSweep;

/// A search has at most seven siblings waiting on each level, and eleven levels hold more items than a `u32` counts.
const MAX_WAITING: usize = 80;

/// A child with this bit is an item, and any other is the index of a node.
const ITEM_BIT: u32 = 1 << 31;

#[derive(Clone, Copy, Debug)]
struct Node {
    /// For each axis, the children's lower and upper bounds. A lane with no child has a box that holds nothing.
    sides: [[Lanes; 2]; 3],
    children: [u32; WIDTH],
}

impl Node {
    /// The slab test of [`BoxSweep::meets`], for every child at once. Returns a bit for each child that is met, and
    /// the fraction at which the sweep enters each.
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, sweep: &BoxSweep, max_fraction: f32) -> (u8, Wide<S>) {
        let mut enters = Wide::splat(simd, 0.0);
        let mut exits = Wide::splat(simd, max_fraction);
        for (axis, sides) in sweep.axes.iter().zip(&self.sides) {
            let near = sides[usize::from(axis.is_backwards)].on(simd);
            let far = sides[usize::from(!axis.is_backwards)].on(simd);
            enters = enters.max((near - axis.front) * axis.reciprocal);
            exits = exits.min((far - axis.back) * axis.reciprocal);
        }
        (!enters.above(exits), enters)
    }
}

/// A child that a search has yet to visit, and the fraction at which the sweep enters its box.
#[derive(Clone, Copy, Default)]
struct Waiting {
    child: u32,
    enter: f32,
}

/// A tree of numbered boxes. The first node is the root.
#[derive(Debug, Default)]
pub(crate) struct WideTree {
    nodes: Vec<Node>,
}

impl WideTree {
    /// Replaces the tree with one of some items, which it reorders.
    pub fn build(&mut self, items: &mut [(u32, Aabb)]) {
        self.nodes.clear();
        if !items.is_empty() {
            self.add_node(items);
        }
    }

    /// Adds the subtree of some items, and returns its root with the box around them all.
    fn add_node(&mut self, items: &mut [(u32, Aabb)]) -> (u32, Aabb) {
        let index = self.nodes.len();
        self.nodes.push(Node {
            sides: [[Lanes::splat(f32::INFINITY), Lanes::splat(f32::NEG_INFINITY)]; 3],
            children: [0; WIDTH],
        });

        // Every child but the last gets a full subtree, so that few lanes are wasted.
        let child_len = WIDTH.pow((items.len().max(2) - 1).ilog(WIDTH));
        if child_len > 1 {
            split_at_medians(items, child_len);
        }

        let mut whole = Aabb::EMPTY;
        for (lane, group) in items.chunks_mut(child_len).enumerate() {
            let (child, bounds) = match *group {
                [(item, bounds)] => (item | ITEM_BIT, bounds.without_nan()),
                _ => self.add_node(group),
            };
            let node = &mut self.nodes[index];
            node.children[lane] = child;
            for (axis, [low, high]) in node.sides.iter_mut().enumerate() {
                low.0[lane] = bounds.min[axis];
                high.0[lane] = bounds.max[axis];
            }
            whole = whole.union_without_nan(bounds);
        }
        (index as u32, whole)
    }

    /// Calls `visit` with each item whose box a sweep may meet, the nearer ones mostly first. `visit` returns the
    /// fraction of the sweep beyond which nothing more is wanted.
    pub fn cast(&self, sweep: &BoxSweep, max_fraction: f32, visit: &mut dyn FnMut(u32) -> f32) {
        if !self.nodes.is_empty() && sweep.is_finite() {
            vectorised!(simd => self.cast_with(simd, sweep, max_fraction, visit));
        }
    }

    /// Calls `visit` with each item whose box a sweep may meet, in no order.
    pub fn visit_all(&self, sweep: &BoxSweep, mut visit: impl FnMut(u32)) {
        if self.nodes.is_empty() || !sweep.is_finite() {
            return;
        }
        vectorised!(simd => {
            let mut stack = arrayvec::ArrayVec::<u32, MAX_WAITING>::new();
            stack.push(0);
            while let Some(index) = stack.pop() {
                let node = &self.nodes[index as usize];
                let (mut hit_lanes, _) = node.test(simd, sweep, 1.0);
                while hit_lanes != 0 {
                    let child = node.children[hit_lanes.trailing_zeros() as usize];
                    hit_lanes &= hit_lanes - 1;
                    if child & ITEM_BIT == 0 {
                        stack.push(child);
                    } else {
                        visit(child & !ITEM_BIT);
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn cast_with<S: Simd>(&self, simd: S, sweep: &BoxSweep, mut max_fraction: f32, visit: &mut dyn FnMut(u32) -> f32) {
        let mut stack = arrayvec::ArrayVec::<Waiting, MAX_WAITING>::new();
        stack.push(Waiting::default());
        while let Some(Waiting { child, enter }) = stack.pop() {
            if enter > max_fraction {
                continue;
            }
            if child & ITEM_BIT != 0 {
                max_fraction = visit(child & !ITEM_BIT);
                continue;
            }

            let node = &self.nodes[child as usize];
            let (mut hit_lanes, enters) = node.test(simd, sweep, max_fraction);
            let enters = Lanes::from(enters);

            // Stack the children that were hit, with the nearest on top.
            let first = stack.len();
            while hit_lanes != 0 {
                let lane = hit_lanes.trailing_zeros() as usize;
                hit_lanes &= hit_lanes - 1;
                let hit = Waiting {
                    child: node.children[lane],
                    enter: enters.0[lane],
                };

                let mut place = stack.len();
                stack.push(hit);
                while place > first && stack[place - 1].enter < hit.enter {
                    stack[place] = stack[place - 1];
                    place -= 1;
                }
                stack[place] = hit;
            }
        }
    }
}

/// Reorders items so that each run of `group_len` lies close together, by halving them across their longest extent.
fn split_at_medians(items: &mut [(u32, Aabb)], group_len: usize) {
    let group_count = items.len().div_ceil(group_len);
    if group_count < 2 {
        return;
    }

    let mut centres = Aabb::EMPTY;
    for (_, bounds) in &*items {
        let centre = bounds.centre();
        centres = centres.union_without_nan(Aabb {
            min: centre,
            max: centre,
        });
    }
    let extent = centres.half_extents();
    let axis = (0..3).max_by(|&a, &b| extent[a].total_cmp(&extent[b])).unwrap_or(0);

    let middle = group_count / 2 * group_len;
    let key = |(_, bounds): &(u32, Aabb)| bounds.min[axis] + bounds.max[axis];
    items.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
    let (lower, upper) = items.split_at_mut(middle);
    split_at_medians(lower, group_len);
    split_at_medians(upper, group_len);
}

#[cfg(test)]
mod tests {
    use feelwright_math::{Rng, Vec3, vec3};

    use super::*;

    fn random_vector(rng: &mut Rng, reach: f32) -> Vec3 {
        vec3(
            rng.between(-reach, reach),
            rng.between(-reach, reach),
            rng.between(-reach, reach),
        )
    }

    fn random_box(rng: &mut Rng) -> Aabb {
        Aabb::around(random_vector(rng, 10.0), random_vector(rng, 1.5).abs())
    }

    #[test]
    fn a_cast_visits_the_boxes_that_a_test_of_each_one_finds() {
        let mut rng = Rng::new(1);
        let mut visit_count = 0;
        for count in [0, 1, 2, 8, 9, 64, 65, 700] {
            let items: Vec<_> = (0..count).map(|item| (item, random_box(&mut rng))).collect();
            let mut tree = WideTree::default();
            tree.build(&mut items.clone());

            for round in 0..200 {
                // Some sweeps keep to an axis, and some do not move.
                let axes = [Vec3::ONE, Vec3::X, -Vec3::Z, Vec3::ZERO][round % 4];
                let sweep = BoxSweep::new(random_box(&mut rng), random_vector(&mut rng, 20.0).scale(axes));
                let max_fraction = rng.between(0.3, 1.0);
                let mut visited = Vec::new();
                tree.cast(&sweep, max_fraction, &mut |item| {
                    visited.push(item);
                    max_fraction
                });

                visited.sort_unstable();
                let met = items.iter().filter(|(_, bounds)| sweep.meets(bounds, max_fraction));
                assert_eq!(visited, met.map(|(item, _)| *item).collect::<Vec<_>>());
                visit_count += visited.len();
            }
        }
        assert!(visit_count > 1000, "only {visit_count} boxes were met");
    }

    #[test]
    fn a_cast_starts_with_the_nearest_box_and_stops_where_it_is_told() {
        let cube_at = |item: u16| Aabb::around(Vec3::X * f32::from(item), Vec3::splat(0.25));
        let mut items: Vec<_> = (1..=1000).map(|item| (item.into(), cube_at(item))).collect();
        let mut tree = WideTree::default();
        tree.build(&mut items);

        let mut visited = Vec::new();
        tree.cast(&BoxSweep::new(cube_at(0), Vec3::X * 1000.0), 1.0, &mut |item| {
            visited.push(item);
            0.003
        });

        assert_eq!(visited, [1, 2, 3]);
    }
}
