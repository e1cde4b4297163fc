//! The graph editor: a character's state machines, and the blend tree inside each state.
//!
//! This file has the pane's side panel and toolbar, and chooses what the canvas shows.

mod auto_fit;
mod auto_layout;
mod blend_tree;
mod canvas;
mod diagram;
mod fold_menu;
mod lens;
mod parameters;
mod search;
mod state_machine;
mod subject;

use auto_fit::AutoFit;
use blend_tree::{OpenTree, TreeView};
use eframe::egui::{Button, Panel, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use search::{SearchEvent, StateSearch};
use state_machine::{MachineView, OpenMachine, Reveal};
pub use subject::{NO_CHARACTER, Subject};

use super::add;
use super::clips::ClipList;
use crate::document::ItemKind;
use crate::ui::{Action, PanelContext, UiCommand, theme, widgets};

const HELP: &str = "Drag from a dot or a socket to connect, and drag an end of a selected arrow to reconnect it. \
    Drag on the canvas to select several items. Scroll, or drag with the middle button, to pan, and hold Ctrl and \
    scroll to zoom. Right-click to add.";

/// The room that the toolbar needs, after its icons, to label Follow too.
const MIN_WIDTH_FOR_LABELS: f32 = 450.0;

/// The Graph tab.
#[derive(Default)]
pub struct GraphPane {
    /// The graph, the layer or the state whose contents are on the canvas.
    open: ParamPath,
    /// How many states the machine around the open state had in the last frame. A rename leaves that as it is.
    sibling_count: usize,
    /// The selection in the last frame. The canvas follows the selection only when that changes.
    last_selection: ParamPath,
    /// The path that the two views have been panned and zoomed for.
    viewed: ParamPath,
    machine_view: MachineView,
    tree_view: TreeView,
    side_tab: SideTab,
    /// Whether the side panel is put away, to give the canvas its room.
    is_side_panel_hidden: bool,
    /// The search, while its bar is open.
    search: Option<StateSearch>,
    /// Whether the canvas keeps the active state in view.
    is_following: bool,
    /// The active state that was last brought into view. The designer can look elsewhere until it changes.
    followed: Option<ParamPath>,
}

/// What the panel to the left of the canvas shows.
#[derive(Default)]
enum SideTab {
    #[default]
    Parameters,
    /// The character's clips, to drag onto the canvas.
    Clips(ClipList),
}

impl GraphPane {
    /// The path of the graph, the layer or the state whose contents are on the canvas.
    pub fn open_path(&self) -> &ParamPath {
        &self.open
    }

    /// Takes over a command that frames, and fits the graph instead. Returns whether it is such a command.
    pub fn take_command(&mut self, command: &UiCommand) -> bool {
        let is_framing = matches!(command, UiCommand::FrameSelection | UiCommand::FrameScene);
        if is_framing {
            self.fit_view();
        }
        is_framing
    }

    /// A fresh view fits itself to its contents.
    fn fit_view(&mut self) {
        self.machine_view.refit(AutoFit::default());
        self.tree_view = TreeView::default();
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let Some(subject) = &Subject::of(context) else {
            widgets::hint(ui, NO_CHARACTER);
            return;
        };

        // The canvas is a layer of its own, so the pointer is tested against the pane's rectangle alone.
        let pointer = ui.ctx().pointer_latest_pos();
        context.requests.is_pointer_on_graph = pointer.is_some_and(|pointer| ui.max_rect().contains(pointer));

        self.follow_selection(context, subject);
        self.follow_active_state(ui, context, subject);

        if !self.is_side_panel_hidden {
            Panel::left("parameters")
                .default_size(220.0)
                .size_range(180.0..=400.0)
                .frame(theme::panel())
                .show(ui, |ui| self.show_side_panel(ui, context, subject));
        }

        // The toolbar may open something else. The rest of this frame still shows what is open at this point.
        let path = &self.open.clone();
        let tree_state = subject.blend_tree_at(path);
        let item_kind = if tree_state.is_some() {
            ItemKind::Node
        } else {
            ItemKind::State
        };
        let aspect = ui.available_rect_before_wrap().aspect_ratio();
        let fit_clicked = widgets::toolbar(ui, |ui| {
            widgets::from_right(ui, |ui| {
                self.show_toolbar(ui, context, subject, &item_kind.slot_in(path), aspect)
            })
        });
        let search_event = match &mut self.search {
            Some(search) => widgets::toolbar(ui, |ui| search.show(ui, subject, path)),
            None => None,
        };

        if fit_clicked || self.viewed != *path {
            self.viewed = path.clone();
            self.fit_view();
        }

        if let Some(state) = tree_state {
            self.tree_view.show(ui, context, &OpenTree { subject, path, state });
        } else if let Some(scope) = subject.machine_at(path) {
            let machine = OpenMachine { subject, path, scope };
            let matches = self.search.as_ref().map(|search| search.matches(subject));
            if let Some(opened_state) = self
                .machine_view
                .show(ui, context, &machine, &matches.unwrap_or_default())
            {
                self.open = opened_state;
            }
        }

        if let Some(event) = search_event {
            self.act_on_search(context, event);
            ui.ctx().request_repaint();
        }
    }

    fn act_on_search(&mut self, context: &mut PanelContext, event: SearchEvent) {
        match event {
            SearchEvent::Found(states) => {
                self.open = owner_of(&states[0]);
                self.machine_view.reveal(Reveal::Frame(states));
            }
            SearchEvent::SteppedTo(state) => {
                // The state is framed here, so the canvas has no need to follow the selection to it.
                self.open = owner_of(&state);
                self.last_selection = state.clone();
                context.select(state.clone());
                self.machine_view.reveal(Reveal::Frame(vec![state]));
            }
            SearchEvent::Closed => self.search = None,
        }
    }

    /// While Follow is on, opens the machine that the active state is in, and brings the state into view.
    fn follow_active_state(&mut self, ui: &Ui, context: &PanelContext, subject: &Subject) {
        // The canvas holds still under a drag.
        if context.requests.is_pointer_on_graph && ui.input(|input| input.pointer.any_down()) {
            return;
        }

        let active = self.is_following.then(|| subject.active_state(&self.open)).flatten();
        if self.followed != active
            && let Some(state) = &active
        {
            self.open = owner_of(state);
            self.machine_view.reveal(Reveal::Keep(state.clone()));
        }
        self.followed = active;
    }

    /// Opens the canvas that a new selection is on, and leaves a canvas that no longer exists.
    fn follow_selection(&mut self, context: &PanelContext, subject: &Subject) {
        let exists = |path: &ParamPath| path.starts_with(&subject.path) && context.project.value(path).is_some();
        let count_siblings = |path: &ParamPath| {
            let list = context.project.value(&path.parent());
            list.map_or(0, |list| list.names().len())
        };

        let selection = context.selection.primary();
        if self.last_selection != *selection {
            self.last_selection = selection.clone();

            // A selected state stays open if it is open already, also when it has just been renamed.
            let kind = ItemKind::at(selection);
            let is_renamed = !exists(&self.open)
                && self.open.parent() == selection.parent()
                && count_siblings(selection) == self.sibling_count;
            let is_open_state = kind == ItemKind::State && (self.open == *selection || is_renamed);
            let is_on_canvas = matches!(
                kind,
                ItemKind::State | ItemKind::Node | ItemKind::Transition | ItemKind::Comment
            );
            if is_open_state || matches!(kind, ItemKind::Graph | ItemKind::GraphLayer) {
                self.open = selection.clone();
            } else if is_on_canvas {
                self.open = owner_of(selection);

                // What was picked on the canvas is in view already, and must not slide from under the pointer.
                if !context.requests.is_pointer_on_graph {
                    self.machine_view.reveal(Reveal::Keep(selection.clone()));
                }
            }
        }

        // Climb out of whatever has been deleted, or belongs to another character.
        while !exists(&self.open) {
            self.open = if self.open.len() > subject.path.len() {
                owner_of(&self.open)
            } else {
                subject.path.clone()
            };
        }
        self.sibling_count = count_siblings(&self.open);
    }

    fn show_side_panel(&mut self, ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let tab_bar = &mut widgets::strip(ui, rect);

        let shows_parameters = matches!(self.side_tab, SideTab::Parameters);
        if widgets::toggle(tab_bar, icons::SLIDERS_HORIZONTAL, "Parameters", shows_parameters).clicked() {
            self.side_tab = SideTab::Parameters;
        }
        let shows_clips = matches!(self.side_tab, SideTab::Clips(_));
        if widgets::toggle(tab_bar, icons::FILM_STRIP, "Drag in", shows_clips).clicked() {
            self.side_tab = SideTab::Clips(ClipList::default());
        }

        match &mut self.side_tab {
            SideTab::Parameters => {
                let list = ItemKind::Parameter.slot_in(&subject.path);
                widgets::from_right(tab_bar, |ui| add::button(ui, context, &list));
                parameters::show(ui, context, subject);
            }
            SideTab::Clips(clip_list) => {
                // Clips are only dragged from here, so a click on one does nothing.
                clip_list.show(ui, context, subject, None);
            }
        }
    }

    /// Adds the toolbar's controls from right to left. Returns whether the designer asked to fit the view.
    ///
    /// `list` is the list of states or nodes that the New button adds to. `aspect` is the canvas's width over its height.
    fn show_toolbar(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        subject: &Subject,
        list: &ParamPath,
        aspect: f32,
    ) -> bool {
        ui.label(theme::icon(icons::QUESTION).color(theme::colors().faint))
            .on_hover_text(HELP);
        let fit_clicked = widgets::icon_button(ui, icons::CORNERS_OUT, "Fit the graph").clicked();

        if widgets::icon_toggle(ui, icons::MAGNIFYING_GLASS, "Find a state", self.search.is_some()).clicked() {
            self.search = self.search.is_none().then(StateSearch::default);
        }
        if widgets::icon_button(ui, icons::TREE_STRUCTURE, "Arrange").clicked() {
            context.request(Action::Change(auto_layout::arrange(subject, &self.open, aspect)));
            self.machine_view.refit(AutoFit::after_edit());
            self.tree_view = TreeView::fitting_after_edit();
        }

        // In a narrow pane, Follow leaves its label's room to the breadcrumbs.
        let follow = if ui.available_width() < MIN_WIDTH_FOR_LABELS {
            widgets::icon_toggle(ui, icons::CROSSHAIR, "Follow", self.is_following)
        } else {
            widgets::toggle(ui, icons::CROSSHAIR, "Follow", self.is_following)
        };
        self.is_following ^= follow
            .on_hover_text("Keep the state that is playing in view.")
            .clicked();

        let new_label = format!("New {}", ItemKind::listed_in(list).noun());
        let new_button = widgets::button(ui, icons::PLUS, &new_label);
        widgets::menu(&new_button, |ui| add::menu(ui, context, list, None));

        // The room that is left is filled from the left.
        let left_part = &mut widgets::strip(ui, ui.available_rect_before_wrap());
        let shows_side_panel = !self.is_side_panel_hidden;
        let side_toggle = widgets::icon_toggle(left_part, icons::SIDEBAR_SIMPLE, "Side panel", shows_side_panel);
        self.is_side_panel_hidden ^= side_toggle.clicked();
        self.show_layer_menu(left_part, context, subject);
        self.show_breadcrumbs(left_part, subject);

        fit_clicked
    }

    /// The menu that opens one of the graph's layers, or adds a layer.
    fn show_layer_menu(&mut self, ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
        let button = widgets::icon_button(ui, icons::STACK, "Layers of the graph");
        widgets::menu(&button, |ui| {
            let mut layer_item = |name: &str, path: ParamPath| {
                if ui.button(name).clicked() {
                    self.open = path.clone();
                    context.select(path);
                    ui.close();
                }
            };
            layer_item("Base layer", subject.path.clone());
            for name in subject.graph.layers.names() {
                layer_item(name, ItemKind::GraphLayer.path_in(&subject.path, name));
            }

            ui.separator();
            add::menu(ui, context, &ItemKind::GraphLayer.slot_in(&subject.path), None);
        });
    }

    /// A button for the graph, and one for each layer or state on the way down to what is open.
    fn show_breadcrumbs(&mut self, ui: &mut Ui, subject: &Subject) {
        // Each level adds two steps to a path: a list's key and a name.
        for length in (subject.path.len()..=self.open.len()).step_by(2) {
            let path = ParamPath::new(&self.open[..length]);
            let label = if path == subject.path {
                format!("States of {}", subject.character)
            } else {
                ui.label(theme::icon(icons::CARET_RIGHT).color(theme::colors().faint).size(11.0));
                path.name().to_owned()
            };

            let text = if path == self.open {
                theme::strong(&label)
            } else {
                label.as_str().into()
            };
            if ui.add(Button::new(text).frame_when_inactive(false)).clicked() {
                self.open = path;
                return;
            }
        }
    }
}

/// The path of the item that has a named item in one of its lists.
fn owner_of(item: &ParamPath) -> ParamPath {
    item.parent().parent()
}
