//! An emitter's three curves over life, and the ready-made shapes that each can take.

use feelwright_runtime::particles::{ColorKey, Emitter, Key, SmoothCurves};

use super::curve_key::round_to_hundredths;
use crate::document::key;

/// One of an emitter's curves, whose keys are of type `K`.
pub struct Curve<K: 'static> {
    /// The word that the labels of the curve's controls begin with.
    pub noun: &'static str,
    /// The emitter's field that holds the keys.
    pub field: &'static str,
    /// The field of [`SmoothCurves`] that makes this curve smooth.
    pub smooth_field: &'static str,
    pub keys_of: fn(&Emitter) -> &[K],
    pub is_smooth: fn(&Emitter) -> bool,
    /// Gives a key that lies on the emitter's curve at an age.
    pub sample: fn(&Emitter, f32) -> K,
    /// Gives the ready-made shapes that suit an emitter.
    pub presets: fn(&Emitter) -> Vec<CurvePreset<K>>,
}

/// A ready-made shape for a curve.
pub struct CurvePreset<K> {
    pub name: &'static str,
    pub keys: Vec<K>,
}

pub const COLOR: Curve<ColorKey> = Curve {
    noun: "Colour",
    field: key!(Emitter.color_over_life),
    smooth_field: key!(SmoothCurves.color),
    keys_of: |emitter| &emitter.color_over_life,
    is_smooth: |emitter| emitter.smooth.color,
    sample: |emitter, age| ColorKey::new(age, emitter.color_at(age)),
    presets: color_presets,
};

pub const SIZE: Curve<Key> = Curve {
    noun: "Size",
    field: key!(Emitter.size_over_life),
    smooth_field: key!(SmoothCurves.size),
    keys_of: |emitter| &emitter.size_over_life,
    is_smooth: |emitter| emitter.smooth.size,
    sample: |emitter, age| Key::new(age, emitter.size_at(age)),
    presets: factor_presets,
};

pub const SPEED: Curve<Key> = Curve {
    noun: "Speed",
    field: key!(Emitter.speed_over_life),
    smooth_field: key!(SmoothCurves.speed),
    keys_of: |emitter| &emitter.speed_over_life,
    is_smooth: |emitter| emitter.smooth.speed,
    sample: |emitter, age| Key::new(age, emitter.speed_at(age)),
    presets: factor_presets,
};

fn factor_presets(_: &Emitter) -> Vec<CurvePreset<Key>> {
    let preset = |name, points: &[(f32, f32)]| CurvePreset {
        name,
        keys: points.iter().map(|&(age, factor)| Key::new(age, factor)).collect(),
    };
    vec![
        preset("Constant", &[]),
        preset("Rise", &[(0.0, 0.0), (1.0, 1.0)]),
        preset("Rise early", &[(0.0, 0.0), (0.3, 0.75), (1.0, 1.0)]),
        preset("Fall", &[(0.0, 1.0), (1.0, 0.0)]),
        preset("Fall early", &[(0.0, 1.0), (0.3, 0.25), (1.0, 0.0)]),
        preset("Fall late", &[(0.75, 1.0), (1.0, 0.0)]),
        preset("Swell", &[(0.0, 0.0), (0.5, 1.0), (1.0, 0.0)]),
        preset("Pop", &[(0.0, 0.0), (0.1, 1.3), (0.25, 1.0), (1.0, 0.0)]),
    ]
}

fn color_presets(emitter: &Emitter) -> Vec<CurvePreset<ColorKey>> {
    // A fade gives only opacities, and takes the colours that the emitter has at those ages.
    let fade = |name, points: &[(f32, f32)]| {
        let keys = points.iter().map(|&(age, opacity)| {
            let [red, green, blue, _] = emitter.color_at(age).map(round_to_hundredths);
            ColorKey::new(age, [red, green, blue, opacity])
        });
        CurvePreset {
            name,
            keys: keys.collect(),
        }
    };
    let gradient = |name, points: &[(f32, [f32; 4])]| CurvePreset {
        name,
        keys: points.iter().map(|&(age, color)| ColorKey::new(age, color)).collect(),
    };
    vec![
        fade("Fade out", &[(0.0, 1.0), (1.0, 0.0)]),
        fade("Fade in and out", &[(0.0, 0.0), (0.2, 1.0), (1.0, 0.0)]),
        fade("Flash", &[(0.0, 1.0), (0.25, 0.25), (1.0, 0.0)]),
        gradient(
            "Flame",
            &[
                (0.0, [1.0, 0.9, 0.6, 1.0]),
                (0.4, [1.0, 0.45, 0.1, 0.9]),
                (1.0, [0.5, 0.08, 0.02, 0.0]),
            ],
        ),
        gradient(
            "Soot",
            &[
                (0.0, [0.2, 0.2, 0.2, 0.0]),
                (0.15, [0.25, 0.25, 0.25, 0.7]),
                (1.0, [0.5, 0.5, 0.5, 0.0]),
            ],
        ),
        gradient(
            "Magic",
            &[
                (0.0, [0.7, 0.95, 1.0, 1.0]),
                (0.5, [0.3, 0.5, 1.0, 0.8]),
                (1.0, [0.6, 0.2, 1.0, 0.0]),
            ],
        ),
    ]
}
