//! An arrangement of panes as the preferences store it. The form is ours, so it outlives changes to the docking crate.

use egui_tiles::{Container, Linear, LinearDir, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

use super::Pane;

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub enum Dock {
    Pane(Pane),
    Tabs(Vec<Dock>),
    /// Parts side by side, each with its share of the width.
    Row(Vec<(f32, Dock)>),
    /// Parts from top to bottom, each with its share of the height.
    Column(Vec<(f32, Dock)>),
}

impl Dock {
    /// The arrangement of a docking tree, unless the tree is empty.
    pub fn from_tree(tree: &Tree<Pane>) -> Option<Self> {
        Self::from_tile(&tree.tiles, tree.root()?)
    }

    fn from_tile(tiles: &Tiles<Pane>, id: TileId) -> Option<Self> {
        let container = match tiles.get(id)? {
            Tile::Pane(pane) => return Some(Self::Pane(*pane)),
            Tile::Container(container) => container,
        };
        let children = container
            .children()
            .filter_map(|&id| Some((id, Self::from_tile(tiles, id)?)));

        Some(match container {
            Container::Tabs(_) => Self::Tabs(children.map(|(_, child)| child).collect()),
            Container::Linear(linear) => {
                let parts = children.map(|(id, child)| (linear.shares[id], child)).collect();
                match linear.dir {
                    LinearDir::Horizontal => Self::Row(parts),
                    LinearDir::Vertical => Self::Column(parts),
                }
            }
            // The editor makes no grids, so one is kept as a row of equal parts.
            Container::Grid(_) => Self::Row(children.map(|(_, child)| (1.0, child)).collect()),
        })
    }

    /// A docking tree in this arrangement, with the viewport and each of some tabs in it.
    pub fn to_tree(&self, tabs: &[Pane]) -> Tree<Pane> {
        let mut tiles = Tiles::default();
        let root = self.insert_into(&mut tiles);

        // A stored arrangement may lack a pane, such as one that a later release added. That joins the fullest container.
        for &pane in [Pane::Viewport].iter().chain(tabs) {
            if tiles.find_pane(&pane).is_some() {
                continue;
            }
            let id = tiles.insert_pane(pane);
            let containers = tiles.tiles_mut().filter_map(|tile| match tile {
                Tile::Container(container) => Some(container),
                Tile::Pane(_) => None,
            });
            if let Some(fullest) = containers.max_by_key(|container| container.num_children()) {
                fullest.add_child(id);
            }
        }

        Tree::new("panes", root, tiles)
    }

    fn insert_into(&self, tiles: &mut Tiles<Pane>) -> TileId {
        match self {
            Self::Pane(pane) => tiles.insert_pane(*pane),
            Self::Tabs(tabs) => {
                let mut ids = Vec::new();
                for tab in tabs {
                    ids.push(tab.insert_into(tiles));
                }
                tiles.insert_tab_tile(ids)
            }
            Self::Row(parts) => insert_linear(tiles, LinearDir::Horizontal, parts),
            Self::Column(parts) => insert_linear(tiles, LinearDir::Vertical, parts),
        }
    }
}

fn insert_linear(tiles: &mut Tiles<Pane>, direction: LinearDir, parts: &[(f32, Dock)]) -> TileId {
    let mut linear = Linear::new(direction, Vec::new());
    for (share, part) in parts {
        let id = part.insert_into(tiles);
        linear.add_child(id);

        // The share comes from a file, and none may make a pane vanish.
        linear.shares.set_share(id, share.clamp(0.02, 100.0));
    }
    tiles.insert_container(linear)
}
