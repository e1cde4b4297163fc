//! What the keys of an emitter's gradient and of its other curves have in common, so that one editor serves all.

use eframe::egui::{Color32, Pos2, pos2};
use feelwright_params::Param;
use feelwright_runtime::particles::{ColorKey, Key};

/// A key of a curve over a particle's life. Its *age* runs from 0 at birth to 1 at death, and its *height* is what the
/// editor plots upwards: an opacity, or a factor on the size or the speed.
pub trait CurveKey: Param + Clone + PartialEq + 'static {
    /// The label of the field for a key's height.
    const HEIGHT_LABEL: &str;
    const MAX_HEIGHT: f32;

    /// The key's age and height, as X and Y.
    fn point(&self) -> Pos2;

    fn age_mut(&mut self) -> &mut f32;

    fn height_mut(&mut self) -> &mut f32;

    /// The key's colour without its opacity, if it has a colour.
    fn opaque_color(&self) -> Option<Color32>;

    fn color_mut(&mut self) -> Option<&mut [f32; 4]>;
}

/// The index of the opacity in a colour.
const ALPHA: usize = 3;

impl CurveKey for ColorKey {
    const HEIGHT_LABEL: &str = "Opacity";
    const MAX_HEIGHT: f32 = 1.0;

    fn point(&self) -> Pos2 {
        pos2(self.at, self.color.0[ALPHA])
    }

    fn age_mut(&mut self) -> &mut f32 {
        &mut self.at
    }

    fn height_mut(&mut self) -> &mut f32 {
        &mut self.color.0[ALPHA]
    }

    fn opaque_color(&self) -> Option<Color32> {
        let [red, green, blue, _] = self.color.0.map(|channel| (channel * 255.0) as u8);
        Some(Color32::from_rgb(red, green, blue))
    }

    fn color_mut(&mut self) -> Option<&mut [f32; 4]> {
        Some(&mut self.color.0)
    }
}

impl CurveKey for Key {
    const HEIGHT_LABEL: &str = "Times";
    const MAX_HEIGHT: f32 = 1000.0;

    fn point(&self) -> Pos2 {
        pos2(self.at, self.value)
    }

    fn age_mut(&mut self) -> &mut f32 {
        &mut self.at
    }

    fn height_mut(&mut self) -> &mut f32 {
        &mut self.value
    }

    fn opaque_color(&self) -> Option<Color32> {
        None
    }

    fn color_mut(&mut self) -> Option<&mut [f32; 4]> {
        None
    }
}

/// Keeps the numbers that are written to a preset short. Adding zero turns -0 into 0.
pub fn round_to_hundredths(value: f32) -> f32 {
    (value * 100.0).round() / 100.0 + 0.0
}
