//! The menus that add an item to a list. Each item that they offer is ready to use.

mod camera_items;
mod game_items;
mod graph_items;
mod hit_items;
mod level_pieces;
mod mesh_items;
mod new_item;
mod pose_items;
mod scene_items;
#[cfg(test)]
mod tests;

use eframe::egui::{Key, Response, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::Sound;
use feelwright_runtime::tuning::Variant;
use new_item::NewItem;

use crate::document::ItemKind;
use crate::ui::{Action, Pane, PanelContext, UiCommand, theme, widgets};

/// A menu with more items than this gets a search field.
const MAX_ITEMS_WITHOUT_SEARCH: usize = 8;

/// A search field would otherwise stretch its menu, so the menu is held to this width, in points.
const SEARCH_MENU_WIDTH: f32 = 260.0;

/// A plus button that adds to a list, through a menu if there is a choice to make.
pub fn button(ui: &mut Ui, context: &mut PanelContext, list: &ParamPath) {
    button_in_row(ui, context, list, None);
}

/// The same button. A click on `row`, if there is one, counts as a click on it.
pub fn button_in_row(ui: &mut Ui, context: &mut PanelContext, list: &ParamPath, row: Option<&Response>) {
    // A transition is added by dragging from one state to another.
    let kind = ItemKind::listed_in(list);
    if kind == ItemKind::Transition {
        return;
    }

    let mut button = widgets::icon_button(ui, icons::PLUS, &format!("Add {}", kind.noun()));
    if let Some(row) = row {
        button = button.union(row.clone());
    }

    // A take is made by playing, and a target in its own pane.
    if kind == ItemKind::Take {
        if button.clicked() {
            context.command(UiCommand::PlayCharacter);
        }
    } else if kind == ItemKind::Target {
        if button.clicked() {
            context.request(Action::Reveal(Pane::Metrics));
        }
    } else if !(button.clicked() && add_only_item(context, list)) {
        widgets::menu(&button, |ui| menu(ui, context, list, None));
    }
}

/// Adds the item that a list's menu would offer, if it would offer just one. Returns whether it did.
fn add_only_item(context: &mut PanelContext, list: &ParamPath) -> bool {
    let position = graph_items::free_position(context.project, list);
    let items = items_for(context, list, position);
    if let [item] = &items[..] {
        add(context, list, item);
    }
    items.len() == 1
}

/// Adds an item, and asks at once for any file that it needs.
fn add(context: &mut PanelContext, list: &ParamPath, item: &NewItem) {
    let (change, path) = item.plan_add(context.project, list);
    context.request(Action::Create(change, path.clone()));
    if let Some(field) = item.missing_file() {
        context.request(Action::ChooseFile(path.join(field.iter())));
    }
}

/// The contents of a list's menu. An item of a graph goes to `position` on the canvas, or else where there is room.
pub fn menu(ui: &mut Ui, context: &mut PanelContext, list: &ParamPath, position: Option<[f32; 2]>) {
    let position = position.unwrap_or_else(|| graph_items::free_position(context.project, list));
    let items = items_for(context, list, position);

    let search = if items.len() > MAX_ITEMS_WITHOUT_SEARCH {
        ui.set_max_width(SEARCH_MENU_WIDTH);
        widgets::menu_search(ui)
    } else {
        String::new()
    };
    let mut matching: Vec<_> = items
        .iter()
        .filter(|item| widgets::matches(&item.label, &search))
        .collect();

    // The shortest label is taken for the best match. It comes first, and Enter picks it.
    let mut picked = None;
    if !search.is_empty() {
        matching.sort_by_key(|item| item.label.len());
        if ui.input(|input| input.key_pressed(Key::Enter)) {
            picked = matching.first();
        }
    }
    for item in &matching {
        if ui.button(&item.label).clicked() {
            picked = Some(item);
        }
    }

    if let Some(item) = picked {
        add(context, list, item);
        ui.close();
    }

    // A character needs a file dialog. Any other menu that is empty says why.
    let kind = ItemKind::listed_in(list);
    if kind == ItemKind::Character {
        if ui.button("From a model file…").clicked() {
            context.command(UiCommand::AddCharacter);
            ui.close();
        }
    } else if items.is_empty() {
        ui.label(theme::faint(empty_menu_hint(kind)));
    } else if matching.is_empty() {
        ui.label(theme::faint("Nothing matches"));
    }
}

/// Everything that a list's menu offers, in order.
fn items_for(context: &PanelContext, list: &ParamPath, position: [f32; 2]) -> Vec<NewItem> {
    let project = context.project;
    let followed_body = context.selection.followed_body();
    let character = ItemKind::Character.name_in(list).unwrap_or_default();

    match ItemKind::listed_in(list) {
        ItemKind::Material => scene_items::materials(),
        ItemKind::MaterialPair => scene_items::material_pairs(project),
        ItemKind::Layer => vec![scene_items::layer()],
        ItemKind::Body => {
            let mut items = scene_items::bodies(project);
            items.extend(level_pieces::all(context));
            items
        }
        ItemKind::Heap => scene_items::heaps(project),
        ItemKind::Joint => scene_items::joints(project, followed_body),
        ItemKind::Lift => scene_items::lifts(project),
        ItemKind::Effect => scene_items::effects(project),
        ItemKind::Emitter => vec![scene_items::emitter()],
        ItemKind::Crowd => scene_items::crowds(project),
        ItemKind::Limb => scene_items::limbs(project, character, list),
        ItemKind::Rule => scene_items::rules(project, followed_body),
        ItemKind::Sound => vec![NewItem::new("New sound", "sound", &Sound::default())],
        ItemKind::Variant => vec![NewItem::new("Empty variant", "variant", &Variant::default())],

        ItemKind::Hitbox => hit_items::hitboxes(project, character),
        ItemKind::Hurtbox => hit_items::hurtboxes(project, character),
        ItemKind::Warp => hit_items::warps(project, character),
        ItemKind::Window => vec![hit_items::window()],

        ItemKind::Prop => mesh_items::props(project, character),
        ItemKind::Morph => mesh_items::morphs(project, character),
        ItemKind::LookAt => pose_items::look_ats(context, character),
        ItemKind::TwoBoneIk => pose_items::two_bone_iks(context, character),
        ItemKind::SpringChain => pose_items::spring_chains(project, character),
        ItemKind::SpringCollider => pose_items::spring_colliders(project, character),

        ItemKind::CameraZone => camera_items::zones(context),

        ItemKind::Button => game_items::buttons(project),
        ItemKind::Value => game_items::values(),
        ItemKind::Mechanic => game_items::mechanics(project),

        ItemKind::Parameter => graph_items::parameters(),
        ItemKind::State => graph_items::states(project, character, position),
        ItemKind::Node => graph_items::nodes(project, character, position),
        ItemKind::Comment => vec![graph_items::comment(position)],
        ItemKind::GraphLayer => vec![graph_items::layer()],
        ItemKind::Mask => vec![graph_items::mask()],
        ItemKind::ClipFile => vec![graph_items::clip_file()],
        ItemKind::Clip => graph_items::clip_cuts(project, character),

        // These are added in other ways.
        ItemKind::Character | ItemKind::Transition | ItemKind::Take | ItemKind::Target => Vec::new(),

        // No list holds these.
        ItemKind::Scene
        | ItemKind::Camera
        | ItemKind::Solver
        | ItemKind::Controller
        | ItemKind::Ragdoll
        | ItemKind::Graph
        | ItemKind::Field => Vec::new(),
    }
}

/// Why there is nothing to add. Only a few kinds need something to exist first, and the last is a cut of a clip.
fn empty_menu_hint(kind: ItemKind) -> &'static str {
    if kind == ItemKind::Joint {
        "Add a dynamic body first"
    } else if kind == ItemKind::Crowd {
        "Add a character with clips first"
    } else if kind == ItemKind::MaterialPair {
        "Add another material first"
    } else if kind == ItemKind::Lift {
        "Make a body kinematic first"
    } else if kind == ItemKind::Mechanic {
        "Mechanics are written in Rust, and added in the game's own editor"
    } else if matches!(kind, ItemKind::Warp | ItemKind::Hitbox) {
        "Give a clip a window first, in the Clips tab"
    } else if kind == ItemKind::Morph {
        "The character's model has no morph targets to spare"
    } else if matches!(kind, ItemKind::Limb | ItemKind::Hurtbox | ItemKind::Prop) || kind.is_for_posing() {
        "The character's model has no bones to spare"
    } else {
        "The character's model has no clips"
    }
}
