//! The new items of a camera: its zones.

use feelwright_runtime::{CameraBounds, CameraZone};
use glam::Vec3;

use super::new_item::NewItem;
use crate::ui::PanelContext;
use crate::util::with;

/// How far a new zone reaches below the character's feet, in metres.
const DEPTH_BELOW_FEET: f32 = 0.5;

/// Zones for the usual purposes, each around where the camera's character is at the cursor.
pub fn zones(context: &PanelContext) -> Vec<NewItem> {
    let frame = context.frame();
    let character = frame
        .camera(1.0)
        .and_then(|camera| frame.character_of(camera.character));
    let feet = character.map_or(Vec3::ZERO, |character| Vec3::from(character.position).round());

    let [_, height, _] = CameraZone::default().size;
    let plain = with!(CameraZone {
        position: (feet + Vec3::Y * (height / 2.0 - DEPTH_BELOW_FEET)).to_array()
    });
    let camera = &context.project.scene().camera;

    let mut wide = plain.clone();
    wide.distance = Some(camera.distance * 2.0);

    let mut overhead = plain.clone();
    overhead.pitch = Some(70.0);

    let mut room = plain;
    let centre = (feet + Vec3::Y * camera.height).to_array();
    room.bounds = with!(CameraBounds {
        enabled: true,
        min: centre,
        max: centre
    });

    vec![
        NewItem::new("Wide view", "wide", &wide),
        NewItem::new("View from above", "above", &overhead),
        NewItem::new("Room with a still camera", "room", &room),
    ]
}
