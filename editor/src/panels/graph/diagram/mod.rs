//! The geometry of a state machine's drawing: where Arrange puts the boxes, and where the arrows run between them.
//!
//! Nothing here knows of states or transitions. Boxes and links are numbered, and distances are in points of the canvas.

mod layers;
mod refine;
mod router;
#[cfg(test)]
mod tests;
mod tracks;

use eframe::egui::{Pos2, Rect};
pub use layers::arrange;
pub use router::route_all;

/// An arrow from one box to another, or to itself.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Link {
    pub source: usize,
    pub target: usize,
}

/// The number of the "Any state" box, which every diagram has.
pub const ANY_STATE_BOX: usize = 0;

/// Boxes, and the arrows between them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    pub boxes: Vec<Rect>,
    pub links: Vec<Link>,
}

/// The corners of an arrow, from its tail to its tip. There are at least two.
pub type Route = Vec<Pos2>;

impl Diagram {
    /// A straight arrow from border to border, whatever lies between.
    pub fn straight_route(&self, link: Link) -> Route {
        let source = self.boxes[link.source];
        let target = self.boxes[link.target];
        vec![source.clamp(target.center()), target.clamp(source.center())]
    }
}
