//! The embedded fonts, and the system's for scripts that those lack.

use std::sync::Arc;

use eframe::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily, VariationCoords};
use eframe::egui::{self, FontData, FontDefinitions, FontFamily, FontTweak};

use super::{body_font, icon_font, strong_font};
use crate::util::{Job, Waker};

/// For Chinese, Japanese and Korean: the usual families of Windows, macOS and Linux.
const FAMILIES: [&[&str]; 3] = [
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

pub(super) fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts
        .families
        .get(&FontFamily::Proportional)
        .cloned()
        .unwrap_or_default();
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
    for (name, font, data) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        fonts
            .families
            .insert(font.family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    fonts
}

/// They take tens of megabytes, so they are looked for only once a text needs them.
#[derive(Default)]
pub struct SystemFonts {
    search: Option<Job<()>>,
}

impl SystemFonts {
    pub fn provide_for(&mut self, ctx: &egui::Context, waker: &Waker, text: &str) {
        if self.search.is_some() || text.is_ascii() || text.chars().all(|it| it < '\u{2e80}') {
            return;
        }
        let ctx = ctx.clone();
        self.search = Some(Job::spawn(waker, move |_| {
            let mut all = fontdb::Database::new();
            all.load_system_fonts();
            let find = |name: &&str| {
                all.query(&fontdb::Query {
                    families: &[fontdb::Family::Name(name)],
                    ..Default::default()
                })
            };
            for (inputs, id) in FAMILIES
                .iter()
                .filter_map(|names| names.iter().find_map(find))
                .enumerate()
            {
                let Some(data) = all.with_face_data(id, |bytes, index| FontData {
                    index,
                    ..FontData::from_owned(bytes.to_vec())
                }) else {
                    continue;
                };
                let families = [body_font(), strong_font()].map(|it| InsertFontFamily {
                    family: it.family,
                    priority: FontPriority::Lowest,
                });
                ctx.add_font(FontInsert::new(&format!("system {inputs}"), data, families.into()));
            }
        }));
    }
}
