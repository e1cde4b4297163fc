//! Chooses a graphics adapter, and says what to do when none will serve.

/// The reason why nothing can be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no driver, or it would not start.
    #[error("no graphics driver could be started ({0}). {DRIVER_ADVICE}")]
    NoDriver(String),
    /// The driver lacks something that the renderer needs.
    #[error("the graphics driver `{0}` is too old: Vulkan, DirectX 12, Metal or OpenGL 4.3 is needed. {DRIVER_ADVICE}")]
    TooOld(String),
    /// A picture did not come back from the device.
    #[error("the picture could not be read back: {0}")]
    Readback(String),
    /// The device had no memory for something. The renderer cannot be used again.
    #[error("the GPU ran out of memory; draw a smaller picture or a smaller scene")]
    OutOfMemory,
    /// The device refused something, such as a buffer beyond its limits. The renderer cannot be used again.
    #[error("the GPU cannot draw this: {0}")]
    Refused(String),
}

const DRIVER_ADVICE: &str = if cfg!(target_os = "linux") {
    "Install your GPU's Vulkan driver, or Mesa's software one: on Debian and Ubuntu, \
     `sudo apt install libvulkan1 mesa-vulkan-drivers`; on Fedora, `sudo dnf install vulkan-loader mesa-vulkan-drivers`"
} else if cfg!(windows) {
    "Install the latest driver from your GPU's maker; without a GPU, Windows 10 and later draw in software"
} else {
    "Update the system, which brings its graphics driver"
};

/// Returns the best of some adapters that the renderer works on: a GPU before a software driver, and OpenGL last of
/// each. One whose driver fails to start is passed over, if there is another.
pub fn choose_adapter<'a>(adapters: impl IntoIterator<Item = &'a wgpu::Adapter>) -> Result<wgpu::Adapter, Error> {
    let (mut usable, too_old): (Vec<_>, Vec<_>) = adapters.into_iter().partition(|adapter| is_usable(adapter));
    usable.sort_by_key(|adapter| Drawbacks::of(adapter));

    // The last is not tried here, since its failure is the caller's to report.
    if let Some((last, better)) = usable.split_last() {
        let best = better.iter().find(|adapter| can_start(adapter)).unwrap_or(last);
        return Ok(wgpu::Adapter::clone(best));
    }

    match too_old.first() {
        Some(adapter) => Err(Error::TooOld(adapter.get_info().name)),
        None => Err(Error::NoDriver("none was found".to_owned())),
    }
}

/// Returns whether vertex shaders may read storage buffers, as skinning and particles do.
fn is_usable(adapter: &wgpu::Adapter) -> bool {
    let flags = adapter.get_downlevel_capabilities().flags;
    flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE)
}

/// A driver may list an adapter on which it cannot make a device.
fn can_start(adapter: &wgpu::Adapter) -> bool {
    pollster::block_on(adapter.request_device(&device_descriptor(adapter))).is_ok()
}

/// Ranks adapters. The least is the best, and an earlier field outweighs all later ones.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
struct Drawbacks {
    is_software: bool,
    is_opengl: bool,
    is_not_discrete: bool,
}

impl Drawbacks {
    fn of(adapter: &wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        Self {
            is_software: info.device_type == wgpu::DeviceType::Cpu,
            is_opengl: info.backend == wgpu::Backend::Gl,
            is_not_discrete: info.device_type != wgpu::DeviceType::DiscreteGpu,
        }
    }
}

/// Returns the device to request from an adapter: one with its highest limits, and timestamps if it has them.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor {
        label: Some("Feelwright"),
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        required_limits: adapter.limits(),
        ..Default::default()
    }
}
