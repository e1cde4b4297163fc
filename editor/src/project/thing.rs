//! What a path in a scene leads to.

use feelwright_params::ParamPath;

/// Something that can be selected.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Thing {
    Scene,
    Solver,
    Material,
    Layer,
    Body,
    Heap,
    Crowd,
    Joint,
    Effect,
    Emitter,
    Character,
    Controller,
    Ragdoll,
    Limb,
    Lift,
    Rule,
    Take,
    Target,
    Graph,
    Parameter,
    State,
    Node,
    Transition,
    Comment,
    GraphLayer,
    Mask,
    Clip,
    ClipFile,
    /// A list, or a field of one of the above.
    Part,
}

impl Thing {
    pub fn at(path: &[String]) -> Self {
        match path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [] => Self::Scene,
            ["physics"] => Self::Solver,
            ["materials", _] => Self::Material,
            ["bodies", _] => Self::Body,
            ["layers", _] => Self::Layer,
            ["heaps", _] => Self::Heap,
            ["crowds", _] => Self::Crowd,
            ["joints", _] => Self::Joint,
            ["effects", _] => Self::Effect,
            ["effects", _, "emitters", _] => Self::Emitter,
            ["rules", _] => Self::Rule,
            ["lifts", _] => Self::Lift,
            ["takes", _] => Self::Take,
            ["targets", _] => Self::Target,
            ["characters", _, "controller"] => Self::Controller,
            ["characters", _, "ragdoll"] => Self::Ragdoll,
            ["characters", _, "ragdoll", "limbs", _] => Self::Limb,
            ["characters", _] => Self::Character,
            ["characters", _, "graph", ref rest @ ..] => {
                rest.chunks(2).fold(Self::Graph, |outer, entry| match (outer, entry) {
                    (Self::Graph, ["parameters", _]) => Self::Parameter,
                    (Self::Graph, ["layers", _]) => Self::GraphLayer,
                    (Self::Graph, ["masks", _]) => Self::Mask,
                    (Self::Graph, ["clips", _]) => Self::Clip,
                    (Self::Graph, ["clip_files", _]) => Self::ClipFile,
                    (Self::Graph | Self::GraphLayer | Self::State, ["states", _]) => Self::State,
                    (Self::Graph | Self::GraphLayer | Self::State, ["transitions", _]) => Self::Transition,
                    (Self::Graph | Self::GraphLayer | Self::State, ["comments", _]) => Self::Comment,
                    (Self::State, ["nodes", _]) => Self::Node,
                    _ => Self::Part,
                })
            }
            _ => Self::Part,
        }
    }

    /// What the list at a path holds.
    pub fn listed_in(list: &ParamPath) -> Self {
        Self::at(&list.child(""))
    }

    /// Whether it is an entry of a list, with a name that the designer gave it.
    pub fn is_named(self) -> bool {
        !matches!(
            self,
            Self::Scene | Self::Solver | Self::Graph | Self::Controller | Self::Ragdoll | Self::Part
        )
    }

    /// The name of the innermost thing of this kind that a path leads to or through.
    pub fn name_in(self, path: &[String]) -> Option<&str> {
        (1..=path.len())
            .rfind(|length| Self::at(&path[..*length]) == self)
            .map(|length| path[length - 1].as_str())
    }

    /// The innermost thing that a path leads to or through.
    pub fn around(path: &[String]) -> ParamPath {
        let length = (0..=path.len()).rfind(|length| Self::at(&path[..*length]) != Self::Part);
        ParamPath::new(&path[..length.unwrap_or(0)])
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Solver => "physics",
            Self::Material => "material",
            Self::Body => "body",
            Self::Layer => "layer",
            Self::Heap => "heap",
            Self::Crowd => "crowd",
            Self::Joint => "joint",
            Self::Effect => "effect",
            Self::Emitter => "emitter",
            Self::Character => "character",
            Self::Controller => "controller",
            Self::Ragdoll => "ragdoll",
            Self::Limb => "limb",
            Self::Lift => "lift",
            Self::Rule => "rule",
            Self::Take => "take",
            Self::Target => "target",
            Self::Graph => "graph",
            Self::Parameter => "parameter",
            Self::State => "state",
            Self::Node => "node",
            Self::Transition => "transition",
            Self::Comment => "comment",
            Self::GraphLayer => "graph layer",
            Self::Mask => "mask",
            Self::Clip => "clip",
            Self::ClipFile => "clip file",
            Self::Part => "part",
        }
    }
}
