//! From one nearest point to the few that hold a body flat on another.

use std::ops::Deref;

use feelwright_math::Vec3;

use super::{Gap, Placed};

pub(crate) const MOST_POINTS: usize = 4;
const MOST_CORNERS: usize = 16;

/// A short list that lives on the stack. What does not fit is left out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Few<T, const MOST: usize> {
    items: [T; MOST],
    count: usize,
}

pub(crate) type Polygon = Few<Vec3, MOST_CORNERS>;

impl<T: Copy + Default, const MOST: usize> Few<T, MOST> {
    #[inline]
    pub fn new() -> Self {
        Self { items: [T::default(); MOST], count: 0 }
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.count < MOST {
            self.items[self.count] = item;
            self.count += 1;
        }
    }
}

impl<T, const MOST: usize> Deref for Few<T, MOST> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.count]
    }
}

impl<T: Copy + Default, const MOST: usize> FromIterator<T> for Few<T, MOST> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut few = Self::new();
        items.into_iter().for_each(|item| few.push(item));
        few
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touching {
    /// On the first shape's surface.
    pub point: Vec3,
    /// To the second's, along the normal.
    pub distance: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Manifold {
    /// From the first shape towards the second.
    pub normal: Vec3,
    pub points: Few<Touching, MOST_POINTS>,
}

impl Manifold {
    /// The points around a gap that are no further apart than `margin`.
    pub fn around(gap: Gap, a: &Placed, b: &Placed, margin: f32) -> Self {
        let normal = gap.normal;
        let mut found = Few::<Touching, MOST_CORNERS>::new();
        if let (Some((face_a, out_a)), Some((face_b, out_b))) = (a.face(normal), b.face(-normal)) {
            // The flatter face is the reference: the other is cut to its outline and measured against its plane.
            let on_a = out_a.dot(normal) + 1e-3 >= -out_b.dot(normal);
            let (reference, out, incident, up) =
                if on_a { (&face_a, out_a, face_b, normal) } else { (&face_b, out_b, face_a, -normal) };
            for &corner in clipped(incident, reference, up).iter() {
                let distance = (corner - reference[0]).dot(out) / out.dot(up);
                if distance <= margin {
                    found.push(Touching { point: if on_a { corner - normal * distance } else { corner }, distance });
                }
            }
        }
        if found.is_empty() {
            found.push(Touching { point: gap.point, distance: gap.distance });
        }
        Self { normal, points: widest(&found, normal) }
    }
}

/// The part of `polygon` that lies over `outline`, seen along `up`.
fn clipped(mut polygon: Polygon, outline: &[Vec3], up: Vec3) -> Polygon {
    for (place, &start) in outline.iter().enumerate() {
        let outward = (outline[(place + 1) % outline.len()] - start).cross(up);
        let beyond = |point: Vec3| (point - start).dot(outward);
        // A sliver is not cut off: between equal faces, that would add a point in the middle of each edge.
        let sliver = 1e-3 * outward.length_squared().min(outward.length());
        if polygon.iter().all(|&corner| beyond(corner) <= sliver) {
            continue;
        }
        let mut kept = Polygon::new();
        for (place, &corner) in polygon.iter().enumerate() {
            let next = polygon[(place + 1) % polygon.len()];
            let (here, there) = (beyond(corner), beyond(next));
            if here <= 0.0 {
                kept.push(corner);
            }
            if (here <= 0.0) != (there <= 0.0) {
                kept.push(corner.lerp(next, here / (here - there)));
            }
        }
        polygon = kept;
    }
    polygon
}

/// A deep point at the rim, and those that span the most area with it.
fn widest(all: &[Touching], normal: Vec3) -> Few<Touching, MOST_POINTS> {
    // Points closer than a millimetre or so add nothing but trouble.
    const APART: f32 = 1e-6;
    // An earlier point wins a near tie, so that the choice is steady from tick to tick.
    let best = |score: &dyn Fn(&Touching) -> f32, slack: f32| {
        let scored = all.iter().map(|touching| (score(touching), *touching));
        scored.reduce(|best, next| if next.0 > best.0 + slack { next } else { best }).unwrap_or_default()
    };
    let middle = all.iter().fold(Vec3::ZERO, |sum, it| sum + it.point) * (1.0 / all.len() as f32);
    let first = best(&|it| 0.1 * (it.point - middle).length() - it.distance, 5e-4).1;
    let mut kept: Few<_, MOST_POINTS> = [first].into_iter().collect();
    let (span, second) = best(&|it| (it.point - first.point).length_squared(), APART);
    if span <= APART {
        return kept;
    }
    kept.push(second);
    let across = (second.point - first.point).cross(normal);
    let sides = [across, -across].map(|side| best(&|it| (it.point - first.point).dot(side), 1e-3 * span));
    if sides.iter().all(|side| side.0 > 1e-2 * span) || all.len() > MOST_POINTS {
        sides.iter().filter(|side| side.0 > 1e-3 * span).for_each(|side| kept.push(side.1));
        return kept;
    }
    for touching in all {
        if kept.iter().all(|it| (it.point - touching.point).length_squared() > APART) {
            kept.push(*touching);
        }
    }
    kept
}
