//! Building a scene under one of its variants.

use feelwright_params::{Declared, Finding, Param, ParamPath, unknown_name};

use super::overrides::first_message;
use super::settings::Settings;
use crate::scene::Scene;

impl Settings {
    /// These settings with the values of one of the scene's variants. The result has the scene's takes and targets.
    ///
    /// A variant may name only files that the scene itself uses. The error has the path in the scene of what is wrong.
    pub fn variant(&self, name: &str) -> Result<Self, Finding> {
        let authored = self.scene();
        let list = ParamPath::new(["variants"]);
        let Some(variant) = authored.variants.get(name) else {
            let message = unknown_name("variant", name, authored.variants.names());
            return Err(Finding::new(list, message));
        };

        let mut values = authored.without_takes().to_value();
        for (path, text) in variant.values.iter() {
            let assigned = path
                .parse()
                .and_then(|path| self.assign(Scene::record(), &mut values, &path, text));
            assigned.map_err(|cause| {
                let message = format!("the variant `{name}` cannot set `{path}`: {cause}");
                Finding::new(list.join([name, "values", path]), message)
            })?;
        }

        let mut scene = Scene::from_value(&values).expect("an assignment keeps each value's kind");
        scene.copy_takes_from(authored);
        Self::build(&scene, &mut self.loader()).map_err(|findings| {
            let cause = first_message(findings);
            Finding::new(list.child(name), format!("the variant `{name}` cannot run: {cause}"))
        })
    }
}
