//! Times a game's loop on ozz-animation-rs, and prints the run: `ozz Baked|Reduced AtTicks|AtFrames`.

mod archive;
mod crowd;
mod root_motion;

use clips::{Clip, Run};

use self::crowd::{Assets, OzzCrowd};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [key_times, sampling] = &arguments[..] else {
        return Err("give the clips' key times, and when to sample them".into());
    };

    let assets = Assets::new(Clip::pair(key_times.parse()?))?;
    let run = Run::measure(&mut OzzCrowd::new(&assets, sampling.parse()?));
    print!("{run}");
    Ok(())
}
