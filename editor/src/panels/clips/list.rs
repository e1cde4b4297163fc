//! The list of a character's clips, which can be searched, clicked and dragged from.

use eframe::egui::{Label, Response, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::document::ItemKind;
use crate::panels::graph::Subject;
use crate::panels::inspector;
use crate::ui::{PanelContext, theme, widgets};
use crate::util::text::split_clip_name;

/// The drag-and-drop payload that carries a clip's name to a canvas of the graph editor.
pub struct DraggedClip(pub String);

#[derive(Default)]
pub struct ClipList {
    search: String,
}

impl ClipList {
    /// Shows the list, with the `current` clip highlighted. Returns the name of a clip that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        subject: &Subject,
        current: Option<&str>,
    ) -> Option<String> {
        widgets::search(ui, "Search clips", &mut self.search);
        let mut clips = context.project.clips(subject.character);
        clips.retain(|clip| widgets::matches(clip, &self.search));

        // Only the rows that are in view are laid out.
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut clicked_clip = None;
        let scroll_area = ScrollArea::vertical().auto_shrink(false);
        scroll_area.show_rows(ui, theme::ROW, clips.len(), |ui, visible_rows| {
            for &clip in &clips[visible_rows] {
                let row = show_row(ui, clip, current == Some(clip));

                // A clip that has no settings yet cannot be selected, so its uses are also in its menu.
                let path = ItemKind::Clip.path_in(&subject.path, clip);
                row.context_menu(|ui| inspector::show_uses_in_menu(ui, context, &path));
                if row.clicked() {
                    clicked_clip = Some(clip.to_owned());
                }
            }
        });
        clicked_clip
    }
}

fn show_row(ui: &mut Ui, clip: &str, is_current: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Clip {clip}")));

    if is_current {
        ui.painter()
            .rect_filled(rect, theme::RADIUS, theme::colors().accent_fill);
    } else if response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, theme::colors().field);
    }

    // The clip's own name goes first, since the name of its file may fill the row.
    let (file, own_name) = split_clip_name(clip);
    let mut strip = widgets::strip(ui, rect.shrink2(vec2(theme::GAP, 0.0)));
    strip.add(Label::new(own_name).truncate());
    if let Some(file) = file.filter(|_| strip.available_width() > theme::ROW) {
        strip.add(Label::new(theme::faint(file).small()).truncate());
    }

    // While the row is dragged, a tooltip shows what is being carried.
    response.dnd_set_drag_payload(DraggedClip(clip.to_owned()));
    if response.dragged() {
        response.show_tooltip_text(clip);
    }
    response
}
