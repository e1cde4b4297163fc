//! Rigid bodies as entities.

use bevy::prelude::*;
use feelwright_runtime::params::unknown_name;
use feelwright_runtime::physics::{self, Blueprint, BodyHandle};
use feelwright_runtime::{BodyView, Command};

use super::roster::Owner;
use super::{Refused, SceneEntities, refuse};
use crate::convert::{degrees_of, transform_of};
use crate::simulation::Simulation;

/// Makes an entity one of the world's rigid bodies. Despawning the entity removes the body, and the other way round.
///
/// The entity's `Transform` is set in each frame, so move a body with commands such as `Impulse` and `PlaceBody`. The
/// entity should have no parent.
///
/// A body that no entity has asked for gets one from the plugin.
#[derive(Clone, Component, Debug, PartialEq)]
#[component(immutable)]
#[require(Transform)]
pub struct Body(Source);

#[derive(Clone, Debug, PartialEq)]
enum Source {
    Named(String),
    New(Box<physics::Body>),
}

impl Body {
    /// The world's body of a name.
    pub fn named(name: impl Into<String>) -> Self {
        Self(Source::Named(name.into()))
    }

    /// A new body at the entity's `Transform`, whatever position and rotation it has itself. It may name the scene's
    /// materials and layers.
    pub fn new(body: physics::Body) -> Self {
        Self(Source::New(Box::new(body)))
    }
}

/// What a [`Body`] is in the world. The plugin adds it once the body is there.
#[derive(Clone, Component, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyStatus {
    /// The body's name in the world. Commands take it, and `Simulation::body` gives the body's motion by it.
    pub name: String,
    /// The handle by which events and queries refer to the body.
    pub handle: BodyHandle,
}

/// The blueprint that a body is drawn from. It is replaced only by one that looks different.
#[derive(Component)]
pub(crate) struct BodyLook(pub Blueprint);

impl BodyLook {
    pub fn is_like(&self, other: &Blueprint) -> bool {
        let own = &self.0;
        own.body().shape == other.body().shape
            && own.body().sensor == other.body().sensor
            && own.material().color == other.material().color
    }
}

impl BodyStatus {
    fn new(view: &BodyView) -> Self {
        Self {
            name: view.name.to_owned(),
            handle: view.handle,
        }
    }
}

type Waiting = (Without<BodyStatus>, Without<Refused>);

/// Puts the bodies that the game has spawned in the world.
pub(super) fn add_from_game(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    mut entities: ResMut<SceneEntities>,
    waiting: Query<(Entity, &Body, &Transform), Waiting>,
) {
    for (entity, Body(source), transform) in &waiting {
        let found = match source {
            Source::Named(name) if simulation.body(name).is_some() => Ok(name.clone()),
            Source::Named(name) => Err(unknown_name("body", name, simulation.bodies().map(|body| body.name))),
            Source::New(body) => {
                let name = entities.bodies.new_name("body", |name| simulation.body(name).is_some());
                let mut body = body.clone();
                body.position = transform.translation.into();
                body.rotation = degrees_of(transform.rotation);
                let spawned = simulation.command(Command::Spawn {
                    name: name.clone(),
                    body,
                });
                spawned.map(|()| name).map_err(|error| error.to_string())
            }
        };

        let claimed = found.and_then(|name| entities.bodies.claim(&mut commands, &name, entity).map(|()| name));
        match claimed.map(|name| simulation.body(&name)) {
            Ok(Some(view)) => {
                commands
                    .entity(entity)
                    .try_insert((BodyStatus::new(&view), BodyLook(view.blueprint.clone())))
                    .try_insert_if_new(Name::new(view.name.to_owned()));
            }
            Ok(None) => {}
            Err(cause) => refuse(&mut commands, entity, cause),
        }
    }
}

/// Gives an entity to each body that has none, and brings the others' components up to date.
pub(super) fn add_from_world(
    mut commands: Commands,
    simulation: Res<Simulation>,
    mut entities: ResMut<SceneEntities>,
    mut known: Query<(&mut BodyStatus, &mut BodyLook)>,
) {
    for view in simulation.bodies() {
        let Some(entity) = entities.bodies.entity(view.name) else {
            if !entities.has_bodies_elsewhere {
                let entity = commands.spawn((
                    Body::named(view.name),
                    BodyStatus::new(&view),
                    BodyLook(view.blueprint.clone()),
                    Name::new(view.name.to_owned()),
                    transform_of(view.status.pose),
                ));
                entities.bodies.insert(view.name, entity.id(), Owner::Plugin);
            }
            continue;
        };

        let Ok((mut status, mut look)) = known.get_mut(entity) else {
            continue;
        };
        if status.handle != view.handle {
            status.handle = view.handle;
        }
        if !look.is_like(view.blueprint) {
            look.0 = view.blueprint.clone();
        }
    }
}

pub(super) fn remove(
    removed: On<Remove, Body>,
    mut commands: Commands,
    mut entities: ResMut<SceneEntities>,
    simulation: Option<ResMut<Simulation>>,
) {
    commands.entity(removed.entity).try_remove::<(BodyStatus, Refused)>();
    let name = entities.bodies.remove(removed.entity);
    let simulation = simulation.filter(|simulation| entities.run == Some(simulation.run()));
    if let Some((body, mut simulation)) = name.zip(simulation) {
        // A rule or a command may have removed it already.
        _ = simulation.command(Command::Remove { body });
    }
}

pub(super) fn interpolate(simulation: Res<Simulation>, mut bodies: Query<(&BodyStatus, &mut Transform)>) {
    for (body, mut transform) in &mut bodies {
        let Some(status) = simulation.physics().body(body.handle) else {
            continue;
        };

        // A body at rest gets its exact pose, so that Bevy sees no change in its transform.
        let is_still = status.pose == status.previous;
        let pose = if is_still {
            status.pose
        } else {
            status.pose_at(simulation.blend())
        };
        let placed = transform_of(pose).with_scale(transform.scale);
        transform.set_if_neq(placed);
    }
}
