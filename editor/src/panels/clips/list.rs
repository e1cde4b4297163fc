//! A character's clips, to search, pick and drag.

use eframe::egui::{Label, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::panels::graph::Subject;
use crate::ui::{PanelContext, theme, widgets};

/// The name of a clip on its way to a canvas.
pub struct DraggedClip(pub String);

#[derive(Default)]
pub struct ClipList {
    search: String,
}

impl ClipList {
    /// Returns the clip that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &PanelContext,
        subject: &Subject,
        current: Option<&str>,
    ) -> Option<String> {
        widgets::search(ui, "Search clips", &mut self.search);
        let mut clips = context.project.clips(subject.character);
        clips.retain(|clip| widgets::matches(clip, &self.search));
        ui.spacing_mut().item_spacing.y = 0.0;
        let row = |ui: &mut Ui, clip: &str| {
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click_and_drag());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Clip {clip}")));
            if current == Some(clip) || response.hovered() {
                ui.painter().rect_filled(
                    rect,
                    theme::RADIUS,
                    if current == Some(clip) {
                        theme::colors().accent_fill
                    } else {
                        theme::colors().field
                    },
                );
            }
            widgets::strip(ui, rect.shrink2(vec2(theme::GAP, 0.0))).add(Label::new(clip).truncate());
            response.dnd_set_drag_payload(DraggedClip(clip.to_owned()));
            if response.dragged() {
                response.show_tooltip_text(clip);
            }
            response.clicked()
        };
        let rows = |ui: &mut Ui, range: std::ops::Range<usize>| {
            clips[range]
                .iter()
                .filter(|clip| row(ui, clip))
                .last()
                .map(|clip| (*clip).to_owned())
        };
        ScrollArea::vertical()
            .auto_shrink(false)
            .show_rows(ui, theme::ROW, clips.len(), rows)
            .inner
    }
}
