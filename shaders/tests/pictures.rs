//! What the renderer draws, read back from a device.
#![cfg(feature = "wgpu-30")]

use feelwright_render::wgpu_30::{Pass, Picture, headless};
use feelwright_render::{Overlay, View};
use feelwright_runtime::animation::Poser;
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Frame, Loader, World};
use image::RgbaImage;

const SIDE: u32 = 256;

fn frame(fields: &str, ticks: u32) -> Frame {
    let mut files = Memory::default();
    files.insert("m.glb", feelwright_assets::MANNEQUIN);
    // A flipbook of four frames, and a plain image.
    let book = |x, y| {
        image::Rgba(
            [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 0, 255, 0]][(y / 20 * 2 + x / 30) as usize],
        )
    };
    for (name, image) in [
        ("book.png", RgbaImage::from_fn(60, 40, book)),
        ("yellow.png", RgbaImage::from_pixel(8, 8, [255, 255, 0, 255].into())),
    ] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        files.insert("cut.png", &bytes.get_ref()[..40]);
        files.insert(name, bytes.into_inner());
    }
    files.insert("s.ron", format!("Scene(version: 1, {fields})").into_bytes());
    let mut loader = Loader::new(files);
    let preset = loader.open("s.ron").unwrap();
    let mut world = World::new(&loader.settings(&preset).unwrap());
    (0..ticks).for_each(|_| world.step());
    Frame::new(&world)
}

/// Level, from +X, and so far off that there is hardly any perspective.
fn side() -> View {
    let mut view = View::default();
    (
        view.grid,
        view.camera.yaw,
        view.camera.pitch,
        view.camera.distance,
        view.camera.field_of_view,
    ) = (false, 90.0, 0.0, 60.0, 2.4);
    view
}

fn draw(frame: &Frame, view: &View) -> Picture {
    headless().unwrap().picture(frame, view, [SIDE; 2]).unwrap()
}

fn pixel_of(view: &View, point: [f32; 3]) -> [f32; 2] {
    let [x, y] = view.camera.project(point, 1.0).unwrap();
    [x + 1.0, 1.0 - y].map(|it| it * SIDE as f32 / 2.0)
}

/// The left, top, right and bottom of the pixels that differ.
fn changed_area(one: &Picture, other: &Picture) -> [f32; 4] {
    let changed = (0..SIDE * SIDE).filter(|it| one.pixels[*it as usize] != other.pixels[*it as usize]);
    changed
        .map(|it| [it % SIDE, it / SIDE].map(|it| it as f32))
        .fold([f32::MAX, f32::MAX, 0.0, 0.0], |[left, top, right, bottom], [x, y]| {
            [left.min(x), top.min(y), right.max(x + 1.0), bottom.max(y + 1.0)]
        })
}

#[test]
fn both_shaders_skin_a_character_where_the_cpu_does() {
    let (view, empty) = (side(), draw(&frame("", 0), &side()));
    for ticks in [3, 14] {
        let [vertex, compute] = ["Vertex", "Compute"].map(|skinning| {
            let frame = frame(&runner(&format!("skinning: {skinning}")), ticks);
            let (character, picture) = (frame.characters().next().unwrap(), draw(&frame, &view));
            let [low, high] = character
                .model
                .bounds(character.animator.joints(1.0, &mut Poser::default()), |_| true)
                .unwrap();
            let (expected, drawn) = (
                [high, low].map(|[_, y, z]| pixel_of(&view, [0.0, y, z])),
                changed_area(&empty, &picture),
            );
            assert!(
                expected
                    .as_flattened()
                    .iter()
                    .zip(drawn)
                    .all(|(a, b)| (a - b).abs() < 2.0),
                "{expected:?} {drawn:?}"
            );
            picture
        });
        assert_eq!(
            [vertex.work.skinning_dispatches, compute.work.skinning_dispatches],
            [0, 1]
        );
        assert!(differing(&vertex, &compute) < 10);
    }
}

#[test]
fn a_packed_palette_draws_the_same_picture_from_fewer_bytes() {
    for skinning in ["Vertex", "Compute"] {
        let [full, packed] = ["Matrices", "Packed"].map(|palette| {
            let fields =
                format!("skinning: {skinning}, palette: {palette}, facing: 30, scale: 0.9, position: (0, 0.1, 0.2)");
            draw(&frame(&runner(&fields), 9), &side())
        });
        assert!(differing(&full, &packed) < 10);
        assert_eq!(
            full.work.upload_bytes - packed.work.upload_bytes,
            22 * 48 - (22 + 4) * 16
        );
    }
}

#[test]
fn a_crowd_is_posed_on_the_gpu_as_the_cpu_would_pose_it() {
    let (view, empty) = (side(), draw(&frame("", 0), &side()));
    for ticks in [0, 13, 100] {
        let crowd = r#"crowds: {"c": (count: 1, character: "a", clips: ["Run"], disorder: 0, facing: 180, position: (0, 0.2, 0))}"#;
        let frame = frame(&format!("{}, {crowd}", runner("position: (0, 0, 500)")), ticks);
        let ((_, throng), mut joints) = (frame.settings().crowds().next().unwrap(), Vec::new());
        let (skeleton, reel) = (throng.model.rig().skeleton(), &throng.reels[0]);
        reel.pose(
            skeleton,
            throng.extras[0].progress(f64::from(ticks + 1) / 60.0) * reel.span()[1],
        )
        .matrices(skeleton, &mut joints);
        let [low, high] = throng.model.bounds(&joints, |_| true).unwrap();
        let expected = [[high[1], low[2]], [low[1], high[2]]].map(|[y, z]| pixel_of(&view, [0.0, y + 0.2, -z]));
        let drawn = changed_area(&empty, &draw(&frame, &view));
        assert!(
            expected
                .as_flattened()
                .iter()
                .zip(drawn)
                .all(|(a, b)| (a - b).abs() < 2.0),
            "{expected:?} {drawn:?}"
        );
    }
}

#[test]
fn a_timed_picture_reports_the_passes_that_it_had() {
    let (mut renderer, frame) = (headless().unwrap(), frame(&runner(""), 1));
    let has_timestamps = renderer.set_timing(true);
    let work = renderer.picture(&frame, &side(), [SIDE; 2]).unwrap().work;
    let timings = renderer
        .timings()
        .map(|it| [Pass::Scene, Pass::Particles].map(|pass| it.milliseconds(pass) > 0.0));
    assert_eq!(
        (timings, renderer.timings()),
        (has_timestamps.then_some([true, false]), None)
    );
    assert_eq!(
        work.draws as usize,
        2 + 2 * frame.characters().next().unwrap().model.meshes().len()
    );
}

fn runner(more: &str) -> String {
    format!(
        r#"characters: {{"a": (model: "m.glb", graph: (states: {{"s": (output: "n", nodes: {{"n": (kind: Clip(clip: "Run"))}})}}), {more})}}"#
    )
}

fn differing(one: &Picture, other: &Picture) -> usize {
    one.pixels
        .iter()
        .zip(&other.pixels)
        .filter(|(one, other)| one[1].abs_diff(other[1]) > 8)
        .count()
}

#[test]
fn fewer_influences_change_the_skin_a_little_and_only_once_there_is_a_viewer() {
    let mut world = World::new(frame(&runner("detail: (fewer_influences_beyond: 1, influences: 1)"), 0).settings());
    let full = draw(&Frame::new(&world), &side());
    assert_eq!(full, draw(&frame(&runner(""), 0), &side()));
    world
        .command(&feelwright_runtime::Command::SetViewer {
            position: Some([5.0, 0.0, 0.0]),
        })
        .unwrap();
    assert!((20..2000).contains(&differing(&full, &draw(&Frame::new(&world), &side()))));
}

#[test]
fn a_body_is_drawn_between_its_ticks() {
    let flying = frame(
        r#"bodies: {"a": (kind: Kinematic, shape: Sphere(radius: 0.1), velocity: (0, 60, 0))}"#,
        1,
    );
    let (mut view, empty) = (side(), draw(&frame("", 0), &side()));
    view.blend = 0.25;
    let [_, top, _, bottom] = changed_area(&empty, &draw(&flying, &view));
    assert!((top.midpoint(bottom) - pixel_of(&view, [0.0, 0.25, 0.0])[1]).abs() < 1.0);
}

#[test]
fn a_body_out_of_sight_casts_a_shadow() {
    let floor = r#""floor": (kind: Static, shape: Box(size: (50, 1, 50)), position: (0, -0.5, 0))"#;
    let roof = r#""roof": (kind: Static, shape: Box(size: (30, 0.1, 30)), position: (0, 4, 0))"#;
    let mut view = View::default();
    (view.camera.pitch, view.camera.distance) = (60.0, 3.0);
    let [lit, shaded] = [floor.to_owned(), format!("{floor}, {roof}")].map(|bodies| {
        draw(&frame(&format!("bodies: {{{bodies}}}"), 0), &view).pixels[(SIDE * SIDE / 2 + 100) as usize][1]
    });
    assert!(f32::from(shaded) < f32::from(lit) * 0.75, "{shaded} against {lit}");
}

#[test]
fn all_particles_take_one_draw_and_the_overlay_colours_them_by_life() {
    let emitter = "rate: 0, bursts: [(count: 20)], speed: (0, 0), size: (1, 1), lifetime: (1, 1)";
    let effect = format!(
        r#"effects: {{"e": (position: (0, 1, 0), emitters: {{"a": ({emitter}), "b": ({emitter}, blending: Additive)}})}}"#
    );
    let mut view = side();
    assert_eq!(draw(&frame(&effect, 5), &view).work.particle_draws, 1);
    view.overlays.push(Overlay::Lifetime);
    for (ticks, swatch) in [1, 30, 59].into_iter().zip(Overlay::Lifetime.legend()) {
        let middle = draw(&frame(&effect, ticks), &view).pixels[(SIDE * SIDE / 2 + SIDE / 2) as usize];
        assert!(
            middle
                .iter()
                .zip(swatch.color)
                .all(|(drawn, meant)| drawn.abs_diff(meant) < 24),
            "{middle:?} {swatch:?}"
        );
    }
}

/// One particle from each emitter, a metre wide, white and still unless it says otherwise.
fn particles(emitters: &[&str], more: &str, ticks: u32) -> Frame {
    let emitters = emitters.iter().enumerate().map(|(place, own)| {
        let usual = [
            "speed: (0, 0)",
            "size: (1, 1)",
            "lifetime: (1, 1)",
            "color_over_life: []",
            "rate: 0",
            "bursts: [(count: 1)]",
        ];
        let usual: Vec<_> = usual
            .into_iter()
            .filter(|it| !own.contains(it.split(' ').next().unwrap()))
            .collect();
        format!(r#""{place}": ({}, {own})"#, usual.join(", "))
    });
    frame(
        &format!(
            r#"effects: {{"e": (position: (0, 1, 0), emitters: {{{}}})}}, {more}"#,
            emitters.collect::<Vec<_>>().join(", ")
        ),
        ticks,
    )
}

fn color_at(picture: &Picture, point: [f32; 3]) -> [u8; 3] {
    let [x, y] = pixel_of(&side(), point).map(|it| it as u32);
    let [red, green, blue, _] = picture.pixels[(y * SIDE + x) as usize];
    [red, green, blue]
}

#[test]
fn images_and_flipbooks_share_one_draw_and_the_nearer_covers_the_further() {
    let book = r#"picture: Image(file: "book.png", columns: 2, rows: 2)"#;
    let lit = |picture: &Picture| color_at(picture, [0.0, 1.3, 0.3]).map(|it| it > 200);
    let shown = [5, 20, 35, 50].map(|ticks| {
        let picture = draw(
            &particles(
                &[book, r#"offset: (-1, 0, 0), picture: Image(file: "yellow.png")"#],
                "",
                ticks,
            ),
            &side(),
        );
        assert_eq!(picture.work.particle_draws, 1);
        lit(&picture)
    });
    assert_eq!(
        shown,
        [
            [true, false, false],
            [false, true, false],
            [false, false, true],
            [true, true, false]
        ]
    );
    let in_front = particles(
        &[r#"offset: (1, 0, 0), picture: Image(file: "yellow.png")"#, book],
        "",
        5,
    );
    assert_eq!(lit(&draw(&in_front, &side())), [true, true, false]);
    let mut renderer = headless().unwrap();
    let damaged = renderer
        .picture(
            &particles(&[r#"picture: Image(file: "cut.png")"#], "", 5),
            &side(),
            [SIDE; 2],
        )
        .unwrap();
    assert!(renderer.warnings().any(|it| it.contains("cut.png cannot be decoded")));
    assert_eq!(damaged, draw(&particles(&[""], "", 5), &side()));
}

#[test]
fn particles_fade_into_a_surface_and_hide_behind_it() {
    let wall = r#"bodies: {"wall": (kind: Static, shape: Box(size: (1, 4, 4)), position: (-0.5, 1, 0))}"#;
    let [behind, touching, near, clear] = [-0.2, 0.1, 0.5, 2.0].map(|x| {
        let emitter = format!("offset: ({x}, 0, 0), softness: 1, color_over_life: [(color: (1, 0, 0, 1))]");
        color_at(&draw(&particles(&[&emitter], wall, 5), &side()), [0.0, 1.0, 0.0])[0]
    });
    let bare = color_at(&draw(&frame(wall, 0), &side()), [0.0, 1.0, 0.0])[0];
    assert!(
        behind == bare && behind < touching && touching < near && near < clear,
        "{bare} {behind} {touching} {near} {clear}"
    );
}

#[test]
fn only_bright_particles_bloom() {
    let [none, plain, bright] = [0, 1, 30].map(|brightness| {
        let emitter = format!("size: (0.4, 0.4), blending: Additive, brightness: {brightness}");
        color_at(&draw(&particles(&[&emitter], "", 5), &side()), [0.0, 1.27, 0.0])[0]
    });
    assert!(plain == none && bright > none + 30, "{none} {plain} {bright}");
}

#[test]
fn a_spark_is_drawn_out_behind_itself_and_a_ribbon_joins_its_particles() {
    let (empty, moving) = (
        draw(&frame("", 0), &side()),
        "size: (0.1, 0.1), spread: 0, speed: (2, 2)",
    );
    let reach = |emitter: &str| {
        let picture = draw(&particles(&[&format!("{moving}, {emitter}")], "", 30), &side());
        let [_, top, _, bottom] = changed_area(&empty, &picture);
        ([top, bottom], color_at(&picture, [0.0, 1.75, 0.0])[0])
    };
    let near = |drawn: [f32; 2], heights: [f32; 2]| {
        (0..2).all(|end| (drawn[end] - pixel_of(&side(), [0.0, heights[end], 0.0])[1]).abs() < 3.0)
    };
    assert!(
        near(reach("form: Stretched(time: 0.25)").0, [2.05, 1.45]),
        "{:?}",
        reach("form: Stretched(time: 0.25)")
    );
    let [dots, ribbon] = ["Billboard", "Ribbon"].map(|form| reach(&format!("rate: 4, form: {form}")));
    assert!(
        near(ribbon.0, [2.0, 1.0]) && ribbon.1 > 200 && dots.1 < 120,
        "{ribbon:?} {dots:?}"
    );
}
