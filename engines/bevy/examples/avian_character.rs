//! A character that the game moves with Avian, and that Feelwright animates.
//!
//! The playground's bodies, materials and joints are built in Avian too. WASD runs, and Space jumps. The game's own
//! controller reads its speed and its jump from the scene, so the designer still tunes those.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use feelwright_bevy::avian::avian3d::prelude::*;
use feelwright_bevy::avian::{AvianScenePlugin, losses};
use feelwright_bevy::prelude::*;

const RADIUS: f32 = 0.3;
const HEIGHT: f32 = 1.8;

/// A surface is ground if its normal has more Y than this, which allows slopes of about 45°.
const MIN_GROUND_NORMAL_Y: f32 = 0.7;

fn main() -> AppExit {
    // The samples are in Feelwright's own folder. A game has its scene in `assets`, and needs none of this.
    let samples = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../..").to_owned(),
        watch_for_changes_override: Some(false),
        ..default()
    };

    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(samples), PhysicsPlugins::default()))
        .add_plugins((FeelwrightPlugins, AvianScenePlugin))
        .insert_resource(ClearColor(Color::srgb(0.45, 0.62, 0.85)))
        .add_systems(Startup, set_up)
        .add_systems(Update, list_losses.run_if(resource_added::<Simulation>))
        .add_systems(
            FixedUpdate,
            move_player
                .run_if(resource_exists::<Simulation>)
                .after(SimulationSystems::Spawn)
                .before(SimulationSystems::Input),
        );
    #[cfg(feature = "link")]
    app.add_plugins(LiveLinkPlugin::default());
    app.run()
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(ActiveScene(assets.load("presets/scenes/playground.ron")));
    commands.spawn((SceneCamera, Tonemapping::None));

    // A character's origin is at its feet. Its body is moved by `move_player`, and not by Avian's own integration.
    let capsule = Collider::capsule_endpoints(RADIUS, Vec3::Y * RADIUS, Vec3::Y * (HEIGHT - RADIUS));
    commands.spawn((
        (Character::named("mannequin"), Player::default(), HostDriven::default()),
        (
            RigidBody::Kinematic,
            CustomPositionIntegration,
            TransformInterpolation,
            capsule,
        ),
    ));

    let sun = DirectionalLight {
        illuminance: 3000.0,
        shadow_maps_enabled: true,
        ..default()
    };
    commands.spawn((sun, Transform::from_xyz(3.0, 8.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

fn list_losses(simulation: Res<Simulation>) {
    for loss in losses(simulation.settings()) {
        info!("In Avian, {}: {}", loss.path, loss.message);
    }
}

type Mover<'a> = (
    Entity,
    (&'a CharacterStatus, &'a CharacterInput, &'a Collider),
    (&'a mut Transform, &'a mut LinearVelocity, &'a mut HostDriven),
);

fn move_player(player: Single<Mover>, mover: MoveAndSlide, simulation: Res<Simulation>, time: Res<Time>) {
    let (entity, (status, input, capsule), (mut transform, mut velocity, mut host)) = player.into_inner();
    let Some(character) = simulation.character_of(status.handle) else {
        return;
    };
    let tuned = &character.authored.controller;
    let seconds = time.delta_secs();

    // Run, and turn the way that the stick points.
    let wanted = input.stick.clamp_length_max(1.0) * tuned.top_speed;
    let level = velocity
        .xz()
        .move_towards(wanted, tuned.top_speed * seconds / tuned.time_to_top.max(seconds));
    if wanted != Vec2::ZERO {
        let facing = Quat::from_rotation_y(ops::atan2(wanted.x, wanted.y));
        transform.rotation = transform
            .rotation
            .rotate_towards(facing, tuned.turn_rate.to_radians() * seconds);
    }

    // Jump along the parabola that has the tuned height and time to its apex.
    let jump_speed = 2.0 * tuned.jump_height / tuned.time_to_apex;
    host.jumped = host.grounded && input.just_pressed("Jump");
    let rise = if host.jumped { jump_speed } else { velocity.y } - jump_speed / tuned.time_to_apex * seconds;

    // Slide along whatever is in the way.
    let mut is_grounded = false;
    let slid = mover.move_and_slide(
        capsule,
        transform.translation,
        transform.rotation,
        Vec3::new(level.x, rise, level.y),
        time.delta(),
        &MoveAndSlideConfig::default(),
        &SpatialQueryFilter::from_excluded_entities([entity]),
        |hit| {
            is_grounded |= hit.normal.y > MIN_GROUND_NORMAL_Y;
            MoveAndSlideHitResponse::Accept
        },
    );
    transform.translation = slid.position;
    velocity.0 = slid.projected_velocity;

    // Tell Feelwright, which reads the place from the transform.
    host.velocity = slid.projected_velocity;
    host.grounded = is_grounded && !host.jumped;
}
