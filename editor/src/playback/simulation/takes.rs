//! Looping a take between its marks under edited values, beside a ghost.

use std::ops::RangeInclusive;
use std::sync::Arc;

use feelwright_runtime::{Scene, Settings, Take};

use super::Simulation;
use crate::document::{Difference, differences, follow_take_renames};
use crate::playback::RunInputs;
use crate::playback::worker::Request;

/// The take that is being played again.
pub struct LoopedTake {
    /// The take at the tick rate of its recording, with the marks as they are now.
    source: Take,
    /// The same take at the scene's tick rate, with the settings that it plays under.
    inputs: RunInputs,
    /// The take as it last played, to show until the pins have been followed under the latest settings.
    last_played: Arc<Take>,
    /// The source as it was before an edit that is still being dragged.
    before_preview: Option<Take>,
    kept: Option<KeptTake>,
    /// The scene's copy since it was deleted, in case an undo or a redo brings it back.
    deleted: Option<KeptTake>,
    is_looping: bool,
    /// Whether the next edit leaves the run as it was behind, as the ghost.
    pins_ghost_on_edit: bool,
    /// How faithful the take is, if it was pulled from a linked game.
    report: Option<String>,
}

/// The scene's own copy of a looped take. Its marks may differ from the looped one's.
struct KeptTake {
    name: String,
    take: Take,
}

/// A run that is pinned for comparison.
pub struct Ghost {
    pub inputs: RunInputs,
    /// The differences from the ghost's values to the present ones.
    pub differences: Vec<Difference>,
    /// Whether the ghost only tries out values, which the scene has never had.
    pub is_preview: bool,
    /// The variant that was active when the ghost was pinned.
    pub variant: Option<String>,
}

impl KeptTake {
    fn new(name: &str, take: &Take) -> Self {
        Self {
            name: name.to_owned(),
            take: take.clone(),
        }
    }
}

impl LoopedTake {
    fn played(&self) -> &Arc<Take> {
        self.inputs.take_if_known().unwrap_or(&self.last_played)
    }

    /// Brings the inputs in line with the source and with some settings.
    fn update_inputs(&mut self, settings: &Settings) {
        self.last_played = self.played().clone();
        self.inputs = RunInputs::new(settings, &self.source);
    }
}

impl Simulation {
    /// Loops a take from its in mark. It has a name if the scene keeps it.
    pub fn play_take(&mut self, name: Option<&str>, take: &Take) {
        self.set_take(take.clone(), name.map(|name| KeptTake::new(name, take)));
        self.restart(&self.settings.clone());
        self.set_playing(true);
    }

    /// Carries on at the cursor, on a take that the scene now keeps.
    pub fn adopt_kept_take(&mut self, name: &str, take: &Take) {
        self.set_take(take.clone(), Some(KeptTake::new(name, take)));
    }

    fn set_take(&mut self, source: Take, kept: Option<KeptTake>) {
        let inputs = RunInputs::new(&self.settings, &source);
        self.worker.send(Request::Load(inputs.clone()));
        self.shown_game = None;
        self.looped_take = Some(LoopedTake {
            source,
            last_played: inputs.unfollowed_take().clone(),
            inputs,
            before_preview: None,
            kept,
            deleted: None,
            is_looping: true,
            pins_ghost_on_edit: true,
            report: None,
        });
        self.give_ghost_the_take();
    }

    /// Has the ghost play the looped take, under its own values. With other input it would show false differences.
    pub(super) fn give_ghost_the_take(&mut self) {
        self.end_ghost_preview();
        let Some((ghost, looped)) = self.ghost.as_ref().zip(self.looped_take.as_ref()) else {
            return;
        };

        // The ghost's scene may still have the names that things had before.
        let settings = &ghost.inputs.settings;
        let mut take = looped.source.clone();
        follow_take_renames(&mut take, self.settings.scene(), settings.scene());
        self.set_ghost(Some(Ghost {
            inputs: RunInputs::new(settings, &take),
            variant: ghost.variant.clone(),
            differences: Vec::new(),
            is_preview: false,
        }));
    }

    /// The take that is being played again, as it was recorded.
    pub fn take(&self) -> Option<&Take> {
        self.looped_take.as_ref().map(|looped| &looped.source)
    }

    /// How faithful the take is, if it was pulled from a linked game.
    pub fn take_report(&self) -> Option<&str> {
        self.looped_take.as_ref()?.report.as_deref()
    }

    pub fn set_take_report(&mut self, report: String) {
        if let Some(looped) = &mut self.looped_take {
            looped.report = Some(report);
        }
    }

    /// The commands of the run at the ticks that they come at. With pins, they may be an edit behind.
    pub fn played_take(&self) -> &Arc<Take> {
        self.looped_take.as_ref().map_or(&self.shown().take, LoopedTake::played)
    }

    /// Hands a character of the take to a player from the cursor on. Returns the take as it played, if there is one.
    pub fn play_over(&mut self, character: &str) -> Option<Arc<Take>> {
        let looped = self.looped_take.take()?;
        self.worker.send(Request::PlayOver(character.to_owned()));
        Some(looped.inputs.take().clone())
    }

    /// Plays an edit of the take that is still being dragged, until [`Self::end_take_preview`].
    pub fn preview_take(&mut self, take: Take) {
        let Some(looped) = &mut self.looped_take else { return };
        let before = std::mem::replace(&mut looped.source, take);
        looped.before_preview.get_or_insert(before);
        self.reload_take();
    }

    pub fn end_take_preview(&mut self) {
        if let Some(looped) = &mut self.looped_take
            && let Some(before) = looped.before_preview.take()
        {
            looped.source = before;
            self.reload_take();
        }
    }

    /// Has the run and the ghost play the take again, after its contents have changed.
    fn reload_take(&mut self) {
        let Some(looped) = &mut self.looped_take else { return };
        looped.update_inputs(&self.settings);
        self.worker.send(Request::Load(looped.inputs.clone()));
        self.give_ghost_the_take();
    }

    /// The name that the scene keeps the take under, and whether the marks are still the kept ones.
    pub fn take_name(&self) -> Option<(&str, bool)> {
        let looped = self.looped_take.as_ref()?;
        let kept = looped.kept.as_ref()?;
        let has_same_marks = kept.take.start == looped.source.start && kept.take.end == looped.source.end;
        Some((&kept.name, has_same_marks))
    }

    /// What the present run would follow from, had its latest settings held throughout.
    pub fn inputs(&self) -> RunInputs {
        match &self.looped_take {
            Some(looped) => looped.inputs.clone(),
            None => RunInputs::sharing(&self.settings, self.shown().take.clone()),
        }
    }

    /// The ticks from the in mark to the out mark. A live run has none.
    pub fn marks(&self) -> Option<RangeInclusive<u64>> {
        let take = self.looped_take.as_ref()?.played();
        Some(take.start.into()..=take.end.into())
    }

    /// The furthest tick that has been played or marked.
    pub fn end(&self) -> u64 {
        let out_mark = self.marks().map_or(0, |marks| *marks.end());
        self.shown().end.max(out_mark)
    }

    /// Sets the in and the out mark, given in either order. A live run becomes a take, but a game's cannot.
    pub fn set_marks(&mut self, [one, other]: [u64; 2]) {
        if self.shown_game.is_some() {
            return;
        }
        let start = one.min(other) as u32;
        let end = (one.max(other) as u32).max(start + 1);

        // A take's own marks are in ticks of the rate that it was recorded at.
        if let Some(looped) = &mut self.looped_take {
            // The marks are given among the ticks as they are played, which pins may have moved.
            if !looped.source.pins.is_empty() {
                looped.source = Take::clone(looped.inputs.take());
            }
            let recorded_rate = f64::from(looped.source.tick_rate);
            let scene_rate = f64::from(self.settings.scene().tick_rate);
            let to_recorded = |tick: u32| (f64::from(tick) * recorded_rate / scene_rate).round() as u32;
            looped.source.start = to_recorded(start);
            looped.source.end = to_recorded(end);
            looped.update_inputs(&self.settings);
            self.give_ghost_the_take();
            return;
        }

        // Just after a restart, the shown frame still has the commands of the run before.
        let mut take = Take::new(&self.settings);
        if self.worker.shows_last_load() {
            take.commands.clone_from(&self.shown().take.commands);
        }
        take.start = start;
        take.end = end;
        self.set_take(take, None);
    }

    /// Makes a take of all of a live run, and of at least a second.
    fn ensure_take(&mut self) {
        if self.looped_take.is_none() {
            let one_second = u64::from(self.settings.scene().tick_rate);
            self.set_marks([0, self.end().max(self.cursor).max(one_second)]);
        }
    }

    pub fn is_looping(&self) -> bool {
        self.looped_take.as_ref().is_some_and(|looped| looped.is_looping)
    }

    pub fn set_looping(&mut self, is_looping: bool) {
        self.ensure_take();
        if let Some(looped) = &mut self.looped_take {
            looped.is_looping = is_looping;
        }
    }

    pub fn ghost(&self) -> Option<&Ghost> {
        self.ghost.as_ref()
    }

    /// Makes the present run the ghost.
    pub fn pin_ghost(&mut self) {
        self.displaced_ghost = None;
        let ghost = self.run_under(&self.settings.clone());
        self.set_ghost(ghost);
    }

    /// Shows the present run under other settings as the ghost, until the preview is ended or anything is edited.
    pub fn preview_as_ghost(&mut self, settings: &Settings) {
        self.end_ghost_preview();
        self.displaced_ghost = self.ghost.take();
        let preview = self.run_under(settings).map(|ghost| Ghost {
            is_preview: true,
            ..ghost
        });
        self.set_ghost(preview);
    }

    /// If the ghost is a preview, goes back to the ghost that there was before it, or to none.
    pub fn end_ghost_preview(&mut self) {
        if self.ghost.as_ref().is_some_and(|ghost| ghost.is_preview) {
            let displaced = self.displaced_ghost.take();
            self.set_ghost(displaced);
        }
    }

    /// The present run as a ghost with some settings. A live run becomes a take.
    fn run_under(&mut self, settings: &Settings) -> Option<Ghost> {
        self.ensure_take();
        Some(Ghost {
            inputs: RunInputs::new(settings, &self.looped_take.as_ref()?.source),
            variant: self.variant.clone(),
            differences: Vec::new(),
            is_preview: false,
        })
    }

    fn set_ghost(&mut self, ghost: Option<Ghost>) {
        let inputs = ghost.as_ref().map(|ghost| ghost.inputs.clone());
        self.worker.send(Request::SetGhost(inputs));
        self.ghost = ghost;
        self.update_ghost_differences();
    }

    /// Drops the ghost. Later edits to this take do not pin another.
    pub fn drop_ghost(&mut self) {
        if let Some(looped) = &mut self.looped_take {
            looped.pins_ghost_on_edit = false;
        }
        self.displaced_ghost = None;
        self.set_ghost(None);
    }

    pub(super) fn update_ghost_differences(&mut self) {
        if let Some(ghost) = &mut self.ghost {
            ghost.differences = differences(ghost.inputs.settings.scene(), self.settings.scene());
        }
    }

    /// Follows what an edit has done to the scene's copy of the take. Returns whether the take's contents changed.
    pub(super) fn follow_kept_take(&mut self, scene: &Scene) -> bool {
        let Some(looped) = &mut self.looped_take else {
            return false;
        };
        let Some(before) = looped.kept.take().or(looped.deleted.take()) else {
            return false;
        };

        // Look under its name and then, in case it was renamed, by its contents. It may also have been deleted.
        let by_name = scene.takes.get(&before.name).map(|take| (before.name.as_str(), take));
        let by_contents = || scene.takes.iter().find(|(_, take)| **take == before.take);
        let Some((name, take)) = by_name.or_else(by_contents) else {
            looped.deleted = Some(before);
            return false;
        };
        looped.kept = Some(KeptTake::new(name, take));

        let has_changed = *take != before.take;
        if has_changed {
            looped.source = take.clone();
            looped.before_preview = None;
        }
        has_changed
    }

    /// Brings edited settings into the run, and leaves the pinning of a ghost to the next edit.
    pub fn apply_edit_without_ghost(&mut self, settings: &Settings) {
        let looped = self.looped_take.as_mut();
        let pins_ghost = looped.is_some_and(|looped| std::mem::take(&mut looped.pins_ghost_on_edit));
        self.apply_edit(settings);
        if let Some(looped) = &mut self.looped_take {
            looped.pins_ghost_on_edit |= pins_ghost;
        }
    }

    /// Simulates the take again under edited settings.
    pub(super) fn resimulate_take(&mut self, settings: &Settings) {
        // The first edit of a take leaves the run as it was behind, to compare with.
        let wants_ghost = self.ghost.is_none()
            && self
                .looped_take
                .as_ref()
                .is_some_and(|looped| looped.pins_ghost_on_edit);
        if wants_ghost && !differences(self.settings.scene(), settings.scene()).is_empty() {
            self.pin_ghost();
        }

        // The project carries a kept take over renames. One that it does not keep is carried here.
        let old_settings = std::mem::replace(&mut self.settings, settings.clone());
        let Some(looped) = &mut self.looped_take else { return };
        if looped.kept.is_none() {
            follow_take_renames(&mut looped.source, old_settings.scene(), settings.scene());
        }
        looped.update_inputs(settings);
        self.worker.send(Request::Load(looped.inputs.clone()));

        // At another tick rate, the cursor stays at the same time.
        let old_rate = u64::from(old_settings.scene().tick_rate);
        let new_rate = u64::from(settings.scene().tick_rate);
        if old_rate != new_rate {
            self.jump(self.cursor * new_rate / old_rate);
        }
    }
}
