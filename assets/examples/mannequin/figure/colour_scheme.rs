//! The patches of colour on the figure, in the bind pose. Only the left half is described.
//!
//! A patch is the intersection of implicit regions, each a function of position in metres that is negative inside.

use glam::{DVec3, dvec2};

use super::body::LimbSpace;
use crate::math::{smoothstep, square};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colour {
    /// The light grey that shows wherever there is no patch.
    Base,
    /// The near-black of the joints, the visor and the soles.
    Dark,
    /// The orange of the stripes.
    Accent,
}

impl Colour {
    pub fn linear_rgba(self) -> [u8; 4] {
        match self {
            Self::Base => [168, 161, 151, 255],
            Self::Dark => [11, 12, 14, 255],
            Self::Accent => [240, 66, 6, 255],
        }
    }
}

/// One smooth border of a patch.
pub struct Border(Box<dyn Fn(DVec3) -> f64>);

impl Border {
    /// Roughly how far a point on either side of the figure lies outside the border, in metres.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.0(point.with_x(point.x.abs()))
    }
}

/// An area of one colour: the skin that lies inside all of its borders.
pub struct Patch {
    pub colour: Colour,
    pub borders: Vec<Border>,
}

impl Patch {
    /// A patch that covers the whole figure.
    fn new(colour: Colour) -> Self {
        Self {
            colour,
            borders: Vec::new(),
        }
    }

    /// Keeps the part where `distance` is negative.
    fn where_negative(mut self, distance: impl Fn(DVec3) -> f64 + 'static) -> Self {
        self.borders.push(Border(Box::new(distance)));
        self
    }

    /// Keeps the part where `measure` is between `low` and `high`.
    fn where_between(self, low: f64, high: f64, measure: impl Fn(DVec3) -> f64 + Copy + 'static) -> Self {
        self.where_negative(move |point| low - measure(point))
            .where_negative(move |point| measure(point) - high)
    }

    /// Roughly how far a point lies outside the patch, in metres. It is negative inside.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.borders
            .iter()
            .map(|border| border.distance(point))
            .fold(f64::MIN, f64::max)
    }
}

/// Every patch. Later patches cover earlier ones.
pub fn patches() -> Vec<Patch> {
    vec![
        waist(),
        side_stripe(),
        neck(),
        shoulder_seam(),
        visor(),
        elbow_band(),
        glove(),
        knee_band(),
        ankle_band(),
        sole(),
        sole_stripe(),
        armband(),
        chevron(),
    ]
}

/// The absolute value of `x`, with its corner at zero rounded off.
fn smooth_abs(x: f64, rounding: f64) -> f64 {
    (square(x) + square(rounding)).sqrt() - rounding
}

fn waist() -> Patch {
    // The lower edge dips to a V, and the upper edge arches under the ribs at the front.
    let frontness = |point: DVec3| smoothstep(-0.04, 0.08, point.z);
    let lower_edge = move |point: DVec3| {
        let front = frontness(point);
        1.025 + (0.15 + 0.2 * front) * smooth_abs(point.x, 0.05) - 0.025 * front
    };
    let arch = move |point: DVec3| 0.085 * frontness(point) * smoothstep(0.15, -0.01, smooth_abs(point.x, 0.02));

    Patch::new(Colour::Dark)
        .where_negative(|point| point.x - 0.22)
        .where_negative(move |point| lower_edge(point) - point.y)
        .where_negative(move |point| point.y - 1.17 - arch(point))
}

/// A stripe down the outside of the hip and the thigh, which narrows towards the knee.
fn side_stripe() -> Patch {
    Patch::new(Colour::Dark)
        .where_negative(|point| 0.1 - point.x)
        .where_negative(|point| point.x - 0.22)
        .where_negative(|point| point.y - 1.08)
        .where_negative(|point| point.z - 0.065 * (point.y - 0.55) - 0.010)
        .where_negative(|point| -point.z - 0.06 * (point.y - 0.55) - 0.008)
        .where_negative(|point| 0.52 - point.y)
}

fn neck() -> Patch {
    Patch::new(Colour::Dark)
        .where_negative(|point| 1.503 - 0.30 * point.z + 2.5 * square(point.x) - point.y)
        .where_negative(|point| point.y - 1.602 + 0.55 * point.z)
}

fn shoulder_seam() -> Patch {
    Patch::new(Colour::Dark)
        .where_negative(|point| 1.28 - point.y)
        .where_between(0.0, 0.018, |point| point.x - 0.157 + 0.22 * (point.y - 1.46))
}

/// A band across the eyes, which rises and narrows towards a round end at each temple.
fn visor() -> Patch {
    Patch::new(Colour::Dark).where_negative(|point| {
        let behind_face = 0.1 - point.z;
        let centre_height = 1.682 + 0.20 * behind_face;
        let half_height = 0.036 - 0.19 * behind_face.min(0.15);
        let past_end = (0.02 - point.z).max(0.0);
        dvec2(point.y - centre_height, past_end).length() - half_height
    })
}

fn elbow_band() -> Patch {
    let elbow = LimbSpace::elbow();
    Patch::new(Colour::Dark)
        .where_negative(|point| 0.27 - point.x)
        .where_between(-0.022, 0.022, move |point| elbow.to_local(point).y)
}

fn glove() -> Patch {
    let hand = LimbSpace::hand();
    Patch::new(Colour::Dark)
        .where_negative(|point| 0.4 - point.x)
        .where_negative(move |point| hand.to_local(point).y - 0.012)
}

/// A band around the knee, which is widest over the kneecap.
fn knee_band() -> Patch {
    Patch::new(Colour::Dark)
        .where_negative(|point| 0.478 - 0.22 * point.z - point.y)
        .where_negative(|point| point.y - 0.532 - 0.3 * point.z)
}

fn ankle_band() -> Patch {
    Patch::new(Colour::Dark).where_between(0.088, 0.125, |point| point.y - 0.1 * point.z)
}

fn sole() -> Patch {
    Patch::new(Colour::Dark).where_negative(|point| point.y - 0.02 + 0.03 * point.z)
}

/// A thin line around the shoe, just above the sole.
fn sole_stripe() -> Patch {
    Patch::new(Colour::Accent).where_between(0.02, 0.027, |point| point.y + 0.03 * point.z)
}

fn armband() -> Patch {
    let upper_arm = LimbSpace::upper_arm();
    Patch::new(Colour::Accent)
        .where_negative(|point| 0.205 - point.x)
        .where_negative(|point| 1.2 - point.y)
        .where_between(-0.150, -0.132, move |point| upper_arm.to_local(point).y)
}

/// A V on the chest and on the back.
fn chevron() -> Patch {
    Patch::new(Colour::Accent)
        .where_negative(|point| point.x - 0.055)
        .where_between(1.378, 1.400, |point| point.y - 0.6 * point.x)
}
