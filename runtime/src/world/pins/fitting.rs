//! Fitting pins to a run, so that each comes at the very tick that it pins.

use feelwright_math::Vec3;
use feelwright_physics::BodyKind;

use super::PinnedRun;
use super::watch::{AnchorWatch, position_on};
use crate::build::Settings;
use crate::character::CharacterView;
use crate::replay::{Anchor, Pin, Place, Take};
use crate::world::World;

/// Slower than this, in metres a second, a character passes no place.
const MIN_PASSING_SPEED: f32 = 0.1;

impl Take {
    /// Plays the take with every command at its own tick, and gives each pin the `skip` and the `delay` with which it
    /// comes at its tick. The pins at the ticks in `new_places` first get the place that their character is at.
    ///
    /// The take must be at the settings' tick rate. Returns the ticks of the pins that do not fit, which stay as they are.
    #[doc(hidden)]
    pub fn fit_pins(&mut self, settings: &Settings, new_places: &[u32]) -> Vec<u32> {
        let mut pins = std::mem::take(&mut self.pins);
        let mut unfitted = Vec::new();
        let mut run = PinnedRun::new(self, settings);

        for pin in &mut pins {
            let mut fitted = Some(pin.clone()).filter(|pin| pin.anchor != Anchor::Tick);
            if new_places.contains(&pin.tick) && matches!(pin.anchor, Anchor::Place(_)) {
                let place = run.find_place(pin);
                fitted = place.map(|place| Pin::new(pin.tick, &pin.character, Anchor::Place(place)));
            }
            match fitted.and_then(|fitted| run.count_to(fitted)) {
                Some(fitted) => *pin = fitted,
                None if pin.anchor == Anchor::Tick => {}
                None => unfitted.push(pin.tick),
            }
            run.play_to(pin.tick.into(), pin.tick);
        }

        self.pins = pins;
        unfitted
    }
}

impl PinnedRun<'_> {
    /// Plays to a pin's tick, and ties the pin to the last time that its anchor came on the way, if it did.
    fn count_to(&mut self, pin: Pin) -> Option<Pin> {
        self.arm(&pin);
        let mut watch = AnchorWatch::new(&pin, &self.world);
        let mut arrivals = Vec::new();
        while self.world.tick() < pin.tick.into() {
            self.step(pin.tick);
            if watch.has_come(&self.world) {
                arrivals.push(self.world.tick() as u32);
            }
        }

        let (last, skipped) = arrivals.split_last()?;
        Some(Pin {
            skip: skipped.len() as u32,
            delay: pin.tick - last,
            ..pin
        })
    }

    /// The place that a pin's character is passing at the pin's tick, if it moves then. The run is left as it was.
    fn find_place(&mut self, pin: &Pin) -> Option<Place> {
        let snapshot = self.world.snapshot();
        let remaining = self.remaining;

        let mut place = None;
        let mut body = String::new();
        while self.world.tick() < pin.tick.into() {
            let character = self.world.character(&pin.character);
            if let Some(ground) = character.and_then(|character| firm_ground(&self.world, &character)) {
                ground.clone_into(&mut body);
            }
            let before = character.and_then(|character| position_on(&body, &self.world, &character));
            self.step(pin.tick);

            // A press in coyote time is tied to the ledge. At another speed, the time may run out before a place in the air.
            let character = self.world.character(&pin.character);
            if character.is_none_or(|character| !character.is_in_coyote_time()) {
                place = character.and_then(|character| passing_place(&self.world, &character, &body, before?));
            }
        }

        self.world.restore(&snapshot);
        self.remaining = remaining;
        place
    }
}

/// The name of the body that a character stands on, unless that is loose or has no name of its own.
fn firm_ground<'a>(world: &'a World, character: &CharacterView) -> Option<&'a str> {
    let ground = world.body(world.body_name(character.ground()?)?)?;
    (ground.blueprint.body().kind != BodyKind::Dynamic).then_some(ground.name)
}

/// The place of a character that has just come from `before`. Both are measured from a body.
fn passing_place(world: &World, character: &CharacterView, body: &str, before: Vec3) -> Option<Place> {
    let position = position_on(body, world, character)?;
    let step = position - before;

    // Another jump has another height, so the place is passed as seen from above, if it can be.
    let min_step = MIN_PASSING_SPEED * world.settings().tick_seconds();
    let level_step = step - Vec3::Y * step.y;
    let way = [level_step, step].into_iter().find(|way| way.length() > min_step)?;

    let to_thousandths = |vector: Vec3| <[f32; 3]>::from(vector).map(|part| (part * 1e3).round() / 1e3 + 0.0);
    Some(Place {
        body: body.to_owned(),
        position: to_thousandths(position),
        direction: to_thousandths(way.normalized()?),
        on_ground: character.grounded,
        ..Place::default()
    })
}
