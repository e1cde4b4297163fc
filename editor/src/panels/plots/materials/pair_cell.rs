//! One cell of the matrix of pairs, and the edits that give a pair a value of its own or take it away.

use eframe::egui::{StrokeKind, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::{Declared, Field, Param, ParamPath};
use feelwright_runtime::physics::{MaterialPair, Surface};

use super::pair_choice::PairNames;
use crate::document::{Edit, ItemKind, Project, key};
use crate::ui::widgets::{self, Number};
use crate::ui::{PanelContext, theme};

const NUMBER_WIDTH: f32 = 56.0;

/// One of the values that two materials have together.
#[derive(Clone, Copy, Default, Eq, PartialEq)]
pub enum Coefficient {
    #[default]
    Restitution,
    StaticFriction,
    KineticFriction,
    RollingResistance,
}

impl Coefficient {
    pub const ALL: [Self; 4] = [
        Self::Restitution,
        Self::StaticFriction,
        Self::KineticFriction,
        Self::RollingResistance,
    ];

    /// Its declaration in a pair.
    pub fn field(self) -> &'static Field {
        let key = match self {
            Self::Restitution => key!(MaterialPair.restitution),
            Self::StaticFriction => key!(MaterialPair.static_friction),
            Self::KineticFriction => key!(MaterialPair.kinetic_friction),
            Self::RollingResistance => key!(MaterialPair.rolling_resistance),
        };
        MaterialPair::record().field(key).expect("`key!` checks the name")
    }

    fn in_surface(self, surface: Surface) -> f32 {
        match self {
            Self::Restitution => surface.restitution,
            Self::StaticFriction => surface.static_friction,
            Self::KineticFriction => surface.kinetic_friction,
            Self::RollingResistance => surface.rolling_resistance,
        }
    }

    fn in_pair(self, pair: &MaterialPair) -> Option<f32> {
        match self {
            Self::Restitution => pair.restitution,
            Self::StaticFriction => pair.static_friction,
            Self::KineticFriction => pair.kinetic_friction,
            Self::RollingResistance => pair.rolling_resistance,
        }
    }
}

/// Two of a scene's materials, and what they have together.
#[derive(Clone, Copy)]
pub struct PairCell<'a> {
    pub names: PairNames<'a>,
    /// What the combining rules give.
    pub by_rule: Surface,
    /// The scene's entry for the two, with its name.
    pub entry: Option<(&'a str, &'a MaterialPair)>,
}

impl PairCell<'_> {
    /// The values that act between the two materials.
    pub fn surface(&self) -> Surface {
        self.entry.map_or(self.by_rule, |(_, pair)| pair.apply(self.by_rule))
    }

    /// Shows one value to edit. The pair's own value has an outline, and a button that gives it back to the rule.
    pub fn show(&self, ui: &mut Ui, context: &mut PanelContext, coefficient: Coefficient) {
        let field = coefficient.field();
        let subject = format!("{} of {}", field.name.replace('_', " "), self.names);
        let own = self.entry.and_then(|(_, pair)| coefficient.in_pair(pair));

        // A rule's value, such as a square root, has more digits than a cell has room for.
        let by_rule = (coefficient.in_surface(self.by_rule) * 1e3).round() / 1e3;
        let mut value = own.unwrap_or(by_rule);
        let number = Number {
            label: &format!("The {subject}"),
            range: field.range.clone(),
            slider: field.slider.clone(),
            width: NUMBER_WIDTH,
        };
        let shown = ui.scope(|ui| number.real(ui, &mut value));
        if shown.inner {
            self.set(context, coefficient, value, &format!("Set the {subject}"));
        }

        if own.is_none() {
            ui.label(theme::faint("rule").small());
            return;
        }
        let outline = (1.5, theme::colors().accent);
        ui.painter()
            .rect_stroke(shown.response.rect, theme::RADIUS, outline, StrokeKind::Inside);
        let reset_label = format!("Reset the {subject} to the rule's {by_rule}");
        if widgets::icon_button(ui, icons::ARROW_COUNTER_CLOCKWISE, &reset_label).clicked() {
            self.reset(context, coefficient, &format!("Reset the {subject}"));
        }
    }

    fn set(&self, context: &mut PanelContext, coefficient: Coefficient, value: f32, label: &str) {
        let key = coefficient.field().name;
        if let Some((name, _)) = self.entry {
            let path = ItemKind::MaterialPair.path(name).child(key);
            return context.edit(label, Edit::set(path, &Some(value)));
        }

        let name = context
            .project
            .free_name(&ItemKind::MaterialPair.slot(), &self.names.to_string());
        let path = ItemKind::MaterialPair.path(&name);
        let mut entry = MaterialPair::new(self.names.body, self.names.floor).to_value();

        // A new entry always goes to the base. Under a variant it goes there empty, and the value goes to the variant.
        if context.project.active_variant().is_some() {
            context.edit(label, Edit::Set(path.clone(), entry));
            context.edit(label, Edit::set(path.child(key), &Some(value)));
        } else if let Some(own) = entry.get_mut(&[key.to_owned()]) {
            *own = Some(value).to_value();
            context.edit(label, Edit::Set(path, entry));
        }
    }

    /// Unsets a value. An entry goes with its last value, unless a variant has a use for it.
    fn reset(&self, context: &mut PanelContext, coefficient: Coefficient, label: &str) {
        let Some((name, pair)) = self.entry else { return };
        let path = ItemKind::MaterialPair.path(name);
        let is_own = |other: &Coefficient| other.in_pair(pair).is_some();
        let is_last = Coefficient::ALL.into_iter().filter(is_own).count() == 1;

        let edit = if is_last && !is_used_by_variants(context.project, &path) {
            Edit::Delete(path)
        } else {
            Edit::set(path.child(coefficient.field().name), &None::<f32>)
        };
        context.edit(label, edit);
    }
}

/// Whether a variant is being edited, or has a value inside an item.
fn is_used_by_variants(project: &Project, item: &ParamPath) -> bool {
    let variants = project.scene().variants.values();
    let mut keys = variants.flat_map(|variant| variant.values.names());
    let is_inside = |key: &str| key.parse().is_ok_and(|path: ParamPath| path.starts_with(item));
    project.active_variant().is_some() || keys.any(is_inside)
}
