//! Tests of the public API, on scenes whose right answer comes from mechanics.
//!
//! Unless a test says otherwise, it runs at 60 Hz on the default solver settings, with sleep off. The default material
//! has a density of 1,000 kg/m³ and a kinetic friction of 0.5, and does not bounce.

mod awake;
mod ccd;
mod determinism;
mod filters;
mod friction;
mod integration;
mod internal_edges;
mod joints;
mod mass_ratios;
mod material_pairs;
mod motors;
mod queries;
mod restitution;
mod robustness;
mod shapes;
mod sleep;
mod stacks;
mod support;
