//! Seeded abuse.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use feelwright_math::Rng;
use feelwright_params::{Declared, Kind, Memory, ParamPath, Value};
use feelwright_runtime::{Loader, Scene, World};

use crate::document::{Change, Edit, ItemKind, Project, ReloadedFiles};
use crate::io::{paths, save, store};
use crate::playback::Simulation;

fn on_disk(sample: &str, folder: &Path) -> Project {
    save::write_new(folder, &store::samples()).unwrap();
    Project::open(&folder.join(format!("presets/scenes/{sample}.ron"))).unwrap()
}

fn random_edit(project: &Project, rng: &mut Rng) -> Option<Edit> {
    let mut path = ParamPath::default();
    loop {
        let names = project.value(&path)?.names();
        if names.is_empty() || ItemKind::at(&path).is_named() && rng.below(9) == 0 {
            break;
        }
        path = path.child(names[rng.below(names.len())]);
    }
    let ((field, kind), mut value) = (project.describe(&path)?, project.value(&path)?.clone());
    let usual = field
        .slider
        .clone()
        .unwrap_or(field.range.start().max(-3.0)..=field.range.end().min(3.0));
    // Counts stay small, or the test would not be quick.
    let number = |rng: &mut Rng| match rng.below(12) {
        0 => [*field.range.start(), *field.range.end(), -1.0, 0.0][rng.below(4)],
        _ => rng.between(*usual.start(), *usual.end()),
    };
    match (&mut value, kind) {
        _ if ItemKind::at(&path).is_named() => {
            let (name, copy) = (
                format!("名 \"{}\".", rng.below(99)),
                path.parent().child(&rng.below(99).to_string()),
            );
            return Some(
                [
                    Edit::Rename(path.clone(), name),
                    Edit::Delete(path),
                    Edit::Set(copy, value),
                ][rng.below(3)]
                .clone(),
            );
        }
        (Value::Bool(flag), _) => *flag ^= true,
        (Value::Integer(count), _) => *count = number(rng).clamp(0.0, 60.0) as u32,
        (Value::Number(own), _) => *own = number(rng),
        (Value::Vector(parts), _) => parts.iter_mut().for_each(|it| *it = number(rng)),
        (Value::Text(text), _) => ["", "ball", "mannequin", "speed", "wood"][rng.below(5)].clone_into(text),
        (Value::List(items), Kind::List(item)) => _ = items.pop().is_none().then(|| items.push(item.blank())),
        (Value::Optional(given), Kind::Optional(inner)) => *given = given.is_none().then(|| Box::new(inner.blank())),
        (Value::Named(_), Kind::Named(entry)) => return Some(Edit::Set(path.child("new"), entry.blank())),
        (_, Kind::Choice(variants)) => value = variants()[rng.below(variants().len())].variant(),
        _ => return None,
    }
    Some(Edit::Set(path, value))
}

#[test]
fn thousands_of_edits_undos_seeks_and_reloads_are_all_undone() {
    for (seed, sample) in (0..).zip(["playground", "basics", "fighter", "rules", "side_view"]) {
        let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::new(seed));
        let mut project = on_disk(sample, folder.path());
        let mut simulation = Simulation::new(project.settings(), &crate::util::Waker::new(|| {}));
        project
            .scene()
            .takes
            .iter()
            .for_each(|(name, take)| simulation.play_take(Some(name), take));
        let (scene, texts) = (
            project.scene().clone(),
            project.texts().map(str::to_owned).collect::<Vec<_>>(),
        );
        for round in 0..600 {
            match rng.below(16) {
                0 | 1 => _ = project.undo().unwrap(),
                2 => _ = project.redo().unwrap(),
                3 => simulation.seek(rng.below(60) as u64),
                4 | 5 => simulation.set_playing(true),
                6 => {
                    let presets: Vec<_> = project
                        .watched()
                        .into_iter()
                        .filter(|it| paths::is_preset(it))
                        .collect();
                    let file = &presets[rng.below(presets.len())];
                    std::fs::write(file, std::fs::read_to_string(file).unwrap() + &format!("// {round}\n")).unwrap();
                    project.apply_reload(ReloadedFiles::new(project.loader(), vec![file.clone()]));
                    project
                        .conflict()
                        .map(Path::to_owned)
                        .into_iter()
                        .for_each(|it| project.keep_theirs(&it));
                }
                _ => random_edit(&project, &mut rng)
                    .into_iter()
                    .for_each(|it| _ = project.apply(Change::new("Edit", it))),
            }
            project.end_gesture();
            simulation.apply_edit(project.settings());
            simulation.update(1.0 / 60.0);
            simulation.settle();
        }
        assert!(project.steps().1 > 150);
        while project.undo_label().is_some() {
            project.undo().unwrap();
        }
        assert!(
            *project.scene() == scene && project.texts().eq(texts.iter().map(String::as_str)),
            "{sample}"
        );
    }
}

#[test]
fn no_mutation_of_a_sample_panics_or_hangs_the_loader() {
    let (samples, mut rng, mut outcomes) = (store::samples(), Rng::new(7), [0; 2]);
    let mut loader = Loader::new(samples.clone());
    let used = loader.open(feelwright_presets::PLAYGROUND).unwrap().files;
    for (file, bytes) in samples
        .iter()
        .filter(|(file, _)| used.contains_key(*file) || paths::is_model(file))
    {
        for _ in 0..if paths::is_model(file) { 150 } else { 25 } {
            // A model's structure is in its first tenth.
            let (mut bytes, mut files): (_, Memory) = (bytes.to_vec(), samples.clone());
            let reach = if paths::is_model(file) && rng.below(4) > 0 {
                bytes.len() / 10
            } else {
                bytes.len()
            };
            let (at, from) = (rng.below(reach), rng.below(reach));
            match rng.below(8) {
                0 => bytes.truncate(at),
                1 => bytes[at] = rng.bits() as u8,
                2 => _ = bytes.splice(at..at, bytes[from..].iter().take(40).copied().collect::<Vec<_>>()),
                _ => bytes[at..]
                    .iter_mut()
                    .filter(|it| it.is_ascii_digit())
                    .take(2)
                    .for_each(|it| *it = b"0123456789-e"[rng.below(12)]),
            }
            files.insert(file, bytes);
            let mut loader = Loader::new(files);
            let loaded = loader
                .open(feelwright_presets::PLAYGROUND)
                .map_err(Into::into)
                .and_then(|it| loader.settings(&it));
            outcomes[usize::from(loaded.is_ok())] += 1;
            let Ok(settings) = loaded else { continue };
            let mut world = World::new(&settings);
            for _ in 0..5 {
                settings
                    .scene()
                    .takes
                    .values()
                    .for_each(|take| _ = take.cue(&mut world));
                world.step();
            }
        }
    }
    assert!(outcomes.iter().all(|it| *it > 80), "{outcomes:?}");
}

/// It runs itself in another process, to do the saving.
#[test]
fn a_process_that_is_killed_while_saving_leaves_every_file_whole() {
    const FOLDER: &str = "FEELWRIGHT_TEST_SAVES_IN";
    const NAME: &str = "tests::stress::a_process_that_is_killed_while_saving_leaves_every_file_whole";
    let paths = [
        "materials.wood.density",
        "materials.rubber.density",
        "effects.fire.emitters.smoke.rate",
    ]
    .map(|it| it.parse::<ParamPath>().unwrap());
    if let Some(folder) = std::env::var_os(FOLDER) {
        let mut project = Project::open(&Path::new(&folder).join("presets/scenes/basics.ron")).unwrap();
        for count in 1..5000_u16 {
            project
                .apply(Change {
                    label: String::new(),
                    edits: paths.clone().map(|it| Edit::set(it, &f32::from(count))).into(),
                })
                .unwrap();
            println!("saving");
            project.save().unwrap();
        }
        return;
    }
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::new(3));
    let (project, all) = (
        on_disk("basics", folder.path()),
        paths::presets_under(folder.path()).unwrap(),
    );
    for _ in 0..25 {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let mut child = command
            .args([NAME, "--exact", "--nocapture"])
            .env(FOLDER, folder.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(
            lines
                .by_ref()
                .filter(|it| it.as_ref().unwrap().ends_with("saving"))
                .nth(2)
                .is_some()
        );
        std::thread::sleep(std::time::Duration::from_micros(rng.below(3000) as u64));
        child.kill().and_then(|()| child.wait()).unwrap();
        let mut loader = Loader::new(feelwright_params::Disk);
        let mut value = loader.open(project.file()).unwrap().value;
        assert!(loader.load::<Scene>(project.file()).is_ok() && Scene::record().validate(value.clone()).is_empty());
        paths
            .iter()
            .for_each(|it| value.get_mut(it).unwrap().clone_from(project.value(it).unwrap()));
        assert!(Some(&value) == project.value(&[]) && paths::presets_under(folder.path()).unwrap() == all);
    }
}
