//! A game's own numbers, switches and curves.

use feelwright_runtime::CommandErrorKind::InvalidValue;
use feelwright_runtime::World;
use feelwright_runtime::commands::Set;

use crate::common::{assert_mentions, scene, try_scene};
use crate::fixture::{refusal, set};

const VALUES: &str = r#"values: {
    "damage": Number(value: 12, range: (1, 50), unit: "hp"),
    "friendly_fire": Switch(value: true),
    "wave_size": Curve(keys: [(at: 10, value: 20), (at: 0, value: 4)]),
}"#;

#[test]
fn each_kind_is_read_by_name_and_only_as_its_kind() {
    let settings = scene(VALUES);
    let values = settings.scene();

    assert_eq!(values.number("damage"), Some(12.0));
    assert_eq!(values.switch("friendly_fire"), Some(true));
    let curve = values.curve("wave_size").unwrap();
    assert_eq!(
        [-1.0, 0.0, 2.5, 10.0, 99.0].map(|at| curve.at(at)),
        [4.0, 4.0, 8.0, 20.0, 20.0]
    );
    assert_eq!(values.number("friendly_fire"), None);
}

#[test]
fn a_value_is_reloaded_and_overridden_within_its_own_range() {
    let mut world = World::new(&scene(VALUES));

    world.apply(&scene(&VALUES.replace("12", "15")));
    assert_eq!(world.settings().scene().number("damage"), Some(15.0));

    set(&mut world, "values.damage.value", "30");
    assert_eq!(world.settings().scene().number("damage"), Some(30.0));

    let (kind, message) = refusal(&mut world, Set::new("values.damage.value", "51"));
    assert_eq!(kind, InvalidValue);
    assert_mentions(message, "from 1 to 50 hp");
}

#[test]
fn a_value_out_of_its_range_and_a_curve_with_no_keys_are_problems() {
    for (value, words) in [
        ("Number(value: 101)", "from 0 to 100"),
        ("Curve(keys: [(value: -1)])", "the value is -1"),
        ("Curve(keys: [])", "needs a key"),
    ] {
        let problems = try_scene(&format!(r#"values: {{"bad": {value}}}"#)).unwrap_err();
        assert_mentions(&problems, words);
        assert_mentions(&problems, "test.ron:1:");
    }
}
