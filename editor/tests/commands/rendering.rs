//! The pictures that `render` writes.

use crate::{EMPTY_SCENE, assert_contains, call, folder_with, listing, refuse, samples, succeed};

#[test]
fn render_writes_a_picture_that_overlays_change() {
    const RENDER: &str = "render presets/scenes/basics.ron --out a.png --steps 60 --width 320 --height 200";
    let folder = samples();
    let render = |options: &str| {
        succeed(folder.path(), &format!("{RENDER}{options}"));
        image::open(folder.path().join("a.png")).unwrap().into_rgba8()
    };

    let plain = render("");
    let overlaid = render(" --overlay colliders --overlay lifetime");

    assert_eq!(plain.dimensions(), (320, 200));
    let changed = plain
        .pixels()
        .zip(overlaid.pixels())
        .filter(|(one, other)| one != other)
        .count();
    assert!(changed > 500, "the overlays change {changed} pixels");
}

#[test]
fn render_sets_aside_only_a_picture_that_it_did_not_write() {
    const RENDER: &str = "render s.ron --height 8 --out";
    let folder = folder_with(EMPTY_SCENE);
    let folder = folder.path();
    image::RgbaImage::new(4, 4).save(folder.join("a.png")).unwrap();
    let painted = std::fs::read(folder.join("a.png")).unwrap();

    assert_contains(&call(folder, &format!("{RENDER} a.png --width 8")).stderr, "a.png.bak");
    succeed(folder, &format!("{RENDER} a.png --width 9"));
    refuse(folder, &format!("{RENDER} s.ron"), "is not a picture");

    assert_eq!(listing(folder), ["a.png", "a.png.bak", "s.ron"]);
    assert_eq!(std::fs::read(folder.join("a.png.bak")).unwrap(), painted);
}

#[test]
fn render_says_that_a_picture_with_another_extension_is_a_png() {
    let folder = folder_with(EMPTY_SCENE);

    let outcome = call(folder.path(), "render s.ron --width 8 --height 8 --out a.jpg");

    assert_contains(&outcome.stderr, "a.jpg is a PNG");
    assert!(
        std::fs::read(folder.path().join("a.jpg"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
}
