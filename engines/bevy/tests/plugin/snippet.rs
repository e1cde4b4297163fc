use bevy::prelude::*;
use feelwright_bevy::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, FeelwrightPlugins))
        // This lets the editor watch and tune the game. It needs the `link` feature. Leave it out when you ship.
        .add_plugins(LiveLinkPlugin::default())
        .add_systems(Startup, set_up)
        .add_systems(Update, draw_grid)
        .add_observer(|landed: On<Landed>| info!("{} lands at {:.1} m/s", landed.character, landed.speed))
        .run()
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(ActiveScene(assets.load("playground.ron")));
    commands.spawn((Character::named("mannequin"), Player::default()));

    // The camera stays here only if the scene has no character for it to follow.
    let overview = Transform::from_xyz(0.0, 4.0, 10.0).looking_at(Vec3::Y, Vec3::Y);
    commands.spawn((SceneCamera, overview));

    let sun = DirectionalLight {
        illuminance: light_consts::lux::OVERCAST_DAY * 3.0,
        shadow_maps_enabled: true,
        ..default()
    };
    commands.spawn((sun, Transform::from_xyz(3.0, 8.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

/// Shows motion on a plain floor.
fn draw_grid(mut gizmos: Gizmos) {
    let level = Isometry3d::new(Vec3::Y * 0.005, Quat::from_rotation_arc(Vec3::Z, Vec3::Y));
    gizmos.grid(level, UVec2::splat(100), Vec2::ONE, Color::srgba(1.0, 1.0, 1.0, 0.05));
}
