//! What a game or a renderer can see of an effect.

use feelwright_particles::{Activity, EmitterStats};

/// An effect at a tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EffectView<'a> {
    /// The effect's name in the scene.
    pub name: &'a str,
    /// The position of the instance that was started last, in metres.
    pub position: [f32; 3],
    /// The rotation of that instance, as a quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// Whether any instance is still emitting, or still has particles.
    pub activity: Activity,
    /// The particle counts of all its instances together.
    #[doc(alias = "stats")]
    pub tally: EmitterStats,
    /// How many of its plays were cut short, or never seen, because a later play needed their instance.
    pub dropped_copies: u64,
}

impl EffectView<'_> {
    /// The same view under another name, which need not live as long.
    pub(crate) fn with_name(self, name: &str) -> EffectView<'_> {
        let Self {
            name: _,
            position,
            rotation,
            activity,
            tally,
            dropped_copies,
        } = self;
        EffectView {
            name,
            position,
            rotation,
            activity,
            tally,
            dropped_copies,
        }
    }
}
