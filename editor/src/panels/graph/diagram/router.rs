//! Routes arrows around boxes, at right angles. Each takes the cheapest way along the tracks, found by an A* search.
//!
//! Arrows into one state may join into a trunk, and so may those out of "Any state": either way, a line that is
//! followed leads to one answer. All other arrows keep to tracks of their own while there is room.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use eframe::egui::{Pos2, Rect};

use super::tracks::{Ground, Heading, PITCH, Port, Tracks};
use super::{ANY_STATE_BOX, Diagram, Link, Route};

// A cost is the length of open track, in points, that is as bad. They were chosen by trial.

const BEND_COST: f32 = 3.0 * PITCH;
const CROSSING_COST: f32 = 4.0 * PITCH;
/// For each step along a track that another arrow has.
const OVERLAP_COST: f32 = 30.0 * PITCH;
/// For each step in the band around a box.
const MARGIN_COST: f32 = 3.0 * PITCH;
/// For each point between a port and the middle of its side.
const OFF_CENTRE_COST: f32 = 1.1;
/// The share of its length that a step along the arrow's own trunk costs.
const TRUNK_SHARE: f32 = 0.6;

/// The search's estimate of the cost to come is the distance left times a weight. A greater weight gives a quicker
/// search and a worse route, so these are tried in turn until one finds a way within its share of the budget.
const ESTIMATE_WEIGHTS: [f32; 2] = [1.0, 6.0];
/// How many places the searches at each of those weights may reach, over all of a diagram's arrows.
const SEARCH_BUDGET: usize = 2_000_000;
/// The weight of the last resort, which has no budget. It is so great that the search heads straight for the target.
const GREEDY_WEIGHT: f32 = 60.0;

/// The route of each link, or `None` if `is_cancelled` said to give up.
///
/// An arrow that has no way round, as when other boxes cover every side of its own, is straight.
pub fn route_all(diagram: &Diagram, is_cancelled: impl Fn() -> bool) -> Option<Vec<Route>> {
    let mut routes: Vec<_> = diagram.links.iter().map(|link| diagram.straight_route(*link)).collect();
    let Some(tracks) = Tracks::around(&diagram.boxes) else {
        return Some(routes);
    };

    // Short arrows go first, since a detour does them the most harm.
    let mut order: Vec<_> = (0..routes.len()).collect();
    order.sort_by_key(|index| routes[*index][0].distance(routes[*index][1]) as u32);

    let trunks = assign_trunks(&diagram.links);
    let mut router = Router::new(tracks, diagram.links.len());
    for index in order {
        if is_cancelled() {
            return None;
        }
        if let Some(route) = router.route(diagram, diagram.links[index], trunks[index]) {
            routes[index] = route;
        }
    }
    Some(routes)
}

/// A number for each link, which is the same for those that may share a track. Links with the same ends never do.
fn assign_trunks(links: &[Link]) -> Vec<u32> {
    let mut repeats = HashMap::new();
    let mut numbers = HashMap::new();
    let mut trunks = Vec::new();
    for link in links {
        let repeat: &mut usize = repeats.entry(link).or_default();
        *repeat += 1;

        let shared_box = if link.source == ANY_STATE_BOX {
            link.source
        } else {
            link.target
        };
        let is_loop = link.source == link.target;
        let next_number = numbers.len() as u32;
        trunks.push(*numbers.entry((shared_box, *repeat, is_loop)).or_insert(next_number));
    }
    trunks
}

/// An arrow's use of a track at a node.
#[derive(Clone, Copy, PartialEq)]
struct Claim {
    trunk: u32,
    heading: Heading,
}

/// A node, and the heading with which it is reached. These are what the search steps between.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
struct Place(usize);

impl Place {
    fn new(node: usize, heading: Heading) -> Self {
        Self(node * 4 + heading as usize)
    }

    fn node(self) -> usize {
        self.0 / 4
    }

    fn heading(self) -> Heading {
        Heading::ALL[self.0 % 4]
    }
}

/// The cheapest way that has been found to a place.
#[derive(Clone, Copy)]
struct Visit {
    cost: f32,
    /// The heading at the node before, or `None` at a port of the source.
    previous: Option<Heading>,
    is_expanded: bool,
}

const UNVISITED: Visit = Visit {
    cost: f32::INFINITY,
    previous: None,
    is_expanded: false,
};

struct Router {
    tracks: Tracks,
    /// The weight of the present search's estimates.
    estimate_weight: f32,
    /// How many places one search may reach before a quicker one is tried.
    budget: usize,
    /// The first claim on the level and on the upright track at each node.
    claims: Vec<[Option<Claim>; 2]>,
    visits: Vec<Visit>,
    /// The places that the present search has reached, so that only they need clearing for the next.
    reached: Vec<Place>,
    /// Places by their estimated total cost. The bits of positive floats sort as the floats do.
    frontier: BinaryHeap<Reverse<(u32, Place)>>,
}

impl Router {
    fn new(tracks: Tracks, link_count: usize) -> Self {
        Self {
            estimate_weight: 1.0,
            budget: SEARCH_BUDGET / link_count.max(1),
            claims: vec![[None; 2]; tracks.node_count()],
            visits: vec![UNVISITED; tracks.node_count() * 4],
            reached: Vec::new(),
            frontier: BinaryHeap::new(),
            tracks,
        }
    }

    /// Finds a route, and claims its tracks.
    fn route(&mut self, diagram: &Diagram, link: Link, trunk: u32) -> Option<Route> {
        let target = diagram.boxes[link.target];
        let mut exits = self.tracks.ports(diagram.boxes[link.source]);
        let mut entries = self.tracks.ports(target);

        // An arrow from a box to itself goes round a corner.
        if link.source == link.target {
            exits.retain(|port| port.outwards.axis() == 1);
            entries.retain(|port| port.outwards.axis() == 0);
        }
        if entries.is_empty() {
            return None;
        }

        let budgeted = ESTIMATE_WEIGHTS.map(|weight| (weight, self.budget));
        let mut last = None;
        for (weight, budget) in budgeted.into_iter().chain([(GREEDY_WEIGHT, usize::MAX)]) {
            self.estimate_weight = weight;
            last = self.search(&exits, &entries, target, trunk, budget);
            if last.is_some() {
                break;
            }
        }
        let last = last?;
        let path = self.path_to(last);
        let exit = exits.iter().find(|port| port.node == path[0].node())?;
        let entry = entries.iter().find(|port| port.node == last.node())?;

        // Only the corners are kept. An arrow claims both tracks at a corner.
        let mut route = vec![exit.end];
        self.claim(exit.node, exit.outwards, trunk);
        for pair in path.windows(2) {
            let heading = pair[1].heading();
            self.claim(pair[1].node(), heading, trunk);
            if heading != pair[0].heading() {
                self.claim(pair[0].node(), heading, trunk);
                route.push(self.tracks.position(pair[0].node()));
            }
        }
        route.push(entry.end);
        Some(route)
    }

    fn claim(&mut self, node: usize, heading: Heading, trunk: u32) {
        self.claims[node][heading.axis()].get_or_insert(Claim { trunk, heading });
    }

    /// Searches from any exit to any entry. Returns the place at which the cheapest way enters, unless the search
    /// reaches more than `budget` places first.
    fn search(&mut self, exits: &[Port], entries: &[Port], target: Rect, trunk: u32, budget: usize) -> Option<Place> {
        self.frontier.clear();
        for place in self.reached.drain(..) {
            self.visits[place.0] = UNVISITED;
        }
        for port in exits {
            let place = Place::new(port.node, port.outwards);
            let cost = port.off_centre * OFF_CENTRE_COST + self.step_cost(place, PITCH, trunk);
            self.reach(place, cost, None, target);
        }

        // Entries are next to the target, so most places are ruled out without a look through them.
        let around_target = target.expand(2.0 * PITCH);
        let entry_at = |place: Place, position: Pos2| {
            let is_entry = |port: &&Port| place == Place::new(port.node, port.outwards.opposite());
            around_target
                .contains(position)
                .then(|| entries.iter().find(is_entry))?
        };

        while let Some(Reverse((_, place))) = self.frontier.pop()
            && self.reached.len() <= budget
        {
            let visit = self.visits[place.0];
            if visit.is_expanded {
                continue;
            }
            self.visits[place.0].is_expanded = true;

            let position = self.tracks.position(place.node());
            if visit.previous.is_some() && entry_at(place, position).is_some() {
                return Some(place);
            }

            for heading in Heading::ALL {
                // An arrow never doubles back, and it leaves its box squarely.
                let is_turn = heading != place.heading();
                if heading == place.heading().opposite() || (is_turn && visit.previous.is_none()) {
                    continue;
                }
                let Some(node) = self.tracks.step(place.node(), heading) else {
                    continue;
                };

                let next = Place::new(node, heading);
                let next_position = self.tracks.position(node);
                let length = (next_position - position).abs()[heading.axis()];
                let mut cost = visit.cost + self.step_cost(next, length, trunk);
                if is_turn {
                    cost += BEND_COST + self.step_cost(Place::new(place.node(), heading), 0.0, trunk);
                }
                if let Some(entry) = entry_at(next, next_position) {
                    cost += entry.off_centre * OFF_CENTRE_COST;
                }
                self.reach(next, cost, Some(place.heading()), target);
            }
        }
        None
    }

    /// The cost of a step of some length to a place.
    fn step_cost(&self, place: Place, length: f32, trunk: u32) -> f32 {
        let heading = place.heading();
        let claims = self.claims[place.node()];
        let mut cost = match claims[heading.axis()] {
            Some(claim) if claim == (Claim { trunk, heading }) => return length * TRUNK_SHARE,
            Some(_) => length + OVERLAP_COST,
            None => length,
        };

        if claims[1 - heading.axis()].is_some_and(|claim| claim.trunk != trunk) {
            cost += CROSSING_COST;
        }
        if self.tracks.ground(place.node()) == Ground::Margin {
            cost += MARGIN_COST;
        }
        cost
    }

    /// Notes a way to a place, unless a cheaper one is known.
    fn reach(&mut self, place: Place, cost: f32, previous: Option<Heading>, target: Rect) {
        let visit = &mut self.visits[place.0];
        if visit.is_expanded || visit.cost <= cost {
            return;
        }
        visit.cost = cost;
        visit.previous = previous;
        self.reached.push(place);

        let position = self.tracks.position(place.node());
        let gap = (target.clamp(position) - position).abs();
        let estimate = cost + (gap.x + gap.y) * self.estimate_weight;
        self.frontier.push(Reverse((estimate.to_bits(), place)));
    }

    /// The places on the way that the search found, from the source's port on.
    fn path_to(&self, last: Place) -> Vec<Place> {
        let mut path = vec![last];
        let mut place = last;
        while let Some(heading) = self.visits[place.0].previous
            && let Some(node) = self.tracks.step(place.node(), place.heading().opposite())
        {
            place = Place::new(node, heading);
            path.push(place);
        }
        path.reverse();
        path
    }
}
