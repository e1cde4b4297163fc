//! Keeping the camera with a character.

use eframe::egui::Ui;
use feelwright_render::Camera;
use feelwright_runtime::FollowCamera;
use glam::Vec3;

use crate::document::ItemKind;
use crate::playback::RunView;
use crate::ui::PanelContext;

#[derive(Default)]
pub struct Follower {
    /// The scene's camera, as it was last put on the followed character.
    applied: Option<FollowCamera>,
    /// The character whose graph is being edited, and where it was last seen.
    trailed: Option<(String, Vec3)>,
}

impl Follower {
    pub fn update(&mut self, ui: &Ui, context: &PanelContext, run_view: &RunView, camera: &mut Camera) {
        let feet = |name: &str| {
            Some(Vec3::from(
                run_view
                    .frame
                    .characters()
                    .find(|it| it.name == name)?
                    .placement(run_view.blend)[3],
            ))
        };
        let (authored, trailed, before) = (&context.project.scene().camera, self.trailed.take(), *camera);
        let Some(at) = context.view_state.followed_character.as_deref().and_then(feet) else {
            self.applied = None;
            self.trailed = context
                .selected(ItemKind::Character)
                .and_then(|name| Some((name.to_owned(), feet(name)?)));
            if let Some(((_, from), (_, to))) = trailed.zip(self.trailed.as_ref()).filter(|(was, is)| was.0 == is.0) {
                camera.target = (Vec3::from(camera.target) + (*to - from)).into();
            }
            return;
        };
        let wanted = Camera::following(authored, at.into());
        match self.applied.replace(authored.clone()) {
            Some(old) if old.side_view == authored.side_view && old.distance == authored.distance => {}
            Some(old) if old.side_view == authored.side_view => camera.distance = wanted.distance,
            _ => *camera = wanted,
        }
        camera.follow(authored, at.into(), ui.input(|input| input.stable_dt));
        if *camera != before {
            ui.ctx().request_repaint();
        }
    }
}
