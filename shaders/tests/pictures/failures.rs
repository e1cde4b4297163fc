//! A device that cannot draw a picture gives an error, and no panic.

use feelwright_render::wgpu_30::{Error, Renderer};

use crate::support::{device_with, frame_after, side_view};

const MANNEQUIN: &str = r#"characters: {"a": (model: "mannequin.glb")}"#;

#[test]
fn a_buffer_beyond_the_devices_limit_is_an_error_that_names_the_limit() {
    // A staging buffer is twice this size.
    let (device, queue) = device_with(|limits| limits.max_buffer_size = 524_288);
    let mut renderer = Renderer::new(&device, &queue);

    let outcome = renderer.picture(&frame_after(0, MANNEQUIN), &side_view(), [16; 2]);

    let error = outcome.map(drop).unwrap_err();
    assert!(
        matches!(&error, Error::Refused(cause) if cause.contains("524288")),
        "{error}"
    );
}

#[test]
fn a_lost_device_is_an_error() {
    let (device, queue) = device_with(|_| {});
    let mut renderer = Renderer::new(&device, &queue);
    device.destroy();

    let outcome = renderer.picture(&frame_after(0, MANNEQUIN), &side_view(), [16; 2]);

    let error = outcome.map(drop).unwrap_err();
    assert!(matches!(error, Error::Readback(_) | Error::Refused(_)), "{error}");
}
