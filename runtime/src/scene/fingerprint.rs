//! Telling whether two scenes would run the same.

use feelwright_math::hash;
use feelwright_params::{Declared, Param, Role, Value};

use super::Scene;

/// The fields of a scene that only measure a run or look on at it.
const UNSIMULATED_FIELDS: [&str; 4] = ["takes", "targets", "camera", "budget"];

impl Scene {
    /// The scene's values that affect a run. All others are reset to their defaults.
    #[doc(hidden)]
    pub fn simulated_values(&self) -> Value {
        let record = Self::record();
        let mut values = self.without_takes().to_value();

        for field in &record.fields {
            if UNSIMULATED_FIELDS.contains(&field.name)
                && let Some(value) = values.get_mut(&[field.name.to_owned()])
            {
                value.clone_from(&field.default);
            }
        }

        // Fields that only arrange the editor can be at any depth.
        record.walk(&mut values, &mut |_, field, value| {
            if field.role == Role::Layout {
                value.clone_from(&field.default);
            }
        });
        values
    }

    /// A hash of the simulated values, as a take stores it.
    pub(crate) fn fingerprint(&self) -> String {
        let mut values = self.simulated_values();

        // A file counts by its name alone, so that a project can be moved or exported.
        Self::record().walk(&mut values, &mut |_, _, value| {
            if let Value::File(file) = value {
                *file = file.file_name().unwrap_or_default().into();
            }
        });

        let text = Self::kind().written(&values);
        format!("{:016x}", hash(text.as_str()))
    }
}
