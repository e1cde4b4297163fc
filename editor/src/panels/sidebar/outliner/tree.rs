//! The outliner's tree, flattened into the rows that are not folded away.

use std::collections::BTreeSet;
use std::sync::Arc;

use feelwright_params::{ParamPath, Value};

use crate::document::{ItemKind, Project};
use crate::panels::title;
use crate::ui::widgets;

/// A branch with more children than this starts collapsed.
const MAX_CHILDREN_EXPANDED: usize = 40;

/// An item, or the heading of a list of items.
pub struct Row {
    pub path: ParamPath,
    pub depth: u8,
    pub fold: Fold,
    /// The list that the row's plus button adds to, if it has one.
    pub add_list: Option<ParamPath>,
}

impl Row {
    /// Whether the row is the heading of a list, which cannot be selected.
    pub fn is_list_heading(&self) -> bool {
        ItemKind::at(&self.path) == ItemKind::Field
    }
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Fold {
    /// The row has nothing to fold.
    Leaf,
    Collapsed,
    Expanded,
}

#[derive(Default)]
pub struct Tree {
    /// The branches that the designer has folded the other way from how they start.
    toggled: BTreeSet<ParamPath>,
    /// A long list is too slow to flatten in every frame.
    cache: Option<CachedRows>,
}

struct CachedRows {
    /// The revision of the project that the rows were built from.
    revision: u64,
    rows: Arc<[Row]>,
}

impl Tree {
    /// The rows for a project. When the search changes, call [`Self::invalidate`] first.
    pub fn rows(&mut self, project: &Project, search: &str) -> Arc<[Row]> {
        let revision = project.revision();
        if let Some(cache) = &self.cache
            && cache.revision == revision
        {
            return cache.rows.clone();
        }

        let rows: Arc<[Row]> = self.build_rows(project, search).into();
        self.cache = Some(CachedRows {
            revision,
            rows: rows.clone(),
        });
        rows
    }

    pub fn invalidate(&mut self) {
        self.cache = None;
    }

    /// Expands a collapsed branch, or collapses an expanded one.
    pub fn toggle(&mut self, path: &ParamPath) {
        let was_toggled = self.toggled.remove(path);
        if !was_toggled {
            self.toggled.insert(path.clone());
        }
        self.invalidate();
    }

    fn build_rows(&self, project: &Project, search: &str) -> Vec<Row> {
        let is_searching = !search.is_empty();
        let mut builder = RowBuilder {
            toggled: &self.toggled,
            expand_all: is_searching,
            rows: Vec::new(),
        };
        if let Some(value) = project.value(project.root()) {
            builder.add_root(project.root(), value);
        }

        // A search looks inside every branch, and gives a flat list of items.
        let mut rows = builder.rows;
        if is_searching {
            rows.retain(|row| !row.is_list_heading() && widgets::matches(&title(&row.path), search));
            for row in &mut rows {
                row.depth = 0;
                row.fold = Fold::Leaf;
            }
        }
        rows
    }
}

/// An empty list has no row, since a scene has a dozen of those. [`lists`] is the way to add to one.
fn is_empty_list(value: &Value) -> bool {
    matches!(value, Value::Named(entries) if entries.is_empty())
}

/// A row for each list that can be added to: the open preset's, and then those of a character, or else of the first.
pub fn lists(project: &Project, character: Option<&str>) -> Vec<Row> {
    let characters = &project.scene().characters;
    let character = character
        .filter(|name| characters.get(name).is_some())
        .or(characters.names().next());
    let character = character.map(|name| ItemKind::Character.path(name));

    let mut rows = Vec::new();
    add_lists(project, project.root(), 0, &mut rows);
    if let Some(path) = character.filter(|_| project.root().is_empty()) {
        rows.push(Row {
            path: path.clone(),
            depth: 0,
            fold: Fold::Leaf,
            add_list: None,
        });
        add_lists(project, &path, 1, &mut rows);
    }
    rows
}

fn add_lists(project: &Project, owner: &ParamPath, depth: u8, rows: &mut Vec<Row>) {
    let Some(value) = project.value(owner) else { return };
    let contents = Contents::of(owner, value);
    match contents.list {
        // A transition is made on the graph's canvas.
        Some(list) if ItemKind::listed_in(&list) == ItemKind::Transition => {}
        Some(list) => rows.push(Row {
            path: list.clone(),
            depth,
            fold: Fold::Leaf,
            add_list: Some(list),
        }),
        None => {
            for (child, _) in contents.children {
                add_lists(project, &child, depth, rows);
            }
        }
    }
}

/// A depth-first walk over the open preset.
struct RowBuilder<'a> {
    toggled: &'a BTreeSet<ParamPath>,
    expand_all: bool,
    rows: Vec<Row>,
}

impl RowBuilder<'_> {
    /// The root cannot be collapsed, and its children are listed level with it.
    fn add_root(&mut self, path: &ParamPath, value: &Value) {
        let mut contents = Contents::of(path, value);
        contents.children.retain(|(_, child)| !is_empty_list(child));
        self.rows.push(Row {
            path: path.clone(),
            depth: 0,
            fold: Fold::Leaf,
            add_list: contents.list,
        });
        for (child_path, child) in contents.children {
            self.add_subtree(child_path, child, 0);
        }
    }

    fn add_subtree(&mut self, path: ParamPath, value: &Value, depth: u8) {
        let mut contents = Contents::of(&path, value);
        contents.children.retain(|(_, child)| !is_empty_list(child));
        let fold = self.fold_of(&path, contents.children.len());
        self.rows.push(Row {
            path,
            depth,
            fold,
            add_list: contents.list,
        });

        if fold == Fold::Expanded {
            for (child_path, child) in contents.children {
                self.add_subtree(child_path, child, depth + 1);
            }
        }
    }

    fn fold_of(&self, path: &ParamPath, child_count: usize) -> Fold {
        let starts_collapsed =
            matches!(ItemKind::at(path), ItemKind::Graph | ItemKind::Ragdoll) || child_count > MAX_CHILDREN_EXPANDED;
        let is_collapsed = starts_collapsed != self.toggled.contains(path);

        if child_count == 0 {
            Fold::Leaf
        } else if is_collapsed && !self.expand_all {
            Fold::Collapsed
        } else {
            Fold::Expanded
        }
    }
}

/// What the outliner shows directly under a row.
#[derive(Default)]
struct Contents<'a> {
    /// The list that the children are the entries of. The fields of a record are in none.
    list: Option<ParamPath>,
    children: Vec<(ParamPath, &'a Value)>,
}

impl<'a> Contents<'a> {
    fn of(path: &ParamPath, value: &'a Value) -> Self {
        let kind = ItemKind::at(path);

        // An effect holds only emitters, a ragdoll only limbs and a camera only zones, so these need no heading.
        if kind == ItemKind::Camera {
            return Self::of_inner_list(path, value, ItemKind::CameraZone);
        }
        if kind == ItemKind::Effect {
            return Self::of_inner_list(path, value, ItemKind::Emitter);
        }
        if kind == ItemKind::Ragdoll {
            return Self::of_inner_list(path, value, ItemKind::Limb);
        }

        if matches!(kind, ItemKind::Scene | ItemKind::Character | ItemKind::Graph) {
            Self::of_record(path, value)
        } else {
            Self::of_list(path, value)
        }
    }

    fn of_inner_list(owner_path: &ParamPath, owner: &'a Value, entry_kind: ItemKind) -> Self {
        match owner.child(entry_kind.key()) {
            Some(list) => Self::of_list(&entry_kind.slot_in(owner_path), list),
            None => Self::default(),
        }
    }

    /// The entries of a list. Any other value has no contents.
    fn of_list(path: &ParamPath, value: &'a Value) -> Self {
        let Value::Named(entries) = value else {
            return Self::default();
        };
        Self {
            list: Some(path.clone()),
            children: entries.iter().map(|(name, entry)| (path.child(name), entry)).collect(),
        }
    }

    /// The fields of a record that are lists or items. A graph's comments are left to its canvas.
    fn of_record(path: &ParamPath, value: &'a Value) -> Self {
        let Value::Record(fields) = value else {
            return Self::default();
        };

        let mut children = Vec::new();
        for (key, field) in fields {
            let field_path = path.child(key);
            let is_list = matches!(field, Value::Named(_));
            let is_item = ItemKind::at(&field_path) != ItemKind::Field;
            if (is_list || is_item) && *key != ItemKind::Comment.key() {
                children.push((field_path, field));
            }
        }
        Self { list: None, children }
    }
}
