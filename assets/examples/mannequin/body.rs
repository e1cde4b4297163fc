//! The figure's surface in the bind pose, as a signed distance field. Only the left half is
//! sculpted.

use glam::{DQuat, DVec3, dvec2, dvec3};

use crate::foot::{HEEL_ROCKER, ROCKER_RADIUS, TOE_ROCKER};
use crate::math::square;
use crate::shape::{Loft, cone, ellipsoid, intersection, union};
use crate::skeleton::{Joint, Side, forearm_frame, upper_arm_frame};

/// Opposite corners of a box around the figure.
pub const BOUNDS: [DVec3; 2] = [dvec3(-0.72, -0.0225, -0.2), dvec3(0.72, 1.83, 0.3)];

/// The space of a hanging left limb, with its joint at the origin.
#[derive(Clone, Copy)]
pub struct LimbSpace {
    origin: DVec3,
    from_model: DQuat,
}

impl LimbSpace {
    fn new(joint: Joint, frame: DQuat) -> Self {
        Self {
            origin: joint.rest(),
            from_model: frame.inverse(),
        }
    }

    pub fn upper_arm() -> Self {
        Self::new(Joint::UpperArm(Side::Left), upper_arm_frame())
    }

    /// Halfway between the upper arm and the forearm, so that y = 0 bisects the elbow.
    pub fn elbow() -> Self {
        Self::new(
            Joint::Forearm(Side::Left),
            (upper_arm_frame() + forearm_frame()).normalize(),
        )
    }

    pub fn forearm() -> Self {
        Self::new(Joint::Forearm(Side::Left), forearm_frame())
    }

    pub fn hand() -> Self {
        Self::new(Joint::Hand(Side::Left), forearm_frame())
    }

    pub fn local(self, point: DVec3) -> DVec3 {
        self.from_model * (point - self.origin)
    }
}

pub struct Body {
    torso: Loft,

    leg: Loft,
    shoe: Loft,
    upper_arm: (LimbSpace, Loft),
    forearm: (LimbSpace, Loft),
    palm: (LimbSpace, Loft),
}

impl Body {
    pub fn new() -> Self {
        let torso = [
            [0.935, -0.140, 0.140, -0.092, 0.088],
            [1.010, -0.145, 0.145, -0.094, 0.094],
            [1.110, -0.131, 0.131, -0.074, 0.097],
            [1.200, -0.141, 0.141, -0.087, 0.106],
            [1.300, -0.161, 0.161, -0.109, 0.121],
            [1.390, -0.170, 0.170, -0.117, 0.112],
        ];

        let leg = [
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
        ];
        // Swept from heel to toe: a section is z, then its extent in x, then in y.
        let shoe = [
            [-0.022, 0.086, 0.154, -0.050, 0.095],
            [0.030, 0.083, 0.158, -0.055, 0.095],
            [0.090, 0.073, 0.168, -0.040, 0.068],
            [0.145, 0.070, 0.168, -0.024, 0.048],
        ];
        let upper_arm = [
            [-0.290, -0.036, 0.036, -0.037, 0.036],
            [-0.245, -0.038, 0.038, -0.042, 0.041],
            [-0.165, -0.045, 0.045, -0.054, 0.054],
            [-0.070, -0.044, 0.048, -0.052, 0.050],
        ];
        let forearm = [
            [-0.255, -0.021, 0.021, -0.027, 0.027],
            [-0.190, -0.028, 0.028, -0.032, 0.032],
            [-0.075, -0.043, 0.043, -0.044, 0.046],
            [-0.015, -0.037, 0.037, -0.038, 0.037],
        ];
        let palm = [
            [-0.082, -0.014, 0.014, -0.042, 0.042],
            [-0.045, -0.019, 0.016, -0.039, 0.039],
            [-0.008, -0.017, 0.017, -0.025, 0.025],
        ];
        Self {
            torso: Loft::new([0.104, 0.125], 0.35, &torso),

            leg: Loft::new([0.04, 0.04], 0.05, &leg),
            shoe: Loft::new([0.046, 0.075], 0.2, &shoe),
            upper_arm: (LimbSpace::upper_arm(), Loft::new([0.036, 0.06], 0.0, &upper_arm)),
            forearm: (LimbSpace::forearm(), Loft::new([0.015, 0.03], 0.0, &forearm)),
            palm: (LimbSpace::hand(), Loft::new([0.018, 0.015], 0.5, &palm)),
        }
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        // A rounded |x| leaves no crease where the halves meet.
        let p = point.with_x((square(point.x) + square(0.008)).sqrt());
        // Parts are skipped at heights where they are too far away to blend.
        let mut distance = if p.y > 0.7 { self.trunk(p) } else { f64::MAX };
        if p.y < 1.2 {
            distance = union(distance, self.leg(p), 0.036);
        }
        if p.y > 0.8 {
            distance = union(distance, self.arm(p), 0.028);
        }
        distance
    }

    /// The pelvis, torso, neck and head.
    pub fn trunk(&self, p: DVec3) -> f64 {
        let glute = ellipsoid(p, [0.062, 0.928, -0.040], [0.084, 0.096, 0.068]);
        let pectoral = ellipsoid(p, [0.058, 1.385, 0.062], [0.100, 0.076, 0.056]);
        let shoulder_blade = ellipsoid(p, [0.080, 1.370, -0.068], [0.075, 0.110, 0.054]);
        let trapezius = cone(p, [0.0, 1.512, -0.036, 0.044], [0.16, 1.455, -0.020, 0.038]);
        let neck = cone(p, [0.0, 1.49, -0.020, 0.057], [0.0, 1.63, -0.004, 0.050]);
        let cranium = ellipsoid(p, [0.0, 1.708, 0.002], [0.080, 0.0925, 0.100]);
        let face = ellipsoid(p, [0.0, 1.662, 0.038], [0.067, 0.094, 0.068]);
        let jaw = cone(p, [0.026, 1.630, 0.012, 0.036], [0.009, 1.594, 0.064, 0.028]);
        let head = union(union(cranium, face, 0.025), jaw, 0.03);
        let muscles = [
            (glute, 0.035),
            (pectoral, 0.035),
            (shoulder_blade, 0.035),
            (trapezius, 0.04),
            (neck, 0.03),
            (head, 0.015),
        ];
        muscles
            .into_iter()
            .fold(self.torso.distance(p), |sum, (part, blend)| union(sum, part, blend))
    }

    /// The left arm, from the deltoid to the fingertips.
    pub fn arm(&self, p: DVec3) -> f64 {
        let local = self.upper_arm.0.local(p);
        let deltoid = ellipsoid(local, [0.006, -0.030, 0.0], [0.056, 0.092, 0.062]);
        let upper = union(self.upper_arm.1.distance(local), deltoid, 0.02);
        let lower = self.forearm.1.distance(self.forearm.0.local(p));
        union(union(upper, lower, 0.012), self.hand(p), 0.012)
    }

    fn hand(&self, p: DVec3) -> f64 {
        let p = self.palm.0.local(p);
        let palm = self.palm.1.distance(p);
        if palm > 0.12 {
            return palm;
        }
        // Each finger is its z, its length and its curl, relative to the middle finger's.
        let fingers = [
            (0.029, 0.94, 0.85),
            (0.0098, 1.0, 1.0),
            (-0.0098, 0.95, 1.1),
            (-0.029, 0.78, 1.15),
        ];
        let fingers = fingers.into_iter().fold(f64::MAX, |sum, (z, length, curl)| {
            let knuckle = |inward: f64, down: f64, gather: f64, radius| {
                [-inward * length * curl, -0.088 - down * length, z * gather, radius]
            };
            let base = knuckle(0.0, 0.0, 1.0, 0.0125);
            let middle = knuckle(0.020, 0.042, 0.97, 0.0112);
            let tip = knuckle(0.058, 0.060, 0.86, 0.0098);
            union(sum, cone(p, base, middle).min(cone(p, middle, tip)), 0.005)
        });
        let thumb_joint = [-0.026, -0.064, 0.044, 0.0125];
        let thumb = cone(p, [-0.007, -0.026, 0.016, 0.019], thumb_joint).min(cone(
            p,
            thumb_joint,
            [-0.040, -0.097, 0.043, 0.0102],
        ));
        union(union(palm, fingers, 0.012), thumb, 0.014)
    }

    fn leg(&self, p: DVec3) -> f64 {
        let kneecap = ellipsoid(p, [0.105, 0.512, 0.034], [0.030, 0.040, 0.026]);
        let leg = union(self.leg.distance(p), kneecap, 0.02);
        let shod = union(leg, self.shoe.distance(dvec3(p.x, p.z, p.y)), 0.025);
        if p.y > 0.3 {
            return shod;
        }
        // Seen from the side, the sole is the shape that the gaits roll on.
        let overhang = p.z - p.z.clamp(HEEL_ROCKER, TOE_ROCKER);
        let sole = dvec2(overhang, (p.y - ROCKER_RADIUS).min(0.0)).length() - ROCKER_RADIUS;
        intersection(shod, sole - (p.y - 0.06).max(0.0), 0.008)
    }
}
