//! A game's own numbers, switches and curves. The simulation never reads them: the game does, by name.

use feelwright_math::lerp;
use feelwright_params::{Param, Span};

use super::Scene;

/// A value that the game's own code reads.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum GameValue {
    /// A number, such as the damage of a sword.
    Number(GameNumber),
    /// Something that is on or off, such as friendly fire.
    Switch(GameSwitch),
    /// A number that depends on another, such as the size of a wave of enemies by its number.
    Curve(GameCurve),
}

/// A number that the game's own code reads.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct GameNumber {
    /// The number that the game reads.
    pub value: f32,
    /// The lowest and the highest value that the game accepts. The slider covers them.
    #[param(default = Span(0.0, 100.0))]
    pub range: Span,
    /// The unit that is shown beside the number.
    pub unit: String,
    /// What the number does in the game.
    pub note: String,
}

/// A switch that the game's own code reads.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct GameSwitch {
    /// Whether the switch is on.
    pub value: bool,
    /// What the switch does in the game.
    pub note: String,
}

/// A curve that the game's own code reads. It is straight between its keys, and level beyond the first and the last.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct GameCurve {
    /// The points that the curve goes through, in any order.
    #[param(default = vec![GameCurveKey::default()])]
    pub keys: Vec<GameCurveKey>,
    /// The lowest and the highest value that the game accepts.
    #[param(default = Span(0.0, 100.0))]
    pub range: Span,
    /// The unit of the curve's values.
    pub unit: String,
    /// What the curve does in the game, and what it is read at.
    pub note: String,
}

/// A point on a game's curve.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct GameCurveKey {
    /// Where along the curve the key is.
    pub at: f32,
    /// The curve's value there.
    pub value: f32,
}

impl GameCurve {
    /// The curve's value at a point. A curve with no keys, which no scene that runs can have, is 0.
    pub fn at(&self, at: f32) -> f32 {
        let by_position = |one: &&GameCurveKey, other: &&GameCurveKey| one.at.total_cmp(&other.at);
        let before = self.keys.iter().filter(|key| key.at <= at).max_by(by_position);
        let after = self.keys.iter().filter(|key| key.at > at).min_by(by_position);

        if let Some((before, after)) = before.zip(after) {
            lerp(before.value, after.value, (at - before.at) / (after.at - before.at))
        } else {
            before.or(after).map_or(0.0, |key| key.value)
        }
    }
}

impl Scene {
    /// The game's own number of that name, or `None` if the scene has no such number.
    pub fn number(&self, name: &str) -> Option<f32> {
        match self.values.get(name)? {
            GameValue::Number(number) => Some(number.value),
            GameValue::Switch(_) | GameValue::Curve(_) => None,
        }
    }

    /// Whether the game's own switch of that name is on, or `None` if the scene has no such switch.
    pub fn switch(&self, name: &str) -> Option<bool> {
        match self.values.get(name)? {
            GameValue::Switch(switch) => Some(switch.value),
            GameValue::Number(_) | GameValue::Curve(_) => None,
        }
    }

    /// The game's own curve of that name, or `None` if the scene has no such curve.
    pub fn curve(&self, name: &str) -> Option<&GameCurve> {
        match self.values.get(name)? {
            GameValue::Curve(curve) => Some(curve),
            GameValue::Number(_) | GameValue::Switch(_) => None,
        }
    }
}
