//! What Arrange does to a state machine.

use feelwright_runtime::animation::{Graph, State};

use super::drawing::Drawing;
use super::open_machine::{Endpoint, OpenMachine};
use crate::document::{Edit, ItemKind, key};
use crate::panels::graph::diagram;

/// The shapes that a layout is made for. A very flat or narrow pane is a passing thing, and the layout is saved.
const MIN_ASPECT: f32 = 0.8;
const MAX_ASPECT: f32 = 2.5;

/// The edits that lay a machine out for a pane whose width is `aspect` times its height.
pub fn arrange(machine: &OpenMachine, aspect: f32) -> Vec<Edit> {
    let drawing = Drawing::of(machine);
    let is_start = |endpoint: &Endpoint| endpoint.state_name().is_some_and(|name| machine.starts_in(name));
    let start = drawing.endpoints.iter().position(is_start).unwrap_or_default();

    let links = &drawing.diagram.links;
    let aspect = aspect.clamp(MIN_ASPECT, MAX_ASPECT);
    let positions = diagram::arrange(drawing.endpoints.len(), links, start, aspect);

    let mut edits = Vec::new();
    for (endpoint, position) in drawing.endpoints.iter().zip(positions) {
        let field = match endpoint {
            Endpoint::AnyState => machine.path.child(key!(Graph.any_position)),
            Endpoint::State(name) => ItemKind::State.path_in(machine.path, name).child(key!(State.position)),
        };
        edits.push(Edit::set(field, &<[f32; 2]>::from(position)));
    }
    edits
}
