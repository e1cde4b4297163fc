//! Adding accessors, which are glTF's typed arrays.

use serde_json::{Value, json};

use super::{Glb, whole_number};

/// The type of an accessor's numbers. Each has the code that glTF gives it.
#[derive(Clone, Copy, PartialEq)]
pub enum ComponentType {
    I8 = 5120,
    U8 = 5121,
    I16 = 5122,
    U16 = 5123,
    U32 = 5125,
    F32 = 5126,
}

impl ComponentType {
    /// The type that an accessor names, if it is a known one.
    pub fn of(accessor: &Value) -> Option<Self> {
        let code = whole_number(&accessor["componentType"])?;
        let all = [Self::I8, Self::U8, Self::I16, Self::U16, Self::U32, Self::F32];
        all.into_iter().find(|candidate| *candidate as usize == code)
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// How many numbers make one element of an accessor.
#[derive(Clone, Copy)]
pub enum Shape {
    Scalar = 1,
    Vec2 = 2,
    Vec3 = 3,
    Vec4 = 4,
    Mat4 = 16,
}

impl Shape {
    /// The shape that a vertex attribute's accessor names, if it is one that an attribute can have.
    pub fn of_attribute(accessor: &Value) -> Option<Self> {
        let all = [Self::Scalar, Self::Vec2, Self::Vec3, Self::Vec4];
        all.into_iter().find(|candidate| accessor["type"] == candidate.name())
    }

    pub fn components(self) -> usize {
        self as usize
    }

    fn name(self) -> &'static str {
        match self {
            Self::Scalar => "SCALAR",
            Self::Vec2 => "VEC2",
            Self::Vec3 => "VEC3",
            Self::Vec4 => "VEC4",
            Self::Mat4 => "MAT4",
        }
    }
}

impl Glb {
    /// Adds an accessor of floats, and returns its index. Fails if any is not finite.
    pub fn add_floats(&mut self, numbers: &[f32], shape: Shape) -> Result<usize, String> {
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err("the file is damaged: it holds a number that is not finite".to_owned());
        }
        Ok(self.add_accessor(bytemuck::cast_slice(numbers), ComponentType::F32, shape))
    }

    /// Adds an accessor of floats with their `min` and `max`, which glTF demands of positions and of key times.
    pub fn add_bounded_floats(&mut self, numbers: &[f32], shape: Shape) -> Result<usize, String> {
        let index = self.add_floats(numbers, shape)?;
        let mut min = vec![f32::MAX; shape.components()];
        let mut max = vec![f32::MIN; shape.components()];
        for element in numbers.chunks(shape.components()) {
            for (component, number) in element.iter().enumerate() {
                min[component] = min[component].min(*number);
                max[component] = max[component].max(*number);
            }
        }

        let accessor = &mut self.list_mut("accessors")[index];
        accessor["min"] = json!(min);
        accessor["max"] = json!(max);
        Ok(index)
    }

    pub fn add_indices(&mut self, indices: &[u32]) -> usize {
        self.add_accessor(bytemuck::cast_slice(indices), ComponentType::U32, Shape::Scalar)
    }

    pub fn add_joint_indices(&mut self, joints: &[[u16; 4]]) -> usize {
        self.add_accessor(bytemuck::cast_slice(joints), ComponentType::U16, Shape::Vec4)
    }

    /// The bytes are in the machine's order. Like glTF, every machine that the editor runs on is little-endian.
    fn add_accessor(&mut self, bytes: &[u8], component_type: ComponentType, shape: Shape) -> usize {
        let accessor = json!({
            "bufferView": self.add_view(bytes.to_vec()),
            "componentType": component_type as u32,
            "count": bytes.len() / (component_type.size() * shape.components()),
            "type": shape.name(),
        });
        self.push("accessors", accessor)
    }
}
