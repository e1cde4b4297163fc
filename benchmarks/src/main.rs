//! Times Feelwright beside its peers. With names, it runs only those parts.

mod animation;
mod editor;
mod engine;
mod gpu;
mod particles;
mod physics;
mod samples;
mod timing;

use std::error::Error;

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

type Part = (&'static str, fn() -> Outcome);

const PARTS: &[Part] = &[
    ("peers", physics::peers),
    ("phases", physics::phases),
    ("threads", physics::threads),
    ("scaling", physics::scaling),
    ("sleep", physics::sleep),
    ("snapshot", physics::snapshot),
    ("animation", animation::characters),
    ("particles", particles::million),
    ("take", samples::take),
    ("loading", samples::loading),
    ("gpu", gpu::all),
    ("editor", editor::frames),
];

fn main() -> Outcome {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names: Vec<_> = PARTS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|it| !names.contains(&it.as_str())) {
        return Err(format!("there is no `{unknown}`; the parts are {}", names.join(", ")).into());
    }
    for (name, part) in PARTS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        println!("\n{name}");
        timing::on_threads(1, part)?;
    }
    Ok(())
}
