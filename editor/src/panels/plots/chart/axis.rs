//! An axis of a chart: its scale, its grid lines and their labels.
//!
//! egui_plot has only linear axes. A *value* is what was measured, and a *coordinate* is what egui_plot is given: the
//! value itself on a linear axis, and its logarithm on a logarithmic one.

use egui_plot::{GridInput, GridMark};

/// An axis never gets more grid lines than this, whatever bounds the data give it.
const MAX_GRID_MARKS: usize = 100;

#[derive(Clone, Copy)]
pub struct Axis {
    name: &'static str,
    unit: &'static str,
    scale: Scale,
    /// The least distance between grid lines, in coordinates.
    min_grid_step: f64,
}

#[derive(Clone, Copy)]
enum Scale {
    Linear,
    Logarithmic {
        /// Smaller values, such as zero, are drawn as this one.
        floor: f64,
    },
}

impl Axis {
    pub const TIME: Self = Self::linear("Time", "s");

    pub const fn linear(name: &'static str, unit: &'static str) -> Self {
        Self {
            name,
            unit,
            scale: Scale::Linear,
            min_grid_step: 0.0,
        }
    }

    /// A linear axis for counts, with grid lines at whole numbers only.
    pub const fn counting(name: &'static str) -> Self {
        Self {
            min_grid_step: 1.0,
            ..Self::linear(name, "")
        }
    }

    /// An axis with grid lines at powers of ten. Values below `floor` are drawn at `floor`.
    pub const fn logarithmic(name: &'static str, unit: &'static str, floor: f64) -> Self {
        Self {
            name,
            unit,
            scale: Scale::Logarithmic { floor },
            min_grid_step: 1.0,
        }
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    pub(super) fn is_logarithmic(self) -> bool {
        matches!(self.scale, Scale::Logarithmic { .. })
    }

    pub(super) fn coordinate_of(self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear => value,
            Scale::Logarithmic { floor } => value.max(floor).log10(),
        }
    }

    fn value_at(self, coordinate: f64) -> f64 {
        match self.scale {
            Scale::Linear => coordinate,
            Scale::Logarithmic { .. } => 10_f64.powf(coordinate),
        }
    }

    /// The value at a coordinate as text, to four significant figures and with its unit.
    pub(super) fn label_at(self, coordinate: f64) -> String {
        // Scientific notation rounds to significant figures, and parsing it again drops the trailing zeros.
        let rounded = format!("{:.3e}", self.value_at(coordinate));
        let value: f32 = rounded.parse().unwrap_or_default();

        let number = match value.abs() {
            size if size > 0.0 && size < 1e-3 => format!("{value:e}"),
            1e6.. => format!("{}M", value / 1e6),
            1e4.. => format!("{}k", value / 1e3),
            _ => value.to_string(),
        };
        format!("{number} {}", self.unit).trim_end().to_owned()
    }

    /// Grid lines at round numbers, at least `spacing` times as far apart as the closest that egui_plot would draw.
    pub(super) fn grid_marks(self, input: GridInput, spacing: f64) -> Vec<GridMark> {
        // Round the step up to 1, 2, 5 or 10 times a power of ten.
        let least_step = (input.base_step_size * spacing).max(self.min_grid_step);
        let power = 10_f64.powf(least_step.log10().floor());
        let digit = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= least_step);
        let step_size = digit.unwrap_or(10.0) * power;

        // Mark each multiple of the step that is in view.
        let (low, high) = input.bounds;
        let multiples = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
        let mark = |multiple: i64| GridMark {
            value: multiple as f64 * step_size,
            step_size,
        };
        multiples.take(MAX_GRID_MARKS).map(mark).collect()
    }

    /// The heading of this axis's column in an exported table.
    pub(super) fn heading(self) -> String {
        if self.unit.is_empty() {
            self.name.to_owned()
        } else {
            format!("{} ({})", self.name, self.unit)
        }
    }
}
