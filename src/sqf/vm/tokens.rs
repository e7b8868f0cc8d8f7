//! Compiled code as a list of tokens. Comments, spacing, case and spare brackets leave no trace in it.

use smol_str::{SmolStr, StrExt, format_smolstr};

use super::code::Op;
use super::{Block, Value, Vm};

#[derive(Clone, Debug)]
pub struct Token {
    pub text: SmolStr,
    /// Where its operation stands in the source.
    pub offset: u32,
    /// How many blocks lie around it.
    pub depth: u32,
}

impl Vm {
    pub fn tokens(&self, block: &Block) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.add_tokens(block, 0, &mut tokens);
        tokens
    }

    fn add_tokens(&self, block: &Block, depth: u32, tokens: &mut Vec<Token>) {
        let name = |&symbol| self.symbols.name(symbol).to_ascii_lowercase_smolstr();
        for (op, &offset) in block.ops.iter().zip(&block.offsets) {
            let text = match op {
                Op::Pop => continue,
                Op::Push(Value::Number(number)) => format_smolstr!("{number}"),
                Op::Push(Value::Text(text)) => format_smolstr!("\"{}", &***text),
                Op::Push(_) => "{".into(),
                Op::Array(count) => format_smolstr!("[{count}"),
                Op::Local(symbol) | Op::Global(symbol) => name(symbol),
                Op::SetLocal(symbol) | Op::SetGlobal(symbol) => format_smolstr!("={}", name(symbol)),
                Op::Private(symbols) => {
                    let mut names: Vec<SmolStr> = symbols.iter().map(name).collect();
                    names.sort_unstable();
                    format_smolstr!("private {}", names.join(" "))
                }
                Op::Report(fault) => format_smolstr!("!{}", fault.message),
                _ => command_at(&block.source.text[offset as usize..]),
            };
            tokens.push(Token { text, offset, depth });
            for child in Block::children(std::slice::from_ref(op)) {
                self.add_tokens(child, depth + 1, tokens);
                tokens.push(Token { text: "}".into(), offset, depth });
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
