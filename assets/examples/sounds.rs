//! Synthesises the sample sounds and writes them to `assets/sounds`.
//!
//! A whoosh is noise through a band-pass filter whose pitch rises and falls. An impact is a sine wave that drops in
//! pitch, under a burst of filtered noise. The pitches and the times are art.
//!
//! All transcendental functions come from `libm`, so every platform writes the same bytes. A test compares those bytes
//! with the committed files.

use std::f32::consts::{PI, TAU};
use std::io::Cursor;
use std::path::Path;

use hound::{SampleFormat, WavSpec, WavWriter};
use libm::{expf, sinf, tanf, tanhf};

const SAMPLE_RATE: u32 = 44_100;
const SAMPLE_SECONDS: f32 = 1.0 / SAMPLE_RATE as f32;

/// The loudest sample of each sound, which leaves room for two to overlap without much clipping.
const PEAK: f32 = 0.7;

// Each sound fades in and out over these times in seconds, so that neither end clicks.
const FADE_IN: f32 = 0.001;
const FADE_OUT: f32 = 0.03;

fn main() -> hound::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("sounds");
    for (name, samples) in sounds() {
        let path = folder.join(name);
        std::fs::write(&path, encode(&samples)?)?;
        println!("{}: {} samples", path.display(), samples.len());
    }
    Ok(())
}

/// Each sound's file name and samples.
fn sounds() -> [(&'static str, Vec<f32>); 4] {
    let light_hit = Impact {
        seconds: 0.18,
        start_pitch: 320.0,
        end_pitch: 130.0,
        tone_decay: 0.035,
        noise_pitch: 2200.0,
        noise_decay: 0.018,
        noise_level: 2.0,
        drive: 1.5,
    };
    let heavy_hit = Impact {
        seconds: 0.45,
        start_pitch: 210.0,
        end_pitch: 55.0,
        tone_decay: 0.09,
        noise_pitch: 1100.0,
        noise_decay: 0.05,
        noise_level: 3.0,
        drive: 3.0,
    };
    let thud = Impact {
        seconds: 0.35,
        start_pitch: 120.0,
        end_pitch: 60.0,
        tone_decay: 0.07,
        noise_pitch: 260.0,
        noise_decay: 0.05,
        noise_level: 4.0,
        drive: 1.0,
    };
    [
        ("whoosh.wav", whoosh(0.28)),
        ("hit_light.wav", light_hit.samples()),
        ("hit_heavy.wav", heavy_hit.samples()),
        ("thud.wav", thud.samples()),
    ]
}

fn whoosh(seconds: f32) -> Vec<f32> {
    let mut noise = FilteredNoise::default();
    render(seconds, |time| {
        // The swing is fastest early on, which makes it both highest and loudest there.
        let speed = sinf(PI * (time / seconds).sqrt());
        let swell = speed * speed * speed;
        noise.next_sample(350.0 + 1500.0 * swell, 2.5) * swell
    })
}

/// A blow. Pitches are in hertz, and each decay is the seconds in which a level falls to 1/e.
struct Impact {
    seconds: f32,
    start_pitch: f32,
    end_pitch: f32,
    tone_decay: f32,
    noise_pitch: f32,
    noise_decay: f32,
    noise_level: f32,
    /// The gain before a soft clipper. More makes the sound denser and harsher.
    drive: f32,
}

impl Impact {
    fn samples(&self) -> Vec<f32> {
        let mut noise = FilteredNoise::default();
        let mut phase = 0.0;
        render(self.seconds, |time| {
            // The pitch settles twice as fast as the tone dies away.
            let envelope = expf(-time / self.tone_decay);
            let pitch = self.end_pitch + (self.start_pitch - self.end_pitch) * envelope * envelope;
            phase += TAU * pitch * SAMPLE_SECONDS;
            let tone = sinf(phase) * envelope;

            let burst = noise.next_sample(self.noise_pitch, 0.8) * self.noise_level * expf(-time / self.noise_decay);
            tanhf((tone + burst) * self.drive)
        })
    }
}

/// White noise through the band-pass output of a trapezoidal state-variable filter.
#[derive(Default)]
struct FilteredNoise {
    seed: u32,
    band_state: f32,
    low_state: f32,
}

impl FilteredNoise {
    /// `centre` is in hertz. A higher `quality` gives a narrower band.
    fn next_sample(&mut self, centre: f32, quality: f32) -> f32 {
        // A linear congruential generator, read as a signed number from -1 to 1.
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let white = self.seed.cast_signed() as f32 / i32::MAX as f32;

        let gain = tanf(PI * centre * SAMPLE_SECONDS);
        let band = (self.band_state + gain * (white - self.low_state)) / (1.0 + gain * (gain + 1.0 / quality));
        self.band_state = 2.0 * band - self.band_state;
        self.low_state += 2.0 * gain * band;
        band
    }
}

/// Samples a signal from time 0, fades its ends, and scales it to the peak level.
fn render(seconds: f32, mut signal: impl FnMut(f32) -> f32) -> Vec<f32> {
    let mut samples = Vec::new();
    for index in 0..(seconds * SAMPLE_RATE as f32) as u32 {
        let time = index as f32 * SAMPLE_SECONDS;
        let fade = (time / FADE_IN).min((seconds - time) / FADE_OUT).min(1.0);
        samples.push(signal(time) * fade);
    }

    let loudest = samples.iter().map(|sample| sample.abs()).fold(0.0, f32::max);
    samples.iter().map(|sample| sample * PEAK / loudest).collect()
}

/// A mono WAV file of 16-bit samples.
fn encode(samples: &[f32]) -> hound::Result<Vec<u8>> {
    let spec = WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, spec)?;
    for sample in samples {
        writer.write_sample((sample * f32::from(i16::MAX)).round() as i16)?;
    }
    writer.finalize()?;
    Ok(file.into_inner())
}

#[test]
fn the_committed_files_are_what_this_program_writes() {
    assert_eq!(sounds().len(), feelwright_assets::SOUNDS.len());
    for ((name, samples), (path, bytes)) in sounds().into_iter().zip(feelwright_assets::SOUNDS) {
        assert_eq!(*path, format!("assets/sounds/{name}"));
        assert!(encode(&samples).unwrap() == *bytes, "{name} is out of date");
    }
}
