//! The size, colour, angle and flipbook frame of a sprite over its particle's life.

use feelwright_particles::Sprite;

use crate::fixture::{effect, first_sprite, played};

/// The sprite of a lone particle that is exactly halfway through a life of one second.
fn sprite_at_half_life(fields: &str) -> Sprite {
    let effect = effect(&format!("rate: 0, bursts: [(count: 1)], lifetime: (1, 1), {fields}"));
    // A tick at 64 Hz is a power of two, so the ticks add up without rounding.
    first_sprite(&played(&effect, 64, 32))
}

#[test]
fn colour_and_size_follow_their_keys_in_any_order() {
    let sprite = sprite_at_half_life(
        "size: (2, 2), size_over_life: [(at: 1, value: 3), (at: 0)],
         color_over_life: [(at: 0.25, color: (1, 0, 0, 1)), (at: 0.75, color: (0, 0, 1, 0))]",
    );

    assert_eq!(sprite.size, 4.0);
    assert_eq!(sprite.color, [0.5, 0.0, 0.5, 0.5]);
    assert_eq!(sprite.remaining, 0.5);
}

#[test]
fn particles_spin_and_play_their_flipbook() {
    for (frame_rate, frame) in [("None", 4), ("Some(20)", 2)] {
        let sprite = sprite_at_half_life(&format!(
            "angle: (10, 10), spin: (90, 90), picture: Image(columns: 4, rows: 2, frame_rate: {frame_rate})"
        ));

        assert_eq!(sprite.angle, 55.0);
        assert_eq!(sprite.frame, frame, "with a frame rate of {frame_rate}");
    }
}

#[test]
fn a_tint_multiplies_the_colour_and_a_scale_the_offset_speed_and_size() {
    let effect = effect(
        "rate: 0, bursts: [(count: 1)], offset: (1, 0, 0), gravity: (0, 0, 0),
         color_over_life: [(at: 0, color: (1, 0.5, 1, 1))]",
    );
    let mut styled = played(&effect, 64, 0);
    styled.set_tint([0.0, 0.5, 1.0, 0.25]);
    styled.set_scale(2.0);

    styled.step(1.0 / 64.0);

    let plain = first_sprite(&played(&effect, 64, 1));
    let styled = first_sprite(&styled);
    assert_eq!(styled.color, [0.0, 0.25, 1.0, 0.25]);
    assert_eq!(styled.size, plain.size * 2.0);
    assert_eq!(styled.position, plain.position.map(|along| along * 2.0));
    assert_eq!(styled.velocity, plain.velocity.map(|along| along * 2.0));
}
