//! Runs one physics scene on Rapier or Box3D, and prints the measurements for the main benchmark to read.

mod box3d;
mod rapier;
mod rapier_walkers;

use std::error::Error;

use scenes::{Run, SceneName};

use crate::box3d::Box3d;
use crate::rapier::Rapier;
use crate::rapier_walkers::RapierWalkers;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [engine, label] = &arguments[..] else {
        return Err("give an engine and a scene".into());
    };
    let name = SceneName::from_label(label).ok_or("there is no such scene")?;
    let scene = &name.scene();

    let run = match (engine.as_str(), name) {
        ("rapier", SceneName::Queries) => Run::measure_queries(&mut Rapier::new(scene), scene),
        ("rapier", SceneName::Walkers) => Run::measure_walkers(&mut RapierWalkers::new(scene), scene),
        ("rapier", SceneName::Churn) => Run::measure_churn(&mut Rapier::new(scene)),
        ("rapier", _) => Run::measure(&mut Rapier::new(scene), scene),
        ("box3d", SceneName::Queries | SceneName::Walkers | SceneName::Churn) => {
            return Err("only rapier runs that scene".into());
        }
        ("box3d", _) => Run::measure(&mut Box3d::new(scene)?, scene),
        _ => return Err("the engines are rapier and box3d".into()),
    };
    print!("{}", serde_json::to_string(&run)?);
    Ok(())
}
