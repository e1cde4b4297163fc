//! The panel on the left: the outliner, the project's files and the undo history.

mod browser;
mod outliner;

pub use browser::DraggedFile;
use eframe::egui::{Button, RichText, ScrollArea, Ui, vec2};

use crate::ui::PanelContext;
use crate::ui::{Action, theme, widgets};

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
enum Page {
    #[default]
    Outline,
    Project,
    History,
}

#[derive(Default)]
pub struct Sidebar {
    page: Page,
    outliner: outliner::Outliner,
    pub browser: browser::Browser,
}

impl Sidebar {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let row = &mut widgets::strip(ui, rect);
        for page in [Page::Outline, Page::Project, Page::History] {
            let is_open = self.page == page;
            let color = if is_open {
                theme::colors().bright
            } else {
                theme::colors().faint
            };
            if row
                .add(Button::new(RichText::new(format!("{page:?}")).color(color)).frame_when_inactive(is_open))
                .clicked()
            {
                self.page = page;
            }
        }
        match self.page {
            Page::Outline => self.outliner.show(ui, context),
            Page::Project => self.browser.show(ui, context),
            Page::History => history(ui, context),
        }
    }
}

fn history(ui: &mut Ui, context: &mut PanelContext) {
    let (steps, done) = context.project.steps();
    if steps.is_empty() {
        return widgets::hint(ui, "Each edit is listed here. Click one to go back to it.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical()
        .auto_shrink(false)
        .stick_to_bottom(true)
        .show_rows(ui, theme::ROW, steps.len() + 1, |ui, range| {
            for place in range {
                let label = place.checked_sub(1).map_or("As it was opened", |it| steps[it]);
                let text = RichText::new(label).color(if place > done {
                    theme::colors().faint
                } else {
                    theme::colors().bright
                });
                let button = Button::new(text)
                    .right_text("")
                    .truncate()
                    .selected(place == done)
                    .frame_when_inactive(place == done);
                let row = ui.add(button.min_size(vec2(ui.available_width(), theme::ROW)));
                context.requests.actions.extend(
                    widgets::named(row, &format!("Go back to: {label}"))
                        .clicked()
                        .then_some(Action::GoToHistoryStep(place)),
                );
            }
        });
}
