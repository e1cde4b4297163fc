//! The basic types that parameters are made of, and their conversions to and from [`Value`].

use std::path::PathBuf;

use crate::{Kind, Param, Value};

/// Implements [`Param`] for types that a variant of [`Value`] holds as they are, and whose [`Kind`] has the same name.
macro_rules! impl_scalar_param {
    ($($type:ty => $kind:ident),*) => {$(
        impl Param for $type {
            fn kind() -> Kind {
                Kind::$kind
            }

            fn to_value(&self) -> Value {
                Value::$kind(self.to_owned())
            }

            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$kind(inner) = value { Some(inner.to_owned()) } else { None }
            }
        }
    )*};
}

impl_scalar_param!(bool => Bool, u32 => Integer, f32 => Number, String => Text);

impl<T: Param> Param for Box<T> {
    fn kind() -> Kind {
        T::kind()
    }

    fn to_value(&self) -> Value {
        T::to_value(self)
    }

    fn from_value(value: &Value) -> Option<Self> {
        T::from_value(value).map(Self::new)
    }
}

impl<const N: usize> Param for [f32; N] {
    fn kind() -> Kind {
        Kind::Vector(N)
    }

    fn to_value(&self) -> Value {
        Value::Vector(self.to_vec())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Vector(numbers) = value {
            numbers.as_slice().try_into().ok()
        } else {
            None
        }
    }
}

/// A range of numbers: the lowest value that something may take, and then the highest.
#[doc(alias = "Range")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span(pub f32, pub f32);

impl Param for Span {
    fn kind() -> Kind {
        Kind::Span
    }

    fn to_value(&self) -> Value {
        [self.0, self.1].to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        <[f32; 2]>::from_value(value).map(|[low, high]| Self(low, high))
    }
}

/// A colour: red, green and blue in sRGB, and alpha, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 4]);

impl Param for Color {
    fn kind() -> Kind {
        Kind::Color
    }

    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        Param::from_value(value).map(Self)
    }
}

/// A file that a preset refers to. The path is ready for a [`Source`](crate::Source) to read, or is empty for no file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileRef(pub PathBuf);

impl Param for FileRef {
    fn kind() -> Kind {
        Kind::File
    }

    fn to_value(&self) -> Value {
        Value::File(self.0.clone())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::File(path) = value {
            Some(Self(path.clone()))
        } else {
            None
        }
    }
}

impl<T: Param> Param for Option<T> {
    fn kind() -> Kind {
        Kind::Optional(Box::new(T::kind()))
    }

    fn to_value(&self) -> Value {
        Value::Optional(self.as_ref().map(|inner| Box::new(inner.to_value())))
    }

    fn from_value(value: &Value) -> Option<Self> {
        // The outer `Option` of the result says whether the conversion worked.
        let Value::Optional(content) = value else {
            return None;
        };
        match content {
            Some(inner) => T::from_value(inner).map(Some),
            None => Some(None),
        }
    }
}

impl<T: Param> Param for Vec<T> {
    fn kind() -> Kind {
        Kind::List(Box::new(T::kind()))
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::List(items) = value {
            items.iter().map(T::from_value).collect()
        } else {
            None
        }
    }
}
