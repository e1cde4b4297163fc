//! Every colour, size and font of the interface.

use std::sync::Arc;

use eframe::egui::epaint::text::VariationCoords;
use eframe::egui::{
    self, Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Frame, Margin, RichText,
    Stroke, TextStyle, Visuals, vec2,
};

pub const PANEL: Color32 = Color32::from_rgb(0x16, 0x18, 0x1c);
/// Behind plots and graphs, and between panels.
pub const DEEP: Color32 = Color32::from_rgb(0x0f, 0x11, 0x14);
pub const FIELD: Color32 = Color32::from_rgb(0x23, 0x26, 0x2c);
pub const HOVER: Color32 = Color32::from_rgb(0x2e, 0x32, 0x3a);
pub const EDGE: Color32 = Color32::from_rgb(0x3a, 0x3f, 0x49);
/// Behind what floats over the viewport.
pub const GLASS: Color32 = Color32::from_rgba_premultiplied(0x0d, 0x0f, 0x11, 0xd8);

pub const BRIGHT: Color32 = Color32::from_rgb(0xe8, 0xea, 0xee);
pub const TEXT: Color32 = Color32::from_rgb(0xb4, 0xb9, 0xc2);
pub const FAINT: Color32 = Color32::from_rgb(0x85, 0x8b, 0x96);

pub const ACCENT: Color32 = Color32::from_rgb(0x8c, 0x9b, 0xff);
/// The accent, behind text.
pub const ACCENT_FILL: Color32 = Color32::from_rgb(0x33, 0x3a, 0x6b);
/// What is playing now.
pub const LIVE: Color32 = Color32::from_rgb(0x3f, 0xcf, 0xa5);
/// The run that is pinned for comparison.
pub const GHOST: Color32 = Color32::from_rgb(0xa8, 0xdc, 0xff);
pub const PROBLEM: Color32 = Color32::from_rgb(0xff, 0x8a, 0x66);
/// Curves in a plot, which colour-blind eyes can tell apart. The first three are also X, Y and Z.
pub const SERIES: [Color32; 6] = [
    Color32::from_rgb(0xf0, 0xa0, 0x30),
    Color32::from_rgb(0x3f, 0xcf, 0xa5),
    Color32::from_rgb(0x6c, 0xb4, 0xf5),
    Color32::from_rgb(0xe1, 0x87, 0xbe),
    Color32::from_rgb(0xf0, 0xe6, 0x6e),
    Color32::from_rgb(0xe8, 0x62, 0x3c),
];

pub const ROW: f32 = 24.0;
/// The height of a field within its row.
pub const CONTROL: f32 = 20.0;
pub const INDENT: f32 = 12.0;
pub const UNIT_COLUMN: f32 = 40.0;
pub const GAP: f32 = 4.0;
pub const PADDING: i8 = 8;
pub const RADIUS: CornerRadius = CornerRadius::same(4);
pub const OUTLINER_WIDTH: f32 = 210.0;
pub const INSPECTOR_WIDTH: f32 = 340.0;
pub const BAR_HEIGHT: f32 = 34.0;

const BODY: f32 = 12.5;

pub fn body_font() -> FontId {
    FontId::proportional(BODY)
}

pub fn small_font() -> FontId {
    FontId::proportional(11.0)
}

pub fn strong_font() -> FontId {
    FontId::new(BODY, FontFamily::Name("strong".into()))
}

/// Icons have a family to themselves, since the text font uses their code points for other things.
pub fn icon_font() -> FontId {
    FontId::new(15.0, FontFamily::Name("icons".into()))
}

pub fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(icon_font())
}

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(strong_font()).color(BRIGHT)
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT)
}

pub fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(PADDING, GAP as i8))
}

pub fn floating() -> Frame {
    Frame::new().fill(GLASS).corner_radius(6).inner_margin(GAP)
}

pub fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, body_font()),
            (TextStyle::Button, body_font()),
            (TextStyle::Small, small_font()),
            (TextStyle::Heading, FontId { size: 15.0, ..strong_font() }),
        ]);
        style.spacing.item_spacing = vec2(GAP, GAP);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size = vec2(CONTROL, CONTROL);
        style.spacing.menu_margin = Margin::same(6);
        style.spacing.tooltip_width = 340.0;
        style.spacing.combo_height = 360.0;
        style.interaction.selectable_labels = false;
        style.visuals = visuals();
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    let inter = |weight| {
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..FontTweak::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    let icons = FontData::from_static(egui_phosphor::Variant::Regular.font_bytes());
    let faces =
        [("text", body_font(), inter(420.0)), ("strong", strong_font(), inter(600.0)), ("icons", icon_font(), icons)];
    for (name, font, data) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        fonts.families.insert(font.family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    fonts
}

fn visuals() -> Visuals {
    let mut visuals = Visuals {
        panel_fill: PANEL,
        window_fill: PANEL,
        window_stroke: Stroke::new(1.0, EDGE),
        extreme_bg_color: DEEP,
        text_edit_bg_color: Some(FIELD),
        faint_bg_color: FIELD,
        weak_text_color: Some(FAINT),
        hyperlink_color: ACCENT,
        error_fg_color: PROBLEM,
        warn_fg_color: PROBLEM,
        ..Visuals::dark()
    };
    (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT_FILL, Stroke::new(1.0, BRIGHT));
    let widgets = &mut visuals.widgets;
    let looks = [
        (&mut widgets.noninteractive, PANEL, TEXT),
        (&mut widgets.inactive, FIELD, TEXT),
        (&mut widgets.hovered, HOVER, BRIGHT),
        (&mut widgets.active, EDGE, BRIGHT),
        (&mut widgets.open, HOVER, BRIGHT),
    ];
    for (look, fill, text) in looks {
        (look.bg_fill, look.weak_bg_fill, look.fg_stroke) = (fill, fill, Stroke::new(1.2, text));
        (look.bg_stroke, look.corner_radius, look.expansion) = (Stroke::NONE, RADIUS, 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, FIELD);
    visuals
}
