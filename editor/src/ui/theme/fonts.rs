//! The embedded fonts, and the system's for scripts that those lack.

use std::sync::Arc;

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily, VariationCoords};
use eframe::egui::{self, FontData, FontDefinitions, FontFamily, FontTweak};

use super::{body_font, icon_font, strong_font};
use crate::util::{Job, Waker};

/// The usual font families of Windows, macOS and Linux, for Chinese, Japanese and Korean in turn.
const CJK_FAMILIES: [&[&str]; 3] = [
    &[
        "Microsoft YaHei",
        "PingFang SC",
        "Hiragino Sans GB",
        "Noto Sans CJK SC",
        "Noto Sans SC",
        "Source Han Sans SC",
        "WenQuanYi Micro Hei",
        "WenQuanYi Zen Hei",
        "Droid Sans Fallback",
        "SimSun",
    ],
    &[
        "Yu Gothic UI",
        "Meiryo",
        "MS Gothic",
        "Hiragino Sans",
        "Noto Sans JP",
        "IPAGothic",
        "TakaoGothic",
        "VL Gothic",
    ],
    &["Malgun Gothic", "Apple SD Gothic Neo", "Noto Sans KR", "NanumGothic"],
];

/// The first character of Unicode's Chinese, Japanese and Korean blocks.
const FIRST_CJK: char = '\u{2e80}';

pub(super) fn embedded_fonts() -> FontDefinitions {
    // Inter is a variable font, so both weights come from the same bytes.
    let inter = |weight| {
        let tweak = FontTweak {
            coords: VariationCoords::new([(b"wght", weight)]),
            ..FontTweak::default()
        };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    let icons = FontData::from_static(egui_phosphor::Variant::Regular.font_bytes());
    let faces = [
        ("text", body_font(), inter(420.0)),
        ("strong", strong_font(), inter(600.0)),
        ("icons", icon_font(), icons),
    ];

    // Each family falls back on egui's own fonts, which have the symbols and emoji.
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts
        .families
        .get(&FontFamily::Proportional)
        .cloned()
        .unwrap_or_default();
    for (name, font, data) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        fonts
            .families
            .insert(font.family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    fonts
}

/// The system's CJK fonts. They take tens of megabytes, so they are loaded only once a text needs them.
#[derive(Default)]
pub struct SystemFonts {
    /// `None` until they have been needed.
    loading: Option<Job<()>>,
}

impl SystemFonts {
    /// Starts loading the fonts in the background, if this is the first text that needs them.
    pub fn provide_for(&mut self, ctx: &egui::Context, waker: &Waker, text: &str) {
        if self.loading.is_some() || text.is_ascii() || text.chars().all(|letter| letter < FIRST_CJK) {
            return;
        }
        let ctx = ctx.clone();
        self.loading = Some(Job::spawn(waker, move |_| add_cjk_fonts(&ctx)));
    }
}

/// Adds the first installed family of each script as a fallback for our text fonts.
fn add_cjk_fonts(ctx: &egui::Context) {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let find_family = |name: &&str| {
        database.query(&fontdb::Query {
            families: &[fontdb::Family::Name(name)],
            ..Default::default()
        })
    };
    let faces = CJK_FAMILIES
        .iter()
        .filter_map(|names| names.iter().find_map(find_family));

    for (number, face) in faces.enumerate() {
        let copy_face = |bytes: &[u8], index| FontData {
            index,
            ..FontData::from_owned(bytes.to_vec())
        };
        let Some(data) = database.with_face_data(face, copy_face) else {
            continue;
        };
        let families = [body_font(), strong_font()].map(|font| InsertFontFamily {
            family: font.family,
            priority: FontPriority::Lowest,
        });
        ctx.add_font(FontInsert::new(&format!("system {number}"), data, families.into()));
    }
}
