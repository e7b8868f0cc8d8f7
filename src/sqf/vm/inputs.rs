//! How a command gets its operands and gives its value.
//!
//! Moving a value costs more than most commands do. So a command reads each operand where it lies, and its value is
//! made where it will lie.

use std::rc::Rc;

use super::stack::{Stack, ValueStack};
use super::{Array, Handle, Script, Symbol, Value, Vm};

/// Where an operand lies.
#[derive(Clone)]
pub enum Input {
    /// Under that many other values on the stack.
    Stack {
        depth: u8,
        may_be_nil: bool,
    },
    Local(Symbol),
    Constant(Value),
}

/// What has come of a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    /// These three values are not on the stack yet, since what follows them seldom needs them there.
    False,
    True,
    Nil,
    /// Its value is on the stack.
    Done,
    /// It has started or left a block, or paused the script.
    Pending,
    /// An operand is nil, and nothing was done.
    Declined,
}

impl From<bool> for Reply {
    #[inline(always)]
    fn from(flag: bool) -> Reply {
        if flag { Reply::True } else { Reply::False }
    }
}

impl Input {
    pub(super) const fn stacked(depth: u8) -> Input {
        Input::Stack { depth, may_be_nil: false }
    }

    pub(super) const fn stacked_or_nil(depth: u8) -> Input {
        Input::Stack { depth, may_be_nil: true }
    }

    #[inline(always)]
    pub(super) fn is_stacked(&self) -> bool {
        matches!(self, Input::Stack { .. })
    }
}

impl Vm {
    /// `None` if it is a nil that the command must not be given.
    #[inline(always)]
    pub fn input<'a>(&'a self, input: &'a Input) -> Option<&'a Value> {
        // One test after another is quicker than a `match`, which first works out the variant's number.
        if let Input::Local(symbol) = input {
            let value = &self.script.bindings[self.binding_index(*symbol)?].value;
            return (!value.is_nil()).then_some(value);
        }
        if let Input::Stack { depth, may_be_nil } = input {
            let values = &self.script.values;
            let value = values.get(values.len().wrapping_sub(usize::from(*depth) + 1))?;
            return (!value.is_nil() || *may_be_nil).then_some(value);
        }
        if let Input::Constant(value) = input { Some(value) } else { None }
    }

    /// To be called for each operand, once all have been read.
    #[inline(always)]
    pub fn release(&mut self, input: &Input) {
        if input.is_stacked() {
            self.script.values.drop_top();
        }
    }

    /// Hands over a command's value.
    #[inline(always)]
    pub fn reply(&mut self, value: Value) -> Reply {
        let reply = match value {
            Value::Bool(flag) => flag.into(),
            Value::Nil => Reply::Nil,
            Value::Pending => Reply::Pending,
            Value::Number(number) => self.reply_with_number(number),
            Value::Object(handle) => self.reply_with_object(handle),
            Value::Array(array) => return self.reply_with_array(array),
            _ => return self.reply_with_other(&value),
        };
        value.discard();
        reply
    }

    /// The value of a command that the host has run itself.
    pub fn take_reply(&mut self, reply: Reply) -> Value {
        match reply {
            Reply::False | Reply::True => Value::Bool(reply == Reply::True),
            Reply::Done => self.script.values.pop().unwrap_or_default(),
            Reply::Nil | Reply::Pending | Reply::Declined => Value::Nil,
        }
    }

    #[inline]
    pub(super) fn reply_with_number(&mut self, number: f32) -> Reply {
        self.script.values.push_made(|| Value::Number(number));
        Reply::Done
    }

    fn reply_with_object(&mut self, handle: Handle) -> Reply {
        self.script.values.push_made(|| Value::Object(handle));
        Reply::Done
    }

    fn reply_with_array(&mut self, array: Rc<Array>) -> Reply {
        self.script.values.push_made(|| Value::Array(array));
        Reply::Done
    }

    fn reply_with_other(&mut self, value: &Value) -> Reply {
        self.script.reply_with_copy(value)
    }
}

impl Script {
    /// As [`Vm::reply`], for a value that stays where it is.
    #[inline(always)]
    pub fn reply_with_copy(&mut self, value: &Value) -> Reply {
        if let Value::Bool(flag) = value {
            return (*flag).into();
        }
        self.values.push_copy(value);
        Reply::Done
    }
}
