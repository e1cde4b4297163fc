//! The floaty 3D course as a small game: collect the coins, and reach the goal.
//!
//! WASD runs, Space jumps, K dashes, and a drag with the right mouse button turns the camera. R starts again, and C
//! shows the colliders. With `--features link`, open `presets/scenes/floaty_3d.ron` in the editor to tune it live.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use feelwright_bevy::prelude::*;
use feelwright_bevy::runtime::physics::{self, BodyKind, Shape};

const COIN_RADIUS: f32 = 0.35;
const COINS: [Vec3; 7] = [
    Vec3::new(0.0, 1.0, -3.0),
    Vec3::new(0.0, 4.0, -8.2),
    Vec3::new(0.0, 1.0, -23.0),
    Vec3::new(0.0, 3.0, -51.0),
    Vec3::new(0.0, 6.0, -69.5),
    Vec3::new(13.0, 11.7, -69.5),
    Vec3::new(42.5, 14.0, -69.5),
];

#[derive(Component)]
struct Coin;

#[derive(Default, Resource)]
struct Score {
    coins: usize,
    /// The seconds that the course took, once the goal has been reached.
    finish_time: Option<f32>,
}

fn main() -> AppExit {
    // The samples are in Feelwright's own folder. A game has its scene in `assets`, and needs none of this.
    let samples = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../..").to_owned(),
        watch_for_changes_override: Some(false),
        ..default()
    };

    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(samples), FeelwrightPlugins))
        .insert_resource(ClearColor(Color::srgb(0.45, 0.62, 0.85)))
        .init_resource::<Score>()
        .add_systems(Startup, (set_up, spawn_course).chain())
        .add_systems(Update, (read_keys, show_score).run_if(resource_exists::<Simulation>));
    #[cfg(feature = "link")]
    app.add_plugins(LiveLinkPlugin::default());
    app.run()
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(ActiveScene(assets.load("presets/scenes/floaty_3d.ron")));
    commands.spawn((Character::named("hero"), Player::default()));
    commands.spawn(Body::named("goal")).observe(finish);
    commands.spawn((SceneCamera, Tonemapping::None));

    let sun = DirectionalLight {
        illuminance: 3000.0,
        shadow_maps_enabled: true,
        ..default()
    };
    commands.spawn((sun, Transform::from_xyz(3.0, 8.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

/// Each coin is a sensor in Feelwright's world, with a mesh of Bevy's.
fn spawn_course(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut sensor = physics::Body::default();
    sensor.kind = BodyKind::Static;
    sensor.shape = Shape::Sphere { radius: COIN_RADIUS };
    sensor.sensor = true;
    let mesh = Mesh3d(meshes.add(Sphere::new(COIN_RADIUS)));
    let gold = MeshMaterial3d(materials.add(Color::srgb(1.0, 0.8, 0.1)));

    for position in COINS {
        let place = Transform::from_translation(position);
        let coin = (Coin, Body::new(sensor.clone()), place, mesh.clone(), gold.clone());
        commands.spawn(coin).observe(collect);
    }
}

fn collect(
    entered: On<SensorEntered>,
    mut commands: Commands,
    mut score: ResMut<Score>,
    players: Query<&Transform, With<Player>>,
) {
    if let Some(player) = entered.other.and_then(|other| players.get(other).ok()) {
        score.coins += 1;
        commands.entity(entered.entity).despawn();
        commands.spawn((
            Effect::new("sparks"),
            Transform::from_translation(player.translation + Vec3::Y),
        ));
    }
}

fn finish(_: On<SensorEntered>, mut score: ResMut<Score>, simulation: Res<Simulation>) {
    let seconds = simulation.tick() as f32 * simulation.settings().tick_seconds();
    score.finish_time.get_or_insert(seconds);
}

type Spawned = Or<(With<Coin>, With<Effect>)>;

fn read_keys(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    mut overlays: ResMut<Overlays>,
    keys: Res<ButtonInput<KeyCode>>,
    spawned: Query<Entity, Spawned>,
) {
    if keys.just_pressed(KeyCode::KeyC) {
        overlays.toggle(Overlay::Colliders);
    }
    if keys.just_pressed(KeyCode::KeyR) {
        simulation.restart();
        for entity in &spawned {
            commands.entity(entity).despawn();
        }
        commands.insert_resource(Score::default());
        commands.run_system_cached(spawn_course);
    }
}

fn show_score(score: Res<Score>, mut window: Single<&mut Window>) {
    if score.is_changed() {
        let coins = format!("{} of {} coins", score.coins, COINS.len());
        window.title = match score.finish_time {
            Some(seconds) => format!("Finished in {seconds:.2} s with {coins}. Press R to try again"),
            None => coins,
        };
    }
}
