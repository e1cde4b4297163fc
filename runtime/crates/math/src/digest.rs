//! Hashing of simulation state: XXH3 over every number's little-endian bytes, in the order of the fields.

use std::any::Any;
use std::ops::Deref;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use crate::wide::Lanes;
use crate::{DecodeError, Decoder, Encoder, Link, Persist, Quat, Vec3, layout};

/// Receives the bytes of simulation state, and hashes or counts them.
pub struct Hasher {
    /// This is `None` when the bytes are only being counted.
    xxh3: Option<Xxh3Default>,
    bytes: usize,
}

/// State that can be hashed bit for bit, with the same result on every platform.
pub trait Digest {
    /// Feeds all of `self` to the hasher.
    fn digest(&self, hasher: &mut Hasher);
}

/// Hashes some state.
pub fn hash(state: &(impl Digest + ?Sized)) -> u64 {
    let mut hasher = Hasher {
        xxh3: Some(Xxh3Default::new()),
        bytes: 0,
    };
    state.digest(&mut hasher);
    hasher.xxh3.map_or(0, |xxh3| xxh3.digest())
}

/// Counts the bytes that hashing some state would read.
pub fn size(state: &(impl Digest + ?Sized)) -> usize {
    let mut hasher = Hasher { xxh3: None, bytes: 0 };
    state.digest(&mut hasher);
    hasher.bytes
}

macro_rules! digest_numbers {
    ($($number:ty),*) => {$(
        impl Digest for $number {
            fn digest(&self, hasher: &mut Hasher) {
                hasher.bytes += size_of::<Self>();
                if let Some(xxh3) = &mut hasher.xxh3 {
                    xxh3.update(&self.to_le_bytes());
                }
            }
        }
    )*};
}

digest_numbers!(u8, u16, u32, u64, f32, f64);

impl Digest for bool {
    fn digest(&self, hasher: &mut Hasher) {
        u8::from(*self).digest(hasher);
    }
}

impl Digest for str {
    fn digest(&self, hasher: &mut Hasher) {
        self.as_bytes().digest(hasher);
    }
}

impl Digest for Vec3 {
    fn digest(&self, hasher: &mut Hasher) {
        <[f32; 3]>::from(*self).digest(hasher);
    }
}

impl Digest for Lanes {
    fn digest(&self, hasher: &mut Hasher) {
        self.0.digest(hasher);
    }
}

impl Digest for Vec3<Lanes> {
    fn digest(&self, hasher: &mut Hasher) {
        [self.x, self.y, self.z].digest(hasher);
    }
}

impl Digest for Quat {
    fn digest(&self, hasher: &mut Hasher) {
        <[f32; 4]>::from(*self).digest(hasher);
    }
}

impl<T: Digest, const N: usize> Digest for [T; N] {
    fn digest(&self, hasher: &mut Hasher) {
        for item in self {
            item.digest(hasher);
        }
    }
}

impl<T: Digest> Digest for [T] {
    fn digest(&self, hasher: &mut Hasher) {
        // The length keeps an item from hashing the same in either of two neighbouring lists.
        (self.len() as u64).digest(hasher);
        for item in self {
            item.digest(hasher);
        }
    }
}

impl<T: Digest> Digest for Vec<T> {
    fn digest(&self, hasher: &mut Hasher) {
        self.as_slice().digest(hasher);
    }
}

impl<T: Digest> Digest for Option<T> {
    fn digest(&self, hasher: &mut Hasher) {
        self.as_slice().digest(hasher);
    }
}

/// A reference-counted pointer from state to settings. A snapshot shares the settings, and the hash leaves them out.
#[derive(Debug, Default, PartialEq)]
pub struct Shared<T>(Arc<T>);

impl<T> Shared<T> {
    /// Moves a value behind a shared pointer.
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Digest for Shared<T> {
    fn digest(&self, _: &mut Hasher) {}
}

impl<T: Any + Send + Sync> Shared<T> {
    /// The same pointer, without its type.
    pub fn link(&self) -> Link {
        self.0.clone()
    }

    /// The same pointer as a link, if that points to a `T`.
    pub fn from_link(link: &Link) -> Option<Self> {
        Arc::clone(link).downcast().ok().map(Self)
    }
}

impl<T: Any + Send + Sync> Persist for Shared<T> {
    const LAYOUT: u64 = layout("link", &[]);

    fn encode(&self, encoder: &mut Encoder) {
        encoder.link(self.link());
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        decoder.link().map(Self)
    }
}
