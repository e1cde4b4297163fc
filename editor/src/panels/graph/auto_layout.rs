//! Automatic layout of a canvas: a layered drawing, with a column for each distance from a root.
//!
//! A state machine runs rightwards from its start state, and a blend tree leftwards from its output. Within a column,
//! items keep the order in which they were reached. Nothing is done to lessen crossings.

use feelwright_params::ParamPath;
use feelwright_runtime::animation::{Graph, Node, Scope, State};

use super::Subject;
use super::blend_tree::ROW_HEIGHT;
use crate::document::{Change, Edit, ItemKind, key};

// These distances are in points, and were chosen by trial.

/// The distance between columns of states, which leaves room for the captions of the arrows.
const STATE_COLUMN_SPACING: f32 = 300.0;
const STATE_ROW_SPACING: f32 = 100.0;
/// The "Any state" box goes above the start state.
const ANY_STATE_POSITION: [f32; 2] = [0.0, -120.0];
const NODE_COLUMN_SPACING: f32 = 250.0;
/// The room for a node that has no inputs, with the gap below it.
const LEAF_NODE_HEIGHT: f32 = 62.0;

/// A directed edge that leads away from the root.
struct Link<'a> {
    from: &'a str,
    to: &'a str,
}

/// Which path from the root decides an item's column, where there are several.
#[derive(Clone, Copy, PartialEq)]
enum Layering {
    /// This suits a state machine, which has cycles.
    ShortestPath,
    /// This puts a blend node beyond every node that it feeds, so that all wires run one way.
    LongestPath,
}

/// The change that lays out the blend tree or the state machine at a path.
pub fn arrange(subject: &Subject, path: &ParamPath) -> Change {
    let edits = if let Some(state) = subject.blend_tree_at(path) {
        arrange_blend_tree(state, path)
    } else if let Some(scope) = subject.machine_at(path) {
        arrange_state_machine(scope, path)
    } else {
        Vec::new()
    };

    Change {
        label: "Arrange".to_owned(),
        edits,
    }
}

fn arrange_blend_tree(state: &State, state_path: &ParamPath) -> Vec<Edit> {
    let names: Vec<_> = state.nodes.names().collect();
    let mut links = Vec::new();
    for (name, node) in state.nodes.iter() {
        for input in node.kind.inputs() {
            links.push(Link { from: name, to: input });
        }
    }
    let columns = assign_columns(&names, &state.output, &links, Layering::LongestPath);

    // A node that has inputs gets a row for each, and one more for a blend space's "New sample".
    let height = |name: &str| {
        let input_count = state.nodes.get(name).map_or(0, |node| node.kind.inputs().len());
        let rows = if input_count > 0 { input_count + 1 } else { 0 };
        LEAF_NODE_HEIGHT + ROW_HEIGHT * rows as f32
    };

    // The output box is at the origin, so the first column is one step to its left.
    let mut edits = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let x = -NODE_COLUMN_SPACING * (index as f32 + 1.0);
        for (name, y) in column.iter().zip(stack(column, height)) {
            let node_path = ItemKind::Node.path_in(state_path, name);
            edits.push(Edit::set(node_path.child(key!(Node.position)), &[x, y]));
        }
    }
    edits
}

fn arrange_state_machine(scope: Scope, machine_path: &ParamPath) -> Vec<Edit> {
    let names: Vec<_> = scope.states.names().collect();
    let start = if scope.start.is_empty() {
        names.first().copied().unwrap_or_default()
    } else {
        scope.start
    };

    // A transition from any state counts as one from the start state.
    let links = scope.transitions.values().map(|transition| Link {
        from: if transition.from_any { start } else { &transition.source },
        to: &transition.target,
    });
    let columns = assign_columns(&names, start, &links.collect::<Vec<_>>(), Layering::ShortestPath);

    let mut edits = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let x = STATE_COLUMN_SPACING * index as f32;
        for (name, y) in column.iter().zip(stack(column, |_| STATE_ROW_SPACING)) {
            let state_path = ItemKind::State.path_in(machine_path, name);
            edits.push(Edit::set(state_path.child(key!(State.position)), &[x, y]));
        }
    }

    let any_state_field = machine_path.child(key!(Graph.any_position));
    edits.push(Edit::set(any_state_field, &ANY_STATE_POSITION));
    edits
}

/// Sorts names into columns by a breadth-first search from the root. No column is empty.
fn assign_columns<'a>(names: &[&'a str], root: &str, links: &[Link], layering: Layering) -> Vec<Vec<&'a str>> {
    let find = |wanted: &str| names.iter().copied().find(|name| *name == wanted);
    let mut columns = vec![Vec::from_iter(find(root))];

    // Longest paths never end if the links have a cycle, so the search stops at a column for each name.
    while columns.len() <= names.len()
        && let Some(frontier) = columns.last()
        && !frontier.is_empty()
    {
        let mut next_column = Vec::new();
        for name in frontier {
            let outgoing = links.iter().filter(|link| link.from == *name);
            for neighbour in outgoing.filter_map(|link| find(link.to)) {
                let belongs_here = layering == Layering::LongestPath || !is_placed(&columns, neighbour);
                if belongs_here && !next_column.contains(&neighbour) {
                    next_column.push(neighbour);
                }
            }
        }

        // What has been reached again by a longer path leaves its earlier column.
        for column in &mut columns {
            column.retain(|name| !next_column.contains(name));
        }
        columns.push(next_column);
    }

    // Whatever the root does not lead to goes in a last column.
    let unreached = names.iter().copied().filter(|name| !is_placed(&columns, name));
    columns.push(unreached.collect());
    columns.retain(|column| !column.is_empty());
    columns
}

fn is_placed(columns: &[Vec<&str>], name: &str) -> bool {
    columns.iter().flatten().any(|placed| *placed == name)
}

/// The y of each item in a column that is not empty, with the items one below another and centred about zero.
fn stack(column: &[&str], height: impl Fn(&str) -> f32) -> Vec<f32> {
    let total_height: f32 = column.iter().map(|name| height(name)).sum();
    let mut y = height(column[0]) / 2.0 - total_height / 2.0;

    let mut positions = Vec::new();
    for name in column {
        positions.push(y.round());
        y += height(name);
    }
    positions
}
