//! The docked panes in the middle of the window.

use eframe::egui::{Color32, RichText, Stroke, Style, Ui, Visuals, WidgetText};
use egui_tiles::{Behavior, Container, TabState, Tile, TileId, Tiles, Tree, UiResponse};

use crate::panels::{Panels, compare, plots, problems, why};
use crate::ui::{Dock, LayoutPreset, Pane, PanelContext, Preferences, theme};

/// A little smaller than other text, so that every tab fits in a window 1280 points wide.
const TAB_TEXT_SIZE: f32 = 11.5;

/// The panes as they are docked now, and the preset that they started from.
pub struct DockLayout {
    preset: LayoutPreset,
    tree: Tree<Pane>,
}

impl DockLayout {
    /// A preset's layout, as the designer last arranged it.
    pub fn new(preset: LayoutPreset, preferences: &Preferences) -> Self {
        let tree = match preferences.layouts.get(&preset) {
            Some(rearranged) => rearranged.to_tree(),
            None => preset.dock().to_tree(),
        };
        let mut layout = Self { preset, tree };
        layout.reveal(preset.first_tab());
        layout
    }

    /// Forgets how the designer arranged this preset.
    pub fn reset(&mut self, preferences: &mut Preferences) {
        preferences.layouts.remove(&self.preset);
        *self = Self::new(self.preset, preferences);
    }

    /// Records the arrangement in the preferences, unless it is still the preset's own.
    pub fn store_in(&self, preferences: &mut Preferences) {
        match Dock::from_tree(&self.tree) {
            Some(dock) if dock != self.preset.dock() => preferences.layouts.insert(self.preset, dock),
            Some(_) | None => preferences.layouts.remove(&self.preset),
        };
    }

    /// Brings a pane's tab to the front.
    pub fn reveal(&mut self, pane: Pane) {
        self.tree.make_active(|_, tile| *tile == Tile::Pane(pane));
    }

    pub fn show(&mut self, ui: &mut Ui, panels: &mut Panels, context: &mut PanelContext) {
        // The Problems tab takes no room while there are none, unless it is the one being looked at.
        if let Some(tab) = self.tree.tiles.find_pane(&Pane::Problems) {
            let is_showing_tab =
                |tile: &Tile<Pane>| matches!(tile, Tile::Container(Container::Tabs(tabs)) if tabs.active == Some(tab));
            let is_in_front = self.tree.tiles.tiles().any(is_showing_tab);
            self.tree
                .set_visible(tab, is_in_front || context.project.problems().len() > 0);
        }

        self.tree.ui(&mut PaneHost { panels, context }, ui);
    }
}

/// Draws each pane for the docking crate, and styles the tabs.
struct PaneHost<'a, 'd> {
    panels: &'a mut Panels,
    context: &'a mut PanelContext<'d>,
}

impl Behavior<Pane> for PaneHost<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.painter().rect_filled(ui.max_rect(), 0, theme::colors().panel);
        match pane {
            Pane::Viewport => self.panels.viewport.show(ui, self.context),
            Pane::Compare => compare::show(ui, self.context),
            Pane::Metrics => self.panels.metrics.show(ui, self.context),
            Pane::Table => self.panels.table.show(ui, self.context),
            Pane::Graph => self.panels.graph.show(ui, self.context),
            Pane::Clips => self.panels.clips.show(ui, self.context),
            Pane::Why => why::show(ui, self.context),
            Pane::Particles => self.panels.particles.show(ui, self.context),
            Pane::Restitution => self.panels.materials.show_restitution(ui, self.context),
            Pane::Friction => self.panels.materials.show_friction(ui, self.context),
            Pane::Pairs => self.panels.materials.show_matrix(ui, self.context),
            Pane::Convergence => self.panels.convergence.show(ui, self.context),
            Pane::Motion => self.panels.motion.show(ui, self.context),
            Pane::Totals => plots::totals::show(ui, self.context),
            Pane::Profiler => plots::profiler::show(ui, self.context),
            Pane::Problems => problems::show(ui, self.context),
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        let title = match (pane, self.context.project.problems().len()) {
            (Pane::Problems, count @ 1..) => {
                RichText::new(format!("Problems ({count})")).color(theme::colors().problem)
            }
            _ => RichText::new(format!("{pane:?}")),
        };
        title.size(TAB_TEXT_SIZE).into()
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        theme::ROW + theme::GAP
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        theme::GAP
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
