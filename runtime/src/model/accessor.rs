//! Reading numbers out of a glTF file's buffers, with every offset checked.

use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Accessor, Index};

use super::container::{Import, item};

/// A type that the components of an accessor can be read as.
pub trait Number: Copy + Default {
    fn from_raw(raw: f64) -> Self;
}

impl Number for f32 {
    fn from_raw(raw: f64) -> Self {
        raw as Self
    }
}

impl Number for u32 {
    fn from_raw(raw: f64) -> Self {
        raw as Self
    }
}

fn size(number: USize64) -> usize {
    usize::try_from(number.0).unwrap_or(usize::MAX)
}

/// How one element is laid out.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    normalized: bool,
}

impl Layout {
    fn decode(self, bytes: &[u8]) -> f64 {
        let word = std::array::from_fn(|place| bytes.get(place).copied().unwrap_or(0));
        let (raw, full): (f64, f64) = match self.component {
            ComponentType::F32 => return f32::from_le_bytes(word).into(),
            ComponentType::I8 => (word[0].cast_signed().into(), 127.0),
            ComponentType::I16 => (i16::from_le_bytes([word[0], word[1]]).into(), 32_767.0),
            ComponentType::U8 => (word[0].into(), 255.0),
            ComponentType::U16 => (u16::from_le_bytes([word[0], word[1]]).into(), 65_535.0),
            ComponentType::U32 => (u32::from_le_bytes(word).into(), u32::MAX.into()),
        };
        if self.normalized { (raw / full).max(-1.0) } else { raw }
    }
}

impl Import<'_> {
    pub fn view(&self, index: Index<View>) -> Result<&[u8], String> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = item(&self.buffers, view.buffer, "buffer")?;
        let bytes = buffer
            .get(view.byte_offset.map_or(0, size)..)
            .and_then(|rest| rest.get(..size(view.byte_length)));
        bytes.ok_or_else(|| {
            format!(
                "its data is cut short: buffer view {} runs past the end of its buffer",
                index.value()
            )
        })
    }

    /// How many components each element of an accessor has.
    pub fn width(&self, index: Index<Accessor>) -> Result<usize, String> {
        match item(&self.root.accessors, index, "accessor")?.type_ {
            Checked::Valid(kind) => Ok(kind.multiplicity()),
            Checked::Invalid => Err(format!(
                "the file is damaged: accessor {} has an unknown type",
                index.value()
            )),
        }
    }

    /// An accessor's elements. Those narrower than `N` are filled up with zeros.
    pub fn read<T: Number, const N: usize>(&mut self, index: Index<Accessor>) -> Result<Vec<[T; N]>, String> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let damaged = |cause: &str| format!("the file is damaged: accessor {} {cause}", index.value());
        let Checked::Valid(GenericComponentType(component)) = accessor.component_type else {
            return Err(damaged("has an unknown component type"));
        };
        let layout = Layout {
            component,
            width: self.width(index)?,
            normalized: accessor.normalized,
        };
        if layout.width > N {
            return Err(damaged(&format!("has {} components where {N} belong", layout.width)));
        }
        let (count, short) = (size(accessor.count), || damaged("runs past the end of its data"));
        self.spend(count.saturating_mul(N))?;
        let mut elements = match accessor.buffer_view {
            Some(view) => self
                .elements(view, accessor.byte_offset.map_or(0, size), count, layout)?
                .ok_or_else(short)?,
            None => vec![[T::default(); N]; count],
        };
        let Some(sparse) = &accessor.sparse else {
            return Ok(elements);
        };
        let (Checked::Valid(IndexComponentType(component)), true) =
            (sparse.indices.component_type, size(sparse.count) <= count)
        else {
            return Err(damaged("has a bad sparse part"));
        };
        let (indices, values, count) = (&sparse.indices, &sparse.values, size(sparse.count));
        let single = Layout {
            component,
            width: 1,
            normalized: false,
        };
        let places = self.elements::<u32, 1>(indices.buffer_view, size(indices.byte_offset), count, single)?;
        let values = self.elements(values.buffer_view, size(values.byte_offset), count, layout)?;
        for ([place], value) in places.ok_or_else(short)?.into_iter().zip(values.ok_or_else(short)?) {
            *elements
                .get_mut(place as usize)
                .ok_or_else(|| damaged("has a sparse index out of range"))? = value;
        }
        Ok(elements)
    }

    /// `None` if the view is too short.
    fn elements<T: Number, const N: usize>(
        &self,
        view: Index<View>,
        offset: usize,
        count: usize,
        layout: Layout,
    ) -> Result<Option<Vec<[T; N]>>, String> {
        let (bytes, packed) = (self.view(view)?, layout.width * layout.component.size());
        let stride = item(&self.root.buffer_views, view, "buffer view")?
            .byte_stride
            .map_or(0, |it| it.0)
            .max(packed);
        let element = |nth: usize| {
            let bytes = bytes
                .get(offset.checked_add(nth.checked_mul(stride)?)?..)?
                .get(..packed)?;
            let mut parts = bytes
                .chunks(layout.component.size())
                .map(|part| T::from_raw(layout.decode(part)));
            Some(std::array::from_fn(|_| parts.next().unwrap_or_default()))
        };
        Ok((0..count).map(element).collect())
    }
}
