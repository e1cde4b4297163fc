//! Checks the pairs of materials that have values of their own.

use std::collections::BTreeMap;

use feelwright_params::{Finding, ParamPath};

use super::is_full;
use super::validate::check_optional;
use crate::scene::Scene;

/// Checks that each pair names two of the scene's materials, and that no earlier pair names the same two.
pub(super) fn check_material_pairs(scene: &Scene) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut names_by_materials = BTreeMap::new();

    for (name, pair) in scene.material_pairs.iter() {
        if is_full(&findings) {
            break;
        }

        let earlier_count = findings.len();
        let path = ParamPath::new(["material_pairs", name]);
        for (field, material) in [("first", &pair.first), ("second", &pair.second)] {
            if material.is_empty() {
                findings.push(Finding::new(path.child(field), "no material is chosen; pick one"));
            } else if let Err(message) = check_optional("material", material, &scene.materials) {
                findings.push(Finding::new(path.child(field), message));
            }
        }
        if findings.len() > earlier_count {
            continue;
        }

        let mut materials = [&pair.first, &pair.second];
        materials.sort_unstable();
        let first_name = *names_by_materials.entry(materials).or_insert(name);
        if first_name != name {
            let message = format!(
                "`{}` and `{}` already have the pair `{first_name}`; keep one of the two",
                pair.first, pair.second
            );
            findings.push(Finding::new(path, message));
        }
    }
    findings
}
