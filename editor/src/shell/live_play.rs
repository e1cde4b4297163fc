//! Playing a character with the keyboard and gamepads. The run becomes a take when the play ends.

use std::sync::Arc;

use eframe::egui::Context;
use feelwright_render::Camera;
use feelwright_runtime::commands::{Aim, FollowCharacter, OrbitCamera};
use feelwright_runtime::{Command, Scene, Settings, Take};
use gilrs::Gilrs;
use glam::Vec2;

use super::editor_state::EditorState;
use super::failure::Failure;
use super::input_devices::{self, HeldKeys, PlayerInput};
use crate::document::renamed_character;
use crate::document::take::{Control, played_over};
use crate::playback::{Simulation, first_followed, spawn_stand_in};

/// How fast the camera turns with the right stick fully over, in degrees a second.
const LOOK_SPEED: f32 = 140.0;

#[derive(Default)]
pub struct LivePlay {
    current: Option<Play>,
    /// `None` until a character is first played, or a rule first rumbles. An error says why gamepads cannot be read.
    gamepads: Option<Result<Gilrs, String>>,
    held_keys: HeldKeys,
}

struct Play {
    character: String,
    /// The settings in which the character has that name.
    settings: Settings,
    start_tick: u64,
    /// The furthest tick that has been played. A click on the timeline ends the play, and leaves the cursor elsewhere.
    last_tick: u64,
    over: Option<PlayedOver>,
    /// The stick as it was last sent to the world.
    stick: Option<[f32; 2]>,
    /// The aim as it was last sent to the world.
    aim: Option<[f32; 2]>,
    /// Whether the play has been stopped, and its last commands are on their way through the simulation.
    is_ending: bool,
}

/// The take that a play is laid over.
struct PlayedOver {
    take: Arc<Take>,
    /// The name that the scene keeps it under.
    name: Option<String>,
}

/// Where in the run a play begins.
#[derive(Clone, Copy)]
pub enum PlayFrom {
    /// A new run, from tick 0.
    Start,
    /// The current run, from the cursor.
    Cursor,
}

impl Play {
    fn follow_cursor(&mut self, simulation: &Simulation) {
        if !simulation.is_playing() {
            return;
        }

        // Only a restart takes a playing run back, and that has left any take behind.
        if simulation.cursor() < self.last_tick {
            self.start_tick = 0;
            self.over = None;
        }
        self.last_tick = simulation.cursor();
    }
}

impl LivePlay {
    /// The character that is being played.
    pub fn character(&self) -> Option<&str> {
        self.current.as_ref().map(|play| play.character.as_str())
    }

    pub fn is_active(&self) -> bool {
        self.current.is_some()
    }

    /// Why gamepads cannot be read, if they cannot.
    pub fn gamepad_error(&self) -> Option<&str> {
        self.gamepads.as_ref()?.as_ref().err().map(String::as_str)
    }

    /// The gamepads, for rumbling them, unless they cannot be read.
    pub fn gamepads(&mut self) -> Option<&mut Gilrs> {
        let gamepads = self.gamepads.get_or_insert_with(open_gamepads).as_mut().ok()?;

        // Pads come and go only as their events are read, and nothing else reads those while nobody plays.
        while self.current.is_none() && gamepads.next_event().is_some() {}
        Some(gamepads)
    }

    /// Hands a character to the player: the one that was selected last, or else the first that has a controller.
    pub fn start(&mut self, ctx: &Context, state: &mut EditorState, from: PlayFrom) -> Result<(), Failure> {
        let character = choose_character(state).ok_or_else(|| {
            Failure::new(
                "There is nobody to play",
                "Select a character's controller in the outliner, and enable it.",
            )
        })?;

        if matches!(from, PlayFrom::Cursor) && !state.simulation().is_at_rate_of(state.project()) {
            let cause = "The run is at another tick rate than the scene's. Go back to that first.";
            return Err(Failure::new("The take cannot be played over", cause));
        }

        let scene = state.project().settings().scene();
        let mappings = scene.all_buttons();
        let authored = scene.characters.get(&character);
        let stand_in = authored.map(|authored| (authored.waits, spawn_stand_in(&character, authored)));

        let is_followed = match from {
            PlayFrom::Start => first_followed(scene) == Some(&character),
            PlayFrom::Cursor => {
                let frame = &state.simulation().shown().frame;
                let followed = frame
                    .camera(1.0)
                    .and_then(|camera| frame.character_of(camera.character));
                followed.is_some_and(|followed| followed.name == character)
            }
        };

        let name = state.simulation().take_name().map(|(name, _)| name.to_owned());
        let over = match from {
            PlayFrom::Start => None,
            PlayFrom::Cursor => state.simulation_mut().play_over(&character),
        };

        // A template is played through a copy, and so is a character that the run has removed by now.
        let is_present = match from {
            PlayFrom::Start => {
                state.start_live_run();
                stand_in.as_ref().is_some_and(|(waits, _)| !waits)
            }
            PlayFrom::Cursor => state.simulation().shown().frame.character(&character).is_some(),
        };
        if let Some((_, spawn)) = stand_in.filter(|_| !is_present) {
            state.simulation_mut().command(spawn);
        } else if matches!(from, PlayFrom::Cursor) {
            // The take may be holding buttons at the cursor, and the player is not.
            for (button, down) in input_devices::all_released(&mappings) {
                state
                    .simulation_mut()
                    .command(Control::Button(button).command(&character, down));
            }
        }
        if !is_followed {
            state.simulation_mut().command(FollowCharacter::new(&character).into());
        }
        state.simulation_mut().set_playing(true);

        // Take over the devices. Whatever was pressed on a gamepad before now is thrown away.
        if let Ok(gamepads) = self.gamepads.get_or_insert_with(open_gamepads) {
            PlayerInput::default().add_gamepads(gamepads, &mappings);
        }
        ctx.memory_mut(|memory| memory.stop_text_input());

        let view_state = state.view_state_mut();
        view_state.followed_character = Some(character.clone());
        view_state.is_game_view = true;
        view_state.is_flipped = false;
        self.current = Some(Play {
            character,
            settings: state.project().settings().clone(),
            start_tick: state.simulation().cursor(),
            last_tick: state.simulation().cursor(),
            over: over.map(|take| PlayedOver { take, name }),
            stick: None,
            aim: None,
            is_ending: false,
        });
        Ok(())
    }

    /// Ends the play. [`Self::finish`] makes a take of it once the simulation has caught up.
    pub fn stop(&mut self, state: &mut EditorState) {
        if let Some(play) = &mut self.current {
            play.follow_cursor(state.simulation());
            play.is_ending = true;
            state.simulation_mut().set_playing(false);
        }
    }

    /// Ends the play without making a take, because another run has replaced it.
    pub fn abandon(&mut self) {
        self.current = None;
    }

    /// Loops a play that has been stopped as a take, if all its commands have arrived. Returns whether it did.
    pub fn finish(&mut self, state: &mut EditorState) -> Result<bool, Failure> {
        let Some(play) = self
            .current
            .take_if(|play| play.is_ending && !state.simulation().is_busy())
        else {
            return Ok(false);
        };
        let end_tick = play.last_tick;

        if let Some(PlayedOver { take, name }) = play.over {
            // The play is an edit of the take that it was laid over, so that it can be undone.
            let stretch = play.start_tick as u32..=end_tick as u32;
            let edited = played_over(
                &take,
                &play.character,
                stretch,
                &state.simulation().shown().take.commands,
            );
            match name.as_deref().and_then(|name| state.kept_take(name)) {
                Some(kept) => state.simulation_mut().play_take(name.as_deref(), &kept),
                None => state.simulation_mut().play_take(None, &take),
            }
            state.edit_take("Play over the take".to_owned(), edited)?;
            state.simulation_mut().seek(play.start_tick);
        } else {
            state.simulation_mut().set_marks([play.start_tick, end_tick]);
            state.restart();
        }

        state.simulation_mut().set_playing(true);
        state.selection_mut().narrow_to_controller();
        Ok(true)
    }

    /// Sends what the player did in this frame to the world, and turns the camera with the right stick. `camera` is
    /// the one that the viewport shows.
    pub fn send_input(&mut self, ctx: &Context, state: &mut EditorState, camera: &mut Camera, has_dialog: bool) {
        ctx.input(|input| self.held_keys.update(input));
        let dragged_orbit = Vec2::from(std::mem::take(&mut state.view_state_mut().dragged_orbit));
        let Some(play) = &mut self.current else { return };
        if play.is_ending {
            return;
        }
        play.follow_cursor(state.simulation());

        let settings = state.project().settings();
        if let Some(new_name) = renamed_character(&play.character, play.settings.scene(), settings.scene()) {
            play.character = new_name.to_owned();
        }
        play.settings = settings.clone();

        // Read the devices. Keys that are typing text are not playing.
        let mappings = state.project().settings().scene().all_buttons();
        let mut input = if has_dialog || ctx.text_edit_focused() {
            PlayerInput::default()
        } else {
            ctx.input(|input| PlayerInput::from_keyboard(input, &self.held_keys, &mappings))
        };
        if let Some(Ok(gamepads)) = &mut self.gamepads {
            input.add_gamepads(gamepads, &mappings);
        }

        // Pausing ends the play too, since a command in a paused run would replace the rest of that run.
        if input.wants_to_stop || !state.simulation().is_playing() {
            self.stop(state);
            return;
        }

        let turn = dragged_orbit - input.look * LOOK_SPEED * ctx.input(|input| input.stable_dt);
        let yaw = turn_camera(state, camera, turn);
        let aim = aim_of(state.project().settings().scene(), &play.character, &input, yaw);

        // Only changes are sent, which keeps the take small.
        let simulation = state.simulation_mut();
        let stick = input.stick_in_world(yaw);
        if play.stick != Some(stick) {
            let character = play.character.clone();
            simulation.command(Command::Move { character, stick });
            play.stick = Some(stick);
        }
        if let Some(direction) = aim.filter(|_| aim != play.aim) {
            simulation.command(Aim::new(&play.character, direction).into());
            play.aim = aim;
        }
        for (button, down) in input.buttons {
            simulation.command(Control::Button(button).command(&play.character, down));
        }
    }
}

/// Where a character that can strafe is aimed: along the view or, under a camera that cannot be turned, along the right
/// stick.
fn aim_of(scene: &Scene, character: &str, input: &PlayerInput, yaw: f32) -> Option<[f32; 2]> {
    let controller = &scene.characters.get(character)?.controller;
    if !controller.strafe.enabled {
        return None;
    }

    if scene.camera.orbit.enabled && !scene.camera.side_view {
        Some(input_devices::in_world(Vec2::Y, yaw))
    } else {
        (input.look != Vec2::ZERO).then(|| input_devices::in_world(input.look, yaw))
    }
}

/// Turns the game's camera by a command, or else the free one, by a yaw and a pitch. Returns the yaw to steer by.
fn turn_camera(state: &mut EditorState, free_camera: &mut Camera, turn: Vec2) -> f32 {
    let is_game_view = state.view_state_mut().is_game_view;
    let game_camera = state.simulation().shown().frame.camera(1.0);
    let Some(game_camera) = game_camera.filter(|_| is_game_view) else {
        free_camera.orbit(turn.x, turn.y);
        return free_camera.yaw;
    };

    // Hundredths of a degree keep the take's file short.
    let [yaw, pitch] = turn
        .to_array()
        .map(|angle| (angle.clamp(-360.0, 360.0) * 100.0).round() / 100.0 + 0.0);
    if yaw != 0.0 || pitch != 0.0 {
        state.simulation_mut().command(OrbitCamera::new(yaw, pitch).into());
    }
    game_camera.yaw
}

fn choose_character(state: &EditorState) -> Option<String> {
    let characters = state.project().settings().scene().characters.iter();
    let mut playable: Vec<_> = characters
        .filter(|(_, character)| character.controller.enabled)
        .collect();

    // Of the characters that are not selected, those that are in the world come before templates.
    playable.sort_by_key(|(name, character)| (Some(*name) != state.selection().character(), character.waits));
    playable.first().map(|(name, _)| (*name).to_owned())
}

fn open_gamepads() -> Result<Gilrs, String> {
    Gilrs::new().map_err(|error| format!("Gamepads cannot be read: {error}"))
}
