//! The settings of an emitter: when its particles spawn, and how they move.

use feelwright_params::{Param, Span};

use crate::{
    Attractor, Blade, Blending, Collision, ColorKey, Key, ParticleMesh, Picture, RenderMode, SmoothCurves, Trail,
    Vortex,
};

/// A source of particles that share one set of settings.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Emitter {
    /// Particles spawned each second, spread evenly through each tick.
    #[param(default = 30.0, unit = "/s", range = 0.0..=1e8, slider = 0.0..=300.0)]
    #[param(group = "Emission")]
    pub rate: f32,
    /// Particles spawned for each metre that the effect moves, spread evenly along its path. Use it for trails.
    #[param(unit = "/m", range = 0.0..=1e6, slider = 0.0..=50.0)]
    pub per_metre: f32,
    /// The time from the start of the effect until this emitter starts.
    #[param(unit = "s", range = 0.0..=3600.0, slider = 0.0..=2.0)]
    pub delay: f32,
    /// How long the emitter spawns by rate and by distance, after its delay. With none, it never stops. Bursts are not
    /// affected.
    #[param(unit = "s", range = 0.0..=3600.0, slider = 0.0..=5.0)]
    pub duration: Option<f32>,
    /// Batches of particles that spawn all at once, each at a set time.
    pub bursts: Vec<Burst>,
    /// The most particles that this emitter can have alive at once. Any more are not spawned, and are counted as
    /// dropped.
    #[param(default = 256, range = 1.0..=16e6, slider = 1.0..=2000.0)]
    pub cap: u32,
    /// The shape in which particles spawn.
    #[param(group = "Source")]
    pub shape: EmitterShape,
    /// The position of the shape's centre, measured from the effect's position.
    #[param(unit = "m", range = -1e4..=1e4)]
    pub offset: [f32; 3],
    /// The shape's rotation about X, then Y, then Z. Particles are launched along its Y axis.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub rotation: [f32; 3],
    /// Whether particles stay behind when the effect moves, or move with it.
    pub space: Space,
    /// The share of the effect's velocity that is added to each new particle. A particle spawned by another's death
    /// or hit inherits from that particle instead.
    #[param(range = -10.0..=10.0, slider = 0.0..=1.0)]
    pub inherit: f32,
    /// The greatest angle by which a particle strays from the launch direction. 0 is a straight jet, and 180 is every
    /// direction.
    #[param(default = 20.0, unit = "°", range = 0.0..=180.0, slider = 0.0..=180.0)]
    pub spread: f32,
    /// How long a particle lives. Each one gets a random value in this range.
    #[param(default = Span(1.0, 1.5), unit = "s", range = 0.001..=3600.0)]
    #[param(group = "At birth")]
    pub lifetime: Span,
    /// How fast a particle is launched. Each one gets a random value in this range.
    #[param(default = Span(1.0, 2.0), unit = "m/s", range = 0.0..=1e4)]
    pub speed: Span,
    /// How wide a particle is, before size over life multiplies it. Each one gets a random value in this range.
    #[param(default = Span(0.1, 0.2), unit = "m", range = 0.0..=1e3)]
    pub size: Span,
    /// A particle's rotation at birth, as the camera sees it. A mesh turns about an axis of its own.
    /// Each one gets a random value in this range.
    #[param(unit = "°", range = -360.0..=360.0)]
    pub angle: Span,
    /// How fast a particle rotates, as the camera sees it. Each one gets a random value in this range.
    #[param(unit = "°/s", range = -1e5..=1e5)]
    pub spin: Span,
    /// The acceleration of every particle, along the world's axes. Point it up for flames and smoke.
    #[param(unit = "m/s²", range = -1000.0..=1000.0)]
    #[param(group = "Forces", folded)]
    pub gravity: [f32; 3],
    /// Air resistance: speed decays as exp(-drag × time). Raise it for a puff that stops short.
    #[param(unit = "1/s", range = 0.0..=1000.0, slider = 0.0..=8.0)]
    pub drag: f32,
    /// How hard swirling air pushes particles about. Raise it for smoke or embers that wander.
    #[param(unit = "m/s²", range = 0.0..=1000.0, slider = 0.0..=10.0)]
    pub turbulence: f32,
    /// The width of the turbulence's swirls. Raise it for broad drifts, and lower it for a fine jitter.
    #[param(default = 1.0, unit = "m", range = 0.01..=1000.0, slider = 0.1..=5.0)]
    pub swirl_size: f32,
    /// Points that pull particles in, or push them away.
    pub attractors: Vec<Attractor>,
    /// Lines that whirl particles around them.
    pub vortices: Vec<Vortex>,
    /// Multiplies how fast a particle moves from its birth, at 0, to its death, at 1. With no keys it has no effect.
    pub speed_over_life: Vec<Key>,
    /// A plane for particles to collide with. It costs far less than collision with the scene does.
    #[param(group = "Collision and death", folded)]
    pub bounce: Bounce,
    /// Whether particles collide with the scene's bodies and meshes.
    pub collision: Collision,
    /// Sub-emitters: other particles to spawn where each of these dies.
    #[doc(alias = "sub_emitters")]
    pub on_death: Vec<SubEmitter>,
    /// How each particle is drawn: as a billboard, a streak, a flat sprite or a mesh, or as part of a ribbon or of a
    /// blade's arc.
    #[doc(alias = "render_mode")]
    #[param(group = "Look")]
    pub form: RenderMode,
    /// The mesh that each particle shows, if the form is a mesh.
    pub mesh: ParticleMesh,
    /// The two ends of the blade, if the form is a blade.
    pub blade: Blade,
    /// A strip that follows the path of each particle.
    pub trail: Trail,
    /// The texture that each particle shows.
    pub picture: Picture,
    /// A particle's colour and opacity from its birth, at 0, to its death, at 1. With no keys it is white.
    #[param(default = vec![ColorKey::new(0.0, [1.0; 4]), ColorKey::new(1.0, [1.0, 1.0, 1.0, 0.0])])]
    #[param(group = "Over life")]
    pub color_over_life: Vec<ColorKey>,
    /// Multiplies a particle's size from its birth, at 0, to its death, at 1. With no keys the size stays the same.
    pub size_over_life: Vec<Key>,
    /// Which curves over life bend smoothly through their keys. The others run straight from key to key.
    pub smooth: SmoothCurves,
    /// Multiplies the colour. Raise it above 1 to make particles glow.
    #[param(default = 1.0, unit = "×", range = 0.0..=1000.0, slider = 0.0..=10.0)]
    #[param(group = "Look")]
    pub brightness: f32,
    /// How particles are blended with what is behind them.
    pub blending: Blending,
    /// A particle fades out within this distance of a surface behind it, as a share of its size. Raise it to hide the
    /// hard edge where particles meet the ground. Flat sprites, meshes and blades do not fade.
    #[param(default = 0.5, range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub softness: f32,
}

impl Emitter {
    /// The sub-emitters that a particle's hit on the scene starts.
    pub(crate) fn on_hit(&self) -> &[SubEmitter] {
        self.collision.scene().map_or(&[], |collision| &collision.on_hit)
    }
}

/// A batch of particles that spawn all at once.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// When the burst happens, counted from the end of the emitter's delay.
    #[param(unit = "s", range = 0.0..=3600.0)]
    pub time: f32,
    /// The number of particles in the burst.
    #[param(default = 50, range = 0.0..=16e6)]
    pub count: u32,
}

/// The shape in which particles spawn.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum EmitterShape {
    /// Particles spawn at a single point.
    Point,
    /// Particles spawn anywhere inside a sphere.
    Sphere {
        /// The distance from the sphere's centre to its surface.
        #[param(default = 0.25, unit = "m", range = 0.0..=1e4, slider = 0.0..=2.0)]
        radius: f32,
    },
    /// Particles spawn anywhere inside a box.
    Box {
        /// The full length of the box along each axis.
        #[param(default = [1.0; 3], unit = "m", range = 0.0..=1e4)]
        size: [f32; 3],
    },
    /// Particles spawn on a disc. The further from its centre they start, the further outwards they are aimed.
    Cone {
        /// The radius of the disc at the base of the cone.
        #[param(default = 0.1, unit = "m", range = 0.0..=1e4, slider = 0.0..=2.0)]
        radius: f32,
        /// How far outwards particles at the disc's rim are aimed. Raise it for a wider cone.
        #[param(default = 25.0, unit = "°", range = 0.0..=180.0, slider = 0.0..=90.0)]
        angle: f32,
    },
    /// Particles spawn on a circle, all aimed outwards by the same angle.
    Ring {
        /// The radius of the circle.
        #[param(default = 0.5, unit = "m", range = 0.0..=1e4, slider = 0.0..=2.0)]
        radius: f32,
        /// How far outwards particles are aimed. 0 is along the ring's axis, 90 is flat outwards, and -90 is flat
        /// inwards.
        #[param(default = 90.0, unit = "°", range = -180.0..=180.0, slider = -90.0..=90.0)]
        angle: f32,
    },
}

/// The simulation space of an emitter: what its particles move with after they spawn.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[doc(alias = "SimulationSpace")]
#[non_exhaustive]
pub enum Space {
    /// Particles stay behind when the effect moves, like smoke.
    World,
    /// Particles move with the effect, like the glow of a torch.
    Local,
}

/// The collision of particles: what they bounce off. It costs far less than rigid bodies would.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
#[doc(alias = "Collision")]
#[non_exhaustive]
pub enum Bounce {
    /// Particles pass through everything.
    Off,
    /// Particles collide with an infinite plane that is fixed in the world.
    Plane {
        /// The direction that the plane faces. (0, 1, 0) is a floor.
        #[param(default = [0.0, 1.0, 0.0], range = -1e3..=1e3)]
        normal: [f32; 3],
        /// The plane's distance from the world's origin, along its normal. For a floor, this is its height.
        #[param(unit = "m", range = -1e6..=1e6)]
        height: f32,
        /// The share of the approach speed that is kept after a bounce. Raise it for livelier bounces.
        #[param(default = 0.4, range = 0.0..=1.0, slider = 0.0..=1.0)]
        restitution: f32,
        /// How much each bounce slows a particle along the plane, as friction does between two materials. Raise it to
        /// shorten skids.
        #[param(default = 0.3, range = 0.0..=100.0, slider = 0.0..=1.0)]
        friction: f32,
        /// Particles die where they touch the plane, and do not bounce.
        kills: bool,
    },
}

/// A sub-emitter: particles that spawn where another particle dies, or hits the scene.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(stored_as = "Offspring")]
#[non_exhaustive]
pub struct SubEmitter {
    /// The emitter, in the same effect, that spawns the new particles. Give it a rate of 0 if it should spawn no
    /// others.
    #[param(names = Emitters)]
    pub emitter: String,
    /// The number of particles to spawn for each death or hit.
    #[param(default = 10, range = 0.0..=1e6)]
    pub count: u32,
}
