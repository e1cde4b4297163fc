//! Humanoid roles, shown on a stick figure. A click on a part chooses it, and a list below corrects its bone.

use eframe::egui::{Align2, Label, Pos2, Rect, Sense, TextStyle, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use feelwright_params::{Named, Param, ParamPath};
use feelwright_runtime::animation::{BodyPart, ClipFile, Graph, Humanoid, Rig};

use super::wide_button;
use crate::document::{Edit, ItemKind, key};
use crate::ui::widgets::Row;
use crate::ui::{PanelContext, theme, widgets};
use crate::util::text::sentence;

/// The size of a figure, in points.
const FIGURE_SIZE: Vec2 = vec2(130.0, 170.0);

/// The side of the square in which a part's dot can be clicked, in points.
const DOT_SIZE: f32 = 14.0;

/// One skeleton, and the roles of its bones.
struct Figure<'a> {
    /// What the figure is, as in "model".
    noun: &'static str,
    rig: &'a Rig,
    /// The path of the corrections.
    path: ParamPath,
    corrections: Named<String>,
    humanoid: Humanoid,
}

impl<'a> Figure<'a> {
    fn new(context: &PanelContext, noun: &'static str, rig: &'a Rig, path: ParamPath) -> Self {
        let corrections = context
            .project
            .value(&path)
            .and_then(Named::from_value)
            .unwrap_or_default();

        // A correction that cannot be applied is listed among the problems.
        let corrected = rig.humanoid().corrected(rig.skeleton(), &corrections);
        Self {
            noun,
            rig,
            path,
            corrections,
            humanoid: corrected.unwrap_or_else(|_| rig.humanoid().clone()),
        }
    }

    fn bone(&self, part: BodyPart) -> &'a str {
        self.humanoid
            .joint(part)
            .map_or("", |joint| self.rig.skeleton().name(joint))
    }
}

/// Shows the selected character's roles. For a clip file, shows the file's beside them, and how well the two match.
pub fn show(ui: &mut Ui, context: &mut PanelContext) -> Option<()> {
    let project = context.project;
    let path = context.selection.primary();
    let character = ItemKind::Character.name_in(path)?;
    let graph = ItemKind::Graph.slot_in(&ItemKind::Character.path(character));

    let clip_file = project
        .value(path)
        .and_then(ClipFile::from_value)
        .filter(|_| ItemKind::at(path) == ItemKind::ClipFile);
    let source = clip_file.and_then(|entry| project.loader().model(&entry.file.0).ok());
    let mut figures = Vec::new();
    if let Some(source) = &source {
        figures.push(Figure::new(
            context,
            "file",
            source.rig(),
            path.child(key!(ClipFile.roles)),
        ));
    }
    figures.push(Figure::new(
        context,
        "model",
        project.model(character)?.rig(),
        graph.child(key!(Graph.roles)),
    ));

    widgets::section(ui, "Humanoid roles", |_| {});
    let imported = project
        .clip_library(character)
        .and_then(|library| library.imported.get(path.name()));
    for warning in imported
        .filter(|_| source.is_some())
        .iter()
        .flat_map(|imported| &imported.warnings)
    {
        let text = eframe::egui::RichText::new(sentence(warning)).color(theme::colors().problem);
        ui.add(Label::new(text).wrap());
    }

    let memory = ui.id().with("body part");
    let mut chosen = ui.data(|data| data.get_temp(memory)).unwrap_or(BodyPart::Hips);
    let (_, area) = ui.allocate_space(vec2(ui.available_width(), FIGURE_SIZE.y + theme::ROW));
    for (index, figure) in figures.iter().enumerate() {
        let centre = area.lerp_inside([(index as f32 + 0.5) / figures.len() as f32, 0.0]);
        let rect = Align2::CENTER_TOP.anchor_size(centre, FIGURE_SIZE);
        chosen = show_figure(ui, rect, figure, chosen).unwrap_or(chosen);
    }
    ui.data_mut(|data| data.insert_temp(memory, chosen));

    Row::new("Part", "").readout(ui, &[sentence(chosen.name())]);
    for figure in &figures {
        show_correction(ui, context, figure, chosen);
    }
    Some(())
}

/// Paints a figure, and returns the part that is clicked, if one is.
fn show_figure(ui: &Ui, rect: Rect, figure: &Figure, chosen: BodyPart) -> Option<BodyPart> {
    let colors = theme::colors();
    let painter = ui.painter();
    let at = |part| rect.lerp_inside(place(part).to_vec2());
    for part in BodyPart::ALL {
        if let Some(parent) = part.parent() {
            painter.line_segment([at(parent), at(*part)], (2.0, colors.faint));
        }
    }
    let font = TextStyle::Body.resolve(ui.style());
    painter.text(
        rect.center_bottom(),
        Align2::CENTER_TOP,
        sentence(figure.noun),
        font,
        colors.faint,
    );

    let mut clicked = None;
    for &part in BodyPart::ALL {
        // A part with no bone is hollow.
        let bone = figure.bone(part);
        let fill = if bone.is_empty() { colors.deep } else { colors.series[1] };
        painter.circle(at(part), 4.0, fill, (1.0, colors.text));
        if part == chosen {
            painter.circle_stroke(at(part), 7.0, (2.0, colors.accent));
        }

        let label = format!("{} of the {}", sentence(part.name()), figure.noun);
        let response = ui.interact(
            Rect::from_center_size(at(part), Vec2::splat(DOT_SIZE)),
            ui.id().with(&label),
            Sense::click(),
        );
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        let hint = format!("{label}: {}", if bone.is_empty() { "no bone" } else { bone });
        if response.on_hover_text(hint).clicked() {
            clicked = Some(part);
        }
    }
    clicked
}

/// The list that chooses a part's bone, and a button that goes back to the guess.
fn show_correction(ui: &mut Ui, context: &mut PanelContext, figure: &Figure, part: BodyPart) {
    let path = figure.path.child(part.name());
    let label = format!("Bone in the {}", figure.noun);
    let skeleton = figure.rig.skeleton();
    let bones: Vec<_> = std::iter::once("")
        .chain(skeleton.joints().map(|joint| skeleton.name(joint)))
        .collect();

    let picked = Row::new(&label, "").show(ui, |ui| {
        widgets::choice(ui, &label, figure.bone(part), bones.into_iter())
    });
    if let Some(bone) = picked {
        context.edit(
            format!("Choose the {}", part.name()),
            Edit::set(path.clone(), &bone.to_owned()),
        );
    }

    if figure.corrections.get(part.name()).is_some() {
        let icon = egui_phosphor::regular::ARROW_COUNTER_CLOCKWISE;
        if Row::new("", "").show(ui, |ui| {
            wide_button(ui, icon, &format!("Guess for the {}", figure.noun))
        }) {
            context.edit(format!("Guess the {}", part.name()), Edit::Remove(path));
        }
    }
}

/// Where a part is in the figure's box. The figure faces the viewer, so its left is on the right.
fn place(part: BodyPart) -> Pos2 {
    use BodyPart::*;
    let [x, y] = match part {
        Head => [0.0, 0.05],
        Neck => [0.0, 0.15],
        Chest => [0.0, 0.27],
        Spine => [0.0, 0.38],
        LeftShoulder | RightShoulder => [0.11, 0.2],
        LeftUpperArm | RightUpperArm => [0.23, 0.22],
        LeftForearm | RightForearm => [0.33, 0.36],
        LeftHand | RightHand => [0.42, 0.5],
        LeftThigh | RightThigh => [0.12, 0.55],
        LeftShin | RightShin => [0.14, 0.73],
        LeftFoot | RightFoot => [0.15, 0.91],
        LeftToes | RightToes => [0.27, 0.95],
        _ => [0.0, 0.49],
    };

    // Each part on the left is listed before its opposite.
    let side = if part < part.opposite() { 1.0 } else { -1.0 };
    Pos2::new(0.5 + side * x, y)
}
