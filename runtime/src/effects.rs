//! A world's particle effects: starting them, carrying them and stepping them.

use feelwright_math::{Affine, Quat, State, Vec3};
use feelwright_params::unknown_name;
use feelwright_particles::{Activity, Effect, Instance, Mount};

use rayon::prelude::*;

use crate::{EffectView, Scene, World};

/// Somewhere in the world, and which way round.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub position: Vec3,
    pub rotation: Quat,
}

/// Every playing of one effect.
#[derive(Debug, State)]
pub(crate) struct Playings {
    pub copies: Vec<Instance>,
    /// How many have been started.
    started: u32,
}

impl Playings {
    fn awake(&mut self) -> impl Iterator<Item = &mut Instance> {
        self.copies.iter_mut().filter(|it| it.activity() != Activity::Dormant)
    }

    /// The one that was started last.
    fn latest(&self) -> &Instance {
        &self.copies[self.started.saturating_sub(1) as usize % self.copies.len()]
    }

    pub fn view<'a>(&self, name: &'a str) -> EffectView<'a> {
        let has = |activity: &Activity| self.copies.iter().any(|it| it.activity() == *activity);
        EffectView {
            name,
            position: self.latest().position(),
            rotation: self.latest().rotation(),
            activity: [Activity::Emitting, Activity::Draining]
                .into_iter()
                .find(has)
                .unwrap_or(Activity::Dormant),
            tally: self.copies.iter().map(Instance::tally).sum(),
        }
    }
}

impl World {
    /// Brings the effects in line with its settings. Those that kept their names carry on.
    pub(crate) fn restage_effects(&mut self, old: &Scene) {
        let settings = self.settings().clone();
        let mut earlier: Vec<_> = self.state.effects.drain(..).map(Some).collect();
        for (name, effect) in settings.scene().effects.iter() {
            let kept = old
                .effects
                .position(name)
                .and_then(|place| earlier.get_mut(place)?.take());
            let placed = |it: &Effect| (it.mount.clone(), it.position, it.rotation);
            let has_moved = kept.is_none() || old.effects.get(name).map(placed) != Some(placed(effect));
            let mut playings = kept.unwrap_or(Playings {
                copies: Vec::new(),
                started: u32::from(!effect.waits),
            });
            playings.copies.iter_mut().for_each(|it| it.apply(effect));
            playings
                .copies
                .resize_with(if effect.waits { effect.copies as usize } else { 1 }, || {
                    Instance::new(effect)
                });
            if let Some(Spot { position, rotation }) = self.mounted(effect).filter(|_| has_moved) {
                playings
                    .copies
                    .iter_mut()
                    .for_each(|it| it.jump_to(position.into(), rotation.into()));
            }
            self.state.effects.push(playings);
        }
    }

    /// An empty name is the character's origin.
    pub(crate) fn bone_spot(&mut self, character: &str, bone: &str) -> Option<Spot> {
        let mut poser = std::mem::take(&mut self.scratch.poser);
        let matrix = self.character(character).and_then(|character| {
            let placement = Affine::from(character.placement(1.0));
            if bone.is_empty() {
                return Some(placement);
            }
            let joint = character.model.rig().skeleton().find(bone).ok()?;
            Some(placement * Affine::from(character.joints(1.0, &mut poser)[joint.index()]))
        });
        self.scratch.poser = poser;
        matrix.map(Affine::to_transform).map(|it| Spot {
            position: it.translation,
            rotation: it.rotation,
        })
    }

    /// Where an effect's own settings put it, unless what carries it has gone.
    fn mounted(&mut self, effect: &Effect) -> Option<Spot> {
        let mount = match &effect.mount {
            Mount::Body { body } => {
                let pose = self.body(body)?.status.pose;
                Spot {
                    position: pose.position.into(),
                    rotation: pose.rotation.into(),
                }
            }
            Mount::Bone { character, bone } => self.bone_spot(character, bone)?,
            _ => Spot {
                position: Vec3::ZERO,
                rotation: Quat::IDENTITY,
            },
        };
        let position = mount.position + mount.rotation.rotate(effect.position.into());
        Some(Spot {
            position,
            rotation: mount.rotation * Quat::from_degrees(effect.rotation),
        })
    }

    /// Starts the effect at a place among the scene's. One that has a mount stays on it.
    pub(crate) fn play(&mut self, place: usize, spot: Option<Spot>, strength: f32) {
        let settings = self.settings().clone();
        let Some((_, effect)) = settings.scene().effects.at(place) else {
            return;
        };
        let Some(spot) = spot
            .filter(|_| effect.mount == Mount::World)
            .or_else(|| self.mounted(effect))
        else {
            return;
        };
        let Playings { copies, started } = &mut self.state.effects[place];
        let oldest = *started as usize % copies.len();
        copies[oldest].jump_to(spot.position.into(), spot.rotation.into());
        copies[oldest].restart(*started, strength);
        *started = started.wrapping_add(1);
    }

    fn effect_place(&self, name: &str) -> Result<usize, String> {
        let effects = &self.settings().scene().effects;
        effects
            .position(name)
            .ok_or_else(|| unknown_name("effect", name, effects.names()))
    }

    pub(crate) fn play_named(&mut self, name: &str, at: Option<[f32; 3]>, strength: f32) -> Result<(), String> {
        let place = self.effect_place(name)?;
        if !(0.0..=1e3).contains(&strength) || at.is_some_and(|at| !Vec3::from(at).is_finite()) {
            return Err(format!(
                "`{name}` needs a finite position, and a strength from 0 to 1000"
            ));
        }
        let rotation = Quat::from_degrees(self.state.effects[place].latest().effect().rotation);
        self.play(
            place,
            at.map(|at| Spot {
                position: at.into(),
                rotation,
            }),
            strength,
        );
        Ok(())
    }

    pub(crate) fn stop_named(&mut self, name: &str) -> Result<(), String> {
        let place = self.effect_place(name)?;
        self.state.effects[place].awake().for_each(Instance::stop);
        Ok(())
    }

    pub(crate) fn step_effects(&mut self, seconds: f32) {
        let (settings, viewer) = (self.settings().clone(), self.state.viewer);
        profiling::scope!("Particles");
        for (place, effect) in settings.scene().effects.values().enumerate() {
            let is_carried = effect.mount != Mount::World && self.state.effects[place].awake().next().is_some();
            let carrier = is_carried.then(|| self.mounted(effect));
            for instance in self.state.effects[place].awake() {
                match carrier {
                    Some(Some(spot)) => instance.move_to(spot.position.into(), spot.rotation.into()),
                    Some(None) => instance.stop(),
                    None => {}
                }
                instance.set_viewer(viewer);
            }
        }
        // Below this, waking a thread costs more than it saves.
        const LEAST_SHARED: u64 = 20_000;
        let effects = &mut self.state.effects;
        let alive: u64 = effects
            .iter_mut()
            .flat_map(Playings::awake)
            .map(|it| it.tally().alive)
            .sum();
        let died: i64 = match alive >= LEAST_SHARED && rayon::current_num_threads() > 1 {
            true => effects
                .par_iter_mut()
                .flat_map(|it| &mut it.copies)
                .map(|it| it.age(seconds))
                .sum(),
            false => effects
                .iter_mut()
                .flat_map(Playings::awake)
                .map(|it| it.age(seconds))
                .sum(),
        };
        let mut room = i64::from(settings.scene().particle_budget) - alive as i64 + died;
        effects
            .iter_mut()
            .flat_map(Playings::awake)
            .for_each(|it| it.emit(seconds, &mut room));
    }
}
