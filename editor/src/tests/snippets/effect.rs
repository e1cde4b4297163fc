use feelwright_runtime::{Loader, params::Disk, particles::Effect};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let preset: Effect = Loader::new(Disk).load("export/fire.ron")?;
    println!("{preset:#?}");
    Ok(())
}
