//! Decoding WAV and Ogg Vorbis files.

use std::error::Error;
use std::io::Cursor;

use feelwright_runtime::Settings;
use hound::{SampleFormat, WavReader};
use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use lewton::inside_ogg::OggStreamReader;
use lewton::samples::InterleavedSamples;

use super::paths;

/// The most samples that a file may hold, counting every channel. They take up to 64 MiB once they are decoded.
const MAX_SAMPLES: usize = 1 << 23;

/// The highest sample rate in use, in hertz. The mixer's work grows with the rate.
const MAX_SAMPLE_RATE: u32 = 384_000;

/// A file's samples from -1 to 1, with the channels interleaved.
struct Samples {
    values: Vec<f32>,
    channels: usize,
    sample_rate: u32,
}

/// Decodes one of a scene's sounds. It is `None` if the file was not read, which the settings warn of themselves.
pub fn decode(settings: &Settings, name: &str) -> Option<Result<StaticSoundData, String>> {
    let file = paths::file_name(&settings.scene().sounds.get(name)?.file.0);
    let decoded = decode_bytes(settings.sound_bytes(name)?);
    Some(decoded.map_err(|cause| format!("{file} cannot be decoded ({cause}), so `{name}` is silent")))
}

fn decode_bytes(bytes: &[u8]) -> Result<StaticSoundData, Box<dyn Error>> {
    let samples = if bytes.starts_with(b"OggS") {
        read_vorbis(bytes)?
    } else {
        read_wav(bytes)?
    };

    if samples.values.len() > MAX_SAMPLES {
        return Err(format!("it has more than {MAX_SAMPLES} samples").into());
    }
    if samples.values.is_empty() {
        return Err("it has no samples".into());
    }
    if !samples.values.iter().all(|value| value.is_finite()) {
        return Err("it has a sample that is not a finite number".into());
    }
    if !(1..=MAX_SAMPLE_RATE).contains(&samples.sample_rate) {
        return Err(format!("its sample rate is {} Hz", samples.sample_rate).into());
    }

    let frames = match samples.channels {
        1 => samples.values.into_iter().map(Frame::from_mono).collect(),
        2 => {
            let (pairs, _) = samples.values.as_chunks();
            pairs.iter().map(|&[left, right]| Frame::new(left, right)).collect()
        }
        channels => return Err(format!("it has {channels} channels, and must be mono or stereo").into()),
    };
    Ok(StaticSoundData {
        sample_rate: samples.sample_rate,
        frames,
        settings: StaticSoundSettings::default(),
        slice: None,
    })
}

/// Stops reading once the file is known to be too long.
fn read_wav(bytes: &[u8]) -> hound::Result<Samples> {
    let reader = WavReader::new(bytes)?;
    let spec = reader.spec();
    let values: hound::Result<_> = match spec.sample_format {
        SampleFormat::Float => reader.into_samples().take(MAX_SAMPLES + 1).collect(),
        SampleFormat::Int => {
            let full_scale = 2.0_f32.powi(i32::from(spec.bits_per_sample) - 1);
            let integers = reader.into_samples::<i32>().take(MAX_SAMPLES + 1);
            integers.map(|integer| Ok(integer? as f32 / full_scale)).collect()
        }
    };
    Ok(Samples {
        values: values?,
        channels: spec.channels.into(),
        sample_rate: spec.sample_rate,
    })
}

/// Stops reading once the file is known to be too long.
fn read_vorbis(bytes: &[u8]) -> Result<Samples, Box<dyn Error>> {
    let mut reader =
        OggStreamReader::new(Cursor::new(bytes)).map_err(|error| format!("it holds no Vorbis stream: {error}"))?;
    let mut values = Vec::new();
    while values.len() <= MAX_SAMPLES
        && let Some(packet) = reader.read_dec_packet_generic::<InterleavedSamples<f32>>()?
    {
        values.extend(packet.samples);
    }
    Ok(Samples {
        values,
        channels: reader.ident_hdr.audio_channels.into(),
        sample_rate: reader.ident_hdr.audio_sample_rate,
    })
}

#[cfg(test)]
mod tests {
    use hound::{WavSpec, WavWriter};

    use super::*;

    /// A quarter of a second of 440 Hz at an amplitude of 0.5, in mono at 22,050 Hz.
    const TONE: &[u8] = include_bytes!("tone.ogg");

    fn wav<S: hound::Sample + Copy>(channels: u16, bits: u16, sample_format: SampleFormat, samples: &[S]) -> Vec<u8> {
        let spec = WavSpec {
            channels,
            sample_rate: 8000,
            bits_per_sample: bits,
            sample_format,
        };
        let mut file = Cursor::new(Vec::new());
        let mut writer = WavWriter::new(&mut file, spec).unwrap();
        for sample in samples {
            writer.write_sample(*sample).unwrap();
        }
        writer.finalize().unwrap();
        file.into_inner()
    }

    #[test]
    fn every_depth_of_wav_has_the_same_full_scale() {
        let mut files = vec![wav(2, 32, SampleFormat::Float, &[0.5_f32, -0.25])];
        for bits in [8, 16, 24, 32] {
            let half: i32 = 1 << (bits - 2);
            files.push(wav(2, bits, SampleFormat::Int, &[half, -half / 2]));
        }

        for file in files {
            assert_eq!(*decode_bytes(&file).unwrap().frames, [Frame::new(0.5, -0.25)]);
        }
    }

    #[test]
    fn an_ogg_file_gives_the_tone_that_it_was_made_from() {
        let sound = decode_bytes(TONE).unwrap();

        assert_eq!(sound.sample_rate, 22_050);
        for index in 1000..4000 {
            let expected = 0.5 * (std::f32::consts::TAU * 440.0 * index as f32 / 22_050.0).sin();
            let sample = sound.frames[index].left;
            assert!((sample - expected).abs() < 0.06, "sample {index} is {sample}");
        }
    }

    #[test]
    fn a_file_that_cannot_be_played_is_refused_with_its_cause() {
        let mut no_rate = wav(1, 16, SampleFormat::Int, &[0_i16]);
        no_rate[24..32].fill(0);
        let cases = [
            (wav::<i16>(1, 16, SampleFormat::Int, &[]), "no samples"),
            (wav(3, 16, SampleFormat::Int, &[0_i16; 3]), "3 channels"),
            (wav(1, 32, SampleFormat::Float, &[f32::NAN]), "not a finite number"),
            (no_rate, "0 Hz"),
            (TONE[..40].to_vec(), "no Vorbis stream"),
        ];

        for (file, cause) in cases {
            let message = decode_bytes(&file).unwrap_err().to_string();
            assert!(message.contains(cause), "{cause:?} is not in {message:?}");
        }
    }

    #[test]
    fn a_wav_file_that_is_cut_short_anywhere_is_refused() {
        let file = wav(1, 16, SampleFormat::Int, &[7_i16; 20]);

        for length in 0..file.len() {
            assert!(decode_bytes(&file[..length]).is_err(), "{length} bytes were accepted");
        }
    }
}
