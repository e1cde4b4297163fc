//! Loads and stores whole structs of lanes.

use fearless_simd::prelude::*;

use super::{Lanes, Wide};
use crate::{Mat3, Quat, Vec3};

/// A value made of [`Lanes`], which can be loaded into registers and stored back.
pub trait Stored {
    /// The same shape of value, made of [`Wide`].
    type Wide<S: Simd>: Copy;

    /// Loads the value into registers.
    #[doc(alias = "load")]
    fn on<S: Simd>(&self, simd: S) -> Self::Wide<S>;

    /// Stores a value from registers.
    #[doc(alias = "store")]
    fn set<S: Simd>(&mut self, wide: Self::Wide<S>);
}

impl Stored for Lanes {
    type Wide<S: Simd> = Wide<S>;

    #[cfg_attr(optimised, inline(always))]
    fn on<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide::load(simd, &self.0)
    }

    #[cfg_attr(optimised, inline(always))]
    fn set<S: Simd>(&mut self, wide: Wide<S>) {
        wide.0.store_array(&mut self.0);
    }
}

impl<S: Simd> From<Wide<S>> for Lanes {
    #[cfg_attr(optimised, inline(always))]
    fn from(wide: Wide<S>) -> Self {
        Self(wide.0.to_array())
    }
}

/// Implements [`Stored`] for a struct that is generic over its type of number: `stored!(Pair { first, second })`.
#[macro_export]
macro_rules! stored {
    ($name:ident { $($field:ident),* }) => {
        impl $crate::wide::Stored for $name<$crate::wide::Lanes> {
            type Wide<S: $crate::wide::Simd> = $name<$crate::wide::Wide<S>>;

            #[inline(always)]
            fn on<S: $crate::wide::Simd>(&self, simd: S) -> Self::Wide<S> {
                $name { $($field: $crate::wide::Stored::on(&self.$field, simd)),* }
            }

            #[inline(always)]
            fn set<S: $crate::wide::Simd>(&mut self, wide: Self::Wide<S>) {
                $($crate::wide::Stored::set::<S>(&mut self.$field, wide.$field);)*
            }
        }
    };
}

stored!(Vec3 { x, y, z });
stored!(Quat { v, w });
stored!(Mat3 { x, y, z });

impl<T: Stored> Stored for [T; 2] {
    type Wide<S: Simd> = [T::Wide<S>; 2];

    #[cfg_attr(optimised, inline(always))]
    fn on<S: Simd>(&self, simd: S) -> Self::Wide<S> {
        [self[0].on(simd), self[1].on(simd)]
    }

    #[cfg_attr(optimised, inline(always))]
    fn set<S: Simd>(&mut self, [first, second]: Self::Wide<S>) {
        self[0].set::<S>(first);
        self[1].set::<S>(second);
    }
}
