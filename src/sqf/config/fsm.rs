//! A state machine, as the FSM editor saves it.

use super::{Config, ConfigValue, NodeId};
use crate::sqf::Files;
use crate::sqf::syntax::{Source, SyntaxError, SyntaxErrorKind};

/// All code of one running machine shares its local variables. Code that is absent or blank is `None`.
#[derive(Debug)]
pub struct Fsm<Piece = Source> {
    pub states: Vec<State<Piece>>,
    /// An index into `states`.
    pub initial_state: usize,
}

#[derive(Debug)]
pub struct State<Piece> {
    /// The machine ends once this state's `init` has run.
    pub is_final: bool,
    /// Runs on entering the state.
    pub init: Option<Piece>,
    /// Runs before each test of the links.
    pub precondition: Option<Piece>,
    /// In the order in which they are tested: highest priority first.
    pub links: Vec<Link<Piece>>,
}

#[derive(Debug)]
pub struct Link<Piece> {
    /// An index into [`Fsm::states`].
    pub to: usize,
    pub precondition: Option<Piece>,
    /// Without one, the link is always taken.
    pub condition: Option<Piece>,
    /// Runs when the link is taken.
    pub action: Option<Piece>,
}

impl Fsm {
    /// `files` serves the file's includes.
    pub fn read(files: &dyn Files, path: &str, bytes: &[u8]) -> Result<Fsm, SyntaxError> {
        let config = Config::read(files, path, bytes)?;
        let Some((machine, states)) = config.find(&["FSM"]).zip(config.find(&["FSM", "States"])) else {
            let message = "there is no class FSM with a class States, so this is no state machine";
            return Err(SyntaxError::in_file(SyntaxErrorKind::BadEntry, path, message));
        };
        let reader = Reader { config: &config, machine, list: states, states: config.classes(states).collect() };
        Ok(Fsm {
            states: reader.states.iter().map(|&state| reader.state(state)).collect::<Result<_, _>>()?,
            initial_state: reader.named_state(machine, "initState")?,
        })
    }

    /// The same machine, with each piece of its code in another form.
    pub fn map<Piece>(self, mut convert: impl FnMut(Source) -> Piece) -> Fsm<Piece> {
        let mut states = Vec::new();
        for state in self.states {
            let links = state.links.into_iter().map(|link| Link {
                to: link.to,
                precondition: link.precondition.map(&mut convert),
                condition: link.condition.map(&mut convert),
                action: link.action.map(&mut convert),
            });
            let links = links.collect();
            let init = state.init.map(&mut convert);
            states.push(State {
                is_final: state.is_final,
                init,
                precondition: state.precondition.map(&mut convert),
                links,
            });
        }
        Fsm { states, initial_state: self.initial_state }
    }
}

struct Reader<'a> {
    config: &'a Config,
    machine: NodeId,
    list: NodeId,
    /// In rising order, as a class's entries are.
    states: Vec<NodeId>,
}

impl Reader<'_> {
    fn state(&self, state: NodeId) -> Result<State<Source>, SyntaxError> {
        let config = self.config;
        let name = config.name(state);
        let mut final_names = config.array(self.machine, "finalStates").iter().filter_map(ConfigValue::as_text);
        let mut links: Vec<NodeId> = config.child(state, "Links").iter().flat_map(|&it| config.classes(it)).collect();
        let priority = |link: NodeId| config.number(link, "priority").unwrap_or_default();
        links.sort_by(|&a, &b| priority(b).total_cmp(&priority(a)));
        Ok(State {
            is_final: final_names.any(|final_name| final_name.eq_ignore_ascii_case(name)),
            init: self.code(state, "init"),
            precondition: self.code(state, "precondition"),
            links: links.into_iter().map(|link| self.link(link)).collect::<Result<_, _>>()?,
        })
    }

    fn link(&self, link: NodeId) -> Result<Link<Source>, SyntaxError> {
        Ok(Link {
            to: self.named_state(link, "to")?,
            precondition: self.code(link, "precondition"),
            condition: self.code(link, "condition"),
            action: self.code(link, "action"),
        })
    }

    /// The engine takes comments out of a state machine's code.
    fn code(&self, class: NodeId, property: &str) -> Option<Source> {
        let source = self.config.source(self.config.child(class, property)?)?.without_comments();
        Some(source).filter(|source| !source.text.trim().is_empty())
    }

    fn named_state(&self, class: NodeId, property: &str) -> Result<usize, SyntaxError> {
        let name = self.config.text(class, property).unwrap_or_default();
        let index = self.config.child(self.list, name).and_then(|state| self.states.binary_search(&state).ok());
        index.ok_or_else(|| {
            let node = self.config.child(class, property).unwrap_or(class);
            self.config.error(node, format!("{property} must name a state, and there is none named {name:?}"))
        })
    }
}
