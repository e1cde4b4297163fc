//! What the designer does with the pointer and the keyboard. Controls are found by their accessibility labels.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::accesskit::Role;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Vec2};
use egui_kittest::kittest::{AccessKitNode, NodeT, Queryable};

use super::Designer;
use crate::ui::{Pane, UiCommand, Workspace};

#[derive(Debug)]
struct DroppedFile(PathBuf);

impl egui::DroppedFile for DroppedFile {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Designer {
    pub fn event(&mut self, event: Event) -> &mut Self {
        self.harness.event(event);
        self.frames(1)
    }

    pub fn move_pointer(&mut self, to: Pos2) -> &mut Self {
        self.event(Event::PointerMoved(to))
    }

    pub fn press(&mut self, button: PointerButton, at: Pos2) -> &mut Self {
        self.event(Event::PointerButton {
            pos: at,
            button,
            pressed: true,
            modifiers: Modifiers::NONE,
        })
    }

    pub fn release(&mut self, button: PointerButton, at: Pos2) -> &mut Self {
        self.event(Event::PointerButton {
            pos: at,
            button,
            pressed: false,
            modifiers: Modifiers::NONE,
        })
    }

    fn click_times(&mut self, at: Pos2, count: usize) -> &mut Self {
        // Move there a second later, so that this click and the last are not taken for a double click.
        self.harness.input_mut().time = Some(self.harness.ctx.time() + 1.0);
        self.move_pointer(at);
        self.harness.input_mut().time = None;

        for _ in 0..count {
            self.press(PointerButton::Primary, at)
                .release(PointerButton::Primary, at);
        }
        self.frames(3)
    }

    pub fn click_at(&mut self, at: Pos2) -> &mut Self {
        self.click_times(at, 1)
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.open_the_way_to(label);
        self.bring_into_view(label, |role| role != Role::TextRun);
        self.click_times(self.center(label), 1)
    }

    /// Clicks a plain text, which has no label of its own. The timeline is drawn first, and its texts are passed over.
    #[track_caller]
    pub fn click_text(&mut self, text: &str) -> &mut Self {
        let node = self
            .harness
            .get_all_by(|node| node.role() == Role::Label && node.value().as_deref() == Some(text))
            .last()
            .unwrap();
        let center = node.rect().center();
        self.click_at(center)
    }

    #[track_caller]
    pub fn double_click(&mut self, label: &str) -> &mut Self {
        self.click_times(self.center(label), 2)
    }

    #[track_caller]
    pub fn right_click(&mut self, label: &str) -> &mut Self {
        let at = self.center(label);
        self.move_pointer(at)
            .press(PointerButton::Secondary, at)
            .release(PointerButton::Secondary, at)
            .frames(3)
    }

    pub fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) -> &mut Self {
        self.move_pointer(from).frames(1).press(button, from);
        for share in [0.3, 0.7, 1.0] {
            self.move_pointer(from.lerp(to, share));
        }
        self.frames(1).release(button, to).frames(3)
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.drag_with(PointerButton::Primary, from, to)
    }

    #[track_caller]
    pub fn drag_by(&mut self, label: &str, offset: Vec2) -> &mut Self {
        let from = self.center(label);
        self.drag(from, from + offset)
    }

    /// Drags one control onto another.
    #[track_caller]
    pub fn drag_onto(&mut self, source: &str, target: &str) -> &mut Self {
        self.drag(self.center(source), self.center(target))
    }

    /// Turns the wheel over the viewport.
    pub fn scroll(&mut self, points: f32) -> &mut Self {
        self.scroll_at(self.center("Scene view"), points)
    }

    pub fn scroll_at(&mut self, at: Pos2, points: f32) -> &mut Self {
        let wheel = Event::MouseWheel {
            unit: egui::MouseWheelUnit::Point,
            delta: Vec2::Y * points,
            phase: egui::TouchPhase::Move,
            modifiers: Modifiers::NONE,
        };

        // egui spreads a turn of the wheel over several frames.
        self.move_pointer(at).event(wheel).frames(20)
    }

    /// Scrolls the list that a control is in until the control is well inside the window.
    pub fn scroll_to(&mut self, label: &str) -> &mut Self {
        let at = self.center(label);
        self.scroll_at(Pos2::new(at.x, 700.0), (700.0 - at.y).min(0.0))
    }

    /// Does what a designer does first if a control is not on the screen: goes to a tab's workspace, or opens the
    /// outliner's list of what can be added.
    fn open_the_way_to(&mut self, label: &str) {
        let tab = Pane::TABS.into_iter().find(|pane| pane.title() == label);
        if let Some(tab) = tab.filter(|tab| !self.workspace().tabs().contains(tab)) {
            let workspace = UiCommand::SetWorkspace(Workspace::of_pane(tab).unwrap());
            self.click_times(self.center(&workspace.label()), 1);
        } else if label.starts_with("Add ") && !self.texts().iter().any(|text| text == label) {
            self.click_times(self.center("Add"), 1);
        }
    }

    /// Switches one of the viewport's overlays on or off, and closes their menu. The pointer then leaves the window,
    /// since the harness would draw it into a picture.
    #[track_caller]
    pub fn toggle_overlay(&mut self, name: &str) -> &mut Self {
        self.click("Overlays")
            .click(name)
            .key(Key::Escape)
            .event(Event::PointerGone)
    }

    /// Opens every group of the inspector that is folded, and those inside them.
    fn unfold(&mut self) {
        let mut clicked = Vec::new();
        loop {
            let is_next = |text: &String| text.starts_with("Unfold group ") && !clicked.contains(text);
            let Some(heading) = self.texts().into_iter().find(is_next) else {
                return;
            };
            self.harness
                .get_all_by_label(&heading)
                .next()
                .unwrap()
                .click_accesskit();
            self.frames(2);
            clicked.push(heading);
        }
    }

    /// Scrolls to the last control with a label, if part of it is cut off. If there is none, it may be folded away.
    fn bring_into_view(&mut self, label: &str, has_role: fn(Role) -> bool) {
        let is_it = |node: &AccessKitNode| has_role(node.role()) && node.label().as_deref() == Some(label);
        if self.harness.query_all_by(is_it).next().is_none() {
            self.unfold();
        }
        let Some(node) = self.harness.query_all_by(is_it).last() else {
            return;
        };

        let (id, _) = node.accesskit_node().locate();
        let is_cut_off = self.harness.ctx.viewport(|viewport| {
            let mut widgets = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
            widgets.any(|widget| {
                widget.id.accesskit_id() == id && widget.interact_rect.height() < widget.rect.height() - 2.0
            })
        });
        if is_cut_off {
            node.scroll_to_me();
            self.frames(4);
        }
    }

    /// Does something with modifier keys held.
    pub fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.event(Event::ModifiersChanged(modifiers));
        act(self);
        self.event(Event::ModifiersChanged(Modifiers::NONE))
    }

    pub fn key_down(&mut self, key: Key) -> &mut Self {
        self.key_event(key, true)
    }

    pub fn key_up(&mut self, key: Key) -> &mut Self {
        self.key_event(key, false)
    }

    fn key_event(&mut self, key: Key, pressed: bool) -> &mut Self {
        self.event(Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        })
    }

    /// Presses a key and lets it go.
    pub fn key(&mut self, key: Key) -> &mut Self {
        self.harness.key_press(key);
        self.frames(3)
    }

    pub fn key_with(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(modifiers, key);
        self.frames(3)
    }

    /// Opens a drop-down list, and clicks one of its options.
    #[track_caller]
    pub fn choose(&mut self, list: &str, option: &str) -> &mut Self {
        self.click(list).click(option).frames(3)
    }

    pub fn double_click_at(&mut self, at: Pos2) -> &mut Self {
        self.click_times(at, 2)
    }

    /// Presses a key with Ctrl, or Command.
    pub fn shortcut(&mut self, key: Key) -> &mut Self {
        self.key_with(Modifiers::COMMAND, key)
    }

    pub fn undo(&mut self) -> &mut Self {
        self.shortcut(Key::Z)
    }

    pub fn redo(&mut self) -> &mut Self {
        self.shortcut(Key::Y)
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.event(Event::Text(text.to_owned()))
    }

    /// Replaces what is in a field, and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: impl AsRef<OsStr>) -> &mut Self {
        let is_field = |role| matches!(role, Role::SpinButton | Role::TextInput);
        self.bring_into_view(label, is_field);
        let field = self.rect_with_role(label, is_field);
        self.click_at(field.center()).shortcut(Key::A);
        self.type_text(&text.as_ref().to_string_lossy()).key(Key::Enter)
    }

    /// Searches the open menu, and takes the best match.
    pub fn pick(&mut self, search: &str) -> &mut Self {
        self.type_text(search).key(Key::Enter)
    }

    /// Clicks an item in the outliner.
    #[track_caller]
    pub fn select(&mut self, name: &str) -> &mut Self {
        // Scroll to the top, and then down a page at a time, until its row is in view.
        let label = format!("Outline {name}");
        let top = self.rect("Search the scene").bottom() + 8.0;
        for points in [5000.0, -500.0, -500.0, -500.0] {
            let is_in_view = self.texts().contains(&label) && (top..740.0).contains(&self.center(&label).y);
            if !is_in_view {
                self.scroll_at(Pos2::new(100.0, 300.0), points);
            }
        }
        self.click(&label)
    }

    /// Clicks the timeline at a share of its length.
    pub fn scrub(&mut self, share: f32) -> &mut Self {
        self.click_at(self.rect("Timeline").shrink(6.0).lerp_inside([share, 0.5]))
    }

    /// Drops a file on the window.
    pub fn drop_file(&mut self, file: &Path) -> &mut Self {
        self.drop_files(&[file.to_owned()])
    }

    /// Drops several files on the window at once.
    pub fn drop_files(&mut self, files: &[PathBuf]) -> &mut Self {
        for file in files {
            let dropped = Arc::new(DroppedFile(file.clone()));
            self.harness.input_mut().dropped_files.push(dropped);
        }
        self.frames(4)
    }
}
