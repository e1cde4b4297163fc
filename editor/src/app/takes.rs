//! Playing a character, and what becomes of the take.

use feelwright_params::ParamPath;
use feelwright_runtime::{Command, Take};

use super::controls::{self, Controls};
use super::{App, Pane, layout};
use crate::project::Thing;

/// Of camera swing each second, with the stick right over.
const LOOK_DEGREES: f32 = 140.0;

pub struct Driver {
    pub character: String,
    began: u64,
    /// As last sent.
    stick: Option<[f32; 2]>,
    /// The play has ended, and its last commands are on their way through the simulation.
    is_over: bool,
}

impl App {
    /// Hands a character to the keyboard and the gamepad, at tick 0 or at the cursor.
    pub(super) fn drive(&mut self, afresh: bool) {
        if let Some(driver) = &mut self.driver {
            driver.is_over = true;
            return self.simulation.set_playing(false);
        }
        let playable = || {
            self.project
                .settings()
                .scene()
                .characters
                .iter()
                .filter(|(_, it)| it.controller.enabled)
                .map(|(name, _)| name)
        };
        let Some(character) = playable()
            .find(|it| Some(*it) == self.character.as_deref())
            .or_else(|| playable().next())
            .map(str::to_owned)
        else {
            return self.fail(
                "There is nobody to play",
                &"Select a character's controller in the outliner, and enable it.",
            );
        };
        if afresh {
            self.simulation.start_afresh(self.project.settings());
        }
        for (button, down) in controls::released().filter(|_| !afresh) {
            self.simulation.command(Command::SetButton {
                character: character.clone(),
                button,
                down,
            });
        }
        self.simulation.set_playing(true);
        let gamepads = self
            .gamepads
            .get_or_insert_with(|| gilrs::Gilrs::new().map_err(|error| format!("Gamepads cannot be read: {error}")));
        match gamepads {
            // What was pressed before now is no input.
            Ok(gamepads) => Controls::default().add_gamepads(gamepads),
            Err(cause) => self.status.clone_from(cause),
        }
        self.context.memory_mut(|memory| memory.stop_text_input());
        (self.viewing.followed, self.viewing.is_flipped) = (Some(character.clone()), false);
        self.driver = Some(Driver {
            character,
            began: self.simulation.cursor(),
            stick: None,
            is_over: false,
        });
    }

    /// Passes on what the player did in this frame.
    pub(super) fn steer(&mut self) {
        if let Some(Driver { began, .. }) = self.driver.take_if(|it| it.is_over && !self.simulation.is_busy()) {
            self.simulation.mark([began, self.simulation.cursor()]);
            self.simulation.restart(self.project.settings());
            self.simulation.set_playing(true);
            if Thing::at(&self.selection) == Thing::Character {
                self.selection = self.selection.child("controller");
            }
            return layout::reveal(&mut self.tiles, Pane::Take);
        }
        let Some(driver) = self.driver.as_mut().filter(|it| !it.is_over) else {
            return;
        };
        let is_typing = self.context.text_edit_focused() || self.dialog.is_some();
        let mut controls = if is_typing {
            Controls::default()
        } else {
            self.context.input(Controls::of_keyboard)
        };
        self.gamepads
            .iter_mut()
            .flatten()
            .for_each(|gamepads| controls.add_gamepads(gamepads));
        // A command in a paused run would replace the rest of it.
        if controls.is_done || !self.simulation.is_playing() {
            return self.drive(false);
        }
        let (camera, swing) = (
            &mut self.panels.viewport.view.camera,
            controls.look * LOOK_DEGREES * self.context.input(|it| it.stable_dt),
        );
        camera.orbit(-swing.x, -swing.y);
        let (stick, character) = (controls.stick_in_world(camera.yaw), || driver.character.clone());
        if driver.stick != Some(stick) {
            self.simulation.command(Command::Move {
                character: character(),
                stick,
            });
        }
        for (button, down) in controls.buttons {
            self.simulation.command(Command::SetButton {
                character: character(),
                button,
                down,
            });
        }
        driver.stick = Some(stick);
    }

    pub(super) fn play_take(&mut self, name: Option<&str>, take: &Take) {
        let steered = take
            .commands
            .iter()
            .find(|it| matches!(it.command, Command::Move { .. }));
        (self.driver, self.viewing.followed) = (None, steered.and_then(|it| it.command.character()).map(str::to_owned));
        self.simulation.load(name, take);
    }

    pub(super) fn play_kept_take(&mut self, name: Option<&str>) {
        match name.and_then(|name| self.project.settings().scene().takes.get(name).cloned()) {
            Some(take) => self.play_take(name, &take),
            None => self.simulation.start_afresh(self.project.settings()),
        }
    }

    /// The take that it was opened for, or else the scene's first. Returns the controller that plays in it.
    pub(super) fn play_first_take(&mut self) -> Option<ParamPath> {
        let first = || {
            self.project
                .settings()
                .scene()
                .takes
                .at(0)
                .map(|(name, take)| (Some(name.to_owned()), take.clone()))
        };
        let (name, take) = self.project.guest.clone().map(|take| (None, take)).or_else(first)?;
        self.project.guest = None;
        self.play_take(name.as_deref(), &take);
        Some(ParamPath::new([
            "characters",
            self.viewing.followed.as_ref()?,
            "controller",
        ]))
    }

    pub(super) fn keep_take(&mut self, name: &str) {
        let Some(survey) = self.surveys.current(&self.simulation) else {
            return;
        };
        let marks = self.simulation.marks().unwrap_or(0..=self.simulation.end());
        self.change(
            self.project
                .keeping(name, survey.recording([*marks.start() as u32, *marks.end() as u32])),
            None,
        );
        if let Some(take) = self.project.scene().takes.get(name) {
            self.simulation.adopt(name, take);
        }
    }
}
