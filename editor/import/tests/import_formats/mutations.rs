//! Seeded fuzzing: a mutated file is either converted or refused by name, and nothing panics.
//!
//! `FEELWRIGHT_MUTATIONS` sets how many mutants of each file are tried.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use feelwright_import::{Origin, needs_conversion};
use feelwright_math::Rng;
use image::ImageFormat;
use serde_json::{Value, json};

use crate::support::{DESTINATION, convert, load, memory, picture, try_convert};
use crate::{bvh, fbx, fbx_writer, gltf};

const DEFAULT_MUTANTS: u64 = 1000;

/// Words that take a parser down its rarer paths.
const WORDS: [&str; 14] = [
    "{",
    "}",
    "\r",
    "\n",
    "-1",
    "0",
    "1e38",
    "1e-44",
    "NaN",
    "99999999999999999999",
    "End Site",
    "JOINT",
    "ROOT",
    "骨",
];

fn below(rng: &mut Rng, count: usize) -> usize {
    (rng.bits() % count.max(1) as u64) as usize
}

fn mutate_bytes(rng: &mut Rng, original: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..=below(rng, 3) {
        let start = below(rng, bytes.len());
        let end = (start + 1 + below(rng, 24)).min(bytes.len());
        let one_byte = start..(start + 1).min(end);
        match below(rng, 10) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(start..end)),
            2 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            3 | 4 => drop(bytes.splice(one_byte, WORDS[below(rng, WORDS.len())].bytes())),
            5 | 6 => bytes[one_byte].fill(b'0' + below(rng, 10) as u8),
            _ => bytes[one_byte].fill(rng.bits() as u8),
        }
    }
    bytes
}

/// Replaces one value, at any depth, with one of another type or size.
fn mutate_json(rng: &mut Rng, value: &mut Value) {
    let mut children: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => Vec::new(),
    };
    if !children.is_empty() && below(rng, 8) > 0 {
        let index = below(rng, children.len());
        return mutate_json(rng, children[index]);
    }

    let others = json!([
        null,
        true,
        -1,
        0,
        1,
        2,
        7,
        0.5,
        5121,
        1e30,
        u64::MAX,
        "",
        "VEC2",
        [],
        [0],
        [{}],
        {}
    ]);
    *value = others[below(rng, others.as_array().unwrap().len())].clone();
}

/// Runs a check on each mutant, and names the seed of one that fails.
fn for_each_seed(check: impl Fn(&mut Rng)) {
    let count = std::env::var("FEELWRIGHT_MUTATIONS").map_or(DEFAULT_MUTANTS, |count| count.parse().unwrap());
    for seed in 0..count {
        let outcome = catch_unwind(AssertUnwindSafe(|| check(&mut Rng::new(seed))));
        assert!(outcome.is_ok(), "the mutant of seed {seed} failed");
    }
}

/// Returns the GLB, if there is one.
fn assert_converted_or_refused(files: &[(&str, &[u8])]) -> Option<Vec<u8>> {
    let (file, bytes) = files[0];
    needs_conversion(bytes, file.as_ref());
    match try_convert(files) {
        Ok(glb) => {
            assert!(Origin::is_untouched(&glb));
            Some(glb)
        }
        Err(problem) => {
            assert_eq!(problem.file, Path::new(file));
            None
        }
    }
}

#[test]
fn mutated_bvh_is_refused_or_gives_a_glb_that_loads() {
    for_each_seed(|rng| {
        if let Some(glb) = assert_converted_or_refused(&[("a.bvh", &mutate_bytes(rng, bvh::FIGURE.as_bytes()))]) {
            load(&glb).unwrap();
        }
    });
}

#[test]
fn mutated_fbx_is_refused_or_gives_a_glb_that_loads() {
    let records = fbx::Figure::default().records();
    for original in [fbx_writer::as_binary(&records), fbx_writer::as_text(&records)] {
        for_each_seed(|rng| {
            if let Some(glb) = assert_converted_or_refused(&[("a.fbx", &mutate_bytes(rng, &original))]) {
                load(&glb).unwrap();
            }
        });
    }
}

#[test]
fn mutated_gltf_json_is_converted_or_refused() {
    let image = picture(ImageFormat::WebP);
    let originals = [
        gltf::with_draco(&gltf::draco_stream()),
        gltf::with_meshopt("EXT_meshopt_compression", 0),
        gltf::with_webp("a.webp"),
        gltf::as_vrm("VRM"),
    ];
    for original in originals {
        for_each_seed(|rng| {
            let mut file = original.clone();
            for _ in 0..=below(rng, 2) {
                mutate_json(rng, &mut file);
            }
            assert_converted_or_refused(&[("a.gltf", file.to_string().as_bytes()), ("a.webp", &image)]);
        });
    }
}

#[test]
fn mutated_draco_streams_and_images_are_converted_or_refused() {
    let stream = gltf::draco_stream();
    let textured = gltf::with_webp("a.tga").to_string();
    let images = [ImageFormat::WebP, ImageFormat::Tga, ImageFormat::Bmp].map(picture);
    for_each_seed(|rng| {
        let draco = gltf::with_draco(&mutate_bytes(rng, &stream)).to_string();
        assert_converted_or_refused(&[("a.gltf", draco.as_bytes())]);

        let original = &images[below(rng, images.len())];
        let image = mutate_bytes(rng, original);
        assert_converted_or_refused(&[("a.gltf", textured.as_bytes()), ("a.tga", &image)]).unwrap();
    });
}

#[test]
fn a_mutated_glb_is_never_taken_for_ours() {
    let source = ("a.bvh", bvh::FIGURE.as_bytes());
    let original = convert(&[source]).bytes;
    for_each_seed(|rng| {
        let glb = mutate_bytes(rng, &original);

        assert_eq!(Origin::is_untouched(&glb), glb == original);
        assert_converted_or_refused(&[("a.glb", &glb)]);
        if let Some(origin) = Origin::read(&glb, DESTINATION.as_ref()) {
            assert!(!origin.is_stale(&memory(&[])));
        }
    });
}
