//! The scene's variants: which one is active, which are shown as ghosts, and what each makes of the base scene.
//!
//! The documents always hold the base values, so saving and exporting know nothing of variants. The active variant is
//! a view over them: [`Project::scene`], [`Project::value`] and [`Project::settings`] give its values, and
//! [`Project::apply`] sends edits into it. Panels therefore need no code of their own for it.

mod plans;
mod routing;

use std::path::Path;
use std::sync::OnceLock;

use feelwright_params::{Declared, Finding, Param, ParamPath, Problem, Value, assign, unknown_name};
use feelwright_runtime::tuning::Variant;
use feelwright_runtime::{Scene, Settings};

use super::{Difference, ItemKind, Project, key};

/// How many variants can be shown as ghosts at once. Each is a run of its own, with a colour of its own.
pub const MAX_VARIANT_GHOSTS: usize = 4;

/// The designer's choices among the variants, and what has been derived from the open preset for them.
#[derive(Default)]
pub(super) struct Variants {
    active: Option<String>,
    /// The variant that has each of the ghosts' colours.
    ghosts: [Option<String>; MAX_VARIANT_GHOSTS],

    /// One for each of the scene's variants, in their order.
    derived: Vec<DerivedVariant>,
    /// The scene under the active variant. There is none while the documents are being edited.
    view: Option<ActiveView>,
    is_suspended: bool,
    problems: Vec<Problem>,
    /// Whether the problems are from before a drag that is still under way.
    has_stale_problems: bool,
}

/// Each part is worked out when it is first asked for, so that a drag pays only for the variants that are in view.
struct DerivedVariant {
    name: String,
    settings: OnceLock<Result<Settings, Finding>>,
    overrides: OnceLock<Vec<Override>>,
}

pub(super) struct ActiveView {
    pub scene: Scene,
    pub value: Value,
    /// The base's, if the variant cannot run.
    pub settings: Settings,
}

/// One of a variant's values.
pub struct Override {
    /// The path as the variant has it written.
    pub key: String,
    /// The change from the base value, or why the path or the value does not fit the scene.
    pub difference: Result<Difference, String>,
}

impl Variants {
    pub fn view(&self) -> Option<&ActiveView> {
        self.view.as_ref()
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Makes the same choices as in another project.
    pub fn choose_as(&mut self, other: &Self) {
        self.active.clone_from(&other.active);
        self.ghosts.clone_from(&other.ghosts);
    }

    /// Carries the choices over a rename, which keeps a variant's place in the list. A deleted variant is let go.
    fn follow_names(&mut self, names: &[&str]) {
        let was_listed = |name: &str| self.derived.iter().any(|old| old.name == name);
        for choice in self.ghosts.iter_mut().chain([&mut self.active]) {
            let Some(name) = choice.as_deref().filter(|name| !names.contains(name)) else {
                continue;
            };
            let place = self.derived.iter().position(|old| old.name == name);
            let successor = place.and_then(|place| names.get(place));
            *choice = successor.filter(|new| !was_listed(new)).map(|new| (*new).to_owned());
        }
    }
}

impl Project {
    /// The variant whose values are shown, run and edited. With `None`, those are the base's.
    pub fn active_variant(&self) -> Option<&str> {
        self.variants.active.as_deref()
    }

    /// Makes a variant the active one, or with `None` the base. This is no edit, and is not saved.
    pub fn use_variant(&mut self, name: Option<&str>) -> Result<(), Problem> {
        let variants = &self.open.scene.variants;
        if let Some(name) = name
            && variants.get(name).is_none()
        {
            let message = unknown_name("variant", name, variants.names());
            return Err(Problem::in_file(self.file(), message));
        }

        self.variants.active = name.map(str::to_owned);
        self.update_active_view();
        self.end_gesture();
        self.bump_revision();
        Ok(())
    }

    /// The variant some steps after the active one, in a ring that has the base before the first.
    pub fn variant_after(&self, steps: isize) -> Option<&str> {
        let variants = &self.open.scene.variants;
        let active_place = self.active_variant().and_then(|name| variants.position(name));
        let ring_place = active_place.map_or(0, |place| place as isize + 1);
        let next_place = (ring_place + steps).rem_euclid(variants.len() as isize + 1) as usize;
        let (name, _) = variants.at(next_place.checked_sub(1)?)?;
        Some(name)
    }

    /// The variants that are chosen to be shown as ghosts, each with the number of its colour.
    pub fn variant_ghosts(&self) -> impl Iterator<Item = (usize, &str)> {
        let slots = self.variants.ghosts.iter().enumerate();
        slots.filter_map(|(color, name)| Some((color, name.as_deref()?)))
    }

    /// Starts or stops showing a variant as a ghost.
    pub fn toggle_variant_ghost(&mut self, name: &str) -> Result<(), String> {
        let ghosts = &mut self.variants.ghosts;
        if let Some(slot) = ghosts.iter_mut().find(|slot| slot.as_deref() == Some(name)) {
            *slot = None;
        } else if let Some(slot) = ghosts.iter_mut().find(|slot| slot.is_none()) {
            *slot = Some(name.to_owned());
        } else {
            return Err(format!(
                "At most {MAX_VARIANT_GHOSTS} variants can be ghosts at once. Hide another one first."
            ));
        }
        Ok(())
    }

    /// What runs when no variant is active.
    pub fn base_settings(&self) -> &Settings {
        &self.open.settings
    }

    /// The value at a path when no variant is active.
    pub fn base_value(&self, path: &[String]) -> Option<&Value> {
        self.open.value.get(path)
    }

    /// What runs under a variant, unless that has a problem.
    pub fn variant_settings(&self, name: &str) -> Option<&Settings> {
        self.built_variant(self.derived_variant(name)?).as_ref().ok()
    }

    /// A variant's values, in the order in which they are written.
    pub fn overrides(&self, name: &str) -> &[Override] {
        match self.derived_variant(name) {
            Some(derived) => derived.overrides.get_or_init(|| {
                let mut values = self.open.scene.without_takes().to_value();
                self.assign_variant(name, &mut values)
            }),
            None => &[],
        }
    }

    /// The active variant's value that decides the parameter at a path, if it has one.
    pub fn active_override(&self, path: &[String]) -> Option<&Difference> {
        let overrides = self.overrides(self.active_variant()?);
        let mut differences = overrides.iter().filter_map(|each| each.difference.as_ref().ok());
        differences.find(|difference| path.starts_with(&difference.path))
    }

    fn derived_variant(&self, name: &str) -> Option<&DerivedVariant> {
        self.variants.derived.iter().find(|derived| derived.name == name)
    }

    fn built_variant<'a>(&self, derived: &'a DerivedVariant) -> &'a Result<Settings, Finding> {
        derived
            .settings
            .get_or_init(|| self.open.settings.variant(&derived.name))
    }

    /// Assigns those of a variant's values that fit to a copy of the base's values, and reports on each.
    fn assign_variant(&self, name: &str, values: &mut Value) -> Vec<Override> {
        let variant = self.open.scene.variants.get(name);
        let mut overrides = Vec::new();
        for (key, text) in variant.into_iter().flat_map(|variant| variant.values.iter()) {
            let assigned = key.parse().and_then(|path: ParamPath| {
                if routing::is_beside_the_run(&path) {
                    return Err("a variant cannot change takes, targets or variants".to_owned());
                }
                assign(Scene::record(), values, &format!("{path}={text}"), Path::new(""))
            });
            overrides.push(Override {
                key: key.to_owned(),
                difference: assigned.map(|path| Difference::new(path, &self.open.value, values)),
            });
        }
        overrides
    }

    /// Shows the base values until [`Self::resume_variants`], for code that edits the documents.
    pub(super) fn suspend_variants(&mut self) {
        self.variants.is_suspended = true;
        self.variants.view = None;
    }

    pub(super) fn resume_variants(&mut self) {
        self.variants.is_suspended = false;
        self.update_variants();
    }

    /// Derives the variants again, after the open preset has been read.
    pub(super) fn update_variants(&mut self) {
        let names: Vec<_> = self.open.scene.variants.names().collect();
        self.variants.follow_names(&names);
        let derive = |name: &str| DerivedVariant {
            name: name.to_owned(),
            settings: OnceLock::new(),
            overrides: OnceLock::new(),
        };
        self.variants.derived = names.into_iter().map(derive).collect();
        if self.variants.is_suspended {
            return;
        }

        // Building every variant in each frame of a drag would slow it down, so that waits for the drag to end.
        self.update_active_view();
        self.variants.has_stale_problems = true;
        if !self.history.is_in_gesture() {
            self.check_variants();
        }
    }

    fn update_active_view(&mut self) {
        self.variants.view = self.active_variant().map(|name| {
            let mut value = self.open.value.clone();
            self.assign_variant(name, &mut value);
            ActiveView {
                scene: Scene::from_value(&value).expect("an assignment keeps each value's kind"),
                settings: self.variant_settings(name).unwrap_or(&self.open.settings).clone(),
                value,
            }
        });
    }

    /// Lists why each variant that cannot run cannot, if that list is out of date.
    pub(super) fn check_variants(&mut self) {
        if !std::mem::take(&mut self.variants.has_stale_problems) {
            return;
        }

        let built = self.variants.derived.iter().map(|derived| self.built_variant(derived));
        let findings: Vec<_> = built.filter_map(|built| built.as_ref().err()).cloned().collect();

        // Tracing starts with the mistakes in the preset's text, which are listed already.
        let known_count = self.loader.trace(&self.open.preset, Vec::new()).len();
        self.variants.problems = self.loader.trace(&self.open.preset, findings).split_off(known_count);
    }
}

/// Where a variant keeps its values.
fn values_path(name: &str) -> ParamPath {
    ItemKind::Variant.path(name).child(key!(Variant.values))
}
