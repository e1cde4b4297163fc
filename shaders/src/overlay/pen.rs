//! Simple figures, as lines.

use std::f32::consts::{PI, TAU};

use feelwright_runtime::physics::Solid;
use glam::{Affine3A, Vec3};

use super::Line;

/// Draws in one colour, in a frame of its own.
pub(super) struct Pen<'a> {
    pub draw: &'a mut dyn FnMut(Line),
    pub color: [u8; 3],
    pub frame: Affine3A,
}

impl<'a> Pen<'a> {
    pub fn new(draw: &'a mut dyn FnMut(Line), color: [u8; 3]) -> Self {
        Self {
            draw,
            color,
            frame: Affine3A::IDENTITY,
        }
    }

    pub fn line(&mut self, start: Vec3, end: Vec3) {
        (self.draw)(Line::new(
            self.frame.transform_point3(start).into(),
            self.frame.transform_point3(end).into(),
            self.color,
        ));
    }

    pub fn dot(&mut self, at: Vec3, width: f32) {
        (self.draw)(Line::dot(self.frame.transform_point3(at).into(), self.color, width));
    }

    pub fn path(&mut self, points: impl Iterator<Item = Vec3>) {
        points.reduce(|start, end| {
            self.line(start, end);
            end
        });
    }

    /// Angles run from `u` towards `v`.
    pub fn arc(&mut self, centre: Vec3, [u, v]: [Vec3; 2], [from, to]: [f32; 2]) {
        let steps = ((to - from).abs() / TAU * 24.0).ceil().max(1.0) as u8;
        let angles = (0..=steps).map(|step| from + (to - from) * f32::from(step) / f32::from(steps));
        self.path(angles.map(|angle| centre + u * angle.cos() + v * angle.sin()));
    }

    pub fn arrow(&mut self, start: Vec3, along: Vec3) {
        let (tip, barb) = (start + along, along.clamp_length_max(0.4) * 0.25);
        let aside = along.normalize_or(Vec3::Y).any_orthonormal_vector() * barb.length() * 0.5;
        self.line(start, tip);
        self.path([tip - barb + aside, tip, tip - barb - aside].into_iter());
    }

    pub fn cuboid(&mut self, centre: Vec3, half: Vec3) {
        for [along, u, v] in [0, 1, 2].map(|axis| [0, 1, 2].map(|next| Vec3::AXES[(axis + next) % 3])) {
            for side in [u + v, u - v, v - u, -u - v] {
                self.line(centre + (side - along) * half, centre + (side + along) * half);
            }
        }
    }

    pub fn solid(&mut self, solid: &Solid) {
        match *solid {
            Solid::Box { size } => self.cuboid(Vec3::ZERO, Vec3::from(size) * 0.5),
            Solid::Sphere { radius } => self.capsule(radius, 0.0),
            Solid::Capsule { radius, length } => self.capsule(radius, length),
            Solid::Faces(ref faces) => {
                faces
                    .iter()
                    .for_each(|face| self.path(face.iter().chain(face.first()).copied().map(Vec3::from)));
            }
            _ => {}
        }
    }

    fn capsule(&mut self, radius: f32, length: f32) {
        let ([x, y, z], end) = (Vec3::AXES.map(|axis| axis * radius), Vec3::Y * length * 0.5);
        for side in [x, z] {
            self.arc(end, [side, y], [0.0, PI]);
            self.arc(-end, [side, y], [PI, TAU]);
        }
        self.arc(end, [x, z], [0.0, TAU]);
        if length > 0.0 {
            self.arc(-end, [x, z], [0.0, TAU]);
            [x, -x, z, -z]
                .into_iter()
                .for_each(|side| self.line(side - end, side + end));
        }
    }
}
