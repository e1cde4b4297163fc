//! A scene, checked and ready to run.

use std::path::Path;
use std::sync::Arc;

use feelwright_params::{Declared, Disk, Finding, Named, Param, ParamPath, Source};

use crate::character::{Cast, Role};
use crate::model::Image;
use crate::rulebook::Names;
use crate::staging::{self, Prop};
use crate::textures::Textures;
use crate::{BuiltCrowd, Loader, Problems, Scene};

/// A scene with its references resolved and its models loaded. It never changes, and cloning is cheap.
#[derive(Clone, Debug)]
pub struct Settings(pub(crate) Arc<Built>);

#[derive(Debug)]
pub(crate) struct Built {
    pub scene: Scene,
    pub props: Named<Prop>,
    /// In the scene's order.
    pub characters: Vec<Cast>,
    pub crowds: Vec<BuiltCrowd>,
    pub textures: Textures,
}

fn under(findings: Vec<Finding>, parent: &[&str]) -> Vec<Finding> {
    findings
        .into_iter()
        .map(|finding| finding.under(&ParamPath::new(parent)))
        .collect()
}

/// Pools are set aside when a world is made, so absurd ones are refused before that.
fn too_many_particles(scene: &Scene) -> Option<Finding> {
    const MOST_POOLED: u64 = 64_000_000;
    let mut pooled = 0;
    let (name, _) = scene.effects.iter().find(|(_, effect)| {
        let copies = if effect.waits { effect.copies.into() } else { 1 };
        pooled += effect
            .emitters
            .values()
            .map(|it| u64::from(it.cap))
            .sum::<u64>()
            .saturating_mul(copies)
            .min(MOST_POOLED + 1);
        pooled > MOST_POOLED
    })?;
    let message = format!("a scene's pools can hold at most {MOST_POOLED} particles; lower the caps or the copies");
    Some(Finding::new(ParamPath::new(["effects", name]), message))
}

impl Settings {
    /// Reads a scene, and all that it refers to, from the file system.
    pub fn load(file: impl AsRef<Path>) -> Result<Self, Problems> {
        Self::load_from(Disk, file)
    }

    /// The same from any source of bytes, such as [`Memory`](feelwright_params::Memory) or a game's own assets.
    pub fn load_from(source: impl Source + 'static, file: impl AsRef<Path>) -> Result<Self, Problems> {
        let mut loader = Loader::new(source);
        let preset = loader.open(file)?;
        loader.settings(&preset)
    }

    pub(crate) fn new(scene: &Scene, loader: &mut Loader) -> Result<Self, Vec<Finding>> {
        let mut findings = Scene::record().validate(scene.to_value());
        let (mut found, mut characters) = (Vec::new(), Vec::new());
        let props = staging::props(scene, loader, &mut found);
        // What follows from a number that is out of range is no news.
        found.retain(|it| !findings.iter().any(|range| range.path.get(..2) == it.path.get(..2)));
        findings.extend(found);
        for (name, character) in scene.characters.iter() {
            let material = scene
                .materials
                .get(&character.ragdoll.material)
                .cloned()
                .unwrap_or_default();
            let cast = Cast::new(character, &material, loader);
            characters.push(
                cast.map_err(|found| findings.extend(under(found, &["characters", name])))
                    .ok(),
            );
        }
        let (mut crowds, mut textures) = (Vec::new(), Textures::default());
        for (name, crowd) in scene.crowds.iter() {
            match BuiltCrowd::new(crowd, scene, &characters) {
                Ok(throng) => crowds.extend(throng),
                Err(finding) => findings.extend(under(vec![finding], &["crowds", name])),
            }
        }
        for (name, effect) in scene.effects.iter() {
            findings.extend(under(effect.check(), &["effects", name]));
            textures.add(effect, &ParamPath::new(["effects", name]), loader);
        }
        findings.extend(
            Names {
                scene,
                props: &props,
                casts: &characters,
            }
            .findings(),
        );
        findings.extend(too_many_particles(scene));
        if !findings.is_empty() {
            return Err(findings);
        }
        let characters = characters.into_iter().flatten().collect();
        Ok(Self(Arc::new(Built {
            scene: scene.clone(),
            props,
            characters,
            crowds,
            textures,
        })))
    }

    /// Of the character at a place among the scene's.
    pub(crate) fn role(&self, place: usize) -> Role<'_> {
        let character = self.scene().characters.at(place).map(|(_, it)| it);
        Role {
            cast: &self.0.characters[place],
            character: character.expect("each cast has a character"),
        }
    }

    pub(crate) fn roles(&self) -> impl Iterator<Item = (&str, Role<'_>)> {
        self.scene()
            .characters
            .iter()
            .zip(&self.0.characters)
            .map(|((name, character), cast)| (name, Role { character, cast }))
    }

    /// Every image that its particles show.
    pub fn textures(&self) -> impl Iterator<Item = &Image> {
        self.0.textures.images.values()
    }

    /// What runs, but not as it was authored, such as an emitter whose image is missing.
    pub fn warnings(&self) -> &[Finding] {
        &self.0.textures.warnings
    }

    /// The values that it was built from.
    pub fn scene(&self) -> &Scene {
        &self.0.scene
    }

    /// The length of a tick, in seconds.
    pub fn tick_seconds(&self) -> f32 {
        1.0 / self.0.scene.tick_rate as f32
    }
}
