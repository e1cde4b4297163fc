//! Which boxes and arrows stand out, and which fade, for the selection, the pointer and the search.

use feelwright_params::ParamPath;

use super::drawing::Drawing;
use super::open_machine::OpenMachine;
use crate::document::ItemKind;
use crate::ui::Selection;

/// The opacity of what has faded. A faded name can still be read.
pub const FADED_BOX_OPACITY: f32 = 0.38;
pub const FADED_ARROW_OPACITY: f32 = 0.16;

/// How a box is drawn, from the least prominent to the most.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum BoxEmphasis {
    Faded,
    Plain,
    /// It is joined to what has the focus.
    Neighbour,
    Match,
    Focused,
}

/// How an arrow is drawn, from the least prominent to the most.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum ArrowEmphasis {
    Faded,
    Plain,
    /// It enters a state that has the focus.
    Incoming,
    /// It leaves a state that has the focus.
    Outgoing,
    Selected,
}

/// The emphasis of each box and of each arrow of a drawing.
pub struct Focus {
    pub boxes: Vec<BoxEmphasis>,
    pub arrows: Vec<ArrowEmphasis>,
}

impl Focus {
    /// The focus is on what is selected in the machine, or failing that on the hovered box.
    pub fn new(
        machine: &OpenMachine,
        drawing: &Drawing,
        selection: &Selection,
        hovered_box: Option<usize>,
        matches: &[ParamPath],
    ) -> Self {
        let mut boxes = vec![BoxEmphasis::Faded; drawing.endpoints.len()];
        let mut arrows = vec![ArrowEmphasis::Faded; drawing.arrows.len()];
        for number in matches.iter().filter_map(|path| machine.box_number_at(path)) {
            boxes[number] = BoxEmphasis::Match;
        }

        // Find what has the focus.
        let transitions = ItemKind::Transition.slot_in(machine.path);
        for path in selection.all() {
            if let Some(number) = machine.box_number_at(path) {
                boxes[number] = BoxEmphasis::Focused;
            } else if path.parent() == transitions {
                for (emphasis, arrow) in arrows.iter_mut().zip(&drawing.arrows) {
                    if arrow.name == path.name() {
                        *emphasis = ArrowEmphasis::Selected;
                    }
                }
            }
        }
        let has_selection = boxes.contains(&BoxEmphasis::Focused) || arrows.contains(&ArrowEmphasis::Selected);
        if !has_selection && let Some(number) = hovered_box {
            boxes[number] = BoxEmphasis::Focused;
        }

        // Its arrows stand out, with the boxes at their other ends.
        for (emphasis, arrow) in arrows.iter_mut().zip(&drawing.arrows) {
            let link = arrow.link;
            if boxes[link.source] == BoxEmphasis::Focused {
                *emphasis = ArrowEmphasis::Outgoing.max(*emphasis);
            } else if boxes[link.target] == BoxEmphasis::Focused {
                *emphasis = ArrowEmphasis::Incoming.max(*emphasis);
            }
            if *emphasis != ArrowEmphasis::Faded {
                for end in [link.source, link.target] {
                    boxes[end] = BoxEmphasis::Neighbour.max(boxes[end]);
                }
            }
        }

        // With nothing to stand out, nothing fades.
        if boxes.iter().all(|emphasis| *emphasis == BoxEmphasis::Faded) {
            boxes.fill(BoxEmphasis::Plain);
            arrows.fill(ArrowEmphasis::Plain);
        }
        Self { boxes, arrows }
    }
}
