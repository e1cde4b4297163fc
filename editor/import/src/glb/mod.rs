//! A GLB while it is built: its JSON, and the data of each buffer view.

mod accessors;
mod clips;
mod nodes;
mod writing;

use serde_json::{Map, Value, json};

pub use accessors::{ComponentType, Shape};
pub use clips::{Channel, Property};
pub use nodes::{Node, Skin};

use crate::picture::Picture;

/// A JSON object.
pub type Object = Map<String, Value>;

/// A glTF file whose data is all at hand.
pub struct Glb {
    /// Everything but the buffers and their views. Each list that this crate touches is an array of objects.
    pub json: Object,
    pub views: Vec<View>,
}

/// The data of a buffer view.
pub struct View {
    pub bytes: Vec<u8>,
    /// The distance between two elements, if they are not tightly packed.
    pub stride: Option<usize>,
}

impl Glb {
    pub fn new() -> Self {
        let asset = json!({"version": "2.0", "generator": "Feelwright"});
        Self {
            json: Object::from_iter([("asset".to_owned(), asset)]),
            views: Vec::new(),
        }
    }

    /// One of the file's lists, such as `nodes`. It is empty if the file lacks it.
    pub fn list(&self, key: &str) -> &[Value] {
        self.json.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// One of the file's lists, to change. Lists that stay empty are not written.
    pub fn list_mut(&mut self, key: &str) -> &mut Vec<Value> {
        let list = self.json.entry(key).or_insert(json!([]));
        list.as_array_mut().expect("a file's lists are checked when it is read")
    }

    /// Adds an item to one of the file's lists, and returns its index.
    pub fn push(&mut self, key: &str, item: Value) -> usize {
        let list = self.list_mut(key);
        list.push(item);
        list.len() - 1
    }

    /// Adds a tightly packed buffer view, and returns its index.
    pub fn add_view(&mut self, bytes: Vec<u8>) -> usize {
        self.views.push(View { bytes, stride: None });
        self.views.len() - 1
    }

    /// Adds an image, and returns its index.
    pub fn add_image(&mut self, name: &str, picture: Picture) -> usize {
        let view = self.add_view(picture.bytes);
        let image = json!({"name": name, "mimeType": picture.media_type, "bufferView": view});
        self.push("images", image)
    }

    pub fn set_asset_extra(&mut self, key: &str, value: Value) {
        set_extra(&mut self.json["asset"], key, value);
    }
}

/// Sets a member of an object's `extras`, which the file may have left out, or given another type.
pub fn set_extra(object: &mut Value, key: &str, value: Value) {
    let extras = &mut object["extras"];
    if !extras.is_object() {
        *extras = json!({});
    }
    extras[key] = value;
}

/// Reads an index, a count or a size. JSON does not tell `24` from `24.0`, and glTF allows both.
pub fn whole_number(value: &Value) -> Option<usize> {
    let number = value.as_f64()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}
