use std::ops::Deref;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use crate::wide::Lanes;
use crate::{Quat, Vec3};

/// Collects the bits of simulation state.
pub struct Hasher {
    /// `None` while they are only being counted.
    bits: Option<Xxh3Default>,
    bytes: usize,
}

/// State that can be hashed bit for bit, with the same result on every platform.
pub trait Digest {
    /// Feeds all of `self` to the hasher.
    fn digest(&self, hasher: &mut Hasher);
}

/// The hash of some state.
pub fn hash(state: &(impl Digest + ?Sized)) -> u64 {
    let mut hasher = Hasher {
        bits: Some(Xxh3Default::new()),
        bytes: 0,
    };
    state.digest(&mut hasher);
    hasher.bits.map_or(0, |bits| bits.digest())
}

/// How many bytes of numbers some state holds.
pub fn size(state: &(impl Digest + ?Sized)) -> usize {
    let mut hasher = Hasher { bits: None, bytes: 0 };
    state.digest(&mut hasher);
    hasher.bytes
}

macro_rules! digest_numbers {
    ($($number:ty),*) => {$(
        impl Digest for $number {
            fn digest(&self, hasher: &mut Hasher) {
                hasher.bytes += size_of::<Self>();
                hasher.bits.iter_mut().for_each(|bits| bits.update(&self.to_le_bytes()));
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
        self.iter().for_each(|item| item.digest(hasher));
    }
}

impl<T: Digest> Digest for [T] {
    fn digest(&self, hasher: &mut Hasher) {
        (self.len() as u64).digest(hasher);
        self.iter().for_each(|item| item.digest(hasher));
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

/// Settings that state points to. A snapshot shares them, and the hash leaves them out.
#[derive(Debug, Default, PartialEq)]
pub struct Shared<T>(Arc<T>);

impl<T> Shared<T> {
    /// Shares a value.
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
