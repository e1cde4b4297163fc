//! The node editor: a character's state machines, and the blend tree inside each state.

mod arrange;
mod arrow;
mod canvas;
mod machine;
mod parameters;
mod tree;
mod wiring;

use eframe::egui::{Panel, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::animation::{Animator, Graph};
use machine::MachineView;
use tree::TreeView;

use super::add;
use super::clips::ClipList;
use crate::document::ItemKind;
use crate::ui::PanelContext;
use crate::ui::{Action, theme, widgets};

#[derive(Default)]
pub struct GraphPane {
    /// The graph, the layer or the state whose inside is shown.
    pub open: ParamPath,
    /// The selection that it last followed.
    followed: ParamPath,
    /// What the two views are of.
    viewed: ParamPath,
    machine: MachineView,
    tree: TreeView,
    clips: Option<ClipList>,
}

/// The graph that is being edited.
pub struct Subject<'a> {
    pub character: &'a str,
    pub path: ParamPath,
    pub graph: &'a Graph,
    /// How it is playing, unless it has never worked.
    pub animator: Option<&'a Animator>,
}

impl<'a> Subject<'a> {
    /// That of the character that was selected last, or else of the first.
    pub fn of(context: &PanelContext<'a>) -> Option<Self> {
        let characters = &context.project.scene().characters;
        let (character, authored) = characters.at(context
            .selection
            .character()
            .and_then(|name| characters.position(name))
            .unwrap_or(0))?;
        let animator = context
            .frame()
            .characters()
            .find(|it| it.name == character)
            .map(|it| it.animator);
        Some(Self {
            character,
            path: ParamPath::new(["characters", character, "graph"]),
            graph: &authored.graph,
            animator,
        })
    }

    /// A path in the scene, as one in the graph.
    pub fn within<'p>(&self, path: &'p ParamPath) -> &'p [String] {
        path.strip_prefix(&self.path[..]).unwrap_or_default()
    }
}

pub const NO_CHARACTER: &str = "There is no character here. Drop a .glb or .gltf file on a scene to add one.";

impl GraphPane {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let Some(subject) = &Subject::of(context) else {
            return widgets::hint(ui, NO_CHARACTER);
        };
        self.follow(context, subject);
        let side = Panel::left("parameters")
            .default_size(220.0)
            .size_range(180.0..=400.0)
            .frame(theme::panel());
        side.show(ui, |ui| self.side(ui, context, subject));
        let tree = subject
            .graph
            .state(subject.within(&self.open))
            .filter(|state| state.states.is_empty());
        let (open, list) = (
            self.open.clone(),
            self.open.child(if tree.is_some() { "nodes" } else { "states" }),
        );
        if self.toolbar(ui, context, subject, &list) || self.viewed != open {
            (self.viewed, self.machine, self.tree) = (open.clone(), MachineView::default(), TreeView::default());
        }
        match (tree, subject.graph.scope_at(subject.within(&open))) {
            (Some(state), _) => self.tree.show(ui, context, subject, &open, state),
            (_, Some(scope)) => self
                .machine
                .show(ui, context, subject, &open, scope)
                .into_iter()
                .for_each(|state| self.open = state),
            _ => {}
        }
    }

    /// Opens the canvas that a new selection is on.
    fn follow(&mut self, context: &PanelContext, subject: &Subject) {
        let (selection, exists) = (context.selection.primary(), |path: &ParamPath| {
            path.starts_with(&subject.path) && context.project.value(path).is_some()
        });
        if self.followed != *selection {
            self.followed = selection.clone();
            match ItemKind::at(selection) {
                // The open state has been renamed.
                ItemKind::State if !exists(&self.open) && self.open.parent() == selection.parent() => {
                    self.open = selection.clone()
                }
                ItemKind::State if self.open == *selection => {}
                ItemKind::State | ItemKind::Node | ItemKind::Transition | ItemKind::Comment => {
                    self.open = selection.parent().parent()
                }
                ItemKind::Graph | ItemKind::GraphLayer => self.open = selection.clone(),
                _ => {}
            }
        }
        while !exists(&self.open) {
            self.open = if self.open.len() > subject.path.len() {
                self.open.parent().parent()
            } else {
                subject.path.clone()
            };
        }
    }

    fn side(&mut self, ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
        let (_, rect) = ui.allocate_space(eframe::egui::vec2(ui.available_width(), theme::ROW));
        let bar = &mut widgets::strip(ui, rect);
        for (glyph, label, clips) in [
            (icons::SLIDERS_HORIZONTAL, "Parameters", false),
            (icons::FILM_STRIP, "Drag in", true),
        ] {
            if widgets::toggle(bar, glyph, label, self.clips.is_some() == clips).clicked() {
                self.clips = clips.then(ClipList::default);
            }
        }
        match &mut self.clips {
            Some(list) => _ = list.show(ui, context, subject, None),
            None => {
                widgets::from_right(bar, |ui| add::button(ui, context, &subject.path.child("parameters")));
                parameters::show(ui, context, subject);
            }
        }
    }

    /// Returns whether to fit the view again.
    fn toolbar(&mut self, ui: &mut Ui, context: &mut PanelContext, subject: &Subject, list: &ParamPath) -> bool {
        widgets::toolbar(ui, |ui| {
            widgets::from_right(ui, |ui| {
                let help = "Drag from a dot or a socket to connect, and drag an end of a selected arrow to reconnect it. Drag on the canvas to select several. Scroll, or drag with the middle button, to pan. Right-click to add.";
                ui.label(theme::icon(icons::QUESTION).color(theme::colors().faint))
                    .on_hover_text(help);
                let refit = widgets::icon_button(ui, icons::CORNERS_OUT, "Fit the graph").clicked();
                if widgets::icon_button(ui, icons::TREE_STRUCTURE, "Arrange").clicked() {
                    context.request(Action::Change(arrange::arrangement(subject, &self.open)));
                    (self.machine, self.tree) = (MachineView::refitting(), TreeView::refitting());
                }
                let button = widgets::button(ui, icons::PLUS, &format!("New {}", ItemKind::listed_in(list).noun()));
                widgets::menu(&button, |ui| add::menu(ui, context, list, None));
                self.breadcrumbs(
                    &mut widgets::strip(ui, ui.available_rect_before_wrap()),
                    context,
                    subject,
                );
                refit
            })
        })
    }

    fn breadcrumbs(&mut self, ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
        widgets::menu(&widgets::icon_button(ui, icons::STACK, "Layers of the graph"), |ui| {
            let layers = subject
                .graph
                .layers
                .names()
                .map(|name| (name, subject.path.join(["layers", name])));
            for (name, path) in [("Base layer", subject.path.clone())].into_iter().chain(layers) {
                if ui.button(name).clicked() {
                    self.open = path.clone();
                    context.select(path);
                    ui.close();
                }
            }
            ui.separator();
            add::menu(ui, context, &subject.path.child("layers"), None);
        });
        for length in (subject.path.len()..=self.open.len()).step_by(2) {
            let path = ParamPath::new(&self.open[..length.min(self.open.len())]);
            let label = if path == subject.path {
                format!("States of {}", subject.character)
            } else {
                path.name().to_owned()
            };
            if path != subject.path {
                ui.label(theme::icon(icons::CARET_RIGHT).color(theme::colors().faint).size(11.0));
            }
            let text = if path == self.open {
                theme::strong(&label)
            } else {
                label.as_str().into()
            };
            if ui
                .add(eframe::egui::Button::new(text).frame_when_inactive(false))
                .clicked()
            {
                return self.open = path;
            }
        }
    }
}
