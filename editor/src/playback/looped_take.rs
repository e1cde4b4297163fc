//! Playing a take again under edited values, beside a ghost.

use std::ops::RangeInclusive;

use feelwright_runtime::{Scene, Settings, Take};

use super::worker::Request;
use super::{RunInputs, Simulation};
use crate::document::{Difference, differences, follow_renames};

pub struct LoopedTake {
    /// The name that the scene keeps it under, and what it keeps there, whose marks may be others.
    kept: Option<(String, Take)>,
    /// At the rate that it was recorded at.
    source: Take,
    inputs: RunInputs,
    looping: bool,
    /// Whether the next edit leaves a ghost behind.
    would_pin: bool,
}

pub struct Ghost {
    pub inputs: RunInputs,
    /// From its values to the present ones.
    pub differences: Vec<Difference>,
}

impl Simulation {
    /// Loops a take from its in mark. It has a name if the scene keeps it.
    pub fn load(&mut self, name: Option<&str>, take: &Take) {
        self.mount(name.map(|name| (name.to_owned(), take.clone())), take.clone());
        self.restart(&self.settings.clone());
        self.set_playing(true);
    }

    /// Carries on where it is, on a take that the scene now keeps.
    pub fn adopt(&mut self, name: &str, take: &Take) {
        self.mount(Some((name.to_owned(), take.clone())), take.clone());
    }

    fn mount(&mut self, kept: Option<(String, Take)>, source: Take) {
        let inputs = RunInputs::new(&self.settings, &source);
        self.send(Request::Load(inputs.clone()));
        self.looped_take = Some(LoopedTake {
            kept,
            source,
            inputs,
            looping: true,
            would_pin: true,
        });
        self.align_ghost();
    }

    /// The take that is being played again, as it was recorded.
    pub fn take(&self) -> Option<&Take> {
        self.looped_take.as_ref().map(|it| &it.source)
    }

    /// The name that it came from or was last kept under, and whether it is still just that.
    pub fn take_name(&self) -> Option<(&str, bool)> {
        let looped_take = self.looped_take.as_ref()?;
        looped_take.kept.as_ref().map(|(name, kept)| {
            (
                name.as_str(),
                [kept.start, kept.end] == [looped_take.source.start, looped_take.source.end],
            )
        })
    }

    /// What the present run follows from, if its latest settings had held throughout.
    pub fn inputs(&self) -> RunInputs {
        let live = || RunInputs {
            settings: self.settings.clone(),
            take: self.shown.take.clone(),
            recorded_rate: self.shown.take.tick_rate,
        };
        self.looped_take.as_ref().map_or_else(live, |it| it.inputs.clone())
    }

    pub fn marks(&self) -> Option<RangeInclusive<u64>> {
        self.looped_take
            .as_ref()
            .map(|it| it.inputs.take.start.into()..=it.inputs.take.end.into())
    }

    /// The furthest tick that has been played or marked.
    pub fn end(&self) -> u64 {
        self.shown.end.max(self.marks().map_or(0, |it| *it.end()))
    }

    /// Sets the in and the out mark, in either order. A live run becomes a take.
    pub fn mark(&mut self, ticks: [u64; 2]) {
        let start = ticks[0].min(ticks[1]) as u32;
        let end = (ticks[0].max(ticks[1]) as u32).max(start + 1);
        if let Some(looped_take) = &mut self.looped_take {
            let own = |tick: u32| {
                (f64::from(tick) * f64::from(looped_take.source.tick_rate)
                    / f64::from(looped_take.inputs.take.tick_rate))
                .round() as u32
            };
            (looped_take.source.start, looped_take.source.end) = (own(start), own(end));
            looped_take.inputs = RunInputs::new(&self.settings, &looped_take.source);
            return self.align_ghost();
        }
        let mut take = Take::new(&self.settings);
        (take.commands, take.start, take.end) = (
            if self.shows_this_run() {
                self.shown.take.commands.clone()
            } else {
                Vec::new()
            },
            start,
            end,
        );
        self.mount(None, take);
    }

    fn ensure_marks(&mut self) {
        if self.looped_take.is_none() {
            self.mark([
                0,
                self.end().max(self.cursor).max(self.settings.scene().tick_rate.into()),
            ]);
        }
    }

    pub fn is_looping(&self) -> bool {
        self.looped_take.as_ref().is_some_and(|it| it.looping)
    }

    pub fn set_looping(&mut self, looping: bool) {
        self.ensure_marks();
        self.looped_take.iter_mut().for_each(|it| it.looping = looping);
    }

    pub fn ghost(&self) -> Option<&Ghost> {
        self.ghost.as_ref()
    }

    /// Makes the present run the ghost, under its own settings or under others.
    pub fn pin(&mut self, settings: Option<&Settings>) {
        self.ensure_marks();
        let inputs = self
            .looped_take
            .as_ref()
            .map(|it| RunInputs::new(settings.unwrap_or(&self.settings), &it.source));
        self.ghost = inputs.clone().map(|inputs| Ghost {
            inputs,
            differences: Vec::new(),
        });
        self.send(Request::SetGhost(inputs));
        self.compare_with_ghost();
    }

    pub fn drop_ghost(&mut self) {
        self.looped_take.iter_mut().for_each(|it| it.would_pin = false);
        self.ghost = None;
        self.send(Request::SetGhost(None));
    }

    /// The ghost is measured between the same marks.
    fn align_ghost(&mut self) {
        if let (Some(ghost), Some(looped_take)) = (&mut self.ghost, &self.looped_take) {
            let (take, marked) = (
                std::sync::Arc::make_mut(&mut ghost.inputs.take),
                looped_take.source.at_rate(ghost.inputs.settings.scene().tick_rate),
            );
            (take.start, take.end) = (marked.start, marked.end);
        }
    }

    pub(super) fn compare_with_ghost(&mut self) {
        self.ghost
            .iter_mut()
            .for_each(|it| it.differences = differences(it.inputs.settings.scene(), self.settings.scene()));
    }

    /// Notices what an edit has done to the take that the scene keeps. Returns whether it is now another.
    pub(super) fn follow_kept_take(&mut self, scene: &Scene) -> bool {
        let Some(looped_take) = &mut self.looped_take else {
            return false;
        };
        let Some((name, kept)) = looped_take.kept.take() else {
            return false;
        };
        let now = scene
            .takes
            .get(&name)
            .map(|it| (name.as_str(), it))
            .or_else(|| scene.takes.iter().find(|(_, it)| **it == kept));
        looped_take.kept = now.map(|(name, it)| (name.to_owned(), it.clone()));
        now.filter(|(_, it)| **it != kept)
            .inspect(|(_, it)| looped_take.source = (*it).clone())
            .is_some()
    }

    /// Simulates the take again under edited settings.
    pub(super) fn retune(&mut self, settings: &Settings) {
        let would_pin = self.ghost.is_none() && self.looped_take.as_ref().is_some_and(|it| it.would_pin);
        if would_pin && !differences(self.settings.scene(), settings.scene()).is_empty() {
            self.pin(None);
        }
        let old = std::mem::replace(&mut self.settings, settings.clone());
        let Some(looped_take) = &mut self.looped_take else {
            return;
        };
        // The project has seen to one that it keeps.
        if looped_take.kept.is_none() {
            follow_renames(&mut looped_take.source.commands, old.scene(), settings.scene());
        }
        looped_take.inputs = RunInputs::new(settings, &looped_take.source);
        let inputs = looped_take.inputs.clone();
        self.send(Request::Load(inputs));
        if old.scene().tick_rate != settings.scene().tick_rate {
            self.jump(self.cursor * u64::from(settings.scene().tick_rate) / u64::from(old.scene().tick_rate));
        }
        self.align_ghost();
    }
}
