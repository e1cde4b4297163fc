//! A game's own mechanics.

use feelwright_runtime::commands::Launch;
use feelwright_runtime::params::Param;
use feelwright_runtime::{
    Event, Frame, Mechanic, MechanicContext, MechanicMetric, MechanicSettings, Settings, World, register_mechanic,
};

use crate::common::{assert_mentions, assert_near, scene, step, try_scene};
use crate::fixture::{apex, arena, assert_replays, set};

const LANDING_SPEED: MechanicMetric = MechanicMetric::new("landing_speed", "m/s", "The speed of the last landing.");

/// Throws a character upwards at each press of a button.
#[derive(Debug, Param, PartialEq)]
struct Pogo {
    /// The character that is thrown.
    #[param(names = Characters)]
    character: String,
    /// The speed of the throw.
    #[param(default = 8.0, unit = "m/s", range = 0.0..=50.0)]
    speed: f32,
}

/// What a pogo has counted.
#[derive(Debug, Param, PartialEq)]
struct PogoState {
    /// The throws so far.
    throws: u32,
    /// The landings so far.
    landings: u32,
}

impl Mechanic for Pogo {
    type State = PogoState;
    const METRICS: &[MechanicMetric] = &[LANDING_SPEED];

    fn step(&self, state: &mut PogoState, context: &mut MechanicContext) {
        let character = context.world().character(&self.character).unwrap();
        let feet = character.position;
        if character.was_pressed("Bounce") {
            context
                .command(Launch::new(&self.character, [0.0, self.speed, 0.0]))
                .unwrap();
            context.line([0.0; 3], feet, [255; 3]);
            state.throws += 1;
        }
    }

    fn on_event(&self, state: &mut PogoState, event: &Event, context: &mut MechanicContext) {
        if let Event::Land(landing) = event {
            context.report(LANDING_SPEED, landing.speed);
            state.landings += 1;
        }
    }
}

fn pogo_arena(overrides: &[&str]) -> Settings {
    register_mechanic::<Pogo>();
    arena(
        r#"buttons: {"Bounce": ()}, mechanics: {"pogo": Pogo(character: "hero")}"#,
        overrides,
    )
}

/// Taps the button, and returns how high the hero then goes.
fn bounce(world: &mut World) -> f32 {
    let hero = world.character("hero").unwrap().handle;
    world.press(hero, "Bounce", true).unwrap();
    world.press(hero, "Bounce", false).unwrap();
    apex(world, "hero", 90)
}

fn state(world: &World) -> PogoState {
    world.mechanic("pogo").unwrap().state::<Pogo>().unwrap()
}

#[test]
fn a_mechanic_reads_input_gives_commands_sees_events_and_replays() {
    let settings = pogo_arena(&[]);
    let mut world = World::recording(&settings);

    assert_near(bounce(&mut world), 2.1, 0.02);

    assert_eq!(state(&world), PogoState { throws: 1, landings: 1 });
    assert_near(
        world.mechanic("pogo").unwrap().reading("landing_speed").unwrap(),
        9.8,
        0.4,
    );
    assert_eq!(
        world.take().unwrap().commands.len(),
        2,
        "the take holds only the press and its release"
    );
    assert_replays(&world, &settings);
}

#[test]
fn its_state_is_in_the_hash_and_is_rewound() {
    let mut unmoved = World::new(&pogo_arena(&["mechanics.pogo.speed=0"]));
    let start = unmoved.snapshot();
    step(&mut unmoved, 90);
    let without_throw = unmoved.hash();

    unmoved.restore(&start);
    bounce(&mut unmoved);
    assert_ne!(unmoved.hash(), without_throw);

    unmoved.restore(&start);
    assert_eq!(state(&unmoved).throws, 0);
}

#[test]
fn its_settings_are_reloaded_and_overridden_and_its_state_is_kept() {
    let mut world = World::recording(&pogo_arena(&[]));
    bounce(&mut world);

    let edited = pogo_arena(&["mechanics.pogo.speed=4"]);
    world.apply(&edited);
    assert_near(bounce(&mut world), 0.525, 0.02);

    set(&mut world, "mechanics.pogo.speed", "2");
    assert_near(bounce(&mut world), 0.131, 0.02);
    assert_eq!(state(&world).throws, 3);
    assert_replays(&world, &edited);
}

#[test]
fn a_frame_has_the_lines_of_its_tick_alone() {
    let mut world = World::new(&pogo_arena(&[]));
    let hero = world.character("hero").unwrap().handle;
    world.press(hero, "Bounce", true).unwrap();

    let line_counts = [0, 1].map(|_| {
        world.step();
        Frame::new(&world).mechanics().next().unwrap().lines.len()
    });

    assert_eq!(line_counts, [1, 0]);
}

#[test]
fn its_fields_are_checked_like_any_others() {
    register_mechanic::<Pogo>();

    for (fields, words) in [
        ("speed: 51", "from 0 to 50"),
        ("sped: 1", "`speed`"),
        (r#"character: "x""#, "`x`"),
    ] {
        let problems = try_scene(&format!(r#"mechanics: {{"pogo": Pogo({fields})}}"#));
        assert_mentions(problems.unwrap_err(), words);
    }
}

#[test]
fn a_type_that_the_program_lacks_is_kept_as_it_is_written_and_warned_of() {
    let written = "Jetpack(thrust: 0x10, /* hot */ fuel: [1, 2])";
    let settings = scene(&format!(r#"mechanics: {{"pack": {written}}}"#));

    let pack = settings.scene().mechanics.get("pack").unwrap();
    assert!(!pack.is_known());
    assert_eq!(pack.type_name(), "Jetpack");
    assert_eq!(MechanicSettings::kind().written(&pack.to_value()), written);
    assert_mentions(&settings.warnings()[0].message, "does not run here");
    assert_eq!(World::new(&settings).mechanics().count(), 0);
}

#[test]
fn settings_made_in_code_are_those_that_a_file_gives() {
    let settings = pogo_arena(&[]);
    let pogo = Pogo {
        character: "hero".into(),
        speed: 8.0,
    };

    let read = settings.scene().mechanics.get("pogo").unwrap();

    assert_eq!(*read, MechanicSettings::new(&pogo));
    assert_eq!(read.get::<Pogo>(), Some(pogo));
    assert_eq!(read.get::<PogoState>(), None);
}
