//! What a designer authors, as plain data. Nothing here reads a file or runs.

mod body_array;
mod budget;
mod button;
mod camera;
mod crowd;
mod fingerprint;
mod game_value;
mod hit_rules;
mod index;
mod mechanic;
mod moving_platform;
mod rule;
mod sound;
mod target;
mod variant;

use feelwright_params::{Named, Param};
use feelwright_particles::Effect;
use feelwright_physics::{Body, Joint, Material, MaterialPair, Solver};

pub use self::body_array::{Heap, Pattern};
pub use self::budget::Budget;
pub use self::button::{ButtonMapping, Key, PadButton};
pub use self::camera::{
    CameraBounds, CameraCollision, CameraOrbit, CameraZone, FollowCamera, HoldHeight, LookAhead, Recentring,
};
pub use self::crowd::Crowd;
pub use self::game_value::{GameCurve, GameCurveKey, GameNumber, GameSwitch, GameValue};
pub use self::hit_rules::{
    Edge, FireTrigger, Flash, FootfallTrigger, Freeze, HitTrigger, KnockBack, Party, SetParameter, SlowTime, Squash,
    StateTrigger, Strike, WindowTrigger,
};
pub(crate) use self::index::EffectIndex;
pub(crate) use self::mechanic::MechanicType;
pub use self::mechanic::{MechanicMetric, MechanicSettings};
pub use self::moving_platform::Lift;
pub use self::rule::{DirectedShake, Rule, RuleAction, RuleTrigger, SetVisible};
pub use self::sound::{PlaySound, Rumble, Sound};
pub use self::target::{Bounds, Goal, Target, Tuning};
pub use self::variant::Variant;
use crate::character::Character;
use crate::replay::Take;

/// Everything that is simulated together.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// The number of simulation steps in each second. Drawing is interpolated between them.
    #[param(default = 60, unit = "Hz", range = 1.0..=2000.0, slider = 15.0..=240.0)]
    #[param(group = "Time")]
    pub tick_rate: u32,
    /// Whether animation or physics comes first in a tick.
    pub order: TickOrder,
    /// The most particles that may be alive in all effects together. Any more are dropped, and counted.
    #[param(default = 1_000_000, range = 0.0..=1e8, slider = 0.0..=1e5)]
    #[param(group = "Limits")]
    pub particle_budget: u32,
    /// The time and the GPU work that the game can afford. The profiler draws these as lines; they change nothing.
    pub budget: Budget,
    /// How the game's camera follows a character.
    #[param(group = "")]
    pub camera: FollowCamera,
    /// A character with a controller that falls below this height respawns, at its last checkpoint or else at its
    /// start. With none, it falls for ever.
    #[param(unit = "m", range = -1e6..=1e6, slider = -50.0..=0.0)]
    #[param(group = "Limits")]
    pub kill_height: Option<f32>,
    /// The settings of the rigid-body solver.
    #[param(group = "")]
    pub physics: Solver,
    /// The materials that bodies can be made of.
    pub materials: Named<Material>,
    /// Pairs of materials that have values of their own, in place of what the combining rules give.
    pub material_pairs: Named<MaterialPair>,
    /// The collision layers, by which bodies choose what they collide with.
    pub layers: Named<Layer>,
    /// The rigid bodies that are placed one by one.
    pub bodies: Named<Body>,
    /// Arrays of rigid bodies, each made of many copies of one body.
    pub heaps: Named<Heap>,
    /// The joints that hold bodies together.
    pub joints: Named<Joint>,
    /// Moving platforms, which go there and back.
    pub lifts: Named<Lift>,
    /// The particle effects that can play in the scene.
    pub effects: Named<Effect>,
    /// The animated characters in the scene.
    pub characters: Named<Character>,
    /// Crowds of background figures, which can number thousands.
    pub crowds: Named<Crowd>,
    /// The rules that react to events, such as by playing an effect at a contact.
    pub rules: Named<Rule>,
    /// The sounds that rules can play.
    pub sounds: Named<Sound>,
    /// The player's buttons, with the keys and the pad buttons that press them.
    pub buttons: Named<ButtonMapping>,
    /// The game's own numbers, switches and curves, which its code reads by name.
    pub values: Named<GameValue>,
    /// The game's own mechanics, which are written in Rust and tuned here.
    pub mechanics: Named<MechanicSettings>,
    /// Recorded runs, to tune against.
    pub takes: Named<Take>,
    /// The values that measurements of the scene and its takes should keep to.
    pub targets: Named<Target>,
    /// The tick rates at which the targets must hold, and the parameters that solving may change.
    #[param(layout)]
    pub tuning: Tuning,
    /// Named sets of changed values, to flip between and compare.
    pub variants: Named<Variant>,
}

/// A collision layer. A body is in one layer, and its mask lists the layers that it collides with.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// A note on what belongs in the layer, for whoever reads the scene.
    pub note: String,
}

/// Whether animation or physics comes first in a tick.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum TickOrder {
    /// Root motion and ragdoll motors act on this tick's pose, and graphs read what controllers did in the last tick.
    AnimationFirst,
    /// Graphs read what controllers did in this tick, and root motion and ragdoll motors follow a tick behind.
    PhysicsFirst,
}

impl Scene {
    /// Takes over what [`Self::without_takes`] leaves out of another scene.
    #[doc(hidden)]
    pub fn copy_takes_from(&mut self, other: &Self) {
        self.takes.clone_from(&other.takes);
        self.targets.clone_from(&other.targets);
        self.tuning.clone_from(&other.tuning);
        self.variants.clone_from(&other.variants);
    }

    /// A copy with no takes, targets, tuning or variants, which never affect a run and can be long.
    #[doc(hidden)]
    pub fn without_takes(&self) -> Self {
        Self {
            tick_rate: self.tick_rate,
            order: self.order,
            particle_budget: self.particle_budget,
            budget: self.budget.clone(),
            camera: self.camera.clone(),
            kill_height: self.kill_height,
            physics: self.physics.clone(),
            materials: self.materials.clone(),
            material_pairs: self.material_pairs.clone(),
            layers: self.layers.clone(),
            bodies: self.bodies.clone(),
            heaps: self.heaps.clone(),
            joints: self.joints.clone(),
            lifts: self.lifts.clone(),
            effects: self.effects.clone(),
            characters: self.characters.clone(),
            crowds: self.crowds.clone(),
            rules: self.rules.clone(),
            sounds: self.sounds.clone(),
            buttons: self.buttons.clone(),
            values: self.values.clone(),
            mechanics: self.mechanics.clone(),
            takes: Named::default(),
            targets: Named::default(),
            tuning: Tuning::default(),
            variants: Named::default(),
        }
    }
}
