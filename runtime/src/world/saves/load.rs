//! Making a world from a save game. The scene may have been edited since, so whatever does not fit is reported and left
//! out, and the rest is loaded.

use feelwright_math::Quat;
use feelwright_params::{Finding, ParamPath};
use feelwright_physics::BodyHandle;

use crate::build::{Overrides, Settings};
use crate::character::{CharacterHandle, RigidTransform, RootTransform};
use crate::replay::commands::SpawnCharacter;
use crate::replay::{SaveGame, SavedAttachment, SavedBody, SavedCharacter, SavedOverride};
use crate::world::World;
use crate::world::command_error::CommandError;
use crate::world::overrides::SettingsSource;
use crate::world::pending_events::PendingEvents;
use crate::world::tick_counter::TickCounter;

/// A world that is being brought to a saved state.
pub(super) struct Loading {
    world: World,
    misfits: Vec<Finding>,
}

impl Loading {
    pub fn run(authored: &Settings, save: &SaveGame) -> (World, Vec<Finding>) {
        let mut misfits = Vec::new();
        let build = |overrides: &Overrides| {
            let overridden = authored.overridden(overrides, authored)?;
            if overridden.scene().tick_rate != authored.scene().tick_rate {
                return Err("`tick_rate` cannot change while a world runs".to_owned());
            }
            Ok(overridden)
        };
        let (overrides, settings) = fit_overrides(&save.overrides, &ParamPath::default(), build, &mut misfits);
        let mut world = World::new(settings.as_ref().unwrap_or(authored));
        world.source = SettingsSource {
            authored: authored.clone(),
            overrides,
        };

        // Characters look for the ground under them, so the bodies come first.
        let mut loading = Self { world, misfits };
        let bodies = loading.load_bodies(save);
        loading.load_characters(save);

        // Attaching a body has stopped it.
        let Self { mut world, mut misfits } = loading;
        for (handle, saved) in bodies {
            saved.motion.apply(&mut world.physics, handle);
        }
        world.state.effects.note_teleport();
        world.camera_system().catch_up();
        world.state.mechanics.load(&save.mechanics, &mut misfits);

        // The clocks keep their times under another tick rate.
        let tick_rate = u64::from(world.settings.scene().tick_rate);
        let convert = |ticks: u32| u64::from(ticks) * tick_rate / u64::from(save.tick_rate);
        world.state.ticks = TickCounter::at(convert(save.tick), convert(save.tick.saturating_sub(save.held_ticks)));
        world.state.hit_stop.start(save.hit_stop, world.settings.tick_seconds());
        world.state.viewer = save.viewer;

        // What the save holds was there already, so no addition or removal is reported.
        world.state.pending_events = PendingEvents::default();
        world.removed_bodies.clear();
        for raise in &save.raised {
            if let Err(error) = world.raise(raise) {
                misfits.push(Finding::new(
                    ParamPath::new(["raised", &raise.event]),
                    error.to_string(),
                ));
            }
        }
        (world, misfits)
    }

    /// Returns each saved body that is now in the world.
    fn load_bodies<'a>(&mut self, save: &'a SaveGame) -> Vec<(BodyHandle, &'a SavedBody)> {
        for name in &save.removed_bodies {
            if let Some(body) = self.world.state.bodies.handle(name) {
                self.world.body_system().remove(body);
            }
        }

        let mut loaded = Vec::new();
        for saved in &save.bodies {
            let path = ParamPath::new(["bodies", &saved.name]);
            match self.load_body(saved, &path) {
                Ok(handle) => loaded.push((handle, saved)),
                Err(error) => self.misfits.push(Finding::new(path, error.to_string())),
            }
        }

        // A body may ignore one that was added after it.
        for (handle, _) in &loaded {
            self.world.body_system().set_pairs_ignored(*handle, true);
        }
        loaded
    }

    fn load_body(&mut self, saved: &SavedBody, path: &ParamPath) -> Result<BodyHandle, CommandError> {
        let world = &mut self.world;
        let handle = match &saved.spawned {
            Some(body) => world.body_system().add_spawned(&saved.name, body)?,
            None => world.state.bodies.find(&saved.name)?,
        };

        let base = &world.state.bodies.resolve(handle)?.item.base;
        let build = |overrides: &Overrides| world.settings.overridden_body(base, overrides);
        if let (overrides, Some(_)) = fit_overrides(&saved.overrides, path, build, &mut self.misfits) {
            world.body_system().set_overrides(handle, overrides);
        }
        saved.motion.apply(&mut world.physics, handle);
        Ok(handle)
    }

    fn load_characters(&mut self, save: &SaveGame) {
        for name in &save.removed_characters {
            if let Some(handle) = self.world.state.characters.named(name).map(|entry| entry.handle) {
                self.world.character_system().remove(handle);
            }
        }

        let mut added = Vec::new();
        for saved in &save.characters {
            let path = ParamPath::new(["characters", &saved.name]);
            match self.add_character(saved, &path) {
                Ok(handle) => added.push((handle, saved, path)),
                Err(error) => self.misfits.push(Finding::new(path, error.to_string())),
            }
        }

        // A character finds no ground while it is inside another's capsule. So every capsule is in its place by now,
        // and limp characters give theirs up first.
        added.sort_by_key(|(_, saved, _)| !saved.activity.is_limp());
        for (handle, saved, path) in added {
            let messages = self.world.character_system().load(handle, &saved.activity);
            let at_character = |message| Finding::new(path.clone(), message);
            self.misfits.extend(messages.into_iter().map(at_character));
        }
    }

    /// Puts a character in its place, with its overrides and the bodies that it holds.
    fn add_character(&mut self, saved: &SavedCharacter, path: &ParamPath) -> Result<CharacterHandle, CommandError> {
        let world = &mut self.world;
        let position = saved.activity.position();
        if !saved.like.is_empty() {
            let spawn = SpawnCharacter::new(&saved.name, &saved.like, position, 0.0);
            world.character_system().spawn(&spawn)?;
        }
        let handle = world.state.characters.find(&saved.name)?;

        let base = &world.state.characters.resolve(handle)?.item.base;
        let build = |overrides: &Overrides| world.settings.overridden_character(base, overrides);
        if let (overrides, asset @ Some(_)) = fit_overrides(&saved.overrides, path, build, &mut self.misfits) {
            world.character_system().set_overrides(handle, overrides, asset);
        }
        world
            .character_system()
            .place(handle, RootTransform::new(position, 0.0));

        for attachment in &saved.attachments {
            if let Err(error) = load_attachment(world, handle, attachment) {
                let message = format!("it cannot hold `{}`: {error}", attachment.body);
                self.misfits.push(Finding::new(path.clone(), message));
            }
        }
        Ok(handle)
    }
}

fn load_attachment(world: &mut World, holder: CharacterHandle, saved: &SavedAttachment) -> Result<(), CommandError> {
    let body = world.state.bodies.find(&saved.body)?;
    let offset = RigidTransform {
        position: saved.offset.into(),
        rotation: Quat::from(saved.rotation).normalized(),
    };
    world.attach(body, holder, &saved.bone, offset)
}

/// The saved overrides of the thing at `owner` that still fit it, and what `build` makes under them, if there are any.
fn fit_overrides<T>(
    saved: &[SavedOverride],
    owner: &ParamPath,
    build: impl Fn(&Overrides) -> Result<T, String>,
    misfits: &mut Vec<Finding>,
) -> (Overrides, Option<T>) {
    let mut all = Overrides::default();
    for SavedOverride { path, value } in saved {
        match path.parse::<ParamPath>() {
            Ok(path) if !path.is_empty() => all = all.with(path, value),
            Ok(_) | Err(_) => misfits.push(Finding::new(owner.clone(), format!("`{path}` is not a path"))),
        }
    }
    if all.is_empty() {
        return (all, None);
    }

    // One override may need a later one, so they are tried together first.
    if let Ok(built) = build(&all) {
        return (all, Some(built));
    }
    let mut fitting = (Overrides::default(), None);
    for each in all.as_slice() {
        let candidate = fitting.0.with(each.path.clone(), &each.value);
        match build(&candidate) {
            Ok(built) => fitting = (candidate, Some(built)),
            Err(cause) => {
                let message = format!("its override is left out: {cause}");
                misfits.push(Finding::new(owner.join(each.path.iter()), message));
            }
        }
    }
    fitting
}
