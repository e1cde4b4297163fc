//! References to a graph's parameters: finding one by name and type, and scaling a number by one.

use feelwright_params::unknown_name;

use super::ParameterId;
use crate::{Graph, Parameter};

/// An authored number, such as a weight or a rate, that a parameter may multiply.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScaledParameter {
    pub(super) factor: f32,
    pub(super) parameter: Option<ParameterId>,
}

impl ScaledParameter {
    pub(super) const ONE: Self = Self {
        factor: 1.0,
        parameter: None,
    };

    /// The product, clamped between 0 and `max`.
    #[inline]
    pub fn evaluate(self, parameters: &[f32], max: f32) -> f32 {
        self.product(parameters).clamp(0.0, max)
    }

    #[inline]
    pub fn product(self, parameters: &[f32]) -> f32 {
        self.factor * self.parameter.map_or(1.0, |parameter| parameters[parameter.index()])
    }
}

/// The type of parameter that a reference needs.
#[derive(Clone, Copy)]
pub(crate) enum ParameterType {
    /// A float, or a bool that reads as 0 or 1.
    Number,
    Float,
    Bool,
    Trigger,
}

impl ParameterType {
    fn accepts(self, parameter: &Parameter) -> bool {
        match parameter {
            Parameter::Float { .. } => matches!(self, Self::Number | Self::Float),
            Parameter::Bool { .. } => matches!(self, Self::Number | Self::Bool),
            Parameter::Trigger { .. } => matches!(self, Self::Trigger),
        }
    }

    /// The word for the type in an error message.
    fn name(self) -> &'static str {
        match self {
            Self::Number | Self::Float => "float",
            Self::Bool => "bool",
            Self::Trigger => "trigger",
        }
    }
}

/// Finds a parameter by name. The error says whether it is missing or of another type.
pub(crate) fn find_parameter(graph: &Graph, name: &str, needed: ParameterType) -> Result<ParameterId, String> {
    match graph.parameters.position(name).zip(graph.parameters.get(name)) {
        Some((index, parameter)) if needed.accepts(parameter) => Ok(ParameterId::new(index)),
        Some(_) => Err(format!(
            "this needs a {} parameter, and `{name}` is not one",
            needed.name()
        )),
        None if name.is_empty() => Err("no parameter is chosen; pick one, or add one to the graph".to_owned()),
        None => Err(unknown_name("parameter", name, graph.parameters.names())),
    }
}
