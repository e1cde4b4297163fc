//! Hot reload in a running game.
#![cfg(feature = "watch")]

use std::time::Duration;

use feelwright_runtime::{HotReload, Problems, World};

/// Steps until something has been loaded.
fn next(reload: &HotReload, world: &mut World) -> Result<(), Problems> {
    for _ in 0..3000 {
        if reload.update(world)? {
            return Ok(());
        }
        world.step();
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("nothing was loaded");
}

#[test]
fn a_running_emitter_takes_a_saved_speed_and_keeps_it_when_the_file_is_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let save = |file: &str, text: &str| std::fs::write(folder.path().join(file), text).unwrap();
    let jet = |speed: f32| {
        format!("Emitter(\n version: 1, rate: 60.0, gravity: (0, 0, 0), drag: 0,\n speed: ({speed}, {speed}),\n)")
    };
    let fastest = |world: &mut World| {
        (0..2).for_each(|_| world.step());
        world
            .sprites()
            .map(|it| glam::Vec3::from(it.velocity).length().round())
            .fold(0.0, f32::max)
    };
    save("jet.ron", &jet(2.0));
    save(
        "scene.ron",
        r#"Scene(version: 1, effects: {"jet": (emitters: {"jet": (from: "JET.ron")})})"#,
    );
    let (settings, reload) = HotReload::load(folder.path().join("scene.ron")).unwrap();
    let mut world = World::new(&settings);
    assert_eq!(fastest(&mut world), 2.0);
    save("jet.ron", &jet(5.0));
    next(&reload, &mut world).unwrap();
    assert!(fastest(&mut world) == 5.0 && world.tick() > 4);
    save("jet.ron", &jet(9.0)[..70]);
    let problem = next(&reload, &mut world).unwrap_err().to_string();
    assert!(problem.to_lowercase().contains("jet.ron:3:"), "{problem}");
    assert_eq!(fastest(&mut world), 5.0);

    save(
        "scene.ron",
        r#"Scene(version: 1, effects: {"jet": (emitters: {"jet": (from: "new/jet.ron")})})"#,
    );
    assert!(
        next(&reload, &mut world)
            .unwrap_err()
            .to_string()
            .contains("no such file")
    );
    std::fs::create_dir(folder.path().join("new")).unwrap();
    save("new/jet.ron", &jet(12.0));
    next(&reload, &mut world).unwrap();
    assert_eq!(fastest(&mut world), 12.0);
}
