//! A scene, checked and ready to run.

use std::sync::Arc;

use feelwright_params::{Declared, Finding, Named, Param, ParamPath};
use feelwright_particles::Picture;

use super::bodies::{BodyAsset, build_bodies};
use super::characters::build_characters;
use super::crowds::{BuiltCrowd, build_crowds};
use super::limits::{check_assets, check_totals};
use super::validate::{ReferenceChecker, range_warnings};
use super::{is_full, under_item};
use crate::character::{CharacterAsset, CharacterRef};
use crate::load::{Loader, Textures};
use crate::model::Image;
use crate::scene::{CharacterIndex, Scene};

/// A scene with its references resolved and its models loaded. It never changes, and cloning is cheap.
#[derive(Clone, Debug)]
pub struct Settings(Arc<BuiltScene>);

#[derive(Debug)]
struct BuiltScene {
    scene: Scene,
    /// The scene's own bodies, and then those of its heaps.
    bodies: Named<BodyAsset>,
    /// One for each of the scene's characters, in order.
    characters: Vec<CharacterAsset>,
    /// One for each of the scene's crowds, in order.
    crowds: Vec<BuiltCrowd>,
    textures: Textures,
    warnings: Vec<Finding>,
}

impl Settings {
    /// Builds a scene, or returns all that is wrong with it.
    pub(super) fn build(scene: &Scene, loader: &mut Loader) -> Result<Self, Vec<Finding>> {
        // Check each value against its declared range.
        let mut findings = Scene::record().validate(scene.to_value());
        findings.truncate(Finding::MAX_REPORTED);

        // Nothing is built of a scene that is too large. A total that a value out of range inflates is said once.
        if let Err(excess) = check_totals(scene).and_then(|()| check_assets(scene, loader)) {
            if !findings.iter().any(|earlier| is_same_item(earlier, &excess)) {
                findings.push(excess);
            }
            return Err(findings);
        }

        // A body with a value out of range tends to fail here too, which need not be said twice.
        let mut body_findings = Vec::new();
        let bodies = build_bodies(scene, loader, &mut body_findings);
        let has_unbuilt_bodies = is_full(&body_findings);
        body_findings.retain(|finding| !findings.iter().any(|earlier| is_same_item(earlier, finding)));
        findings.extend(body_findings);
        if has_unbuilt_bodies {
            return Err(findings);
        }

        let characters = build_characters(scene, loader, &mut findings);
        let crowds = build_crowds(scene, &characters, &mut findings);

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
        if !findings.is_empty() {
            return Err(findings);
        }

        let mut warnings = textures.warnings().to_vec();
        warnings.extend(range_warnings(scene));

        // With no findings, every character has been built.
        let characters = characters.into_iter().flatten().collect();
        Ok(Self(Arc::new(BuiltScene {
            scene: scene.clone(),
            bodies,
            characters,
            crowds,
            textures,
            warnings,
        })))
    }

    /// The values that the settings were built from.
    pub fn scene(&self) -> &Scene {
        &self.0.scene
    }

    /// The length of a tick, in seconds.
    pub fn tick_seconds(&self) -> f32 {
        1.0 / self.0.scene.tick_rate as f32
    }

    /// Every crowd, with its name. Crowds have no state: a figure's pose follows from the time alone.
    pub fn crowds(&self) -> impl Iterator<Item = (&str, &BuiltCrowd)> {
        self.scene().crowds.names().zip(&self.0.crowds)
    }

    /// Every image that the scene's particles show.
    pub fn textures(&self) -> impl Iterator<Item = &Image> {
        self.0.textures.images()
    }

    /// What runs, but not as it was authored, such as an emitter whose image is missing.
    pub fn warnings(&self) -> &[Finding] {
        &self.0.warnings
    }

    /// The scene's own bodies, and then those of its heaps.
    pub(crate) fn bodies(&self) -> &Named<BodyAsset> {
        &self.0.bodies
    }

    pub(crate) fn character(&self, index: CharacterIndex) -> CharacterRef<'_> {
        let (_, settings) = self
            .scene()
            .characters
            .at(index.0)
            .expect("the index is from this scene");
        CharacterRef {
            settings,
            asset: &self.0.characters[index.0],
        }
    }

    /// Every character with its name, in the scene's order.
    pub(crate) fn characters(&self) -> impl Iterator<Item = (&str, CharacterRef<'_>)> {
        let pairs = self.scene().characters.iter().zip(&self.0.characters);
        pairs.map(|((name, settings), asset)| (name, CharacterRef { settings, asset }))
    }

    /// The image of an emitter's picture, unless the picture is built in or its file cannot be shown.
    pub(crate) fn image_of(&self, picture: &Picture) -> Option<&Image> {
        self.0.textures.image_of(picture)
    }
}

/// Whether two findings are about one item. The first two parts of a path name the list and the item.
fn is_same_item(one: &Finding, other: &Finding) -> bool {
    one.path.get(..2) == other.path.get(..2)
}
