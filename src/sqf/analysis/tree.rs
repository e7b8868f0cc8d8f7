//! All the code of a mission as one table of nodes, so that a fact or a finding can name a node by its number.
//!
//! A node comes after all that it contains, which is also the order in which the engine evaluates them.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, StrExt};
use std::ops::RangeInclusive;

use super::pattern;
use crate::sqf::signatures::{self, Arity, Signature};
use crate::sqf::syntax::{Expr, ExprKind, Link, Statement};

/// The parser limits nesting, but not the length of a chain such as `a + b + c`, which becomes depth here.
const DEPTH_MAX: usize = 600;
const GLANCE_NODES_MAX: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

/// A variable's name. Spellings that differ only in case are one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);

pub enum Kind {
    Number(f32),
    Text(SmolStr),
    Variable(Name),
    Assign(Name, NodeId),
    Array(Box<[NodeId]>),
    /// Code in braces, or a whole script.
    Block(Box<[NodeId]>),
    Command(Command),
    /// The operands of a chain that is too long to follow.
    Opaque(Box<[NodeId]>),
}

#[derive(Clone, Copy)]
pub struct Command {
    /// Never empty.
    pub forms: &'static [Signature],
    pub left: Option<NodeId>,
    pub right: Option<NodeId>,
}

struct Node {
    kind: Kind,
    /// The offset in the script's source.
    at: u32,
    /// The first node of its subtree.
    first: NodeId,
    parent: Option<NodeId>,
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    /// In lower case, and as first spelt.
    names: Vec<(SmolStr, SmolStr)>,
    names_by_key: HashMap<SmolStr, Name>,
    private_assignments: HashSet<NodeId>,
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Command {
    /// In its usual spelling.
    pub fn name(&self) -> &'static str {
        self.forms[0].name
    }
}

impl Tree {
    pub fn kind(&self, node: NodeId) -> &Kind {
        &self.nodes[node.index()].kind
    }

    pub fn offset(&self, node: NodeId) -> u32 {
        self.nodes[node.index()].at
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.index()].parent
    }

    /// The node, its parent and so on.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    pub fn span(&self, node: NodeId) -> RangeInclusive<NodeId> {
        self.nodes[node.index()].first..=node
    }

    pub fn contains(&self, outer: NodeId, inner: NodeId) -> bool {
        self.span(outer).contains(&inner)
    }

    pub fn subtree(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (self.span(node).start().0..=node.0).map(NodeId)
    }

    /// The last nodes of a subtree, from its root backwards. The limit keeps a search for each finding cheap.
    pub fn glance(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        self.subtree(node).rev().take(GLANCE_NODES_MAX)
    }

    pub fn between(&self, first: NodeId, last: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        (first.0..last.0).map(NodeId)
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn command(&self, node: NodeId) -> Option<Command> {
        if let Kind::Command(command) = self.kind(node) { Some(*command) } else { None }
    }

    pub fn command_name(&self, node: NodeId) -> Option<&'static str> {
        self.command(node).map(|command| command.name())
    }

    /// The right operand, if the node is that command.
    pub fn operand_of(&self, node: NodeId, name: &str) -> Option<NodeId> {
        self.command(node).filter(|command| command.name() == name)?.right
    }

    /// Both operands, if the node is that binary command.
    pub fn operands_of(&self, node: NodeId, name: &str) -> Option<(NodeId, NodeId)> {
        let command = self.command(node).filter(|command| command.name() == name)?;
        command.left.zip(command.right)
    }

    pub fn variable(&self, node: NodeId) -> Option<Name> {
        if let Kind::Variable(name) = self.kind(node) { Some(*name) } else { None }
    }

    /// The variable, if the node is an assignment.
    pub fn target(&self, node: NodeId) -> Option<Name> {
        if let Kind::Assign(name, _) = self.kind(node) { Some(*name) } else { None }
    }

    /// Whether the node is an assignment of the form `local _name = value`.
    pub fn is_private_assignment(&self, node: NodeId) -> bool {
        self.private_assignments.contains(&node)
    }

    pub fn assigned_value(&self, node: NodeId) -> Option<NodeId> {
        if let Kind::Assign(_, value) = self.kind(node) { Some(*value) } else { None }
    }

    /// Whether two short expressions are written alike.
    pub fn is_same(&self, a: NodeId, b: NodeId) -> bool {
        let is_alike = |(a, b)| match (self.kind(a), self.kind(b)) {
            (Kind::Number(a), Kind::Number(b)) => a == b,
            (Kind::Text(a), Kind::Text(b)) => a == b,
            (Kind::Variable(a), Kind::Variable(b)) => a == b,
            (Kind::Array(a), Kind::Array(b)) => a.len() == b.len(),
            (Kind::Command(a), Kind::Command(b)) => std::ptr::eq(a.forms, b.forms),
            _ => false,
        };
        self.glance(a).zip(self.glance(b)).all(is_alike)
    }

    pub fn is_array(&self, node: NodeId) -> bool {
        matches!(self.kind(node), Kind::Array(_))
    }

    pub fn text(&self, node: NodeId) -> Option<&SmolStr> {
        if let Kind::Text(text) = self.kind(node) { Some(text) } else { None }
    }

    pub fn number(&self, node: NodeId) -> Option<f32> {
        if let Kind::Number(number) = self.kind(node) { Some(*number) } else { None }
    }

    /// Empty unless the node is an array.
    pub fn items(&self, node: NodeId) -> &[NodeId] {
        if let Kind::Array(items) = self.kind(node) { items } else { &[] }
    }

    /// Empty unless the node is a block.
    pub fn statements(&self, node: NodeId) -> &[NodeId] {
        if let Kind::Block(statements) = self.kind(node) { statements } else { &[] }
    }

    pub fn is_block(&self, node: NodeId) -> bool {
        matches!(self.kind(node), Kind::Block(_))
    }

    /// In lower case.
    pub fn key(&self, name: Name) -> &SmolStr {
        &self.names[name.0 as usize].0
    }

    pub fn spelling(&self, name: Name) -> &SmolStr {
        &self.names[name.0 as usize].1
    }

    pub fn is_local(&self, name: Name) -> bool {
        self.key(name).starts_with('_')
    }

    /// `None` if no code has a variable of that name.
    pub fn name(&self, spelling: &str) -> Option<Name> {
        self.names_by_key.get(&spelling.to_ascii_lowercase_smolstr()).copied()
    }

    /// Adds a script as one block. `offset` maps the syntax tree's offsets to those of the source.
    pub(super) fn add_script(&mut self, statements: &[Statement], offset: &dyn Fn(u32) -> u32) -> NodeId {
        Builder { tree: self, offset }.block(statements, 0, 0)
    }

    fn intern(&mut self, spelling: &SmolStr) -> Name {
        let spelling = pattern::restore_holes(spelling);
        let next = Name(self.names.len() as u32);
        *self.names_by_key.entry(spelling.to_ascii_lowercase_smolstr()).or_insert_with_key(|key| {
            self.names.push((key.clone(), spelling));
            next
        })
    }
}

struct Builder<'a> {
    tree: &'a mut Tree,
    offset: &'a dyn Fn(u32) -> u32,
}

impl Builder<'_> {
    fn push(&mut self, kind: Kind, at: u32) -> NodeId {
        let id = NodeId(self.tree.nodes.len() as u32);
        let mut first = id;
        let mut adopt = |child: &NodeId| {
            let child = &mut self.tree.nodes[child.index()];
            child.parent = Some(id);
            first = first.min(child.first);
        };
        match &kind {
            Kind::Number(_) | Kind::Text(_) | Kind::Variable(_) => {}
            Kind::Assign(_, value) => adopt(value),
            Kind::Array(children) | Kind::Block(children) | Kind::Opaque(children) => children.iter().for_each(adopt),
            Kind::Command(command) => command.left.iter().chain(&command.right).for_each(adopt),
        }
        self.tree.nodes.push(Node { kind, at: (self.offset)(at), first, parent: None });
        id
    }

    fn block(&mut self, statements: &[Statement], at: u32, depth: usize) -> NodeId {
        let statements = statements.iter().map(|statement| self.statement(statement, depth + 1)).collect();
        self.push(Kind::Block(statements), at)
    }

    fn statement(&mut self, statement: &Statement, depth: usize) -> NodeId {
        let value = self.expression(&statement.value, depth + 1);
        let Some(target) = &statement.target else { return value };
        let name = self.tree.intern(target);
        let assignment = self.push(Kind::Assign(name, value), statement.at);
        if statement.is_private {
            self.tree.private_assignments.insert(assignment);
        }
        assignment
    }

    fn expression(&mut self, expr: &Expr, depth: usize) -> NodeId {
        let kind = match &expr.kind {
            ExprKind::Number(number) => Kind::Number(*number),
            ExprKind::Text(text) => Kind::Text(pattern::restore_holes(text)),
            ExprKind::Variable(name) => Kind::Variable(self.tree.intern(name)),
            ExprKind::Array(items) => Kind::Array(items.iter().map(|item| self.expression(item, depth + 1)).collect()),
            ExprKind::Code(statements, _) => return self.block(statements, expr.at, depth),
            ExprKind::Nular(name) => command(name, Arity::Nular, None, None),
            ExprKind::Unary(name, operand) => {
                command(name, Arity::Unary, None, Some(self.expression(operand, depth + 1)))
            }
            ExprKind::Chain(first, links) => return self.chain(first, links, depth),
        };
        self.push(kind, expr.at)
    }

    fn chain(&mut self, first: &Expr, links: &[Link], depth: usize) -> NodeId {
        if depth + links.len() > DEPTH_MAX {
            let operands = std::iter::once(first).chain(links.iter().map(|link| &link.right));
            let operands = operands.map(|operand| self.expression(operand, depth + 1)).collect();
            return self.push(Kind::Opaque(operands), first.at);
        }
        let depth = depth + links.len();
        let mut left = self.expression(first, depth);
        for link in links {
            let right = self.expression(&link.right, depth);
            left = self.push(command(&link.command, Arity::Binary, Some(left), Some(right)), link.at);
        }
        left
    }
}

fn command(name: &str, arity: Arity, left: Option<NodeId>, right: Option<NodeId>) -> Kind {
    match signatures::forms(name, arity) {
        [] => Kind::Opaque(left.into_iter().chain(right).collect()),
        forms => Kind::Command(Command { forms, left, right }),
    }
}
