//! The docked panes in the middle of the window.

use eframe::egui::{Color32, Stroke, Style, Ui, Visuals, WidgetText};
use egui_tiles::{Behavior, Container, TabState, Tile, TileId, Tiles, Tree, UiResponse};

use serde::{Deserialize, Serialize};

use super::Preferences;
use super::dock::Dock;
use crate::panels::{Desk, Panels, plots, problems, take, why};
use crate::theme;

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
pub enum Pane {
    Viewport,
    Take,
    Metrics,
    Graph,
    Clips,
    Why,
    Particles,
    Restitution,
    Friction,
    Pairs,
    Convergence,
    Motion,
    Totals,
    Profiler,
    Problems,
}

impl Pane {
    pub const ALL: [Self; 15] = [
        Self::Viewport,
        Self::Problems,
        Self::Take,
        Self::Metrics,
        Self::Graph,
        Self::Clips,
        Self::Why,
        Self::Particles,
        Self::Restitution,
        Self::Friction,
        Self::Pairs,
        Self::Convergence,
        Self::Motion,
        Self::Totals,
        Self::Profiler,
    ];
}

/// A ready layout.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum Arrangement {
    Tuning,
    Physics,
    Animation,
    Particles,
}

impl Arrangement {
    pub const ALL: [Self; 4] = [Self::Tuning, Self::Physics, Self::Animation, Self::Particles];

    /// The tab that it opens on, and the viewport's share of the height.
    fn focus(self) -> (Pane, f32) {
        match self {
            Self::Tuning => (Pane::Take, 0.64),
            Self::Physics => (Pane::Restitution, 0.58),
            Self::Animation => (Pane::Graph, 0.58),
            Self::Particles => (Pane::Particles, 0.62),
        }
    }

    /// As it is before anybody has rearranged it.
    pub fn dock(self) -> Dock {
        let (tabs, (_, share)) = (Pane::ALL[1..].iter().copied().map(Dock::Pane).collect(), self.focus());
        Dock::Column(vec![
            (share, Dock::Pane(Pane::Viewport)),
            (1.0 - share, Dock::Tabs(tabs)),
        ])
    }

    pub fn tiles(self, preferences: &Preferences) -> Tree<Pane> {
        let mut tree = preferences.layouts.get(&self).unwrap_or(&self.dock()).tree();
        reveal(&mut tree, self.focus().0);
        tree
    }
}

pub fn reveal(tiles: &mut Tree<Pane>, pane: Pane) {
    tiles.make_active(|_, tile| matches!(tile, Tile::Pane(it) if *it == pane));
}

pub fn show(ui: &mut Ui, tiles: &mut Tree<Pane>, panels: &mut Panels, desk: &mut Desk) {
    // Problems come first among the tabs, and take no room while there are none.
    if let Some(tab) = tiles.tiles.find_pane(&Pane::Problems) {
        let is_open = tiles
            .tiles
            .tiles()
            .any(|it| matches!(it, Tile::Container(Container::Tabs(tabs)) if tabs.active == Some(tab)));
        tiles.set_visible(tab, is_open || desk.project.problems().len() > 0);
    }
    tiles.ui(&mut Host { panels, desk }, ui);
}

struct Host<'a, 'd> {
    panels: &'a mut Panels,
    desk: &'a mut Desk<'d>,
}

impl Behavior<Pane> for Host<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.painter().rect_filled(ui.max_rect(), 0, theme::colors().panel);
        match pane {
            Pane::Viewport => self.panels.viewport.show(ui, self.desk),
            Pane::Take => take::show(ui, self.desk),
            Pane::Metrics => self.panels.metrics.show(ui, self.desk),
            Pane::Graph => self.panels.graph.show(ui, self.desk),
            Pane::Clips => self.panels.clips.show(ui, self.desk),
            Pane::Why => why::show(ui, self.desk),
            Pane::Particles => self.panels.particles.show(ui, self.desk),
            Pane::Restitution => self.panels.materials.restitution(ui, self.desk),
            Pane::Friction => self.panels.materials.friction(ui, self.desk),
            Pane::Pairs => self.panels.materials.matrix(ui, self.desk),
            Pane::Convergence => self.panels.convergence.show(ui, self.desk),
            Pane::Motion => self.panels.motion.show(ui, self.desk),
            Pane::Totals => plots::totals(ui, self.desk),
            Pane::Profiler => plots::profiler(ui, self.desk),
            Pane::Problems => problems::show(ui, self.desk),
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        match (pane, self.desk.project.problems().len()) {
            (Pane::Problems, count @ 1..) => {
                WidgetText::from(format!("Problems ({count})")).color(theme::colors().problem)
            }
            _ => format!("{pane:?}").into(),
        }
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        theme::ROW + theme::GAP
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        theme::GAP + 2.0
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active {
            theme::colors().bright
        } else {
            theme::colors().faint
        }
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn min_size(&self) -> f32 {
        3.0 * theme::ROW
    }
}
