//! A snapshot as bytes, for the same build of a game to read in another process.
//!
//! | Part | Holds |
//! | --- | --- |
//! | Envelope | The magic bytes, a checksum of all that follows, and the release. Every release keeps this part as it is |
//! | [`Header`] | What a reader must have for the rest to mean anything |
//! | Recipes | The settings and assets that the state points to. `links.rs` has these |
//! | State | The physics world's state and the rest, through the derived `Persist` |

mod error;
mod links;
mod values;

use feelwright_math::{Decoder, Encoder, Persist, layout};
use feelwright_physics as physics;
use xxhash_rust::xxh3::xxh3_64;

pub use self::error::{SaveError, SaveErrorKind};
use self::links::Recipe;
pub(super) use self::values::{decode_value, encode_value};
use super::overrides::SettingsSource;
use super::snapshot::Snapshot;
use super::state::WorldState;
use crate::build::{Overrides, Settings};

const MAGIC: &[u8] = b"Feelwright snapshot\0";
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Changes whenever a field of the state is added, removed, renamed or moved.
const LAYOUT: u64 = layout(
    "snapshot",
    &[
        Header::LAYOUT,
        Recipe::LAYOUT,
        physics::State::LAYOUT,
        WorldState::LAYOUT,
    ],
);

#[derive(Persist)]
struct Header {
    /// The identity of the authored settings.
    scene: u64,
    overrides: Overrides,
    /// The identity of the settings in use, which are the authored ones under the overrides.
    overridden_scene: u64,
    /// Which parts of the settings in use are the authored ones themselves.
    shared_parts: Vec<bool>,
    command_count: usize,
}

impl Snapshot {
    /// The snapshot as bytes, to write to a file or send away. Only the same release can read them, under the same
    /// settings. For a save that outlives a patch of the game, see [`World::save`](crate::World::save).
    #[doc(alias = "serialize")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self {
            source: SettingsSource { authored, overrides },
            settings,
            physics,
            state,
            command_count,
        } = self;

        // The state is encoded first, since that finds the links.
        let mut encoder = Encoder::default();
        physics.encode(&mut encoder);
        state.encode(&mut encoder);
        let (state_bytes, links) = encoder.finish();

        let header = Header {
            scene: authored.identity(),
            overrides: overrides.clone(),
            overridden_scene: settings.identity(),
            shared_parts: settings.parts_shared_with(authored),
            command_count: *command_count,
        };
        let mut encoder = Encoder::default();
        encoder.text(RELEASE);
        LAYOUT.encode(&mut encoder);
        header.encode(&mut encoder);
        links::describe(&links, settings).encode(&mut encoder);
        let (mut contents, _) = encoder.finish();
        contents.extend(state_bytes);

        [MAGIC, &xxh3_64(&contents).to_le_bytes(), &contents].concat()
    }

    /// Reads what [`Self::to_bytes`] wrote. `settings` must have the values and the models of those that the world was
    /// given last, by [`World::new`](crate::World::new) or by a hot reload. They may come from another folder.
    ///
    /// A world that restores the snapshot goes on bit for bit as the first did, and its handles name the same things.
    #[doc(alias = "deserialize")]
    pub fn from_bytes(bytes: &[u8], settings: &Settings) -> Result<Self, SaveError> {
        let mut decoder = Decoder {
            bytes: checked_contents(bytes)?,
            links: &[],
            context: settings,
        };

        // See that this build and these settings can make sense of the rest.
        let release: String = decoder.read()?;
        if release != RELEASE {
            let message = format!("the snapshot is from release {release}, and this is {RELEASE}");
            return Err(SaveError::new(SaveErrorKind::OtherRelease, message));
        }
        if decoder.read::<u64>()? != LAYOUT {
            return Err(SaveError::other_build("its state has other fields"));
        }
        let header: Header = decoder.read()?;
        if header.scene != settings.identity() {
            return Err(SaveError::other_scene("its values or its models are not these"));
        }

        // Build the settings that the world ran under, and all else that its state points to.
        let source = SettingsSource {
            authored: settings.clone(),
            overrides: header.overrides,
        };
        let overridden = source.build(settings).sharing_only(&header.shared_parts, settings);
        let overridden = overridden.map_err(|cause| SaveError::other_scene(&cause))?;
        if header.overridden_scene != overridden.identity() {
            return Err(SaveError::other_scene("its overrides give other values here"));
        }
        let links = links::follow(decoder.read()?, &overridden)?;

        let mut decoder = Decoder {
            bytes: decoder.bytes,
            links: &links,
            context: &overridden,
        };
        let physics: physics::State = decoder.read()?;
        let state = decoder.read()?;
        if !decoder.bytes.is_empty() || !physics.has_valid_constraints() {
            return Err(SaveError::damaged("its contents do not add up"));
        }

        Ok(Self {
            source,
            settings: overridden,
            physics,
            state,
            command_count: header.command_count,
        })
    }
}

/// What follows the checksum, if it has that checksum.
fn checked_contents(bytes: &[u8]) -> Result<&[u8], SaveError> {
    let Some((checksum, contents)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk) else {
        let message = "these bytes are not a snapshot: they do not start as one does";
        return Err(SaveError::new(SaveErrorKind::Damaged, message));
    };
    if u64::from_le_bytes(*checksum) != xxh3_64(contents) {
        return Err(SaveError::damaged("it has been cut short or changed"));
    }
    Ok(contents)
}
