//! The arena's rules: waves of grunts, blows, a power-up, death and respawn. Both sides play themselves.
//!
//! The game changes the world only through commands, so a take of the world repeats the fight without this code.

use std::collections::BTreeMap;
use std::error::Error;

use feelwright_runtime::commands::{
    Launch, PlaceCharacter, Raise, RemoveCharacter, Restore, Set, SpawnCharacter, StartEffect,
};
use feelwright_runtime::params::Color;
use feelwright_runtime::{CharacterHandle, World};
use glam::{Vec2, Vec3, Vec3Swizzles};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

const HERO: &str = "hero";
const SPAWN_DISTANCE: f32 = 7.0;
const REACH: f32 = 0.9;
const GRUNT_HEALTH: f32 = 2.0;

/// The ticks from one blow to the next.
const HERO_COOLDOWN: u64 = 30;
const GRUNT_COOLDOWN: u64 = 50;

/// All of the game that is not in the world.
#[derive(Clone, Default)]
pub struct Game {
    pub wave: u32,
    pub kills: u32,
    pub deaths: u32,
    pub power_ups: u32,
    fighters: BTreeMap<CharacterHandle, Fighter>,
}

#[derive(Clone)]
struct Fighter {
    health: f32,
    /// The tick from which it can strike again.
    ready_at: u64,
}

impl Game {
    pub fn new(world: &World) -> Result<Self> {
        let mut game = Self::default();
        game.enlist(hero(world)?, number(world, "hero_health")?);
        Ok(game)
    }

    /// Gives the commands for the coming tick.
    pub fn update(&mut self, world: &mut World) -> Result<()> {
        if self.fighters.len() == 1 {
            self.start_wave(world)?;
        }

        // A blow may remove a fighter whose turn has not come yet.
        for fighter in self.fighters.keys().copied().collect::<Vec<_>>() {
            if self.fighters.contains_key(&fighter) {
                self.fight(world, fighter)?;
            }
        }
        Ok(())
    }

    fn enlist(&mut self, character: CharacterHandle, health: f32) {
        self.fighters.insert(character, Fighter { health, ready_at: 0 });
    }

    /// Rewards the hero for the wave that it has cleared, and spawns the next in a ring.
    fn start_wave(&mut self, world: &mut World) -> Result<()> {
        if self.wave > 0 && world.settings().scene().switch("power_ups") == Some(true) {
            world.command(&Set::new("characters.hero.controller.top_speed", "6.5").into())?;
            self.power_ups += 1;
        }

        self.wave += 1;
        let sizes = world.settings().scene().curve("wave_size");
        let count = sizes.ok_or("the scene has no curve `wave_size`")?.at(self.wave as f32) as u32;
        for index in 0..count {
            let angle = std::f32::consts::TAU * index as f32 / count as f32;
            let spot = Vec2::from_angle(angle) * SPAWN_DISTANCE;
            let name = format!("grunt {}.{index}", self.wave);
            let grunt = world.spawn_character(SpawnCharacter::new(name, "grunt", [spot.x, 0.0, spot.y], 0.0))?;
            self.enlist(grunt, GRUNT_HEALTH);
        }
        Ok(())
    }

    /// Steers a fighter towards its nearest enemy, and strikes if that is within reach.
    fn fight(&mut self, world: &mut World, handle: CharacterHandle) -> Result<()> {
        let own = world.character_of(handle).ok_or("a fighter has gone")?;
        let offsets = world.characters().filter(|other| other.like != own.like).map(|other| {
            (
                other.handle,
                Vec3::from(other.position).xz() - Vec3::from(own.position).xz(),
            )
        });
        let Some((enemy, offset)) = offsets.min_by(|one, other| one.1.length().total_cmp(&other.1.length())) else {
            return Ok(());
        };
        let cooldown = if own.name == HERO {
            HERO_COOLDOWN
        } else {
            GRUNT_COOLDOWN
        };
        let can_strike = own.grounded && offset.length() < REACH;

        let direction = offset.normalize_or(Vec2::X);
        world.steer(handle, direction.into())?;

        let fighter = self.fighters.get_mut(&handle).ok_or("a fighter has gone")?;
        if can_strike && world.tick() >= fighter.ready_at {
            fighter.ready_at = world.tick() + cooldown;
            self.strike(world, enemy, direction)?;
        }
        Ok(())
    }

    /// Knocks a fighter back, or kills it. The scene's rules give the blow its feel.
    fn strike(&mut self, world: &mut World, handle: CharacterHandle, direction: Vec2) -> Result<()> {
        let victim = world.character_of(handle).ok_or("a fighter has gone")?;
        let name = victim.name.to_owned();
        let chest = Vec3::from(victim.position) + Vec3::Y;

        let fighter = self.fighters.get_mut(&handle).ok_or("a fighter has gone")?;
        fighter.health -= 1.0;
        let is_dead = fighter.health <= 0.0;
        let mut event = Raise::new(if is_dead { "died" } else { "hit" });
        event.character.clone_from(&name);
        world.command(&event.into())?;

        if !is_dead {
            let velocity = Vec3::new(direction.x, 0.6, direction.y) * number(world, "knockback")?;
            world.command(&Launch::new(name, velocity.into()).into())?;

            let mut sparks = StartEffect::new("sparks", chest.into());
            sparks.direction = Some([direction.x, 0.0, direction.y]);
            sparks.tint = Color([1.0, 0.3, 0.3, 1.0]);
            sparks.scale = 0.5;
            world.command(&sparks.into())?;
        } else if name == HERO {
            // The hero comes back in the middle, without its power-up.
            world.command(&Restore::new("characters.hero").into())?;
            world.command(&PlaceCharacter::new(HERO, [0.0, 2.0, 0.0], 0.0).into())?;
            self.enlist(handle, number(world, "hero_health")?);
            self.deaths += 1;
        } else {
            world.command(&RemoveCharacter::new(name).into())?;
            self.fighters.remove(&handle);
            self.kills += 1;
        }
        Ok(())
    }
}

fn hero(world: &World) -> Result<CharacterHandle> {
    Ok(world.character(HERO).ok_or("the scene has no hero")?.handle)
}

/// Reads one of the game's numbers. Reading it anew each time picks up a hot reload.
fn number(world: &World, name: &str) -> Result<f32> {
    let number = world.settings().scene().number(name);
    Ok(number.ok_or_else(|| format!("the scene has no number `{name}`"))?)
}
