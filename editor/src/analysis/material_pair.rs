//! A test bench for two materials: one body over one floor, in our engine or in Rapier.

use feelwright_params::{Param, Value};
use feelwright_rapier::rapier_0_36::{self as rapier, rapier3d::prelude::PhysicsWorld};
use feelwright_runtime::Scene;
use feelwright_runtime::physics::{
    self, Blueprint, Body, BodyKind, Material, PairTable, Shape, Solver, Surface, World,
};
use glam::Vec3;

use crate::util::with;

const EARTH_GRAVITY: f32 = 9.81;

/// A scene with less gravity than this, in m/s², has too little to drop anything by.
const MIN_GRAVITY: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Feelwright,
    Rapier,
}

/// A body's material and a floor's, under a scene's settings.
#[derive(Clone, PartialEq)]
pub struct MaterialPair {
    pub engine: Engine,
    pub solver: Solver,
    pub tick_rate: u32,
    pub body: Material,
    pub floor: Material,
    /// The scene's entry for the two, if it has one. Rapier has no use for it.
    pub own: Option<physics::MaterialPair>,
}

/// The body at one tick.
pub(super) struct BodySample {
    /// The height of its centre.
    pub height: f32,
    pub velocity: [f32; 3],
}

/// The body at each tick from 0, without end.
type Samples = Box<dyn Iterator<Item = BodySample>>;

impl MaterialPair {
    /// The restitution and friction that the two materials have together.
    pub fn surface(&self) -> Surface {
        let by_rule = Surface::between(&self.body, &self.floor, &self.solver);
        self.own.as_ref().map_or(by_rule, |own| own.apply(by_rule))
    }

    /// The pair's own restitution. If it has one, the materials' restitutions make no difference.
    pub fn own_restitution(&self) -> Option<f32> {
        self.own.as_ref()?.restitution
    }

    /// The same pair with another restitution: its own if it has one, and otherwise the body's.
    pub fn with_restitution(&self, restitution: f32) -> Self {
        let mut varied = self.clone();
        let own = varied.own.as_mut().and_then(|own| own.restitution.as_mut());
        *own.unwrap_or(&mut varied.body.restitution) = restitution;
        varied
    }

    /// The strength of the scene's gravity, or Earth's if the scene has almost none.
    pub fn gravity(&self) -> f32 {
        let strength = Vec3::from(self.solver.gravity).length();
        if strength > MIN_GRAVITY {
            strength
        } else {
            EARTH_GRAVITY
        }
    }

    /// Simulates a body over a floor whose top is at zero. `down` is the direction of gravity, or zero for none.
    pub(super) fn simulate(&self, body: &Body, down: Vec3) -> Samples {
        let mut solver = self.solver.clone();
        solver.gravity = (down * self.gravity()).into();
        solver.sleep.enabled = false;

        // The solver finds a pair's own values by the names of the materials.
        let mut body = body.clone();
        let mut floor = with!(Body {
            kind: BodyKind::Static,
            shape: Shape::Box {
                size: [2000.0, 2.0, 2000.0]
            },
            position: [0.0, -1.0, 0.0]
        });
        if let Some(own) = &self.own {
            body.material.clone_from(&own.first);
            floor.material.clone_from(&own.second);
        }

        // Materials that cannot be built give no samples, and their problems are shown elsewhere.
        let (Ok(floor), Ok(body)) = (Blueprint::new(&floor, &self.floor), Blueprint::new(&body, &self.body)) else {
            return Box::new(std::iter::empty());
        };

        let tick_seconds = 1.0 / self.tick_rate as f32;
        match self.engine {
            Engine::Feelwright => {
                let mut world = World::new(solver);
                world.set_material_pairs(&PairTable::new(&self.own));
                simulate_in_feelwright(world, tick_seconds, &floor, &body)
            }
            Engine::Rapier => simulate_in_rapier(&solver, tick_seconds, &floor, &body),
        }
    }
}

/// The name of the pair whose own value for a field takes the place of a material's, on all of a scene's ground.
pub(super) fn overriding_pair<'a>(scene: &'a Scene, material: &str, field: &str) -> Option<&'a str> {
    let is_ground = |body: &&Body| body.kind == BodyKind::Static && !body.sensor;
    let mut ground = scene.bodies.values().filter(is_ground);
    let floor = &ground.next()?.material;
    if ground.any(|other| other.material != *floor) {
        return None;
    }

    let mut pairs = scene.material_pairs.iter();
    let (name, pair) = pairs.find(|(_, pair)| pair.is_between(material, floor))?;
    matches!(pair.to_value().child(field), Some(Value::Optional(Some(_)))).then_some(name)
}

fn simulate_in_feelwright(mut world: World, tick_seconds: f32, floor: &Blueprint, body: &Blueprint) -> Samples {
    world.add(floor);
    let handle = world.add(body);

    Box::new(std::iter::from_fn(move || {
        let status = world.body(handle)?;
        world.step(tick_seconds);
        Some(BodySample {
            height: status.pose.position[1],
            velocity: status.velocity,
        })
    }))
}

fn simulate_in_rapier(solver: &Solver, tick_seconds: f32, floor: &Blueprint, body: &Blueprint) -> Samples {
    let mut world = PhysicsWorld::new();
    rapier::configure(&mut world, solver, tick_seconds);
    world.insert(rapier::rigid_body(floor, solver), rapier::collider(floor, solver));
    let (handle, _) = world.insert(rapier::rigid_body(body, solver), rapier::collider(body, solver));

    Box::new(std::iter::repeat_with(move || {
        let body = &world.bodies[handle];
        let sample = BodySample {
            height: body.translation().y,
            velocity: body.linvel().into(),
        };
        world.step();
        sample
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::templates;

    #[test]
    fn a_pair_overrides_a_material_only_in_the_fields_that_it_sets() {
        let mut scene = templates::floor_scene();
        let mut pair = physics::MaterialPair::new("ground", "metal");
        pair.restitution = Some(0.2);
        scene.material_pairs.insert("thud", pair);

        assert_eq!(overriding_pair(&scene, "metal", "restitution"), Some("thud"));
        assert_eq!(overriding_pair(&scene, "metal", "kinetic_friction"), None);
        assert_eq!(overriding_pair(&scene, "rubber", "restitution"), None);
    }
}
