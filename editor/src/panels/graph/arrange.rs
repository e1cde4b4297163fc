//! Automatic layout: columns by distance from where a canvas starts.

use feelwright_params::ParamPath;

use super::Subject;
use crate::document::{Change, Edit};

/// Each name's column: the fewest links from `first`, or with `longest` the most. What is not reached comes last.
fn columns<'a>(names: &[&'a str], first: &str, links: &[(&str, &str)], longest: bool) -> Vec<Vec<&'a str>> {
    let mut columns = vec![names.iter().copied().filter(|name| *name == first).collect::<Vec<_>>()];
    while let Some(last) = columns
        .last()
        .filter(|last| !last.is_empty() && columns.len() <= names.len())
    {
        let mut next = Vec::new();
        for to in last
            .iter()
            .flat_map(|name| links.iter().filter(move |(from, _)| from == name))
            .filter_map(|(_, to)| names.iter().find(|it| *it == to))
        {
            if !next.contains(to) && (longest || !columns.iter().flatten().any(|it| it == to)) {
                next.push(*to);
            }
        }
        columns
            .iter_mut()
            .for_each(|column| column.retain(|name| !next.contains(name)));
        columns.push(next);
    }
    columns.push(
        names
            .iter()
            .copied()
            .filter(|name| !columns.iter().flatten().any(|it| it == name))
            .collect(),
    );
    columns.retain(|column| !column.is_empty());
    columns
}

pub fn arrangement(subject: &Subject, open: &ParamPath) -> Change {
    let mut edits = Vec::new();
    let mut place = |list: &str, columns: Vec<Vec<&str>>, x: &dyn Fn(f32) -> f32, height: &dyn Fn(&str) -> f32| {
        for (column, names) in (0_u16..).zip(columns) {
            let mut y = height(names[0]) / 2.0 - names.iter().map(|name| height(name)).sum::<f32>() / 2.0;
            for name in names {
                edits.push(Edit::set(
                    open.join([list, name, "position"]),
                    &[x(column.into()), y.round()],
                ));
                y += height(name);
            }
        }
    };
    if let Some(state) = subject
        .graph
        .state(subject.within(open))
        .filter(|state| state.states.is_empty())
    {
        let links: Vec<_> = state
            .nodes
            .iter()
            .flat_map(|(name, node)| node.kind.inputs().into_iter().map(move |input| (name, input)))
            .collect();
        let height = |name: &str| {
            62.0 + state
                .nodes
                .get(name)
                .map(|node| node.kind.inputs().len())
                .filter(|it| *it > 0)
                .map_or(0.0, |it| 18.0 * (it + 1) as f32)
        };
        place(
            "nodes",
            columns(&state.nodes.names().collect::<Vec<_>>(), &state.output, &links, true),
            &|column| -250.0 * (column + 1.0),
            &height,
        );
    } else if let Some(scope) = subject.graph.scope_at(subject.within(open)) {
        let names: Vec<_> = scope.states.names().collect();
        let start = Some(scope.start)
            .filter(|it| !it.is_empty())
            .or(names.first().copied())
            .unwrap_or_default();
        let links: Vec<_> = scope
            .transitions
            .values()
            .map(|it| (if it.from_any { start } else { &it.source }, it.target.as_str()))
            .collect();
        place(
            "states",
            columns(&names, start, &links, false),
            &|column| 300.0 * column,
            &|_| 100.0,
        );
        edits.push(Edit::set(open.child("any_position"), &[0.0, -120.0]));
    }
    Change {
        label: "Arrange".to_owned(),
        edits,
    }
}
