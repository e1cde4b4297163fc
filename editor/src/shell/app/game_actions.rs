//! Keeping a linked game in step with the project, showing it, and tuning what was played in it.

use std::time::Duration;

use eframe::egui::Event;
use feelwright_runtime::PresetKind;

use super::App;
use crate::playback::game::{LinkedGame, OpenScene};
use crate::shell::failure::{Failure, OrFail};
use crate::ui::Workspace;

/// While a game is connected and nothing else asks for frames, the window takes in its ticks this often.
const GAME_POLL_INTERVAL: Duration = Duration::from_millis(100);

impl App {
    /// Takes in what a game has sent. This goes on while the window is hidden, as it is behind a game that fills the screen.
    pub(super) fn receive_from_game(&mut self) {
        let has_gained_focus = self
            .ctx
            .input(|input| input.events.contains(&Event::WindowFocused(true)));
        let link = self.state.simulation_mut().link_mut();
        if has_gained_focus {
            link.announce();
        }

        link.receive();
        if let Some(notice) = link.take_notice() {
            self.status = notice;
        }
        if link.game().is_some_and(LinkedGame::is_connected) {
            self.ctx.request_repaint_after(GAME_POLL_INTERVAL);
        }
    }

    /// Sends the game this frame's edits and pace, and plays a take that has been pulled from it.
    pub(super) fn update_game(&mut self) -> Result<(), Failure> {
        let project = self.state.project();
        let file = project.file().to_owned();
        let settings = project.settings().clone();
        let scene = (project.kind() == PresetKind::Scene).then_some(OpenScene {
            file: &file,
            settings: &settings,
        });

        // A game is shown as soon as it is found, unless that would throw away something that was played here.
        let simulation = self.state.simulation_mut();
        let is_found = simulation.link_mut().send_values(scene);
        let has_unkept_take = simulation.take().is_some() && simulation.take_name().is_none();
        let is_connected = simulation.link().game().is_some_and(LinkedGame::is_connected);
        if is_found && is_connected && !has_unkept_take && !self.live_play.is_active() {
            self.show_game();
        }
        self.state.simulation_mut().send_pace();

        if let Some(pulled) = self.state.simulation_mut().link_mut().take_pulled() {
            let pulled = pulled.or_fail("No take could be made of the game")?;
            self.play_take(None, &pulled.take);
            self.state.simulation_mut().set_take_report(pulled.report);
            self.state.select_played_controller();
            self.layout.set_workspace(Workspace::Play);
            self.status = "The game's last seconds now loop as a take".to_owned();
            self.ctx.request_repaint();
        }
        Ok(())
    }

    pub(super) fn show_game(&mut self) {
        if self.runs_open_scene() {
            self.live_play.abandon();
            self.state.show_game();
            self.ctx.request_repaint();
        }
    }

    pub(super) fn pull_take(&mut self) {
        if self.runs_open_scene() {
            let settings = self.state.project().settings().clone();
            let link = self.state.simulation_mut().link_mut();
            link.start_pull(&settings, &self.waker);
        }
    }

    fn runs_open_scene(&self) -> bool {
        let game = self.state.simulation().link().game();
        game.is_some_and(LinkedGame::runs_open_scene)
    }
}
