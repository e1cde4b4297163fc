//! The tree of everything in the open preset.

use std::collections::BTreeSet;
use std::sync::Arc;

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{Align2, Label, Rect, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{ParamPath, Value};

use crate::document::ItemKind;
use crate::panels::{add, icon, title};
use crate::ui::{Action, Pane, PanelContext, UiCommand, theme, widgets};

const MOST_SHOWN: usize = 40;

#[derive(Default)]
pub struct Outliner {
    /// The branches that are not as they start: graphs, ragdolls and long lists start closed.
    toggled: BTreeSet<ParamPath>,
    search: String,
    /// With the revision of the project that they were gathered from. A long list is too slow to gather each frame.
    lines: Option<(u64, Arc<[Line]>)>,
    /// The selection that was last brought into view.
    shown: ParamPath,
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
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let has_moved =
            std::mem::replace(&mut self.shown, context.selection.primary().clone()) != *context.selection.primary();
        if widgets::search(ui, "Search the scene", &mut self.search).changed() || has_moved {
            self.lines = None;
        }
        let mut lines = self.lines(context);
        // What is selected elsewhere is uncovered, unless it is in a graph or a ragdoll, which have pictures.
        let hides = |line: &&Line| {
            line.open == Some(false)
                && ItemKind::at(&line.path) == ItemKind::Field
                && context.selection.primary().starts_with(&line.path)
        };
        if let Some(closed) = lines.iter().find(hides).filter(|_| has_moved).map(|it| it.path.clone()) {
            self.toggle(&closed);
            lines = self.lines(context);
        }
        if lines.is_empty() {
            return widgets::hint(ui, "Nothing matches.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical()
            .auto_shrink(false)
            .show_rows(ui, theme::ROW, lines.len(), |ui, range| {
                if let Some(place) = has_moved
                    .then(|| lines.iter().position(|it| it.path == *context.selection.primary()))
                    .flatten()
                {
                    let corner = ui.max_rect().min + vec2(0.0, (place as f32 - range.start as f32) * theme::ROW);
                    ui.scroll_to_rect_animation(
                        Rect::from_min_size(corner, vec2(1.0, theme::ROW)),
                        None,
                        ScrollAnimation::none(),
                    );
                }
                lines[range]
                    .iter()
                    .for_each(|line| _ = ui.push_id(&line.path, |ui| self.line(ui, context, line, &lines)));
            });
    }

    fn lines(&mut self, context: &PanelContext) -> Arc<[Line]> {
        if let Some((_, lines)) = self
            .lines
            .as_ref()
            .filter(|(revision, _)| *revision == context.project.revision())
        {
            return lines.clone();
        }
        let (root, mut lines) = (context.project.root(), Vec::new());
        context
            .project
            .value(root)
            .into_iter()
            .for_each(|value| self.gather(root.clone(), value, None, &mut lines));
        if !self.search.is_empty() {
            lines.retain(|it| {
                ItemKind::at(&it.path) != ItemKind::Field && widgets::matches(&title(&it.path), &self.search)
            });
            lines.iter_mut().for_each(|it| (it.depth, it.open) = (0, None));
        }
        self.lines.insert((context.project.revision(), lines.into())).1.clone()
    }

    fn toggle(&mut self, path: &ParamPath) {
        _ = self.toggled.remove(path) || self.toggled.insert(path.clone());
        self.lines = None;
    }

    /// The root has no depth: what it holds is listed level with it.
    fn gather(&self, path: ParamPath, value: &Value, depth: Option<u8>, lines: &mut Vec<Line>) {
        let item_kind = ItemKind::at(&path);
        // An effect holds only emitters, and a ragdoll only limbs, so they stand directly under it.
        let only = if item_kind == ItemKind::Effect {
            "emitters"
        } else {
            "limbs"
        };
        let (holder, value) = match value
            .child(only)
            .filter(|_| matches!(item_kind, ItemKind::Effect | ItemKind::Ragdoll))
        {
            Some(entries) => (path.child(only), entries),
            None => (path.clone(), value),
        };
        let children: Vec<_> = match value {
            Value::Named(entries) => entries
                .iter()
                .map(|(name, child)| (holder.child(name), child))
                .collect(),
            Value::Record(fields) if matches!(item_kind, ItemKind::Scene | ItemKind::Character | ItemKind::Graph) => {
                let is_branch = |(path, child): &(ParamPath, &Value)| {
                    (matches!(child, Value::Named(_)) || ItemKind::at(path) != ItemKind::Field)
                        && path.name() != "comments"
                };
                fields
                    .iter()
                    .map(|(name, child)| (holder.child(name), child))
                    .filter(is_branch)
                    .collect()
            }
            _ => Vec::new(),
        };
        let starts_closed = matches!(item_kind, ItemKind::Graph | ItemKind::Ragdoll) || children.len() > MOST_SHOWN;
        let open = depth.is_none() || !self.search.is_empty() || starts_closed == self.toggled.contains(&path);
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

    fn line(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        Line {
            path,
            depth,
            open,
            list,
        }: &Line,
        lines: &[Line],
    ) {
        let (item_kind, title, selected) = (ItemKind::at(path), title(path), context.selection.contains(path));
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::SelectableLabel, true, selected, format!("Outline {title}"))
        });
        if selected || response.hovered() {
            ui.painter().rect_filled(
                rect,
                theme::RADIUS,
                if selected {
                    theme::colors().accent_fill
                } else {
                    theme::colors().field
                },
            );
        }
        let mut row = widgets::strip(ui, rect.with_min_x(rect.left() + f32::from(*depth) * theme::INDENT));
        let (caret, twist) = row.allocate_exact_size(
            vec2(theme::INDENT, theme::ROW),
            open.map_or(Sense::hover(), |_| Sense::click()),
        );
        if let Some(open) = open {
            let glyph = if *open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
            let font = eframe::egui::FontId {
                size: 10.0,
                ..theme::icon_font()
            };
            ui.painter().text(
                caret.center(),
                Align2::CENTER_CENTER,
                glyph,
                font,
                theme::colors().faint,
            );
        }
        let color = match item_kind {
            _ if context.project.has_problem(path) => theme::colors().problem,
            _ if selected => theme::colors().bright,
            ItemKind::Field => theme::colors().faint,
            _ => theme::colors().text,
        };
        let mut text = RichText::new(&title).color(color);
        match item_kind {
            ItemKind::Field => text = text.font(theme::strong_font()),
            _ => {
                _ = row.label(theme::icon(icon(item_kind)).color(if selected {
                    theme::colors().bright
                } else {
                    theme::colors().faint
                }))
            }
        }
        row.add(Label::new(text).truncate());
        if let Some(list) = list {
            add::button(
                &mut widgets::strip(ui, rect.with_min_x(rect.right() - theme::ROW)),
                context,
                list,
            );
        }
        if twist.clicked() || item_kind == ItemKind::Field && response.clicked() {
            self.toggle(path);
        } else if response.clicked() && ui.input(|input| input.modifiers.shift) {
            let [one, other] =
                [context.selection.primary(), path].map(|end| lines.iter().position(|it| it.path == *end));
            let between = one
                .zip(other)
                .map_or(&[][..], |(one, other)| &lines[one.min(other)..=one.max(other)]);
            let others = between
                .iter()
                .map(|it| &it.path)
                .filter(|it| *it != context.selection.primary() && it.parent() == path.parent());
            context.request(Action::Select(
                std::iter::once(context.selection.primary())
                    .chain(others)
                    .cloned()
                    .collect(),
            ));
        } else if item_kind != ItemKind::Field && (response.clicked() || response.secondary_clicked() && !selected) {
            context.click(ui.ctx(), path.clone());
            context.requests.actions.extend(
                response
                    .double_clicked()
                    .then_some(Action::Command(UiCommand::FrameSelection)),
            );
            if ItemKind::Graph.name_in(path).is_some() {
                context.request(Action::Reveal(if item_kind == ItemKind::Clip {
                    Pane::Clips
                } else {
                    Pane::Graph
                }));
            } else if item_kind == ItemKind::Emitter {
                context.request(Action::Reveal(Pane::Particles));
            } else if matches!(item_kind, ItemKind::Take | ItemKind::Target) {
                context.request(Action::Reveal(if item_kind == ItemKind::Take {
                    Pane::Take
                } else {
                    Pane::Metrics
                }));
            }
        }
        if context.project.can_remove(path) {
            response.context_menu(|ui| {
                let chosen = [UiCommand::Rename, UiCommand::Duplicate, UiCommand::Delete]
                    .into_iter()
                    .filter(|order| ui.button(order.label()).clicked());
                chosen.for_each(|order| context.command(order));
            });
        }
    }
}
