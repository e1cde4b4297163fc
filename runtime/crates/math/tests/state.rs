//! Tests the hashing and cloning that `#[derive(State)]` gives.

use feelwright_math::{State, hash};

#[derive(State)]
struct Sample {
    first: Vec<f32>,
    second: Vec<f32>,
}

#[test]
fn derived_state_hashes_every_field_and_reuses_buffers() {
    let source = Sample {
        first: vec![1.0],
        second: vec![],
    };
    let mut target = Sample {
        first: Vec::with_capacity(64),
        second: vec![1.0],
    };
    assert_ne!(hash(&source), hash(&target));

    target.clone_from(&source);

    assert_eq!(hash(&target), hash(&source));
    assert_eq!(target.first.capacity(), 64);
}
