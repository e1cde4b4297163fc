//! Showing where an item is worked on, and what an undo or a redo has changed.

use feelwright_params::ParamPath;
use feelwright_runtime::Scene;

use super::App;
use crate::document::{ItemKind, changed_paths, key};
use crate::shell::editor_state::Navigation;
use crate::shell::failure::Failure;
use crate::ui::Workplace;

impl App {
    pub(super) fn go_to_workplace(&mut self, item: &ParamPath) {
        self.layout
            .go_to(&Workplace::of(item), self.preferences.get().follows_selection);
    }

    /// Takes one step through the history. The status line names it, and the inspector shows a value that it changed.
    pub(super) fn undo_or_redo(&mut self, navigation: Navigation) -> Result<(), Failure> {
        let project = self.state.project();
        let step = if matches!(navigation, Navigation::Undo) {
            project.undo_label().map(|label| format!("Undid: {label}"))
        } else {
            project.redo_label().map(|label| format!("Redid: {label}"))
        };
        let Some(step) = step else { return Ok(()) };
        let file = project.file().to_owned();
        let before = project.value(&[]).cloned();

        self.navigate(navigation)?;
        self.status = step;

        let project = self.state.project();
        if let Some((before, after)) = before
            .as_ref()
            .zip(project.value(&[]))
            .filter(|_| project.file() == file)
        {
            self.reveal_one_of(changed_paths(before, after));
        }
        Ok(())
    }

    /// Selects the item of one changed value, unless one that is selected has changed.
    fn reveal_one_of(&mut self, mut paths: Vec<ParamPath>) {
        // What has just been taken out cannot be shown.
        paths.retain(|path| self.state.project().value(path).is_some());
        let selection = self.state.selection();
        let in_selection = paths.iter().find(|path| selection.contains(&ItemKind::around(path)));
        let is_selected = in_selection.is_some();

        // A rename changes what names the item too, so a whole item goes before a field.
        let whole_item = || paths.iter().find(|path| ItemKind::at(path).is_named());
        let Some(path) = in_selection.or_else(whole_item).or(paths.first()) else {
            return;
        };
        let item = ItemKind::around(path);
        self.go_to_workplace(&item);

        // The timeline and the Metrics tab show these, and the inspector is better left as it is.
        let is_shown_elsewhere = matches!(ItemKind::at(&item), ItemKind::Take | ItemKind::Target)
            || path.first().is_some_and(|key| key == key!(Scene.tuning));
        if !is_selected && !is_shown_elsewhere {
            self.state.select(&[item]);
        }
        if !is_shown_elsewhere {
            self.state.view_state_mut().reveal_field(path.clone());
        }
    }
}
