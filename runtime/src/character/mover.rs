//! A controller in a running world: what the player holds, and how that moves the capsule.

use feelwright_math::{Digest, Quat, Vec3, atan2};
use feelwright_physics::{self as physics, BodyHandle, BodyKind, Filter, Hit};

use super::actor::Stand;
use super::sweep::{Capsule, SKIN, Sweeper, level};
use crate::{Button, Controller, Drive};

#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct Pad {
    /// In the world, level, and no longer than 1.
    pub stick: Vec3,
    /// A bit for each button: those that are down, and those that have gone down since the last tick.
    pub held: u8,
    pub pressed: u8,
    /// Whether the stick has ever been set.
    pub is_played: bool,
}

impl Pad {
    pub fn set(&mut self, button: Button, down: bool) {
        let bit = 1 << button as u8;
        self.pressed |= if down { bit & !self.held } else { 0 };
        self.held = if down { self.held | bit } else { self.held & !bit };
    }

    pub fn holds(self, button: Button) -> bool {
        self.held & 1 << button as u8 != 0
    }

    pub fn has_pressed(self, button: Button) -> bool {
        self.pressed & 1 << button as u8 != 0
    }
}

#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Footing {
    pub body: BodyHandle,
    /// Of the point that it stands on.
    height: f32,
}

#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Mover {
    pub body: BodyHandle,
    /// What it is trying for, over what it stands on.
    velocity: Vec3,
    /// What it made of that in the last tick.
    pub achieved: Vec3,
    /// Of what it stands on.
    carried: Vec3,
    pub footing: Option<Footing>,
    /// Seconds left in which it can jump, and in which it wants to.
    may_jump: f32,
    would_jump: f32,
    /// On the way up from a jump.
    is_rising: bool,
    /// In the last tick.
    pub has_jumped: bool,
    pub landed_at: Option<f32>,
}

/// Ticks that add up to a time may fall short of it by rounding.
const ROUNDING: f32 = 1e-4;

impl Mover {
    /// It stands on what is just under it.
    pub fn new(physics: &mut physics::World, capsule: &Capsule, filter: &Filter, at: Vec3) -> Self {
        let footing = Sweeper {
            physics,
            capsule,
            filter,
        }
        .settle(at, SKIN)
        .map(|(_, hit)| footing(&hit));
        let body = physics.add(&capsule.blueprint);
        physics.set_pose(body, physics::Pose::at((at + capsule.lift).into()));
        let (velocity, achieved, carried, may_jump, would_jump, is_rising, has_jumped, landed_at) = Default::default();
        Self {
            body,
            velocity,
            achieved,
            carried,
            footing,
            may_jump,
            would_jump,
            is_rising,
            has_jumped,
            landed_at,
        }
    }

    /// `root` is the tick's root motion, in the world. The capsule's body gets to the same place in the coming step.
    pub fn step(
        &mut self,
        (physics, filter): (&mut physics::World, &mut Filter),
        (controller, capsule): (&Controller, &Capsule),
        (pad, root): (Pad, Vec3),
        stand: &mut Stand,
        seconds: f32,
    ) {
        let free = |it: Vec3| if controller.planar { Vec3 { z: 0.0, ..it } } else { it };
        let is_driven = controller.drive == Drive::RootMotion || level(root) != Vec3::ZERO;
        let run = self.run(
            controller,
            if is_driven { Vec3::ZERO } else { free(pad.stick) },
            seconds,
        );
        let leap = self.jump(controller, pad, seconds);
        let (sweeper, travel) = (
            Sweeper {
                physics,
                capsule,
                filter,
            },
            free(run + leap + root),
        );
        let from = sweeper.recover(stand.position);
        let (mut at, wall) = self.travel(&sweeper, controller, from, travel);
        self.achieved = (at - from) * (1.0 / seconds);
        let ride = self
            .footing
            .map_or(Vec3::ZERO, |it| carry(physics, it.body, at, seconds, &mut stand.facing));
        if let Some(footing) = self.footing.as_mut().filter(|_| ride != Vec3::ZERO) {
            // What it stands on has not moved yet.
            filter.except.push(footing.body);
            at = Sweeper {
                physics,
                capsule,
                filter,
            }
            .slide(at, ride, Vec3::ZERO, false)
            .at;
            footing.height += ride.y;
        }
        self.carried = ride * (1.0 / seconds);
        wall.into_iter().for_each(|wall| {
            _ = push(
                physics,
                &wall,
                travel * (1.0 / seconds),
                controller.push_force * seconds,
            )
        });
        stand.position += free(at - stand.position);
        turn(stand, free(pad.stick), controller.turn_rate * seconds);
        let lagging = physics
            .body(self.body)
            .map_or(Vec3::ZERO, |it| stand.position + capsule.lift - it.pose.position.into());
        physics.set_velocity(
            self.body,
            if lagging.length() > 1e-5 {
                lagging * (1.0 / seconds)
            } else {
                Vec3::ZERO
            }
            .into(),
        );
    }

    /// Returns the level travel.
    fn run(&mut self, controller: &Controller, stick: Vec3, seconds: f32) -> Vec3 {
        let (before, wanted) = (level(self.velocity), stick * controller.top_speed);
        let time = match () {
            () if wanted.dot(before) < 0.0 => controller.time_to_top.min(controller.time_to_stop),
            () if wanted != Vec3::ZERO && wanted.length() >= before.length() * 0.99 => controller.time_to_top,
            () => controller.time_to_stop,
        };
        let grip = if self.footing.is_some() {
            1.0
        } else {
            controller.air_control
        };
        let (most, change) = (
            controller.top_speed.max(0.1) * grip * seconds / time.max(1e-6),
            (wanted - before).length(),
        );
        // The share of the tick that it spends getting there.
        let (after, share) = if most >= change {
            (wanted, change / most.max(f32::MIN_POSITIVE))
        } else {
            (before.lerp(wanted, most / change), 1.0)
        };
        self.velocity = Vec3 {
            y: self.velocity.y,
            ..after
        };
        after.lerp(before, share / 2.0) * seconds
    }

    /// Returns the travel of its flight, which is exact at any tick rate.
    fn jump(&mut self, controller: &Controller, pad: Pad, seconds: f32) -> Vec3 {
        let launch = 2.0 * controller.jump_height / controller.time_to_apex;
        self.may_jump = if self.footing.is_some() {
            controller.coyote_time + ROUNDING
        } else {
            self.may_jump - seconds
        }
        .max(0.0);
        self.would_jump = if pad.has_pressed(Button::Jump) {
            controller.jump_buffer + ROUNDING
        } else {
            self.would_jump - seconds
        }
        .max(0.0);
        self.has_jumped = self.may_jump > 0.0 && self.would_jump > 0.0;
        let thrown = if self.has_jumped {
            level(self.carried)
        } else {
            Vec3::ZERO
        };
        if self.has_jumped {
            self.velocity = Vec3 {
                y: launch + self.carried.y.max(0.0),
                ..self.velocity + thrown
            };
            (self.footing, self.may_jump, self.would_jump, self.is_rising) = (None, 0.0, 0.0, true);
        } else if self.footing.is_some() {
            return Vec3::ZERO;
        }
        let gravity = launch / controller.time_to_apex;
        let pull = gravity
            * if self.is_rising && !pad.holds(Button::Jump) {
                controller.early_release
            } else {
                1.0
            };
        let (before, rising) = (self.velocity.y, (self.velocity.y / pull).clamp(0.0, seconds));
        let top = before - pull * rising;
        self.velocity.y =
            (top - gravity * controller.fall_gravity * (seconds - rising)).max(-controller.top_fall_speed);
        self.is_rising &= self.velocity.y > 0.0;
        thrown * seconds
            + Vec3::Y * (before.midpoint(top) * rising + top.midpoint(self.velocity.y) * (seconds - rising))
    }

    /// Returns where it gets to, and the wall that it ran into.
    fn travel(&mut self, sweeper: &Sweeper, controller: &Controller, from: Vec3, travel: Vec3) -> (Vec3, Option<Hit>) {
        let standing = self.footing.filter(|_| travel.y <= 0.0);
        let mut slid = sweeper.slide(
            from,
            if standing.is_some() { level(travel) } else { travel },
            self.velocity,
            standing.is_some(),
        );
        if let Some(footing) = standing.filter(|_| slid.wall.is_some()) {
            let highest = footing.height + controller.step_height + 1e-3;
            let stepped = sweeper.step_up(
                from,
                level(travel),
                self.velocity,
                controller.step_height + SKIN,
                highest,
            );
            slid = stepped
                .filter(|it| level(it.at - slid.at).dot(travel) > 0.0)
                .unwrap_or(slid);
        }
        let reach = standing
            .map(|_| controller.ground_snap.max(SKIN))
            .or(slid.has_landed.then_some(2.0 * SKIN));
        let settled = reach.and_then(|reach| sweeper.settle(slid.at, reach));
        self.landed_at = settled.filter(|_| standing.is_none()).map(|_| -self.velocity.y);
        self.footing = settled.map(|(_, hit)| footing(&hit));
        self.velocity = match settled {
            Some(_) => level(slid.velocity),
            None if standing.is_some() => level(slid.velocity) + self.carried,
            None => slid.velocity,
        };
        // Wedged between two steep slopes, it has nothing to stand on, but must be able to get out.
        if settled.is_none() && travel.y < 0.0 && slid.at.y >= from.y - 1e-5 {
            (self.velocity.y, self.may_jump) = (0.0, controller.coyote_time.max(0.1));
        }
        (settled.map_or(slid.at, |(at, _)| at), slid.wall)
    }
}

fn footing(hit: &Hit) -> Footing {
    Footing {
        body: hit.body,
        height: hit.point[1],
    }
}

/// How far a body will carry a point on it in the coming tick. Only a kinematic one turns what stands on it.
fn carry(physics: &physics::World, body: BodyHandle, point: Vec3, seconds: f32, facing: &mut f64) -> Vec3 {
    let Some((status, blueprint)) = physics.body(body).zip(physics.blueprint(body)) else {
        return Vec3::ZERO;
    };
    let spin =
        Vec3::from(status.angular_velocity) * (seconds * f32::from(blueprint.body().kind == BodyKind::Kinematic));
    let arm = point - status.pose.position.into();
    *facing += f64::from(spin.y).to_degrees();
    Vec3::from(status.velocity) * seconds
        + if spin == Vec3::ZERO {
            spin
        } else {
            Quat::IDENTITY.turned(spin).rotate(arm) - arm
        }
}

/// Brings a dynamic body up to the speed at which it is being walked into, with at most some impulse.
fn push(physics: &mut physics::World, wall: &Hit, velocity: Vec3, most: f32) -> Option<()> {
    let mass = physics
        .blueprint(wall.body)
        .filter(|it| it.body().kind == BodyKind::Dynamic)?
        .mass();
    let way = -level(wall.normal.into()).normalized()?;
    let closing = (velocity - physics.body(wall.body)?.velocity.into()).dot(way);
    (closing > 0.0).then(|| _ = physics.apply_impulse(wall.body, (way * (mass * closing).min(most)).into(), None))
}

/// Towards the stick, by at most some degrees.
fn turn(stand: &mut Stand, stick: Vec3, most: f32) {
    if stick != Vec3::ZERO {
        let wanted = f64::from(atan2(stick.x, stick.z)).to_degrees();
        stand.facing +=
            ((wanted - stand.facing + 180.0).rem_euclid(360.0) - 180.0).clamp(-f64::from(most), most.into());
    }
}
