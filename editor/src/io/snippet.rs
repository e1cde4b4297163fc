//! Rust that loads a preset's export, with its names. A name is only ever written as a string literal.

use std::collections::BTreeSet;
use std::path::Path;

use feelwright_runtime::animation::Parameter;
use feelwright_runtime::{Character, PresetKind, Scene};

use crate::io::paths;

/// `scene` counts only if that is what the preset is.
pub fn loader(file: &Path, kind: PresetKind, scene: &Scene) -> String {
    let (file, name) = (format!("export/{}", paths::file_name(file)), kind.record().name);
    let module = match kind {
        PresetKind::Scene => return game(&file, scene),
        PresetKind::Solver | PresetKind::Material => "physics::",
        PresetKind::Effect | PresetKind::Emitter => "particles::",
        PresetKind::Graph => "animation::",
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

/// One for its stick, and one for each parameter that its controller does not set.
fn commands((name, character): (&str, &Character)) -> Vec<String> {
    let (controller, who) = (&character.controller, format!("character: {name:?}.into()"));
    let is_free =
        |(name, _): &(&str, _)| !controller.enabled || controller.bindings.iter().all(|it| it.parameter != *name);
    let set = character
        .graph
        .parameters
        .iter()
        .filter(is_free)
        .map(|(name, parameter)| match parameter {
            Parameter::Float { value, .. } => {
                format!("SetFloat {{ {who}, parameter: {name:?}.into(), value: {value:?} }}")
            }
            Parameter::Bool { value } => format!("SetBool {{ {who}, parameter: {name:?}.into(), value: {value} }}"),
            _ => format!("Fire {{ {who}, parameter: {name:?}.into() }}"),
        });
    let is_played = controller.enabled && !controller.bindings.is_empty();
    is_played
        .then(|| format!("Move {{ {who}, stick: [0.0, 1.0] }}"))
        .into_iter()
        .chain(set)
        .collect()
}

fn game(file: &str, scene: &Scene) -> String {
    let waiting = scene.effects.iter().filter(|(_, it)| it.waits);
    let effects =
        waiting.map(|(name, _)| format!("PlayEffect {{ effect: {name:?}.into(), position: None, strength: 1.0 }}"));
    let commands = scene.characters.iter().flat_map(commands).chain(effects);
    let commands: String = commands.map(|it| format!("        Command::{it},\n")).collect();
    let cues = scene
        .characters
        .values()
        .flat_map(|it| it.graph.clips.values())
        .flat_map(|it| &it.events);
    let cue = |name| {
        format!(
            "                    Event::Clip(cue) if cue.name == {name:?} => println!(\"{{}}: {{}}\", cue.character, cue.name),\n"
        )
    };
    let cues: String = cues
        .map(|it| &it.name)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(cue)
        .collect();
    format!(
        r#"use feelwright_runtime::{{Command, Event, FixedStep, Settings, World}};

fn main() -> Result<(), Box<dyn std::error::Error>> {{
    let settings = Settings::load({file:?})?;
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
{cues}                    Event::Jump(jump) => println!("{{}} jumped", jump.character),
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
