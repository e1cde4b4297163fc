//! Automatic layout of a canvas.
//!
//! A blend tree is laid out here: it runs leftwards from its output, with a column for each distance from that.

use feelwright_params::ParamPath;
use feelwright_runtime::animation::{Node, State};

use super::Subject;
use super::blend_tree::ROW_HEIGHT;
use super::state_machine::{self, OpenMachine};
use crate::document::{Change, Edit, ItemKind, key};

// These distances are in points, and were chosen by trial.

const NODE_COLUMN_SPACING: f32 = 250.0;
/// The room for a node that has no inputs, with the gap below it.
const LEAF_NODE_HEIGHT: f32 = 62.0;

/// A directed edge that leads away from the root.
struct Link<'a> {
    from: &'a str,
    to: &'a str,
}

/// The change that lays out the blend tree or the state machine at a path, for a pane whose width is `aspect` times its
/// height.
pub fn arrange(subject: &Subject, path: &ParamPath, aspect: f32) -> Change {
    let edits = if let Some(state) = subject.blend_tree_at(path) {
        arrange_blend_tree(state, path)
    } else if let Some(scope) = subject.machine_at(path) {
        state_machine::arrange(&OpenMachine { subject, path, scope }, aspect)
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
    let columns = assign_columns(&names, &state.output, &links);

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

/// Sorts names into columns by their longest paths from the root, so that all wires run one way. No column is empty.
fn assign_columns<'a>(names: &[&'a str], root: &str, links: &[Link]) -> Vec<Vec<&'a str>> {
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
                if !next_column.contains(&neighbour) {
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
