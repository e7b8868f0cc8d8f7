//! Compiled code as a list of tokens. Comments, spacing, case and spare brackets leave no trace in it.

use smol_str::{SmolStr, StrExt, format_smolstr};

use super::{BlockId, CommandId, Compiled, Op};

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

struct Tokenizer<'a> {
    code: &'a Compiled,
    begun: &'a [u32],
    can_run: fn(CommandId) -> bool,
    tokens: Vec<Token>,
}

impl Compiled {
    /// `begun` has, for each block, how many of its operations start-up began. It is empty if none did.
    pub fn tokens(&self, block: BlockId, begun: &[u32], can_run: fn(CommandId) -> bool) -> Vec<Token> {
        let mut tokenizer = Tokenizer { code: self, begun, can_run, tokens: Vec::new() };
        tokenizer.add_block(block);
        tokenizer.tokens
    }

    /// Tells blocks apart by what they do. The layout and the names of their locals do not count.
    pub fn fingerprint(&self, block: BlockId) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        let mut locals = Vec::new();
        for token in self.tokens(block, &[], |_| true) {
            let is_local = token.text.starts_with('_') && !["_this", "_x"].contains(&token.text.as_str());
            if is_local && token.role != Role::Text {
                let number = locals.iter().position(|known| *known == token.text).unwrap_or(locals.len());
                locals.extend((number == locals.len()).then_some(token.text));
                hasher.update(&(number as u32).to_le_bytes());
            } else if token.role != Role::Other || !token.text.starts_with("private ") {
                hasher.update(token.text.as_bytes());
            } else {
                continue;
            }
            hasher.update(&[token.role as u8]);
        }
        hasher.finalize()
    }
}

impl Tokenizer<'_> {
    fn add_block(&mut self, block: BlockId) {
        let begun = self.begun.get(block.index()).copied().unwrap_or(0);
        for (number, index) in (0..).zip(self.code.block(block).ops.clone()) {
            let op = self.code.ops[index as usize];
            let Some((role, text)) = self.describe(op) else { continue };
            let offset = self.code.offsets[index as usize];
            let token = Token { role, text, offset, ran_at_start_up: number < begun };
            self.tokens.push(token.clone());
            for inner in op.blocks() {
                self.add_block(inner);
                self.tokens.push(Token { text: "}".into(), ..token.clone() });
            }
        }
    }

    fn name(&self, index: u32) -> SmolStr {
        self.code.names[index as usize].to_ascii_lowercase_smolstr()
    }

    fn describe(&self, op: Op) -> Option<(Role, SmolStr)> {
        Some(match op {
            Op::Pop | Op::End | Op::RecordCall(_) => return None,
            Op::Number(number) => (Role::Number, format_smolstr!("{number}")),
            Op::Text(index) => (Role::Text, self.code.texts[index as usize].clone()),
            Op::Local(index) | Op::Global(index) => (Role::Variable, self.name(index)),
            Op::SetLocal(index) | Op::SetGlobal(index) | Op::SetOwnLocal(index) => (Role::Assigned, self.name(index)),
            Op::Array(count) => (Role::Other, format_smolstr!("[{count}")),
            Op::Private(list) => {
                let mut names: Vec<SmolStr> =
                    self.code.name_lists[list as usize].iter().map(|&it| self.name(it)).collect();
                names.sort_unstable();
                (Role::Other, format_smolstr!("private {}", names.join(" ")))
            }
            Op::SyntaxError => (Role::Other, self.code.error.as_ref()?.message.as_str().into()),
            Op::Code(_) => (Role::Other, "{".into()),
            Op::If(_) | Op::IfElse(_) => (Role::Other, "if".into()),
            Op::ExitWith(_) => (Role::Other, "exitwith".into()),
            Op::And(_) => (Role::Other, "&&".into()),
            Op::Or(_) => (Role::Other, "||".into()),
            Op::Nular(command)
            | Op::Unary(command)
            | Op::Select(command)
            | Op::Not(command)
            | Op::Binary(command)
            | Op::BinaryOnAny(command)
            | Op::BinaryOnPair(command)
            | Op::Arithmetic(_, command) => {
                (if (self.can_run)(command) { Role::Other } else { Role::Unknown }, usual_name(command))
            }
        })
    }
}

/// One spelling for the commands that have two.
fn usual_name(command: CommandId) -> SmolStr {
    match command.name() {
        "and" => "&&".into(),
        "or" => "||".into(),
        "not" => "!".into(),
        "mod" => "%".into(),
        other => other.to_ascii_lowercase_smolstr(),
    }
}
