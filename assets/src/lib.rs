//! Feelwright's sample assets: the mannequin, which is a skinned and animated glTF figure, and a few sounds.

/// The mannequin as a binary glTF file: one mesh, one skin and 32 clips.
///
/// The figure is 1.8 m tall and bound in an A-pose, in metres with Y up. It faces +Z with its left at +X and its soles
/// at y = 0. It is coloured by vertex colours on a white material.
///
/// | Clip          | Duration | Plays  | Motion                                                |
/// |---------------|----------|--------|-------------------------------------------------------|
/// | `Idle`        | 3.2 s    | Looped | Stands                                                |
/// | `Walk`        | 1.05 s   | Looped | 1.4 m/s along +Z                                      |
/// | `Run`         | 0.7 s    | Looped | 4.0 m/s along +Z                                      |
/// | `StrafeLeft`  | 0.85 s   | Looped | 1.4 m/s along +X                                      |
/// | `StrafeRight` | 0.85 s   | Looped | 1.4 m/s along -X                                      |
/// | `Backpedal`   | 0.85 s   | Looped | 1.4 m/s along -Z                                      |
/// | `Jump`        | 0.45 s   | Once   | `Idle` to `Fall`; the toes leave the ground at 0.26 s |
/// | `Fall`        | 1.2 s    | Looped | Hangs in the air                                      |
/// | `Land`        | 0.5 s    | Once   | `Fall` to `Idle`; the feet are down from 0.08 s       |
/// | `Attack`      | 0.8 s    | Once   | A right punch that strikes at 0.36 s                  |
/// | `Aim`         | 3.2 s    | Looped | Holds a pistol in both hands along +Z                 |
/// | `Hit`         | 0.5 s    | Once   | Flinches backwards from the waist up                  |
/// | `Roll`        | 1.1 s    | Once   | Rolls 2.4 m along +Z                                  |
/// | `Sprint`      | 0.55 s   | Looped | 7.0 m/s along +Z                                      |
/// | `RunLeft`     | 0.7 s    | Looped | 4.0 m/s along +X                                      |
/// | `RunRight`    | 0.7 s    | Looped | 4.0 m/s along -X                                      |
/// | `RunBack`     | 0.6 s    | Looped | 4.0 m/s along -Z                                      |
/// | `CrouchIdle`  | 2.4 s    | Looped | Crouches, under 1.2 m tall                            |
/// | `CrouchWalk`  | 0.8 s    | Looped | 1.5 m/s along +Z, under 1.2 m tall                    |
/// | `AirJump`     | 0.55 s   | Once   | A front flip, from `Fall` to `Fall`                   |
/// | `Dash`        | 0.4 s    | Looped | Lunges along +Z, just off the ground                  |
/// | `WallSlide`   | 0.6 s    | Looped | Drags its hands and feet on a wall at z = 0.31 m      |
/// | `WallJump`    | 0.5 s    | Once   | Kicks off a wall at z = -0.31 m, and ends in `Fall`   |
/// | `LedgeHang`   | 2 s      | Looped | Hangs from an edge at y = 1.9 m and z = 0.31 m        |
/// | `Mantle`      | 0.5 s    | Once   | `LedgeHang` to `Idle`                                 |
/// | `PoundWindUp` | 0.2 s    | Once   | `Fall` to `PoundDive`                                 |
/// | `PoundDive`   | 0.4 s    | Looped | Drops feet first, with the right fist drawn back      |
/// | `PoundLand`   | 0.6 s    | Once   | `PoundDive` to `Idle`; the fist strikes at 0.09 s     |
/// | `Jab`         | 0.45 s   | Once   | A left punch that strikes at 0.14 s                   |
/// | `Uppercut`    | 1 s      | Once   | Lunges 0.5 m along +Z; the right fist hits at 0.35 s  |
/// | `GetUpFront`  | 1.5 s    | Once   | From lying face down, head towards +Z, to `Idle`      |
/// | `GetUpBack`   | 1.6 s    | Once   | From lying on the back, head towards -Z, to `Idle`    |
///
/// The gaits play in place: the feet do not slide when the figure is moved at the listed velocity. Each gait lands the
/// left foot at phase 0 and the right at phase 0.5, so they blend in phase.
///
/// `Attack`, `Jab`, `Uppercut`, `Hit` and `Roll` begin and end on the first frame of `Idle`. Only `Roll` and `Uppercut`
/// have root motion: the joint `root` carries the travel, and the joint `hips` the rotation.
///
/// `GetUpFront` and `GetUpBack` start with the hips over the origin, and end standing there.
///
/// `Mantle` keeps its hands and its left foot still on the ledge when the figure is raised by 1.9 m over the first 65%
/// of the clip, and moved 0.45 m along +Z over the rest, each by smoothstep.
///
/// Regenerate the file with `cargo run -p feelwright-assets --example mannequin`.
pub static MANNEQUIN: &[u8] = include_bytes!("../mannequin.glb");

/// The sample sounds, each as the path at which the sample presets expect it and the bytes of a mono WAV file.
///
/// | File            | Duration | Is                                     |
/// |-----------------|----------|----------------------------------------|
/// | `whoosh.wav`    | 0.28 s   | A swing through the air                |
/// | `hit_light.wav` | 0.18 s   | A jab that lands                       |
/// | `hit_heavy.wav` | 0.45 s   | A finishing blow                       |
/// | `thud.wav`      | 0.35 s   | A body or a crate that meets the floor |
///
/// Regenerate the files with `cargo run -p feelwright-assets --example sounds`.
pub static SOUNDS: &[(&str, &[u8])] = &[
    ("assets/sounds/whoosh.wav", include_bytes!("../sounds/whoosh.wav")),
    ("assets/sounds/hit_light.wav", include_bytes!("../sounds/hit_light.wav")),
    ("assets/sounds/hit_heavy.wav", include_bytes!("../sounds/hit_heavy.wav")),
    ("assets/sounds/thud.wav", include_bytes!("../sounds/thud.wav")),
];
