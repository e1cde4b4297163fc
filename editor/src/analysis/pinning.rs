//! Fitting a take's pins to its run, and noticing when a run misses what its ghost made.

use std::collections::BTreeSet;
use std::sync::Arc;

use feelwright_runtime::tuning::{Anchor, Pin, Place};
use feelwright_runtime::{Settings, Take};

use super::TakeAnalysis;
use super::leniency::SAME_LEVEL;
use crate::document::follow_take_renames;
use crate::document::take::{Control, holds_of};
use crate::playback::presses::{JudgedPress, judge_presses};
use crate::playback::{Landing, SpanKind};
use crate::util::Progress;

/// A take whose pins are to be fitted by a run. Two are equal only if one is a clone of the other.
#[derive(Clone)]
pub struct PinFitting {
    settings: Settings,
    take: Arc<Take>,
    /// The ticks of the pins that are new or have moved.
    changed: Vec<u32>,
    purpose: Purpose,
}

#[derive(Clone)]
enum Purpose {
    /// The designer has added or removed a pin. The run is as it was, so every pin is counted again.
    Chosen,
    /// Pins have moved with their input. The run goes another way from there, which the later pins must follow.
    Moved,
    /// The pins are made on the ghost's run, for a scene with these settings. Those that do not fit are left out.
    Suggested(Settings),
}

/// The fitted take, with anything that the designer should know of it, or why a pin cannot be made.
pub type FittedTake = Result<(Take, Option<String>), String>;

impl PartialEq for PinFitting {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.take, &other.take)
    }
}

impl PinFitting {
    fn new(settings: &Settings, mut take: Take, changed: Vec<u32>, purpose: Purpose) -> Self {
        take.pins.sort_by_key(|pin| pin.tick);
        Self {
            settings: settings.clone(),
            take: Arc::new(take),
            changed,
            purpose,
        }
    }

    pub fn added(settings: &Settings, mut take: Take, pin: Pin) -> Self {
        let changed = vec![pin.tick];
        take.pins.push(pin);
        Self::new(settings, take, changed, Purpose::Chosen)
    }

    /// For a take that has lost a pin.
    pub fn recount(settings: &Settings, take: Take) -> Self {
        Self::new(settings, take, Vec::new(), Purpose::Chosen)
    }

    pub fn moved(settings: &Settings, take: Take, moved_pins: Vec<u32>) -> Self {
        Self::new(settings, take, moved_pins, Purpose::Moved)
    }

    /// Pins what a character does on the run to the places at which its ghost does it.
    pub fn as_in_ghost(ghost: &TakeAnalysis, character: &str, settings: &Settings) -> Self {
        let mut take = Take::clone(ghost.inputs.take());
        let ticks: Vec<_> = pinnable_ticks(ghost, character).into_iter().collect();
        let pin_at = |tick: &u32| Pin::new(*tick, character, Anchor::Place(Place::default()));
        take.pins.extend(ticks.iter().map(pin_at));
        Self::new(
            &ghost.inputs.settings,
            take,
            ticks,
            Purpose::Suggested(settings.clone()),
        )
    }

    /// The background job.
    pub fn run(&self, progress: &Progress<FittedTake>) {
        progress.publish(self.fit());
    }

    fn fit(&self) -> FittedTake {
        let mut take = Take::clone(&self.take);
        let mut unfitted = take.fit_pins(&self.settings, &self.changed);
        unfitted.retain(|tick| self.changed.contains(tick));
        let first_unfitted = take
            .pins
            .iter()
            .find(|pin| unfitted.contains(&pin.tick))
            .map(why_unfitted);

        match &self.purpose {
            Purpose::Chosen => {
                first_unfitted.map_or(Ok((take, None)), |cause| Err(format!("No pin was made: {cause}.")))
            }
            Purpose::Moved => {
                for (fitted, before) in take.pins.iter_mut().zip(&self.take.pins) {
                    if !self.changed.contains(&fitted.tick) {
                        fitted.clone_from(before);
                    }
                }
                take.pins.retain(|pin| !unfitted.contains(&pin.tick));
                Ok((
                    take,
                    first_unfitted.map(|cause| format!("The pin was removed: {cause}.")),
                ))
            }
            Purpose::Suggested(settings) => {
                // A pin counts from the one before it, so leaving any out needs another count.
                if !unfitted.is_empty() {
                    take.pins.retain(|pin| !unfitted.contains(&pin.tick));
                    take.fit_pins(&self.settings, &[]);
                }
                follow_take_renames(&mut take, self.settings.scene(), settings.scene());
                Ok((take, None))
            }
        }
    }
}

fn why_unfitted(pin: &Pin) -> String {
    let Pin { character, tick, .. } = pin;
    if matches!(pin.anchor, Anchor::Place(_)) {
        format!("{character} is not moving at tick {tick}, so it passes no place")
    } else {
        format!("{character} does not do that before tick {tick}, counting from the pin before")
    }
}

/// The unpinned ticks at which a character that runs on the ground presses a button, turns or lets go of the stick.
///
/// What is done in the air or at rest is best left at its time after the pin before it.
fn pinnable_ticks(analysis: &TakeAnalysis, character: &str) -> BTreeSet<u32> {
    let take = analysis.inputs.take();
    let holds = holds_of(take, character);
    let pushes = holds.get(&Control::Stick).map_or(&[][..], Vec::as_slice);
    let mut ticks: BTreeSet<_> = holds.values().flatten().map(|hold| hold.start).collect();
    ticks.extend(pushes.iter().filter_map(|push| push.end));

    let mut footing = Vec::new();
    if let Some(spans) = analysis.event_log.spans.characters.get(character) {
        let on_ground = spans.of(SpanKind::Mode).filter(|span| &*span.text == "ground");
        footing.extend(on_ground.chain(spans.of(SpanKind::Coyote)));
    }
    footing.sort_by_key(|span| span.start);

    ticks.retain(|&tick| {
        let push = pushes[..pushes.partition_point(|push| push.start < tick)].last();
        let span = footing[..footing.partition_point(|span| span.start <= tick.into())].last();
        push.is_some_and(|push| push.end.is_none_or(|end| tick <= end))
            && span.is_some_and(|span| span.end.is_none_or(|end| u64::from(tick) < end))
            && take.pins.binary_search_by_key(&tick, |pin| pin.tick).is_err()
            && tick < take.end
    });
    ticks
}

/// A press that made something in the ghost's run, and does not in this one.
pub struct Miss {
    pub character: String,
    /// The tick of the press in this run.
    pub tick: u32,
    pub description: String,
    /// Whether the press, or input that leads up to it, has a place that it is not pinned to yet.
    pub can_be_pinned: bool,
}

/// The earliest miss of a run, which must play the same take as its ghost.
pub fn first_miss(run: &TakeAnalysis, ghost: &TakeAnalysis) -> Option<Miss> {
    let characters = run.event_log.spans.characters.keys();
    let misses = characters.filter_map(|character| first_miss_of(character, run, ghost));
    misses.min_by_key(|miss| miss.tick)
}

fn first_miss_of(character: &str, run: &TakeAnalysis, ghost: &TakeAnalysis) -> Option<Miss> {
    let [own, ghosts] = [run, ghost].map(|analysis| press_results(analysis, character));
    if own.len() != ghosts.len() {
        return None;
    }

    let misses = own
        .iter()
        .zip(&ghosts)
        .filter_map(|(own, ghosts)| Some((own, ghosts, own.lacks(ghosts)?)));
    let (own, ghosts, lack) = misses.min_by_key(|(own, _, _)| own.press.tick)?;

    // An air jump is not pinned itself, but follows the jump before it.
    let pin_ticks = ghost.inputs.take().pins.iter().map(|pin| pin.tick);
    let last_pin = pin_ticks.filter(|tick| *tick <= ghosts.press.tick).max().unwrap_or(0);
    let pinnable = pinnable_ticks(ghost, character);
    Some(Miss {
        character: character.to_owned(),
        tick: own.press.tick,
        description: format!("{} at tick {} {lack}.", own.press.control.name(), own.press.tick),
        can_be_pinned: pinnable.range(last_pin..=ghosts.press.tick).next().is_some(),
    })
}

/// A press, and what followed it before the next press of its control that did anything.
struct PressResult<'a> {
    press: JudgedPress,
    landing: Option<&'a Landing>,
    victim: Option<&'a str>,
}

impl PressResult<'_> {
    /// What another run's press made and this one did not, as the end of a sentence.
    fn lacks(&self, other: &Self) -> Option<String> {
        if other.press.is_lost {
            return None;
        }

        // In a level that is one mesh, only the height tells one platform from another.
        let is_same = |one: &Landing, other: &Landing| {
            one.body == other.body && (one.position[1] - other.position[1]).abs() <= SAME_LEVEL
        };
        if self.press.is_lost {
            Some("no longer does anything".to_owned())
        } else if let Some(landing) = other
            .landing
            .filter(|other| self.landing.is_none_or(|own| !is_same(own, other)))
        {
            Some(format!("no longer lands where it did, on {}", landing.body))
        } else {
            let victim = other.victim.filter(|_| self.victim.is_none())?;
            Some(format!("no longer hits {victim}"))
        }
    }
}

/// A character's presses between the marks, by control and then by tick, so that two runs of a take list them alike.
fn press_results<'a>(analysis: &'a TakeAnalysis, character: &str) -> Vec<PressResult<'a>> {
    let log = &analysis.event_log;
    let take = analysis.inputs.take();
    let mut presses = judge_presses(analysis.inputs.settings.scene(), take, character, log);
    presses.retain(|press| (take.start..take.end).contains(&press.tick));
    presses.sort_by(|one, other| one.control.cmp(&other.control));

    let mut results = Vec::new();
    for (index, press) in presses.iter().enumerate() {
        let mut later = presses[index + 1..]
            .iter()
            .take_while(|next| next.control == press.control);
        let next = later.find(|next| !next.is_lost);
        let ticks = u64::from(press.tick) + 1..=next.map_or(u64::MAX, |next| next.tick.into());
        let later_landings = &log.landings[log.landings.partition_point(|landing| landing.tick < *ticks.start())..];
        let later_hits = &log.hits[log.hits.partition_point(|hit| hit.tick < *ticks.start())..];
        let mut landings = later_landings
            .iter()
            .take_while(|landing| ticks.contains(&landing.tick));
        let mut hits = later_hits.iter().take_while(|hit| ticks.contains(&hit.tick));

        let is_jump = press.control.name() == "Jump";
        results.push(PressResult {
            press: press.clone(),
            landing: landings.find(|landing| is_jump && landing.character == character),
            victim: hits
                .find(|hit| !is_jump && hit.attacker == character)
                .map(|hit| hit.victim.as_str()),
        });
    }
    results
}
