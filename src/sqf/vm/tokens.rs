//! Compiled code as a list of tokens. Comments, spacing, case and spare brackets leave no trace in it.

use smol_str::{SmolStr, StrExt, format_smolstr};

use super::code::Op;
use super::{Block, Value, Vm};

#[derive(Clone, Debug)]
pub struct Token {
    pub role: Role,
    /// Names and commands are in lower case.
    pub text: SmolStr,
    /// Where its operation stands in the source.
    pub offset: u32,
    pub ran_at_start_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Number,
    Text,
    Variable,
    Assigned,
    /// A command that we cannot run.
    Unknown,
    Other,
}

impl Token {
    /// What may be the name of a variable or of a file.
    pub fn name(&self) -> Option<&str> {
        matches!(self.role, Role::Text | Role::Variable | Role::Assigned).then_some(&self.text)
    }
}

impl Vm {
    pub fn tokens(&self, block: &Block) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.add_tokens(block, &mut tokens);
        tokens
    }

    fn add_tokens(&self, block: &Block, tokens: &mut Vec<Token>) {
        let name = |&symbol| self.symbols.name(symbol).to_ascii_lowercase_smolstr();
        for (number, (op, &offset)) in (0..).zip(block.ops.iter().zip(&block.offsets)) {
            let written = &block.source.text[offset as usize..];
            let (role, text) = match op {
                Op::Pop => continue,
                Op::Push(Value::Number(number)) => (Role::Number, format_smolstr!("{number}")),
                Op::Push(Value::Text(text)) => (Role::Text, SmolStr::new(&***text)),
                Op::Local(symbol) | Op::Global(symbol) => (Role::Variable, name(symbol)),
                Op::SetLocal(symbol) | Op::SetGlobal(symbol) => (Role::Assigned, name(symbol)),
                Op::Unknown(..) => (Role::Unknown, command_at(written)),
                Op::Array(count) => (Role::Other, format_smolstr!("[{count}")),
                Op::Private(symbols) => {
                    let mut names: Vec<SmolStr> = symbols.iter().map(name).collect();
                    names.sort_unstable();
                    (Role::Other, format_smolstr!("private {}", names.join(" ")))
                }
                Op::Report(fault) => (Role::Other, fault.message.as_str().into()),
                _ => (Role::Other, command_at(written)),
            };
            let token = Token { role, text, offset, ran_at_start_up: number < block.reached_at_start_up.get() };
            tokens.push(token.clone());
            for child in Block::children(std::slice::from_ref(op)) {
                self.add_tokens(child, tokens);
                tokens.push(Token { text: "}".into(), ..token.clone() });
            }
        }
    }
}

fn command_at(text: &str) -> SmolStr {
    let word = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    let is_pair = ["==", "!=", "<=", ">=", ">>", "&&", "||"].iter().any(|pair| text.starts_with(pair));
    let length = if word > 0 { word } else { 1 + usize::from(is_pair) };
    match text.get(..length).unwrap_or_default().to_ascii_lowercase_smolstr().as_str() {
        "and" => "&&".into(),
        "or" => "||".into(),
        "not" => "!".into(),
        "mod" => "%".into(),
        other => other.into(),
    }
}
