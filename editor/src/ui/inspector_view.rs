//! What the inspector is looking for: the text of its search, and a field that it has been asked to reveal.

use std::collections::BTreeSet;

use feelwright_params::ParamPath;

/// How many seconds a revealed field stays highlighted.
const HIGHLIGHT_SECONDS: f64 = 1.5;

#[derive(Default)]
pub struct InspectorView {
    /// The text in the search field.
    pub search: String,
    /// During a search, the fields that match it and those that hold them.
    pub matches: Option<BTreeSet<ParamPath>>,
    /// The item that was shown in the last frame. A search ends when another is selected.
    item: ParamPath,
    revealed: Option<Revealed>,
}

struct Revealed {
    path: ParamPath,
    /// The time on egui's clock at which the inspector first saw the request.
    start: Option<f64>,
    /// Whether the field's row has been drawn since.
    is_found: bool,
}

impl InspectorView {
    pub(super) fn reveal(&mut self, path: ParamPath) {
        self.search.clear();
        self.revealed = Some(Revealed {
            path,
            start: None,
            is_found: false,
        });
    }

    /// Ends a search of another item, and a highlight that has faded.
    pub fn begin_frame(&mut self, item: &ParamPath, now: f64) {
        if self.item != *item {
            self.item.clone_from(item);
            self.search.clear();
        }
        self.revealed
            .take_if(|revealed| now - *revealed.start.get_or_insert(now) > HIGHLIGHT_SECONDS);
    }

    pub fn is_searching(&self) -> bool {
        self.matches.is_some()
    }

    /// Whether the search, if there is one, leaves a field in view.
    pub fn shows(&self, path: &ParamPath) -> bool {
        self.matches.as_ref().is_none_or(|matches| matches.contains(path))
    }

    /// The field that is being revealed, and the strength of its highlight, which fades from 1 to 0.
    pub fn highlight(&self, now: f64) -> Option<(&ParamPath, f32)> {
        let revealed = self.revealed.as_ref()?;
        let age = now - revealed.start.unwrap_or(now);
        Some((&revealed.path, (1.0 - age / HIGHLIGHT_SECONDS) as f32))
    }

    /// The field that is to be revealed, until its row has been drawn.
    pub fn sought(&self) -> Option<&ParamPath> {
        let revealed = self.revealed.as_ref().filter(|revealed| !revealed.is_found)?;
        Some(&revealed.path)
    }

    pub fn mark_found(&mut self) {
        if let Some(revealed) = &mut self.revealed {
            revealed.is_found = true;
        }
    }
}
