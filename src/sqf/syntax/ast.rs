//! The syntax tree. Names keep their spelling; SQF compares them without case.

use smol_str::SmolStr;

#[derive(Clone, Debug)]
pub struct Statement {
    /// The variable that is assigned, if any.
    pub target: Option<SmolStr>,
    /// `local _x = 1`, which makes the variable in the current block and then assigns it.
    pub is_private: bool,
    pub value: Expr,
    pub at: u32,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub at: u32,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(f32),
    Text(SmolStr),
    Variable(SmolStr),
    Array(Vec<Expr>),
    /// With the offset of its closing brace.
    Code(Vec<Statement>, u32),
    Nular(SmolStr),
    Unary(SmolStr, Box<Expr>),
    /// Binary commands, applied from left to right. A list keeps a long sum from being a deep tree.
    Chain(Box<Expr>, Vec<Link>),
}

#[derive(Clone, Debug)]
pub struct Link {
    pub command: SmolStr,
    pub at: u32,
    pub right: Expr,
}

impl Expr {
    /// The expressions directly inside this one, those of a code block's statements included.
    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let operand = match &self.kind {
            ExprKind::Unary(_, operand) | ExprKind::Chain(operand, _) => Some(&**operand),
            _ => None,
        };
        let links = if let ExprKind::Chain(_, links) = &self.kind { links.as_slice() } else { &[] };
        let items = if let ExprKind::Array(items) = &self.kind { items.as_slice() } else { &[] };
        let right_operands = links.iter().map(|link| &link.right);
        let values = self.statements().iter().map(|statement| &statement.value);
        operand.into_iter().chain(right_operands).chain(items).chain(values)
    }

    /// Empty unless this is a code block.
    pub fn statements(&self) -> &[Statement] {
        if let ExprKind::Code(statements, _) = &self.kind { statements } else { &[] }
    }

    /// Visits this expression and all inside it, outer ones first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }

    /// The operand, if this is that unary command.
    pub fn operand_of(&self, command: &str) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Unary(name, operand) if name.eq_ignore_ascii_case(command) => Some(operand),
            _ => None,
        }
    }
}

impl Statement {
    /// These statements and all inside them, outer ones first.
    pub fn all_in(script: &[Statement]) -> Vec<&Statement> {
        let mut found: Vec<&Statement> = script.iter().collect();
        for statement in script {
            statement.value.walk(&mut |expr| found.extend(expr.statements()));
        }
        found
    }

    /// Whether a variable or a string in it holds `part`, ignoring case.
    pub fn mentions(&self, part: &str) -> bool {
        let part = part.to_ascii_lowercase();
        let holds = |text: &SmolStr| text.to_ascii_lowercase().contains(&part);
        let target_holds = |statement: &Statement| statement.target.as_ref().is_some_and(holds);
        let mut found = target_holds(self);
        self.value.walk(&mut |expr| {
            found |= match &expr.kind {
                ExprKind::Variable(text) | ExprKind::Text(text) => holds(text),
                _ => expr.statements().iter().any(target_holds),
            };
        });
        found
    }
}
