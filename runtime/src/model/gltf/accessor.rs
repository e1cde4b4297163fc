//! Reads glTF accessors, which are typed arrays inside the file's buffers, with every offset checked.

use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index};

use super::importer::{Importer, saturating_usize};
use super::lookup;

/// A type that an accessor's components can be read as. They pass through `f64`, which holds each of them exactly.
pub trait Component: Copy + Default {
    fn from_f64(value: f64) -> Self;
}

impl Component for f32 {
    fn from_f64(value: f64) -> Self {
        value as Self
    }
}

impl Component for u32 {
    fn from_f64(value: f64) -> Self {
        value as Self
    }
}

/// How one element of an accessor is stored.
#[derive(Clone, Copy)]
struct ElementFormat {
    component_type: ComponentType,
    component_count: usize,
    /// Whether integers stand for fractions: 0 to 1 if they are unsigned, and -1 to 1 if they are signed.
    normalized: bool,
}

impl ElementFormat {
    /// Decodes one little-endian component.
    fn decode(self, bytes: &[u8]) -> f64 {
        let word = std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0));
        let half_word = [word[0], word[1]];
        match self.component_type {
            ComponentType::F32 => f32::from_le_bytes(word).into(),
            ComponentType::I8 => self.decode_integer(word[0].cast_signed(), i8::MAX),
            ComponentType::I16 => self.decode_integer(i16::from_le_bytes(half_word), i16::MAX),
            ComponentType::U8 => self.decode_integer(word[0], u8::MAX),
            ComponentType::U16 => self.decode_integer(u16::from_le_bytes(half_word), u16::MAX),
            ComponentType::U32 => self.decode_integer(u32::from_le_bytes(word), u32::MAX),
        }
    }

    fn decode_integer<T: Into<f64>>(self, value: T, max: T) -> f64 {
        if self.normalized {
            // A signed type has one more negative value than positive ones, which would fall just below -1.
            (value.into() / max.into()).max(-1.0)
        } else {
            value.into()
        }
    }
}

/// Where a run of elements lies in a buffer view, and how it is stored.
struct ElementRun {
    view: Index<View>,
    byte_offset: usize,
    count: usize,
    format: ElementFormat,
}

/// How many components each element of an accessor has: 3 for a `VEC3`, say.
pub fn component_count(importer: &Importer, index: Index<Accessor>) -> Result<usize, String> {
    match lookup(&importer.root().accessors, index, "accessor")?.type_ {
        Checked::Valid(element_type) => Ok(element_type.multiplicity()),
        Checked::Invalid => Err(damaged(index, "has an unknown type")),
    }
}

/// Reads an accessor's elements. Elements with fewer than `N` components are padded with zeros.
pub fn read<T: Component, const N: usize>(
    importer: &mut Importer,
    index: Index<Accessor>,
) -> Result<Vec<[T; N]>, String> {
    let accessor = lookup(&importer.root().accessors, index, "accessor")?;
    let Checked::Valid(GenericComponentType(component_type)) = accessor.component_type else {
        return Err(damaged(index, "has an unknown component type"));
    };
    let format = ElementFormat {
        component_type,
        component_count: component_count(importer, index)?,
        normalized: accessor.normalized,
    };
    if format.component_count > N {
        let cause = format!("has {} components where {N} belong", format.component_count);
        return Err(damaged(index, &cause));
    }

    let count = saturating_usize(accessor.count);
    importer.reserve_words(count.saturating_mul(N))?;
    let mut elements = match accessor.buffer_view {
        Some(view) => {
            let run = ElementRun {
                view,
                byte_offset: accessor.byte_offset.map_or(0, saturating_usize),
                count,
                format,
            };
            read_run(importer, &run)?.ok_or_else(|| overrun(index))?
        }
        // An accessor with no buffer view is all zeros, apart from its sparse elements.
        None => vec![[T::default(); N]; count],
    };

    if let Some(sparse) = &accessor.sparse {
        apply_sparse(importer, index, sparse, format, &mut elements)?;
    }
    Ok(elements)
}

/// Overwrites the elements that a sparse accessor lists.
fn apply_sparse<T: Component, const N: usize>(
    importer: &Importer,
    accessor: Index<Accessor>,
    sparse: &Sparse,
    format: ElementFormat,
    elements: &mut [[T; N]],
) -> Result<(), String> {
    // There are no more replacements than elements, so the memory budget bounds them too.
    let count = saturating_usize(sparse.count);
    let index_type = match sparse.indices.component_type {
        Checked::Valid(IndexComponentType(index_type)) if count <= elements.len() => index_type,
        Checked::Valid(_) | Checked::Invalid => return Err(damaged(accessor, "has a bad sparse part")),
    };

    let index_run = ElementRun {
        view: sparse.indices.buffer_view,
        byte_offset: saturating_usize(sparse.indices.byte_offset),
        count,
        format: ElementFormat {
            component_type: index_type,
            component_count: 1,
            normalized: false,
        },
    };
    let value_run = ElementRun {
        view: sparse.values.buffer_view,
        byte_offset: saturating_usize(sparse.values.byte_offset),
        count,
        format,
    };
    let indices = read_run::<u32, 1>(importer, &index_run)?;
    let values = read_run(importer, &value_run)?;
    let (Some(indices), Some(values)) = (indices, values) else {
        return Err(overrun(accessor));
    };

    for ([index], value) in indices.into_iter().zip(values) {
        let Some(element) = elements.get_mut(index as usize) else {
            return Err(damaged(accessor, "has a sparse index out of range"));
        };
        *element = value;
    }
    Ok(())
}

/// Decodes a run of elements. Returns `None` if the buffer view is too short for them.
fn read_run<T: Component, const N: usize>(
    importer: &Importer,
    run: &ElementRun,
) -> Result<Option<Vec<[T; N]>>, String> {
    let bytes = importer.view_bytes(run.view)?;
    let view = lookup(&importer.root().buffer_views, run.view, "buffer view")?;
    let component_size = run.format.component_type.size();
    let element_size = run.format.component_count * component_size;
    // Without a stride, or with one that would make them overlap, the elements are tightly packed.
    let stride = view.byte_stride.map_or(0, |stride| stride.0).max(element_size);

    let read_element = |index: usize| {
        let start = run.byte_offset.checked_add(index.checked_mul(stride)?)?;
        let stored = bytes.get(start..)?.get(..element_size)?;
        let mut element = [T::default(); N];
        for (component, stored) in element.iter_mut().zip(stored.chunks(component_size)) {
            *component = T::from_f64(run.format.decode(stored));
        }
        Some(element)
    };
    Ok((0..run.count).map(read_element).collect())
}

fn damaged(accessor: Index<Accessor>, cause: &str) -> String {
    format!("the file is damaged: accessor {} {cause}", accessor.value())
}

fn overrun(accessor: Index<Accessor>) -> String {
    damaged(accessor, "runs past the end of its data")
}
