//! Puts a figure on how well an engine ran a scene. Every engine's run is judged by the same code.

use feelwright_runtime::physics::Filter;
use scenes::glam::Vec3Swizzles;
use scenes::{Hit, Run, Scene, SceneName, terrain};

use crate::engine::{Feelwright, physics_pose, query_shape};

/// Two engines have the same hit if its distances are within this many metres.
const HIT_TOLERANCE: f32 = 0.005;

/// Describes the quality of a run. `ours` is Feelwright's run of the same scene, which hits are compared with.
pub fn describe(name: SceneName, scene: &Scene, run: &Run, ours: &Run) -> String {
    let gap = run.max_joint_gap * 1e3;
    match name {
        SceneName::Pyramid => {
            let top = scene.bodies.len() - 1;
            let millimetres = (run.poses[top].position - scene.bodies[top].pose.position) * 1e3;
            format!(
                "top drifts {:.0} mm, sinks {:.0} mm",
                millimetres.xz().length(),
                -millimetres.y
            )
        }
        SceneName::Pile => format!("mean penetration {:.2} mm", mean_penetration(scene, run) * 1e3),
        SceneName::Chains => format!("widest joint gap {gap:.0} mm"),
        SceneName::Ragdolls => {
            let degrees = run.max_limit_error.to_degrees();
            format!("widest joint gap {gap:.0} mm, worst limit error {degrees:.0}°")
        }
        SceneName::Terrain => {
            let centres = run.poses.iter().map(|pose| pose.position);

            // A body that has rolled off the side has not gone through.
            let over_mesh = centres.filter(|centre| (0.0..terrain::WIDTH as f32).contains(&centre.z));
            let lost = over_mesh.filter(|centre| centre.y < terrain::height(centre.x, centre.z));
            format!("{} bodies lost", lost.count())
        }
        SceneName::Queries => {
            let hits = run.hits.iter().flatten().count();
            let differing = run
                .hits
                .iter()
                .zip(&ours.hits)
                .filter(|(one, other)| !are_alike(one, other));
            format!("{hits} hits; {} answers differ from Feelwright's", differing.count())
        }
        SceneName::Walkers => format!("{} stuck, {} under the ground", run.stuck_walkers, run.sunken_walkers),
        SceneName::Churn => String::new(),
    }
}

fn are_alike(one: &Option<Hit>, other: &Option<Hit>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => (one.distance - other.distance).abs() < HIT_TOLERANCE,
        (None, None) => true,
        (Some(_), None) | (None, Some(_)) => false,
    }
}

/// The mean depth, in metres, of the pairs of bodies that overlap at the end of a run.
fn mean_penetration(scene: &Scene, run: &Run) -> f32 {
    let mut copy = Feelwright::new(scene);
    for (handle, pose) in copy.handles.iter().zip(&run.poses) {
        copy.world.set_pose(*handle, physics_pose(*pose));
    }

    // Each pair is found from its later body. The static bodies come first, and overlap each other by design.
    let mut depths = Vec::new();
    let filter = Filter::default();
    for ((body, handle), pose) in scene.bodies.iter().zip(&copy.handles).zip(&run.poses) {
        if !body.is_static {
            let shape = query_shape(body.shape);
            let overlaps = copy.world.overlaps(&shape, physics_pose(*pose), &filter);
            depths.extend(overlaps.filter(|hit| hit.body < *handle).map(|hit| -hit.distance));
        }
    }
    depths.iter().sum::<f32>() / depths.len() as f32
}
