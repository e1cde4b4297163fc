//! The outside of a glTF file: its JSON, its binary chunk and the files that it names.
//!
//! The `gltf` crate's own reader panics on some damaged files and follows any path, so only its JSON types are used.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::*;
use feelwright_params::{Position, Problem, Source, sibling};
use gltf::json::{self, Index};
use serde_json::Value;

/// How many numbers a model may expand to. Accessors can be shared, so a small file could ask for any amount.
const MOST_NUMBERS: usize = 1 << 28;
const MOST_WARNINGS: usize = 100;

/// Extensions that a file may require without changing what is read here beyond recognition.
fn is_harmless(extension: &str) -> bool {
    let prefixes = ["KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];
    prefixes.iter().any(|prefix| extension.starts_with(prefix))
        || ["KHR_mesh_quantization", "KHR_animation_pointer"].contains(&extension)
}

pub struct Container {
    json: json::Root,
    binary: Option<Arc<[u8]>>,
    pointer_channels: usize,
}

pub fn open(source: &dyn Source, file: &Path) -> Result<Container, Problem> {
    let refuse = |message: String| Problem::in_file(file, message);
    let bytes = source
        .read(file)
        .map_err(|error| refuse(format!("cannot be read: {error}")))?;
    let is_binary = bytes.starts_with(b"glTF");
    let (text, binary) = if is_binary {
        split(&bytes).map_err(refuse)?
    } else {
        (&*bytes, None)
    };
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    if !text.trim_ascii_start().starts_with(b"{") {
        return Err(refuse(foreign(&bytes).to_owned()));
    }
    let end = text.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
    let mut value: Value = serde_json::from_slice(&text[..end]).map_err(|error| {
        let mut problem = refuse(format!("its JSON is damaged: {error}"));
        problem.position = (!is_binary).then(|| Position {
            line: error.line(),
            column: error.column().max(1),
        });
        problem
    })?;
    check_support(&value).map_err(refuse)?;
    let pointer_channels = repair(&mut value);
    let json = serde_json::from_value(value).map_err(|error| refuse(format!("it is not valid glTF: {error}")))?;
    Ok(Container {
        json,
        binary: binary.map(Arc::from),
        pointer_channels,
    })
}

fn foreign(bytes: &[u8]) -> &'static str {
    match bytes {
        [] => "the file is empty",
        _ if bytes.starts_with(b"Kaydara FBX") => "this is an FBX file; export it as glTF 2.0 (.glb) instead",
        _ if bytes.starts_with(b"BLENDER") => "this is a Blender file; export it as glTF 2.0 (.glb) instead",
        _ if bytes.starts_with(b"version https://git-lfs") => {
            "this is a Git LFS pointer; run `git lfs pull` for the model"
        }
        _ => "this is not a glTF model; one is a .glb or .gltf file",
    }
}

/// The JSON chunk and the binary chunk of a GLB.
fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let cut = || {
        format!(
            "the file is cut short after {} bytes; export or copy it again",
            bytes.len()
        )
    };
    let word = |at: usize| {
        bytes
            .get(at..)?
            .first_chunk()
            .map(|word| u32::from_le_bytes(*word) as usize)
    };
    let (version, length) = word(4).zip(word(8)).ok_or_else(cut)?;
    if version != 2 {
        return Err(format!("it is glTF version {version}; export it as glTF 2.0"));
    }
    let (mut at, mut text, mut binary) = (12, None, None);
    while at < length {
        let end = word(at).and_then(|size| size.checked_add(at + 8)).ok_or_else(cut)?;
        match bytes.get(at + 4..end).ok_or_else(cut)?.split_at(4) {
            (b"JSON", chunk) => text = text.or(Some(chunk)),
            (b"BIN\0", chunk) => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at = end;
    }
    Ok((text.ok_or("the file is damaged: it has no JSON chunk")?, binary))
}

fn check_support(root: &Value) -> Result<(), String> {
    match root["asset"]["version"].as_str() {
        Some(version) if version.starts_with('2') => {}
        Some(version) => return Err(format!("it is glTF version {version}; export it as glTF 2.0")),
        None => return Err("this JSON is not a glTF model: it has no `asset.version`".to_owned()),
    }
    let mut required = root["extensionsRequired"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    match required.find(|extension| !is_harmless(extension)) {
        Some(name) if name.contains("draco") => Err(format!("it uses Draco compression ({name}); export it without")),
        Some(name) if name.contains("meshopt") => {
            Err(format!("it uses meshopt compression ({name}); export it without"))
        }
        Some(name) => Err(format!(
            "it requires the extension {name}, which is not supported; export it without"
        )),
        None => Ok(()),
    }
}

/// Mends what is legal glTF but is refused by the JSON types. Returns how many channels target no node.
fn repair(root: &mut Value) -> usize {
    fn items<'a>(value: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
        value.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
    }
    for scene in items(root, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert_with(|| Value::Array(Vec::new()));
    }
    let lists = items(root, "animations").filter_map(|animation| animation.get_mut("channels")?.as_array_mut());
    lists
        .map(|channels| {
            channels
                .extract_if(.., |channel| channel["target"]["node"].is_null())
                .count()
        })
        .sum()
}

/// One model on its way in.
pub struct Import<'a> {
    source: &'a dyn Source,
    file: &'a Path,
    pub root: &'a json::Root,
    pub buffers: Vec<Arc<[u8]>>,
    pub sidecars: Vec<PathBuf>,
    pub warnings: Vec<String>,
    numbers: usize,
}

impl<'a> Import<'a> {
    pub fn new(source: &'a dyn Source, file: &'a Path, container: &'a Container) -> Result<Self, String> {
        let (buffers, sidecars, warnings) = Default::default();
        let mut import = Self {
            source,
            file,
            root: &container.json,
            buffers,
            sidecars,
            warnings,
            numbers: 0,
        };
        for buffer in &container.json.buffers {
            let bytes = match &buffer.uri {
                Some(uri) => import.fetch(uri).map_err(|cause| format!("its buffer {cause}"))?,
                None => container
                    .binary
                    .clone()
                    .ok_or("it has a buffer with no data; export it again")?,
            };
            import.buffers.push(bytes);
        }
        if container.pointer_channels > 0 {
            import.warn(format!(
                "{} channels that animate no node are skipped",
                container.pointer_channels
            ));
        }
        Ok(import)
    }

    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Counts numbers that are about to be allocated.
    pub fn spend(&mut self, numbers: usize) -> Result<(), String> {
        self.numbers = self.numbers.saturating_add(numbers);
        match self.numbers <= MOST_NUMBERS {
            true => Ok(()),
            false => Err("it would take more than 1 GiB once loaded; simplify it".to_owned()),
        }
    }

    /// The bytes behind a URI. The error continues a sentence such as "its buffer".
    pub fn fetch(&mut self, uri: &str) -> Result<Arc<[u8]>, String> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, digits) = data.split_once(";base64,").ok_or("is embedded, but not as base64")?;
            let bytes = BASE64_STANDARD_NO_PAD.decode(digits.trim_end_matches('='));
            return bytes
                .map(Arc::from)
                .map_err(|error| format!("is embedded, but damaged: {error}"));
        }
        let reference = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        if reference.starts_with(['/', '\\']) || reference.contains(':') {
            return Err(format!(
                "`{reference}` is not a relative path; export the model as one .glb"
            ));
        }
        let path = sibling(self.file, &reference);
        let bytes = self
            .source
            .read(&path)
            .map_err(|error| format!("`{reference}` cannot be read: {error}"))?;
        self.spend(bytes.len() / 4)
            .map_err(|cause| format!("`{reference}` is too large: {cause}"))?;
        if !self.sidecars.contains(&path) {
            self.sidecars.push(path);
        }
        Ok(bytes)
    }
}

/// The item that an index of the file refers to.
pub fn item<'a, T, Of>(list: &'a [T], index: Index<Of>, noun: &str) -> Result<&'a T, String> {
    let place = index.value();
    list.get(place).ok_or_else(|| {
        format!(
            "the file is damaged: it refers to {noun} {place}, and has {}",
            list.len()
        )
    })
}
