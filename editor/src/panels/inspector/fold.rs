//! The headings that fold a group of rows away, and the order that groups come in.

use eframe::egui::{Align2, Label, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Field, Kind, ParamPath};

use super::reveal;
use crate::document::{ItemKind, Project};
use crate::ui::{Action, PanelContext, theme, widgets};

/// The width of the column that a heading's arrow, and each of its marks, is drawn in, in points.
const ICON_COLUMN: f32 = 16.0;

/// The fields of a record that share a heading. Those that have none have an empty name.
pub struct Group<'a> {
    pub name: &'static str,
    pub fields: Vec<&'a Field>,
}

/// Sorts a record's fields into groups. Rows with no heading come first, so that they never seem to be under one.
pub fn groups<'a>(owner: &ParamPath, fields: impl Iterator<Item = &'a Field>) -> Vec<Group<'a>> {
    let mut groups = vec![Group {
        name: "",
        fields: Vec::new(),
    }];
    for field in fields {
        // A struct has a heading of its own, unless it is an item, which is only a button here.
        let is_struct =
            matches!(field.kind, Kind::Record(_)) && ItemKind::at(&owner.child(field.name)) == ItemKind::Field;
        let stands_alone = is_struct && field.group.is_empty();
        match groups.iter_mut().find(|group| group.name == field.group) {
            Some(group) if !stands_alone => group.fields.push(field),
            Some(_) | None => groups.push(Group {
                name: field.group,
                fields: vec![field],
            }),
        }
    }
    groups
}

impl Group<'_> {
    /// Shows the group's heading, if it has one and the search leaves it. Returns whether to show its fields.
    pub fn show_heading(&self, ui: &mut Ui, context: &mut PanelContext, owner: &ParamPath, depth: u8) -> bool {
        let paths: Vec<_> = self.fields.iter().map(|field| owner.child(field.name)).collect();
        if !paths.iter().any(|path| context.view_state.inspector.shows(path)) {
            return false;
        }
        if self.name.is_empty() {
            return true;
        }

        let fold = Fold {
            label: self.name,
            tooltip: "",
            place: &owner.child(self.name),
            paths: &paths,
            depth,
            starts_open: !self.fields.iter().any(|field| field.is_group_folded),
        };
        fold.show(ui, context, |_, _| {})
    }
}

/// A heading that a click folds and unfolds.
pub struct Fold<'a> {
    pub label: &'a str,
    pub tooltip: &'a str,
    /// The path of the struct, or the path that the group would have if it were one.
    pub place: &'a ParamPath,
    /// The parameters under the heading.
    pub paths: &'a [ParamPath],
    pub depth: u8,
    /// Whether it is open until the designer has folded or unfolded it.
    pub starts_open: bool,
}

impl Fold<'_> {
    /// Shows the heading, with `control` in the value column. Returns whether to show the rows under it.
    pub fn show(&self, ui: &mut Ui, context: &mut PanelContext, control: impl FnOnce(&mut Ui, &PanelContext)) -> bool {
        let key = key_of(self.place);
        let mut is_open = context.preferences.folds.get(&key).copied().unwrap_or(self.starts_open);

        // A field that is revealed opens its groups for good. A search opens them only while it lasts.
        let view = &context.view_state.inspector;
        let is_searching = view.is_searching();
        if !is_open && view.sought().is_some_and(|sought| self.holds(sought)) {
            is_open = true;
            context.request(Action::Fold(key.clone(), true));
        }
        is_open |= is_searching;

        ui.add_space(theme::GAP / 2.0);
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        if self.show_bar(ui, rect, is_open).clicked() && !is_searching {
            context.request(Action::Fold(key, !is_open));
        }
        reveal::highlight(ui, context, rect, |revealed| revealed == self.place);

        let control_rect = rect.with_min_x(rect.left() + widgets::label_width(rect.width()));
        control(&mut widgets::strip(ui, control_rect), context);
        if !is_open {
            self.show_marks(ui, context.project, rect);
        }
        is_open
    }

    fn holds(&self, path: &ParamPath) -> bool {
        self.paths.iter().any(|held| path.starts_with(held))
    }

    fn show_bar(&self, ui: &Ui, rect: Rect, is_open: bool) -> Response {
        let (verb, arrow) = if is_open {
            ("Fold", icons::CARET_DOWN)
        } else {
            ("Unfold", icons::CARET_RIGHT)
        };
        let response = ui.interact(rect, ui.id().with((self.place, "fold")), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{verb} group {}", self.label)));

        // Only the outermost headings are bands.
        let colors = theme::colors();
        let band = rect.shrink2(vec2(0.0, 1.0));
        if response.hovered() {
            ui.painter().rect_filled(band, theme::RADIUS, colors.hover);
        } else if self.depth == 0 {
            ui.painter().rect_filled(band, theme::RADIUS, colors.deep);
        }

        let start = rect.left_center() + vec2(f32::from(self.depth) * theme::INDENT + 2.0, 0.0);
        let painter = ui.painter();
        painter.text(start, Align2::LEFT_CENTER, arrow, theme::icon_font(), colors.faint);
        let label_start = start + vec2(ICON_COLUMN + 2.0, 0.0);
        painter.text(
            label_start,
            Align2::LEFT_CENTER,
            self.label,
            theme::strong_font(),
            colors.bright,
        );

        if self.tooltip.is_empty() {
            response
        } else {
            response.on_hover_text(self.tooltip)
        }
    }

    /// Shows the marks of the rows that are folded away: a problem, a variant's value, and an edit that is not saved.
    fn show_marks(&self, ui: &mut Ui, project: &Project, rect: Rect) {
        let has_problem = project.problems().any(|(path, _)| self.holds(&path));
        let overrides = project.active_variant().map(|variant| project.overrides(variant));
        let mut differences = overrides.into_iter().flatten().flat_map(|each| &each.difference);
        let has_override = differences.any(|difference| self.holds(&difference.path));
        let is_edited = |path: &ParamPath| {
            let saved = project.saved_value(path);
            saved.is_some_and(|saved| Some(saved) != project.value(path))
        };
        let has_edit = !has_override && self.paths.iter().any(is_edited);

        let colors = theme::colors();
        let marks = [
            (
                has_problem,
                theme::icon(icons::WARNING).color(colors.problem),
                "a problem",
            ),
            (
                has_override,
                theme::icon(icons::ARROW_U_UP_LEFT).color(colors.accent),
                "a value of the variant",
            ),
            (
                has_edit,
                theme::strong("•").color(colors.accent),
                "an edit that is not saved",
            ),
        ];
        widgets::from_right(
            &mut widgets::strip(ui, rect.shrink2(vec2(theme::GAP * 2.0, 0.0))),
            |ui| {
                for (_, mark, what) in marks.into_iter().filter(|(is_shown, ..)| *is_shown) {
                    let description = format!("{} holds {what}", self.label);
                    widgets::named(ui.add(Label::new(mark).selectable(false)), &description).on_hover_text(description);
                }
            },
        );
    }
}

/// What the preferences call a fold. It is the same for every item of a kind.
pub fn key_of(place: &ParamPath) -> String {
    let item = ItemKind::around(place);
    format!("{}/{}", ItemKind::at(&item).noun(), place[item.len()..].join("/"))
}
