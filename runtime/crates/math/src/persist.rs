//! Writing simulation state as bytes, and reading it back bit for bit.
//!
//! The bytes are every field in the order of declaration, little-endian, with nothing to name them. So only a build
//! with the same [`Persist::LAYOUT`] can read them. Settings and assets that state points to are not written. They are
//! *links*: the encoder numbers them, and its caller sees to it that the decoder has an equal one for each number.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use crate::wide::Lanes;
use crate::{Quat, Vec3};

/// State that can be written as bytes. Deriving `Digest` or `State` derives this too.
pub trait Persist: Sized {
    /// A hash of the names and the types of the fields, at every depth.
    const LAYOUT: u64;

    /// Writes all of `self`, in at least one byte.
    fn encode(&self, encoder: &mut Encoder);

    /// Reads what [`Self::encode`] wrote.
    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError>;
}

/// A pointer from state to a setting or an asset of any type.
pub type Link = Arc<dyn Any + Send + Sync>;

/// How an `Arc` of a type is written. State is written in place. An asset implements this to be written as a link.
pub trait PersistInArc: Sized {
    /// As [`Persist::LAYOUT`].
    const SHARED_LAYOUT: u64;

    /// As [`Persist::encode`].
    fn encode_shared(this: &Arc<Self>, encoder: &mut Encoder);

    /// As [`Persist::decode`].
    fn decode_shared(decoder: &mut Decoder) -> Result<Arc<Self>, DecodeError>;
}

/// Why bytes could not be read.
#[derive(Debug)]
pub enum DecodeError {
    /// No encoder writes these bytes.
    Malformed,
    /// The bytes are of a type that has changed since. The text says what is different.
    OtherLayout(String),
}

/// Collects bytes and links.
#[derive(Default)]
pub struct Encoder {
    bytes: Vec<u8>,
    links: Vec<Link>,
    link_numbers: HashMap<usize, usize>,
}

impl Encoder {
    /// The bytes, and each thing that they link to, in the order in which it first came up.
    pub fn finish(self) -> (Vec<u8>, Vec<Link>) {
        (self.bytes, self.links)
    }

    /// Writes text, to be read as a `String`.
    pub fn text(&mut self, text: &str) {
        text.len().encode(self);
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// Writes a list, to be read as a `Vec`.
    pub fn list<T: Persist>(&mut self, items: &[T]) {
        items.len().encode(self);
        for item in items {
            item.encode(self);
        }
    }

    /// Writes the number of a link.
    pub fn link(&mut self, link: Link) {
        let number = *self.link_numbers.entry(address(&link)).or_insert(self.links.len());
        if number == self.links.len() {
            self.links.push(link);
        }
        number.encode(self);
    }
}

/// A number that two links share only if they point to the same thing.
pub fn address(link: &Link) -> usize {
    Arc::as_ptr(link).cast::<()>().addr()
}

/// Reads bytes from the front.
pub struct Decoder<'a> {
    /// The bytes that are still to be read.
    pub bytes: &'a [u8],
    /// What each link's number stands for.
    pub links: &'a [Link],
    /// Whatever else the types that are being read need, such as the settings that they belong to.
    pub context: &'a dyn Any,
}

impl Decoder<'_> {
    /// Reads the next value.
    pub fn read<T: Persist>(&mut self) -> Result<T, DecodeError> {
        T::decode(self)
    }

    /// Reads the length of a list. No item takes less than a byte, so a false length cannot fill the memory.
    pub fn length(&mut self) -> Result<usize, DecodeError> {
        let length = self.read()?;
        (length <= self.bytes.len())
            .then_some(length)
            .ok_or(DecodeError::Malformed)
    }

    /// Reads the number of a link, and returns what it stands for.
    pub fn link<T: Any + Send + Sync>(&mut self) -> Result<Arc<T>, DecodeError> {
        let number: usize = self.read()?;
        let link = self.links.get(number).ok_or(DecodeError::Malformed)?;
        Arc::clone(link).downcast().map_err(|_| DecodeError::Malformed)
    }
}

/// Combines a name with the layouts of the parts that it has, by the FNV-1a hash.
pub const fn layout(name: &str, parts: &[u64]) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;

    let mut hash = OFFSET_BASIS;
    let mut index = 0;
    while index < name.len() + parts.len() {
        let word = if index < name.len() {
            name.as_bytes()[index] as u64
        } else {
            parts[index - name.len()]
        };
        hash = (hash ^ word).wrapping_mul(PRIME);
        index += 1;
    }
    hash
}

macro_rules! persist_numbers {
    ($($number:ty),*) => {$(
        impl Persist for $number {
            const LAYOUT: u64 = layout(stringify!($number), &[]);

            fn encode(&self, encoder: &mut Encoder) {
                encoder.bytes.extend_from_slice(&self.to_le_bytes());
            }

            fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
                let (bytes, rest) = decoder.bytes.split_first_chunk().ok_or(DecodeError::Malformed)?;
                decoder.bytes = rest;
                Ok(Self::from_le_bytes(*bytes))
            }
        }
    )*};
}

persist_numbers!(u8, u16, u32, u64, f32, f64);

/// Implements [`Persist`] for a type that is written as another.
macro_rules! persist_as {
    ($type:ty as $stored:ty, $to_stored:expr, $from_stored:expr) => {
        impl Persist for $type {
            const LAYOUT: u64 = layout(stringify!($type), &[<$stored>::LAYOUT]);

            fn encode(&self, encoder: &mut Encoder) {
                let to_stored: fn(Self) -> $stored = $to_stored;
                to_stored(*self).encode(encoder);
            }

            fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
                let from_stored: fn($stored) -> Self = $from_stored;
                decoder.read().map(from_stored)
            }
        }
    };
}

persist_as!(bool as u8, u8::from, |byte| byte != 0);
persist_as!(usize as u32, |index| index as u32, |index| index as usize);
persist_as!(Quat as [f32; 4], Quat::into, Quat::from);
persist_as!(Lanes as [f32; crate::wide::WIDTH], |lanes| lanes.0, Lanes);

impl<T: Persist> Persist for Vec3<T> {
    const LAYOUT: u64 = layout("Vec3", &[T::LAYOUT]);

    fn encode(&self, encoder: &mut Encoder) {
        for component in [&self.x, &self.y, &self.z] {
            component.encode(encoder);
        }
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        Ok(Self {
            x: decoder.read()?,
            y: decoder.read()?,
            z: decoder.read()?,
        })
    }
}

impl<T: Persist, const N: usize> Persist for [T; N] {
    const LAYOUT: u64 = layout("array", &[T::LAYOUT, N as u64]);

    fn encode(&self, encoder: &mut Encoder) {
        for item in self {
            item.encode(encoder);
        }
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        let items: Vec<T> = (0..N).map(|_| decoder.read()).collect::<Result<_, _>>()?;
        items.try_into().map_err(|_| DecodeError::Malformed)
    }
}

impl<T: Persist> Persist for Vec<T> {
    const LAYOUT: u64 = layout("Vec", &[T::LAYOUT]);

    fn encode(&self, encoder: &mut Encoder) {
        encoder.list(self);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        (0..decoder.length()?).map(|_| decoder.read()).collect()
    }
}

impl<T: Persist> Persist for Option<T> {
    const LAYOUT: u64 = layout("Option", &[T::LAYOUT]);

    fn encode(&self, encoder: &mut Encoder) {
        self.is_some().encode(encoder);
        if let Some(content) = self {
            content.encode(encoder);
        }
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        let is_some: bool = decoder.read()?;
        is_some.then(|| decoder.read()).transpose()
    }
}

impl Persist for String {
    const LAYOUT: u64 = layout("text", &[]);

    fn encode(&self, encoder: &mut Encoder) {
        encoder.text(self);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        Self::from_utf8(decoder.read()?).map_err(|_| DecodeError::Malformed)
    }
}

impl Persist for Arc<str> {
    const LAYOUT: u64 = String::LAYOUT;

    fn encode(&self, encoder: &mut Encoder) {
        encoder.text(self);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        String::decode(decoder).map(Self::from)
    }
}

impl<T: PersistInArc> Persist for Arc<T> {
    const LAYOUT: u64 = T::SHARED_LAYOUT;

    fn encode(&self, encoder: &mut Encoder) {
        T::encode_shared(self, encoder);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        T::decode_shared(decoder)
    }
}

impl<T: Persist> PersistInArc for T {
    const SHARED_LAYOUT: u64 = T::LAYOUT;

    fn encode_shared(this: &Arc<Self>, encoder: &mut Encoder) {
        T::encode(this, encoder);
    }

    fn decode_shared(decoder: &mut Decoder) -> Result<Arc<Self>, DecodeError> {
        T::decode(decoder).map(Arc::new)
    }
}
