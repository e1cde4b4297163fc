//! Runs one physics scene on Rapier or Box3D, and prints the measurements for the main benchmark to read.

mod box3d;
mod rapier;

use std::error::Error;

use scenes::{Run, Scene};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [engine_name, scene_name] = &arguments[..] else {
        return Err("give an engine and a scene".into());
    };
    let scene = Scene::named(scene_name).ok_or("there is no such scene")?;

    let run = match engine_name.as_str() {
        "rapier" => Run::measure(&mut rapier::Rapier::new(&scene), &scene),
        "box3d" => Run::measure(&mut box3d::Box3d::new(&scene)?, &scene),
        _ => return Err("the engines are rapier and box3d".into()),
    };
    print!("{run}");
    Ok(())
}
