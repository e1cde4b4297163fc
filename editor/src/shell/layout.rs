//! The docked panes in the middle of the window, in each workspace.

use std::collections::BTreeMap;

use eframe::egui::{Button, CentralPanel, Color32, Frame, Panel, RichText, Stroke, Style, Ui, Visuals, WidgetText};
use egui_phosphor::regular as icons;
use egui_tiles::{Behavior, TabState, Tabs, Tile, TileId, Tiles, Tree, UiResponse};

use crate::panels::{Panels, compare, plots, problems, why};
use crate::ui::{Dock, Pane, PanelContext, Preferences, Workplace, Workspace, theme, widgets};

const TAB_BAR_HEIGHT: f32 = theme::ROW + theme::GAP;

pub struct DockLayout {
    workspace: Workspace,
    arrangements: BTreeMap<Workspace, Arrangement>,
    /// The pane that the pointer was over in the last frame.
    hovered: Option<Pane>,
}

/// One workspace's panes as they are docked now.
struct Arrangement {
    tree: Tree<Pane>,
    /// The pane that fills the whole room for now, if one does.
    maximised: Option<Pane>,
}

impl Arrangement {
    /// A workspace as the designer last arranged it.
    fn new(workspace: Workspace, preferences: &Preferences) -> Self {
        let dock = preferences.layouts.get(&workspace).cloned();
        let mut tree = dock.unwrap_or_else(|| workspace.dock()).to_tree(workspace.tabs());
        tree.make_active(|_, tile| *tile == Tile::Pane(workspace.tabs()[0]));
        Self { tree, maximised: None }
    }
}

impl DockLayout {
    pub fn new(preferences: &Preferences) -> Self {
        let arrangements = Workspace::ALL.map(|workspace| (workspace, Arrangement::new(workspace, preferences)));
        Self {
            workspace: Workspace::Play,
            arrangements: arrangements.into(),
            hovered: None,
        }
    }

    pub fn workspace(&self) -> Workspace {
        self.workspace
    }

    pub fn set_workspace(&mut self, workspace: Workspace) {
        self.workspace = workspace;
    }

    fn current(&mut self) -> &mut Arrangement {
        self.arrangements
            .get_mut(&self.workspace)
            .expect("every workspace has an arrangement")
    }

    /// Forgets how the designer arranged this workspace.
    pub fn reset(&mut self, preferences: &mut Preferences) {
        preferences.layouts.remove(&self.workspace);
        *self.current() = Arrangement::new(self.workspace, preferences);
    }

    /// Records this workspace's arrangement in the preferences, unless it is still the usual one.
    pub fn store_in(&self, preferences: &mut Preferences) {
        match Dock::from_tree(&self.arrangements[&self.workspace].tree) {
            Some(dock) if dock != self.workspace.dock() => preferences.layouts.insert(self.workspace, dock),
            Some(_) | None => preferences.layouts.remove(&self.workspace),
        };
    }

    /// Brings a pane's tab to the front. If this workspace lacks it, that is in another.
    pub fn reveal(&mut self, pane: Pane) {
        if !self.has(pane) {
            self.workspace = Workspace::of_pane(pane).unwrap_or(self.workspace);
        }
        let arrangement = self.current();
        arrangement.tree.make_active(|_, tile| *tile == Tile::Pane(pane));
        arrangement.maximised = arrangement
            .maximised
            .filter(|maximised| *maximised != Pane::Viewport)
            .and(Some(pane));
    }

    fn has(&mut self, pane: Pane) -> bool {
        self.current().tree.tiles.find_pane(&pane).is_some()
    }

    /// Shows where an item is worked on. Unless it `may_switch`, it stays in this workspace.
    pub fn go_to(&mut self, workplace: &Workplace, may_switch: bool) {
        if let Some(best) = workplace.workspaces.first()
            && may_switch
            && !workplace.workspaces.contains(&self.workspace)
        {
            self.workspace = *best;
        }
        if let Some(pane) = workplace.pane.filter(|pane| self.has(*pane)) {
            self.reveal(pane);
        }
    }

    /// Lets the pane under the pointer fill the room, or else the viewport. If one fills it already, it goes back.
    pub fn toggle_maximised(&mut self) {
        let pane = self.hovered.unwrap_or(Pane::Viewport);
        let maximised = &mut self.current().maximised;
        *maximised = maximised.is_none().then_some(pane);
    }

    /// Brings the viewport back, if a tab fills the room.
    pub fn show_viewport(&mut self) {
        self.current().maximised.take_if(|pane| *pane != Pane::Viewport);
    }

    pub fn show(&mut self, ui: &mut Ui, panels: &mut Panels, context: &mut PanelContext) {
        let arrangement = self.current();
        let mut host = PaneHost {
            panels,
            context,
            hovered: None,
            maximised: arrangement.maximised,
            clicked_tab: None,
        };

        match arrangement.maximised {
            Some(pane) => host.show_maximised(ui, pane),
            None => arrangement.tree.ui(&mut host, ui),
        }

        if host.maximised != arrangement.maximised || host.clicked_tab.is_some() {
            ui.ctx().request_repaint();
        }
        arrangement.maximised = host.maximised;
        self.hovered = host.hovered;
        if let Some(pane) = host.clicked_tab {
            self.reveal(pane);
        }
    }
}

/// Draws each pane for the docking crate, and styles the tabs.
struct PaneHost<'a, 'd> {
    panels: &'a mut Panels,
    context: &'a mut PanelContext<'d>,
    hovered: Option<Pane>,
    maximised: Option<Pane>,
    /// The tab that was clicked beside a maximised pane.
    clicked_tab: Option<Pane>,
}

impl PaneHost<'_, '_> {
    fn show_pane(&mut self, ui: &mut Ui, pane: Pane) {
        ui.painter().rect_filled(ui.max_rect(), 0, theme::colors().panel);
        if ui.rect_contains_pointer(ui.max_rect()) {
            self.hovered = Some(pane);
        }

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
    }

    /// One pane in all of the room, with the workspace's tabs above it, or below it if it is the viewport.
    fn show_maximised(&mut self, ui: &mut Ui, pane: Pane) {
        let bar = if pane == Pane::Viewport {
            Panel::bottom("tabs below")
        } else {
            Panel::top("tabs above")
        };
        let bar = bar
            .exact_size(TAB_BAR_HEIGHT)
            .resizable(false)
            .show_separator_line(false);
        bar.frame(Frame::new().fill(theme::colors().deep)).show(ui, |ui| {
            let mut row = widgets::strip(ui, ui.max_rect());
            for &tab in self.context.workspace.tabs() {
                let color = if tab == pane {
                    theme::colors().bright
                } else {
                    theme::colors().faint
                };
                let title = self.title(tab, RichText::new(tab.title()).color(color));
                if row.add(Button::new(title).frame_when_inactive(tab == pane)).clicked() {
                    self.clicked_tab = Some(tab);
                }
            }
            widgets::from_right(&mut row, |ui| {
                if widgets::icon_button(ui, icons::ARROWS_IN_SIMPLE, "Show the viewport and the tabs").clicked() {
                    self.maximised = None;
                }
            });
        });
        CentralPanel::no_frame().show(ui, |ui| self.show_pane(ui, pane));
    }

    /// A tab's title, which is `plain` unless it has problems to count.
    fn title(&self, pane: Pane, plain: RichText) -> RichText {
        match (pane, self.context.project.problems().len()) {
            (Pane::Problems, count @ 1..) => {
                RichText::new(format!("Problems ({count})")).color(theme::colors().problem)
            }
            _ => plain,
        }
    }
}

impl Behavior<Pane> for PaneHost<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        self.show_pane(ui, *pane);
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        self.title(*pane, RichText::new(pane.title())).into()
    }

    fn top_bar_right_ui(&mut self, tiles: &Tiles<Pane>, ui: &mut Ui, _: TileId, tabs: &Tabs, _: &mut f32) {
        ui.add_space(theme::GAP);
        if widgets::icon_button(ui, icons::ARROWS_OUT_SIMPLE, "Maximise this tab").clicked() {
            self.maximised = tabs.active.and_then(|tab| tiles.get_pane(&tab)).copied();
        }
        if widgets::icon_button(ui, icons::CARET_DOWN, "Fold the tabs away").clicked() {
            self.maximised = Some(Pane::Viewport);
        }
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        TAB_BAR_HEIGHT
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        2.0 * theme::GAP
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
