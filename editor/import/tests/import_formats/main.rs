//! Files of each format are generated, converted, and loaded with the runtime.

mod bvh;
mod fbx;
mod fbx_writer;
mod gltf;
mod mutations;
mod origins;
mod support;
