//! Writing the Rust that loads a preset's export. A user's name only ever appears in it as a string literal.

use std::collections::BTreeSet;
use std::path::Path;

use feelwright_runtime::animation::Parameter;
use feelwright_runtime::{Character, MechanicSettings, PresetKind, Scene};

use super::paths;

/// A whole `main.rs` that loads a preset from a folder called `export`. `scene` is used only if the preset is one.
pub fn loader(file: &Path, kind: PresetKind, scene: &Scene) -> String {
    let file = format!("export/{}", paths::file_name(file));
    let name = kind.record().name;
    let module = match kind {
        PresetKind::Scene => return game_loop(&file, scene),
        PresetKind::Solver | PresetKind::Material => "physics::",
        PresetKind::Effect | PresetKind::Emitter => "particles::",
        PresetKind::Graph => "animation::",
        // Characters and takes are at the runtime crate's root.
        _ => "",
    };

    format!(
        r#"use feelwright_runtime::{{Loader, params::Disk, {module}{name}}};

fn main() -> Result<(), Box<dyn std::error::Error>> {{
    let preset: {name} = Loader::new(Disk).load({file:?})?;
    println!("{{preset:#?}}");
    Ok(())
}}
"#
    )
}

/// A whole `main.rs` for a Bevy game that plays a scene from its `assets` folder.
pub fn bevy_game(file: &Path, scene: &Scene) -> String {
    let registrations = registration_lines(scene);

    // Bevy reads what follows a `#` in a string as a label.
    let file = paths::file_name(file);
    let asset_path = if file.contains('#') {
        format!("std::path::Path::new({file:?})")
    } else {
        format!("{file:?}")
    };

    // The player gets the character that the camera is on, or else the first that can be played.
    let followed = scene.characters.get(&scene.camera.character);
    let playable = scene
        .characters
        .iter()
        .filter(|(_, character)| character.controller.enabled);
    let first_playable = playable
        .min_by_key(|(_, character)| character.waits)
        .map(|(name, _)| name);
    let player = followed.map(|_| scene.camera.character.as_str()).or(first_playable);
    let player_line = player.map_or_else(String::new, |name| {
        format!("    commands.spawn((Character::named({name:?}), Player::default()));\n")
    });

    format!(
        r#"use bevy::prelude::*;
use feelwright_bevy::prelude::*;

fn main() -> AppExit {{
{registrations}    App::new()
        .add_plugins((DefaultPlugins, FeelwrightPlugins))
        // This lets the editor watch and tune the game. It needs the `link` feature. Leave it out when you ship.
        .add_plugins(LiveLinkPlugin::default())
        .add_systems(Startup, set_up)
        .add_systems(Update, draw_grid)
        .add_observer(|landed: On<Landed>| info!("{{}} lands at {{:.1}} m/s", landed.character, landed.speed))
        .run()
}}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {{
    commands.insert_resource(ActiveScene(assets.load({asset_path})));
{player_line}
    // The camera stays here only if the scene has no character for it to follow.
    let overview = Transform::from_xyz(0.0, 4.0, 10.0).looking_at(Vec3::Y, Vec3::Y);
    commands.spawn((SceneCamera, overview));

    let sun = DirectionalLight {{
        illuminance: light_consts::lux::OVERCAST_DAY * 3.0,
        shadow_maps_enabled: true,
        ..default()
    }};
    commands.spawn((sun, Transform::from_xyz(3.0, 8.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y)));
}}

/// Shows motion on a plain floor.
fn draw_grid(mut gizmos: Gizmos) {{
    let level = Isometry3d::new(Vec3::Y * 0.005, Quat::from_rotation_arc(Vec3::Z, Vec3::Y));
    gizmos.grid(level, UVec2::splat(100), Vec2::ONE, Color::srgba(1.0, 1.0, 1.0, 0.05));
}}
"#
    )
}

/// A program that steps a scene, with an example of each command and event that the scene has.
fn game_loop(file: &str, scene: &Scene) -> String {
    let commands = command_lines(scene);
    let event_arms = clip_event_arms(scene);
    let registrations = registration_lines(scene);

    format!(
        r#"use feelwright_runtime::{{Command, Event, FixedStep, Settings, World}};

fn main() -> Result<(), Box<dyn std::error::Error>> {{
{registrations}    let settings = Settings::load({file:?})?;
    let (mut world, mut clock) = (World::new(&settings), FixedStep::new(&settings));

    // What this scene can be told. Send each when your game calls for it.
    let commands: &[Command] = &[
{commands}    ];
    commands.iter().try_for_each(|command| world.command(command))?;

    // Three seconds of frames. Give the clock your own frame times.
    for _frame in 0..180 {{
        for _ in 0..clock.advance(1.0 / 60.0) {{
            world.step();
            for event in world.events() {{
                match event {{
{event_arms}                    Event::Jump(jump) => println!("{{}} jumped", jump.character),
                    Event::Land(landing) => println!("{{}} landed", landing.character),
                    _ => {{}}
                }}
            }}
        }}
    }}
    for character in world.characters() {{
        println!("{{}} is at {{:.2?}}", character.name, character.placement(clock.blend())[3]);
    }}
    Ok(())
}}
"#
    )
}

/// A reminder for each type of mechanic, which only the game's own code can supply.
fn registration_lines(scene: &Scene) -> String {
    let types: BTreeSet<_> = scene.mechanics.values().map(MechanicSettings::type_name).collect();
    let line =
        |name| format!("    // Call feelwright_runtime::register_mechanic::<{name}>() here, or it will not run.\n");
    types.into_iter().map(line).collect()
}

/// The lines of an array of commands: those of each character, then one for each effect that waits to be played.
fn command_lines(scene: &Scene) -> String {
    let mut commands = Vec::new();
    for (name, character) in scene.characters.iter() {
        if character.waits {
            let [x, y, z] = character.position;
            let copy = format!("{name} 1");
            let arguments = format!("{copy:?}, {name:?}, [{x:?}, {y:?}, {z:?}], 0.0");
            commands.push(format!(
                "SpawnCharacter(feelwright_runtime::commands::SpawnCharacter::new({arguments}))"
            ));
        } else {
            commands.extend(character_commands(name, character));
        }
    }
    for (name, effect) in scene.effects.iter() {
        if effect.waits {
            commands.push(format!(
                "PlayEffect {{ effect: {name:?}.into(), position: None, strength: 1.0 }}"
            ));
        }
    }
    commands
        .iter()
        .map(|command| format!("        Command::{command},\n"))
        .collect()
}

/// Commands for a character's stick and its jump, and one for each parameter that its controller does not set.
fn character_commands(name: &str, character: &Character) -> Vec<String> {
    let controller = &character.controller;
    let character_field = format!("character: {name:?}.into()");

    let mut commands = Vec::new();
    if controller.enabled && !controller.bindings.is_empty() {
        commands.push(format!("Move {{ {character_field}, stick: [0.0, 1.0] }}"));
        let button = "button: feelwright_runtime::Button::Jump";
        commands.push(format!("SetButton {{ {character_field}, {button}, down: true }}"));
    }

    for (name, parameter) in character.graph.parameters.iter() {
        let is_bound = controller.enabled && controller.bindings.iter().any(|binding| binding.parameter == name);
        if is_bound {
            continue;
        }
        let fields = format!("{character_field}, parameter: {name:?}.into()");
        commands.push(match parameter {
            Parameter::Float { value, .. } => format!("SetFloat {{ {fields}, value: {value:?} }}"),
            Parameter::Bool { value } => format!("SetBool {{ {fields}, value: {value} }}"),
            Parameter::Trigger { .. } => format!("Fire {{ {fields} }}"),
            // The enum may grow. A kind that is not known here gets no example.
            _ => continue,
        });
    }
    commands
}

/// A match arm for each name that a clip event in the scene has.
fn clip_event_arms(scene: &Scene) -> String {
    let clips = scene
        .characters
        .values()
        .flat_map(|character| character.graph.clips.values());
    let names: BTreeSet<_> = clips.flat_map(|clip| &clip.events).map(|event| &event.name).collect();

    let print = r#"println!("{}: {}", cue.character, cue.name)"#;
    let arm = |name| format!("                    Event::Clip(cue) if cue.name == {name:?} => {print},\n");
    names.into_iter().map(arm).collect()
}
