//! Which instances of a model are drawn without which of its meshes.

use std::ops::Range;

/// For each submesh of a model, the instances that hide it. It holds nothing while every mesh shows.
#[derive(Default)]
pub struct HiddenMeshes {
    /// By submesh, runs of instances in order.
    runs: Vec<Vec<Range<u32>>>,
}

impl HiddenMeshes {
    pub fn clear(&mut self) {
        for runs in &mut self.runs {
            runs.clear();
        }
    }

    /// Hides a submesh in some instances. For each submesh, the calls must come in the order of the instances.
    pub fn hide(&mut self, submesh: usize, instances: Range<u32>) {
        if self.runs.len() <= submesh {
            self.runs.resize_with(submesh + 1, Vec::new);
        }

        let runs = &mut self.runs[submesh];
        match runs.last_mut() {
            Some(last) if last.end >= instances.start => last.end = instances.end,
            Some(_) | None => runs.push(instances),
        }
    }

    /// Returns whether any instance hides a submesh.
    pub fn hides_any(&self, submesh: usize) -> bool {
        self.runs.get(submesh).is_some_and(|runs| !runs.is_empty())
    }

    /// Returns the runs of instances that show a submesh. Each takes a draw call, unless it is empty.
    pub fn visible_runs(&self, submesh: usize, instance_count: u32) -> impl Iterator<Item = Range<u32>> {
        let hidden = self.runs.get(submesh).map_or(&[][..], Vec::as_slice);

        // The visible runs are the gaps around the hidden ones.
        let starts = std::iter::once(0).chain(hidden.iter().map(|run| run.end));
        let ends = hidden.iter().map(|run| run.start).chain([instance_count]);
        starts.zip(ends).map(move |(start, end)| start..end.min(instance_count))
    }
}
