//! The parameters that matter most to a target, as they are found in the background.

use eframe::egui::{Label, RichText, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::Target;

use super::{next_row, together};
use crate::analysis::{Suggestion, SuggestionQuery};
use crate::document::{Edit, ItemKind, key};
use crate::ui::{PanelContext, theme, widgets};
use crate::util::text::capitalised;
use crate::util::{CachedJob, Progress};

type Suggestions = Result<Vec<Suggestion>, String>;

pub struct Suggesting {
    pub target_name: String,
    query: SuggestionQuery,
    job: CachedJob<SuggestionQuery, Suggestions>,
}

impl Suggesting {
    /// The runs start when it is first shown.
    pub fn new(target_name: &str, query: SuggestionQuery) -> Self {
        Self {
            target_name: target_name.to_owned(),
            query,
            job: CachedJob::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let suggestions = match self.job.get(context.waker, &self.query, suggest) {
            Some(Ok(suggestions)) => suggestions,
            unanswered => {
                let cause = unanswered.and_then(|answer| answer.as_ref().err());
                let text = cause.map_or("Nudging each parameter…".to_owned(), |cause| capitalised(cause));
                ui.add(Label::new(theme::faint(text)).wrap());
                return;
            }
        };

        for suggestion in suggestions {
            let path = &suggestion.param.text;
            let mut row = next_row(ui);
            if widgets::icon_button(&mut row, icons::PLUS, &format!("Vary {path} together with others")).clicked() {
                together::add_param(context, path);
            }

            let link = row.link(RichText::new(&suggestion.param.words).color(theme::colors().bright));
            if widgets::named(link, &format!("Vary {path}"))
                .on_hover_text(format!("Vary {path}"))
                .clicked()
            {
                let vary = ItemKind::Target.path(&self.target_name).child(key!(Target.vary));
                context.edit(format!("Vary of {}", self.target_name), Edit::set(vary, path));
            }
            row.add(Label::new(theme::faint(suggestion.describe(&self.query.metric_id))).truncate());
        }
    }

    #[cfg(test)]
    pub fn settle(&mut self) {
        self.job.settle();
    }
}

fn suggest(query: &SuggestionQuery, progress: &Progress<Suggestions>) {
    progress.publish(query.answer(&|| !progress.is_cancelled()));
}
