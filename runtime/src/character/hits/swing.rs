//! One opening of a window is a swing. This remembers whom it has hit, and the way that its hitboxes went.

use feelwright_animation::Animator;
use feelwright_math::{Digest, Hasher, Persist, State, Unhashed, Vec3, hash};
use feelwright_physics::BodyHandle;

use super::capsule::WorldCapsule;
use crate::character::handle::CharacterHandle;
use crate::character::sparse_list::SparseList;

/// A trail is kept for this many seconds after its swing.
const TRAIL_SECONDS: f32 = 0.3;

/// The most pieces that a trail has. Those of a longer swing are dropped from its start.
const MAX_TRAIL_PIECES: usize = 256;

/// What a hitbox has hit.
#[derive(Clone, Copy, Debug, Eq, PartialEq, Persist)]
pub(crate) enum Victim {
    Character(CharacterHandle),
    Body(BodyHandle),
}

#[derive(Clone, Copy, Debug, PartialEq, Persist)]
struct Struck {
    /// The hash of the window's name.
    window: u64,
    victim: Victim,
}

impl Digest for Struck {
    fn digest(&self, hasher: &mut Hasher) {
        self.window.digest(hasher);
        match self.victim {
            Victim::Character(character) => character.digest(hasher),
            Victim::Body(body) => body.digest(hasher),
        }
    }
}

/// A character's swings that are under way.
#[derive(Debug, Default, State)]
pub(crate) struct Swing {
    struck: SparseList<Struck>,
    /// Where a hitbox was at the start and at the end of each piece of the latest swing's sweep.
    trail: Unhashed<Vec<[WorldCapsule; 2]>>,
    /// The point of each of its hits, and the direction there.
    marks: Unhashed<Vec<[Vec3; 2]>>,
    /// The seconds since a hitbox was last live.
    trail_age: Unhashed<f32>,
}

impl Swing {
    /// Forgets the victims of each window that has closed or has opened anew, and an old trail.
    pub fn begin_tick(&mut self, animator: &Animator, seconds: f32) {
        let goes_on = |window: u64| {
            let mut windows = animator.windows();
            windows.any(|step| step.span.is_some() && !step.has_opened && hash(step.name) == window)
        };
        self.struck.retain(|struck| goes_on(struck.window));

        *self.trail_age += seconds;
        if *self.trail_age > TRAIL_SECONDS {
            self.trail.clear();
            self.marks.clear();
        }
    }

    pub fn has_struck(&self, window: &str, victim: Victim) -> bool {
        let window = hash(window);
        self.struck.contains(&Struck { window, victim })
    }

    pub fn add_hit(&mut self, window: &str, victim: Victim, point: Vec3, direction: Vec3) {
        let window = hash(window);
        self.struck.push(Struck { window, victim });
        if self.marks.len() < MAX_TRAIL_PIECES {
            self.marks.push([point, direction]);
        }
    }

    /// Adds the way through some places of a hitbox to the trail.
    pub fn extend_trail(&mut self, places: &[WorldCapsule]) {
        self.trail.extend(places.array_windows::<2>());
        let excess = self.trail.len().saturating_sub(MAX_TRAIL_PIECES);
        self.trail.drain(..excess);
        *self.trail_age = 0.0;
    }

    pub fn trail(&self) -> &[[WorldCapsule; 2]] {
        &self.trail
    }

    pub fn marks(&self) -> &[[Vec3; 2]] {
        &self.marks
    }
}
