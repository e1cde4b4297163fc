//! A state machine as boxes and arrows, with the arrows' routes, which are kept until a box or a link changes.

use std::collections::HashMap;

use eframe::egui::Rect;
use feelwright_runtime::animation::Transition;

use super::open_machine::{Endpoint, OpenMachine, sources};
use crate::panels::graph::diagram::{self, Diagram, Link, Route};
use crate::util::{CachedJob, Progress, Waker};

/// A machine with up to this many boxes and arrows is routed within the frame, and a larger one in the background.
const MAX_ITEMS_ROUTED_AT_ONCE: usize = 180;

/// One arrow of a transition. A transition has an arrow from each of its sources.
pub struct Arrow<'a> {
    pub name: &'a str,
    pub transition: &'a Transition,
    pub source: Endpoint<'a>,
    pub link: Link,
}

/// The boxes and the arrows of a machine. Both are in the order of the diagram's.
pub struct Drawing<'a> {
    pub endpoints: Vec<Endpoint<'a>>,
    pub arrows: Vec<Arrow<'a>>,
    pub diagram: Diagram,
}

impl<'a> Drawing<'a> {
    /// A source or a target that names no state gives no arrow.
    pub fn of(machine: &'a OpenMachine) -> Self {
        let mut arrows = Vec::new();
        for (name, transition) in machine.scope.transitions.iter() {
            let Some(target) = machine.box_number(Endpoint::target_of(transition)) else {
                continue;
            };
            for source in sources(machine.scope, transition) {
                if let Some(number) = machine.box_number(source) {
                    arrows.push(Arrow {
                        name,
                        transition,
                        source,
                        link: Link { source: number, target },
                    });
                }
            }
        }

        let (endpoints, boxes) = machine.boxes().unzip();
        let links = arrows.iter().map(|arrow| arrow.link).collect();
        Self {
            endpoints,
            arrows,
            diagram: Diagram { boxes, links },
        }
    }
}

/// The routes of the diagram that was last asked about.
#[derive(Default)]
pub struct RouteCache {
    diagram: Diagram,
    routes: Vec<Route>,
    /// Whether some routes are stand-ins, until the background job has the real ones.
    is_provisional: bool,
    job: CachedJob<Diagram, (Diagram, Vec<Route>)>,
}

impl RouteCache {
    /// A route for each link of a diagram.
    pub fn routes(&mut self, waker: &Waker, diagram: &Diagram) -> &[Route] {
        if self.diagram != *diagram {
            self.is_provisional = diagram.boxes.len() + diagram.links.len() > MAX_ITEMS_ROUTED_AT_ONCE;
            self.routes = if self.is_provisional {
                self.stand_ins(diagram)
            } else {
                diagram::route_all(diagram, || false).unwrap_or_default()
            };
            self.diagram = diagram.clone();
        }

        if self.is_provisional
            && let Some((routed_diagram, routes)) = self.job.get(waker, diagram, route_in_background)
            && routed_diagram == diagram
        {
            self.routes = routes.clone();
            self.is_provisional = false;
        }
        &self.routes
    }

    /// An arrow whose boxes have not moved keeps its route, and any other is straight.
    fn stand_ins(&self, diagram: &Diagram) -> Vec<Route> {
        let bits = |rect: Rect| [rect.min.x.to_bits(), rect.min.y.to_bits()];
        let ends =
            |diagram: &Diagram, link: &Link| [bits(diagram.boxes[link.source]), bits(diagram.boxes[link.target])];

        // Parallel arrows are stacked in reverse, so that each gets its own route back.
        let mut old_routes: HashMap<_, Vec<_>> = HashMap::new();
        for (link, route) in self.diagram.links.iter().zip(&self.routes).rev() {
            old_routes.entry(ends(&self.diagram, link)).or_default().push(route);
        }

        let mut routes = Vec::new();
        for link in &diagram.links {
            let old_route = old_routes.get_mut(&ends(diagram, link)).and_then(Vec::pop);
            routes.push(old_route.cloned().unwrap_or_else(|| diagram.straight_route(*link)));
        }
        routes
    }
}

fn route_in_background(diagram: &Diagram, progress: &Progress<(Diagram, Vec<Route>)>) {
    if let Some(routes) = diagram::route_all(diagram, || progress.is_cancelled()) {
        progress.publish((diagram.clone(), routes));
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{pos2, vec2};

    use super::*;
    use crate::panels::graph::state_machine::open_machine::STATE_SIZE;

    #[test]
    fn a_large_machine_is_routed_in_the_background_and_keeps_its_unmoved_routes_meanwhile() {
        // Each arrow has to pass the box between its ends.
        let boxes = (0..200).map(|index| Rect::from_center_size(pos2(index as f32 * 266.0, 0.0), STATE_SIZE));
        let links = (0..198).map(|source| Link {
            source,
            target: source + 2,
        });
        let mut diagram = Diagram {
            boxes: boxes.collect(),
            links: links.collect(),
        };
        let waker = Waker::new(|| {});
        let mut cache = RouteCache::default();
        assert_eq!(cache.routes(&waker, &diagram)[0].len(), 2);

        cache.job.settle();
        let routed = cache.routes(&waker, &diagram).to_vec();
        assert_eq!(Some(&routed), diagram::route_all(&diagram, || false).as_ref());

        diagram.boxes[0] = diagram.boxes[0].translate(vec2(0.0, 300.0));
        let meanwhile = cache.routes(&waker, &diagram);
        assert_eq!(meanwhile[0], diagram.straight_route(diagram.links[0]));
        assert_eq!(meanwhile[1..], routed[1..]);
    }
}
