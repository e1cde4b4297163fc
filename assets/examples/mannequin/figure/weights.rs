//! Computes skin weights from where each vertex lies in the bind pose.
//!
//! A vertex starts with all of its weight on the hips. Each limb takes its share of that, and hands it down from joint
//! to joint, across a smooth step at each.

use glam::{DVec3, FloatExt};

use super::body::{Body, LimbSpace};
use crate::math::smoothstep;
use crate::mesh::Mesh;
use crate::skeleton::{Joint, Joint::*, PerJoint, Side};

/// How many times the weights are smoothed along the mesh's edges. Chosen by trial.
const SMOOTHING_PASSES: u32 = 2;
/// The share of the way to each neighbour's weights that a vertex moves in a pass. Chosen by trial.
const SMOOTHING_RATE: f64 = 0.1;

/// One joint's share in moving a vertex, as glTF stores it.
#[derive(Clone, Copy)]
pub struct Influence {
    pub joint: Joint,
    /// The share, where `u16::MAX` is the whole.
    pub weight: u16,
}

/// Every joint's share in moving one vertex. The shares sum to 1.
#[derive(Clone, Copy)]
pub struct JointWeights(PerJoint<f64>);

impl JointWeights {
    fn all_on(joint: Joint) -> Self {
        let mut weights = PerJoint::default();
        weights[joint] = 1.0;
        Self(weights)
    }

    pub fn lerp(&self, other: &Self, fraction: f64) -> Self {
        Self(PerJoint::from_fn(|joint| self.0[joint].lerp(other.0[joint], fraction)))
    }

    /// The four strongest joints, with weights that sum to exactly `u16::MAX`.
    pub fn strongest_influences(&self) -> [Influence; 4] {
        let mut joints = Joint::ALL;
        joints.sort_by(|&left, &right| self.0[right].total_cmp(&self.0[left]));
        let strongest = [joints[0], joints[1], joints[2], joints[3]];

        // Normalise and quantise. glTF asks for joint 0 in unused slots.
        let total: f64 = strongest.iter().map(|&joint| self.0[joint]).sum();
        let mut influences = strongest.map(|joint| {
            let weight = (self.0[joint] / total * f64::from(u16::MAX)) as u16;
            Influence {
                joint: if weight == 0 { Root } else { joint },
                weight,
            }
        });

        // Quantising rounds down, so give what is left over to the strongest joint.
        let quantised_total: u16 = influences.iter().map(|influence| influence.weight).sum();
        influences[0].weight += u16::MAX - quantised_total;
        influences
    }

    /// Moves a `share` of one joint's weight to another.
    fn transfer(&mut self, from: Joint, to: Joint, share: f64) {
        let amount = self.0[from] * share;
        self.0[from] -= amount;
        self.0[to] += amount;
    }
}

/// The weights of each vertex of `mesh`, which lies on the surface of `body`.
pub fn compute(mesh: &Mesh, body: &Body) -> Vec<JointWeights> {
    let mut weights: Vec<_> = mesh
        .vertices
        .iter()
        .map(|vertex| weights_at(vertex.position, body))
        .collect();

    // Smoothing follows edges, so it cannot jump the gap between two limbs.
    for _ in 0..SMOOTHING_PASSES {
        let before = weights.clone();
        for [a, b] in mesh.edges() {
            for [vertex, neighbour] in [[a, b], [b, a]] {
                // It fades out above the knees. The shoes must keep their exact weights, or the soles would bend into
                // the ground.
                let rate = SMOOTHING_RATE * smoothstep(0.6, 0.7, mesh[vertex].position.y);
                weights[vertex.index()] = weights[vertex.index()].lerp(&before[neighbour.index()], rate);
            }
        }
    }
    weights
}

fn weights_at(position: DVec3, body: &Body) -> JointWeights {
    // The rules are written for the left, so mirror a point on the right.
    let side = Side::of(position);
    let point = side.point(position);

    // The spine comes last, and shares out whatever the limbs have left on the hips.
    let mut weights = JointWeights::all_on(Hips);
    weight_arm(&mut weights, side, point, body);
    weight_leg(&mut weights, side, point);
    weight_spine(&mut weights, side, point);
    weights
}

fn weight_arm(weights: &mut JointWeights, side: Side, point: DVec3, body: &Body) {
    // A point belongs to the arm as far as it is nearer to the arm than to the trunk. The legs are ruled out first.
    let may_be_arm = point.y > 1.1 || point.x > 0.3;
    let on_arm = if may_be_arm {
        smoothstep(-0.045, 0.04, body.trunk_distance(point) - body.arm_distance(point))
    } else {
        0.0
    };
    let below_elbow = smoothstep(0.04, -0.04, LimbSpace::elbow().to_local(point).y);
    let below_wrist = smoothstep(0.02, -0.02, LimbSpace::hand().to_local(point).y);

    weights.transfer(Hips, UpperArm(side), on_arm);
    weights.transfer(UpperArm(side), Forearm(side), below_elbow);
    weights.transfer(Forearm(side), Hand(side), below_wrist);
}

fn weight_leg(weights: &mut JointWeights, side: Side, point: DVec3) {
    // The hip folds along the groin, which climbs outwards. The buttock stretches over a longer span than the front.
    let groin_height = 0.85 + 0.6 * point.x.min(0.16);
    let span = 0.06 + 0.04 * smoothstep(0.03, -0.08, point.z);
    let below_groin = smoothstep(span, -span, point.y - groin_height);
    // The middle of the pelvis follows neither leg.
    let off_centre = smoothstep(0.0, 0.04, point.x).max(smoothstep(0.84, 0.78, point.y));
    weights.transfer(Hips, Thigh(side), below_groin * off_centre);

    let below_knee = smoothstep(0.055, -0.055, point.y - Shin(side).bind_position().y);
    let below_ankle = smoothstep(0.125, 0.065, point.y - 0.3 * point.z.max(0.0));
    let on_toes = smoothstep(-0.03, 0.012, point.z - Toe(side).bind_position().z);
    weights.transfer(Thigh(side), Shin(side), below_knee);
    weights.transfer(Shin(side), Foot(side), below_ankle);
    weights.transfer(Foot(side), Toe(side), on_toes);
}

/// Weights the spine, the neck, the head and the shoulder.
fn weight_spine(weights: &mut JointWeights, side: Side, point: DVec3) {
    weights.transfer(Hips, Spine, smoothstep(0.99, 1.13, point.y));
    weights.transfer(Spine, Chest, smoothstep(1.13, 1.29, point.y));

    // The collar and the jaw both slope down towards the front.
    let sloped_height = point.y + 0.4 * point.z;
    let above_collar = smoothstep(1.50, 1.55, sloped_height);
    let clear_of_shoulder = smoothstep(0.13, 0.08, point.x).max(smoothstep(1.56, 1.58, point.y));
    weights.transfer(Chest, Neck, above_collar * clear_of_shoulder);
    weights.transfer(Neck, Head, smoothstep(1.55, 1.595, sloped_height));

    let on_shoulder = smoothstep(0.05, 0.17, point.x) * smoothstep(1.30, 1.44, point.y);
    weights.transfer(Chest, Shoulder(side), on_shoulder);
}
