//! The menus that add an entry to a list, each ready to use.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_params::{Kind, Param, ParamPath, Value};
use feelwright_runtime::animation::{
    self, BoneMask, ClipFile, ClipSettings, Comment, Node, NodeKind, Parameter, State,
};
use feelwright_runtime::particles::{Effect, Emitter};
use feelwright_runtime::physics::{Body, BodyKind, Joint, JointKind, Material, Shape};
use feelwright_runtime::{Crowd, Deed, Heap, Layer, Lift, Limb, Occasion, Pattern, Rule};
use glam::Vec3;

use crate::document::{ItemKind, templates};
use crate::ui::PanelContext;
use crate::ui::{Action, Pane, UiCommand, theme, widgets};
use crate::util::text::sentence;
use crate::util::with;

/// A menu with more entries than this has a search field.
const SEARCHED_ABOVE: usize = 8;

/// A button that opens the menu for a list. Transitions have none, since they are drawn, and takes and targets are made in their panes.
pub fn button(ui: &mut Ui, context: &mut PanelContext, list: &ParamPath) {
    let item_kind = ItemKind::listed_in(list);
    if item_kind != ItemKind::Transition {
        let button = widgets::icon_button(ui, icons::PLUS, &format!("Add {}", item_kind.noun()));
        match item_kind {
            ItemKind::Take => context
                .requests
                .actions
                .extend(button.clicked().then_some(Action::Reveal(Pane::Take))),
            ItemKind::Target => context
                .requests
                .actions
                .extend(button.clicked().then_some(Action::Reveal(Pane::Metrics))),
            _ => widgets::menu(&button, |ui| menu(ui, context, list, None)),
        }
    }
}

/// `position` is where in a graph to put it.
pub fn menu(ui: &mut Ui, context: &mut PanelContext, list: &ParamPath, position: Option<[f32; 2]>) {
    let offers = offers(context, list, position.unwrap_or_else(|| free_position(context, list)));
    let search = if offers.len() > SEARCHED_ABOVE {
        ui.set_max_width(260.0);
        widgets::menu_search(ui)
    } else {
        String::new()
    };
    let mut found: Vec<_> = offers
        .iter()
        .filter(|offer| widgets::matches(&offer.label, &search))
        .collect();
    // Enter takes the first, which is the nearest match.
    found.sort_by_key(|offer| if search.is_empty() { 0 } else { offer.label.len() });
    let entered = found
        .first()
        .filter(|_| !search.is_empty() && ui.input(|input| input.key_pressed(eframe::egui::Key::Enter)));
    if let Some(Offer {
        name, value, list: own, ..
    }) = found
        .iter()
        .filter(|offer| ui.button(&offer.label).clicked())
        .last()
        .or(entered)
    {
        let (change, made) = context.project.plan_add(
            &own.map_or_else(|| list.clone(), |own| list.parent().child(own)),
            name,
            value.clone(),
        );
        context.request(Action::Create(change, made));
        ui.close();
    }
    if ItemKind::listed_in(list) == ItemKind::Character {
        if ui.button("From a model file…").clicked() {
            context.command(UiCommand::AddCharacter);
            ui.close();
        }
    } else if offers.is_empty() {
        ui.label(theme::faint(match ItemKind::listed_in(list) {
            ItemKind::Joint => "Add a dynamic body first",
            ItemKind::Crowd => "Add a character with clips first",
            ItemKind::Lift => "Make a body kinematic first",
            ItemKind::Limb => "The character's model has no bones to spare",
            _ => "The character's model has no clips",
        }));
    } else if found.is_empty() {
        ui.label(theme::faint("Nothing matches"));
    }
}

struct Offer {
    label: String,
    name: String,
    value: Value,
    /// Another list of the same owner, if it does not belong in the menu's own.
    list: Option<&'static str>,
}

fn offer(label: &str, name: &str, value: &impl Param) -> Offer {
    Offer {
        label: label.to_owned(),
        name: name.to_owned(),
        value: value.to_value(),
        list: None,
    }
}

/// Each variant of a choice, at its defaults, with its label.
fn variants<T: Param>() -> Vec<(String, T)> {
    let Kind::Choice(variants) = T::kind() else {
        return Vec::new();
    };
    variants()
        .iter()
        .filter_map(|it| Some((sentence(it.name), T::from_value(&it.variant())?)))
        .collect()
}

fn offers(context: &PanelContext, list: &ParamPath, position: [f32; 2]) -> Vec<Offer> {
    let (project, character) = (context.project, ItemKind::Character.name_in(list).unwrap_or_default());
    let clips = project.clips(character).into_iter();
    let comment = Offer {
        list: Some("comments"),
        ..offer("Comment", "Comment", &with!(Comment { position: position }))
    };
    match ItemKind::listed_in(list) {
        ItemKind::Material => vec![offer("New material", "material", &Material::default())],
        ItemKind::Emitter => vec![offer("New emitter", "emitter", &Emitter::default())],
        ItemKind::Effect => {
            let emitters = [("emitter", Emitter::default())].into_iter().collect();
            let empty = with!(Effect {
                position: project.free_spot().into(),
                emitters: emitters
            });
            let placed = |(name, effect): &(String, Effect)| {
                offer(
                    &sentence(name),
                    name,
                    &with!(Effect {
                        position: empty.position,
                        emitters: effect.emitters.clone()
                    }),
                )
            };
            std::iter::once(offer("New effect", "effect", &empty))
                .chain(super::particles::samples().iter().map(placed))
                .collect()
        }
        ItemKind::Rule => {
            let (scene, first) = (project.scene(), |mut names: Vec<&str>| {
                names.pop().unwrap_or_default().to_owned()
            });
            let effect = first(
                scene
                    .effects
                    .iter()
                    .filter(|(_, it)| it.waits)
                    .map(|(name, _)| name)
                    .collect(),
            );
            let rule = |(label, mut when): (String, Occasion)| {
                match &mut when {
                    Occasion::Contact { body, .. } => {
                        context.selection.followed_body().unwrap_or_default().clone_into(body)
                    }
                    Occasion::Clip { character, .. }
                    | Occasion::Jump { character }
                    | Occasion::Land { character, .. }
                    | Occasion::Knocked { character, .. } => {
                        *character = first(scene.characters.names().take(1).collect())
                    }
                    _ => {}
                }
                let (name, then) = (
                    label.to_lowercase(),
                    vec![Deed::Play {
                        effect: effect.clone(),
                        upright: false,
                    }],
                );
                offer(
                    &format!("On a {name} event"),
                    &name,
                    &with!(Rule { when: when, then: then }),
                )
            };
            variants().into_iter().map(rule).collect()
        }
        ItemKind::Body => {
            let position = (project.free_spot() + Vec3::Y * 2.0).into();
            let body = |(label, shape): (String, Shape)| {
                offer(
                    &label,
                    &label.to_lowercase(),
                    &with!(Body {
                        kind: if matches!(shape, Shape::Mesh { .. }) {
                            BodyKind::Static
                        } else {
                            BodyKind::Dynamic
                        },
                        position: if matches!(shape, Shape::Mesh { .. }) {
                            [0.0; 3]
                        } else {
                            position
                        },
                        shape: shape
                    }),
                )
            };
            variants().into_iter().map(body).collect()
        }
        ItemKind::Layer => vec![offer("New layer", "layer", &Layer::default())],
        ItemKind::Heap => {
            let body = with!(Body {
                shape: Shape::Box { size: [0.5; 3] },
                position: (project.free_spot() + Vec3::Y * 0.25).into()
            });
            let heap = |pattern| {
                with!(Heap {
                    count: 28,
                    pattern: pattern,
                    spacing: [0.55, 0.5, 0.55],
                    body: body.clone()
                })
            };
            variants::<Pattern>()
                .into_iter()
                .map(|(label, it)| offer(&label, &label.to_lowercase(), &heap(it)))
                .collect()
        }
        ItemKind::Crowd => {
            let crowd = |name: &str| {
                let clips = vec![project.clips(name).first().copied()?.to_owned()];
                let position = (project.free_spot() + Vec3::NEG_Z * 6.0).into();
                Some(offer(
                    &format!("Copies of {name}"),
                    "crowd",
                    &with!(Crowd {
                        count: 49,
                        character: name.to_owned(),
                        clips: clips,
                        position: position
                    }),
                ))
            };
            project.scene().characters.names().filter_map(crowd).collect()
        }
        ItemKind::Joint => joints(context),
        ItemKind::Lift => {
            let kinematic = project
                .scene()
                .bodies
                .iter()
                .filter(|(_, body)| body.kind == BodyKind::Kinematic);
            kinematic
                .map(|(name, _)| offer(&format!("Move {name}"), name, &with!(Lift { body: name.to_owned() })))
                .collect()
        }
        ItemKind::Limb => {
            let bones = project
                .model(character)
                .into_iter()
                .flat_map(|it| it.skin_joints().iter().map(|joint| it.rig().skeleton().name(*joint)));
            bones
                .filter(|bone| project.value(&list.child(bone)).is_none())
                .map(|bone| offer(&format!("On {bone}"), bone, &Limb::default()))
                .collect()
        }
        ItemKind::Parameter => variants::<Parameter>()
            .iter()
            .map(|(label, it)| offer(label, &label.to_lowercase(), it))
            .collect(),
        ItemKind::State => {
            let machine = with!(State {
                position: position,
                states: [("Empty", State::default())].into_iter().collect()
            });
            let others = [
                offer("Empty state", "Empty", &with!(State { position: position })),
                offer("State machine", "Machine", &machine),
                comment,
            ];
            others
                .into_iter()
                .chain(clips.map(|clip| offer(&format!("Play {clip}"), clip, &templates::clip_state(clip, position))))
                .collect()
        }
        ItemKind::Node => {
            let parameters = project
                .scene()
                .characters
                .get(character)
                .into_iter()
                .flat_map(|it| it.graph.parameters.iter());
            let floats: Vec<_> = parameters
                .filter(|(_, it)| matches!(it, Parameter::Float { .. }))
                .map(|(name, _)| name)
                .collect();
            let float = |place: usize| {
                floats
                    .get(place)
                    .or(floats.first())
                    .copied()
                    .unwrap_or_default()
                    .to_owned()
            };
            let mixer = |(mut label, mut kind): (String, NodeKind)| {
                match &mut kind {
                    NodeKind::Clip { .. } => return None,
                    NodeKind::Blend { parameter, .. } => *parameter = float(0),
                    NodeKind::Space1d { parameter, .. } => {
                        (*parameter, label) = (float(0), "Blend space 1D".to_owned())
                    }
                    NodeKind::Space2d { x, y, .. } => {
                        (*x, *y, label) = (float(0), float(1), "Blend space 2D".to_owned())
                    }
                    _ => {}
                }
                Some(offer(
                    &label,
                    &label,
                    &with!(Node {
                        position: position,
                        kind: kind
                    }),
                ))
            };
            let clips = clips.map(|clip| offer(&format!("Play {clip}"), clip, &templates::clip_node(clip, position)));
            variants()
                .into_iter()
                .filter_map(mixer)
                .chain([comment])
                .chain(clips)
                .collect()
        }
        ItemKind::Comment => vec![comment],
        ItemKind::GraphLayer => vec![offer(
            "New layer",
            "layer",
            &with!(animation::Layer {
                states: [("Empty", State::default())].into_iter().collect()
            }),
        )],
        ItemKind::Mask => vec![offer("New mask", "mask", &BoneMask::default())],
        ItemKind::ClipFile => vec![offer("New clip file", "clips", &ClipFile::default())],
        ItemKind::Clip => clips
            .map(|clip| {
                offer(
                    &format!("A cut of {clip}"),
                    &format!("{clip} cut"),
                    &with!(ClipSettings {
                        source: clip.to_owned()
                    }),
                )
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// Each kind of joint, holding the followed body or else the first dynamic one from a point a metre above it.
fn joints(context: &PanelContext) -> Vec<Offer> {
    let dynamic = || {
        context
            .project
            .scene()
            .bodies
            .iter()
            .filter(|(_, body)| body.kind == BodyKind::Dynamic)
    };
    let Some((name, body)) = dynamic()
        .find(|(name, _)| Some(*name) == context.selection.followed_body())
        .or_else(|| dynamic().next())
    else {
        return Vec::new();
    };
    let joint = |(label, mut kind): (String, JointKind)| {
        let above = (Vec3::from(body.position) + Vec3::Y).into();
        match &mut kind {
            JointKind::Ball { anchor, .. } | JointKind::Hinge { anchor, .. } => *anchor = above,
            JointKind::Slider { anchor, .. } | JointKind::Fixed { anchor } => *anchor = body.position,
            JointKind::Distance { anchor, end, .. } | JointKind::Spring { anchor, end, .. } => {
                (*anchor, *end) = (above, body.position)
            }
            _ => {}
        }
        offer(
            &format!("{label} joint on {name}"),
            &label.to_lowercase(),
            &with!(Joint {
                bodies: vec![name.to_owned()],
                kind: kind
            }),
        )
    };
    variants().into_iter().map(joint).collect()
}

/// A place in a graph that no other entry of the list is near.
fn free_position(context: &PanelContext, list: &ParamPath) -> [f32; 2] {
    let Some(Value::Named(entries)) = context.project.value(list) else {
        return [0.0; 2];
    };
    let taken: Vec<[f32; 2]> = entries
        .iter()
        .filter_map(|(_, it)| Param::from_value(it.child("position")?))
        .collect();
    let columns: &[f32] = if ItemKind::listed_in(list) == ItemKind::Node {
        &[-500.0, -750.0]
    } else {
        &[0.0, 280.0, -280.0]
    };
    let places = (0..u8::MAX).flat_map(|row| columns.iter().map(move |x| [*x, f32::from(row) * 20.0]));
    let is_free = |[x, y]: &[f32; 2]| {
        taken
            .iter()
            .all(|it| (it[0] - x).abs() > 200.0 || (it[1] - y).abs() >= 80.0)
    };
    places.into_iter().find(is_free).unwrap_or_default()
}
