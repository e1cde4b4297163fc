//! The mixer that tests listen to. It needs no device, and mixes only when it is asked to.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings};

const SAMPLE_RATE: u32 = 48_000;

pub type Mixer = AudioManager<BufferBackend>;

pub fn open() -> Option<Mixer> {
    Mixer::new(AudioManagerSettings::default()).ok()
}

pub struct BufferBackend(Option<Renderer>);

impl BufferBackend {
    /// The left channel of the next seconds of output.
    pub fn mix(&mut self, seconds: f32) -> Vec<f32> {
        let renderer = self.0.as_mut().expect("the mixer has started its backend");
        let mut stereo = vec![0.0; 2 * (seconds * SAMPLE_RATE as f32) as usize];
        renderer.on_start_processing();
        renderer.process(&mut stereo, 2);
        stereo.into_iter().step_by(2).collect()
    }
}

impl Backend for BufferBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _internal_buffer_size: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
