//! Going as far along a displacement as the world allows, on the ground or through the air.

use feelwright_math::Vec3;
use feelwright_physics::Hit;

use super::capsule::SKIN;
use super::collide_and_slide::{Slide, Support, collide_and_slide};
use super::corner_correction::{correct_feet, correct_head};
use super::ground::{Ground, GroundSnap, ground_normal, is_on_edge, rise_along, snap_to_ground};
use super::motion::horizontal;
use super::shape_cast::CapsuleCaster;
use super::state::{ControllerState, NEGLIGIBLE_DISTANCE};
use super::step::ControllerStep;
use super::step_up::step_up;

/// Where a move through the world ended.
pub(super) struct Travel {
    pub position: Vec3,
    /// The first surface that was too steep to walk on.
    pub wall: Option<Hit>,
    /// The part of the way that a corner correction or a grab added. It is no part of the character's velocity.
    pub correction: Vec3,
    /// The height that was gained on steps and edges, and not on a slope. It is found only for step smoothing.
    pub stepped_height: f32,
    /// Whether the character is stuck on its way down, with nothing to stand on.
    pub is_wedged: bool,
}

impl Travel {
    fn of(slide: &Slide) -> Self {
        Self {
            position: slide.position,
            wall: slide.wall,
            correction: Vec3::ZERO,
            stepped_height: 0.0,
            is_wedged: false,
        }
    }
}

impl ControllerState {
    /// Slides along a displacement, climbs a step in the way, and snaps to the ground. It updates the velocity and
    /// the ground contact to match.
    pub(super) fn travel(&mut self, step: &ControllerStep, start: Vec3, displacement: Vec3) -> Travel {
        // A displacement that points upwards leaves the ground.
        let velocity_before = self.motion.velocity;
        let mut travel = match self.motion.ground.filter(|_| displacement.y <= 0.0) {
            Some(ground) => self.travel_on_ground(step, ground, start, displacement),
            None => self.travel_in_air(step, start, displacement),
        };

        // Wedged between two steep slopes, it has nothing to stand on, but must be able to jump out. A fall
        // that is too slow to show, as at an apex, is no sign of that, and nor is a dash into a slope.
        let has_not_fallen = travel.position.y >= start.y - NEGLIGIBLE_DISTANCE;
        let is_on_slope = travel.wall.is_some_and(|wall| wall.normal[1] > 0.0);
        let was_to_fall = displacement.y < -2.0 * NEGLIGIBLE_DISTANCE || (displacement.y < 0.0 && is_on_slope);
        travel.is_wedged = self.motion.ground.is_none() && was_to_fall && has_not_fallen && !self.moves.has_dashed();
        if travel.is_wedged
            && let Some(fall) = self.fall_without_pushing(step, start, displacement, velocity_before)
        {
            return fall;
        }
        if travel.is_wedged {
            self.motion.velocity.y = 0.0;
            self.jump.allow_escape(step.settings);
        }
        travel
    }

    /// A push against the edge of a ledge can cancel a slow fall, which is no wedge. This is the fall by itself, if that
    /// gets anywhere.
    fn fall_without_pushing(
        &mut self,
        step: &ControllerStep,
        start: Vec3,
        displacement: Vec3,
        velocity: Vec3,
    ) -> Option<Travel> {
        let mut falling = *self;
        falling.motion.velocity = Vec3::Y * velocity.y;
        let fall = falling.travel_in_air(step, start, Vec3::Y * displacement.y);
        if fall.position.y >= start.y - NEGLIGIBLE_DISTANCE {
            return None;
        }
        *self = falling;
        Some(fall)
    }

    /// Slides along the horizontal part of a displacement, and keeps the ground contact as it is.
    pub(super) fn travel_level(&mut self, caster: &CapsuleCaster, start: Vec3, displacement: Vec3) -> Travel {
        let velocity = horizontal(self.motion.velocity);
        let slide = collide_and_slide(caster, start, horizontal(displacement), velocity, Support::Grounded);
        self.motion.velocity = slide.velocity;
        Travel::of(&slide)
    }

    pub(super) fn land(&mut self, caster: &CapsuleCaster, contact: &Hit) {
        let speed = self.motion.land(Ground::at(contact), caster.carrying_velocity(contact));
        self.landing_speed = Some(speed);
    }

    fn travel_on_ground(&mut self, step: &ControllerStep, ground: Ground, start: Vec3, displacement: Vec3) -> Travel {
        let caster = &step.caster();
        let (slide, snap) = self.walk(step, ground.height, start, displacement);
        let mut travel = Travel::of(&slide);

        let snap = if self.moves.has_dashed() {
            follow_ground_in_dash(step, start, slide.position, snap)
        } else {
            snap
        };

        // A walking character has no vertical velocity of its own.
        self.motion.velocity = horizontal(slide.velocity);
        self.motion.ground = snap.map(|snap| Ground::at(&snap.contact));
        if let Some(snap) = snap {
            travel.position = snap.position;
            if step.settings.step_smoothing > 0.0 {
                let way = snap.position - start;
                travel.stepped_height = way.y - rise_along(ground_normal(caster, &snap.contact), way);
            }
        }
        travel
    }

    /// Slides along the ground and follows it down, or goes over a step if that gets further than sliding along it.
    fn walk(
        &self,
        step: &ControllerStep,
        ground_height: f32,
        start: Vec3,
        displacement: Vec3,
    ) -> (Slide, Option<GroundSnap>) {
        let caster = &step.caster();
        let settings = step.settings;
        let velocity = self.motion.velocity;
        let along_ground = horizontal(displacement);
        let slide = collide_and_slide(
            caster,
            start,
            along_ground,
            velocity,
            Support::Steered(step.input.stick()),
        );

        // What blocked the way may be the face of a step.
        if slide.wall.is_some()
            && let Some(stepped) = step_up(
                caster,
                start,
                along_ground,
                velocity,
                ground_height,
                settings.step_height,
            )
            && horizontal(stepped.snap.position - slide.position).dot(displacement) > 0.0
        {
            return (stepped.slide, Some(stepped.snap));
        }

        let snap = snap_to_ground(caster, slide.position, settings.ground_snap.max(SKIN));
        (slide, snap)
    }

    /// Slides through the air. On coming down, it looks for the ground within twice the skin that the cast left.
    fn travel_in_air(&mut self, step: &ControllerStep, start: Vec3, displacement: Vec3) -> Travel {
        let caster = &step.caster();
        let velocity = self.motion.velocity;
        let corrects_corners = !self.moves.mode.is_on_ledge();

        let sidestep = corrects_corners
            .then(|| correct_head(step, start, displacement))
            .flatten();
        let from = sidestep.map_or(start, |sidestep| start + sidestep);
        let mut slide = collide_and_slide(caster, from, displacement, velocity, Support::Airborne);
        let mut correction = sidestep.unwrap_or(Vec3::ZERO);

        let mut snap = None;
        if slide.has_landed {
            snap = snap_to_ground(caster, slide.position, 2.0 * SKIN);
        } else if corrects_corners
            && slide.wall.is_some()
            && let Some(stepped) = correct_feet(step, start, displacement, velocity)
        {
            slide = stepped.slide;
            snap = Some(stepped.snap);
            correction = Vec3::Y * (stepped.snap.position.y - start.y);
        }

        self.motion.velocity = slide.velocity;
        self.motion.ground = None;
        if let Some(snap) = snap {
            slide.position = snap.position;
            self.motion.velocity.y = velocity.y;
            self.land(caster, &snap.contact);
        }
        Travel {
            correction,
            ..Travel::of(&slide)
        }
    }
}

/// The ground that a dash from `start` to `end` keeps to. `snap` is what a walk would keep to.
fn follow_ground_in_dash(
    step: &ControllerStep,
    start: Vec3,
    end: Vec3,
    snap: Option<GroundSnap>,
) -> Option<GroundSnap> {
    let caster = &step.caster();
    let ground_snap = step.settings.ground_snap.max(SKIN);

    // In one tick, a dash can go so far that a slope falls away by more than the ground snap.
    let down_slope = || {
        let steepest_drop = horizontal(end - start).length() * step.capsule.steepest_gradient();
        let snap = snap_to_ground(caster, end, ground_snap + steepest_drop)?;
        let way = snap.position - start;
        (way.y >= rise_along(ground_normal(caster, &snap.contact), way) - ground_snap).then_some(snap)
    };

    // A dash goes straight off an edge, where a walk would roll down round it.
    let rolls_down = |snap: &GroundSnap| snap.position.y < start.y && is_on_edge(caster, &snap.contact);
    snap.or_else(down_slope).filter(|snap| !rolls_down(snap))
}
