//! The panes about pairs of materials, which share the choice of a pair, and the matrix of all pairs.

use eframe::egui::{Button, Grid, Label, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::Scene;
use feelwright_runtime::physics::{BodyKind, Surface};

use super::{export_button, friction, restitution};
use crate::analysis;
use crate::analysis::{Bounces, Engine, MaterialPair, Slopes};
use crate::document::ItemKind;
use crate::io::table::{Cell, Table};
use crate::ui::{Action, Pane, PanelContext, theme, widgets};
use crate::util::CachedJob;

const NO_MATERIALS: &str = "Add a material in the outliner to see how it behaves.";

#[derive(Default)]
pub struct Materials {
    /// The materials of the body and the floor, where they have been chosen.
    chosen: [String; 2],
    /// The selection that the body's material last followed.
    followed: ParamPath,
    /// The run's, and the ghost's.
    pub bounces: [CachedJob<MaterialPair, Bounces>; 2],
    pub slopes: [CachedJob<MaterialPair, Slopes>; 2],
    /// Whether Rapier is measured too, and its results.
    beside_rapier: bool,
    pub rapier: (CachedJob<MaterialPair, Bounces>, CachedJob<MaterialPair, Slopes>),
}

impl Materials {
    pub fn restitution(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let Some((pair, mut rest)) = self.choose(ui, context, "Ball") else {
            return widgets::hint(ui, NO_MATERIALS);
        };
        let pairs = (pair.clone(), self.ghost_pair(context));
        if let Some(bounces) = crate::util::results_with_ghost(
            &mut self.bounces,
            context.waker,
            pairs.0,
            pairs.1,
            analysis::measure_bounces,
        ) {
            let theirs = self
                .beside_rapier
                .then(|| {
                    self.rapier
                        .0
                        .get(context.waker, &in_rapier(&pair), analysis::measure_bounces)
                })
                .flatten();
            rest.add(Label::new(theme::strong(restitution::headline(bounces.0, theirs))).truncate());
            restitution::plots(ui, context, (bounces, theirs), &pair);
        }
    }

    pub fn friction(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let Some((pair, mut rest)) = self.choose(ui, context, "Box") else {
            return widgets::hint(ui, NO_MATERIALS);
        };
        let pairs = (pair.clone(), self.ghost_pair(context));
        if let Some(slopes) = crate::util::results_with_ghost(
            &mut self.slopes,
            context.waker,
            pairs.0,
            pairs.1,
            analysis::measure_slopes,
        ) {
            let theirs = self
                .beside_rapier
                .then(|| {
                    self.rapier
                        .1
                        .get(context.waker, &in_rapier(&pair), analysis::measure_slopes)
                })
                .flatten();
            rest.add(Label::new(theme::strong(friction::headline(slopes.0, theirs))).truncate());
            friction::plots(ui, context, (slopes, theirs), &pair);
        }
    }

    /// The toolbar that picks a pair. Returns what is left of it too.
    fn choose(&mut self, ui: &mut Ui, context: &PanelContext, body: &str) -> Option<(MaterialPair, Ui)> {
        let scene = context.project.settings().scene();
        self.follow(context);
        let (names, pair) = self.pair(scene)?;
        widgets::toolbar(ui, |ui| {
            for ((label, name), chosen) in [body, "Floor"].into_iter().zip(names).zip(&mut self.chosen) {
                ui.label(label);
                let (_, cell) = ui.allocate_space(vec2(96.0, theme::CONTROL));
                let picked = widgets::choice(
                    &mut widgets::strip(ui, cell),
                    &format!("{label} material"),
                    name,
                    scene.materials.names(),
                );
                picked.into_iter().for_each(|name| name.clone_into(chosen));
                ui.add_space(theme::INDENT);
            }
            let toggle = widgets::toggle(ui, icons::SCALES, "Rapier", self.beside_rapier);
            self.beside_rapier ^= toggle.on_hover_text("Measure the same presets in Rapier too").clicked();
            if self.beside_rapier {
                widgets::menu(
                    &widgets::icon_button(ui, icons::LIST_BULLETS, "What Rapier cannot express"),
                    |ui| losses(ui, context),
                );
            }
            Some((pair, widgets::strip(ui, ui.available_rect_before_wrap())))
        })
    }

    fn follow(&mut self, context: &PanelContext) {
        if self.followed != *context.selection.primary() {
            self.followed = context.selection.primary().clone();
            let of_body = || {
                Some(
                    context
                        .project
                        .scene()
                        .bodies
                        .get(context.selected(ItemKind::Body)?)?
                        .material
                        .as_str(),
                )
            };
            context
                .selected(ItemKind::Material)
                .or_else(of_body)
                .into_iter()
                .for_each(|name| name.clone_into(&mut self.chosen[0]));
        }
    }

    /// Unless others are chosen: the bounciest material, on that of the first static body.
    fn pair<'a>(&self, scene: &'a Scene) -> Option<([&'a str; 2], MaterialPair)> {
        let find = |name: &str| scene.materials.at(scene.materials.position(name)?);
        let bounciest = || {
            scene
                .materials
                .iter()
                .max_by(|a, b| a.1.restitution.total_cmp(&b.1.restitution))
        };
        let ground = || {
            scene
                .bodies
                .values()
                .filter(|it| it.kind == BodyKind::Static)
                .find_map(|it| find(&it.material))
        };
        let body = find(&self.chosen[0]).or_else(bounciest)?;
        let floor = find(&self.chosen[1]).or_else(ground).unwrap_or(body);
        Some((
            [body.0, floor.0],
            MaterialPair {
                engine: Engine::Feelwright,
                solver: scene.physics.clone(),
                tick_rate: scene.tick_rate,
                body: body.1.clone(),
                floor: floor.1.clone(),
            },
        ))
    }

    /// The same two materials, as the ghost has them.
    fn ghost_pair(&self, context: &PanelContext) -> Option<MaterialPair> {
        let (scene, (names, _)) = (
            context.simulation.ghost()?.inputs.settings.scene(),
            self.pair(context.project.settings().scene())?,
        );
        let [body, floor] = names.map(|name| scene.materials.get(name).cloned());
        Some(MaterialPair {
            engine: Engine::Feelwright,
            solver: scene.physics.clone(),
            tick_rate: scene.tick_rate,
            body: body?,
            floor: floor?,
        })
    }

    pub fn matrix(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let scene = context.project.settings().scene();
        if scene.materials.is_empty() {
            return widgets::hint(ui, NO_MATERIALS);
        }
        self.follow(context);
        widgets::toolbar(ui, |ui| {
            ui.label(theme::strong("Restitution"));
            ui.label(theme::faint(
                "over static friction, kinetic friction and rolling resistance. Click a pair to plot it.",
            ));
            widgets::from_right(ui, |ui| export_button(ui, context, "Material pairs", || table(scene)));
        });
        let grid = |ui: &mut Ui| {
            ui.label("");
            scene.materials.names().for_each(|name| _ = ui.label(name));
            for (body, one) in scene.materials.iter() {
                ui.end_row();
                ui.label(body);
                for (floor, other) in scene.materials.iter() {
                    if cell(ui, [body, floor], Surface::between(one, other, &scene.physics)) {
                        self.chosen = [body, floor].map(str::to_owned);
                        context.request(Action::Reveal(Pane::Restitution));
                    }
                }
            }
        };
        theme::panel().show(ui, |ui| {
            ScrollArea::both()
                .auto_shrink(false)
                .show(ui, |ui| Grid::new("pairs").min_col_width(60.0).show(ui, grid))
        });
    }
}

fn in_rapier(pair: &MaterialPair) -> MaterialPair {
    MaterialPair {
        engine: Engine::Rapier,
        ..pair.clone()
    }
}

fn losses(ui: &mut Ui, context: &PanelContext) {
    let losses = feelwright_rapier::rapier_0_36::losses(context.project.settings());
    ui.set_width(440.0);
    ui.label(theme::strong(if losses.is_empty() {
        "All of this scene carries over"
    } else {
        "What does not carry over"
    }));
    ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
        losses
            .iter()
            .for_each(|it| _ = ui.add(Label::new(format!("{}: {}", it.path, it.message)).wrap()));
    });
}

fn values(surface: Surface) -> [f32; 4] {
    [
        surface.restitution,
        surface.static_friction,
        surface.kinetic_friction,
        surface.rolling_resistance,
    ]
}

/// Returns whether it was clicked.
fn cell(ui: &mut Ui, [body, floor]: [&str; 2], surface: Surface) -> bool {
    let [bounce, rest @ ..] = values(surface).map(|value| format!("{value:.2}"));
    let mut text = eframe::egui::text::LayoutJob::default();
    for line in [
        theme::strong(format!("{bounce}\n")),
        RichText::new(rest.join("  ")).small().color(theme::colors().text),
    ] {
        line.append_to(&mut text, ui.style(), Default::default(), Default::default());
    }
    let button = Button::new(text).fill(
        theme::colors()
            .field
            .lerp_to_gamma(theme::colors().accent_fill, surface.restitution),
    );
    widgets::named(
        ui.add(button),
        &format!("{body} on {floor}: {bounce} {}", rest.join(" ")),
    )
    .clicked()
}

fn table(scene: &Scene) -> Table {
    let pairs = scene
        .materials
        .iter()
        .flat_map(|one| scene.materials.iter().map(move |other| (one, other)));
    let rows = pairs.map(|((body, one), (floor, other))| {
        let numbers = values(Surface::between(one, other, &scene.physics)).map(|value| Cell::Number(value.into()));
        [body, floor]
            .map(|name| Cell::Text(name.to_owned()))
            .into_iter()
            .chain(numbers)
            .collect()
    });
    let headings = [
        "Material",
        "On",
        "Restitution",
        "Static friction",
        "Kinetic friction",
        "Rolling resistance",
    ];
    Table {
        name: "Material pairs".to_owned(),
        headings: headings.map(str::to_owned).into(),
        rows: rows.collect(),
    }
}
