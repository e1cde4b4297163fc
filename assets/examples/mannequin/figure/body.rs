//! The figure's surface in the bind pose, as a signed distance field. Only the left half is sculpted.
//!
//! All lengths are in metres. The last argument of each smooth union is the width of its fillet.

use glam::{DQuat, DVec3, dvec2, dvec3};

use super::sdf::{Loft, LoftProfile, ellipsoid, round_cone, smooth_intersection, smooth_union, sphere};
use crate::math::square;
use crate::mesh::Aabb;
use crate::posing::foot::{HEEL_ROCKER_Z, ROCKER_RADIUS, TOE_ROCKER_Z};
use crate::skeleton::{Joint, Side, forearm_frame, upper_arm_frame};

/// A box around the whole figure.
pub const BOUNDS: Aabb = Aabb {
    min: dvec3(-0.72, -0.0225, -0.2),
    max: dvec3(0.72, 1.83, 0.3),
};

/// How far the fold at the centre line is rounded off. Chosen by trial.
const MIRROR_ROUNDING: f64 = 0.008;

/// The torso from the pelvis to the chest, in model space.
const TORSO: LoftProfile = LoftProfile {
    lower_dome: 0.104,
    upper_dome: 0.125,
    boxiness: 0.35,
    sections: &[
        [0.935, -0.140, 0.140, -0.092, 0.088],
        [1.010, -0.145, 0.145, -0.094, 0.094],
        [1.110, -0.131, 0.131, -0.074, 0.097],
        [1.200, -0.141, 0.141, -0.087, 0.106],
        [1.300, -0.161, 0.161, -0.109, 0.121],
        [1.390, -0.170, 0.170, -0.117, 0.112],
    ],
};

/// The left leg from the ankle to the hip, in model space.
const LEG: LoftProfile = LoftProfile {
    lower_dome: 0.04,
    upper_dome: 0.04,
    boxiness: 0.05,
    sections: &[
        [0.080, 0.091, 0.149, -0.040, 0.036],
        [0.150, 0.090, 0.146, -0.038, 0.029],
        [0.250, 0.076, 0.155, -0.057, 0.033],
        [0.365, 0.054, 0.168, -0.083, 0.040],
        [0.455, 0.058, 0.158, -0.059, 0.046],
        [0.520, 0.051, 0.159, -0.050, 0.057],
        [0.610, 0.038, 0.170, -0.060, 0.075],
        [0.740, 0.020, 0.184, -0.079, 0.094],
        [0.860, 0.018, 0.179, -0.086, 0.087],
        [0.930, 0.020, 0.170, -0.080, 0.076],
        [1.010, 0.025, 0.140, -0.060, 0.055],
    ],
};

/// The left shoe. It is swept from heel to toe, so Y and Z are exchanged: a row is `[z, min x, max x, min y, max y]`.
const SHOE: LoftProfile = LoftProfile {
    lower_dome: 0.046,
    upper_dome: 0.075,
    boxiness: 0.2,
    sections: &[
        [-0.022, 0.086, 0.154, -0.050, 0.095],
        [0.030, 0.083, 0.158, -0.055, 0.095],
        [0.090, 0.073, 0.168, -0.040, 0.068],
        [0.145, 0.070, 0.168, -0.024, 0.048],
    ],
};

/// The left upper arm, in [`LimbSpace::upper_arm`].
const UPPER_ARM: LoftProfile = LoftProfile {
    lower_dome: 0.036,
    upper_dome: 0.06,
    boxiness: 0.0,
    sections: &[
        [-0.290, -0.036, 0.036, -0.037, 0.036],
        [-0.245, -0.038, 0.038, -0.042, 0.041],
        [-0.165, -0.045, 0.045, -0.054, 0.054],
        [-0.070, -0.044, 0.048, -0.052, 0.050],
    ],
};

/// The left forearm, in [`LimbSpace::forearm`].
const FOREARM: LoftProfile = LoftProfile {
    lower_dome: 0.015,
    upper_dome: 0.03,
    boxiness: 0.0,
    sections: &[
        [-0.255, -0.021, 0.021, -0.027, 0.027],
        [-0.190, -0.028, 0.028, -0.032, 0.032],
        [-0.075, -0.043, 0.043, -0.044, 0.046],
        [-0.015, -0.037, 0.037, -0.038, 0.037],
    ],
};

/// The left palm, in [`LimbSpace::hand`].
const PALM: LoftProfile = LoftProfile {
    lower_dome: 0.018,
    upper_dome: 0.015,
    boxiness: 0.5,
    sections: &[
        [-0.082, -0.014, 0.014, -0.042, 0.042],
        [-0.045, -0.019, 0.016, -0.039, 0.039],
        [-0.008, -0.017, 0.017, -0.025, 0.025],
    ],
};

/// The fingers, from the index finger to the little finger.
const FINGERS: [Finger; 4] = [
    Finger {
        z: 0.029,
        length: 0.94,
        curl: 0.85,
    },
    Finger {
        z: 0.0098,
        length: 1.0,
        curl: 1.0,
    },
    Finger {
        z: -0.0098,
        length: 0.95,
        curl: 1.1,
    },
    Finger {
        z: -0.029,
        length: 0.78,
        curl: 1.15,
    },
];

/// A coordinate frame in which part of the left arm hangs along -Y, with its joint at the origin.
#[derive(Clone, Copy)]
pub struct LimbSpace {
    origin: DVec3,
    from_model: DQuat,
}

impl LimbSpace {
    fn new(joint: Joint, frame: DQuat) -> Self {
        Self {
            origin: joint.bind_position(),
            from_model: frame.inverse(),
        }
    }

    pub fn upper_arm() -> Self {
        Self::new(Joint::UpperArm(Side::Left), upper_arm_frame())
    }

    /// The frame halfway between the upper arm's and the forearm's, in which y = 0 bisects the elbow.
    pub fn elbow() -> Self {
        let halfway = (upper_arm_frame() + forearm_frame()).normalize();
        Self::new(Joint::Forearm(Side::Left), halfway)
    }

    pub fn forearm() -> Self {
        Self::new(Joint::Forearm(Side::Left), forearm_frame())
    }

    pub fn hand() -> Self {
        Self::new(Joint::Hand(Side::Left), forearm_frame())
    }

    /// Transforms a point from model space into this frame.
    pub fn to_local(self, point: DVec3) -> DVec3 {
        self.from_model * (point - self.origin)
    }
}

/// The whole figure as a signed distance field.
pub struct Body {
    torso: Loft,
    leg: Loft,
    shoe: Loft,
    upper_arm: Loft,
    forearm: Loft,
    palm: Loft,
    upper_arm_space: LimbSpace,
    forearm_space: LimbSpace,
    hand_space: LimbSpace,
}

impl Body {
    pub fn new() -> Self {
        Self {
            torso: Loft::new(TORSO),
            leg: Loft::new(LEG),
            shoe: Loft::new(SHOE),
            upper_arm: Loft::new(UPPER_ARM),
            forearm: Loft::new(FOREARM),
            palm: Loft::new(PALM),
            upper_arm_space: LimbSpace::upper_arm(),
            forearm_space: LimbSpace::forearm(),
            hand_space: LimbSpace::hand(),
        }
    }

    /// The signed distance from a point in model space, on either side, to the figure's surface.
    pub fn distance(&self, point: DVec3) -> f64 {
        // Fold the point on to the left half. A rounded |x| leaves no crease where the halves meet.
        let point = point.with_x((square(point.x) + square(MIRROR_ROUNDING)).sqrt());

        // Skip each part at heights where it is too far away to blend.
        let mut distance = f64::MAX;
        if point.y > 0.7 {
            distance = self.trunk_distance(point);
        }
        if point.y < 1.2 {
            distance = smooth_union(distance, self.leg_distance(point), 0.036);
        }
        if point.y > 0.8 {
            distance = smooth_union(distance, self.arm_distance(point), 0.028);
        }
        distance
    }

    /// The distance from a point on the left to the pelvis, the torso, the neck and the head.
    pub fn trunk_distance(&self, point: DVec3) -> f64 {
        let glute = ellipsoid(point, [0.062, 0.928, -0.040], [0.084, 0.096, 0.068]);
        let pectoral = ellipsoid(point, [0.058, 1.385, 0.062], [0.100, 0.076, 0.056]);
        let shoulder_blade = ellipsoid(point, [0.080, 1.370, -0.068], [0.075, 0.110, 0.054]);
        let trapezius = round_cone(
            point,
            sphere([0.0, 1.512, -0.036], 0.044),
            sphere([0.16, 1.455, -0.020], 0.038),
        );
        let neck = round_cone(
            point,
            sphere([0.0, 1.49, -0.020], 0.057),
            sphere([0.0, 1.63, -0.004], 0.050),
        );

        let mut distance = self.torso.distance(point);
        distance = smooth_union(distance, glute, 0.035);
        distance = smooth_union(distance, pectoral, 0.035);
        distance = smooth_union(distance, shoulder_blade, 0.035);
        distance = smooth_union(distance, trapezius, 0.04);
        distance = smooth_union(distance, neck, 0.03);
        smooth_union(distance, head_distance(point), 0.015)
    }

    /// The distance to the left arm, from the deltoid to the fingertips.
    pub fn arm_distance(&self, point: DVec3) -> f64 {
        let local = self.upper_arm_space.to_local(point);
        let deltoid = ellipsoid(local, [0.006, -0.030, 0.0], [0.056, 0.092, 0.062]);
        let upper_arm = smooth_union(self.upper_arm.distance(local), deltoid, 0.02);

        let forearm = self.forearm.distance(self.forearm_space.to_local(point));
        let arm = smooth_union(upper_arm, forearm, 0.012);
        smooth_union(arm, self.hand_distance(point), 0.012)
    }

    fn hand_distance(&self, point: DVec3) -> f64 {
        // Far from the palm, the fingers are not worth evaluating.
        let local = self.hand_space.to_local(point);
        let palm = self.palm.distance(local);
        if palm > 0.12 {
            return palm;
        }

        let mut fingers = f64::MAX;
        for finger in &FINGERS {
            fingers = smooth_union(fingers, finger.distance(local), 0.005);
        }
        let without_thumb = smooth_union(palm, fingers, 0.012);
        smooth_union(without_thumb, thumb_distance(local), 0.014)
    }

    /// The distance to the left leg and its shoe.
    fn leg_distance(&self, point: DVec3) -> f64 {
        let kneecap = ellipsoid(point, [0.105, 0.512, 0.034], [0.030, 0.040, 0.026]);
        let bare_leg = smooth_union(self.leg.distance(point), kneecap, 0.02);
        let shoe = self.shoe.distance(dvec3(point.x, point.z, point.y));
        let leg = smooth_union(bare_leg, shoe, 0.025);
        if point.y > 0.3 {
            return leg;
        }

        // Trim the shoe so that, seen from the side, its sole is the shape that the gaits roll on.
        let overhang = point.z - point.z.clamp(HEEL_ROCKER_Z, TOE_ROCKER_Z);
        let below_rockers = (point.y - ROCKER_RADIUS).min(0.0);
        let sole = dvec2(overhang, below_rockers).length() - ROCKER_RADIUS;
        // The trimming shape flares out higher up, so that it spares the calf.
        let flare = (point.y - 0.06).max(0.0);
        smooth_intersection(leg, sole - flare, 0.008)
    }
}

fn head_distance(point: DVec3) -> f64 {
    let cranium = ellipsoid(point, [0.0, 1.708, 0.002], [0.080, 0.0925, 0.100]);
    let face = ellipsoid(point, [0.0, 1.662, 0.038], [0.067, 0.094, 0.068]);
    let jaw = round_cone(
        point,
        sphere([0.026, 1.630, 0.012], 0.036),
        sphere([0.009, 1.594, 0.064], 0.028),
    );
    smooth_union(smooth_union(cranium, face, 0.025), jaw, 0.03)
}

/// The distance to the thumb from a point in [`LimbSpace::hand`].
fn thumb_distance(point: DVec3) -> f64 {
    let base = sphere([-0.007, -0.026, 0.016], 0.019);
    let middle = sphere([-0.026, -0.064, 0.044], 0.0125);
    let tip = sphere([-0.040, -0.097, 0.043], 0.0102);
    round_cone(point, base, middle).min(round_cone(point, middle, tip))
}

/// A finger of two segments.
struct Finger {
    /// The position across the hand, positive towards the thumb.
    z: f64,
    /// The length, as a multiple of the middle finger's.
    length: f64,
    /// The curl towards the palm, as a multiple of the middle finger's.
    curl: f64,
}

impl Finger {
    /// The distance to the finger from a point in [`LimbSpace::hand`].
    fn distance(&self, point: DVec3) -> f64 {
        // A `spread` below 1 draws the fingers together towards their tips.
        let centre = |inward: f64, down: f64, spread: f64| {
            [
                -inward * self.length * self.curl,
                -0.088 - down * self.length,
                self.z * spread,
            ]
        };
        let base = sphere(centre(0.0, 0.0, 1.0), 0.0125);
        let middle = sphere(centre(0.020, 0.042, 0.97), 0.0112);
        let tip = sphere(centre(0.058, 0.060, 0.86), 0.0098);
        round_cone(point, base, middle).min(round_cone(point, middle, tip))
    }
}
