//! Models, shapes, the camera, overlays and particles, with Bevy's renderer on any driver.

use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::LogPlugin;
use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use feelwright_bevy::prelude::*;
use feelwright_bevy::runtime::animation::PoseScratch;
use feelwright_bevy::runtime::commands::{Raise, Set, SetVisible};

use crate::game::{FLOOR, Game, assert_at, assert_near, asset_plugin, samples};

const PICTURE_SIDE: u32 = 64;

/// A triangle with one morph target, under two nodes of one name. Its buffer is `doll.bin`.
const DOLL: &str = r#"{
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [
        {"children": [1, 2]},
        {"name": "twin", "translation": [1, 0, 0]},
        {"name": "twin", "translation": [2, 0, 0], "children": [3]},
        {"name": "Face", "mesh": 0}
    ],
    "meshes": [{"extras": {"targetNames": ["smile"]}, "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}]}],
    "animations": [{"name": "Rise", "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}], "samplers": [{"input": 1, "output": 2}]}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
        {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 2, "type": "VEC3"}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"uri": "doll.bin", "byteLength": 36}]
}"#;

fn drawn_game(watches: bool) -> Game {
    let folder = samples();
    let no_window = WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        ..default()
    };
    let in_step = RenderPlugin {
        synchronous_pipeline_compilation: true,
        ..default()
    };
    let plugins = DefaultPlugins
        .set(asset_plugin(&folder, watches))
        .set(no_window)
        .set(in_step);

    let mut app = App::new();
    app.add_plugins(
        plugins
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<PipelinedRenderingPlugin>(),
    )
    .add_plugins(FeelwrightPlugins);
    Game::of(app, folder)
}

fn write_doll(game: &Game, gltf: &str) {
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    game.write("doll.bin", corners.map(f32::to_le_bytes).as_flattened())
        .write("doll.gltf", gltf);
}

/// Waits until Bevy has spawned a node of a name, and the plugin has posed it.
fn node(game: &mut Game, name: &str) -> Entity {
    game.wait_until(|game| !game.all_named(name).is_empty())
        .frame(0.0)
        .all_named(name)[0]
}

fn is_visible(game: &Game, entity: Entity) -> bool {
    game.get::<InheritedVisibility>(entity).get()
}

#[test]
fn the_bones_of_bevys_scene_are_where_the_runtime_has_them_and_the_camera_is_the_scenes() {
    let mut game = drawn_game(false);
    let camera = game.spawn((
        SceneCamera,
        Camera {
            is_active: false,
            ..default()
        },
    ));
    let hero = game.spawn(Character::named("hero"));
    let character = r#"from: "presets/characters/floaty_3d.ron", scale: 1.5, position: (3.0, 0.0, 1.0)"#;
    game.play(&format!(
        r#"camera: (field_of_view: 40.0), bodies: {{{FLOOR}}}, characters: {{"hero": ({character})}}"#
    ));
    let bones = ["hand_l", "foot_r", "head"].map(|name| (name, node(&mut game, name)));

    game.get_mut::<CharacterInput>(hero).stick = Vec2::X;
    game.ticks(25).frame(0.4);

    let simulation = game.simulation();
    let view = simulation.character("hero").unwrap();
    for (name, entity) in bones {
        let expected = view
            .bone(name, simulation.blend(), &mut PoseScratch::default())
            .unwrap();
        assert_at(game.position(entity), expected.position, 1e-3);
    }
    assert_at(
        game.position(camera),
        simulation.camera(simulation.blend()).unwrap().eye,
        1e-4,
    );
    let Projection::Perspective(lens) = game.get::<Projection>(camera) else {
        panic!("it has no perspective")
    };
    assert_near(lens.fov.to_degrees(), 40.0, 1e-3);
}

#[test]
fn morphs_hidden_meshes_props_and_flashes_reach_a_model_with_odd_names_also_after_it_is_saved_again() {
    let mut game = drawn_game(true);
    write_doll(&game, DOLL);
    game.play(
        r#"characters: {"doll": (
            model: "doll.gltf",
            graph: (states: {"Rise": (output: "clip", nodes: {"clip": (kind: Clip(clip: "Rise"))})}),
            morphs: {"smile": (target: "smile", weight: 0.75)},
            props: {"puppet": (model: "assets/mannequin.glb", bone: "Face")},
        )},
        rules: {"blush": (when: Raised(event: "blush"), then: [Flash(color: (1.0, 0.0, 0.0, 1.0), duration: 0.2)])}"#,
    );
    let face = node(&mut game, "Face");
    let puppet = node(&mut game, "root");
    let mesh = game.get::<Children>(face)[0];
    let own_material = game.get::<MeshMaterial3d<StandardMaterial>>(mesh).0.clone();

    // Half way through the clip, the second twin is half way from (1, 0, 0) to (0, 1, 0).
    game.ticks(30).frame(0.9999);
    assert_at(game.position(face), [0.5, 0.5, 0.0], 0.02);
    assert_at(game.position(puppet), [0.5, 0.5, 0.0], 0.02);
    assert_eq!(game.get::<MorphWeights>(face).weights(), [0.75]);

    let mut blush = Raise::new("blush");
    blush.character = "doll".to_owned();
    game.simulation_mut().command(blush).unwrap();
    game.ticks(3);
    let flashing = &game.get::<MeshMaterial3d<StandardMaterial>>(mesh).0;
    let glow = game
        .world()
        .resource::<Assets<StandardMaterial>>()
        .get(flashing)
        .unwrap()
        .emissive;
    assert!(glow.red > 0.5 && glow.green == 0.0, "it glows {glow:?}");

    for hidden in ["Face", "puppet"] {
        game.simulation_mut()
            .command(SetVisible::new("doll", hidden, false))
            .unwrap();
    }
    game.ticks(20);
    assert_eq!(
        [mesh, puppet, face].map(|entity| is_visible(&game, entity)),
        [false, false, true]
    );
    assert_eq!(game.get::<MeshMaterial3d<StandardMaterial>>(mesh).0, own_material);

    write_doll(
        &game,
        &DOLL.replace(r#"{"children""#, r#"{"translation": [0, 0, 7], "children""#),
    );
    game.wait_until(|game| {
        let faces = game.all_named("Face");
        let position = faces.first().map(|face| game.position(*face));
        faces.len() == 1 && position.is_some_and(|position| position.z == 7.0 && position.y > 0.5)
    });
}

#[test]
fn bodies_of_one_shape_share_a_mesh_and_follow_edits_and_overlays_are_gizmos() {
    let mut game = drawn_game(false);
    let hidden = game.spawn((Body::named("floor"), NoShape));
    game.play(&format!(
        r#"bodies: {{{FLOOR}, "one": (), "two": (position: (3.0, 1.0, 0.0)), "ramp": (kind: Static, shape: Ramp(), position: (9.0, 0.0, 0.0))}}"#
    ));
    let mesh_of = |game: &Game, name: &str| {
        let child = game.get::<Children>(game.entities().body(name).unwrap())[0];
        game.get::<Mesh3d>(child).0.clone()
    };
    assert_eq!(mesh_of(&game, "one"), mesh_of(&game, "two"));
    assert_ne!(mesh_of(&game, "one"), mesh_of(&game, "ramp"));
    assert!(game.world().get::<Children>(hidden).is_none());

    game.simulation_mut()
        .command(Set::new("bodies.two.shape", "Sphere(radius: 0.5)"))
        .unwrap();
    game.ticks(1);
    assert_ne!(mesh_of(&game, "one"), mesh_of(&game, "two"));

    // The bounds of each of the four bodies are a box, with twelve edges.
    let line_count = |game: &mut Game| {
        let gizmos = game.frame(0.0).world().resource::<Assets<GizmoAsset>>();
        let ends: usize = gizmos
            .iter()
            .map(|(_, gizmo)| gizmo.buffer().list_positions.len())
            .sum();
        ends / 2
    };
    assert_eq!(line_count(&mut game), 0);
    game.world_mut().resource_mut::<Overlays>().toggle(Overlay::Bounds);
    assert_eq!(line_count(&mut game), 4 * 12);
}

/// The linear colour of each pixel along the middle row of a picture.
fn middle_row(game: &mut Game, target: &Handle<Image>) -> Vec<LinearRgba> {
    #[derive(Resource)]
    struct Picture(Image);
    let keep = |captured: On<ScreenshotCaptured>, mut commands: Commands| {
        commands.insert_resource(Picture(captured.image.clone()))
    };
    game.frame(0.0).frame(0.0).frame(0.0);
    game.world_mut().spawn(Screenshot::image(target.clone())).observe(keep);
    game.wait_until(|game| game.world().contains_resource::<Picture>());

    let Picture(picture) = game.world_mut().remove_resource().unwrap();
    let pixel = |x| picture.get_color_at(x, PICTURE_SIDE / 2).unwrap().to_linear();
    (0..PICTURE_SIDE).map(pixel).collect()
}

#[test]
fn particles_have_the_editors_falloff_and_blending_and_are_sorted() {
    let mut game = drawn_game(false);
    let picture = Image::new_target_texture(PICTURE_SIDE, PICTURE_SIDE, TextureFormat::Rgba8UnormSrgb, None);
    let target = game.world_mut().resource_mut::<Assets<Image>>().add(picture);
    let two_metres_wide = OrthographicProjection {
        scale: 2.0 / PICTURE_SIDE as f32,
        ..OrthographicProjection::default_3d()
    };
    let camera = game.spawn((
        (
            SceneCamera,
            RenderTarget::from(target.clone()),
            Projection::from(two_metres_wide),
        ),
        (
            Tonemapping::None,
            DebandDither::Disabled,
            Transform::from_xyz(0.0, 0.0, 10.0),
        ),
    ));
    game.insert_resource(ClearColor(Color::BLACK));

    // An additive red sprite, 2 m wide, is a metre in front of an opaque blue one.
    let sprite = |z: f32, color: &str, blending: &str| {
        let look = format!(
            "size: (2.0, 2.0), color_over_life: [(at: 0.0, color: {color})], size_over_life: [], blending: {blending}"
        );
        let emitter = format!(
            "rate: 0.0, bursts: [(count: 1)], lifetime: (9.0, 9.0), speed: (0.0, 0.0), gravity: (0.0, 0.0, 0.0), shape: Point, {look}"
        );
        format!(r#"(position: (0.0, 0.0, {z:?}), emitters: {{"it": ({emitter})}})"#)
    };
    let red = sprite(1.0, "(1.0, 0.0, 0.0, 1.0)", "Additive");
    let blue = sprite(0.0, "(0.0, 0.0, 1.0, 1.0)", "Alpha");
    game.play(&format!(r#"effects: {{"red": {red}, "blue": {blue}}}"#))
        .ticks(3);

    // A round sprite's opacity is (1 - r²)².
    let opacity = |x: usize| (1.0 - ((x as f32 + 0.5) / 32.0 - 1.0).powi(2)).powi(2);
    for (x, pixel) in middle_row(&mut game, &target).into_iter().enumerate() {
        assert_near(pixel.red, opacity(x), 0.02);
        assert_near(pixel.blue, opacity(x), 0.02);
    }

    // From behind, the blue one hides the red.
    *game.get_mut::<Transform>(camera) = Transform::from_xyz(0.0, 0.0, -10.0).looking_at(Vec3::ZERO, Vec3::Y);
    for (x, pixel) in middle_row(&mut game, &target).into_iter().enumerate() {
        assert_near(pixel.red, opacity(x) * (1.0 - opacity(x)), 0.02);
    }
}
