use eframe::egui::{Pos2, Rect, pos2, vec2};
use feelwright_math::Rng;

use super::{Diagram, Link, Route, arrange, route_all};
use crate::document::Project;

fn diagram_at(centres: &[Pos2], links: &[Link]) -> Diagram {
    let boxes = centres
        .iter()
        .map(|centre| Rect::from_center_size(*centre, vec2(140.0, 46.0)));
    Diagram {
        boxes: boxes.collect(),
        links: links.to_vec(),
    }
}

/// The stored positions and the links of the brawler's graph.
fn brawler() -> (Vec<Pos2>, Vec<Link>) {
    let project = Project::sample("presets/scenes/brawler.ron").unwrap();
    let graph = &project.scene().characters.get("brawler").unwrap().graph;
    let number = |name: &str| graph.states.position(name).map_or(0, |index| index + 1);

    let states = graph.states.values().map(|state| state.position);
    let centres = [graph.any_position].into_iter().chain(states).map(Pos2::from);
    let links = graph.transitions.values().map(|transition| Link {
        source: number(&transition.source),
        target: number(&transition.target),
    });
    (centres.collect(), links.collect())
}

/// Links between any boxes, with loops and repeats. None enters "Any state".
fn random_links(rng: &mut Rng, box_count: usize, count: usize) -> Vec<Link> {
    let link = |_| Link {
        source: rng.below(box_count),
        target: 1 + rng.below(box_count - 1),
    };
    (0..count).map(link).collect()
}

/// The stretches of a route. Each is level or upright, so its bounds are the stretch itself.
fn stretches(route: &Route) -> impl Iterator<Item = Rect> {
    route.windows(2).map(Rect::from_points)
}

fn share_a_track(a: &Route, b: &Route) -> bool {
    let overlap = |a: Rect, b: Rect| a.intersects(b) && a.intersect(b).size().max_elem() > 0.0;
    stretches(a).any(|a| stretches(b).any(|b| overlap(a, b)))
}

/// Checks that no boxes overlap, and that each route joins its boxes and touches none. Returns the routes.
#[track_caller]
fn assert_clear(diagram: &Diagram) -> Vec<Route> {
    for (index, rect) in diagram.boxes.iter().enumerate() {
        let overlapped = diagram.boxes[..index].iter().find(|other| other.intersects(*rect));
        assert_eq!(overlapped, None, "under {rect:?}");
    }

    let routes = route_all(diagram, || false).unwrap();
    assert_eq!(routes.len(), diagram.links.len());
    for (link, route) in diagram.links.iter().zip(&routes) {
        assert!(diagram.boxes[link.source].distance_to_pos(route[0]) < 2.0, "{route:?}");
        assert!(
            diagram.boxes[link.target].distance_to_pos(route[route.len() - 1]) < 2.0,
            "{route:?}"
        );
        for stretch in stretches(route) {
            assert_eq!(stretch.size().min_elem(), 0.0, "{route:?} slants");
            let crossed = diagram.boxes.iter().find(|rect| rect.intersects(stretch));
            assert_eq!(crossed, None, "by {route:?}");
        }
    }
    routes
}

/// How many pairs of links would cross if they were straight.
fn crossings(centres: &[Pos2], links: &[Link]) -> usize {
    let straddles = |a: &Link, b: &Link| {
        let normal = (centres[a.target] - centres[a.source]).rot90();
        let side = |end: usize| normal.dot(centres[end] - centres[a.source]);
        side(b.source) * side(b.target) < 0.0
    };
    let pairs = links.iter().flat_map(|a| links.iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| straddles(a, b) && straddles(b, a)).count() / 2
}

#[test]
fn the_sample_is_stored_as_arranged_and_only_trunks_share_a_track() {
    let (centres, links) = brawler();
    assert_eq!((centres.len(), links.len()), (41, 100));
    assert_eq!(arrange(41, &links, 1, 1.5), centres);

    let routes = assert_clear(&diagram_at(&centres, &links));
    for (index, (link, route)) in links.iter().zip(&routes).enumerate() {
        for (other, other_route) in links.iter().zip(&routes).take(index) {
            let is_trunk = link.target == other.target || (link.source == 0 && other.source == 0);
            assert!(is_trunk || !share_a_track(route, other_route), "{link:?} and {other:?}");
        }
    }
}

#[test]
fn arranging_has_under_a_third_of_the_crossings_of_a_grid_in_list_order() {
    let (centres, links) = brawler();
    let grid: Vec<_> = (0..41)
        .map(|index| pos2((index % 6) as f32, (index / 6) as f32))
        .collect();
    let arranged = crossings(&centres, &links);
    let listed = crossings(&grid, &links);
    assert!(arranged * 3 < listed, "{arranged} against {listed}");
}

#[test]
fn the_layout_takes_the_shape_of_the_pane() {
    let (_, links) = brawler();
    for aspect in [0.8, 1.5, 2.5] {
        let shape = Rect::from_points(&arrange(41, &links, 1, aspect)).aspect_ratio();
        assert!((0.65..1.5).contains(&(shape / aspect)), "{shape} for {aspect}");
    }
}

#[test]
fn random_graphs_of_any_size_are_arranged_and_routed_clear_of_their_boxes() {
    assert_eq!(arrange(1, &[], 0, 1.5), [Pos2::ZERO]);
    for (seed, box_count) in (0..).zip([2, 3, 5, 9, 17, 41, 80, 401]) {
        let links = random_links(&mut Rng::new(seed), box_count, box_count * 5 / 2);
        assert_clear(&diagram_at(&arrange(box_count, &links, 1, 1.5), &links));
    }
}

#[test]
fn routes_go_around_boxes_that_were_dragged_anywhere() {
    for seed in 0..12 {
        let rng = &mut Rng::new(seed);
        let mut centres = vec![pos2(90_000.0, -50_000.0)];
        while centres.len() < 30 {
            let centre = pos2(rng.below(1400) as f32, rng.below(800) as f32);
            let is_apart = |other: &Pos2| (other.x - centre.x).abs() > 145.0 || (other.y - centre.y).abs() > 50.0;
            if centres.iter().all(is_apart) {
                centres.push(centre);
            }
        }
        assert_clear(&diagram_at(&centres, &random_links(rng, 30, 50)));
    }
}

#[test]
fn opposite_and_parallel_arrows_and_loops_keep_apart() {
    let links = [(1, 2), (1, 2), (2, 1), (2, 1), (1, 1), (1, 1)].map(|(source, target)| Link { source, target });
    let routes = assert_clear(&diagram_at(&[pos2(0.0, -300.0), Pos2::ZERO, pos2(300.0, 5.0)], &links));
    for (index, route) in routes.iter().enumerate() {
        assert!(
            !routes[..index].iter().any(|other| share_a_track(route, other)),
            "{routes:?}"
        );
    }
}

#[test]
fn boxes_that_coincide_or_are_absurdly_far_still_get_arrows() {
    let links = [(1, 2), (2, 3), (3, 1), (3, 3)].map(|(source, target)| Link { source, target });
    let diagram = diagram_at(&[Pos2::ZERO, Pos2::ZERO, Pos2::ZERO, pos2(3e38, -1e12)], &links);
    for route in route_all(&diagram, || false).unwrap() {
        assert!(
            route.len() >= 2 && route.iter().all(|point| point.is_finite()),
            "{route:?}"
        );
    }
}
