//! Runs one physics scene on Rapier or Box3D, and prints the run.

mod box3d;
mod rapier;

use std::error::Error;

use scenes::{Run, Scene};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [engine, scene] = &arguments[..] else {
        return Err("give an engine and a scene".into());
    };
    let scene = Scene::named(scene).ok_or("there is no such scene")?;
    match engine.as_str() {
        "rapier" => print!("{}", Run::of(&mut rapier::Rapier::new(&scene), &scene)),
        "box3d" => print!("{}", Run::of(&mut box3d::Box3d::new(&scene)?, &scene)),
        _ => return Err("the engines are rapier and box3d".into()),
    }
    Ok(())
}
