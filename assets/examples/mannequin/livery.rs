//! Which tone goes where, in the bind pose. Only the left half is described.

use glam::{DVec3, dvec2};

use crate::body::LimbSpace;
use crate::math::{ease, square};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    Shell,
    Graphite,
    Accent,
}

impl Tone {
    /// Linear RGBA.
    pub fn colour(self) -> [u8; 4] {
        match self {
            Self::Shell => [168, 161, 151, 255],
            Self::Graphite => [11, 12, 14, 255],
            Self::Accent => [240, 66, 6, 255],
        }
    }
}

/// One smooth border of a patch.
pub struct Bound(Box<dyn Fn(DVec3) -> f64>);

impl Bound {
    /// Roughly the metres by which `point` lies outside the border.
    pub fn outside(&self, point: DVec3) -> f64 {
        self.0(point.with_x(point.x.abs()))
    }
}

/// The skin that lies inside all of some bounds.
pub struct Patch {
    pub tone: Tone,
    pub bounds: Vec<Bound>,
}

impl Patch {
    fn new(tone: Tone) -> Self {
        Self {
            tone,
            bounds: Vec::new(),
        }
    }

    /// Keeps the part where `outside` is negative.
    fn within(mut self, outside: impl Fn(DVec3) -> f64 + 'static) -> Self {
        self.bounds.push(Bound(Box::new(outside)));
        self
    }

    /// Keeps the part where `measure` is between `low` and `high`.
    fn between(self, low: f64, high: f64, measure: impl Fn(DVec3) -> f64 + Copy + 'static) -> Self {
        self.within(move |p| low - measure(p))
            .within(move |p| measure(p) - high)
    }

    pub fn outside(&self, point: DVec3) -> f64 {
        self.bounds
            .iter()
            .map(|bound| bound.outside(point))
            .fold(f64::MIN, f64::max)
    }
}

/// |x| with a rounded tip.
fn vee(p: DVec3, rounding: f64) -> f64 {
    (square(p.x) + square(rounding)).sqrt() - rounding
}

/// Later patches cover earlier ones.
pub fn patches() -> Vec<Patch> {
    let dark = || Patch::new(Tone::Graphite);
    let accent = || Patch::new(Tone::Accent);
    let (arm, elbow, hand) = (LimbSpace::upper_arm(), LimbSpace::elbow(), LimbSpace::hand());
    let front = |p: DVec3| ease(-0.04, 0.08, p.z);

    let waist = dark()
        .within(|p| p.x - 0.22)
        .within(move |p| 1.025 + (0.15 + 0.2 * front(p)) * vee(p, 0.05) - 0.025 * front(p) - p.y)
        .within(move |p| p.y - 1.17 - 0.085 * front(p) * ease(0.15, -0.01, vee(p, 0.02)));

    let flank = dark()
        .within(|p| 0.1 - p.x)
        .within(|p| p.x - 0.22)
        .within(|p| p.y - 1.08)
        .within(|p| p.z - 0.065 * (p.y - 0.55) - 0.010)
        .within(|p| -p.z - 0.06 * (p.y - 0.55) - 0.008)
        .within(|p| 0.52 - p.y);
    let neck = dark()
        .within(|p| 1.503 - 0.30 * p.z + 2.5 * square(p.x) - p.y)
        .within(|p| p.y - 1.602 + 0.55 * p.z);
    let shoulder = dark()
        .within(|p| 1.28 - p.y)
        .between(0.0, 0.018, |p| p.x - 0.157 + 0.22 * (p.y - 1.46));
    let visor = dark().within(|p| {
        let height = 1.682 + 0.20 * (0.1 - p.z);
        let half_height = 0.036 - 0.19 * (0.1 - p.z).min(0.15);
        let round_end = (0.02 - p.z).max(0.0);
        dvec2(p.y - height, round_end).length() - half_height
    });
    let elbow_band = dark()
        .within(|p| 0.27 - p.x)
        .between(-0.022, 0.022, move |p| elbow.local(p).y);
    let glove = dark().within(|p| 0.4 - p.x).within(move |p| hand.local(p).y - 0.012);
    let knee = dark()
        .within(|p| 0.478 - 0.22 * p.z - p.y)
        .within(|p| p.y - 0.532 - 0.3 * p.z);
    let ankle = dark().between(0.088, 0.125, |p| p.y - 0.1 * p.z);
    let sole = dark().within(|p| p.y - 0.02 + 0.03 * p.z);

    let welt = accent().between(0.02, 0.027, |p| p.y + 0.03 * p.z);
    let armband = accent()
        .within(|p| 0.205 - p.x)
        .within(|p| 1.2 - p.y)
        .between(-0.150, -0.132, move |p| arm.local(p).y);
    let chevron = accent()
        .within(|p| p.x - 0.055)
        .between(1.378, 1.400, |p| p.y - 0.6 * p.x);

    vec![
        waist, flank, neck, shoulder, visor, elbow_band, glove, knee, ankle, sole, welt, armband, chevron,
    ]
}
