//! Builds small scenes, draws them, and measures the pictures.

use feelwright_render::View;
use feelwright_render::wgpu_30::{Picture, choose_adapter, device_descriptor, headless};
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Frame, Loader, World};
use image::RgbaImage;

/// The width and height of every picture, in pixels.
pub const PICTURE_SIDE: u32 = 256;

/// Returns the frame of a scene that has the given RON fields, after some ticks.
pub fn frame_after(ticks: u32, scene_fields: &str) -> Frame {
    frame_from(asset_files(), ticks, scene_fields)
}

/// Returns the frame of a scene that has the given RON fields and may name the given files, after some ticks.
pub fn frame_from(mut files: Memory, ticks: u32, scene_fields: &str) -> Frame {
    files.insert("scene.ron", format!("Scene(version: 1, {scene_fields})").into_bytes());
    let mut loader = Loader::new(files);
    let preset = loader.open("scene.ron").unwrap();

    let mut world = World::new(&loader.settings(&preset).unwrap());
    for _ in 0..ticks {
        world.step();
    }
    Frame::new(&world)
}

/// Returns the model and the images that a scene may name.
fn asset_files() -> Memory {
    // The flipbook has two rows of two frames: red, green, blue and transparent.
    let frame_colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 0, 255, 0]];
    let flipbook = RgbaImage::from_fn(60, 40, |x, y| image::Rgba(frame_colors[(y / 20 * 2 + x / 30) as usize]));
    let yellow = encode_png(&RgbaImage::from_pixel(8, 8, [255, 255, 0, 255].into()));

    let mut files = Memory::default();
    files.insert("mannequin.glb", feelwright_assets::MANNEQUIN);
    files.insert("flipbook.png", encode_png(&flipbook));
    files.insert("truncated.png", &yellow[..40]);
    files.insert("yellow.png", yellow);
    files
}

pub fn encode_png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Returns a level view from +X, from so far off that there is hardly any perspective.
pub fn side_view() -> View {
    let mut view = View::default();
    view.grid = false;
    view.camera.yaw = 90.0;
    view.camera.pitch = 0.0;
    view.camera.distance = 60.0;
    view.camera.field_of_view = 2.4;
    view
}

/// Returns a device on the usual adapter, with some of its limits lowered.
pub fn device_with(lower_limits: impl FnOnce(&mut wgpu::Limits)) -> (wgpu::Device, wgpu::Queue) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = choose_adapter(&pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()))).unwrap();
    let mut descriptor = device_descriptor(&adapter);
    lower_limits(&mut descriptor.required_limits);
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
}

pub fn draw(frame: &Frame, view: &View) -> Picture {
    headless().unwrap().picture(frame, view, [PICTURE_SIDE; 2]).unwrap()
}

pub fn draw_from_side(frame: &Frame) -> Picture {
    draw(frame, &side_view())
}

/// Returns the side view of a scene with nothing in it.
pub fn empty_picture() -> Picture {
    draw_from_side(&frame_after(0, ""))
}

/// Returns where a point of the world shows in the side view, in pixels from the top left.
pub fn project_to_pixel(point: [f32; 3]) -> [f32; 2] {
    let [x, y] = side_view().camera.project(point, 1.0).unwrap();
    [x + 1.0, 1.0 - y].map(|coordinate| coordinate * PICTURE_SIDE as f32 / 2.0)
}

/// Returns the row of the side view at which a height shows.
pub fn row_at_height(height: f32) -> f32 {
    let [_, row] = project_to_pixel([0.0, height, 0.0]);
    row
}

pub fn pixel_color(picture: &Picture, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] = picture.pixels[(y * PICTURE_SIDE + x) as usize];
    [red, green, blue]
}

/// Returns the colour that a side view has at a point of the world.
pub fn color_at(picture: &Picture, point: [f32; 3]) -> [u8; 3] {
    let [x, y] = project_to_pixel(point);
    pixel_color(picture, x as u32, y as u32)
}

/// A rectangle of a picture, in pixels from the top left.
#[derive(Clone, Copy, Debug)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

/// Returns the rectangle around the pixels that differ between two pictures.
pub fn changed_area(first: &Picture, second: &Picture) -> Rect {
    let mut area = Rect {
        left: f32::MAX,
        top: f32::MAX,
        right: 0.0,
        bottom: 0.0,
    };
    for index in 0..PICTURE_SIDE * PICTURE_SIDE {
        if first.pixels[index as usize] != second.pixels[index as usize] {
            let x = (index % PICTURE_SIDE) as f32;
            let y = (index / PICTURE_SIDE) as f32;
            area.left = area.left.min(x);
            area.top = area.top.min(y);
            area.right = area.right.max(x + 1.0);
            area.bottom = area.bottom.max(y + 1.0);
        }
    }
    area
}

/// Counts the pixels whose green differs visibly between two pictures.
pub fn count_differing_pixels(first: &Picture, second: &Picture) -> usize {
    let pairs = first.pixels.iter().zip(&second.pixels);
    pairs.filter(|(first, second)| first[1].abs_diff(second[1]) > 8).count()
}

/// Asserts that an edge was drawn less than `tolerance` pixels from where it belongs.
#[track_caller]
pub fn assert_near(drawn: f32, expected: f32, tolerance: f32) {
    assert!(
        (drawn - expected).abs() < tolerance,
        "drawn at pixel {drawn}, but expected at {expected}"
    );
}
