//! The new items that can be added to an animation graph, and where on its canvas they go.

use feelwright_params::{Named, Param, ParamPath, Value};
use feelwright_runtime::animation::{
    BoneMask, ClipFile, ClipSettings, Comment, Layer, Node, NodeKind, Parameter, State,
};

use super::new_item::{NewItem, variants};
use crate::document::{ItemKind, Project, key, templates};
use crate::util::with;

// The search for room on the canvas, in points. All were chosen by trial.
/// The columns for a new node. A blend tree flows from left to right, so they are left of its output.
const NODE_COLUMNS: &[f32] = &[-500.0, -750.0];
/// The columns for any other new item.
const STATE_COLUMNS: &[f32] = &[0.0, 280.0, -280.0];
const ROW_STEP: f32 = 20.0;
/// Two items are clear of each other if they are this far apart across, or else down.
const CLEARANCE_X: f32 = 200.0;
const CLEARANCE_Y: f32 = 80.0;

pub fn comment(position: [f32; 2]) -> NewItem {
    let comment = with!(Comment { position: position });
    NewItem::new("Comment", "Comment", &comment).in_list_of(ItemKind::Comment)
}

pub fn layer() -> NewItem {
    let layer = with!(Layer {
        states: one_empty_state()
    });
    NewItem::new("New layer", "layer", &layer)
}

pub fn mask() -> NewItem {
    NewItem::new("New mask", "mask", &BoneMask::default())
}

pub fn clip_file() -> NewItem {
    NewItem::new("New clip file", "clips", &ClipFile::default())
}

/// A parameter of each type.
pub fn parameters() -> Vec<NewItem> {
    variants::<Parameter>()
        .iter()
        .map(|(label, parameter)| NewItem::new(label, &label.to_lowercase(), parameter))
        .collect()
}

/// For each of a character's clips, a new clip that is cut from it.
pub fn clip_cuts(project: &Project, character: &str) -> Vec<NewItem> {
    let mut items = Vec::new();
    for clip in project.clips(character) {
        let cut = with!(ClipSettings {
            source: clip.to_owned()
        });
        items.push(NewItem::new(&format!("A cut of {clip}"), &format!("{clip} cut"), &cut));
    }
    items
}

/// What a state machine can hold: an empty state, a nested machine, a comment, and a state for each clip.
pub fn states(project: &Project, character: &str, position: [f32; 2]) -> Vec<NewItem> {
    let empty_state = with!(State { position: position });
    let machine = with!(State {
        position: position,
        states: one_empty_state(),
    });

    let mut items = vec![
        NewItem::new("Empty state", "Empty", &empty_state),
        NewItem::new("State machine", "Machine", &machine),
        comment(position),
    ];
    for clip in project.clips(character) {
        let state = templates::clip_state(clip, position);
        items.push(NewItem::new(&format!("Play {clip}"), clip, &state));
    }
    items
}

/// The states that a new state machine starts with.
fn one_empty_state() -> Named<State> {
    [("Empty", State::default())].into_iter().collect()
}

/// What a blend tree can hold: each kind of node that has inputs, a comment, and a node for each clip.
pub fn nodes(project: &Project, character: &str, position: [f32; 2]) -> Vec<NewItem> {
    // Blends start out driven by the graph's first float parameters.
    let floats = float_parameters(project, character);
    let first_float = floats.first().copied().unwrap_or_default();
    let second_float = floats.get(1).copied().unwrap_or(first_float);

    let mut items = Vec::new();
    for (variant_label, mut kind) in variants::<NodeKind>() {
        let mut label = variant_label.as_str();
        match &mut kind {
            // Clip nodes come last, one for each clip.
            NodeKind::Clip { .. } => continue,
            NodeKind::Blend { parameter, .. } => *parameter = first_float.to_owned(),
            NodeKind::Space1d { parameter, .. } => {
                label = "Blend space 1D";
                *parameter = first_float.to_owned();
            }
            NodeKind::Space2d { x, y, .. } => {
                label = "Blend space 2D";
                *x = first_float.to_owned();
                *y = second_float.to_owned();
            }
            NodeKind::Additive { .. } | NodeKind::Mask { .. } | NodeKind::Speed { .. } => {}
            _ => {}
        }

        let node = with!(Node {
            position: position,
            kind: kind,
        });
        items.push(NewItem::new(label, label, &node));
    }

    items.push(comment(position));
    for clip in project.clips(character) {
        let node = templates::clip_node(clip, position);
        items.push(NewItem::new(&format!("Play {clip}"), clip, &node));
    }
    items
}

/// The names of the float parameters of a character's graph.
fn float_parameters<'a>(project: &'a Project, character: &str) -> Vec<&'a str> {
    let Some(character) = project.scene().characters.get(character) else {
        return Vec::new();
    };
    let parameters = character.graph.parameters.iter();
    parameters
        .filter(|(_, parameter)| matches!(parameter, Parameter::Float { .. }))
        .map(|(name, _)| name)
        .collect()
}

/// The highest position on the canvas that is clear of the other entries of a list, or else the origin.
pub fn free_position(project: &Project, list: &ParamPath) -> [f32; 2] {
    let Some(Value::Named(entries)) = project.value(list) else {
        return [0.0; 2];
    };

    // States, nodes and comments all keep their position under the same key.
    let occupied: Vec<[f32; 2]> = entries
        .iter()
        .filter_map(|(_, entry)| Param::from_value(entry.child(key!(State.position))?))
        .collect();
    let columns = if ItemKind::listed_in(list) == ItemKind::Node {
        NODE_COLUMNS
    } else {
        STATE_COLUMNS
    };

    for row in 0..u8::MAX {
        for &x in columns {
            let position = [x, f32::from(row) * ROW_STEP];
            if occupied.iter().all(|other| are_clear(*other, position)) {
                return position;
            }
        }
    }
    [0.0; 2]
}

fn are_clear(first: [f32; 2], second: [f32; 2]) -> bool {
    (first[0] - second[0]).abs() > CLEARANCE_X || (first[1] - second[1]).abs() >= CLEARANCE_Y
}
