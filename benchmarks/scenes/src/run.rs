//! Runs a scene on an engine, and measures its speed and its accuracy.

use std::fmt;
use std::num::ParseFloatError;
use std::str::FromStr;
use std::time::Instant;

use crate::{BallJoint, LINK_HALF_LENGTH, Scene};

/// The number of steps in a run.
pub const STEPS: usize = 600;
/// The simulated time of one step.
pub const STEP_SECONDS: f32 = 1.0 / 60.0;

/// A physics engine with a scene loaded.
pub trait Engine {
    /// Advances by [`STEP_SECONDS`].
    fn step(&mut self);
    /// Returns the pose of the body at an index among the scene's.
    fn pose(&self, body: usize) -> Pose;
}

pub struct Pose {
    pub position: [f32; 3],
    /// A unit quaternion, as x, y, z, w.
    pub rotation: [f32; 4],
}

impl Pose {
    /// Returns the point at a distance along the body's own Y axis, in world space.
    fn point_along_y(&self, distance: f32) -> [f32; 3] {
        // This is the middle column of the quaternion's rotation matrix.
        let [x, y, z, w] = self.rotation;
        let direction = [
            2.0 * (x * y - w * z),
            1.0 - 2.0 * (x * x + z * z),
            2.0 * (y * z + w * x),
        ];
        [0, 1, 2].map(|axis| self.position[axis] + direction[axis] * distance)
    }
}

/// The measurements of one run. As text it is one number on each line, which is how a peer's process reports it.
#[derive(Clone, Default)]
pub struct Run {
    /// How far the scene's last body ends below where it began, in metres.
    pub vertical_sag: f64,
    /// How far the scene's last body ends to the side of where it began, in metres.
    pub horizontal_drift: f64,
    /// The widest that any joint opened, in metres.
    pub max_joint_gap: f64,
    /// The real time that each step took.
    pub step_seconds: Vec<f64>,
}

impl Run {
    /// Steps an engine that has just loaded a scene. Only the steps themselves are timed.
    pub fn measure(engine: &mut impl Engine, scene: &Scene) -> Self {
        let mut run = Self::default();
        for _ in 0..STEPS {
            let start = Instant::now();
            engine.step();
            run.step_seconds.push(start.elapsed().as_secs_f64());

            for joint in &scene.joints {
                run.max_joint_gap = run.max_joint_gap.max(joint_gap(engine, joint));
            }
        }

        let last_body = scene.bodies.len() - 1;
        let start = scene.bodies[last_body].position;
        let end = engine.pose(last_body).position;
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(end[axis] - start[axis]));
        run.vertical_sag = -y;
        run.horizontal_drift = x.hypot(z);
        run
    }

    /// Takes in a repeat of the run. It keeps the least time of each step, which is the one that the rest of the
    /// machine disturbed least, and the repeat's accuracy.
    pub fn keep_fastest(&mut self, mut repeat: Self) {
        for (new, old) in repeat.step_seconds.iter_mut().zip(&self.step_seconds) {
            *new = new.min(*old);
        }
        *self = repeat;
    }

    /// Returns the mean time of a step.
    pub fn mean_milliseconds(&self) -> f64 {
        self.step_seconds.iter().sum::<f64>() * 1e3 / self.step_seconds.len() as f64
    }
}

/// Returns the distance between the two points that a joint should hold together.
fn joint_gap(engine: &impl Engine, joint: &BallJoint) -> f64 {
    let on_parent = match joint.parent {
        Some(parent) => engine.pose(parent).point_along_y(-LINK_HALF_LENGTH),
        None => joint.anchor,
    };
    let on_child = engine.pose(joint.child).point_along_y(LINK_HALF_LENGTH);

    let squares = (0..3).map(|axis| f64::from(on_parent[axis] - on_child[axis]).powi(2));
    squares.sum::<f64>().sqrt()
}

impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.vertical_sag)?;
        writeln!(out, "{}", self.horizontal_drift)?;
        writeln!(out, "{}", self.max_joint_gap)?;
        for seconds in &self.step_seconds {
            writeln!(out, "{seconds}")?;
        }
        Ok(())
    }
}

impl FromStr for Run {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A missing line is parsed as an empty one, which fails.
        let mut lines = text.lines();
        let mut next_number = || lines.next().unwrap_or_default().parse();
        Ok(Self {
            vertical_sag: next_number()?,
            horizontal_drift: next_number()?,
            max_joint_gap: next_number()?,
            step_seconds: lines.map(str::parse).collect::<Result<_, _>>()?,
        })
    }
}
