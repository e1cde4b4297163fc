//! The character that the camera follows.

use feelwright_math::Vec3;
use feelwright_physics as physics;

use crate::character::{CharacterHandle, TeleportCount};
use crate::scene::FollowCamera;
use crate::world::characters::{CharacterEntry, Characters};

/// What the camera knows of its character at one moment.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub handle: CharacterHandle,
    pub teleports: TeleportCount,
    /// Where the character's origin is drawn.
    pub feet: Vec3,
    /// How fast the drawn origin moves through the world, which includes a ride on a platform.
    pub velocity: Vec3,
    /// The character's yaw, in degrees.
    pub facing: f32,
    /// Whether the character is jumping or falling. One that has no capsule never is.
    pub is_airborne: bool,
    /// The height of the capsule's centre above the feet.
    pub half_height: f32,
    /// The radius of the capsule.
    pub radius: f32,
}

impl Subject {
    /// Reads a character at a `blend` from 0 at the previous tick to 1 at this one.
    pub fn read(entry: &CharacterEntry, physics: &physics::World, blend: f32, tick_seconds: f32) -> Self {
        let character = entry.view(None);
        let origin_at = |blend: f32| Vec3::from(character.placement(blend)[3]);
        let controller = &character.authored.controller;

        // The capsule in the physics world has the height that the character has now.
        let capsule = character.capsule().and_then(|body| physics.body(body));
        let half_height = capsule.map_or(controller.height / 2.0, |capsule| {
            capsule.pose.position[1] - character.position[1]
        });

        Self {
            handle: entry.handle,
            teleports: entry.item.state.teleports(),
            feet: origin_at(blend),
            velocity: (origin_at(1.0) - origin_at(0.0)) * (1.0 / tick_seconds),
            facing: character.facing,
            is_airborne: !character.grounded && (capsule.is_some() || character.is_host_driven()),
            half_height,
            radius: controller.radius,
        }
    }
}

/// The character to follow, if it is in the world: the one that a command has chosen, or else the settings' own.
pub(super) fn choose<'a>(
    characters: &'a Characters,
    chosen: Option<&str>,
    camera: &FollowCamera,
) -> Option<&'a CharacterEntry> {
    let name = chosen.unwrap_or(&camera.character);
    if name.is_empty() {
        let playable = characters.iter().find(|entry| entry.settings().controller.enabled);
        return playable.or_else(|| characters.iter().next());
    }

    // The name of a template stands for its first copy.
    let first_copy = || characters.iter().find(|entry| entry.answers_to(name));
    characters.named(name).or_else(first_copy)
}
