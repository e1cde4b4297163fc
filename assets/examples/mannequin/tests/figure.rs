//! Checks the mesh and its skin weights in the bind pose.

use std::collections::BTreeMap;

use super::FIGURE;
use crate::mesh::triangle_edges;
use crate::skeleton::{Joint, Joint::*, Side};

#[test]
fn weights_sum_to_one() {
    for vertex in &FIGURE.vertices {
        let total: u32 = vertex
            .influences
            .iter()
            .map(|influence| u32::from(influence.weight))
            .sum();
        assert_eq!(total, u32::from(u16::MAX), "at {}", vertex.position);
    }
}

#[test]
fn limbs_follow_only_their_own_joints() {
    for vertex in &FIGURE.vertices {
        // Check the vertices that are plainly on an arm, a leg or the waist.
        let position = vertex.position;
        let side = Side::of(position);
        let own_joints: &[Joint] = if position.x.abs() > 0.33 {
            &[UpperArm(side), Forearm(side), Hand(side)]
        } else if position.y < 0.72 {
            &[Thigh(side), Shin(side), Foot(side), Toe(side)]
        } else if position.x.abs() < 0.2 && (1.1..1.22).contains(&position.y) {
            &[Hips, Spine, Chest]
        } else {
            continue;
        };

        // Any other joint must have less than 1% of the weight.
        for influence in vertex.influences {
            if !own_joints.contains(&influence.joint) {
                assert!(
                    influence.weight < u16::MAX / 100,
                    "{:?} has a weight of {} at {position}",
                    influence.joint,
                    influence.weight
                );
            }
        }
    }
}

#[test]
fn the_surface_is_closed() {
    // Identify an edge by the positions of its ends, since the vertices on colour borders are doubled.
    let mut uses = BTreeMap::new();
    for edge in FIGURE.triangles.iter().copied().flat_map(triangle_edges) {
        let ends = edge.map(|id| FIGURE.vertices[id.index()].position.to_array().map(f64::to_bits));
        *uses.entry(ends).or_insert(0) += 1;
    }

    // A closed surface runs along each edge once in each direction.
    for (&[start, end], &count) in &uses {
        let position = start.map(f64::from_bits);
        assert_eq!(count, 1, "the edge from {position:?}");
        assert_eq!(uses.get(&[end, start]), Some(&1), "the edge back to {position:?}");
    }
}

#[test]
fn the_figure_has_its_documented_size() {
    let heights = || FIGURE.vertices.iter().map(|vertex| vertex.position.y);
    let lowest = heights().fold(f64::MAX, f64::min);
    let highest = heights().fold(f64::MIN, f64::max);
    let triangles = FIGURE.triangles.len();

    assert!(lowest.abs() < 0.0001, "the soles are at {lowest} m");
    assert!((highest - 1.8).abs() < 0.001, "the crown is at {highest} m");
    assert!(triangles <= 30_000, "there are {triangles} triangles");
}
