//! The path that the simulation gives a thrown body, through its bounces, until it comes to rest.

use std::time::{Duration, Instant};

use feelwright_runtime::{Command, Settings, Take, World};
use glam::Vec3;

use super::metrics::bounce_speed;
use crate::playback::RunInputs;
use crate::util::Progress;

/// A body is followed for this many seconds after it is thrown.
const MAX_SECONDS: u64 = 20;

/// A body is at rest once it has been slower than this, in metres and radians a second, for so many seconds. The
/// metrics of a body's rest draw the same line.
const REST_SPEED: f32 = 0.02;
const REST_SECONDS: f32 = 0.2;

/// An arc that is out of date is still worked on for this long, so that a dragged handle always has one to show.
const ALWAYS_WORK_FOR: Duration = Duration::from_millis(150);

#[derive(Clone)]
pub struct ThrowInputs {
    pub settings: Settings,
    /// The looping take. With none, the scene is left to itself.
    pub run: Option<RunInputs>,
    pub body: String,
}

impl PartialEq for ThrowInputs {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.settings.scene(), other.settings.scene()) && self.run == other.run && self.body == other.body
    }
}

pub struct ThrowArc {
    pub body: String,
    /// Where the body is at each tick.
    pub points: Vec<Vec3>,
    /// Where it is at each bounce that the metrics count.
    pub bounces: Vec<Vec3>,
    pub end: ArcEnd,
    /// The time from tick 0 to the last point.
    pub seconds: f32,
    /// The tick of the take's first command that replaces the body's velocity, if it has one.
    pub thrown_by_take_at: Option<u32>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ArcEnd {
    AtRest,
    /// A rule or a command took the body out of the world.
    Removed,
    StillMoving,
    /// The arc went out of date before it was finished.
    Unfinished,
}

impl ThrowArc {
    pub fn run(inputs: &ThrowInputs, progress: &Progress<Self>) {
        let started = Instant::now();
        let run = inputs
            .run
            .clone()
            .unwrap_or_else(|| RunInputs::idle(&inputs.settings, 0.0));
        let take = run.take();
        let mut arc = Self {
            body: inputs.body.clone(),
            points: Vec::new(),
            bounces: Vec::new(),
            end: ArcEnd::StillMoving,
            seconds: 0.0,
            thrown_by_take_at: Self::first_throw(take, &inputs.body).map(|(index, _)| take.commands[index].tick),
        };

        // A body that waits for the take to throw it is not at rest yet.
        let tick_seconds = inputs.settings.tick_seconds();
        let throw_tick = u64::from(arc.thrown_by_take_at.unwrap_or(0));
        let last_tick = throw_tick + MAX_SECONDS * u64::from(inputs.settings.scene().tick_rate);
        let mut last_moving_tick = throw_tick;
        let mut speed_before = 0.0;
        let mut status_before = None;

        let mut world = World::new(&run.settings_at_start());
        while world.tick() <= last_tick {
            let Some(body) = world.bodies().find(|body| body.name == inputs.body) else {
                arc.end = ArcEnd::Removed;
                break;
            };

            // Note where it is, and whether it has just bounced.
            let position = Vec3::from(body.status.pose.position);
            arc.points.push(position);
            let last_status = status_before.replace(body.status);
            if last_status.is_some_and(|last| bounce_speed(&world, &body, &last).is_some()) {
                arc.bounces.push(position);
            }

            // See whether the arc has ended.
            let speed = Vec3::from(body.status.velocity).length();
            let spin = Vec3::from(body.status.angular_velocity).length();
            if speed.max(speed_before).max(spin) > REST_SPEED {
                last_moving_tick = last_moving_tick.max(world.tick());
            }
            if world.tick().saturating_sub(last_moving_tick) as f32 * tick_seconds >= REST_SECONDS {
                arc.points.truncate(last_moving_tick as usize + 1);
                arc.end = ArcEnd::AtRest;
                break;
            }
            if progress.is_cancelled() && started.elapsed() > ALWAYS_WORK_FOR {
                arc.end = ArcEnd::Unfinished;
                break;
            }

            // An edit may since have removed a command's target, and then the command does nothing.
            speed_before = speed;
            _ = take.cue(&mut world);
            world.step();
        }

        arc.seconds = arc.points.len().saturating_sub(1) as f32 * tick_seconds;
        progress.publish(arc);
    }

    /// The position of a take's first command that replaces a body's velocity, with that velocity.
    pub fn first_throw(take: &Take, name: &str) -> Option<(usize, [f32; 3])> {
        let played = take.commands.iter().take_while(|timed| timed.tick < take.end);
        played.enumerate().find_map(|(index, timed)| match &timed.command {
            Command::SetVelocity { body, velocity } if body == name => Some((index, *velocity)),
            _ => None,
        })
    }
}
