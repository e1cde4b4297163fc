//! Every colour, size and font of the interface.

mod colors;
mod fonts;

pub use colors::{DARK, Theme, colors};
use eframe::egui::{self, CornerRadius, FontFamily, FontId, Frame, Margin, RichText, Stroke, TextStyle, Visuals, vec2};
pub use fonts::SystemFonts;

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
    RichText::new(text).font(strong_font()).color(colors().bright)
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(colors().faint)
}

pub fn panel() -> Frame {
    Frame::new()
        .fill(colors().panel)
        .inner_margin(Margin::symmetric(PADDING, GAP as i8))
}

pub fn floating() -> Frame {
    Frame::new().fill(colors().glass).corner_radius(6).inner_margin(GAP)
}

pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts::fonts());
    apply(ctx, Theme::Dark);
}

pub fn apply(ctx: &egui::Context, theme: Theme) {
    colors::choose(theme);
    ctx.set_theme(if theme == Theme::Light {
        egui::Theme::Light
    } else {
        egui::Theme::Dark
    });
    ctx.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, body_font()),
            (TextStyle::Button, body_font()),
            (TextStyle::Small, small_font()),
            (
                TextStyle::Heading,
                FontId {
                    size: 15.0,
                    ..strong_font()
                },
            ),
        ]);
        style.spacing.item_spacing = vec2(GAP, GAP);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size = vec2(CONTROL, CONTROL);
        style.spacing.menu_margin = Margin::same(6);
        style.spacing.tooltip_width = 340.0;
        style.spacing.combo_height = 360.0;
        style.interaction.selectable_labels = false;
        style.visuals = visuals(theme);
    });
}

fn visuals(theme: Theme) -> Visuals {
    let mut visuals = Visuals {
        panel_fill: colors().panel,
        window_fill: colors().panel,
        window_stroke: Stroke::new(1.0, colors().edge),
        extreme_bg_color: colors().deep,
        text_edit_bg_color: Some(colors().field),
        faint_bg_color: colors().field,
        weak_text_color: Some(colors().faint),
        hyperlink_color: colors().accent,
        error_fg_color: colors().problem,
        warn_fg_color: colors().problem,
        ..if theme == Theme::Light {
            Visuals::light()
        } else {
            Visuals::dark()
        }
    };
    (visuals.selection.bg_fill, visuals.selection.stroke) = (colors().accent_fill, Stroke::new(1.0, colors().bright));
    let widgets = &mut visuals.widgets;
    let looks = [
        (&mut widgets.noninteractive, colors().panel, colors().text),
        (&mut widgets.inactive, colors().field, colors().text),
        (&mut widgets.hovered, colors().hover, colors().bright),
        (&mut widgets.active, colors().edge, colors().bright),
        (&mut widgets.open, colors().hover, colors().bright),
    ];
    for (look, fill, text) in looks {
        (look.bg_fill, look.weak_bg_fill, look.fg_stroke) = (fill, fill, Stroke::new(1.2, text));
        (look.bg_stroke, look.corner_radius, look.expansion) = (Stroke::NONE, RADIUS, 0.0);
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colors().field);
    visuals
}
