//! Whether a jump makes the ledge that it heads for: by how much it clears the lip, or how far it falls short.
//!
//! A flight lasts from a jump until the character has a hold again, through any air jumps and dashes on the way.

use std::collections::BTreeMap;

use feelwright_runtime::moves::MoveKind;
use feelwright_runtime::{CharacterView, Event, World};
use glam::{Vec3, Vec3Swizzles};

use super::character::Start;
use super::ledges::{Crossing, LedgeFinder, SWEEP_RADIUS};
use super::occurrence::{Interruption, OccurrenceLog};
use super::{Metric, MetricId, Occurrence, Outcome};

// The thresholds below are judgements of what a designer would count, and are not derived from anything.

/// A jump that lands on the level that it left was heading for a ledge if it ends within this many metres of it.
const NEAR_LEDGE: f32 = 1.0;

/// A jump that lands in a pit was heading for the far side if it ends within this many metres of it.
const WIDEST_PIT: f32 = 10.0;

/// A ledge is looked for down to this many metres below the take-off.
const DEEPEST_LEDGE: f32 = 10.0;

/// Ledges are looked for once a flight is this many metres below its take-off, before a lift has had time to move far.
const SURVEY_DEPTH: f32 = 3.0;

/// A flight that covers fewer metres than this over the ground heads the way that the stick points.
const MIN_TRAVEL: f32 = 0.3;

/// A miss is never by fewer metres than this, so that a target of 0 with the usual tolerance fails.
const MIN_SHORTFALL: f32 = 0.02;

/// However high a jump is, no more spheres than this are cast ahead of it.
const MAX_SWEEPS: usize = 400;

/// Measures the flights of one character.
#[derive(Default)]
pub(super) struct FlightMeter {
    flight: Option<Flight>,
}

struct Flight {
    tick: u64,
    /// Where the feet were at each tick, from the take-off on.
    path: Vec<Vec3>,
    /// The way in which the stick last pointed.
    steering: Vec3,
    /// The lips that it has passed over, apart from that of the platform which it left.
    crossings: Vec<Crossing>,
    /// The lips that lay ahead when it had fallen by `SURVEY_DEPTH`.
    surveyed: Option<Vec<Vec3>>,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Ending {
    Landed,
    /// The hands caught a ledge.
    Caught,
    /// It respawned, or there is nothing left to land on.
    Fell,
}

/// How far a flight was from a lip.
struct Miss {
    distance: f32,
    ends: [Vec3; 2],
}

impl FlightMeter {
    /// Takes in the tick that began at `start`.
    pub fn observe(&mut self, world: &World, character: &CharacterView, start: Start, log: &mut OccurrenceLog) {
        let is_own_jump = |event: &Event| matches!(event, Event::Jump(jump) if jump.character == character.name);
        let has_made = |kind: MoveKind| has_made(world, character, kind);

        // A jump off a wall heads a new way.
        if has_made(MoveKind::WallJump) {
            self.interrupt(character.name, Interruption::By("a wall jump", start.tick), log);
        }
        if world.events().iter().any(is_own_jump) && (self.flight.is_none() || !has_made(MoveKind::AirJump)) {
            self.end(world, character, Ending::Landed, log);
            self.flight = Some(Flight::new(start));
        }

        let Some(flight) = &mut self.flight else { return };
        flight.advance(&LedgeFinder::new(world, character), character);
        if has_made(MoveKind::LedgeGrab) || has_made(MoveKind::Mantle) {
            self.end(world, character, Ending::Caught, log);
        } else if character.grounded || has_made(MoveKind::Bounce) {
            self.end(world, character, Ending::Landed, log);
        }
    }

    /// Ends a flight that has gone below the kill height.
    pub fn respawn(&mut self, world: &World, character: &CharacterView, log: &mut OccurrenceLog) {
        self.end(world, character, Ending::Fell, log);
    }

    /// Ends a flight that has fallen past its take-off with nothing under it. Returns whether there was one.
    pub fn end_if_lost(&mut self, world: &World, character: &CharacterView, log: &mut OccurrenceLog) -> bool {
        let is_lost = self.flight.as_ref().is_some_and(|flight| {
            flight.depth() > character.authored.controller.height
                && !LedgeFinder::new(world, character).has_ground_under(flight.feet())
        });
        if is_lost {
            self.end(world, character, Ending::Fell, log);
        }
        is_lost
    }

    pub fn interrupt(&mut self, name: &str, interruption: Interruption, log: &mut OccurrenceLog) {
        if let Some(flight) = self.flight.take() {
            for metric in [Metric::JumpShortfall, Metric::JumpClearance] {
                let reason = interruption.reason("jump", flight.tick);
                log.skip(MetricId::new(metric, name), flight.tick, reason);
            }
        }
    }

    fn end(&mut self, world: &World, character: &CharacterView, ending: Ending, log: &mut OccurrenceLog) {
        if let Some(flight) = self.flight.take() {
            let finder = LedgeFinder::new(world, character);
            let [shortfall, clearance] = flight.judge(&finder, character, ending);
            log.add(MetricId::new(Metric::JumpShortfall, character.name), shortfall);
            log.add(MetricId::new(Metric::JumpClearance, character.name), clearance);
        }
    }
}

impl Flight {
    fn new(start: Start) -> Self {
        Self {
            tick: start.tick,
            path: vec![start.position],
            steering: Vec3::ZERO,
            crossings: Vec::new(),
            surveyed: None,
        }
    }

    fn feet(&self) -> Vec3 {
        self.path[self.path.len() - 1]
    }

    /// How far the feet are below the take-off.
    fn depth(&self) -> f32 {
        self.path[0].y - self.feet().y
    }

    fn advance(&mut self, finder: &LedgeFinder, character: &CharacterView) {
        let (from, to) = (self.feet(), Vec3::from(character.position));
        self.path.push(to);
        let [x, z] = character.stick;
        self.steering = Vec3::new(x, 0.0, z).normalize_or(self.steering);

        for crossing in finder.crossings(from, to) {
            if crossing.is_rise || !self.crossings.is_empty() {
                self.crossings.push(crossing);
            }
        }

        if self.depth() < SURVEY_DEPTH {
            self.surveyed = None;
        } else if self.surveyed.is_none() {
            self.surveyed = Some(self.lips_ahead(finder, character));
        }
    }

    /// The flight's shortfall and its clearance.
    fn judge(mut self, finder: &LedgeFinder, character: &CharacterView, ending: Ending) -> [Occurrence; 2] {
        let (tick, feet) = (self.tick, self.feet());
        let unmeasured = |what: &str| format!("its jump at tick {tick} {what}");

        // The capsule's round foot can land on a lip before its middle is over it.
        if ending == Ending::Landed {
            let ahead = feet + self.heading() * (character.authored.controller.radius + SWEEP_RADIUS);
            let rises = finder.crossings(feet, ahead).into_iter();
            let caught = rises.filter(|crossing| crossing.is_rise && crossing.lip.y > feet.y - SWEEP_RADIUS);
            self.crossings.extend(caught);
        }

        let is_underfoot = |crossing: &Crossing| crossing.is_rise && crossing.lip.y - feet.y < finder.ledge_height;
        let is_on_ledge = self
            .crossings
            .last()
            .is_some_and(|last| is_underfoot(last) && feet.y - last.lip.y < finder.ledge_height);
        let has_made_it = ending == Ending::Caught || (ending == Ending::Landed && is_on_ledge);

        if !has_made_it && let Some(miss) = self.nearest_miss(finder, character, ending) {
            let note = short_by(miss.distance);
            let reason = unmeasured(&format!("falls {note}"));
            return [
                Occurrence::measured(miss.distance, tick, miss.ends).with_note(note.clone()),
                Occurrence::new(tick, Outcome::Failed(reason)).with_note(note),
            ];
        }

        let clearance_of = |crossing: &Crossing| crossing.feet.y - crossing.lip.y;
        let crossings = self.crossings.iter();
        let closest = crossings.min_by(|one, other| clearance_of(one).total_cmp(&clearance_of(other)));
        let made = Occurrence::new(tick, Outcome::Measured(0.0));
        let both = |outcome: Outcome| [outcome.clone(), outcome].map(|outcome| Occurrence::new(tick, outcome));
        match (ending, closest) {
            (Ending::Fell, Some(_)) => both(Outcome::Failed(unmeasured("overshoots its ledge, and never lands"))),
            (Ending::Fell, None) => both(Outcome::Failed(unmeasured("never lands, and has no ledge ahead of it"))),
            (Ending::Caught, _) => {
                let reason = unmeasured("catches the ledge with its hands");
                [made, Occurrence::new(tick, Outcome::Skipped(reason))]
            }
            (Ending::Landed, Some(closest)) => {
                let ends = [closest.lip, closest.feet];
                [made, Occurrence::measured(clearance_of(closest), tick, ends)]
            }
            (Ending::Landed, None) => both(Outcome::Skipped(unmeasured("heads for no ledge"))),
        }
    }

    /// The level direction from the take-off to where the flight comes back down, or zero if it goes nowhere.
    fn heading(&self) -> Vec3 {
        let take_off = self.path[0];
        let end = self.descent_through(take_off.y).unwrap_or(self.feet());
        let travel = (end - take_off).with_y(0.0);
        if travel.length() < MIN_TRAVEL {
            self.steering
        } else {
            travel.normalize()
        }
    }

    fn apex(&self) -> Vec3 {
        let highest = self.path.iter().max_by(|one, other| one.y.total_cmp(&other.y));
        highest.copied().unwrap_or_default()
    }

    /// Where the feet last come down through a height.
    fn descent_through(&self, height: f32) -> Option<Vec3> {
        let last_above = self.path.iter().rposition(|point| point.y > height)?;
        let (above, below) = (self.path[last_above], *self.path.get(last_above + 1)?);
        Some(above.lerp(below, (above.y - height) / (above.y - below.y)))
    }

    /// The lips ahead of the way down, and those up to the character's height above the apex.
    fn lips_ahead(&self, finder: &LedgeFinder, character: &CharacterView) -> Vec<Vec3> {
        let (heading, apex) = (self.heading(), self.apex());
        if heading == Vec3::ZERO {
            return Vec::new();
        }

        let top = apex.y + character.authored.controller.height - 2.0 * SWEEP_RADIUS;
        let bottom = self.feet().y.max(self.path[0].y - DEEPEST_LEDGE) + SWEEP_RADIUS;
        let heights = (0..MAX_SWEEPS).map(|index| top - index as f32 * 1.5 * SWEEP_RADIUS);
        let lip_at = |height: f32| {
            let origin = self.descent_through(height).unwrap_or(apex.with_y(height));
            finder.lip_ahead(origin, heading)
        };
        heights
            .take_while(|height| *height > bottom)
            .filter_map(lip_at)
            .collect()
    }

    /// The miss of the ledge that the flight came nearest to making, if it was heading for any.
    fn nearest_miss(&mut self, finder: &LedgeFinder, character: &CharacterView, ending: Ending) -> Option<Miss> {
        let surveyed = self.surveyed.take().filter(|lips| !lips.is_empty());
        let lips = surveyed.unwrap_or_else(|| self.lips_ahead(finder, character));

        let (feet, depth) = (self.feet(), self.depth());
        let is_heading_for = |lip: &Vec3| {
            let distance = lip.xz().distance(feet.xz()) - character.authored.controller.radius;
            let is_far_side = depth > finder.ledge_height && lip.y > feet.y + depth / 2.0;
            let reach = if is_far_side { WIDEST_PIT } else { NEAR_LEDGE };
            ending == Ending::Fell || (lip.y > feet.y + finder.ledge_height && distance < reach)
        };
        let misses = lips.into_iter().filter(is_heading_for);
        misses
            .map(|lip| self.miss_of(lip, character))
            .min_by(|one, other| one.distance.total_cmp(&other.distance))
    }

    /// How far a lip would have to move for the capsule to catch it: nearer, and lower if the jump is not high enough.
    fn miss_of(&self, lip: Vec3, character: &CharacterView) -> Miss {
        // The capsule catches a lip that meets its round foot, or that corner correction lifts it onto.
        let controller = &character.authored.controller;
        let catch_height = controller.radius.max(controller.foot_correction);
        let feet = self.descent_through(lip.y - catch_height).unwrap_or(self.apex());

        let heading = self.heading();
        let gap = ((lip - feet).dot(heading) - controller.radius).max(0.0);
        let too_low = (lip.y - catch_height - feet.y).max(0.0);
        Miss {
            distance: gap.hypot(too_low).max(MIN_SHORTFALL),
            ends: [lip - heading * gap - Vec3::Y * too_low, lip],
        }
    }
}

/// Makes the other metrics of each of a character's missed jumps say how far it fell short.
pub(super) fn note_misses(character: &str, log: &mut OccurrenceLog) {
    let shortfalls = log.of(&MetricId::new(Metric::JumpShortfall, character));
    let misses = shortfalls
        .iter()
        .filter_map(|each| Some((each.tick, each.note.clone()?)));
    let misses: BTreeMap<_, _> = misses.collect();

    for metric in Metric::OF_JUMP {
        let jumps = log.lists.get_mut(&MetricId::new(metric, character));
        for jump in jumps.into_iter().flatten() {
            let Some(note) = misses.get(&jump.tick) else { continue };
            jump.note = Some(note.clone());
            if jump.value().is_none() {
                jump.outcome = Outcome::Failed(format!("its jump at tick {} falls {note}", jump.tick));
            }
        }
    }
}

pub(super) fn has_made(world: &World, character: &CharacterView, kind: MoveKind) -> bool {
    let is_it =
        |event: &Event| matches!(event, Event::Move(made) if made.character == character.name && made.kind == kind);
    world.events().iter().any(is_it)
}

fn short_by(distance: f32) -> String {
    format!("short by {}", Metric::JumpShortfall.written(distance))
}
