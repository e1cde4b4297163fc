//! Hearing a run, and authoring its sounds. The editor's mixer plays into a buffer.

use std::f32::consts::TAU;
use std::path::Path;

use eframe::egui::Key;
use feelwright_runtime::{Rule, RuleAction, Sound};
use tempfile::TempDir;

use super::assertions::{assert_below, assert_near};
use super::designer::Designer;
use crate::document::Project;
use crate::ui::{Action, UiCommand};

/// Its take sounds a tone at tick 16, where the editor also keeps a keyframe.
const SCENE: &str = r#"Scene(
    version: 1,
    sounds: {"beep": (file: "tone.wav", pitch: (2.0, 2.0), volume: (0.5, 0.5))},
    rules: {"hit": (when: Raised(event: "hit"), then: [PlaySound(sound: "beep"), Rumble()])},
    takes: {"take": (tick_rate: 60, end: 600, commands: [(tick: 15, command: Raise(event: "hit"))])},
)"#;

/// Writes 0.2 s of 500 Hz at an amplitude of 0.4.
fn write_tone(file: &Path) {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 22_050,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut writer = hound::WavWriter::create(file, spec).unwrap();
    for index in 0..4410 {
        let seconds = index as f32 / 22_050.0;
        writer.write_sample(0.4 * (TAU * 500.0 * seconds).sin()).unwrap();
    }
    writer.finalize().unwrap();
}

/// On the scene's take, paused at tick 0.
fn on_take() -> (Designer, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.ron"), SCENE).unwrap();
    write_tone(&folder.path().join("tone.wav"));
    let mut designer = Designer::paused(Project::open(folder.path()).unwrap());
    ask(&mut designer, Action::PlayTake(Some("take".to_owned())));
    ask(&mut designer, Action::Seek(0));
    (designer, folder)
}

fn ask(designer: &mut Designer, action: Action) {
    designer.harness.state_mut().request(action);
    designer.frames(2);
}

/// The next 0.3 s of output, which holds all of any tone that has been started.
fn listen(designer: &mut Designer) -> Vec<f32> {
    designer.frames(1).harness.state_mut().mix(0.3)
}

fn loudness(designer: &mut Designer) -> f32 {
    listen(designer).into_iter().map(f32::abs).fold(0.0, f32::max)
}

#[test]
fn a_playing_run_sounds_once_at_its_pitch_and_volume_and_its_ghost_is_silent() {
    let (mut designer, _folder) = on_take();
    ask(&mut designer, Action::Command(UiCommand::PinGhost));
    assert_eq!(loudness(designer.key(Key::Space).frames(3)), 0.0);

    let output = listen(designer.frames(30));

    // At twice the speed, the tone's 100 cycles are over in 0.1 s.
    let is_upward_crossing = |[before, after]: &&[f32; 2]| *before < 0.1 && *after >= 0.1;
    let last_loud = output.iter().rposition(|sample| sample.abs() > 0.1).unwrap();
    assert_eq!(output.array_windows().filter(is_upward_crossing).count(), 100);
    assert_near(last_loud as f32 / 48_000.0, 0.1, 0.002);
    assert_near(output.into_iter().fold(0.0, f32::max), 0.2, 0.01);
}

#[test]
fn a_step_forward_is_heard_and_a_seek_a_step_back_or_an_edit_is_not() {
    let (mut designer, _folder) = on_take();

    for tick in [16, 40, 17] {
        ask(&mut designer, Action::Seek(tick));
        assert_eq!(loudness(&mut designer), 0.0, "on a seek to {tick}");
    }
    assert_eq!(loudness(designer.click("Step back")), 0.0);
    assert_eq!(loudness(designer.select("beep").enter("Pitch from", "1.9")), 0.0);
    assert_eq!(loudness(designer.click("Step back")), 0.0);

    assert_near(loudness(designer.click("Step forward")), 0.2, 0.01);
    assert_eq!(designer.tick(), 16);
    assert_eq!(loudness(designer.click("Step forward")), 0.0);
}

#[test]
fn muting_cuts_a_sound_off_and_silences_the_run_but_not_an_audition() {
    let (mut designer, _folder) = on_take();
    designer.select("beep").click("Listen").click("Mute sound and rumble");
    let after_fade = listen(&mut designer).split_off(1000);
    assert_below(after_fade.into_iter().fold(0.0, f32::max), 1e-6);

    assert_eq!(loudness(designer.key(Key::Space).frames(30)), 0.0);
    assert_near(loudness(designer.click("Listen")), 0.2, 0.01);
}

#[test]
fn the_event_lane_has_sounds_and_rumbles() {
    let (mut designer, _folder) = on_take();

    ask(&mut designer, Action::Seek(20));

    let events = &designer.simulation().shown().event_log.events;
    let texts: Vec<_> = events.iter().map(|line| &*line.text).collect();
    let expected = [
        "hit",
        "beep sounds, at pitch 2.00 and volume 0.50",
        "The pad rumbles for 0.15 s",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn a_dropped_file_becomes_a_sound_that_a_rule_plays_through_a_rename() {
    let scene = r#"Scene(version: 1, rules: {"hit": (when: Raised(event: "hit"), then: [HitStop()])})"#;
    let (mut designer, folder) = Designer::on_text(scene);
    let file = folder.path().join("tone.wav");
    write_tone(&file);

    designer.drop_file(&file).select("hit");
    designer.click("Then 1").pick("Play sound");
    designer.click("Then 1 sound").click("tone");
    designer.select("tone").key(Key::F2).shortcut(Key::A);
    designer.type_text("beep").key(Key::Enter).shortcut(Key::S);

    designer.assert_no_problems();
    assert_eq!(designer.value::<Sound>("sounds.beep").file.0, file);
    let rule: Rule = designer.value("rules.hit");
    assert!(
        matches!(&rule.then[..], [RuleAction::PlaySound(play)] if play.sound == "beep"),
        "{rule:?}"
    );
    let saved = feelwright_runtime::Settings::load(folder.path().join("scene.ron")).unwrap();
    assert!(saved.sound_bytes("beep").is_some(), "{:?}", saved.warnings());
}

#[test]
fn a_file_that_is_missing_or_damaged_is_named_and_plays_once_it_is_mended() {
    let (mut designer, folder) = Designer::on_text(SCENE);
    let file = folder.path().join("tone.wav");
    designer.assert_sees("tone.wav cannot be read");

    std::fs::write(&file, b"RIFF\x04\0\0\0WAVE").unwrap();
    designer.wait_until(|designer| designer.sees("tone.wav cannot be decoded"));

    write_tone(&file);
    let size = std::fs::read(&file).unwrap().len();
    designer.wait_until(|designer| {
        let bytes = designer.project().settings().sound_bytes("beep");
        bytes.is_some_and(|bytes| bytes.len() == size)
    });
    assert_near(loudness(designer.select("beep").click("Listen")), 0.2, 0.01);
}
