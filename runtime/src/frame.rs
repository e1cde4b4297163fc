//! What there is to see at a tick.

use std::ops::Range;
use std::sync::Arc;

use feelwright_particles::{Activity, Emitter, Picture, Sprite, Tally};
use feelwright_physics::{Blueprint, BodyHandle, BodyStatus, ContactPoint, JointHandle, JointStatus};

use crate::camera::Shake;
use crate::character::Actor;
use crate::model::{Image, Model};
use crate::roster::{Member, Roster};
use crate::{CharacterView, Origin, Settings, World};

/// A body at a tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodyView<'a> {
    /// Its name.
    pub name: &'a str,
    /// What events call it.
    pub handle: BodyHandle,
    /// What it is.
    pub blueprint: &'a Blueprint,
    /// What to draw for a mesh.
    pub model: Option<&'a Arc<Model>>,
    /// Where it comes from.
    pub origin: Origin,
    /// What it is doing.
    pub status: BodyStatus,
}

impl<'a> BodyView<'a> {
    pub(crate) fn new(name: &'a str, Member { handle, prop }: &'a Member, status: BodyStatus) -> Self {
        Self {
            name,
            handle: *handle,
            blueprint: &prop.blueprint,
            model: prop.model.as_ref(),
            origin: prop.origin,
            status,
        }
    }
}

/// An effect at a tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EffectView<'a> {
    /// Its name.
    pub name: &'a str,
    /// Where its latest playing is, in metres.
    pub position: [f32; 3],
    /// How that is turned, as a quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// How far it has got.
    pub activity: Activity,
    /// Its particles.
    pub tally: Tally,
}

/// The particles of one emitter, in one playing of its effect.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EmitterView<'a> {
    /// The effect's name.
    pub effect: &'a str,
    /// The emitter's.
    pub name: &'a str,
    /// How they are drawn.
    pub emitter: &'a Emitter,
    /// The emitter's image, if it has one that can be shown.
    pub image: Option<&'a Image>,
    /// In no order.
    pub sprites: &'a [Sprite],
}

/// What the physics keeps out of sight, for overlays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PhysicsDebug {
    /// Every point of contact.
    pub contacts: Vec<ContactPoint>,
    /// Each body's box in the broad phase, as its lowest and its highest corner.
    pub bounds: Vec<(BodyHandle, [[f32; 3]; 2])>,
    /// Each dynamic body, with the first of its island.
    pub islands: Vec<(BodyHandle, BodyHandle)>,
}

/// A copy of what a world looks like at a tick and at the one before, to draw on another thread.
#[derive(Clone, Debug)]
pub struct Frame {
    tick: u64,
    is_stopped: bool,
    shake: Shake,
    settings: Settings,
    roster: Roster,
    bodies: Vec<BodyStatus>,
    joints: Vec<JointStatus>,
    /// In the scene's order.
    named_joints: Vec<Option<JointHandle>>,
    workings: PhysicsDebug,
    actors: Vec<Actor>,
    viewer: Option<[f32; 3]>,
    /// In the scene's order, without their names.
    effects: Vec<EffectView<'static>>,
    /// The place of an effect, that of its emitter, and where among the sprites its own are.
    streams: Vec<(usize, usize, Range<usize>)>,
    sprites: Vec<Sprite>,
}

impl Frame {
    /// The world as it is now.
    pub fn new(world: &World) -> Self {
        let (roster, bodies, joints, named_joints, workings, actors, viewer, effects, streams, sprites) =
            Default::default();
        let settings = world.settings().clone();
        let mut frame = Self {
            tick: 0,
            is_stopped: false,
            shake: Shake::default(),
            settings,
            roster,
            bodies,
            joints,
            named_joints,
            workings,
            actors,
            viewer,
            effects,
            streams,
            sprites,
        };
        frame.capture(world);
        frame
    }

    /// Overwrites it with the world as it is now, reusing its memory.
    pub fn capture(&mut self, world: &World) {
        let Self {
            tick,
            is_stopped,
            shake,
            settings,
            roster,
            bodies,
            joints,
            named_joints,
            workings,
            actors,
            viewer,
            effects,
            streams,
            sprites,
        } = self;
        (*tick, *is_stopped, *shake) = (world.tick(), world.is_stopped(), world.state.shake);
        settings.clone_from(world.settings());
        roster.clone_from(&world.state.roster);
        actors.clone_from(&world.state.actors);
        *viewer = world.state.viewer;
        refill(bodies, world.bodies().map(|body| body.status));
        refill(effects, world.state.effects.iter().map(|playings| playings.view("")));
        streams.clear();
        sprites.clear();
        for (effect, playings) in world.state.effects.iter().enumerate() {
            for (emitter, (_, own)) in playings.copies.iter().flat_map(|copy| copy.streams().enumerate()) {
                streams.extend((own.len() > 0).then(|| (effect, emitter, sprites.len()..sprites.len() + own.len())));
                sprites.extend(own);
            }
        }
        let of_ragdolls = || {
            world
                .state
                .actors
                .iter()
                .flat_map(|it| it.doll.limbs.iter().flatten())
                .filter_map(|it| it.joint)
        };
        refill(
            joints,
            world
                .physics()
                .joints()
                .filter(|joint| of_ragdolls().all(|it| it != joint.handle)),
        );
        named_joints.clone_from(&world.state.joints);
        let PhysicsDebug {
            contacts,
            bounds,
            islands,
        } = workings;
        contacts.clear();
        bounds.clear();
        islands.clear();
    }

    /// Fills in its workings, which a capture leaves empty because they take time to gather.
    pub fn capture_workings(&mut self, world: &World) {
        let (
            PhysicsDebug {
                contacts,
                bounds,
                islands,
            },
            physics,
        ) = (&mut self.workings, world.physics());
        let seconds = world.settings().tick_seconds();
        refill(contacts, physics.contacts());
        refill(
            bounds,
            world
                .bodies()
                .filter_map(|body| Some((body.handle, physics.broad_bounds(body.handle, seconds)?))),
        );
        refill(islands, physics.islands());
    }

    /// Empty unless they have been captured.
    pub fn workings(&self) -> &PhysicsDebug {
        &self.workings
    }

    /// The tick that it shows.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Whether a hit-stop held it still. Draw it at a blend of 1, then.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// How far rules have shaken the camera, to its right and up, in metres.
    pub fn shake(&self, blend: f32) -> [f32; 2] {
        self.shake.offset((1.0 - blend) * self.settings.tick_seconds())
    }

    /// Where the game last said that it is seen from.
    pub fn viewer(&self) -> Option<[f32; 3]> {
        self.viewer
    }

    /// The settings that the world had.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The body of that name.
    pub fn body(&self, name: &str) -> Option<BodyView<'_>> {
        let place = self.roster.members().position(name)?;
        let (name, member) = self.roster.members().at(place)?;
        Some(BodyView::new(name, member, *self.bodies.get(place)?))
    }

    /// Every body.
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'_>> {
        let all = self.roster.members().iter().zip(&self.bodies);
        all.map(|((name, member), status)| BodyView::new(name, member, *status))
    }

    /// The body that a handle names.
    pub fn body_of(&self, handle: BodyHandle) -> Option<BodyView<'_>> {
        self.body(self.roster.name(handle)?)
    }

    /// The joint of that name.
    pub fn joint(&self, name: &str) -> Option<&JointStatus> {
        let handle = self.named_joints[self.settings.scene().joints.position(name)?]?;
        self.joints.iter().find(|joint| joint.handle == handle)
    }

    /// Every joint but those of ragdolls, and any grab.
    pub fn joints(&self) -> &[JointStatus] {
        &self.joints
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = CharacterView<'_>> {
        CharacterView::all(&self.settings, &self.actors, self.viewer)
    }

    /// The character of that name.
    pub fn character(&self, name: &str) -> Option<CharacterView<'_>> {
        self.characters().nth(self.settings.scene().characters.position(name)?)
    }

    /// Every effect.
    pub fn effects(&self) -> impl Iterator<Item = EffectView<'_>> {
        self.settings
            .scene()
            .effects
            .names()
            .zip(&self.effects)
            .map(|(name, view)| EffectView { name, ..*view })
    }

    /// The particles to draw, by emitter.
    pub fn streams(&self) -> impl Iterator<Item = EmitterView<'_>> {
        self.streams.iter().filter_map(|(effect, emitter, range)| {
            let (effect, settings) = self.settings.scene().effects.at(*effect)?;
            let (name, emitter) = settings.emitters.at(*emitter)?;
            let image = match &emitter.picture {
                Picture::Image { file, .. } => self.settings.0.textures.images.get(&file.0),
                _ => None,
            };
            Some(EmitterView {
                effect,
                name,
                emitter,
                image,
                sprites: &self.sprites[range.clone()],
            })
        })
    }

    /// The same, all in a row.
    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
