//! Tests of the colouring, and of the check that debug builds make of it.

use super::{ConstraintGraph, OVERFLOW_COLOUR, UsedColours};
use crate::solver::solver_bodies::{BodyInfo, SolverIndex};

fn dynamic(index: u32) -> BodyInfo {
    BodyInfo {
        is_dynamic: true,
        ..kinematic(index)
    }
}

fn kinematic(index: u32) -> BodyInfo {
    BodyInfo {
        index: SolverIndex(index),
        ..BodyInfo::default()
    }
}

const BODY_COUNT: usize = 64;

/// A graph that is coloured, and never solved.
struct Fixture {
    graph: ConstraintGraph<(), ()>,
    used: UsedColours,
}

impl Fixture {
    fn new() -> Self {
        let mut used = UsedColours::default();
        used.reset(BODY_COUNT);
        Self {
            graph: ConstraintGraph::default(),
            used,
        }
    }

    fn add(&mut self, constraint: u32, a: BodyInfo, b: BodyInfo) {
        // SAFETY: some tests break the contract on purpose, but none runs the graph, so no body is ever reached.
        unsafe { self.graph.add(constraint, (), [&a, &b], &mut self.used) };
    }

    /// Finishes the graph, and checks it in any kind of build.
    fn finish(&mut self) {
        let graph = &mut self.graph;
        graph.finish(|(), ()| {});
        if !cfg!(debug_assertions) {
            graph.checker.check(&graph.batches, &graph.colours);
        }
    }

    /// The constraints in each batch of a colour.
    fn batches(&self, colour: usize) -> Vec<Vec<usize>> {
        let batches = &self.graph.batches[self.graph.colours[colour].clone()];
        batches
            .iter()
            .map(|batch| batch.pairs.constraints().collect())
            .collect()
    }
}

#[test]
fn a_chain_alternates_between_two_colours() {
    let mut fixture = Fixture::new();

    for link in 0..4 {
        fixture.add(link, dynamic(link + 1), dynamic(link + 2));
    }
    fixture.finish();

    assert_eq!(fixture.batches(0), [[0, 2]]);
    assert_eq!(fixture.batches(1), [[1, 3]]);
}

#[test]
fn constraints_share_an_immovable_body_in_the_last_colour() {
    let mut fixture = Fixture::new();

    fixture.add(0, kinematic(1), dynamic(2));
    fixture.add(1, kinematic(1), dynamic(3));
    fixture.finish();

    assert_eq!(fixture.batches(OVERFLOW_COLOUR - 1), [[0, 1]]);
}

#[test]
fn constraints_beyond_the_last_colour_get_a_batch_each() {
    let mut fixture = Fixture::new();

    for spoke in 0..OVERFLOW_COLOUR as u32 + 2 {
        fixture.add(spoke, dynamic(1), dynamic(spoke + 2));
    }
    fixture.finish();

    assert_eq!(fixture.batches(OVERFLOW_COLOUR), [[32], [33]]);
}

#[test]
#[should_panic(expected = "constraints 0 and 1 of colour 0 share the writable body 2")]
fn the_check_catches_two_writers_of_one_body() {
    let mut fixture = Fixture::new();

    fixture.add(0, dynamic(1), dynamic(2));
    fixture.used.reset(BODY_COUNT);
    fixture.add(1, dynamic(2), dynamic(3));
    fixture.finish();
}

#[test]
#[should_panic(expected = "constraints 0 and 1 of colour 31 share the writable body 2")]
fn the_check_catches_a_reader_beside_a_writer() {
    let mut fixture = Fixture::new();

    fixture.add(0, dynamic(1), kinematic(2));
    fixture.add(1, dynamic(2), kinematic(3));
    fixture.finish();
}

#[test]
#[should_panic(expected = "constraint 7 is in two lanes")]
fn the_check_catches_a_constraint_that_is_added_twice() {
    let mut fixture = Fixture::new();

    fixture.add(7, dynamic(1), dynamic(2));
    fixture.add(7, dynamic(1), dynamic(2));
    fixture.finish();
}
