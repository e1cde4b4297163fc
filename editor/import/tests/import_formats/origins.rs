//! What a GLB records of its sources, and the progress of a conversion.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use feelwright_import::Origin;
use image::ImageFormat;

use crate::support::{DESTINATION, convert, load, memory, picture};
use crate::{bvh, fbx, fbx_writer, gltf};

#[test]
fn a_glb_is_stale_when_an_input_changes_or_turns_up_and_not_when_one_is_gone() {
    let text = gltf::with_webp("skin.webp").to_string();
    let source = ("art/a.gltf", text.as_bytes());
    let image = picture(ImageFormat::WebP);
    let texture = ("art/skin.webp", &image[..]);
    let origin_of = |files: &[(&str, &[u8])]| Origin::read(&convert(files).bytes, DESTINATION.as_ref()).unwrap();

    let origin = origin_of(&[source, texture]);

    assert_eq!(origin.inputs(), [source.0, texture.0].map(PathBuf::from));
    assert!(!origin.is_stale(&memory(&[source, texture])));
    assert!(!origin.is_stale(&memory(&[source])));
    assert!(!origin.is_stale(&memory(&[(texture.0, b"changed")])));
    assert!(origin.is_stale(&memory(&[(source.0, b"changed"), texture])));
    assert!(origin.is_stale(&memory(&[source, (texture.0, b"changed")])));
    assert!(origin_of(&[source]).is_stale(&memory(&[source, texture])));
}

#[test]
fn the_source_is_found_again_after_it_has_moved_with_the_project() {
    let glb = convert(&[("art/a.bvh", bvh::FIGURE.as_bytes())]).bytes;

    let origin = Origin::read(&glb, &Path::new("elsewhere").join(DESTINATION)).unwrap();

    assert_eq!(origin.source(), Path::new("elsewhere/art/a.bvh"));
}

#[test]
fn a_change_to_any_byte_makes_a_glb_somebody_elses() {
    let glb = convert(&[("a.bvh", bvh::FIGURE.as_bytes())]).bytes;
    assert!(Origin::is_untouched(&glb));

    for index in 0..glb.len() {
        let mut edited = glb.clone();
        edited[index] ^= 1;
        assert!(!Origin::is_untouched(&edited), "byte {index}");
    }
}

#[test]
fn progress_rises_to_the_end_and_every_report_can_cancel() {
    let files = memory(&[
        ("a.bvh", bvh::FIGURE.as_bytes()),
        ("a.fbx", &fbx_writer::as_binary(&fbx::Figure::default().records())),
        ("a.gltf", gltf::with_draco(&gltf::draco_stream()).to_string().as_bytes()),
    ]);

    for (file, _) in files.iter() {
        let run = |reports_allowed: usize| {
            let shares = RefCell::new(Vec::new());
            let report = |share| {
                shares.borrow_mut().push(share);
                if shares.borrow().len() > reports_allowed {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            let outcome = feelwright_import::convert(&files, file, DESTINATION.as_ref(), &report);
            (outcome, shares.into_inner())
        };

        let (_, shares) = run(usize::MAX);
        assert!(shares.len() > 1 && shares.is_sorted(), "{shares:?}");
        assert_eq!(shares.last(), Some(&1.0));
        for reports_allowed in 0..shares.len() {
            let (outcome, shares) = run(reports_allowed);
            assert_eq!(outcome.unwrap_err().message, "its import was cancelled");
            assert_eq!(shares.len(), reports_allowed + 1);
        }
    }
}

#[test]
fn a_glb_that_version_1_converted_still_names_its_source() {
    let glb = include_bytes!("version_1/kick.glb");
    let source = include_bytes!("version_1/kick.bvh");

    let origin = Origin::read(glb, "art/kick.glb".as_ref()).unwrap();

    assert!(Origin::is_untouched(glb));
    assert_eq!(origin.inputs(), [PathBuf::from("art/kick.bvh")]);
    assert!(!origin.is_stale(&memory(&[("art/kick.bvh", source)])));
    assert!(origin.is_stale(&memory(&[("art/kick.bvh", b"changed")])));
    load(glb).unwrap();
}
