//! A grappling hook. Holding its button hangs a character from whatever is ahead and above, and letting go throws it.
//!
//! The swing is a pendulum on a rope that can go slack. Each tick, the hook adds gravity to the character's velocity,
//! takes out whatever would stretch the rope, and launches the character at the result. The controller then collides
//! as usual.

use feelwright_runtime::commands::Launch;
use feelwright_runtime::params::Param;
use feelwright_runtime::{CharacterView, Event, Mechanic, MechanicContext, MechanicMetric};
use glam::{Quat, Vec3, Vec3Swizzles};

const TOP_SPEED: MechanicMetric = MechanicMetric::new("top_speed", "m/s", "The greatest speed of the latest swing.");
const REACH: MechanicMetric = MechanicMetric::new("reach", "m", "How far the latest swing went, up to its landing.");

const ROPE_COLOR: [u8; 3] = [255, 200, 80];

/// Where on a character the rope is tied, as a share of its height.
const HAND_HEIGHT: f32 = 0.8;

/// A rope that a character shoots ahead and above, and swings from while the button is held.
#[derive(Param)]
pub struct Grapple {
    /// The character that has the hook.
    #[param(names = Characters)]
    character: String,
    /// The button that shoots the hook, and holds on to it.
    #[param(names = Buttons)]
    button: String,
    /// How far the hook reaches.
    #[param(default = 12.0, unit = "m", range = 0.1..=100.0, slider = 2.0..=25.0)]
    range: f32,
    /// How far above the level the hook is aimed.
    #[param(default = 50.0, unit = "°", range = 0.0..=90.0)]
    aim: f32,
    /// How fast the rope is wound in. Raise it to climb, and to swing faster.
    #[param(default = 1.0, unit = "m/s", range = 0.0..=50.0, slider = 0.0..=5.0)]
    reel_speed: f32,
    /// The gravity on the rope. Raise it for a quicker swing.
    #[param(default = 20.0, unit = "m/s²", range = 0.0..=200.0, slider = 5.0..=40.0)]
    gravity: f32,
    /// Multiplies the character's speed as it lets go.
    #[param(default = 1.0, unit = "×", range = 0.0..=10.0, slider = 0.5..=2.5)]
    release_boost: f32,
}

/// What a hook carries over a tick.
#[derive(Param)]
pub struct Swing {
    /// Where the hook is fastened, while it is.
    anchor: Option<[f32; 3]>,
    /// The length of the rope.
    length: f32,
    /// The character's velocity on the rope.
    velocity: [f32; 3],
    /// The greatest speed of this swing.
    top_speed: f32,
    /// Where the swing began, until the character lands.
    start: Option<[f32; 3]>,
}

impl Mechanic for Grapple {
    type State = Swing;

    const METRICS: &[MechanicMetric] = &[TOP_SPEED, REACH];

    fn step(&self, swing: &mut Swing, context: &mut MechanicContext) {
        // The character may be dead, or not spawned yet.
        let Some(character) = context.world().character(&self.character) else {
            *swing = Swing::default();
            return;
        };
        let hand = Vec3::from(character.position) + Vec3::Y * character.authored.controller.height * HAND_HEIGHT;
        let is_held = character.is_held(&self.button) && !character.limp;
        if character.was_pressed(&self.button) {
            self.shoot(swing, &character, hand, context);
        }

        let Some(anchor) = swing.anchor else { return };
        if is_held {
            self.hang(swing, anchor.into(), hand, context.seconds());
            context.report(TOP_SPEED, swing.top_speed);
            context.line(hand.into(), anchor, ROPE_COLOR);
        } else {
            swing.anchor = None;
            swing.velocity = swing.velocity.map(|speed| speed * self.release_boost);
        }

        // A character that cannot be launched cannot swing.
        if context.command(Launch::new(&self.character, swing.velocity)).is_err() {
            *swing = Swing::default();
        }
    }

    fn on_event(&self, swing: &mut Swing, event: &Event, context: &mut MechanicContext) {
        let has_landed = matches!(event, Event::Land(landing) if landing.character == self.character);
        if has_landed
            && swing.anchor.is_none()
            && let Some(start) = swing.start.take()
            && let Some(character) = context.world().character(&self.character)
        {
            let reach = Vec3::from(character.position).xz().distance(Vec3::from(start).xz());
            context.report(REACH, reach);
        }
    }
}

impl Grapple {
    /// Fastens the hook to the first thing in its way, if there is anything within range.
    fn shoot(&self, swing: &mut Swing, character: &CharacterView, hand: Vec3, context: &MechanicContext) {
        let turn = Quat::from_rotation_y(character.facing.to_radians()) * Quat::from_rotation_x(-self.aim.to_radians());
        let travel = turn * Vec3::Z * self.range;

        let physics = context.world().physics();
        if let Some(hit) = physics.cast_ray(hand.into(), travel.into(), &character.query_filter()) {
            *swing = Swing {
                anchor: Some(hit.point),
                length: hit.distance,
                velocity: character.velocity,
                top_speed: 0.0,
                start: Some(character.position),
            };
        }
    }

    /// Works out the velocity for one tick on the rope.
    fn hang(&self, swing: &mut Swing, anchor: Vec3, hand: Vec3, seconds: f32) {
        swing.length = (swing.length - self.reel_speed * seconds).max(1.0);

        // Fall freely, and then let the rope pull that end point back to within its length.
        let free_velocity = Vec3::from(swing.velocity) + Vec3::NEG_Y * self.gravity * seconds;
        let free_end = hand + free_velocity * seconds;
        let end = anchor + (free_end - anchor).clamp_length_max(swing.length);

        let velocity = (end - hand) / seconds;
        swing.velocity = velocity.into();
        swing.top_speed = swing.top_speed.max(velocity.length());
    }
}
