//! A scene, checked and ready to run.

use std::sync::{Arc, OnceLock};

use feelwright_params::{Declared, Finding, Named, Param, ParamPath, Value};
use feelwright_particles::{Emitter, Picture};
use feelwright_physics::PairTable;

use super::bodies::{BodyAsset, build_bodies};
use super::camera::check_scene_camera;
use super::characters::build_characters;
use super::characters::scene_clip_warnings;
use super::crowds::{BuiltCrowd, build_crowds};
use super::game::{check_game, mechanic_warnings};
use super::limits::check_limits;
use super::material_pairs::check_material_pairs;
use super::meshes::morph_warnings;
use super::overrides::first_message;
use super::rule_index::RuleIndex;
use super::validate::{ReferenceChecker, blade_warnings, range_warnings};
use super::{is_full, under_item};
use crate::character::CharacterAsset;
use crate::load::{LoadedAssets, Loader, Textures};
use crate::model::{Image, Model};
use crate::scene::Scene;

/// A scene with its references resolved and its models loaded. It never changes, and cloning is cheap.
#[derive(Clone, Debug)]
pub struct Settings(Arc<BuiltScene>);

#[derive(Debug)]
struct BuiltScene {
    scene: Scene,
    /// How many values the scene had when it was loaded, which count towards its memory budget.
    value_count: usize,
    /// The scene's own bodies, and then those of its heaps.
    bodies: Arc<Named<BodyAsset>>,
    /// One for each of the scene's characters, in order.
    characters: Vec<Arc<CharacterAsset>>,
    /// One for each of the scene's crowds, in order.
    crowds: Arc<Vec<BuiltCrowd>>,
    material_pairs: PairTable,
    rules: RuleIndex,
    textures: Textures,
    warnings: Vec<Finding>,
    /// All that overrides can be built from.
    assets: LoadedAssets,
    /// Worked out when a snapshot first needs it.
    identity: OnceLock<u64>,
    /// The equal settings that these were made from, to share parts with others.
    original: Option<Settings>,
}

impl Settings {
    /// Builds a scene, or returns all that is wrong with it.
    pub(super) fn build(scene: &Scene, loader: &mut Loader) -> Result<Self, Vec<Finding>> {
        // Check each value against its declared range.
        let value = values_to_check(scene);
        let value_count = value.tree_size();
        let mut findings = Scene::record().validate(value);
        findings.truncate(Finding::MAX_REPORTED);
        Self::build_checked(scene.clone(), value_count, findings, None, loader)
    }

    /// Builds a scene whose values have been checked against their ranges, with those `findings`. Parts that `earlier`
    /// settings have built from the same values and the same files are shared with those.
    pub(super) fn build_checked(
        owned_scene: Scene,
        value_count: usize,
        mut findings: Vec<Finding>,
        earlier: Option<&Self>,
        loader: &mut Loader,
    ) -> Result<Self, Vec<Finding>> {
        let scene = &owned_scene;

        // Nothing is built of a scene that is too large. A total that a value out of range inflates is said once.
        if let Err(excess) = check_limits(scene, value_count, loader) {
            if !findings.iter().any(|earlier| is_same_item(earlier, &excess)) {
                findings.push(excess);
            }
            return Err(findings);
        }

        // A body with a value out of range tends to fail here too, which need not be said twice.
        let mut body_findings = Vec::new();
        let bodies = match earlier.filter(|earlier| has_same_bodies(earlier.scene(), scene)) {
            Some(earlier) => Arc::clone(&earlier.0.bodies),
            None => Arc::new(build_bodies(scene, loader, &mut body_findings)),
        };
        let has_unbuilt_bodies = is_full(&body_findings);
        body_findings.retain(|finding| !findings.iter().any(|earlier| is_same_item(earlier, finding)));
        findings.extend(body_findings);
        if has_unbuilt_bodies {
            return Err(findings);
        }

        let characters = build_characters(scene, earlier, loader, &mut findings);
        let crowds = match earlier.filter(|earlier| has_same_crowds(earlier.scene(), scene)) {
            Some(earlier) => Arc::clone(&earlier.0.crowds),
            None => Arc::new(build_crowds(scene, &characters, &mut findings)),
        };

        // An image that cannot be shown gives only a warning.
        let mut textures = Textures::default();
        for (name, effect) in scene.effects.iter() {
            if is_full(&findings) {
                return Err(findings);
            }
            findings.extend(
                effect
                    .check()
                    .into_iter()
                    .map(|finding| under_item("effects", name, finding)),
            );
            textures.add_effect(effect, &ParamPath::new(["effects", name]), loader);
        }

        // Check the scene as a whole.
        findings.extend(
            ReferenceChecker {
                scene,
                bodies: &bodies,
                characters: &characters,
            }
            .findings(),
        );
        findings.extend(check_material_pairs(scene));
        findings.extend(check_game(scene, &bodies));
        findings.extend(check_scene_camera(scene));
        if !findings.is_empty() {
            return Err(findings);
        }

        let mut warnings = textures.warnings().to_vec();
        warnings.extend(range_warnings(scene));
        warnings.extend(blade_warnings(scene));
        warnings.extend(scene_clip_warnings(scene, loader));
        warnings.extend(morph_warnings(scene, loader));
        warnings.extend(mechanic_warnings(scene));
        warnings.extend(loader.load_sounds(scene));

        // With no findings, every character has been built.
        let characters = characters.into_iter().flatten().collect();
        Ok(Self(Arc::new(BuiltScene {
            material_pairs: PairTable::new(scene.material_pairs.values()),
            rules: RuleIndex::new(scene),
            scene: owned_scene,
            value_count,
            bodies,
            characters,
            crowds,
            textures,
            warnings,
            assets: loader.assets().clone(),
            identity: OnceLock::new(),
            original: None,
        })))
    }

    /// The values that the settings were built from.
    pub fn scene(&self) -> &Scene {
        &self.0.scene
    }

    pub(super) fn value_count(&self) -> usize {
        self.0.value_count
    }

    /// The length of a tick, in seconds.
    pub fn tick_seconds(&self) -> f32 {
        1.0 / self.0.scene.tick_rate as f32
    }

    /// Every crowd, with its name. Crowds have no state: a figure's pose follows from the time alone.
    pub fn crowds(&self) -> impl Iterator<Item = (&str, &BuiltCrowd)> {
        self.scene().crowds.names().zip(self.0.crowds.iter())
    }

    /// Every image that the scene's particles show.
    pub fn textures(&self) -> impl Iterator<Item = &Image> {
        self.0.textures.images()
    }

    /// The contents of the WAV or Ogg file of one of the scene's sounds. If the file could not be read, this is `None`
    /// and one of the [warnings](Self::warnings) says why.
    pub fn sound_bytes(&self, sound: &str) -> Option<&Arc<[u8]>> {
        self.assets().sound(&self.scene().sounds.get(sound)?.file.0)
    }

    /// What runs, but not as it was authored, such as an emitter whose image is missing.
    pub fn warnings(&self) -> &[Finding] {
        &self.0.warnings
    }

    /// The scene's own bodies, and then those of its heaps.
    pub(crate) fn bodies(&self) -> &Named<BodyAsset> {
        &self.0.bodies
    }

    /// Whether `other` is these very settings, or was made from them by [`Self::as_camera_edit_of`].
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || other.0.original.as_ref().is_some_and(|original| self.is(original))
    }

    /// If these settings have another camera than `earlier` but simulate the same, equal ones that share its bodies and
    /// characters. A world leaves shared parts alone, so switching to those does not disturb its run.
    pub(crate) fn as_camera_edit_of(&self, earlier: &Self) -> Option<Self> {
        let is_camera_edit = self.scene().camera != earlier.scene().camera
            && self.scene().simulated_values() == earlier.scene().simulated_values()
            && self.identity() == earlier.identity();
        if !is_camera_edit {
            return None;
        }

        let scene = self.scene().clone();
        let mut shared =
            Self::build_checked(scene, self.value_count(), Vec::new(), Some(earlier), &mut self.loader()).ok()?;
        Arc::get_mut(&mut shared.0)
            .expect("new settings have one owner")
            .original = Some(self.clone());
        Some(shared)
    }

    /// Whether these settings took their bodies, as they are, from `other`.
    pub(crate) fn shares_bodies_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.bodies, &other.0.bodies)
    }

    /// A hash that settings in any process share if they run the same.
    pub(crate) fn identity(&self) -> u64 {
        *self.0.identity.get_or_init(|| self.hash_identity())
    }

    /// Whether these settings took their bodies from `other`, and then the same for each character. A world leaves
    /// shared parts alone when it switches settings, so this bears on how it goes on.
    pub(crate) fn parts_shared_with(&self, other: &Self) -> Vec<bool> {
        let is_shared = |(name, asset)| other.character_asset(name).is_some_and(|own| Arc::ptr_eq(own, asset));
        let characters = self.characters().map(is_shared);
        std::iter::once(self.shares_bodies_with(other))
            .chain(characters)
            .collect()
    }

    /// Equal settings that share no more with `other` than [`Self::parts_shared_with`] once gave.
    pub(crate) fn sharing_only(self, shared_parts: &[bool], other: &Self) -> Result<Self, String> {
        if self.parts_shared_with(other) == shared_parts {
            return Ok(self);
        }

        let scene = self.scene().clone();
        let built = Self::build_checked(scene, self.value_count(), Vec::new(), None, &mut self.loader());
        let mut separate = built.map_err(first_message)?;
        let parts = Arc::get_mut(&mut separate.0).expect("new settings have one owner");
        let mut is_shared = shared_parts.iter().copied();
        if is_shared.next() == Some(true) {
            parts.bodies = Arc::clone(&self.0.bodies);
        }
        for ((part, own), is_shared) in parts.characters.iter_mut().zip(&self.0.characters).zip(is_shared) {
            if is_shared {
                *part = Arc::clone(own);
            }
        }
        Ok(separate)
    }

    /// The scene's character of that name.
    pub(crate) fn character_asset(&self, name: &str) -> Option<&Arc<CharacterAsset>> {
        Some(&self.0.characters[self.scene().character_index(name)?.0])
    }

    /// Every character of the scene with its name, in order.
    pub(crate) fn characters(&self) -> impl Iterator<Item = (&str, &Arc<CharacterAsset>)> {
        self.scene().characters.names().zip(&self.0.characters)
    }

    pub(crate) fn material_pairs(&self) -> &PairTable {
        &self.0.material_pairs
    }

    pub(crate) fn rule_index(&self) -> &RuleIndex {
        &self.0.rules
    }

    pub(crate) fn assets(&self) -> &LoadedAssets {
        &self.0.assets
    }

    /// The image of an emitter's picture, unless the picture is built in or its file cannot be shown.
    #[doc(hidden)]
    pub fn image_of(&self, picture: &Picture) -> Option<&Image> {
        self.0.textures.image_of(picture)
    }

    /// The model of an emitter's particles, unless it draws none or the file cannot be shown.
    pub(crate) fn model_of(&self, emitter: &Emitter) -> Option<&Arc<Model>> {
        self.0.textures.model_of(emitter)
    }
}

/// A scene's values, without the commands of long takes that would be packed. Packing is slow, and those commands were
/// checked when they were recorded or read.
fn values_to_check(scene: &Scene) -> Value {
    let mut checked = scene.without_takes();
    checked.targets.clone_from(&scene.targets);
    checked.tuning.clone_from(&scene.tuning);
    for (name, take) in scene.takes.iter() {
        checked
            .takes
            .insert(name, take.abridged().unwrap_or_else(|| take.clone()));
    }
    checked.to_value()
}

/// Whether two scenes agree in all that their bodies are built from and checked against.
fn has_same_bodies(one: &Scene, other: &Scene) -> bool {
    one.materials == other.materials
        && one.layers == other.layers
        && one.bodies == other.bodies
        && one.heaps == other.heaps
        && one.joints == other.joints
}

/// Whether two scenes agree in their crowds, and in the characters that those are made of.
fn has_same_crowds(one: &Scene, other: &Scene) -> bool {
    let mut characters = one.crowds.values().map(|crowd| &crowd.character);
    one.crowds == other.crowds && characters.all(|name| one.characters.get(name) == other.characters.get(name))
}

/// Whether two findings are about one item. The first two parts of a path name the list and the item.
fn is_same_item(one: &Finding, other: &Finding) -> bool {
    one.path.get(..2) == other.path.get(..2)
}
