//! How a ball of one material bounces on a floor of another.

use eframe::egui::{Ui, vec2};
use egui_plot::{Line, LineStyle, Points};
use feelwright_params::ParamPath;
use feelwright_runtime::Scene;
use feelwright_runtime::physics::BodyKind;

use super::Chart;
use crate::measure::{self, Bounces, Job, Pair};
use crate::panels::Desk;
use crate::project::Thing;
use crate::{theme, widgets};

#[derive(Default)]
pub struct Restitution {
    /// The materials of the ball and the floor, where they have been chosen.
    chosen: [String; 2],
    /// The selection that the ball's material last followed.
    followed: ParamPath,
    pub bounces: Job<Pair, Bounces>,
}

impl Restitution {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let scene = desk.project.settings().scene();
        if self.followed != *desk.selection {
            self.followed = desk.selection.clone();
            let of_body = || Some(scene.bodies.get(desk.selected(Thing::Body)?)?.material.as_str());
            desk.selected(Thing::Material)
                .or_else(of_body)
                .into_iter()
                .for_each(|name| name.clone_into(&mut self.chosen[0]));
        }
        let Some((names, pair)) = self.pair(scene) else {
            return widgets::hint(ui, "Add a material in the outliner to see how it bounces.");
        };
        let bounces = self.bounces.get(ui.ctx(), &pair, measure::bounces);
        widgets::toolbar(ui, |ui| {
            for ((label, name), chosen) in ["Ball", "Floor"].into_iter().zip(names).zip(&mut self.chosen) {
                ui.label(label);
                let (_, cell) = ui.allocate_space(vec2(120.0, theme::CONTROL));
                let picked = widgets::choice(
                    &mut widgets::strip(ui, cell),
                    &format!("{label} material"),
                    name,
                    scene.materials.names(),
                );
                picked.into_iter().for_each(|name| name.clone_into(chosen));
                ui.add_space(theme::INDENT);
            }
            if let Some(Bounces { rebound, .. }) = bounces {
                let drop = measure::DROP;
                ui.label(theme::strong(format!("Dropped {drop} m, it rebounds {:.2} m", rebound * drop)));
            }
        });
        if let Some(bounces) = bounces {
            ui.columns_const(|[left, right]| plots([left, right], bounces, &pair));
        }
    }

    /// Unless others are chosen: the bounciest material, on that of the first static body.
    fn pair<'a>(&self, scene: &'a Scene) -> Option<([&'a str; 2], Pair)> {
        let find = |name: &str| scene.materials.at(scene.materials.position(name)?);
        let bounciest = || scene.materials.iter().max_by(|a, b| a.1.restitution.total_cmp(&b.1.restitution));
        let ground =
            || scene.bodies.values().filter(|it| it.kind == BodyKind::Static).find_map(|it| find(&it.material));
        let body = find(&self.chosen[0]).or_else(bounciest)?;
        let floor = find(&self.chosen[1]).or_else(ground).unwrap_or(body);
        let pair = Pair {
            solver: scene.physics.clone(),
            tick_rate: scene.tick_rate,
            body: body.1.clone(),
            floor: floor.1.clone(),
        };
        Some(([body.0, floor.0], pair))
    }
}

fn plots([left, right]: [&mut Ui; 2], bounces: &Bounces, pair: &Pair) {
    let [current, _, measured] = theme::SERIES;
    let heights = Line::new("Height", bounces.heights.clone()).color(measured).width(1.6);
    Chart { title: "Height over time", legend: &[], units: ["s", "m"] }.show(
        left,
        |plot| plot.include_y(0.0),
        |plot| plot.line(heights),
    );
    let percent = |[restitution, share]: [f64; 2]| [restitution, share * 100.0];
    let ideal = (0..=100)
        .map(|step| f64::from(step) / 100.0)
        .map(|it| percent([it, it.max(pair.floor.restitution.into()).powi(2)]));
    let ideal = Line::new("Ideal", ideal.collect::<Vec<_>>()).color(theme::FAINT).style(LineStyle::dashed_loose());
    let sweep = Points::new("Measured", bounces.by_restitution.iter().copied().map(percent).collect::<Vec<_>>());
    let now = Points::new("Now", vec![percent([pair.body.restitution.into(), bounces.rebound.into()])]);
    let legend = [("Measured", measured), ("Ideal", theme::FAINT), ("Now", current)];
    Chart { title: "Rebound by restitution", legend: &legend, units: ["", "%"] }.show(
        right,
        |plot| plot.include_y(0.0),
        |plot| {
            plot.line(ideal);
            plot.points(sweep.color(measured).radius(2.5));
            plot.points(now.color(current).radius(4.5));
        },
    );
}
