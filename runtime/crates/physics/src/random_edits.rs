//! For tests: a world that is stepped, edited and restored at random, through its public interface.

use feelwright_math::{Quat, Rng};

use crate::{
    Blueprint, Body, BodyHandle, BodyKind, BroadPhase, Joint, JointHandle, JointKind, Mask, Material, Placement, Pose,
    Shape, Solver, State, World,
};

pub(crate) const TICK_SECONDS: f32 = 1.0 / 60.0;

const BROAD_PHASES: [BroadPhase; 4] = [
    BroadPhase::Tree,
    BroadPhase::Grid,
    BroadPhase::Sweep,
    BroadPhase::BruteForce,
];

pub(crate) struct RandomWorld {
    pub world: World,
    pub rng: Rng,
    /// Some of these have been removed, or were added after a snapshot that has been restored.
    pub bodies: Vec<BodyHandle>,
    joints: Vec<JointHandle>,
    snapshot: State,
}

impl RandomWorld {
    /// A floor with some bodies over it. They sleep readily, so that a short run has them sleep and wake many times.
    pub fn new(seed: u64, body_count: usize) -> Self {
        let mut solver = Solver::default();
        solver.sleep.speed = 1.5;
        solver.sleep.delay = 0.05;
        solver.broad_phase = BROAD_PHASES[seed as usize % BROAD_PHASES.len()];
        let mut random = Self {
            world: World::new(solver),
            rng: Rng::new(seed),
            bodies: Vec::new(),
            joints: Vec::new(),
            snapshot: State::default(),
        };

        let floor = Body {
            kind: BodyKind::Static,
            shape: Shape::Box {
                size: [90.0, 1.0, 90.0],
            },
            position: [0.0, -0.5, 0.0],
            ..Body::default()
        };
        random.world.add(&Blueprint::new(&floor, &Material::default()).unwrap());
        for _ in 0..body_count {
            random.add_body();
        }
        random.snapshot.clone_from(random.world.state());
        random
    }

    pub fn vector(&mut self, max: f32) -> [f32; 3] {
        [(); 3].map(|()| self.rng.between(-max, max))
    }

    /// A pose over the floor. Half of them are on a lattice, so that casts meet bodies at equal distances.
    pub fn pose(&mut self) -> Pose {
        let [x, y, z] = self.vector(8.0);
        let position = [x, 0.5 + 0.1 * y.abs(), z];
        if self.one_in(2) {
            return Pose::at([x.round(), 0.5, z.round()]);
        }
        let rotation = Quat::from_degrees(self.vector(180.0)).into();
        Pose { position, rotation }
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.rng.below(count) == 0
    }

    pub fn body(&mut self) -> BodyHandle {
        self.bodies[self.rng.below(self.bodies.len())]
    }

    /// Makes one change of any kind.
    pub fn edit(&mut self) {
        let body = self.body();
        let other = self.body();
        let vector = self.vector(3.0);
        match self.rng.below(20) {
            0..=2 => self.add_body(),
            3..=4 => _ = self.world.remove(body),
            5..=6 => {
                let pose = self.pose();
                self.world.set_pose(body, pose);
            }
            7 => {
                let blueprint = self.blueprint();
                self.world.replace(body, &blueprint);
            }
            8 => _ = self.world.set_velocity(body, vector),
            9 => _ = self.world.set_velocity(body, vector.map(|speed| 30.0 * speed)),
            10 => _ = self.world.set_angular_velocity(body, vector),
            11 => _ = self.world.apply_force(body, vector, None),
            12 => _ = self.world.set_ignored([body, other], vector[0] > -2.0),
            13..=14 => self.add_joint(body, other),
            15 if !self.joints.is_empty() => {
                let joint = self.joints[self.rng.below(self.joints.len())];
                self.world.remove_joint(joint);
            }
            16 => self.stop_kinematic_bodies(),
            17 => self.snapshot.clone_from(self.world.state()),
            _ => self.edit_rarely(body),
        }
    }

    fn edit_rarely(&mut self, body: BodyHandle) {
        let mut solver = self.world.solver().clone();
        match self.rng.below(8) {
            0..=2 => self.world.restore(&solver, &self.snapshot),
            3 => _ = self.world.set_velocity(body, [f32::INFINITY; 3]),
            4 => _ = self.world.set_pose(body, Pose::at([f32::NAN; 3])),
            5 => self.world.step(0.0),
            6 => {
                solver.broad_phase = BROAD_PHASES[self.rng.below(BROAD_PHASES.len())];
                self.world.set_solver(&solver);
            }
            _ => {
                solver.shuffle = solver.shuffle.xor(Some(1));
                self.world.set_solver(&solver);
            }
        }
    }

    fn add_body(&mut self) {
        let blueprint = self.blueprint();
        self.bodies.push(self.world.add(&blueprint));
    }

    fn add_joint(&mut self, first: BodyHandle, second: BodyHandle) {
        let (Some(a), Some(b)) = (self.world.body(first), self.world.body(second)) else {
            return;
        };
        let anchor = [0, 1, 2].map(|axis| 0.5 * (a.pose.position[axis] + b.pose.position[axis]));
        let joint = Joint {
            kind: JointKind::Fixed { anchor },
            ..Joint::default()
        };
        let first = (first != second).then_some(first);
        self.joints
            .extend(self.world.add_joint(&joint, first, second, Placement::Now));
    }

    /// Lets the whole world come to rest, so that ticks are skipped.
    fn stop_kinematic_bodies(&mut self) {
        for &body in &self.bodies {
            let blueprint = self.world.blueprint(body);
            if blueprint.is_some_and(|blueprint| blueprint.body().kind == BodyKind::Kinematic) {
                self.world.set_velocity(body, [0.0; 3]);
                self.world.set_angular_velocity(body, [0.0; 3]);
            }
        }
    }

    fn blueprint(&mut self) -> Blueprint {
        let kind = match self.rng.below(6) {
            0..=1 => BodyKind::Static,
            2 => BodyKind::Kinematic,
            _ => BodyKind::Dynamic,
        };
        let shape = match self.rng.below(10) {
            0 => Shape::Box { size: [9.0, 1.0, 0.1] },
            1..=3 => Shape::Sphere {
                radius: self.rng.between(0.05, 0.6),
            },
            _ => Shape::Box { size: [1.0; 3] },
        };
        let mut body = Body {
            kind,
            shape,
            position: self.pose().position,
            sensor: self.one_in(12),
            ccd: self.one_in(2),
            ..Body::default()
        };
        if self.one_in(20) {
            body.mask = Mask::Only { layers: Vec::new() };
        }

        let mut material = Material::default();
        if self.one_in(6) {
            material.restitution = 0.6;
        }
        if self.one_in(8) {
            material.density = 5.0;
        }
        Blueprint::new(&body, &material).unwrap()
    }
}
