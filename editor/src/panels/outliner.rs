//! The tree of everything in the open preset.

use std::collections::BTreeSet;

use eframe::egui::{Align2, Label, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{ParamPath, Value};

use super::{Desk, add, icon, title};
use crate::app::{Action, Order, Pane};
use crate::project::Thing;
use crate::{theme, widgets};

const MOST_SHOWN: usize = 16;

#[derive(Default)]
pub struct Outliner {
    /// The branches that are not as they start: graphs, ragdolls and long lists start closed.
    toggled: BTreeSet<ParamPath>,
}

struct Line {
    path: ParamPath,
    depth: u8,
    /// For a branch.
    open: Option<bool>,
    /// The list that its plus button adds to.
    list: Option<ParamPath>,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (root, mut lines) = (desk.project.root(), Vec::new());
        if let Some(value) = desk.project.value(root) {
            self.gather(root.clone(), value, None, &mut lines);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, theme::ROW, lines.len(), |ui, range| {
            lines[range].iter().for_each(|line| _ = ui.push_id(&line.path, |ui| self.line(ui, desk, line)));
        });
    }

    /// The root has no depth: what it holds is listed level with it.
    fn gather(&self, path: ParamPath, value: &Value, depth: Option<u8>, lines: &mut Vec<Line>) {
        let thing = Thing::at(&path);
        // An effect holds only emitters, and a ragdoll only limbs, so they stand directly under it.
        let only = if thing == Thing::Effect { "emitters" } else { "limbs" };
        let (holder, value) = match value.child(only).filter(|_| matches!(thing, Thing::Effect | Thing::Ragdoll)) {
            Some(entries) => (path.child(only), entries),
            None => (path.clone(), value),
        };
        let children: Vec<_> = match value {
            Value::Named(entries) => entries.iter().map(|(name, child)| (holder.child(name), child)).collect(),
            Value::Record(fields) if matches!(thing, Thing::Scene | Thing::Character | Thing::Graph) => {
                let is_branch = |(path, child): &(ParamPath, &Value)| {
                    (matches!(child, Value::Named(_)) || Thing::at(path) != Thing::Part) && path.name() != "comments"
                };
                fields.iter().map(|(name, child)| (holder.child(name), child)).filter(is_branch).collect()
            }
            _ => Vec::new(),
        };
        let starts_closed = matches!(thing, Thing::Graph | Thing::Ragdoll) || children.len() > MOST_SHOWN;
        let open = depth.is_none() || starts_closed == self.toggled.contains(&path);
        let list = matches!(value, Value::Named(_)).then_some(holder);
        lines.push(Line {
            path,
            depth: depth.unwrap_or(0),
            open: (depth.is_some() && !children.is_empty()).then_some(open),
            list,
        });
        for (path, child) in children.into_iter().filter(|_| open) {
            self.gather(path, child, Some(depth.map_or(0, |depth| depth + 1)), lines);
        }
    }

    fn line(&mut self, ui: &mut Ui, desk: &mut Desk, Line { path, depth, open, list }: &Line) {
        let (thing, title, selected) = (Thing::at(path), title(path), desk.is_selected(path));
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::SelectableLabel, true, selected, format!("Outline {title}"))
        });
        if selected || response.hovered() {
            ui.painter().rect_filled(rect, theme::RADIUS, if selected { theme::ACCENT_FILL } else { theme::FIELD });
        }
        let mut row = widgets::strip(ui, rect.with_min_x(rect.left() + f32::from(*depth) * theme::INDENT));
        let (caret, twist) =
            row.allocate_exact_size(vec2(theme::INDENT, theme::ROW), open.map_or(Sense::hover(), |_| Sense::click()));
        if let Some(open) = open {
            let glyph = if *open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
            let font = eframe::egui::FontId { size: 10.0, ..theme::icon_font() };
            ui.painter().text(caret.center(), Align2::CENTER_CENTER, glyph, font, theme::FAINT);
        }
        let color = match thing {
            _ if desk.project.has_problem(path) => theme::PROBLEM,
            _ if selected => theme::BRIGHT,
            Thing::Part => theme::FAINT,
            _ => theme::TEXT,
        };
        let mut text = RichText::new(&title).color(color);
        match thing {
            Thing::Part => text = text.font(theme::strong_font()),
            _ => _ = row.label(theme::icon(icon(thing)).color(if selected { theme::BRIGHT } else { theme::FAINT })),
        }
        row.add(Label::new(text).truncate());
        if let Some(list) = list {
            add::button(&mut widgets::strip(ui, rect.with_min_x(rect.right() - theme::ROW)), desk, list);
        }
        if twist.clicked() || thing == Thing::Part && response.clicked() {
            _ = self.toggled.remove(path) || self.toggled.insert(path.clone());
        } else if thing != Thing::Part && (response.clicked() || response.secondary_clicked()) {
            desk.select(path.clone());
            if Thing::Graph.name_in(path).is_some() {
                desk.actions.push(Action::Reveal(if thing == Thing::Clip { Pane::Clips } else { Pane::Graph }));
            } else if thing == Thing::Emitter {
                desk.actions.push(Action::Reveal(Pane::Particles));
            } else if matches!(thing, Thing::Take | Thing::Target) {
                desk.actions.push(Action::Reveal(if thing == Thing::Take { Pane::Take } else { Pane::Metrics }));
            }
        }
        if desk.project.can_remove(path) {
            response.context_menu(|ui| {
                let chosen =
                    [Order::Duplicate, Order::Delete].into_iter().filter(|order| ui.button(order.label()).clicked());
                chosen.for_each(|order| desk.order(order));
            });
        }
    }
}
