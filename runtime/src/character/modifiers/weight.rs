//! A modifier's weight, and the two ways in which its state follows a value over time.

use feelwright_animation::{Animator, Graph, Input, Parameter};
use feelwright_math::exp;
use feelwright_params::unknown_name;

/// A smoothing time is this many time constants, after which 5% of a difference is left.
const TIME_CONSTANTS: f32 = 3.0;

/// Fails unless a name is empty, or is that of a float or a bool of the graph.
pub(super) fn check_weight_parameter(graph: &Graph, name: &str) -> Result<(), String> {
    match graph.parameters.get(name) {
        _ if name.is_empty() => Ok(()),
        Some(Parameter::Float { .. } | Parameter::Bool { .. }) => Ok(()),
        Some(_) => Err(format!(
            "a weight needs a float or a bool parameter, and `{name}` is neither"
        )),
        None => Err(unknown_name("parameter", name, graph.parameters.names())),
    }
}

/// An authored weight times the parameter that it names, if any, from 0 to 1.
pub(super) fn driven_weight(animator: &Animator, weight: f32, parameter: &str) -> f32 {
    let factor = match animator.get(parameter).filter(|_| !parameter.is_empty()) {
        Some(Input::Float(value)) => value,
        Some(Input::Bool(value)) => f32::from(value),
        Some(_) | None => 1.0,
    };
    (weight * factor).clamp(0.0, 1.0)
}

/// Moves a weight towards another at the speed which covers the way from 0 to 1 in `fade_time`.
pub(super) fn fade(weight: f32, wanted: f32, fade_time: f32, seconds: f32) -> f32 {
    if fade_time <= seconds {
        return wanted;
    }
    let most = seconds / fade_time;
    wanted.clamp(weight - most, weight + most)
}

/// The share of a difference that exponential smoothing closes in some seconds. It is alike at any tick rate.
pub(super) fn catch_up_share(smoothing_time: f32, seconds: f32) -> f32 {
    if smoothing_time <= 0.0 {
        return 1.0;
    }
    1.0 - exp(-TIME_CONSTANTS * seconds / smoothing_time)
}

/// Smoothstep, 3t² − 2t³, which goes from 0 to 1 and starts and ends at rest.
pub(super) fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
