//! The settings and assets that a snapshot's state points to, and how another process comes by equal ones.
//!
//! What the scene has is named by its position there. What a command or a character made is written as the values that
//! it was built from, and is built again.

use std::collections::HashMap;
use std::sync::Arc;

use feelwright_math::{DecodeError, Decoder, Encoder, Link, Persist, PersistInArc, address, layout};
use feelwright_params::{Declared, Value};
use feelwright_particles::Effect;
use feelwright_physics::{Blueprint, Body, Joint, Material};

use super::error::SaveError;
use super::values::{decode_value, encode_value};
use crate::build::Settings;
use crate::character::{Character, CharacterAsset};
use crate::load::Loader;
use crate::model::Model;

/// Has an `Arc` of each of these assets written as a link.
macro_rules! persist_as_links {
    ($($asset:ty),*) => {$(
        impl PersistInArc for $asset {
            const SHARED_LAYOUT: u64 = layout(stringify!($asset), &[]);

            fn encode_shared(this: &Arc<Self>, encoder: &mut Encoder) {
                encoder.link(Arc::clone(this) as Link);
            }

            fn decode_shared(decoder: &mut Decoder) -> Result<Arc<Self>, DecodeError> {
                decoder.link()
            }
        }
    )*};
}

persist_as_links!(CharacterAsset, Model);

/// How to come by one link.
#[derive(Persist)]
pub(super) enum Recipe {
    SceneBody(usize),
    SceneCharacter(usize),
    SceneEffect(usize),
    /// The compiled graph of the character that an earlier link stands for.
    GraphOf(usize),
    /// A model, by its path.
    Model(String),
    Body(ByValue<Body>, ByValue<Material>),
    Character(ByValue<Character>, ByValue<Material>),
    Joint(ByValue<Joint>),
    /// An asset that the settings no longer have.
    Lost,
}

/// Parameters that are written whole.
pub(super) struct ByValue<T>(Box<T>);

impl<T: Clone> ByValue<T> {
    fn of(parameters: &T) -> Self {
        Self(Box::new(parameters.clone()))
    }
}

impl<T: Declared> Persist for ByValue<T> {
    const LAYOUT: u64 = layout("value", &[]);

    fn encode(&self, encoder: &mut Encoder) {
        encode_value(&self.0.to_value(), encoder);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        let mut value = decode_value(&T::kind(), decoder)?;

        // This process may have loaded the scene from another folder.
        let settings: &Settings = decoder.context.downcast_ref().ok_or(DecodeError::Malformed)?;
        T::record().walk(&mut value, &mut |_, _, leaf| {
            if let Value::File(file) = leaf
                && let Some(loaded) = settings.assets().closest_file(file)
            {
                loaded.clone_into(file);
            }
        });
        let parameters = T::from_value(&value).ok_or(DecodeError::Malformed)?;
        Ok(Self(Box::new(parameters)))
    }
}

/// A recipe for each link of a state that runs under these settings.
pub(super) fn describe(links: &[Link], settings: &Settings) -> Vec<Recipe> {
    let mut known = HashMap::new();
    for (index, asset) in settings.bodies().values().enumerate() {
        known.insert(address(&asset.blueprint.link()), Recipe::SceneBody(index));
    }
    for (index, (_, asset)) in settings.characters().enumerate() {
        known.insert(address(&(Arc::clone(asset) as Link)), Recipe::SceneCharacter(index));
    }

    let mut recipes = Vec::new();
    let mut effects = settings.scene().effects.values().enumerate().peekable();
    for (number, link) in links.iter().enumerate() {
        // A character's asset is written before its animator.
        let character = link.downcast_ref::<CharacterAsset>();
        if let Some(character) = character {
            known.insert(address(&character.graph_link()), Recipe::GraphOf(number));
        }

        recipes.push(if let Some(recipe) = known.remove(&address(link)) {
            recipe
        } else if let Some(character) = character {
            let material = character.ragdoll_material();
            Recipe::Character(ByValue::of(character.settings()), ByValue::of(material))
        } else if let Some(blueprint) = Blueprint::from_link(link) {
            Recipe::Body(ByValue::of(blueprint.body()), ByValue::of(blueprint.material()))
        } else if let Some(joint) = link.downcast_ref::<Joint>() {
            Recipe::Joint(ByValue::of(joint))
        } else if let Some(effect) = link.downcast_ref::<Effect>() {
            // Each instance has its own copy of its effect, and instances come in the scene's order.
            while effects.next_if(|(_, authored)| *authored != effect).is_some() {}
            effects
                .peek()
                .map_or(Recipe::Lost, |(index, _)| Recipe::SceneEffect(*index))
        } else {
            let file = link.downcast_ref().and_then(|model| settings.assets().file_of(model));
            file.map_or(Recipe::Lost, |file| {
                Recipe::Model(file.to_string_lossy().replace('\\', "/"))
            })
        });
    }
    recipes
}

/// Finds or builds the link for each recipe.
pub(super) fn follow(recipes: Vec<Recipe>, settings: &Settings) -> Result<Vec<Link>, SaveError> {
    let mut loader = settings.loader();
    let mut links = Vec::new();
    for recipe in recipes {
        let link = follow_one(recipe, settings, &mut loader, &links);
        links.push(link.map_err(|cause| SaveError::other_scene(&cause))?);
    }
    Ok(links)
}

fn follow_one(recipe: Recipe, settings: &Settings, loader: &mut Loader, earlier: &[Link]) -> Result<Link, String> {
    let scene = settings.scene();
    let link = match recipe {
        Recipe::SceneBody(index) => settings.bodies().at(index).map(|(_, asset)| asset.blueprint.link()),
        Recipe::SceneCharacter(index) => {
            let asset = scene
                .characters
                .at(index)
                .and_then(|(name, _)| settings.character_asset(name));
            asset.map(|asset| Arc::clone(asset) as Link)
        }
        Recipe::SceneEffect(index) => scene
            .effects
            .at(index)
            .map(|(_, effect)| Arc::new(effect.clone()) as Link),
        Recipe::GraphOf(number) => {
            let character = earlier.get(number).and_then(|link| link.downcast_ref());
            character.map(CharacterAsset::graph_link)
        }
        Recipe::Model(file) => {
            let model = settings
                .assets()
                .closest_file(file.as_ref())
                .map(|file| loader.model(file));
            model.and_then(Result::ok).map(|model| model as Link)
        }
        Recipe::Body(body, material) => Some(loader.blueprint(&body.0, &material.0)?.link()),
        Recipe::Character(character, material) => Some(Arc::new(loader.character(&character.0, &material.0)?) as Link),
        Recipe::Joint(joint) => Some(Arc::new(*joint.0) as Link),
        Recipe::Lost => None,
    };
    link.ok_or_else(|| "it uses an asset that these settings do not have".to_owned())
}
