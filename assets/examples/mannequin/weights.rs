//! Skin weights: each vertex is shared out among the limbs, then along each limb's joints.

use glam::{DVec3, FloatExt};

use crate::body::{Body, LimbSpace};
use crate::math::ease;
use crate::mesh::Mesh;
use crate::skeleton::{Joint, Joint::*, PerJoint, Side};

pub type Weights = PerJoint<f64>;

impl Weights {
    pub fn lerp(&self, other: &Self, t: f64) -> Self {
        Self(std::array::from_fn(|i| self.0[i].lerp(other.0[i], t)))
    }

    /// The four strongest joints, with weights that sum to exactly `u16::MAX`.
    pub fn strongest(&self) -> [(Joint, u16); 4] {
        let mut joints = Joint::ALL.map(|joint| (joint, self[joint]));
        joints.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f64 = joints[..4].iter().map(|(_, weight)| weight).sum();
        let mut strongest = std::array::from_fn(|i| match (joints[i].1 / total * f64::from(u16::MAX)) as u16 {
            // glTF asks for joint 0 in unused slots.
            0 => (Root, 0),
            weight => (joints[i].0, weight),
        });
        strongest[0].1 += u16::MAX - strongest.iter().map(|(_, weight)| weight).sum::<u16>();
        strongest
    }

    /// Moves a `share` of one joint's weight to another.
    fn pass(&mut self, from: Joint, to: Joint, share: f64) {
        let moved = self[from] * share;
        self[from] -= moved;
        self[to] += moved;
    }
}

pub fn bind(mesh: &Mesh, body: &Body) -> Vec<Weights> {
    let mut weights: Vec<_> = mesh.vertices.iter().map(|vertex| at(vertex.position, body)).collect();
    // Smoothing follows edges, so it cannot jump the gap between two limbs.
    for _ in 0..2 {
        let before = weights.clone();
        for (a, b) in mesh.edges().flat_map(|(a, b)| [(a, b), (b, a)]) {
            // The shoes keep their exact weights, or the soles would bend into the ground.
            let rate = 0.1 * ease(0.6, 0.7, mesh[a].position.y);
            weights[a.index()] = weights[a.index()].lerp(&before[b.index()], rate);
        }
    }
    weights
}

fn at(point: DVec3, body: &Body) -> Weights {
    let side = if point.x < 0.0 { Side::Right } else { Side::Left };
    let p = side.point(point);
    let mut weights = Weights::default();
    weights[Hips] = 1.0;

    let arm = if p.y > 1.1 || p.x > 0.3 {
        ease(-0.045, 0.04, body.trunk(p) - body.arm(p))
    } else {
        0.0
    };
    weights.pass(Hips, UpperArm(side), arm);
    weights.pass(
        UpperArm(side),
        Forearm(side),
        ease(0.04, -0.04, LimbSpace::elbow().local(p).y),
    );
    weights.pass(
        Forearm(side),
        Hand(side),
        ease(0.02, -0.02, LimbSpace::hand().local(p).y),
    );

    // The hip folds along the groin, which climbs outwards. The buttock stretches over a
    // longer span than the front.
    let groin = 0.85 + 0.6 * p.x.min(0.16);
    let span = 0.06 + 0.04 * ease(0.03, -0.08, p.z);
    let off_centre = ease(0.0, 0.04, p.x).max(ease(0.84, 0.78, p.y));
    weights.pass(Hips, Thigh(side), ease(span, -span, p.y - groin) * off_centre);
    weights.pass(Thigh(side), Shin(side), ease(0.055, -0.055, p.y - Shin(side).rest().y));
    weights.pass(Shin(side), Foot(side), ease(0.125, 0.065, p.y - 0.3 * p.z.max(0.0)));
    weights.pass(Foot(side), Toe(side), ease(-0.03, 0.012, p.z - Toe(side).rest().z));

    weights.pass(Hips, Spine, ease(0.99, 1.13, p.y));
    weights.pass(Spine, Chest, ease(1.13, 1.29, p.y));
    // The collar and the jaw both slope down towards the front.
    let height = p.y + 0.4 * p.z;
    weights.pass(
        Chest,
        Neck,
        ease(1.50, 1.55, height) * ease(0.13, 0.08, p.x).max(ease(1.56, 1.58, p.y)),
    );
    weights.pass(Neck, Head, ease(1.55, 1.595, height));
    weights.pass(Chest, Shoulder(side), ease(0.05, 0.17, p.x) * ease(1.30, 1.44, p.y));
    weights
}
