//! Many bodies from one description. `build/body_array.rs` sets them out.

use feelwright_params::Param;
use feelwright_physics::{Body, Shape};

/// A body array: copies of one body, set out in a pattern. Each is called by the heap's name and a number from 1.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "BodyArray")]
#[non_exhaustive]
pub struct Heap {
    /// The number of bodies in the heap.
    #[param(default = 100, range = 0.0..=100_000.0, slider = 0.0..=5000.0)]
    pub count: u32,
    /// The pattern that the bodies are set out in.
    pub pattern: Pattern,
    /// The distance from the middle of one body to the middle of the next, along each axis.
    #[param(default = [1.2; 3], unit = "m", range = 0.0..=1e4)]
    pub spacing: [f32; 3],
    /// Shapes that the bodies take in turn. With none, they all have the shape of the body that is copied.
    pub shapes: Vec<Shape>,
    /// The body that is copied. Its position is the middle of the lowest layer.
    pub body: Body,
}

/// How a heap's bodies are set out.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Pattern {
    /// The bodies are stacked layer upon layer. A pile that is one wide and one deep is a tower.
    Pile {
        /// The number of bodies along X in each layer.
        #[param(default = 5, range = 1.0..=1000.0, slider = 1.0..=40.0)]
        width: u32,
        /// The number of bodies along Z in each layer.
        #[param(default = 5, range = 1.0..=1000.0, slider = 1.0..=40.0)]
        depth: u32,
        /// The furthest that each body is nudged sideways at random. Raise it to make the pile tumble.
        #[param(unit = "m", range = 0.0..=1e4, slider = 0.0..=0.5)]
        jitter: f32,
    },
    /// The bodies form a wall in which each row is one shorter than the row below.
    Pyramid,
}
