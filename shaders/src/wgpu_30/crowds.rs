//! Crowds. Their clips stay on the GPU, where a compute shader poses each figure, so a picture sends only times.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use feelwright_runtime::{Frame, Settings, Throng};
use glam::Affine3A;
use wgpu::BufferUsages;

use super::buffer::{Growing, Uploads, rows};
use super::characters::WORKGROUP;
use super::models::{Uploaded, Wearer};
use super::palette::{self, Row};
use super::pipelines::{Layouts, bind};
use crate::View;

/// A clip is kept as this many poses a second, and no more than so many in all.
const POSES_A_SECOND: f32 = 60.0;
const MOST_POSES: f32 = 2048.0;

/// It mirrors the struct in `crowd.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Extra {
    placement: [[f32; 4]; 3],
    first_bone: u32,
    intervals: u32,
    bones: u32,
    /// How many figures its crowd has.
    among: u32,
}

struct Crowd {
    uploaded: Uploaded,
    /// These three change only with the settings.
    poses: Growing,
    extras: Growing,
    wearers: Growing,
    times: Growing,
    palette: Growing,
    /// The shared bindings, with its own palette.
    bindings: Option<wgpu::BindGroup>,
}

#[derive(Default)]
pub struct Crowds {
    all: Vec<Crowd>,
    /// What they were made from.
    settings: Option<Settings>,
    times: Vec<f32>,
    pub warnings: Vec<String>,
}

impl Crowd {
    fn new(uploads: &Uploads, layouts: &Layouts, throng: &Throng) -> Self {
        let [poses, extras, wearers, times, palette] =
            [(); 5].map(|()| Growing::new(uploads.device, "Crowd", BufferUsages::STORAGE | BufferUsages::VERTEX));
        Self {
            uploaded: Uploaded::new(uploads, layouts, &throng.model),
            poses,
            extras,
            wearers,
            times,
            palette,
            bindings: None,
        }
    }

    fn fill(&mut self, uploads: &mut Uploads, throng: &Throng) {
        let (skin, skeleton) = (throng.model.skin(), throng.model.rig().skeleton());
        let (mut poses, mut joints, mut reels, bones) =
            (Vec::new(), Vec::new(), Vec::new(), skin.joints().len().max(1));
        for reel in &throng.reels {
            let [start, end] = reel.span();
            let intervals = ((end - start) * POSES_A_SECOND).round().clamp(1.0, MOST_POSES) as u32;
            reels.push(((poses.len() / 3) as u32, intervals));
            for pose in 0..=intervals {
                reel.pose(skeleton, start + (end - start) * pose as f32 / intervals as f32)
                    .matrices(skeleton, &mut joints);
                palette::matrices(skin, &joints, Affine3A::IDENTITY, &mut poses);
            }
        }
        let most = uploads.device.limits().max_compute_workgroups_per_dimension as usize * WORKGROUP as usize;
        let among = self
            .palette
            .fit::<[Row; 3]>(uploads.device, most.min(throng.extras.len() * bones))
            / bones;
        let extras = throng.extras[..among].iter().map(|it| {
            let ((first_bone, intervals), placement) =
                (reels[it.reel], rows(Affine3A::from_cols_array_2d(&it.placement)));
            Extra {
                placement,
                first_bone,
                intervals,
                bones: bones as u32,
                among: among as u32,
            }
        });
        self.poses.write(uploads, &poses);
        self.extras.write(uploads, &extras.collect::<Vec<_>>());
        self.wearers.write(
            uploads,
            &(0..among)
                .map(|place| Wearer::new(place * bones * 3, false))
                .collect::<Vec<_>>(),
        );
    }
}

impl Crowds {
    /// `shared` makes the shared bindings around a palette.
    pub fn prepare(
        &mut self,
        uploads: &mut Uploads,
        layouts: &Layouts,
        (frame, view): (&Frame, &View),
        shared: impl Fn(&wgpu::Buffer) -> wgpu::BindGroup,
    ) {
        let settings = frame.settings();
        if !self
            .settings
            .replace(settings.clone())
            .is_some_and(|old| std::ptr::eq(old.scene(), settings.scene()))
        {
            let mut old = std::mem::take(&mut self.all);
            self.warnings.clear();
            for (name, throng) in settings.crowds() {
                let kept = old
                    .iter()
                    .position(|it| Arc::ptr_eq(&it.uploaded.model, &throng.model))
                    .map(|it| old.remove(it));
                let crowd = self
                    .all
                    .push_mut(kept.unwrap_or_else(|| Crowd::new(uploads, layouts, throng)));
                crowd.fill(uploads, throng);
                if (crowd.wearers.count() as usize) < throng.extras.len() {
                    self.warnings.push(format!(
                        "This GPU can draw only {} figures of `{name}`",
                        crowd.wearers.count()
                    ));
                }
            }
        }
        let seconds = view.seconds(frame);
        for (crowd, (_, throng)) in self.all.iter_mut().zip(settings.crowds()) {
            self.times.clear();
            self.times
                .extend(throng.extras.iter().map(|extra| extra.progress(seconds)));
            crowd.times.write(uploads, &self.times);
            crowd.bindings = Some(shared(crowd.palette.buffer()));
        }
    }

    fn peopled(&self) -> impl Iterator<Item = &Crowd> {
        self.all.iter().filter(|crowd| crowd.wearers.count() > 0)
    }

    pub fn computes(&self) -> bool {
        self.peopled().next().is_some()
    }

    /// Returns how many dispatches it took.
    pub fn pose(&self, device: &wgpu::Device, pass: &mut wgpu::ComputePass, pipeline: &wgpu::ComputePipeline) -> u32 {
        for Crowd {
            poses,
            extras,
            times,
            palette,
            ..
        } in self.peopled()
        {
            let buffers = [poses, extras, times, palette].map(|it| it.buffer().as_entire_binding());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind(device, &pipeline.get_bind_group_layout(0), buffers), &[]);
            pass.dispatch_workgroups(palette.count().div_ceil(WORKGROUP), 1, 1);
        }
        self.peopled().count() as u32
    }

    /// It leaves its own bindings in place of the shared ones. Returns how many draw calls it made.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) -> u32 {
        pass.set_pipeline(pipeline);
        let draw = |crowd: &Crowd| {
            pass.set_bind_group(0, crowd.bindings.as_ref(), &[]);
            crowd.uploaded.draw(pass, &crowd.wearers)
        };
        self.peopled().map(draw).sum()
    }
}
