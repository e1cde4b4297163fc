//! Panning and zooming a canvas so that its items are in view.

use eframe::egui::Rect;

use crate::ui::theme;

/// Fits a view to all of a canvas's items at first, and again when one is added while some are out of sight.
#[derive(Default)]
pub struct AutoFit {
    /// How many items there were in the last frame. With `None`, the view has yet to be fitted.
    item_count: Option<usize>,
    /// Whether an edit that moves the items has been asked for, and will show in the next frame.
    awaits_edit: bool,
}

impl AutoFit {
    /// Fits in this frame and again in the next, when an edit that has just been asked for has been applied.
    pub fn after_edit() -> Self {
        Self {
            item_count: None,
            awaits_edit: true,
        }
    }

    /// Changes the visible part of the canvas if it needs fitting. It is to be called once in each frame.
    pub fn update(&mut self, visible: &mut Rect, items: impl Iterator<Item = Rect>) {
        let mut count = 0;
        let mut bounds = Rect::NOTHING;
        for item in items {
            count += 1;
            bounds = bounds.union(item);
        }

        let needs_fitting = match self.item_count {
            Some(last_count) => count > last_count && !visible.contains_rect(bounds),
            None => true,
        };
        if needs_fitting {
            *visible = bounds.expand(theme::ROW);
        }

        self.item_count = if self.awaits_edit { None } else { Some(count) };
        self.awaits_edit = false;
    }
}
