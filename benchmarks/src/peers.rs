//! Compares the speed and the accuracy of Feelwright, Rapier and Box3D.

use std::path::{Path, PathBuf};
use std::process::Command;

use scenes::{Run, Scene, SceneName};

use crate::engine::Feelwright;
use crate::physics::REPEATS;
use crate::walkers::{self, BARE_CHARACTER, FeelwrightWalkers};
use crate::{Result, cargo, quality};

pub fn run() -> Result {
    let program = build_peers()?;
    for name in SceneName::ALL {
        compare(name, &program)?;
    }
    Ok(())
}

fn compare(name: SceneName, program: &Path) -> Result {
    let scene = &name.scene();
    let label = name.label();
    let peers: &[&str] = match name {
        SceneName::Queries | SceneName::Walkers | SceneName::Churn => &["rapier"],
        SceneName::Pyramid | SceneName::Pile | SceneName::Chains | SceneName::Ragdolls | SceneName::Terrain => {
            &["rapier", "box3d"]
        }
    };

    // The engines take turns, so that a slow spell of the machine falls on them all.
    let mut ours = Run::default();
    let mut theirs = vec![Run::default(); peers.len()];
    for _ in 0..REPEATS {
        ours.keep_fastest(measure_ours(name, scene)?);
        for (peer, run) in peers.iter().zip(&mut theirs) {
            let output = Command::new(program).args([peer, label.as_str()]).output()?;
            run.keep_fastest(serde_json::from_slice(&output.stdout)?);
        }
    }

    for (engine, run) in [(&"feelwright", &ours)].into_iter().chain(peers.iter().zip(&theirs)) {
        let quality = quality::describe(name, scene, run, &ours);
        println!(
            "  {label:9}{engine:11}{:7.3} ms a step  {quality}",
            run.mean_milliseconds()
        );
    }
    let faster_peer = theirs.iter().map(Run::mean_milliseconds).fold(f64::MAX, f64::min);
    println!(
        "  {label:9}{:.2} of the faster peer",
        ours.mean_milliseconds() / faster_peer
    );
    Ok(())
}

fn measure_ours(name: SceneName, scene: &Scene) -> Result<Run> {
    Ok(match name {
        SceneName::Queries => Run::measure_queries(&mut Feelwright::new(scene), scene),
        SceneName::Churn => Run::measure_churn(&mut Feelwright::new(scene)),
        SceneName::Walkers => {
            let settings = walkers::settings(scene, BARE_CHARACTER)?;
            Run::measure_walkers(&mut FeelwrightWalkers::new(&settings), scene)
        }
        SceneName::Pyramid | SceneName::Pile | SceneName::Chains | SceneName::Ragdolls | SceneName::Terrain => {
            Feelwright::measure(scene)
        }
    })
}

/// Builds the peers, and returns the path of their program. It is a program of its own, because only the peers are
/// built for this very processor.
fn build_peers() -> std::io::Result<PathBuf> {
    let target_folder = std::env::current_exe()?.with_file_name("native");
    let status = cargo()
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["build", "--quiet", "--package", "peers", "--profile", "peers"])
        .arg("--target-dir")
        .arg(&target_folder)
        .env("RUSTFLAGS", "-C target-cpu=native")
        .env("CFLAGS", "-O3 -DNDEBUG -march=native")
        .status()?;
    if !status.success() {
        return Err(std::io::Error::other("the peers could not be built"));
    }
    Ok(target_folder.join("peers").join("peers"))
}
