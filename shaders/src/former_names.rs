//! Other names for public types, which programs written against the first release use.
//!
//! Each is exported from the same module as the type that it stands for.

pub use crate::view::PosePreview as Study;
#[cfg(feature = "wgpu-30")]
pub use crate::wgpu_30::RenderStats as Work;

#[cfg(test)]
mod tests {
    #[test]
    fn study_is_pose_preview() {
        let preview: crate::PosePreview = crate::Study::default();

        assert_eq!(preview, crate::PosePreview::default());
    }

    #[cfg(feature = "wgpu-30")]
    #[test]
    fn work_is_render_stats() {
        let stats: crate::wgpu_30::RenderStats = crate::wgpu_30::Work::default();

        assert_eq!(stats, crate::wgpu_30::RenderStats::default());
    }
}
