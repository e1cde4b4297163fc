//! The node editor: a character's state machine, and the blend tree inside each state.

mod machine;
mod parameters;
mod tree;
mod wiring;

use eframe::egui::{self, Panel, Pos2, Rect, Response, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::animation::{Animator, Condition, Graph};
use machine::MachineView;
use tree::TreeView;

use super::{Desk, add};
use crate::project::Thing;
use crate::{theme, widgets};

const ZOOM: std::ops::RangeInclusive<f32> = 0.15..=1.0;

#[derive(Default)]
pub struct GraphPane {
    character: String,
    /// The state whose blend tree is open.
    open: Option<String>,
    /// The selection that the two above last followed.
    followed: ParamPath,
    /// The graph or the state that the views below are of.
    viewed: ParamPath,
    machine: MachineView,
    tree: TreeView,
}

/// The graph that is being edited.
struct Subject<'a> {
    character: &'a str,
    path: ParamPath,
    graph: &'a Graph,
    /// How it is playing, unless it has never worked.
    animator: Option<&'a Animator>,
}

impl GraphPane {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        self.follow(desk);
        let characters = &desk.project.scene().characters;
        let Some((character, authored)) = characters.at(characters.position(&self.character).unwrap_or(0)) else {
            return widgets::hint(ui, "There is no character here. Drop a .glb or .gltf file on a scene to add one.");
        };
        let animator = desk.frame().characters().find(|it| it.name == character).map(|it| it.animator);
        let subject = Subject {
            character,
            path: ParamPath::new(["characters", character, "graph"]),
            graph: &authored.graph,
            animator,
        };
        // The open state may have been renamed, and then it is the selected one.
        if self.open.as_ref().is_some_and(|open| subject.graph.states.get(open).is_none()) {
            self.open = desk.selected(Thing::State).map(str::to_owned);
        }
        let side = Panel::left("parameters").default_size(240.0).size_range(180.0..=400.0).frame(theme::panel());
        side.show(ui, |ui| parameters::show(ui, desk, &subject));
        let refit = self.toolbar(ui, desk, &subject);
        let open = self
            .open
            .as_ref()
            .and_then(|name| Some((subject.path.join(["states", name]), subject.graph.states.get(name)?)));
        let viewed = open.as_ref().map_or(&subject.path, |(path, _)| path);
        if refit || self.viewed != *viewed {
            (self.viewed, self.machine, self.tree) = (viewed.clone(), MachineView::default(), TreeView::default());
        }
        match open {
            Some((path, state)) => self.tree.show(ui, desk, &subject, &path, state),
            None => self.open = self.machine.show(ui, desk, &subject),
        }
    }

    fn follow(&mut self, desk: &Desk) {
        if self.followed == *desk.selection {
            return;
        }
        self.followed = desk.selection.clone();
        let Some(character) = desk.selected(Thing::Character) else { return };
        let state = desk.selected(Thing::State).map(str::to_owned);
        match Thing::at(desk.selection) {
            Thing::Node => self.open = state,
            Thing::State | Thing::Parameter | Thing::Character if self.character == character => {}
            _ => self.open = None,
        }
        character.clone_into(&mut self.character);
    }

    /// Returns whether to fit the view again.
    fn toolbar(&mut self, ui: &mut Ui, desk: &mut Desk, subject: &Subject) -> bool {
        widgets::toolbar(ui, |ui| {
            if widgets::button(ui, icons::FLOW_ARROW, &format!("States of {}", subject.character)).clicked() {
                self.open = None;
            }
            let mut list = subject.path.child("states");
            if let Some(state) = &self.open {
                ui.label(theme::icon(icons::CARET_RIGHT).color(theme::FAINT));
                ui.label(theme::strong(state));
                list = list.join([state, "nodes"]);
            }
            widgets::from_right(ui, |ui| {
                let help = match self.open {
                    Some(_) => {
                        "Drag from socket to socket to wire. Select a wire and press Delete to unplug it. Scroll, or drag with the middle button, to pan."
                    }
                    None => {
                        "Drag from a state's handle to another state for a transition. Double-click a state to open its blend tree."
                    }
                };
                ui.label(theme::icon(icons::QUESTION).color(theme::FAINT)).on_hover_text(help);
                let refit = widgets::icon_button(ui, icons::CORNERS_OUT, "Fit the graph").clicked();
                let button = widgets::button(ui, icons::PLUS, &format!("New {}", Thing::listed_in(&list).noun()));
                widgets::menu(&button, |ui| add::menu(ui, desk, &list, None));
                refit
            })
        })
    }
}

/// A condition in words.
pub fn describe(condition: &Condition) -> String {
    match condition {
        Condition::Above { parameter, value } => format!("{parameter} > {value}"),
        Condition::Below { parameter, value } => format!("{parameter} < {value}"),
        Condition::On { parameter } => format!("{parameter} is on"),
        Condition::Off { parameter } => format!("{parameter} is off"),
        Condition::Fired { parameter } => format!("{parameter} is fired"),
        other => format!("{other:?}"),
    }
}

/// The menu of a right click on a canvas, which adds an entry where the click was.
fn canvas_menu(canvas: &Response, desk: &mut Desk, list: &ParamPath, origin: egui::Vec2) {
    if let Some(pointer) = canvas.interact_pointer_pos().filter(|_| canvas.secondary_clicked()) {
        canvas.ctx.data_mut(|data| data.insert_temp(canvas.id, (pointer - origin).round()));
    }
    let clicked = canvas.ctx.data(|data| data.get_temp::<Pos2>(canvas.id)).map(Into::into);
    canvas.context_menu(|ui| {
        egui::ScrollArea::vertical().max_height(420.0).show(ui, |ui| add::menu(ui, desk, list, clicked));
    });
}

/// Keeps the entries of a canvas in view: all of them at first, and again whenever one is added out of sight.
#[derive(Default)]
struct Framing {
    entries: Option<usize>,
}

impl Framing {
    fn apply(&mut self, view: &mut Rect, entries: impl Iterator<Item = Rect>) {
        let (count, all) = entries.fold((0, Rect::NOTHING), |(count, all), rect| (count + 1, all.union(rect)));
        let all = if count == 0 { Rect::from_center_size(Pos2::ZERO, egui::Vec2::splat(100.0)) } else { all };
        if self.entries.replace(count).is_none_or(|before| count > before && !view.contains_rect(all)) {
            *view = all.expand(theme::ROW);
        }
    }
}
