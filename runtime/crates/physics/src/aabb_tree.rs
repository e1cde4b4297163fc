//! A dynamic AABB tree: a bounding volume hierarchy that takes and gives up leaves one at a time.
//!
//! The broad phase and the query index keep bodies in such trees. The surface
//! area heuristic guides both insertion and the tree rotations that follow it, because the chance that a query enters a
//! box grows with the area of the box.

use crate::aabb::Aabb;

/// A node is rotated, whatever that does to the areas, once the heights of its children differ by more than this. It
/// keeps the depth logarithmic while leaving most choices to the areas. Chosen by trial.
const MAX_IMBALANCE: u8 = 4;

/// The index of a node in its tree.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct NodeId(u32);

#[derive(Clone, Copy, Debug)]
enum NodeKind<T> {
    Leaf(T),
    Branch([NodeId; 2]),
}

#[derive(Clone, Copy, Debug)]
struct Node<T> {
    bounds: Aabb,
    kind: NodeKind<T>,
    parent: Option<NodeId>,
    /// The number of levels below this node, which is 0 for a leaf.
    height: u8,
}

/// A binary tree of boxes with an item at each leaf.
#[derive(Debug, Default)]
pub(crate) struct AabbTree<T> {
    nodes: Vec<Node<T>>,
    free_nodes: Vec<NodeId>,
    root: Option<NodeId>,
}

impl<T: Copy> AabbTree<T> {
    /// Adds a leaf, and returns the id to remove it by.
    pub fn insert(&mut self, item: T, bounds: Aabb) -> NodeId {
        // A NaN would spread to the boxes above the leaf, and hide the other leaves under them.
        let bounds = bounds.without_nan();
        let leaf = self.allocate(bounds, NodeKind::Leaf(item));
        let Some(mut sibling) = self.root else {
            self.root = Some(leaf);
            return leaf;
        };

        // Descend into the child whose area grows least. Between two that grow equally, take the nearer.
        while let NodeKind::Branch([left, right]) = self.node(sibling).kind {
            let cost = |child: NodeId| {
                let child_bounds = self.node(child).bounds;
                let growth = child_bounds.union_without_nan(bounds).half_area() - child_bounds.half_area();
                let distance_squared = (child_bounds.centre() - bounds.centre()).length_squared();
                (growth, distance_squared)
            };
            sibling = if cost(left) <= cost(right) { left } else { right };
        }

        // A new node takes the sibling's place, and becomes a branch when it is given its children.
        let branch = self.allocate(bounds, NodeKind::Leaf(item));
        self.replace_child(sibling, branch);
        self.set_children(branch, [sibling, leaf]);
        self.refit_ancestors(branch);
        leaf
    }

    /// Removes a leaf. Its sibling takes the place of their parent.
    pub fn remove(&mut self, leaf: NodeId) {
        self.free_nodes.push(leaf);
        let Some((parent, [left, right])) = self.parent_and_its_children(leaf) else {
            self.root = None;
            return;
        };

        let sibling = if left == leaf { right } else { left };
        self.replace_child(parent, sibling);
        self.free_nodes.push(parent);
        self.refit_ancestors(sibling);
    }

    /// Gives a leaf another box where it hangs. It costs far less than inserting it again, and suits a short move.
    pub fn refit(&mut self, leaf: NodeId, bounds: Aabb) {
        self.node_mut(leaf).bounds = bounds.without_nan();
        self.refit_ancestors(leaf);
    }

    /// Calls `visit` with the item of each leaf whose box, and every box above it, passes `test`.
    pub fn query(&self, test: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(T)) {
        if let Some(root) = self.root {
            self.query_subtree(root, &test, &mut visit);
        }
    }

    fn query_subtree(&self, mut node: NodeId, test: &impl Fn(&Aabb) -> bool, visit: &mut impl FnMut(T)) {
        while test(&self.node(node).bounds) {
            match self.node(node).kind {
                NodeKind::Leaf(item) => return visit(item),
                NodeKind::Branch([left, right]) => {
                    // Recursing on one child and looping on the other saves half of the calls.
                    self.query_subtree(left, test, visit);
                    node = right;
                }
            }
        }
    }

    /// Recomputes the box and the height of the nodes above one, and rotates the tree on the way up.
    fn refit_ancestors(&mut self, mut node: NodeId) {
        while let Some((parent, [left, right])) = self.parent_and_its_children(node) {
            let children = if self.node(left).height <= self.node(right).height {
                self.rotate(left, right)
            } else {
                self.rotate(right, left)
            };
            let before = *self.node(parent);
            self.set_children(parent, children);

            // Above a node that is as it was, nothing has changed.
            let after = self.node(parent);
            if after.height == before.height && after.bounds == before.bounds {
                return;
            }
            node = parent;
        }
    }

    /// Swaps the shorter of two siblings with a child of the taller, if that shrinks the taller one's box or the pair
    /// is out of balance. Returns the two nodes that are siblings afterwards.
    #[inline]
    fn rotate(&mut self, short: NodeId, tall: NodeId) -> [NodeId; 2] {
        let NodeKind::Branch([first, second]) = self.node(tall).kind else {
            return [short, tall];
        };

        // One child of the taller node stays to be paired with the shorter node, and the other rises.
        let is_unbalanced = self.node(tall).height - self.node(short).height > MAX_IMBALANCE;
        let area_with_short = |child: NodeId| {
            self.node(child)
                .bounds
                .union_without_nan(self.node(short).bounds)
                .half_area()
        };
        let first_stays = if is_unbalanced {
            self.node(first).height <= self.node(second).height
        } else {
            area_with_short(first) <= area_with_short(second)
        };
        let [stays, rises] = if first_stays { [first, second] } else { [second, first] };

        // The box above both siblings is the same either way, so only the taller one's area can change.
        if is_unbalanced || area_with_short(stays) < self.node(tall).bounds.half_area() {
            self.set_children(tall, [stays, short]);
            [rises, tall]
        } else {
            [short, tall]
        }
    }

    /// Gives `new` the place of `old` under its parent, or as the root.
    fn replace_child(&mut self, old: NodeId, new: NodeId) {
        let parent = self.node(old).parent;
        self.node_mut(new).parent = parent;
        if let Some(parent) = parent
            && let NodeKind::Branch(children) = &mut self.node_mut(parent).kind
        {
            children[usize::from(children[1] == old)] = new;
        } else {
            self.root = Some(new);
        }
    }

    /// Makes a node the branch above two others, and fits its box and height to them.
    fn set_children(&mut self, branch: NodeId, children: [NodeId; 2]) {
        for child in children {
            self.node_mut(child).parent = Some(branch);
        }

        let [left, right] = children.map(|child| *self.node(child));
        let node = self.node_mut(branch);
        node.kind = NodeKind::Branch(children);
        node.bounds = left.bounds.union_without_nan(right.bounds);
        node.height = left.height.max(right.height).saturating_add(1);
    }

    #[inline]
    fn parent_and_its_children(&self, node: NodeId) -> Option<(NodeId, [NodeId; 2])> {
        let parent = self.node(node).parent?;
        match self.node(parent).kind {
            NodeKind::Branch(children) => Some((parent, children)),
            NodeKind::Leaf(_) => None,
        }
    }

    fn allocate(&mut self, bounds: Aabb, kind: NodeKind<T>) -> NodeId {
        let node = Node {
            bounds,
            kind,
            parent: None,
            height: 0,
        };
        let Some(id) = self.free_nodes.pop() else {
            self.nodes.push(node);
            return NodeId(self.nodes.len() as u32 - 1);
        };
        *self.node_mut(id) = node;
        id
    }

    #[inline]
    fn node(&self, NodeId(index): NodeId) -> &Node<T> {
        &self.nodes[index as usize]
    }

    #[inline]
    fn node_mut(&mut self, NodeId(index): NodeId) -> &mut Node<T> {
        &mut self.nodes[index as usize]
    }
}
