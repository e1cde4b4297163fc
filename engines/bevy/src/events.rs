//! What happens in a tick. Each event is both a message and an event for observers.
//!
//! They are sent in [`SimulationSystems::Report`](crate::SimulationSystems::Report), in the order in which they happened.
//! Each dereferences to the runtime's own account of it.

use bevy::prelude::*;
use feelwright_runtime::hits::{FootfallEvent, HitEvent, StateEvent};
use feelwright_runtime::physics::ContactEvent;
use feelwright_runtime::{self as runtime, AnimationEvent, CharacterEvent, MoveEvent};

use crate::entities::{SceneEntities, WhileAllExist};
use crate::simulation::Simulation;

/// Every event of a tick, as the runtime reports it. Those that concern an entity also have a type of their own.
#[derive(Clone, Debug, Deref, Event, Message)]
pub struct SimulationEvent(pub runtime::Event);

/// Declares the events that concern one character, each with the runtime's variant that it is made from.
macro_rules! character_events {
    ($($(#[$doc:meta])* $name:ident($detail:ty) = $variant:ident;)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Debug, Deref, EntityEvent, Message)]
            #[non_exhaustive]
            pub struct $name {
                /// The character.
                pub entity: Entity,
                /// The runtime's account.
                #[deref]
                pub detail: $detail,
            }
        )*

        fn add_character_events(app: &mut App) {
            $(app.add_message::<$name>();)*
        }

        fn send_character_event(commands: &mut Commands, entities: &SceneEntities, event: &runtime::Event) {
            match event {
                $(runtime::Event::$variant(detail) => {
                    if let Some(entity) = entities.character(&detail.character) {
                        send(commands, $name { entity, detail: detail.clone() });
                    }
                })*
                _ => {}
            }
        }
    };
}

/// Declares the events that concern two entities.
macro_rules! pair_events {
    ($($(#[$doc:meta])* $name:ident($detail:ty);)*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Debug, Deref, EntityEvent, Message)]
            #[non_exhaustive]
            pub struct $name {
                /// The character or the body that the event is sent to.
                pub entity: Entity,
                /// The other one, if it has an entity.
                pub other: Option<Entity>,
                /// The runtime's account.
                #[deref]
                pub detail: $detail,
            }

            impl $name {
                fn send(commands: &mut Commands, [entity, other]: [Option<Entity>; 2], detail: &$detail) {
                    if let Some(entity) = entity {
                        send(commands, Self { entity, other, detail: Clone::clone(detail) });
                    }
                }
            }
        )*

        fn add_pair_events(app: &mut App) {
            $(app.add_message::<$name>();)*
        }
    };
}

character_events! {
    /// A character jumped: from the ground, in the air or off a wall.
    Jumped(CharacterEvent) = Jump;
    /// A character landed.
    Landed(CharacterEvent) = Land;
    /// A character was knocked limp, by a body or by a rule.
    KnockedOver(CharacterEvent) = Knocked;
    /// A kinematic body caught a character that had nowhere to go.
    Crushed(CharacterEvent) = Crushed;
    /// A character started or ended one of its moves, reached a checkpoint or respawned.
    MoveMade(MoveEvent) = Move;
    /// A character's clip passed one of its events.
    ClipEventPassed(AnimationEvent) = Clip;
    /// A window of a character's clip opened.
    ClipWindowOpened(AnimationEvent) = WindowOpened;
    /// A window of a character's clip closed.
    ClipWindowClosed(AnimationEvent) = WindowClosed;
    /// One of a character's feet landed.
    Footfall(FootfallEvent) = Footfall;
    /// A layer of a character's graph took a transition.
    StateChanged(StateEvent) = StateChanged;
}

pair_events! {
    /// A character's hitbox hit a character or a body. It is sent to the attacker.
    HitDealt(HitEvent);
    /// A character or a body was hit. It is sent to the victim.
    HitTaken(HitEvent);
    /// Two bodies began to touch. It is sent to each. A character stands for its capsule and its limbs.
    ContactBegan(ContactEvent);
    /// Two bodies stopped touching. It is sent to each.
    ContactEnded(ContactEvent);
    /// Something entered a sensor. It is sent to the sensor.
    SensorEntered(ContactEvent);
    /// Something left a sensor. It is sent to the sensor.
    SensorExited(ContactEvent);
}

pub(crate) fn plugin(app: &mut App) {
    add_character_events(app);
    add_pair_events(app);
    app.add_message::<SimulationEvent>()
        .add_systems(FixedUpdate, send_events.in_set(WhileAllExist));
}

fn send<E>(commands: &mut Commands, event: E)
where
    E: Clone + Message + for<'a> Event<Trigger<'a>: Default>,
{
    commands.write_message(event.clone());
    commands.trigger(event);
}

fn send_events(mut commands: Commands, simulation: Res<Simulation>, entities: Res<SceneEntities>) {
    use runtime::Event::*;
    let commands = &mut commands;
    let owners = |contact: &ContactEvent| contact.bodies.map(|body| entities.owner_of(&simulation, body));

    let all_events = [
        simulation.lifecycle_events(),
        simulation.events(),
        simulation.graph_events(),
    ];
    for event in all_events.into_iter().flatten() {
        send(commands, SimulationEvent(event.clone()));
        match event {
            ContactBegin(contact) => {
                let [first, second] = owners(contact);
                ContactBegan::send(commands, [first, second], contact);
                ContactBegan::send(commands, [second, first], contact);
            }
            ContactEnd(contact) => {
                let [first, second] = owners(contact);
                ContactEnded::send(commands, [first, second], contact);
                ContactEnded::send(commands, [second, first], contact);
            }
            SensorEnter(overlap) => SensorEntered::send(commands, owners(overlap), overlap),
            SensorExit(overlap) => SensorExited::send(commands, owners(overlap), overlap),
            Hit(hit) => {
                let attacker = entities.character(&hit.character);
                let victim = match hit.body {
                    Some(_) => entities.body(&hit.victim),
                    None => entities.character(&hit.victim),
                };
                HitDealt::send(commands, [attacker, victim], hit);
                HitTaken::send(commands, [victim, attacker], hit);
            }
            _ => send_character_event(commands, &entities, event),
        }
    }
}
