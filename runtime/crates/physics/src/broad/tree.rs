//! A balanced tree of boxes, which takes and gives up leaves one at a time.

use crate::bounds::Bounds;

/// A place among a tree's nodes.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct NodeId(u32);

#[derive(Clone, Copy, Debug)]
enum Content<T> {
    Leaf(T),
    Fork([NodeId; 2]),
}

#[derive(Clone, Copy, Debug)]
struct Node<T> {
    bounds: Bounds,
    content: Content<T>,
    parent: Option<NodeId>,
    /// 0 for a leaf.
    height: u8,
}

#[derive(Debug, Default)]
pub(crate) struct Tree<T> {
    nodes: Vec<Node<T>>,
    vacant: Vec<NodeId>,
    root: Option<NodeId>,
}

impl<T: Copy> Tree<T> {
    #[inline]
    fn node(&self, NodeId(place): NodeId) -> &Node<T> {
        &self.nodes[place as usize]
    }

    #[inline]
    fn node_mut(&mut self, NodeId(place): NodeId) -> &mut Node<T> {
        &mut self.nodes[place as usize]
    }

    fn allocate(&mut self, bounds: Bounds, content: Content<T>) -> NodeId {
        let node = Node {
            bounds,
            content,
            parent: None,
            height: 0,
        };
        let Some(id) = self.vacant.pop() else {
            self.nodes.push(node);
            return NodeId(self.nodes.len() as u32 - 1);
        };
        *self.node_mut(id) = node;
        id
    }

    pub fn insert(&mut self, item: T, bounds: Bounds) -> NodeId {
        let leaf = self.allocate(bounds, Content::Leaf(item));
        let Some(mut sibling) = self.root else {
            return *self.root.insert(leaf);
        };
        // Down the side that grows least. Between two that need not grow, down the one that is nearer.
        while let Content::Fork([one, other]) = self.node(sibling).content {
            let cost = |child: NodeId| {
                let own = self.node(child).bounds;
                (
                    own.union(bounds).area() - own.area(),
                    (own.centre() - bounds.centre()).length_squared(),
                )
            };
            sibling = if cost(one) <= cost(other) { one } else { other };
        }
        let fork = self.allocate(bounds, Content::Leaf(item));
        self.replace(sibling, fork);
        self.join(fork, [sibling, leaf]);
        self.mend_above(fork);
        leaf
    }

    pub fn remove(&mut self, leaf: NodeId) {
        self.vacant.push(leaf);
        let Some((fork, Content::Fork([one, other]))) = self.node(leaf).parent.map(|it| (it, self.node(it).content))
        else {
            return self.root = None;
        };
        let sibling = if one == leaf { other } else { one };
        self.replace(fork, sibling);
        self.vacant.push(fork);
        self.mend_above(sibling);
    }

    /// Hangs `new` where `old` hangs.
    fn replace(&mut self, old: NodeId, new: NodeId) {
        let parent = self.node(old).parent;
        self.node_mut(new).parent = parent;
        match parent.map(|parent| &mut self.node_mut(parent).content) {
            Some(Content::Fork(children)) => children[usize::from(children[1] == old)] = new,
            _ => self.root = Some(new),
        }
    }

    fn join(&mut self, fork: NodeId, children: [NodeId; 2]) {
        children
            .into_iter()
            .for_each(|child| self.node_mut(child).parent = Some(fork));
        let ([one, other], node) = (children.map(|child| *self.node(child)), self.node_mut(fork));
        (node.content, node.bounds) = (Content::Fork(children), one.bounds.union(other.bounds));
        node.height = one.height.max(other.height).saturating_add(1);
    }

    /// Refits each fork on the way up. Its lower child changes places with a grandchild if that makes the boxes
    /// smaller, or if the fork has grown too lopsided.
    fn mend_above(&mut self, mut below: NodeId) {
        const MOST_LOPSIDED: u8 = 4;
        while let Some((fork, Content::Fork([one, other]))) =
            self.node(below).parent.map(|it| (it, self.node(it).content))
        {
            let [mut low, high] = if self.node(one).height <= self.node(other).height {
                [one, other]
            } else {
                [other, one]
            };
            if let Content::Fork([first, second]) = self.node(high).content {
                let lopsided = self.node(high).height - self.node(low).height > MOST_LOPSIDED;
                let area = |stays: NodeId| self.node(stays).bounds.union(self.node(low).bounds).area();
                let first_stays = if lopsided {
                    self.node(first).height <= self.node(second).height
                } else {
                    area(first) <= area(second)
                };
                let [stays, rises] = if first_stays { [first, second] } else { [second, first] };
                if lopsided || area(stays) < self.node(high).bounds.area() {
                    self.join(high, [stays, low]);
                    low = rises;
                }
            }
            self.join(fork, [low, high]);
            below = fork;
        }
    }

    /// Calls `visit` with each leaf whose box, and every box above it, is `wanted`.
    pub fn visit(&self, wanted: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(T)) {
        self.root
            .into_iter()
            .for_each(|root| self.descend(root, &wanted, &mut visit));
    }

    fn descend(&self, mut from: NodeId, wanted: &impl Fn(&Bounds) -> bool, visit: &mut impl FnMut(T)) {
        while wanted(&self.node(from).bounds) {
            match self.node(from).content {
                Content::Leaf(item) => return visit(item),
                Content::Fork([one, other]) => {
                    self.descend(one, wanted, visit);
                    from = other;
                }
            }
        }
    }
}
