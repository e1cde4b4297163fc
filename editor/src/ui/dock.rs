//! A layout of panes in a form of our own, which stays readable whatever the docking crate does.

use egui_tiles::{Container, Linear, LinearDir, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};

use super::Pane;

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub enum Dock {
    Pane(Pane),
    Tabs(Vec<Dock>),
    /// Each with its share of the room.
    Row(Vec<(f32, Dock)>),
    Column(Vec<(f32, Dock)>),
}

impl Dock {
    pub fn of(tree: &Tree<Pane>) -> Option<Self> {
        Self::at(&tree.tiles, tree.root()?)
    }

    fn at(tiles: &Tiles<Pane>, id: TileId) -> Option<Self> {
        let shared = |container: &Container, share: &dyn Fn(TileId) -> f32| {
            container
                .children()
                .filter_map(|id| Some((share(*id), Self::at(tiles, *id)?)))
                .collect()
        };
        Some(match tiles.get(id)? {
            Tile::Pane(pane) => Self::Pane(*pane),
            Tile::Container(Container::Tabs(tabs)) => {
                Self::Tabs(tabs.children.iter().filter_map(|id| Self::at(tiles, *id)).collect())
            }
            Tile::Container(own @ Container::Linear(it)) if it.dir == LinearDir::Vertical => {
                Self::Column(shared(own, &|id| it.shares[id]))
            }
            Tile::Container(own @ Container::Linear(it)) => Self::Row(shared(own, &|id| it.shares[id])),
            Tile::Container(grid) => Self::Row(shared(grid, &|_| 1.0)),
        })
    }

    /// A pane that it lacks, such as one from a later release, joins its longest row of tabs.
    pub fn tree(&self) -> Tree<Pane> {
        let mut tiles = Tiles::default();
        let root = self.insert(&mut tiles);
        for pane in Pane::ALL {
            if tiles.find_pane(&pane).is_none() {
                let id = tiles.insert_pane(pane);
                let containers = tiles
                    .tiles_mut()
                    .filter_map(|it| if let Tile::Container(own) = it { Some(own) } else { None });
                containers
                    .max_by_key(|it| it.num_children())
                    .into_iter()
                    .for_each(|it| it.add_child(id));
            }
        }
        Tree::new("panes", root, tiles)
    }

    fn insert(&self, tiles: &mut Tiles<Pane>) -> TileId {
        let (direction, parts) = match self {
            Self::Pane(pane) => return tiles.insert_pane(*pane),
            Self::Tabs(tabs) => {
                let tabs = tabs.iter().map(|it| it.insert(tiles)).collect();
                return tiles.insert_tab_tile(tabs);
            }
            Self::Row(parts) => (LinearDir::Horizontal, parts),
            Self::Column(parts) => (LinearDir::Vertical, parts),
        };
        let mut linear = Linear::new(direction, Vec::new());
        for (share, part) in parts {
            let id = part.insert(tiles);
            linear.add_child(id);
            linear.shares.set_share(id, share.clamp(0.02, 100.0));
        }
        tiles.insert_container(linear)
    }
}
