//! Telling, tick by tick, whether a pin's anchor has come.

use feelwright_math::Vec3;

use crate::character::CharacterView;
use crate::replay::{Anchor, Pin, Place};
use crate::world::{Event, World};

/// A place has come once this share of another step would pass it. A press at a ledge must not be a tick late, so the
/// share is nearly 1. It is below 1 so that a run which is slowing down finds the tick of its own recording.
const LOOK_AHEAD_SHARE: f32 = 0.9;

pub(super) struct AnchorWatch<'a> {
    pin: &'a Pin,
    /// The character a tick ago, if it was in the world.
    last: Option<Sample>,
    /// Whether the character has passed the place, and is still to land.
    awaits_ground: bool,
}

#[derive(Clone, Copy)]
struct Sample {
    /// From the anchor's place to the character's feet. It is zero for any other anchor.
    offset: Vec3,
    /// Whether the place was still more than a step away.
    is_before_place: bool,
    is_grounded: bool,
    is_rising: bool,
}

impl<'a> AnchorWatch<'a> {
    /// Starts to watch. What happened in the tick that the world has just simulated does not count.
    pub fn new(pin: &'a Pin, world: &World) -> Self {
        let mut watch = Self {
            pin,
            last: None,
            awaits_ground: false,
        };
        watch.has_come(world);
        watch
    }

    /// Whether the anchor came in the tick that the world has just simulated. Call it after every tick.
    pub fn has_come(&mut self, world: &World) -> bool {
        let name = self.pin.character.as_str();
        let last = self.last.take();
        let Some(character) = world.character(name) else {
            return false;
        };
        self.last = self.sample(world, &character, last);
        let samples = last.zip(self.last);

        let mut events = world.events().iter().chain(world.graph_events());
        match &self.pin.anchor {
            Anchor::Tick => false,
            Anchor::Place(place) => samples.is_some_and(|(last, now)| self.has_passed(place, &character, last, now)),
            Anchor::Apex => samples.is_some_and(|(last, now)| last.is_rising && !now.is_rising && !now.is_grounded),
            Anchor::Landing => events.any(|event| matches!(event, Event::Land(land) if land.character == name)),
            Anchor::Jump => events.any(|event| matches!(event, Event::Jump(jump) if jump.character == name)),
            Anchor::Hit => events.any(|event| matches!(event, Event::Hit(hit) if hit.character == name)),
            Anchor::State(entry) => events.any(|event| {
                matches!(event, Event::StateChanged(change) if change.character == name && change.to == entry.state)
            }),
            Anchor::Window(opening) => events.any(|event| {
                matches!(event, Event::WindowOpened(window) if window.character == name && window.name == opening.window)
            }),
        }
    }

    /// `None` while the body of the anchor's place is not in the world.
    fn sample(&self, world: &World, character: &CharacterView, last: Option<Sample>) -> Option<Sample> {
        let mut sample = Sample {
            offset: Vec3::ZERO,
            is_before_place: false,
            is_grounded: character.grounded,
            is_rising: !character.grounded && character.velocity[1] > 0.0,
        };
        if let Anchor::Place(place) = &self.pin.anchor {
            sample.offset = position_on(&place.body, world, character)? - place.position.into();
            let step = last.map_or(Vec3::ZERO, |last| sample.offset - last.offset);
            sample.is_before_place = (sample.offset + step * LOOK_AHEAD_SHARE).dot(place.direction.into()) < 0.0;
        }
        Some(sample)
    }

    fn has_passed(&mut self, place: &Place, character: &CharacterView, last: Sample, now: Sample) -> bool {
        let is_passing = last.is_before_place && !now.is_before_place && now.offset.length() <= place.radius;
        let has_footing = now.is_grounded || last.is_grounded && !now.is_rising || character.is_in_coyote_time();

        let is_past = is_passing || self.awaits_ground;
        self.awaits_ground = is_past && place.on_ground && !has_footing;
        is_past && !self.awaits_ground
    }
}

/// Where a character's feet are, measured from a body, or with no name from the world's origin.
pub(super) fn position_on(body: &str, world: &World, character: &CharacterView) -> Option<Vec3> {
    let feet = Vec3::from(character.position);
    if body.is_empty() {
        return Some(feet);
    }
    Some(feet - world.body(body)?.status.pose.position.into())
}
