//! Every colour, size and font of the interface.

mod colors;
mod fonts;

pub use colors::{DARK, Theme, colors};
use eframe::egui::{self, CornerRadius, FontFamily, FontId, Frame, Margin, RichText, Stroke, TextStyle, Visuals, vec2};
pub use fonts::SystemFonts;

/// The height of a row. All sizes are in points.
pub const ROW: f32 = 24.0;
/// The height of a field within its row.
pub const CONTROL: f32 = 20.0;
/// How far each level of a tree or a form is set in.
pub const INDENT: f32 = 12.0;
/// The width of the column at the right of a row that shows its unit.
pub const UNIT_COLUMN: f32 = 40.0;
/// The space between neighbouring controls.
pub const GAP: f32 = 4.0;
/// The margin at the sides of a panel.
pub const PADDING: i8 = 8;
pub const RADIUS: CornerRadius = CornerRadius::same(4);
pub const OUTLINER_WIDTH: f32 = 210.0;
pub const INSPECTOR_WIDTH: f32 = 340.0;
/// The usual height of the timeline with its lanes.
pub const TIMELINE_HEIGHT: f32 = 222.0;
/// The height of the menu bar.
pub const BAR_HEIGHT: f32 = 34.0;

const BODY_SIZE: f32 = 12.5;

pub fn body_font() -> FontId {
    FontId::proportional(BODY_SIZE)
}

pub fn small_font() -> FontId {
    FontId::proportional(11.0)
}

pub fn strong_font() -> FontId {
    FontId::new(BODY_SIZE, FontFamily::Name("strong".into()))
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

/// The frame of a docked panel.
pub fn panel() -> Frame {
    Frame::new()
        .fill(colors().panel)
        .inner_margin(Margin::symmetric(PADDING, GAP as i8))
}

/// The frame of something that floats over the viewport.
pub fn floating() -> Frame {
    Frame::new().fill(colors().glass).corner_radius(6).inner_margin(GAP)
}

/// Loads the fonts, and applies the dark theme.
pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts::embedded_fonts());
    apply(ctx, Theme::Dark);
}

/// Switches the whole interface to a theme.
pub fn apply(ctx: &egui::Context, theme: Theme) {
    colors::set_current(theme);
    let egui_theme = match theme {
        Theme::Dark => egui::Theme::Dark,
        Theme::Light => egui::Theme::Light,
    };
    ctx.set_theme(egui_theme);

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
        style.visuals = visuals(egui_theme);
    });
}

/// egui's visuals for a theme, with our colours in place of its own.
fn visuals(base: egui::Theme) -> Visuals {
    let colors = colors();
    let mut visuals = Visuals {
        panel_fill: colors.panel,
        window_fill: colors.panel,
        window_stroke: Stroke::new(1.0, colors.edge),
        extreme_bg_color: colors.deep,
        text_edit_bg_color: Some(colors.field),
        faint_bg_color: colors.field,
        weak_text_color: Some(colors.faint),
        hyperlink_color: colors.accent,
        error_fg_color: colors.problem,
        warn_fg_color: colors.problem,
        ..base.default_visuals()
    };
    visuals.selection.bg_fill = colors.accent_fill;
    visuals.selection.stroke = Stroke::new(1.0, colors.bright);

    // Controls are flat and borderless in every state, and do not grow under the pointer.
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, colors.panel, colors.text),
        (&mut widgets.inactive, colors.field, colors.text),
        (&mut widgets.hovered, colors.hover, colors.bright),
        (&mut widgets.active, colors.edge, colors.bright),
        (&mut widgets.open, colors.hover, colors.bright),
    ];
    for (state, fill, text) in states {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.fg_stroke = Stroke::new(1.2, text);
        state.bg_stroke = Stroke::NONE;
        state.corner_radius = RADIUS;
        state.expansion = 0.0;
    }

    // Separators are drawn with this stroke.
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, colors.field);
    visuals
}
