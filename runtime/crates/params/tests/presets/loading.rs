//! Reading files as values, and writing values as files.

use feelwright_params::{Color, Document, FileRef};

use crate::fixture::{Files, Outline, Paint, ROOM, room_file};

#[test]
fn defaults_presets_and_overrides_merge() {
    let room = Files::with_room(ROOM).room();

    // The gloss and the texture come from the preset, and the room overrides the coats.
    let blue = Paint {
        gloss: 0.1,
        coats: 3,
        texture: FileRef("wood.png".into()),
        ..Paint::default()
    };
    assert_eq!(room.paints.get("blue"), Some(&blue));
    assert_eq!(room.paints.get("red").unwrap().coats, 1);
    assert_eq!(room.outline, Outline::Round { radius: 1.0 });
}

#[test]
fn every_kind_of_value_is_written_as_ron_and_reads_back() {
    let mut room = Files::with_room(ROOM).room();
    room.label = Some("a \"sign\"\\\n橡胶\u{7}".to_owned());
    room.locked = true;
    room.outline = Outline::Plain;
    room.light = Color([0.1, 1e-7, 1.0 / 3.0, 1.0]);

    let written = Document::create(room_file(), &room).unwrap();
    let read_back = Files::with_room(written.bytes()).room();
    let rewritten = Document::create(room_file(), &read_back).unwrap();

    let parsed_by_ron = ron::from_str::<ron::Value>(written.text());
    assert!(parsed_by_ron.is_ok(), "{parsed_by_ron:?}");
    assert_eq!(read_back, room);
    assert_eq!(rewritten.bytes(), written.bytes());
}

#[test]
fn encodings_read_alike_and_are_kept() {
    let with_bom = format!("\u{feff}{ROOM}");
    let utf8 = with_bom.as_bytes().to_vec();
    let little_endian: Vec<u8> = with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> = with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect();

    for bytes in [utf8, little_endian, big_endian] {
        assert_eq!(Files::with_room(&bytes).room(), Files::with_room(ROOM).room());
        assert_eq!(Document::parse(room_file(), &bytes).unwrap().bytes(), bytes);
    }
}
