//! The control structures of SQF, which its grammar does not know: they are commands with blocks as operands.

use super::tree::{NodeId, Tree};

/// How a block comes to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A script, or a block that is stored or handed on. Its callers decide which locals it sees.
    Routine,
    /// After `then` or `else`.
    Branch,
    /// After `exitWith`.
    Exit,
    /// After `case` or `default`.
    Case,
    /// The body of a loop.
    Loop,
    /// The right side of `&&` or `||`, or the condition of `while`.
    Condition,
    /// Any other block that runs where it stands, such as after `call`, `try` or `isNil`.
    Inline,
}

impl Tree {
    pub fn role(&self, block: NodeId) -> Role {
        let Some(parent) = self.parent(block) else { return Role::Routine };
        let Some(command) = self.command(parent) else { return Role::Routine };
        let is_right = command.right == Some(block);
        let is_under = |name| self.parent(parent).and_then(|outer| self.command_name(outer)) == Some(name);
        match (command.name(), is_right) {
            ("then", true) => Role::Branch,
            ("else", _) if is_under("then") => Role::Branch,
            ("exitWith", true) => Role::Exit,
            (":" | "default", true) => Role::Case,
            ("forEach" | "count" | "forEachMember", false) | ("waitUntil", true) => Role::Loop,
            ("do", true) => match command.left.and_then(|head| self.command_name(head)) {
                Some("switch" | "with") => Role::Inline,
                _ => Role::Loop,
            },
            ("while", true) if is_under("do") => Role::Condition,
            ("&&" | "and" | "||" | "or", true) => Role::Condition,
            ("call" | "isNil" | "try" | "catch", true) => Role::Inline,
            _ => Role::Routine,
        }
    }

    pub fn is_routine(&self, node: NodeId) -> bool {
        self.is_block(node) && self.role(node) == Role::Routine
    }

    /// The blocks around a node, from the innermost to its routine.
    pub fn scopes(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let enclosing = |node| self.ancestors(node).skip(1).find(|&outer| self.is_block(outer));
        let outwards = move |&block: &NodeId| if self.is_routine(block) { None } else { enclosing(block) };
        std::iter::successors(enclosing(node), outwards)
    }

    pub fn routine_of(&self, node: NodeId) -> NodeId {
        self.scopes(node).last().unwrap_or(node)
    }

    /// The statement that holds a node, in the innermost block.
    pub fn statement_of(&self, node: NodeId) -> NodeId {
        let is_statement = |&inner: &NodeId| self.parent(inner).is_some_and(|outer| self.is_block(outer));
        self.ancestors(node).find(is_statement).unwrap_or(node)
    }

    /// The statements of its block that follow a statement.
    pub fn statements_after(&self, statement: NodeId) -> &[NodeId] {
        let all = self.parent(statement).map_or(&[][..], |block| self.statements(block));
        &all[all.partition_point(|&other| other <= statement)..]
    }

    /// The condition, if the node is an `if` with `then` or `exitWith`.
    pub fn condition_of(&self, node: NodeId) -> Option<NodeId> {
        let (head, _) = self.operands_of(node, "then").or_else(|| self.operands_of(node, "exitWith"))?;
        self.operand_of(head, "if")
    }

    /// The expressions that decide whether a node runs, within its routine, from the innermost.
    pub fn guards(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let inside = self.ancestors(node).take_while(|&inner| !self.is_routine(inner));
        inside.filter_map(|inner| {
            let command = self.command(self.parent(inner)?)?;
            match command.name() {
                "then" | "exitWith" | "do" | ":" | "&&" | "and" | "||" | "or" if command.right == Some(inner) => {
                    command.left
                }
                _ => None,
            }
        })
    }

    /// The variable of `for "_i" from .. to ..`, given what stands before `do`.
    pub fn loop_variable(&self, head: NodeId) -> Option<&str> {
        let mut parts = std::iter::successors(Some(head), |&part| self.command(part)?.left);
        let name = parts.find_map(|part| self.operand_of(part, "for"))?;
        self.text(name).map(|name| name.as_str())
    }

    /// The command that takes a node as its right operand, or as an item of it, with the item's index.
    pub fn consumer(&self, node: NodeId) -> Option<(NodeId, Option<usize>)> {
        let parent = self.parent(node)?;
        let (operand, index) = match self.items(parent).binary_search(&node) {
            Ok(index) => (parent, Some(index)),
            Err(_) => (node, None),
        };
        let consumer = self.parent(operand)?;
        (self.command(consumer)?.right == Some(operand)).then_some((consumer, index))
    }

    /// The `format` whose template a string is.
    pub fn format_of(&self, text: NodeId) -> Option<NodeId> {
        let (consumer, index) = self.consumer(text)?;
        (index == Some(0) && self.command_name(consumer) == Some("format")).then_some(consumer)
    }
}
