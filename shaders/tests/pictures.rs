//! What the renderer draws, read back from a device.
#![cfg(feature = "wgpu-30")]

use feelwright_render::wgpu_30::{Picture, headless};
use feelwright_render::{Overlay, View};
use feelwright_runtime::animation::Poser;
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Frame, Loader, World};

const SIDE: u32 = 256;

fn frame(fields: &str, ticks: u32) -> Frame {
    let mut files = Memory::default();
    files.insert("m.glb", feelwright_assets::MANNEQUIN);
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
    (view.grid, view.camera.yaw, view.camera.pitch, view.camera.distance, view.camera.field_of_view) =
        (false, 90.0, 0.0, 60.0, 2.4);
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
            let [low, high] =
                character.model.bounds(character.animator.joints(1.0, &mut Poser::default()), |_| true).unwrap();
            let (expected, drawn) =
                ([high, low].map(|[_, y, z]| pixel_of(&view, [0.0, y, z])), changed_area(&empty, &picture));
            assert!(
                expected.as_flattened().iter().zip(drawn).all(|(a, b)| (a - b).abs() < 2.0),
                "{expected:?} {drawn:?}"
            );
            picture
        });
        assert_eq!([vertex.work.skinning_dispatches, compute.work.skinning_dispatches], [0, 1]);
        assert!(differing(&vertex, &compute) < 10);
    }
}

fn runner(more: &str) -> String {
    format!(
        r#"characters: {{"a": (model: "m.glb", graph: (states: {{"s": (output: "n", nodes: {{"n": (kind: Clip(clip: "Run"))}})}}), {more})}}"#
    )
}

fn differing(one: &Picture, other: &Picture) -> usize {
    one.pixels.iter().zip(&other.pixels).filter(|(one, other)| one[1].abs_diff(other[1]) > 8).count()
}

#[test]
fn fewer_influences_change_the_skin_a_little_and_only_once_there_is_a_viewer() {
    let mut world = World::new(frame(&runner("detail: (fewer_influences_beyond: 1, influences: 1)"), 0).settings());
    let full = draw(&Frame::new(&world), &side());
    assert_eq!(full, draw(&frame(&runner(""), 0), &side()));
    world.command(&feelwright_runtime::Command::SetViewer { position: Some([5.0, 0.0, 0.0]) }).unwrap();
    assert!((20..2000).contains(&differing(&full, &draw(&Frame::new(&world), &side()))));
}

#[test]
fn a_body_is_drawn_between_its_ticks() {
    let flying = frame(r#"bodies: {"a": (kind: Kinematic, shape: Sphere(radius: 0.1), velocity: (0, 60, 0))}"#, 1);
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
            middle.iter().zip(swatch.color).all(|(drawn, meant)| drawn.abs_diff(meant) < 24),
            "{middle:?} {swatch:?}"
        );
    }
}
