//! Seeded random edits, damaged files and killed saves.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use feelwright_math::Rng;
use feelwright_params::{Declared, Disk, Field, Kind, Memory, ParamPath, Value};
use feelwright_runtime::{Loader, Scene, Settings, World};

use super::assertions::assert_above;
use crate::document::{Change, Edit, ItemKind, Project, ReloadedFiles};
use crate::io::{paths, save, source};
use crate::playback::Simulation;
use crate::util::Waker;

/// Writes the samples into a folder, and opens one of them there.
fn open_on_disk(sample: &str, folder: &Path) -> Project {
    save::write_new(folder, &source::samples()).unwrap();
    Project::open(&folder.join(format!("presets/scenes/{sample}.ron"))).unwrap()
}

/// Walks down from the scene at random. It mostly ends at a plain value, and sometimes at a named item.
fn random_path(project: &Project, rng: &mut Rng) -> Option<ParamPath> {
    let mut path = ParamPath::default();
    loop {
        let names = project.value(&path)?.names();
        if names.is_empty() || (ItemKind::at(&path).is_named() && rng.below(9) == 0) {
            return Some(path);
        }
        path = path.child(names[rng.below(names.len())]);
    }
}

/// Mostly a usual number for a field, and sometimes one at or beyond the ends of its range.
fn random_number(field: &Field, rng: &mut Rng) -> f32 {
    let min = *field.range.start();
    let max = *field.range.end();
    if rng.below(12) == 0 {
        return [min, max, -1.0, 0.0][rng.below(4)];
    }
    let usual = field.slider.clone().unwrap_or(min.max(-3.0)..=max.min(3.0));
    rng.between(*usual.start(), *usual.end())
}

fn random_edit(project: &Project, rng: &mut Rng) -> Option<Edit> {
    let path = random_path(project, rng)?;
    let (field, kind) = project.describe(&path)?;
    let mut value = project.value(&path)?.clone();

    // An item is renamed, deleted or copied.
    if ItemKind::at(&path).is_named() {
        let awkward_name = format!("名 \"{}\".", rng.below(99));
        let copy = path.parent().child(&rng.below(99).to_string());
        return Some(match rng.below(3) {
            0 => Edit::Rename(path, awkward_name),
            1 => Edit::Delete(path),
            _ => Edit::Set(copy, value),
        });
    }

    // Anything else gets another value. Counts stay small, or the test would not be quick.
    match (&mut value, kind) {
        (Value::Bool(flag), _) => *flag = !*flag,
        (Value::Integer(count), _) => *count = random_number(field, rng).clamp(0.0, 60.0) as u32,
        (Value::Number(number), _) => *number = random_number(field, rng),
        (Value::Vector(parts), _) => parts.fill_with(|| random_number(field, rng)),
        (Value::Text(text), _) => ["", "ball", "mannequin", "speed", "wood"][rng.below(5)].clone_into(text),
        (Value::List(items), Kind::List(item)) if items.is_empty() => items.push(item.blank()),
        (Value::List(items), Kind::List(_)) => items.truncate(items.len() - 1),
        (Value::Optional(given), Kind::Optional(inner)) => *given = given.is_none().then(|| Box::new(inner.blank())),
        (Value::Named(_), Kind::Named(entry)) => return Some(Edit::Set(path.child("new"), entry.blank())),
        (_, Kind::Choice(variants)) => value = variants()[rng.below(variants().len())].variant(),
        _ => return None,
    }
    Some(Edit::Set(path, value))
}

/// Appends a comment to one of the project's presets, as another program would, and takes that version in.
fn change_a_file_outside(project: &mut Project, rng: &mut Rng, round: u32) {
    let presets: Vec<_> = project
        .watched()
        .into_iter()
        .filter(|file| paths::is_preset(file))
        .collect();
    let file = &presets[rng.below(presets.len())];
    let text = std::fs::read_to_string(file).unwrap();
    std::fs::write(file, format!("{text}// {round}\n")).unwrap();

    project.apply_reload(ReloadedFiles::new(project.loader(), vec![file.clone()]));
    if let Some(conflict) = project.conflict().map(Path::to_owned) {
        project.keep_theirs(&conflict);
    }
}

/// Does one thing that a designer might, and lets a frame pass.
fn random_round(project: &mut Project, simulation: &mut Simulation, rng: &mut Rng, round: u32) {
    match rng.below(16) {
        0 | 1 => _ = project.undo().unwrap(),
        2 => _ = project.redo().unwrap(),
        3 => simulation.seek(rng.below(60) as u64),
        4 | 5 => simulation.set_playing(true),
        6 => change_a_file_outside(project, rng, round),
        _ => {
            // An edit may well be refused, such as a rename to a name that is taken.
            if let Some(edit) = random_edit(project, rng) {
                _ = project.apply(Change::new("Edit", edit));
            }
        }
    }

    project.end_gesture();
    simulation.apply_edit(project.settings());
    simulation.update(1.0 / 60.0);
    simulation.settle();
}

#[test]
fn thousands_of_edits_undos_seeks_and_reloads_are_all_undone() {
    for (seed, sample) in (0..).zip(["playground", "basics", "fighter", "rules", "side_view"]) {
        let folder = tempfile::tempdir().unwrap();
        let mut project = open_on_disk(sample, folder.path());
        let mut simulation = Simulation::new(project.settings(), &Waker::new(|| {}));
        for (name, take) in project.scene().takes.iter() {
            simulation.play_take(Some(name), take);
        }
        let scene_before = project.scene().clone();
        let texts_before: Vec<_> = project.texts().map(str::to_owned).collect();

        let mut rng = Rng::new(seed);
        for round in 0..600 {
            random_round(&mut project, &mut simulation, &mut rng, round);
        }
        let (_, steps_in_effect) = project.steps();
        assert_above(steps_in_effect, 150);

        while project.undo_label().is_some() {
            project.undo().unwrap();
        }
        assert_eq!(*project.scene(), scene_before, "{sample}");
        assert_eq!(project.texts().collect::<Vec<_>>(), texts_before, "{sample}");
    }
}

/// Damages a file in one place.
fn mutate(bytes: &mut Vec<u8>, is_model: bool, rng: &mut Rng) {
    // A model's structure is in its first tenth, so most of its damage goes there.
    let reach = if is_model && rng.below(4) > 0 {
        bytes.len() / 10
    } else {
        bytes.len()
    };
    let at = rng.below(reach);
    let from = rng.below(reach);

    match rng.below(8) {
        0 => bytes.truncate(at),
        1 => bytes[at] = rng.bits() as u8,
        2 => {
            let copied: Vec<_> = bytes[from..].iter().take(40).copied().collect();
            bytes.splice(at..at, copied);
        }
        _ => {
            // A changed number leaves the syntax whole, and so reaches the checks behind the parser.
            for digit in bytes[at..].iter_mut().filter(|byte| byte.is_ascii_digit()).take(2) {
                *digit = b"0123456789-e"[rng.below(12)];
            }
        }
    }
}

fn play_briefly(settings: &Settings) {
    let mut world = World::new(settings);
    for _ in 0..5 {
        for take in settings.scene().takes.values() {
            _ = take.cue(&mut world);
        }
        world.step();
    }
}

#[test]
fn no_mutation_of_a_sample_panics_or_hangs_the_loader() {
    let samples = source::samples();
    let used = Loader::new(samples.clone())
        .open(feelwright_presets::PLAYGROUND)
        .unwrap()
        .files;
    let mut rng = Rng::new(7);
    let mut loaded = 0;
    let mut refused = 0;

    for (file, original) in samples
        .iter()
        .filter(|(file, _)| used.contains_key(*file) || paths::is_model(file))
    {
        let is_model = paths::is_model(file);
        for _ in 0..if is_model { 150 } else { 25 } {
            let mut bytes = original.to_vec();
            mutate(&mut bytes, is_model, &mut rng);
            let mut files: Memory = samples.clone();
            files.insert(file, bytes);

            if let Ok(settings) = Settings::load_from(files, feelwright_presets::PLAYGROUND) {
                play_briefly(&settings);
                loaded += 1;
            } else {
                refused += 1;
            }
        }
    }

    // The test means little unless the mutations reach both outcomes.
    assert_above(loaded, 80);
    assert_above(refused, 80);
}

/// Set in the process that the next test starts, to the folder that it is to save in.
const SAVING_FOLDER: &str = "FEELWRIGHT_TEST_SAVES_IN";

/// Parameters that are kept in three different files.
fn saved_parameters() -> [ParamPath; 3] {
    let paths = [
        "materials.wood.density",
        "materials.rubber.density",
        "effects.fire.emitters.smoke.rate",
    ];
    paths.map(|path| path.parse().unwrap())
}

fn edit_and_save_until_killed(folder: &Path) {
    let mut project = Project::open(&folder.join("presets/scenes/basics.ron")).unwrap();
    for count in 1..5000_u16 {
        let edits = saved_parameters().map(|path| Edit::set(path, &f32::from(count))).into();
        project
            .apply(Change {
                label: String::new(),
                edits,
            })
            .unwrap();
        println!("saving");
        project.save().unwrap();
    }
}

/// Runs the next test in another process, where it saves again and again, and kills that a moment into its third save.
fn kill_while_saving(folder: &Path, delay: Duration) {
    const TEST: &str = "tests::stress::a_process_that_is_killed_while_saving_leaves_every_file_whole";
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args([TEST, "--exact", "--nocapture"])
        .env(SAVING_FOLDER, folder)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();

    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut saves = lines.map(Result::unwrap).filter(|line| line.ends_with("saving"));
    assert!(saves.nth(2).is_some(), "the other process stopped saving");

    std::thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_process_that_is_killed_while_saving_leaves_every_file_whole() {
    if let Some(folder) = std::env::var_os(SAVING_FOLDER) {
        edit_and_save_until_killed(folder.as_ref());
        return;
    }

    let folder = tempfile::tempdir().unwrap();
    let original = open_on_disk("basics", folder.path());
    let files_before = paths::presets_under(folder.path()).unwrap();
    let mut rng = Rng::new(3);

    for _ in 0..25 {
        kill_while_saving(folder.path(), Duration::from_micros(rng.below(3000) as u64));

        let mut loader = Loader::new(Disk);
        loader.load::<Scene>(original.file()).unwrap();
        let mut scene = loader.open(original.file()).unwrap().value;
        let findings = Scene::record().validate(scene.clone());
        assert!(findings.is_empty(), "{findings:?}");

        // Apart from the numbers that were being saved, nothing has changed, and no file has come or gone.
        for path in saved_parameters() {
            scene.get_mut(&path).unwrap().clone_from(original.value(&path).unwrap());
        }
        assert_eq!(Some(&scene), original.value(&[]));
        assert_eq!(paths::presets_under(folder.path()).unwrap(), files_before);
    }
}
