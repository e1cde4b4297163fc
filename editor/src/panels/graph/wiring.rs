//! The wires of a blend tree, as edits to its state.

use feelwright_params::{ParamPath, Value};
use feelwright_runtime::animation::{Graph, NodeKind, Parameter, Sample, Sample2d, State};

use crate::document::Edit;
use crate::util::with;

/// Where a wire ends.
#[derive(Clone, Debug, PartialEq)]
pub enum Inlet {
    /// The state's own output.
    Output,
    /// One of a node's inputs. On a blend space, the one past the last makes a new sample.
    Node(String, usize),
}

/// Every wire: the node that it comes from, and where it ends.
pub fn wires(state: &State) -> impl Iterator<Item = (&str, Inlet)> {
    let inner = state.nodes.iter().flat_map(|(name, node)| {
        node.kind
            .inputs()
            .into_iter()
            .enumerate()
            .map(move |(input, source)| (source, Inlet::Node(name.to_owned(), input)))
    });
    inner
        .chain([(state.output.as_str(), Inlet::Output)])
        .filter(|(source, _)| state.nodes.get(source).is_some())
}

/// Plugs a node into an inlet, or with none unplugs it. `path` is the state's.
pub fn plug(graph: &Graph, state: &State, path: &ParamPath, inlet: &Inlet, source: Option<&str>) -> Option<Edit> {
    let wire = source.unwrap_or_default().to_owned();
    let Inlet::Node(node, input) = inlet else {
        return Some(Edit::Set(path.child("output"), Value::Text(wire)));
    };
    let mut kind = state.nodes.get(node)?.kind.clone();
    let is_new = *input == kind.inputs().len();
    match (&mut kind, source) {
        (NodeKind::Space1d { parameter, samples }, Some(_)) if is_new => {
            samples.push(with!(Sample {
                node: wire,
                at: next_place(graph.parameters.get(parameter), samples)
            }));
        }
        (NodeKind::Space2d { samples, .. }, Some(_)) if is_new => {
            let ring = [
                [0.0, 1.0],
                [0.0, -1.0],
                [1.0, 0.0],
                [-1.0, 0.0],
                [1.0, 1.0],
                [-1.0, 1.0],
                [1.0, -1.0],
                [-1.0, -1.0],
            ];
            let mut places =
                (0..u8::MAX).flat_map(|size| ring.map(|at: [f32; 2]| at.map(|it| it * f32::from(size) + 0.0)));
            let at = places.find(|at| samples.iter().all(|sample| sample.at != *at))?;
            samples.push(with!(Sample2d { node: wire, at: at }));
        }
        _ if is_new => return None,
        (NodeKind::Space1d { samples, .. }, None) => _ = samples.remove(*input),
        (NodeKind::Space2d { samples, .. }, None) => _ = samples.remove(*input),
        (other, _) => *other.inputs_mut().into_iter().nth(*input)? = wire,
    }
    Some(Edit::set(path.join(["nodes", node, "kind"]), &kind))
}

/// The low end of the parameter's slider, its middle, its high end, and on at that pace.
fn next_place(parameter: Option<&Parameter>, samples: &[Sample]) -> f32 {
    let (low, high) = match parameter {
        Some(Parameter::Float { min, max, .. }) if min < max => (*min, *max),
        _ => (0.0, 1.0),
    };
    samples
        .iter()
        .map(|sample| sample.at)
        .reduce(f32::max)
        .map_or(low, |last| last + (high - low) / 2.0)
}
