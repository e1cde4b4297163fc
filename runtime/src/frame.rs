//! What there is to see at a tick.

use std::sync::Arc;

use feelwright_animation::{Animator, Matrix};
use feelwright_math::{Affine, Quat, Transform, Vec3};
use feelwright_particles::{Activity, Effect, Sprite, Tally};
use feelwright_physics::{Blueprint, BodyHandle, BodyStatus, ContactPoint, JointHandle, JointStatus};

use crate::model::Model;
use crate::roster::{Member, Roster};
use crate::{Character, Origin, Settings, World};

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

/// A character at a tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterView<'a> {
    /// Its name.
    pub name: &'a str,
    /// Where its origin is, in metres.
    pub position: [f32; 3],
    /// What to draw.
    pub model: &'a Arc<Model>,
    /// Its state and its pose.
    pub animator: &'a Animator,
    authored: &'a Character,
}

impl CharacterView<'_> {
    /// From the model's space to the world's.
    pub fn placement(&self) -> Matrix {
        let rotation = Quat::from_degrees([0.0, self.authored.facing, 0.0]);
        let scale = Vec3::splat(self.authored.scale);
        Affine::from(Transform { translation: self.position.into(), rotation, scale }).into()
    }
}

pub(crate) fn characters<'a>(
    settings: &'a Settings,
    animators: &'a [Animator],
) -> impl Iterator<Item = CharacterView<'a>> {
    let all = settings.scene().characters.iter().zip(&settings.0.characters).zip(animators);
    all.map(|(((name, authored), cast), animator)| CharacterView {
        name,
        position: authored.position,
        model: &cast.model,
        animator,
        authored,
    })
}

/// An effect at a tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EffectView<'a> {
    /// Its name.
    pub name: &'a str,
    /// Where it plays, in metres.
    pub position: [f32; 3],
    /// How far it has got.
    pub activity: Activity,
    /// Its particles.
    pub tally: Tally,
}

impl<'a> EffectView<'a> {
    pub(crate) fn new((name, effect): (&'a str, &Effect), (activity, tally): (Activity, Tally)) -> Self {
        Self { name, position: effect.position, activity, tally }
    }
}

/// What the physics keeps out of sight, for overlays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Workings {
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
    settings: Settings,
    roster: Roster,
    bodies: Vec<BodyStatus>,
    joints: Vec<JointStatus>,
    /// In the scene's order.
    named_joints: Vec<Option<JointHandle>>,
    workings: Workings,
    animators: Vec<Animator>,
    effects: Vec<(Activity, Tally)>,
    sprites: Vec<Sprite>,
}

impl Frame {
    /// The world as it is now.
    pub fn new(world: &World) -> Self {
        let (roster, bodies, joints, named_joints, workings, animators, effects, sprites) = Default::default();
        let settings = world.settings().clone();
        let mut frame =
            Self { tick: 0, settings, roster, bodies, joints, named_joints, workings, animators, effects, sprites };
        frame.capture(world);
        frame
    }

    /// Overwrites it with the world as it is now, reusing its memory.
    pub fn capture(&mut self, world: &World) {
        let Self { tick, settings, roster, bodies, joints, named_joints, workings, animators, effects, sprites } = self;
        *tick = world.tick();
        settings.clone_from(world.settings());
        roster.clone_from(&world.state.roster);
        animators.clone_from(&world.state.animators);
        refill(bodies, world.bodies().map(|body| body.status));
        refill(effects, world.effects().map(|effect| (effect.activity, effect.tally)));
        refill(sprites, world.sprites());
        refill(joints, world.physics().joints());
        named_joints.clone_from(&world.state.joints);
        let Workings { contacts, bounds, islands } = workings;
        contacts.clear();
        bounds.clear();
        islands.clear();
    }

    /// Fills in its workings, which a capture leaves empty because they take time to gather.
    pub fn capture_workings(&mut self, world: &World) {
        let (Workings { contacts, bounds, islands }, physics) = (&mut self.workings, world.physics());
        let seconds = world.settings().tick_seconds();
        refill(contacts, physics.contacts());
        refill(
            bounds,
            world.bodies().filter_map(|body| Some((body.handle, physics.broad_bounds(body.handle, seconds)?))),
        );
        refill(islands, physics.islands());
    }

    /// Empty unless they have been captured.
    pub fn workings(&self) -> &Workings {
        &self.workings
    }

    /// The tick that it shows.
    pub fn tick(&self) -> u64 {
        self.tick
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

    /// Every joint, and any grab.
    pub fn joints(&self) -> &[JointStatus] {
        &self.joints
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = CharacterView<'_>> {
        characters(&self.settings, &self.animators)
    }

    /// Every effect.
    pub fn effects(&self) -> impl Iterator<Item = EffectView<'_>> {
        let all = self.settings.scene().effects.iter().zip(&self.effects);
        all.map(|(effect, progress)| EffectView::new(effect, *progress))
    }

    /// Every live particle.
    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
