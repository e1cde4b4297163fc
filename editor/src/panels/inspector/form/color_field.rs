//! The control for a colour: a swatch that opens a picker, beside a field that takes hex.

use eframe::egui::color_picker::{Alpha, color_edit_button_hsva};
use eframe::egui::ecolor::Hsva;
use eframe::egui::{Response, Ui};

use crate::ui::widgets;

/// The width of the swatch, in points. The hex field has the rest of the room.
const SWATCH_WIDTH: f32 = 28.0;

/// How many seconds the message about a mistyped colour stays.
const COMPLAINT_SECONDS: f64 = 4.0;

/// What a colour picker last chose. Bytes alone would lose the hue on the way through a grey.
#[derive(Clone, Copy)]
struct PickedColor {
    bytes: [u8; 4],
    hsva: Hsva,
}

/// Text that was typed and is no colour.
#[derive(Clone)]
struct Complaint {
    text: String,
    /// The time on egui's clock at which the message goes.
    until: f64,
}

/// Edits sRGB and alpha channels from 0 to 1. Returns whether they changed.
pub fn color(ui: &mut Ui, name: &str, channels: &mut [f32]) -> bool {
    color_of_items(ui, name, channels, false)
}

/// The same for several items. If their colours are mixed, the hex field shows a dash.
pub(super) fn color_of_items(ui: &mut Ui, name: &str, channels: &mut [f32], is_mixed: bool) -> bool {
    let old_bytes: [u8; 4] = std::array::from_fn(|index| (channels[index] * 255.0).round() as u8);
    let (swatch, picked_bytes) = picker(ui, name, old_bytes);
    let typed_bytes = hex_field(ui, name, &swatch, old_bytes, is_mixed);
    let new_bytes = typed_bytes.unwrap_or(picked_bytes);

    // A channel that changed becomes byte / 255, to three decimals. The others keep their authored digits.
    for ((channel, old_byte), new_byte) in channels.iter_mut().zip(old_bytes).zip(new_bytes) {
        if old_byte != new_byte {
            *channel = (f32::from(new_byte) / 0.255).round() / 1000.0;
        }
    }
    old_bytes != new_bytes || (is_mixed && typed_bytes.is_some())
}

/// Shows the swatch. Returns it, and the colour as the picker leaves it.
fn picker(ui: &mut Ui, name: &str, old_bytes: [u8; 4]) -> (Response, [u8; 4]) {
    // Carry on from the picker's last choice, unless something else has changed the colour since.
    let id = ui.id().with(name);
    let [red, green, blue, alpha] = old_bytes;
    let mut hsva = match ui.data(|data| data.get_temp::<PickedColor>(id)) {
        Some(picked) if picked.bytes == old_bytes => picked.hsva,
        Some(_) | None => Hsva {
            a: f32::from(alpha) / 255.0,
            ..Hsva::from_srgb([red, green, blue])
        },
    };

    ui.spacing_mut().interact_size.x = SWATCH_WIDTH;
    let swatch = widgets::named(color_edit_button_hsva(ui, &mut hsva, Alpha::OnlyBlend), name);
    if !swatch.changed() {
        return (swatch, old_bytes);
    }

    let bytes = hsva.to_srgba_unmultiplied();
    ui.data_mut(|data| data.insert_temp(id, PickedColor { bytes, hsva }));
    (swatch, bytes)
}

/// Shows the hex field. Returns the colour that was typed, if one was.
fn hex_field(ui: &mut Ui, name: &str, swatch: &Response, old_bytes: [u8; 4], is_mixed: bool) -> Option<[u8; 4]> {
    let label = format!("{name} hex");
    let id = ui.id().with((&label, "complaint"));
    let now = ui.input(|input| input.time);
    let [red, green, blue, alpha] = old_bytes;

    let hex = format!("#{red:02X}{green:02X}{blue:02X}");
    let (shown, hint) = if is_mixed {
        ("", widgets::MIXED)
    } else {
        (hex.as_str(), "")
    };
    if let Some(text) = widgets::text_field_with_hint(ui, &label, shown, hint) {
        if let Some(bytes) = parse_hex(&text, alpha) {
            ui.data_mut(|data| data.remove::<Complaint>(id));
            return Some(bytes);
        }
        let until = now + COMPLAINT_SECONDS;
        ui.data_mut(|data| data.insert_temp(id, Complaint { text, until }));
    }

    let complaint = ui.data(|data| data.get_temp::<Complaint>(id));
    if let Some(Complaint { text, until }) = complaint.filter(|complaint| now < complaint.until) {
        swatch.show_tooltip_text(format!("`{text}` is not a hex colour. Type one such as #FF8800."));
        ui.ctx().request_repaint_after_secs((until - now) as f32);
    }
    None
}

/// Reads `RGB`, `RGBA`, `RRGGBB` or `RRGGBBAA`, with or without a `#`. A colour that gives no opacity keeps `alpha`.
fn parse_hex(text: &str, alpha: u8) -> Option<[u8; 4]> {
    let text = text.trim();
    let characters = text.strip_prefix('#').unwrap_or(text).chars();
    let digits: Vec<u32> = characters
        .map(|character| character.to_digit(16))
        .collect::<Option<_>>()?;
    let digits_per_channel = match digits.len() {
        3 | 4 => 1,
        6 | 8 => 2,
        _ => return None,
    };

    // A lone digit stands for itself twice.
    let mut bytes = [0, 0, 0, alpha];
    for (byte, channel) in bytes.iter_mut().zip(digits.chunks(digits_per_channel)) {
        *byte = (channel[0] * 16 + channel[digits_per_channel - 1]) as u8;
    }
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use super::parse_hex;

    #[test]
    fn hex_is_read_in_each_of_its_forms() {
        assert_eq!(parse_hex("#FF8800", 7), Some([255, 136, 0, 7]));
        assert_eq!(parse_hex(" 12abEF80 ", 7), Some([18, 171, 239, 128]));
        assert_eq!(parse_hex("#f80", 7), Some([255, 136, 0, 7]));
        assert_eq!(parse_hex("f801", 7), Some([255, 136, 0, 17]));
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "#", "#12345", "orange", "+1+2+3", "##123", "ééé"] {
            assert_eq!(parse_hex(text, 7), None, "{text}");
        }
    }
}
