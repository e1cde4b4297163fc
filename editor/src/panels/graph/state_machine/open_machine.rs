//! The state machine that is on the canvas, and where its boxes are.

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use feelwright_params::ParamPath;
use feelwright_runtime::animation::{Scope, Transition};

use crate::document::ItemKind;
use crate::panels::graph::Subject;
use crate::panels::graph::diagram::ANY_STATE_BOX;

pub const STATE_SIZE: Vec2 = vec2(140.0, 46.0);
const ANY_STATE_SIZE: Vec2 = vec2(84.0, 26.0);

/// How far outside a box an arrow may be dropped and still connect to it.
const DROP_MARGIN: f32 = 8.0;

/// A box at which an arrow can start or end.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Endpoint<'a> {
    /// The box that stands for every state. Arrows only start here.
    AnyState,
    State(&'a str),
}

/// The boxes that a transition leaves. The canvas draws an arrow from each.
pub fn sources<'a>(scope: Scope<'_>, transition: &'a Transition) -> Vec<Endpoint<'a>> {
    if transition.from_any {
        return vec![Endpoint::AnyState];
    }

    // A source inside a nested machine is drawn at that machine's box, which several of them may share.
    let mut boxes = vec![Endpoint::State(&transition.source)];
    for chain in transition.also_from.iter().filter_map(|name| scope.locate(name)) {
        let outermost = Endpoint::State(chain[0].0);
        if !boxes.contains(&outermost) {
            boxes.push(outermost);
        }
    }
    boxes
}

impl<'a> Endpoint<'a> {
    pub fn target_of(transition: &'a Transition) -> Self {
        Self::State(&transition.target)
    }

    pub fn state_name(self) -> Option<&'a str> {
        match self {
            Self::AnyState => None,
            Self::State(name) => Some(name),
        }
    }

    /// Makes a transition start at this box.
    pub fn set_as_source(self, transition: &mut Transition) {
        transition.source = self.state_name().unwrap_or_default().to_owned();
        transition.from_any = self == Self::AnyState;
    }
}

/// The state machine that is on the canvas.
pub struct OpenMachine<'a> {
    pub subject: &'a Subject<'a>,
    /// The path of the graph, the layer or the state that holds the machine.
    pub path: &'a ParamPath,
    pub scope: Scope<'a>,
}

impl OpenMachine<'_> {
    /// Where a box is on the canvas, or `None` if the machine has no such state.
    pub(super) fn rect_of(&self, endpoint: Endpoint) -> Option<Rect> {
        match endpoint {
            Endpoint::AnyState => Some(Rect::from_center_size(self.scope.any_position.into(), ANY_STATE_SIZE)),
            Endpoint::State(name) => {
                let state = self.scope.states.get(name)?;
                Some(Rect::from_center_size(state.position.into(), STATE_SIZE))
            }
        }
    }

    /// Every box and where it is, from back to front.
    pub(super) fn boxes(&self) -> impl Iterator<Item = (Endpoint<'_>, Rect)> {
        let states = self.scope.states.names().map(Endpoint::State);
        let endpoints = std::iter::once(Endpoint::AnyState).chain(states);
        endpoints.filter_map(|endpoint| Some((endpoint, self.rect_of(endpoint)?)))
    }

    /// A box's place among [`Self::boxes`], or `None` if the machine has no such state.
    pub(super) fn box_number(&self, endpoint: Endpoint) -> Option<usize> {
        match endpoint {
            Endpoint::AnyState => Some(ANY_STATE_BOX),
            Endpoint::State(name) => Some(self.scope.states.position(name)? + 1),
        }
    }

    /// The number of the box of the state at a path, if that is a state of this machine.
    pub(super) fn box_number_at(&self, path: &ParamPath) -> Option<usize> {
        let is_here = path.parent() == ItemKind::State.slot_in(self.path);
        self.box_number(Endpoint::State(path.name())).filter(|_| is_here)
    }

    /// The area that holds the state at a path, or the ends of the transition there, if that is in this machine.
    pub(super) fn area_of(&self, item: &ParamPath) -> Option<Rect> {
        if item.parent() == ItemKind::State.slot_in(self.path) {
            self.rect_of(Endpoint::State(item.name()))
        } else if item.parent() == ItemKind::Transition.slot_in(self.path) {
            let transition = self.scope.transitions.get(item.name())?;
            let ends = sources(self.scope, transition)
                .into_iter()
                .chain([Endpoint::target_of(transition)]);
            ends.filter_map(|end| self.rect_of(end)).reduce(Rect::union)
        } else {
            None
        }
    }

    /// The frontmost box at or near a point.
    pub(super) fn box_at(&self, point: Pos2) -> Option<Endpoint<'_>> {
        let hits = self
            .boxes()
            .filter(|(_, rect)| rect.expand(DROP_MARGIN).contains(point));
        hits.last().map(|(endpoint, _)| endpoint)
    }

    /// The paths of the states that an area touches, then of the comments whose top left corner is in it.
    pub(super) fn items_in(&self, area: Rect) -> Vec<ParamPath> {
        let mut items = Vec::new();
        for (endpoint, rect) in self.boxes() {
            if let Endpoint::State(name) = endpoint
                && area.intersects(rect)
            {
                items.push(ItemKind::State.path_in(self.path, name));
            }
        }

        for (name, comment) in self.scope.comments.iter() {
            if area.contains(comment.position.into()) {
                items.push(ItemKind::Comment.path_in(self.path, name));
            }
        }
        items
    }

    /// Whether the machine starts in a state. A machine that names no start state starts in its first.
    pub(super) fn starts_in(&self, state: &str) -> bool {
        let start = self.scope.start;
        start == state || (start.is_empty() && self.scope.states.position(state) == Some(0))
    }
}
