//! The panel on the left, whose pages are the outliner, the project's files and the undo history.

mod browser;
mod history;
mod outliner;

use browser::Browser;
pub use browser::DraggedFile;
use eframe::egui::{Button, RichText, Ui, vec2};
use outliner::Outliner;

use crate::ui::{PanelContext, theme, widgets};

#[derive(Clone, Copy, Default, Eq, PartialEq)]
enum Page {
    #[default]
    Outline,
    Project,
    History,
}

impl Page {
    const ALL: [Self; 3] = [Self::Outline, Self::Project, Self::History];

    fn title(self) -> &'static str {
        match self {
            Self::Outline => "Outline",
            Self::Project => "Project",
            Self::History => "History",
        }
    }
}

#[derive(Default)]
pub struct Sidebar {
    page: Page,
    outliner: Outliner,
    browser: Browser,
}

impl Sidebar {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        self.show_tabs(ui);
        match self.page {
            Page::Outline => self.outliner.show(ui, context),
            Page::Project => self.browser.show(ui, context),
            Page::History => history::show(ui, context),
        }
    }

    /// Waits for the scan of the project's folder, if one is under way.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.browser.settle();
    }

    fn show_tabs(&mut self, ui: &mut Ui) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let mut tabs = widgets::strip(ui, rect);

        for page in Page::ALL {
            let is_open = self.page == page;
            let color = if is_open {
                theme::colors().bright
            } else {
                theme::colors().faint
            };
            let tab = Button::new(RichText::new(page.title()).color(color)).frame_when_inactive(is_open);
            if tabs.add(tab).clicked() {
                self.page = page;
            }
        }
    }
}
