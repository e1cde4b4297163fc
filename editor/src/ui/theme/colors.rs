//! The colours of the dark and the light theme.

use std::cell::Cell;

use eframe::egui::Color32;
use serde::{Deserialize, Serialize};

use crate::document::MAX_VARIANT_GHOSTS;

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub enum Theme {
    #[default]
    Dark,
    Light,
}

pub struct Colors {
    /// The background of panels, menus and dialogs.
    pub panel: Color32,
    /// The background of plots and graphs, and the gaps between panels.
    pub deep: Color32,
    /// The background of fields and buttons.
    pub field: Color32,
    /// The background of a control under the pointer.
    pub hover: Color32,
    /// Outlines, and the background of a pressed control.
    pub edge: Color32,
    /// The translucent background of what floats over the viewport.
    pub glass: Color32,
    /// The strongest of the three levels of text, for values and headings.
    pub bright: Color32,
    /// Ordinary text.
    pub text: Color32,
    /// The weakest text, for units and hints.
    pub faint: Color32,
    pub accent: Color32,
    /// A version of the accent that text can be read on.
    pub accent_fill: Color32,
    /// Marks what is playing now.
    pub live: Color32,
    /// Marks the ghost, the run that is pinned for comparison.
    pub ghost: Color32,
    pub problem: Color32,
    /// Marks a press that did nothing.
    pub lost: Color32,
    /// The curves of a plot, which colour-blind eyes can tell apart.
    pub series: [Color32; 6],
}

impl Colors {
    /// The colour of a variant's ghost, by its number. None is the run's orange, or a blue like the pinned ghost's.
    pub fn variant_ghost(&self, number: usize) -> Color32 {
        let series: [usize; MAX_VARIANT_GHOSTS] = [1, 3, 4, 5];
        self.series[series[number]]
    }
}

const fn hex(code: u32) -> Color32 {
    let [_, red, green, blue] = code.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// The dark theme. What is drawn straight on the viewport uses it in either theme, since the scene is dark.
pub const DARK: Colors = Colors {
    panel: hex(0x16181c),
    deep: hex(0x0f1114),
    field: hex(0x23262c),
    hover: hex(0x2e323a),
    edge: hex(0x3a3f49),
    glass: Color32::from_rgba_premultiplied(0x0d, 0x0f, 0x11, 0xd8),
    bright: hex(0xe8eaee),
    text: hex(0xb4b9c2),
    faint: hex(0x858b96),
    accent: hex(0x8c9bff),
    accent_fill: hex(0x333a6b),
    live: hex(0x3fcfa5),
    ghost: hex(0xa8dcff),
    problem: hex(0xff8a66),
    lost: hex(0xff4d57),
    series: [
        hex(0xf0a030),
        hex(0x3fcfa5),
        hex(0x6cb4f5),
        hex(0xe187be),
        hex(0xf0e66e),
        hex(0xe8623c),
    ],
};

const LIGHT: Colors = Colors {
    panel: hex(0xf7f8fa),
    deep: hex(0xeceef2),
    field: hex(0xe1e4ea),
    hover: hex(0xd3d7df),
    edge: hex(0xb6bcc8),
    glass: Color32::from_rgba_premultiplied(0xe9, 0xea, 0xec, 0xf0),
    bright: hex(0x14161b),
    text: hex(0x363b45),
    faint: hex(0x626875),
    accent: hex(0x4453d6),
    accent_fill: hex(0xbfc7fb),
    live: hex(0x087f5f),
    ghost: hex(0x2b7bb5),
    problem: hex(0xc23b12),
    lost: hex(0xd91a2a),
    series: [
        hex(0xc47400),
        hex(0x08916d),
        hex(0x1f72c4),
        hex(0xb8468c),
        hex(0x8a7d00),
        hex(0xcf3f17),
    ],
};

thread_local! {
    /// The theme in use. Each window is drawn on one thread, so tests that run side by side each have their own.
    static CURRENT: Cell<Theme> = const { Cell::new(Theme::Dark) };
}

pub(super) fn set_current(theme: Theme) {
    CURRENT.set(theme);
}

/// The colours of the theme in use.
pub fn colors() -> &'static Colors {
    match CURRENT.get() {
        Theme::Dark => &DARK,
        Theme::Light => &LIGHT,
    }
}
