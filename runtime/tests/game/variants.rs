//! Running a scene under one of its variants.

use feelwright_runtime::World;

use crate::common::{assert_mentions, assert_near, world_after};
use crate::fixture::{arena, jump_height};

const VARIANTS: &str = r#"variants: {
    "floaty": (values: {"characters.hero.controller.jump_height": "2.5", "physics.gravity.y": "-4"}),
    "stale": (values: {"characters.heroe.controller.jump_height": "2.5"}),
}"#;

#[test]
fn a_variant_runs_as_the_scene_would_with_its_values() {
    let floaty = arena(VARIANTS, &[]).variant("floaty").unwrap();
    assert_near(jump_height(&mut World::new(&floaty), "hero"), 2.5, 0.02);

    let by_hand = arena(
        "",
        &["characters.hero.controller.jump_height=2.5", "physics.gravity.y=-4"],
    );
    assert_eq!(world_after(30, &floaty).hash(), world_after(30, &by_hand).hash());
}

#[test]
fn a_variant_that_is_unknown_or_names_what_has_gone_says_so() {
    let settings = arena(VARIANTS, &[]);
    assert_mentions(settings.variant("flaoty").unwrap_err(), "`floaty`");
    assert_mentions(settings.variant("stale").unwrap_err(), "`hero`");
}
