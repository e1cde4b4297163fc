//! What is written on the boxes of states. Further out the summary goes first, and the name last.

use eframe::egui::{Align2, Color32, Rect, StrokeKind, Ui, Vec2, vec2};
use egui_phosphor::regular as icons;
use feelwright_runtime::animation::{NodeKind, State};

use super::Picture;
use super::focus::{BoxEmphasis, FADED_BOX_OPACITY};
use super::open_machine::Endpoint;
use super::state_box;
use crate::panels::graph::canvas::BOX_RADIUS;
use crate::ui::{PanelContext, theme};
use crate::util::text::counted;

/// From this zoom up, a box has room for a summary under its name.
const SUMMARY_ZOOM: f32 = 0.75;

/// Below this zoom, a box is too small for most names, and a name that overflows is written on a tag over its box.
const TAG_ZOOM: f32 = 0.55;

/// Below this zoom, only the boxes that stand out or are playing have names.
const PLAIN_NAME_ZOOM: f32 = 0.2;

// These sizes are on the screen.
const MAX_TAG_WIDTH: f32 = 110.0;
const TAG_PADDING: Vec2 = vec2(3.0, 1.0);

/// Writes on some boxes.
pub fn show_all(ui: &Ui, context: &PanelContext, picture: &Picture, boxes: &[usize]) {
    // Where tags would overlap, the more prominent box has one.
    let mut boxes = boxes.to_vec();
    boxes.sort_by_key(|number| (picture.weights[*number] > 0.0, picture.focus.boxes[*number]));

    let mut tags = Vec::new();
    for &number in boxes.iter().rev() {
        let is_playing = picture.weights[number] > 0.0;
        let emphasis = picture.focus.boxes[number];
        let opacity = if emphasis == BoxEmphasis::Faded && !is_playing {
            FADED_BOX_OPACITY
        } else {
            1.0
        };
        let face = Face {
            ui,
            picture,
            number,
            opacity,
        };

        if picture.lens.zoom >= TAG_ZOOM {
            face.write_inside();
        } else if picture.lens.zoom >= PLAIN_NAME_ZOOM || is_playing || emphasis > BoxEmphasis::Plain {
            face.write_tag(context, &mut tags);
        }
    }
}

struct Face<'a> {
    ui: &'a Ui,
    picture: &'a Picture<'a>,
    number: usize,
    opacity: f32,
}

impl Face<'_> {
    fn faded(&self, color: Color32) -> Color32 {
        color.gamma_multiply(self.opacity)
    }

    fn write_inside(&self) {
        let Picture { machine, lens, .. } = self.picture;
        let painter = self.ui.painter();
        let rect = self.picture.drawing.diagram.boxes[self.number];
        let faint = self.faded(theme::colors().faint);
        let bright = self.faded(theme::colors().bright);

        let Endpoint::State(name) = self.picture.drawing.endpoints[self.number] else {
            let color = self.faded(theme::colors().text);
            let text = lens.layout(painter, "Any state", theme::small_font(), f32::INFINITY, 1);
            let corner = rect.center() - text.size() / 2.0;
            text.paint(painter, corner, color);
            return;
        };

        // A flag marks the state that the machine starts in.
        let mut inside = rect.shrink2(vec2(7.0, 1.0));
        if machine.starts_in(name) {
            let flag = lens.layout(painter, icons::FLAG, theme::icon_font(), f32::INFINITY, 1);
            let flag_rect = Align2::LEFT_CENTER.align_size_within_rect(flag.size(), inside);
            flag.paint(painter, flag_rect.min, self.faded(theme::colors().text));
            inside.min.x = flag_rect.right() + 2.0;
        }

        if lens.zoom >= SUMMARY_ZOOM
            && let Some(state) = machine.scope.states.get(name)
        {
            let (top, bottom) = inside.split_top_bottom_at_fraction(0.52);
            lens.write(painter, name, theme::strong_font(), bright, top, Align2::CENTER_BOTTOM);
            lens.write(
                painter,
                &summary(state),
                theme::small_font(),
                faint,
                bottom,
                Align2::CENTER_TOP,
            );
        } else {
            // The name has the box to itself, so it need not shrink with the zoom.
            let mut font = theme::strong_font();
            font.size = (font.size * 1.45).min(lens.span(font.size));

            // A long name drops to the smallest type before it is cut short.
            if lens.layout(painter, name, font.clone(), inside.width(), 1).is_cut() {
                font = theme::small_font();
            }
            lens.write(painter, name, font, bright, inside, Align2::CENTER_CENTER);
        }
    }

    /// Writes the name over the middle of the box, unless it would overlap one of `tags`, to which it is added.
    fn write_tag(&self, context: &PanelContext, tags: &mut Vec<Rect>) {
        let lens = self.picture.lens;
        let painter = self.ui.painter();
        let rect = self.picture.drawing.diagram.boxes[self.number];
        let name = self.picture.drawing.endpoints[self.number]
            .state_name()
            .unwrap_or("Any state");

        let text = lens.layout(painter, name, theme::body_font(), lens.span(MAX_TAG_WIDTH), 1);
        let text_rect = Rect::from_center_size(rect.center(), text.size());
        let tag = text_rect.expand2(TAG_PADDING / lens.zoom);
        if tags.iter().any(|other| other.intersects(tag)) {
            return;
        }
        tags.push(tag);

        if !rect.contains_rect(tag) {
            let (fill, outline) = state_box::colors_of(context, self.picture, self.number);
            painter.rect(
                tag.union(rect),
                BOX_RADIUS,
                fill,
                (lens.span(1.0), outline),
                StrokeKind::Inside,
            );
        }
        text.paint(painter, text_rect.min, self.faded(theme::colors().bright));
    }
}

/// What a state plays, in a few words.
pub fn summary(state: &State) -> String {
    let output = state.nodes.get(&state.output).map(|node| &node.kind);
    if let Some(NodeKind::Clip { clip, .. }) = output {
        clip.clone()
    } else if !state.states.is_empty() {
        format!("Machine, {}", counted(state.states.len(), "state"))
    } else if state.nodes.is_empty() {
        "Empty".to_owned()
    } else {
        format!("Blend tree, {}", counted(state.nodes.len(), "node"))
    }
}
