//! Editing the take from the timeline: what is picked, the drag that is under way, and the pins that are being fitted.
//!
//! Every edit starts from the take as it plays now, with its pins followed, since those are the ticks that are shown.

use std::sync::Arc;

use eframe::egui::{Key, Ui};
use feelwright_runtime::tuning::{Anchor, Bookmark};
use feelwright_runtime::{PresetKind, Take};

use super::time_scale::TimeScale;
use crate::analysis::{FittedTake, PinFitting};
use crate::document::take::{self, Control, Grip, InputId, holds_of};
use crate::ui::{Action, PanelContext};
use crate::util::{CachedJob, with};

/// How long a new press and a new push of the stick last, in seconds.
const PRESS_SECONDS: f32 = 0.25;
const PUSH_SECONDS: f32 = 0.5;

/// What the card shows. Pins move ticks as values are tuned, so things are picked by their order.
#[derive(Clone, Debug, PartialEq)]
pub enum Picked {
    Hold(PickedHold),
    Pin(usize),
    Bookmark(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct PickedHold {
    pub character: String,
    pub control: Control,
    pub index: usize,
}

#[derive(Default)]
pub struct TakeEditor {
    pub picked: Option<Picked>,
    /// Why the last edit was not made, or what it had to leave out.
    pub notice: Option<String>,
    /// What was picked when that was said. The notice goes when something else is picked.
    notice_subject: Option<Picked>,
    take_name: Option<String>,
    drag: Option<Drag>,
    fitting: Option<Fitting>,
}

struct Drag {
    /// The take as it played when the drag began.
    original: Arc<Take>,
    input: InputId,
    grip: Grip,
    /// The time under the pointer then, in ticks.
    origin: f64,
    ticks: i64,
}

/// An edit that is made once its pins have been fitted.
struct Fitting {
    label: String,
    request: PinFitting,
    job: CachedJob<PinFitting, FittedTake>,
}

/// Why the take cannot be edited now, if it cannot.
pub fn why_locked(context: &PanelContext) -> Option<&'static str> {
    if context.project.kind() != PresetKind::Scene {
        Some("Only a scene keeps takes, so a take is edited in a scene.")
    } else if context.simulation.shown_game().is_some() {
        Some("This is the game's own run. Tune its last seconds to make a take, which can be edited.")
    } else if context.simulation.take().is_none() {
        Some("This is a live run. Press L to loop it as a take, which can be edited.")
    } else if !context.simulation.is_at_rate_of(context.project) {
        Some("The run is at another tick rate than the scene's. Go back to that to edit the take.")
    } else {
        None
    }
}

impl PickedHold {
    pub fn input_in(&self, take: &Take) -> Option<InputId> {
        let holds = holds_of(take, &self.character).remove(&self.control)?;
        Some(InputId {
            character: self.character.clone(),
            control: self.control.clone(),
            start: holds.get(self.index)?.start,
        })
    }
}

impl TakeEditor {
    /// Lets go of what belonged to another take, and makes an edit whose pins have been fitted.
    pub fn update(&mut self, context: &mut PanelContext) {
        let take_name = context.simulation.take_name().map(|(name, _)| name.to_owned());
        if self.take_name.is_some() && self.take_name != take_name {
            *self = Self::default();
        }
        self.take_name = take_name;
        if self.notice_subject != self.picked {
            self.notice = None;
        }

        let Some(fitting) = &mut self.fitting else { return };
        let Some(result) = fitting
            .job
            .get(context.waker, &fitting.request, PinFitting::run)
            .cloned()
        else {
            return;
        };
        let label = std::mem::take(&mut fitting.label);
        self.fitting = None;
        match result {
            Ok((take, notice)) => {
                context.request(Action::EditTake(label, Box::new(take)));
                self.say(notice);
            }
            Err(cause) => {
                context.request(Action::PreviewTake(None));
                self.say(Some(cause));
            }
        }
    }

    #[cfg(test)]
    pub fn settle(&mut self) {
        if let Some(fitting) = &mut self.fitting {
            fitting.job.settle();
        }
    }

    fn say(&mut self, notice: Option<String>) {
        self.notice = notice;
        self.notice_subject.clone_from(&self.picked);
    }

    /// A copy of the take to edit. There is none while the last edit is still on its way.
    pub fn draft(&mut self, context: &PanelContext) -> Option<Take> {
        self.say(why_locked(context).map(str::to_owned));
        let is_ready = self.notice.is_none() && self.fitting.is_none() && self.drag.is_none();
        is_ready.then(|| Take::clone(context.simulation.inputs().take()))
    }

    /// Makes an edit of the take, as one undo step.
    pub fn edit(&mut self, context: &mut PanelContext, label: &str, edit: impl FnOnce(&mut Take)) {
        if let Some(mut take) = self.draft(context) {
            edit(&mut take);
            context.request(Action::EditTake(label.to_owned(), Box::new(take)));
        }
    }

    /// Makes an edit once a run in the background has fitted its pins.
    pub fn fit(&mut self, context: &PanelContext, label: &str, request: PinFitting) {
        let mut job = CachedJob::default();
        job.get(context.waker, &request, PinFitting::run);
        self.fitting = Some(Fitting {
            label: label.to_owned(),
            request,
            job,
        });
    }

    pub fn start_drag(&mut self, context: &PanelContext, picked: PickedHold, grip: Grip, origin: f64) {
        let draft = self.draft(context);
        self.drag = draft.and_then(|take| {
            Some(Drag {
                input: picked.input_in(&take)?,
                original: Arc::new(take),
                grip,
                origin,
                ticks: 0,
            })
        });
        self.picked = Some(Picked::Hold(picked));
    }

    /// Plays the take as the drag has it, and makes the edit when the pointer lets go. Escape takes the drag back.
    pub fn follow_drag(&mut self, ui: &Ui, context: &mut PanelContext, scale: TimeScale) {
        let Some(mut drag) = self.drag.take() else { return };
        let (pointer, is_held) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
        let ticks = pointer.map_or(drag.ticks, |pointer| {
            (scale.time_at(pointer.x) - drag.origin).round() as i64
        });

        if ui.input(|input| input.key_pressed(Key::Escape)) || (!is_held && ticks == 0) {
            context.request(Action::PreviewTake(None));
        } else if !is_held {
            self.retime(context, Take::clone(&drag.original), &drag.input, drag.grip, ticks);
        } else {
            if ticks != drag.ticks {
                drag.ticks = ticks;
                context.request(Action::PreviewTake(Some(Box::new(drag.preview()))));
            }
            self.drag = Some(drag);
        }
    }

    /// Moves a hold of a draft, or one end of it. A pin that moves with it is fitted again.
    pub fn retime(&mut self, context: &mut PanelContext, mut draft: Take, input: &InputId, grip: Grip, ticks: i64) {
        let verb = if grip == Grip::Whole {
            "Move"
        } else {
            "Change the length of"
        };
        let label = format!("{verb} {}", noun(&input.control));
        let moved_pins = take::retime(&mut draft, input, grip, ticks);
        match moved_pins.filter(|moved| !moved.is_empty()) {
            Some(moved) => self.fit(
                context,
                &label,
                PinFitting::moved(context.simulation.settings(), draft, moved),
            ),
            None => context.request(Action::EditTake(label, Box::new(draft))),
        }
    }

    pub fn add_press(&mut self, context: &mut PanelContext, character: &str, control: Control, start: u32) {
        let Some(mut draft) = self.draft(context) else { return };
        let length = (PRESS_SECONDS * draft.tick_rate as f32).ceil() as u32;
        let name = control.name().to_owned();
        let character = character.to_owned();
        match take::add_press(
            &mut draft,
            InputId {
                character,
                control,
                start,
            },
            length,
        ) {
            Some(input) => self.add(context, draft, input),
            None => self.say(Some(format!("{name} is down already at tick {start}."))),
        }
    }

    pub fn add_push(&mut self, context: &mut PanelContext, character: &str, stick: [f32; 2], start: u32) {
        let Some(mut draft) = self.draft(context) else { return };
        let length = (PUSH_SECONDS * draft.tick_rate as f32).ceil() as u32;
        take::set_stick(&mut draft, character, start, Some(start + length), stick);
        let input = InputId {
            character: character.to_owned(),
            control: Control::Stick,
            start,
        };
        self.add(context, draft, input);
    }

    /// Makes the edit that has added a hold, and picks that.
    fn add(&mut self, context: &mut PanelContext, draft: Take, input: InputId) {
        let label = format!("Add {}", noun(&input.control));
        self.picked = input.find(&draft).map(|(_, index)| {
            Picked::Hold(PickedHold {
                character: input.character,
                control: input.control,
                index,
            })
        });
        context.request(Action::EditTake(label, Box::new(draft)));
    }

    /// Adds a bookmark at the cursor, or picks the one that is there.
    pub fn add_bookmark(&mut self, context: &mut PanelContext) {
        let Some(mut draft) = self.draft(context) else { return };
        let tick = context.simulation.cursor() as u32;
        if let Some(index) = draft.bookmarks.iter().position(|bookmark| bookmark.tick == tick) {
            self.picked = Some(Picked::Bookmark(index));
            return;
        }

        let name = (draft.bookmarks.len() + 1).to_string();
        self.picked = Some(Picked::Bookmark(draft.bookmarks.len()));
        draft.bookmarks.push(with!(Bookmark { tick: tick, name: name }));
        context.request(Action::EditTake("Add a bookmark".to_owned(), Box::new(draft)));
    }

    pub fn delete_picked(&mut self, context: &mut PanelContext) {
        let Some(mut draft) = self.draft(context) else { return };
        let label = match self.picked.take() {
            Some(Picked::Hold(picked)) => {
                let Some(input) = picked.input_in(&draft) else { return };
                take::remove_input(&mut draft, &input);
                format!("Delete {}", noun(&input.control))
            }
            Some(Picked::Bookmark(index)) if index < draft.bookmarks.len() => {
                draft.bookmarks.remove(index);
                "Delete a bookmark".to_owned()
            }
            Some(Picked::Pin(index)) if index < draft.pins.len() => {
                draft.pins.remove(index);
                return self.fit(
                    context,
                    "Unpin",
                    PinFitting::recount(context.simulation.settings(), draft),
                );
            }
            Some(Picked::Bookmark(_) | Picked::Pin(_)) | None => return,
        };
        context.request(Action::EditTake(label, Box::new(draft)));
    }
}

impl Drag {
    /// The take as the drag has it. A pin that has moved waits for nothing until it has been fitted again.
    fn preview(&self) -> Take {
        let mut take = Take::clone(&self.original);
        take.hashes.clear();
        let moved_pins = take::retime(&mut take, &self.input, self.grip, self.ticks).unwrap_or_default();
        for pin in take.pins.iter_mut().filter(|pin| moved_pins.contains(&pin.tick)) {
            pin.anchor = Anchor::Tick;
        }
        take
    }
}

/// What an undo step calls a hold of a control.
fn noun(control: &Control) -> String {
    match control {
        Control::Stick => "a stick move".to_owned(),
        Control::Button(name) | Control::Trigger(name) => format!("a press of {name}"),
    }
}
