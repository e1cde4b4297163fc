//! Compares the indexed queries with tests of every body.

use super::*;
use crate::random_edits::{RandomWorld, TICK_SECONDS};
use crate::{Body, Material, Solver, State};

/// The arguments for one query of each kind.
#[derive(Debug)]
struct Query {
    shape: QueryShape,
    pose: Pose,
    travel: [f32; 3],
    filter: Filter,
}

#[derive(Debug, PartialEq)]
struct Answers {
    ray: Option<Hit>,
    sweep: Option<Hit>,
    overlaps: Vec<Hit>,
    kinematic_speed: f32,
}

impl Query {
    fn new(random: &mut RandomWorld) -> Self {
        let radius = random.rng.between(0.1, 1.5);
        let mut travel = random.vector(20.0);
        if random.one_in(2) {
            travel = [0.1 * travel[0], 0.0, 0.0];
        }

        let mut filter = Filter {
            sensors: random.one_in(2),
            except: vec![random.body()],
            ..Filter::default()
        };
        if random.one_in(2) {
            filter.lookahead = Lookahead {
                seconds: TICK_SECONDS * random.rng.between(0.0, 10.0),
                carrier_velocity: random.vector(10.0),
            };
        }
        Self {
            shape: QueryShape::new(&Shape::Capsule { radius, length: 0.5 }).unwrap(),
            pose: random.pose(),
            travel,
            filter,
        }
    }

    fn ask(&self, world: &World) -> Answers {
        let origin = self.pose.position;
        Answers {
            ray: world.cast_ray(origin, self.travel, &self.filter),
            sweep: world.sweep(&self.shape, self.pose, self.travel, &self.filter),
            overlaps: world.overlaps(&self.shape, self.pose, &self.filter).collect(),
            kinematic_speed: world.kinematic_speed_near(origin, 1.0, self.filter.lookahead.seconds, &self.filter),
        }
    }

    /// Answers with no index and no bounding spheres, from every body in the order of their handles.
    fn brute_force(&self, state: &State) -> Answers {
        let origin = Vec3::from(self.pose.position);
        let travel = Vec3::from(self.travel);
        let shape = self.shape.0.with_origin_at(self.pose);
        let lookahead = self.filter.lookahead;

        let mut ray = None;
        let mut sweep = None;
        let mut overlaps = Vec::new();
        let mut kinematic_speed = 0.0_f32;
        for (slot, body) in state.slots().zip(&state.bodies) {
            let handle = state.handle(slot);
            if !body.is_enabled() || !self.filter.accepts(handle, body) {
                continue;
            }
            if body.kind == BodyKind::Kinematic {
                kinematic_speed = kinematic_speed.max(surface_speed_near(body, origin, 1.0, lookahead.seconds));
            }

            // A body with an infinite velocity is seen nowhere.
            let posed = lookahead.posed(body);
            if !posed.position.is_finite() {
                continue;
            }
            let ray_impact = collide::cast_ray(posed, origin, travel);
            let sweep_impact = collide::cast_collider(posed, shape, travel);
            for (first, impact) in [(&mut ray, ray_impact), (&mut sweep, sweep_impact)] {
                if let Some(impact) = impact {
                    collide::keep_least(first, (handle, impact), |(_, impact)| impact.fraction);
                }
            }
            let deepest = collide::deepest_penetration(posed, shape);
            overlaps.extend(deepest.map(|deepest| Hit::new(handle, deepest, deepest.distance)));
        }

        let to_hit = |(body, impact): (BodyHandle, TimeOfImpact)| {
            Hit::new(body, impact.separation, impact.fraction * travel.length())
        };
        Answers {
            ray: ray.map(to_hit),
            sweep: sweep.map(to_hit),
            overlaps,
            kinematic_speed,
        }
    }
}

#[test]
fn queries_agree_with_brute_force_through_edits_steps_and_restores() {
    let mut overlap_count = 0;
    for seed in 0..8 {
        let mut random = RandomWorld::new(seed, 60);
        for round in 0..300 {
            if random.one_in(3) {
                random.world.step(TICK_SECONDS);
            } else {
                random.edit();
            }

            // The number of queries varies, so that they meet the index both before and after its update.
            for _ in 0..random.rng.below(5) {
                let query = Query::new(&mut random);
                let expected = query.brute_force(random.world.state());
                assert_eq!(query.ask(&random.world), expected, "seed {seed}, round {round}");
                overlap_count += expected.overlaps.len();
            }
        }
    }
    assert!(overlap_count > 4000, "only {overlap_count} overlaps were compared");
}

/// So many bodies that come to rest at once get a tree of their own, which edits and steps then take them out of.
#[test]
fn queries_agree_with_brute_force_among_many_static_bodies() {
    let mut hit_count = 0;
    for seed in 0..4 {
        let mut random = RandomWorld::new(seed, 20);
        let wall = Body {
            kind: BodyKind::Static,
            ..Body::default()
        };
        let wall = Blueprint::new(&wall, &Material::default()).unwrap();
        let walls: Vec<_> = (0..150).map(|_| random.world.add(&wall)).collect();
        for wall in &walls {
            let pose = random.pose();
            random.world.set_pose(*wall, pose);
        }

        for (round, wall) in walls.into_iter().enumerate() {
            for _ in 0..4 {
                let query = Query::new(&mut random);
                let expected = query.brute_force(random.world.state());
                assert_eq!(query.ask(&random.world), expected, "seed {seed}, round {round}");
                hit_count += usize::from(expected.ray.is_some());
            }

            let pose = random.pose();
            match round % 4 {
                0 => _ = random.world.set_pose(wall, pose),
                1 => _ = random.world.remove(wall),
                2 => random.edit(),
                _ => random.world.step(TICK_SECONDS),
            }
        }
    }
    assert!(hit_count > 200, "only {hit_count} rays hit anything");
}

#[test]
fn several_threads_can_query_a_world_whose_index_is_stale() {
    let mut random = RandomWorld::new(1, 100);
    for round in 0..20 {
        random.edit();
        random.world.step(TICK_SECONDS);
        let queries: Vec<_> = (0..40).map(|_| Query::new(&mut random)).collect();

        let world = &random.world;
        std::thread::scope(|scope| {
            for share in queries.chunks(10) {
                scope.spawn(move || {
                    for query in share {
                        assert_eq!(query.ask(world), query.brute_force(world.state()), "round {round}");
                    }
                });
            }
        });
    }
}

#[test]
fn a_search_is_given_only_the_bodies_near_it() {
    let mut world = World::new(Solver::default());
    let cube = Blueprint::new(&Body::default(), &Material::default()).unwrap();
    for index in 0..1000_u16 {
        let body = world.add(&cube);
        world.set_pose(body, Pose::at([3.0 * f32::from(index), 0.0, 0.0]));
    }
    let ray = SweptSphere {
        centre: [30.0, 5.0, 0.0].into(),
        radius: 0.0,
        displacement: [0.0, -10.0, 0.0].into(),
    };

    let mut visited = Vec::new();
    for _ in 0..20 {
        visited.clear();
        let index = world.query_index();
        index.search(&world.state().bodies, ray, 0.0, |slot, _| visited.push(slot));
    }

    assert_eq!(visited, [Slot(10)]);
}
