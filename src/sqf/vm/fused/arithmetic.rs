//! Arithmetic on numbers. Each case gives what the command's row would.

use super::Instruction;
use super::run::Cursor;
use crate::sqf::bytecode::Arithmetic;
use crate::sqf::number::whole;
use crate::sqf::vm::{Input, Reply, Value, Vm};

#[derive(Clone, Copy)]
enum Outcome {
    Number(f32),
    Flag(bool),
}

impl Vm {
    #[inline(always)]
    pub(super) fn calculate(
        &mut self,
        arithmetic: Arithmetic,
        [left, right]: &[Input; 2],
        cursor: &mut Cursor,
    ) -> Reply {
        let Some(one) = self.number(left) else { return Reply::Declined };
        let Some(other) = self.number(right) else { return Reply::Declined };
        let Some(mut outcome) = apply(arithmetic, one, other) else { return Reply::Declined };
        self.release(right);
        self.release(left);
        // As long as the next instruction wants the number, it need not be stacked.
        loop {
            let number = match outcome {
                Outcome::Number(number) => number,
                Outcome::Flag(flag) => return flag.into(),
            };
            match cursor.peek() {
                Instruction::Arithmetic { arithmetic, inputs, .. }
                    if let Some(next) = self.calculate_with(number, *arithmetic, inputs) =>
                {
                    outcome = next;
                    cursor.at += 1;
                }
                Instruction::SetLocal { name, value: Input::Stack { .. }, .. }
                    if let Some(index) = self.binding_index(*name) =>
                {
                    self.script.bindings[index].value.overwrite(Value::Number(number));
                    cursor.at += 1;
                    return Reply::Done;
                }
                _ => return self.reply_with_number(number),
            }
        }
    }

    /// `top` stands for the top of the stack.
    #[inline(always)]
    fn calculate_with(&mut self, top: f32, arithmetic: Arithmetic, [left, right]: &[Input; 2]) -> Option<Outcome> {
        const UNDER_TOP: Input = Input::stacked(0);
        if right.is_stacked() {
            let outcome = apply(arithmetic, self.number(&UNDER_TOP)?, top)?;
            self.release(left);
            Some(outcome)
        } else if left.is_stacked() {
            apply(arithmetic, top, self.number(right)?)
        } else {
            None
        }
    }

    #[inline(always)]
    fn number(&self, input: &Input) -> Option<f32> {
        if let Input::Constant(Value::Number(number)) = input {
            return Some(*number);
        }
        if let Value::Number(number) = self.input(input)? { Some(*number) } else { None }
    }
}

/// `None` where the command has more to do, such as logging a zero divisor.
#[inline(always)]
fn apply(arithmetic: Arithmetic, left: f32, right: f32) -> Option<Outcome> {
    Some(match arithmetic {
        Arithmetic::Add => Outcome::Number(left + right),
        Arithmetic::Subtract => Outcome::Number(left - right),
        Arithmetic::Multiply => Outcome::Number(left * right),
        Arithmetic::Divide if right != 0.0 => Outcome::Number(left / right),
        Arithmetic::Divide => return None,
        Arithmetic::Remainder => Outcome::Number((natural(left)? % natural(right)?) as f32),
        Arithmetic::AtMost => Outcome::Flag(left <= right),
        Arithmetic::AtLeast => Outcome::Flag(left >= right),
        Arithmetic::Less => Outcome::Flag(left < right),
        Arithmetic::Greater => Outcome::Flag(left > right),
        Arithmetic::Equal => Outcome::Flag(left == right),
        Arithmetic::Unequal => Outcome::Flag(left != right),
    })
}

/// The number, if it is whole and above zero.
#[inline(always)]
fn natural(number: f32) -> Option<u32> {
    whole(number).filter(|&whole| whole > 0)
}
