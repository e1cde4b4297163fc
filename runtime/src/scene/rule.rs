//! What a scene does when something happens in it. `world/rules` runs the rules.

use feelwright_params::Param;

use super::hit_rules::{
    FireTrigger, Flash, FootfallTrigger, Freeze, HitTrigger, KnockBack, Party, SetParameter, SlowTime, Squash,
    StateTrigger, Strike, WindowTrigger,
};
use super::{PlaySound, Rumble};
use crate::character::MoveKind;

/// Actions to carry out whenever a trigger matches an event.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    /// The event that sets the rule off.
    pub when: RuleTrigger,
    /// The actions that are then carried out, in order.
    pub then: Vec<RuleAction>,
}

/// The event that sets a rule off. It gives the rule's actions a position, a direction, and a strength from 0 to 1.
/// The name of a character covers its copies too.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum RuleTrigger {
    /// A body begins to touch another.
    Contact {
        /// The body or the character to watch. With none, any will do.
        #[param(names = Bodies)]
        body: String,
        /// The layer that the body must be in, which also finds bodies that a game adds. With none, any will do.
        #[param(names = Layers)]
        layer: String,
        /// What the body must touch. With none, anything will do.
        #[param(names = Bodies)]
        other: String,
        /// Contacts with a smaller impulse than this are ignored. Raise it to react only to hard hits.
        #[param(unit = "N·s", range = 0.0..=1e9, slider = 0.0..=100.0)]
        least_impulse: f32,
        /// The impulse at which the rule has its full strength. With none, every contact gives full strength.
        #[param(unit = "N·s", range = 1e-6..=1e9, slider = 0.0..=200.0)]
        full_impulse: Option<f32>,
    },
    /// A body enters a sensor.
    Sensor {
        /// The sensor to watch. With none, any will do.
        #[param(names = Bodies)]
        sensor: String,
        /// The body that must enter the sensor. With none, any will do.
        #[param(names = Bodies)]
        body: String,
    },
    /// A character's clip passes an event. The rule's strength is the clip's weight.
    Clip {
        /// The character that plays the clip.
        #[param(names = Characters)]
        character: String,
        /// The name of the clip's event.
        #[param(names = Events)]
        event: String,
        /// The rule acts at the lowest of these bones, such as two feet. With none, it acts at the character's origin.
        #[param(names = Bones)]
        bones: Vec<String>,
    },
    /// A character jumps.
    Jump {
        /// The character that jumps.
        #[param(names = Characters)]
        character: String,
    },
    /// A character lands.
    Land {
        /// The character that lands.
        #[param(names = Characters)]
        character: String,
        /// The landing speed at which the rule has its full strength. Softer landings give less.
        #[param(default = 8.0, unit = "m/s", range = 0.001..=1000.0, slider = 0.1..=20.0)]
        full_speed: f32,
    },
    /// A character is knocked over, by a body or by a rule's push.
    Knocked {
        /// The character that is knocked over.
        #[param(names = Characters)]
        character: String,
        /// The rule acts at the lowest of these bones. With none, it acts at the character's origin.
        #[param(names = Bones)]
        bones: Vec<String>,
    },
    /// A character is caught by a kinematic body, such as a lift, and has nowhere to go.
    Crushed {
        /// The character that is crushed.
        #[param(names = Characters)]
        character: String,
    },
    /// A character starts or ends one of its moves, reaches a checkpoint or respawns.
    Move {
        /// The character that moves.
        #[param(names = Characters)]
        character: String,
        /// The moment to wait for.
        kind: MoveKind,
        /// The rule acts at the lowest of these bones. With none, it acts at the character's origin.
        #[param(names = Bones)]
        bones: Vec<String>,
    },
    /// A hitbox hits a character or a body.
    Hit(HitTrigger),
    /// A window of a character's clip opens or closes.
    Window(WindowTrigger),
    /// A character's graph enters or leaves a state.
    State(StateTrigger),
    /// A character's clip passes one of its foot markers.
    Footfall(FootfallTrigger),
    /// The game raises an event of its own. The rule's strength is the event's.
    Raised {
        /// The name that the game gives the event.
        event: String,
        /// The character whose event it must be. With none, any event of that name will do.
        #[param(names = Characters)]
        character: String,
    },
}

/// One thing that a rule does.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum RuleAction {
    /// Starts an effect where the event happened, or on the effect's mount if it has one. A weaker event gives fewer
    /// particles.
    Play {
        /// The effect to start.
        #[param(names = Effects)]
        effect: String,
        /// Keeps the effect's own rotation. Otherwise the effect points away from the surface that was hit.
        upright: bool,
    },
    /// Takes the body that the event happened to out of the world.
    RemoveBody,
    /// Throws bodies away from the event, and knocks ragdolls over. A character's own event throws them the way that
    /// the character faces.
    Push {
        /// How far the push reaches. Within half of this distance it has its full effect.
        #[param(default = 2.0, unit = "m", range = 0.001..=1e4, slider = 0.1..=6.0)]
        radius: f32,
        /// The speed that the push gives to bodies, whatever they weigh.
        #[param(default = 5.0, unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=15.0)]
        speed: f32,
        /// The share of the speed that is added upwards. Raise it to toss bodies into the air.
        #[param(default = 0.3, range = -10.0..=10.0, slider = 0.0..=1.0)]
        lift: f32,
    },
    /// Fires a trigger of a character's graph, as for a flinch.
    Fire(FireTrigger),
    /// Sets a float or a bool of a character's graph.
    SetParameter(SetParameter),
    /// Drives a character back by a set distance, on its feet.
    KnockBack(KnockBack),
    /// Strikes a ragdoll, or a dynamic body, at the point of a hit.
    Strike(Strike),
    /// Holds some characters still for a moment, while bodies and particles go on.
    Freeze(Freeze),
    /// Slows the whole world for a while.
    SlowTime(SlowTime),
    /// Covers a character in a colour, which fades.
    Flash(Flash),
    /// Squashes or stretches the drawn character.
    Squash(Squash),
    /// Holds the whole world still for a moment, so that a blow feels heavy.
    HitStop {
        /// How long the world is held still, at full strength.
        #[param(default = 0.08, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
        duration: f32,
    },
    /// Shakes the camera.
    Shake {
        /// How far the camera moves at the start of the shake, at full strength.
        #[param(default = 0.08, unit = "m", range = 0.0..=100.0, slider = 0.0..=0.4)]
        size: f32,
        /// How long the shake takes to die away.
        #[param(default = 0.35, unit = "s", range = 0.0..=100.0, slider = 0.0..=1.5)]
        duration: f32,
        /// How fast the camera shakes. Raise it for a rattle, and lower it for a sway.
        #[param(default = 14.0, unit = "Hz", range = 0.0..=1000.0, slider = 1.0..=30.0)]
        frequency: f32,
    },
    /// Shakes the camera along one direction, and rocks it.
    DirectedShake(DirectedShake),
    /// Plays one of the scene's sounds where the event happened. A weaker event is quieter.
    PlaySound(PlaySound),
    /// Vibrates the player's gamepad. A weaker event runs the motors less hard.
    Rumble(Rumble),
    /// Shows or hides one of a character's meshes or props.
    SetVisible(SetVisible),
}

/// Shows or hides one of a character's meshes or props.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct SetVisible {
    /// The character that has the mesh or the prop. One that has none of that name is left alone.
    pub who: Party,
    /// The mesh or the prop to show or hide.
    #[param(names = MeshesAndProps)]
    pub mesh: String,
    /// Whether it is drawn from now on.
    pub visible: bool,
}

/// A shake of the camera that shows where a blow came from.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct DirectedShake {
    /// How far the camera moves at the start of the shake, at full strength.
    #[param(default = 0.08, unit = "m", range = 0.0..=100.0, slider = 0.0..=0.4)]
    pub size: f32,
    /// How long the shake takes to die away.
    #[param(default = 0.35, unit = "s", range = 0.0..=100.0, slider = 0.0..=1.5)]
    pub duration: f32,
    /// How fast the camera shakes. Raise it for a rattle, and lower it for a single kick.
    #[param(default = 14.0, unit = "Hz", range = 0.0..=1000.0, slider = 1.0..=30.0)]
    pub frequency: f32,
    /// The direction in the world in which the camera moves first. With none, it is the way of a hit's blow, or away
    /// from the surface that was touched, or else the way that the event's character faces, or else up.
    #[param(range = -1e6..=1e6)]
    pub direction: Option<[f32; 3]>,
    /// How far the camera pitches, yaws and rolls at the start of the shake, at full strength.
    #[param(unit = "°", range = -90.0..=90.0, slider = 0.0..=5.0)]
    pub rotation: [f32; 3],
}
