//! Blend spaces: the weight of each sample at a point that one or two parameters give.
//!
//! A grid uses bilinear interpolation, clamped at its edges. A 1D blend space is a grid of one row, and a blend node is
//! that row with samples at 0 and 1. Between neighbouring columns at `x₀` and `x₁`, and likewise for rows:
//!
//! ```text
//! s = (x − x₀) / (x₁ − x₀)      the columns weigh 1 − s and s, and a sample weighs its column times its row
//! ```
//!
//! A freeform space uses gradient band interpolation in Cartesian coordinates. For a point `p` and samples at `pᵢ`:
//!
//! ```text
//! hᵢ = min over j ≠ i of  1 − (p − pᵢ)·(pⱼ − pᵢ) / |pⱼ − pᵢ|²,   clamped to [0, 1]
//! wᵢ = hᵢ / Σ h
//! ```
//!
//! Each term is a band that falls from 1 at sample `i` to 0 at sample `j`. So a sample has all of the weight at its own
//! position and none past any other sample, and no triangulation is needed.

use crate::machine::{NodeId, ParameterId};

/// The most samples in a blend space. Freeform weights take quadratic time, and are kept in an array on the stack.
const MAX_SAMPLES: usize = 64;

/// A freeform space clamps its parameters to this. So far out only the direction matters, and further out the dot
/// products could overflow.
const MAX_COORDINATE: f32 = 1e12;

/// An input node, and the parameter values at which it has all of the weight.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlendSample {
    pub position: [f32; 2],
    pub node: NodeId,
}

#[derive(Debug)]
pub(super) struct BlendSpace {
    /// The parameters that give x and y. A 1D space has the same one twice.
    parameters: [ParameterId; 2],
    /// The samples, sorted by y and then by x, which for a grid is row by row.
    samples: Vec<BlendSample>,
    layout: Layout,
}

#[derive(Debug)]
enum Layout {
    /// The x of each column and the y of each row, in increasing order.
    Grid {
        columns: Vec<f32>,
        rows: Vec<f32>,
    },
    Freeform,
}

impl BlendSpace {
    /// A space whose samples may be anywhere. The error says what is wrong with them.
    pub fn freeform(parameters: [ParameterId; 2], samples: Vec<BlendSample>) -> Result<Self, String> {
        Ok(Self {
            parameters,
            samples: sort_and_check(samples)?,
            layout: Layout::Freeform,
        })
    }

    /// A space whose samples must fill whole rows and columns. The error says what is wrong with them.
    pub fn grid(parameters: [ParameterId; 2], samples: Vec<BlendSample>) -> Result<Self, String> {
        let samples = sort_and_check(samples)?;
        let columns = distinct_coordinates(&samples, 0);
        let rows = distinct_coordinates(&samples, 1);

        // Every crossing of a row and a column needs a sample, so that it can be found by its index.
        for &y in &rows {
            for &x in &columns {
                if samples.iter().all(|sample| sample.position != [x, y]) {
                    return Err(format!(
                        "the grid has no sample at ({x}, {y}); add one, or make the spread free"
                    ));
                }
            }
        }

        Ok(Self {
            parameters,
            samples,
            layout: Layout::Grid { columns, rows },
        })
    }

    /// A 1D space, with each of `inputs` at the matching one of `positions`.
    pub fn line(
        parameter: ParameterId,
        positions: impl IntoIterator<Item = f32>,
        inputs: Vec<NodeId>,
    ) -> Result<Self, String> {
        let sample = |(x, node)| BlendSample {
            position: [x, 0.0],
            node,
        };
        Self::grid([parameter; 2], positions.into_iter().zip(inputs).map(sample).collect())
    }

    pub fn inputs(&self) -> Vec<NodeId> {
        self.samples.iter().map(|sample| sample.node).collect()
    }

    /// The most inputs that can have weight at once.
    pub fn max_active_inputs(&self) -> usize {
        match &self.layout {
            // Two columns, in each of up to two rows.
            Layout::Grid { rows, .. } => 2 * rows.len().min(2),
            Layout::Freeform => self.samples.len(),
        }
    }

    /// Calls `visit` with each input that has weight, and that weight. The weights add up to 1.
    pub fn visit_inputs(&self, parameters: &[f32], visit: &mut dyn FnMut(NodeId, f32)) {
        let point @ [x, y] = self.parameters.map(|parameter| parameters[parameter.index()]);
        match &self.layout {
            Layout::Grid { columns, rows } => {
                // Visit the four corners of the cell. On an edge, or in a single row, some of them have no weight.
                let near_columns = neighbours(columns, x);
                for row in neighbours(rows, y) {
                    for column in near_columns {
                        let weight = column.weight * row.weight;
                        if weight > 0.0 {
                            visit(self.samples[row.index * columns.len() + column.index].node, weight);
                        }
                    }
                }
            }
            Layout::Freeform => visit_gradient_bands(&self.samples, point, visit),
        }
    }
}

/// Sorts samples by y and then by x, and checks that there are some, not too many, and no two at one position.
fn sort_and_check(mut samples: Vec<BlendSample>) -> Result<Vec<BlendSample>, String> {
    // Adding 0 turns -0 into 0, which `total_cmp` would otherwise put in a row of its own.
    samples.sort_by(|one, other| {
        let by_row = (one.position[1] + 0.0).total_cmp(&(other.position[1] + 0.0));
        by_row.then(one.position[0].total_cmp(&other.position[0]))
    });

    // Two samples at one position have no direction between them, and sorting has made them neighbours.
    if let Some(pair) = samples.windows(2).find(|pair| pair[0].position == pair[1].position) {
        let position @ [x, y] = pair[0].position;
        let shown = if y == 0.0 {
            x.to_string()
        } else {
            format!("{position:?}")
        };
        return Err(format!("two samples are at {shown}; move one"));
    }
    if samples.is_empty() {
        return Err("this blend space has no samples; wire a node to it".to_owned());
    }
    if samples.len() > MAX_SAMPLES {
        return Err(format!("a blend space can have at most {MAX_SAMPLES} samples"));
    }

    Ok(samples)
}

/// The different values that the samples have on one axis, in increasing order.
fn distinct_coordinates(samples: &[BlendSample], axis: usize) -> Vec<f32> {
    let mut coordinates: Vec<_> = samples.iter().map(|sample| sample.position[axis]).collect();
    coordinates.sort_by(f32::total_cmp);
    coordinates.dedup();
    coordinates
}

/// A row or a column of a grid, with its share of the weight.
#[derive(Clone, Copy)]
struct Neighbour {
    index: usize,
    weight: f32,
}

/// The sorted coordinates on either side of a value. Beyond either end, both are the nearest and the first weighs 1.
fn neighbours(coordinates: &[f32], value: f32) -> [Neighbour; 2] {
    let next = coordinates.partition_point(|coordinate| *coordinate <= value);
    let low = next.saturating_sub(1);
    let high = next.min(coordinates.len() - 1);

    let fraction = if high > low {
        (value - coordinates[low]) / (coordinates[high] - coordinates[low])
    } else {
        0.0
    };
    [
        Neighbour {
            index: low,
            weight: 1.0 - fraction,
        },
        Neighbour {
            index: high,
            weight: fraction,
        },
    ]
}

fn visit_gradient_bands(samples: &[BlendSample], point: [f32; 2], visit: &mut dyn FnMut(NodeId, f32)) {
    let point = point.map(|coordinate| coordinate.clamp(-MAX_COORDINATE, MAX_COORDINATE));

    // A sample's influence is the least of its bands towards all the others.
    let mut influences = [0.0; MAX_SAMPLES];
    for (influence, sample) in influences.iter_mut().zip(samples) {
        let others = samples.iter().filter(|other| other.position != sample.position);
        let bands = others.map(|other| gradient_band(sample.position, other.position, point));
        *influence = bands.fold(1.0, f32::min).max(0.0);
    }

    // Normalise. The sample nearest to the point always has some influence, so the total is above 0.
    let total: f32 = influences.iter().sum();
    for (sample, influence) in samples.iter().zip(influences) {
        let weight = influence / total;
        if weight > 0.0 {
            visit(sample.node, weight);
        }
    }
}

/// Projects `point` onto the line through two samples, giving 1 at `own` and 0 at `other`.
fn gradient_band(own: [f32; 2], other: [f32; 2], point: [f32; 2]) -> f32 {
    let dot = |[ax, ay]: [f32; 2], [bx, by]: [f32; 2]| ax * bx + ay * by;
    let to_other = [other[0] - own[0], other[1] - own[1]];
    let to_point = [point[0] - own[0], point[1] - own[1]];
    1.0 - dot(to_other, to_point) / dot(to_other, to_other)
}
