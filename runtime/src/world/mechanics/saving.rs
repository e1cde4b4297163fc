//! The mechanics' states in a snapshot's bytes, and in a save game.

use feelwright_math::{DecodeError, Decoder, Encoder, Persist, layout};
use feelwright_params::{Finding, Named, ParamPath, read_unchecked};

use super::{DebugLine, MechanicOutput, Mechanics, RunningMechanic};
use crate::build::Settings;
use crate::replay::SavedMechanic;
use crate::world::bytes::{decode_value, encode_value};

impl Persist for Mechanics {
    const LAYOUT: u64 = layout("Mechanics", &[DebugLine::LAYOUT]);

    fn encode(&self, encoder: &mut Encoder) {
        self.names().encode(encoder);
        for mechanic in &self.0 {
            // The name and the runner follow from the settings.
            let RunningMechanic {
                name: _,
                runner: _,
                state,
                output: MechanicOutput { readings, lines },
            } = mechanic;
            encode_value(state, encoder);
            lines.encode(encoder);
            readings.len().encode(encoder);
            for (metric, reading) in readings {
                encoder.text(metric);
                reading.encode(encoder);
            }
        }
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        let settings: &Settings = decoder.context.downcast_ref().ok_or(DecodeError::Malformed)?;
        let mut mechanics = Self::default();
        mechanics.apply_settings(settings.scene());
        if decoder.read::<Vec<String>>()? != mechanics.names() {
            return Err(DecodeError::OtherLayout("it had registered other mechanics".to_owned()));
        }

        for mechanic in &mut mechanics.0 {
            mechanic.state = decode_value(&mechanic.runner.state_kind(), decoder)?;
            mechanic.output.lines = decoder.read()?;
            for _ in 0..decoder.length()? {
                let name: String = decoder.read()?;
                let reading = decoder.read()?;
                if let Some(metric) = mechanic.runner.metrics().iter().find(|metric| metric.name == name) {
                    mechanic.output.readings.push((metric.name, reading));
                }
            }
        }
        Ok(mechanics)
    }
}

impl Mechanics {
    fn names(&self) -> Vec<String> {
        self.0.iter().map(|mechanic| mechanic.name.to_string()).collect()
    }

    pub(in crate::world) fn save(&self) -> Named<SavedMechanic> {
        let mut saved = Named::default();
        for RunningMechanic {
            name, runner, state, ..
        } in &self.0
        {
            let mechanic = SavedMechanic {
                kind: runner.type_name().to_owned(),
                state: runner.state_text(state),
            };
            saved.insert(&**name, mechanic);
        }
        saved
    }

    /// Gives new mechanics their saved states. A field that a state has gained keeps its default.
    pub(in crate::world) fn load(&mut self, saved: &Named<SavedMechanic>, misfits: &mut Vec<Finding>) {
        for (name, SavedMechanic { kind, state }) in saved.iter() {
            let is_same = |running: &&mut RunningMechanic| *running.name == *name && running.runner.type_name() == kind;
            let messages = match self.0.iter_mut().find(is_same) {
                Some(mechanic) => read_unchecked(&mechanic.runner.state_kind(), state, &mut mechanic.state),
                None => vec![format!("no `{kind}` of that name runs here, so its state is left out")],
            };

            let at_mechanic = |message| Finding::new(ParamPath::new(["mechanics", name]), message);
            misfits.extend(messages.into_iter().map(at_mechanic));
        }
    }
}
