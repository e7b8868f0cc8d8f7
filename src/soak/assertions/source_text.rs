//! An expression as one short line of code. The tree does not know where an expression ends, so it is written anew.

use crate::sqf::syntax::{Expr, ExprKind, Source};

const CHARS_MAX: usize = 70;

pub fn source_text(source: &Source, expr: &Expr) -> String {
    super::values::shortened(written(source, expr), CHARS_MAX)
}

fn written(source: &Source, expr: &Expr) -> String {
    match &expr.kind {
        ExprKind::Number(number) => number.to_string(),
        ExprKind::Text(text) => format!("\"{text}\""),
        ExprKind::Variable(name) | ExprKind::Nular(name) => name.to_string(),
        ExprKind::Array(items) => {
            let items: Vec<String> = items.iter().map(|item| written(source, item)).collect();
            format!("[{}]", items.join(","))
        }
        ExprKind::Code(_, end) => {
            let words: Vec<&str> = source.text[expr.at as usize + 1..*end as usize].split_whitespace().collect();
            format!("{{{}}}", words.join(" "))
        }
        ExprKind::Unary(command, operand) => {
            let space = if command.starts_with(char::is_alphabetic) { " " } else { "" };
            format!("{command}{space}{}", as_operand(source, operand))
        }
        ExprKind::Chain(first, links) => {
            let mut text = as_operand(source, first);
            for link in links {
                text += &format!(" {} {}", link.command, as_operand(source, &link.right));
            }
            text
        }
    }
}

fn as_operand(source: &Source, expr: &Expr) -> String {
    let text = written(source, expr);
    if let ExprKind::Chain(..) = expr.kind { format!("({text})") } else { text }
}
