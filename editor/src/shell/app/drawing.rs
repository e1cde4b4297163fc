//! Where each panel goes in the window, and what the panels ask for as they are drawn.

use eframe::egui::{CentralPanel, Panel, Ui};

use super::App;
use crate::panels::inspector;
use crate::panels::timeline::Timeline;
use crate::playback::Instrumentation;
use crate::shell::menu;
use crate::ui::{Action, FrameRequests, theme, widgets};

/// In a low window, the timeline starts at no more than this share of the height.
const USUAL_TIMELINE_SHARE: f32 = 0.26;

/// The timeline can be dragged up to this share of the window's height.
const MAX_TIMELINE_SHARE: f32 = 0.7;

impl App {
    /// Draws every panel, and returns what they asked for.
    pub(super) fn draw(&mut self, ui: &mut Ui) -> FrameRequests {
        widgets::set_tick_rate(ui.ctx(), self.state.project().scene().tick_rate);
        let preferences = self.preferences.get();
        let mut context = self.state.panel_context(
            preferences,
            self.layout.workspace(),
            self.live_play.character(),
            &self.waker,
        );

        // The bars across the top and the bottom.
        let bar = |panel: Panel, height: f32| panel.exact_size(height).resizable(false).frame(theme::panel());
        bar(Panel::top("menu"), theme::BAR_HEIGHT).show(ui, |ui| menu::show(ui, &mut context, &self.status));
        if preferences.shows_guide {
            let frame = theme::panel().fill(theme::colors().accent_fill.gamma_multiply(0.5));
            bar(Panel::top("guide"), theme::BAR_HEIGHT)
                .frame(frame)
                .show(ui, |ui| self.guide.show(ui, &mut context));
        }
        let shows_lanes = context.shows_lanes();
        let usual_height =
            theme::TIMELINE_HEIGHT.min((self.ctx.content_rect().height() * USUAL_TIMELINE_SHARE).round());
        let timeline = if shows_lanes {
            let heights = Timeline::FOLDED_HEIGHT + 2.0 * theme::ROW..=ui.available_height() * MAX_TIMELINE_SHARE;
            let panel = Panel::bottom("timeline").resizable(true).frame(theme::panel());
            panel
                .default_size(preferences.timeline_height.unwrap_or(usual_height))
                .size_range(heights)
        } else {
            bar(Panel::bottom("folded timeline"), Timeline::FOLDED_HEIGHT)
        };
        let timeline = timeline.show(ui, |ui| self.panels.timeline.show(ui, &mut context));

        // The panels on either side, then the docked panes between them.
        let side = |panel: Panel, usual_width: f32, width: f32| {
            let widths = usual_width * 0.75..=usual_width * 2.0;
            panel.default_size(width).size_range(widths).frame(theme::panel())
        };
        let [left_width, right_width] = preferences.widths;
        let left = side(Panel::left("outliner"), theme::OUTLINER_WIDTH, left_width)
            .show(ui, |ui| self.panels.sidebar.show(ui, &mut context));
        let right = side(Panel::right("inspector"), theme::INSPECTOR_WIDTH, right_width)
            .show(ui, |ui| inspector::show(ui, &mut context));
        CentralPanel::no_frame().show(ui, |ui| self.layout.show(ui, &mut self.panels, &mut context));

        if self.dialog.is_none() && self.task.is_none() {
            self.start_view.take_if(|view| !view.show(ui.ctx(), &mut context));
        }
        if let Some(palette) = &mut self.palette {
            let stays_open = palette.show(ui.ctx(), &mut context);
            if !stays_open {
                self.palette = None;
            }
        }

        let requests = context.requests;
        let timeline_height = timeline.response.rect.height().round();
        if shows_lanes && self.is_pointer_down() && timeline_height != usual_height {
            self.preferences.get_mut().timeline_height = Some(timeline_height);
        }
        self.preferences.get_mut().widths = [left, right].map(|panel| panel.response.rect.width().round());
        requests
    }

    /// Sets up the measurements and the preview that the panels asked for. Returns their actions.
    pub(super) fn serve_requests(&mut self, requests: FrameRequests) -> Vec<Action> {
        let FrameRequests {
            actions,
            instrumentation,
            needs_analysis,
            reach_of,
            preview,
            is_clip_in_view: _,
            is_pointer_on_graph: _,
        } = requests;

        // A run that is being played changes every frame, so analysing it would be wasted.
        self.state.update_analyses(
            &self.waker,
            needs_analysis && !self.live_play.is_active(),
            reach_of.as_deref(),
        );

        // The viewport may have been drawn before the pane that wants something shown in it.
        if self.panels.viewport.set_preview(preview) {
            self.ctx.request_repaint();
        }

        let instrumentation = Instrumentation {
            body: self.state.selection().followed_body().map(str::to_owned),
            breakpoints: self.panels.motion.breakpoints(),
            ..instrumentation
        };
        self.state.simulation_mut().set_instrumentation(instrumentation);
        actions
    }
}
