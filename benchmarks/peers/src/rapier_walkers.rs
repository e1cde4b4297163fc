//! Walks a scene's walkers with Rapier's character controller.

use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::prelude::{
    Capsule, ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, RigidBodyHandle, Vector,
};
use scenes::glam::{Vec2, Vec3};
use scenes::{STEP_SECONDS, Scene, WALK_SPEED, WALKER_HALF_LENGTH, WALKER_RADIUS, WALKER_STEP_HEIGHT, Walkers};

use crate::rapier::{Rapier, rapier_vector};

/// The vector from a walker's feet to its centre.
const TO_CENTRE: Vec3 = Vec3::new(0.0, WALKER_HALF_LENGTH + WALKER_RADIUS, 0.0);

pub struct RapierWalkers {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    walkers: Vec<Walker>,
}

/// Each walker has a kinematic capsule, so that walkers meet each other as they do in Feelwright.
struct Walker {
    body: RigidBodyHandle,
    fall_speed: f32,
}

impl RapierWalkers {
    pub fn new(scene: &Scene) -> Self {
        let mut world = Rapier::new(scene).world;
        let add_walker = |feet: &Vec3| {
            let body = RigidBodyBuilder::kinematic_position_based().translation(rapier_vector(*feet + TO_CENTRE));
            let (body, _) = world.insert(body, ColliderBuilder::capsule_y(WALKER_HALF_LENGTH, WALKER_RADIUS));
            Walker { body, fall_speed: 0.0 }
        };
        let walkers = scene.walkers.iter().map(add_walker).collect();

        // Queries see a body only after its first step.
        world.step();

        let autostep = CharacterAutostep {
            max_height: CharacterLength::Absolute(WALKER_STEP_HEIGHT),
            ..CharacterAutostep::default()
        };
        let controller = KinematicCharacterController {
            autostep: Some(autostep),
            ..KinematicCharacterController::default()
        };
        Self {
            world,
            controller,
            walkers,
        }
    }
}

impl Walkers for RapierWalkers {
    fn walk(&mut self, directions: &[Vec2]) {
        let capsule = Capsule::new_y(WALKER_HALF_LENGTH, WALKER_RADIUS);
        for (walker, direction) in self.walkers.iter_mut().zip(directions) {
            walker.fall_speed += 9.81 * STEP_SECONDS;
            let level = *direction * WALK_SPEED;
            let wanted = Vector::new(level.x, -walker.fall_speed, level.y) * STEP_SECONDS;

            let pose = *self.world.bodies[walker.body].position();
            let queries = self
                .world
                .query_pipeline_with_filter(QueryFilter::default().exclude_rigid_body(walker.body));
            let moved = self
                .controller
                .move_shape(STEP_SECONDS, &queries, &capsule, &pose, wanted, |_| {});
            self.world.bodies[walker.body].set_next_kinematic_translation(pose.translation + moved.translation);
            if moved.grounded {
                walker.fall_speed = 0.0;
            }
        }
        self.world.step();
    }

    fn feet(&self, walker: usize) -> Vec3 {
        let centre = self.world.bodies[self.walkers[walker].body].translation();
        Vec3::from(centre.to_array()) - TO_CENTRE
    }
}
