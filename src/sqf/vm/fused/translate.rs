//! From operations to instructions.

use super::{Branch, End, Fused, Instruction, NO_ENTRY};
use crate::sqf::Side;
use crate::sqf::bytecode::{BlockId, CommandId, Op};
use crate::sqf::vm::{Input, Module, Value};

/// `takes_list` is [`crate::sqf::Host::takes_list`].
pub fn translate(module: &Module, takes_list: fn(CommandId, usize) -> bool) -> Fused {
    let compiled = &module.compiled;
    let fused = Fused {
        entries: vec![NO_ENTRY; compiled.ops.len()],
        blocks: vec![BlockId::WHOLE_SCRIPT; compiled.ops.len()],
        branches: vec![None; compiled.blocks.len()],
        ..Fused::default()
    };
    let mut translator = Translator { module, takes_list, fused, queued: vec![BlockId::WHOLE_SCRIPT], depth: 0 };
    while let Some(block) = translator.queued.pop() {
        translator.add_block(block);
    }
    let mut fused = translator.fused;
    for (instruction, &op) in (0..).zip(&fused.first_ops) {
        fused.entries[op as usize] = instruction;
    }
    fused.instructions.shrink_to_fit();
    fused
}

struct Translator<'a> {
    module: &'a Module,
    takes_list: fn(CommandId, usize) -> bool,
    fused: Fused,
    /// The blocks that always get a frame, and are still to be translated.
    queued: Vec<BlockId>,
    /// How many branches lie around the current block.
    depth: usize,
}

impl Translator<'_> {
    fn add_block(&mut self, block: BlockId) {
        let ops = self.module.compiled.block(block).ops.clone();
        self.fused.blocks[ops.start as usize..=ops.end as usize].fill(block);
        let mut height = 0;
        for index in ops.clone() {
            let op = self.module.compiled.ops[index as usize];
            height -= op.operands();
            self.add_op(
                op,
                index,
                Branch { outer: block, caller_next: index + 1, outer_values: height, is_lazy: false },
            );
            height += u32::from(op.has_value());
        }
        let end = End {
            block,
            op: ops.end,
            length: ops.end - ops.start,
            resume: self.position() + 1,
            has_value: height > 0,
            is_lazy: self.fused.branches[block.index()].is_some_and(|branch| branch.is_lazy),
        };
        self.begin(ops.end);
        self.fused.instructions.push(Instruction::End(end));
    }

    /// `branch` is for the blocks that the operation may enter.
    fn add_op(&mut self, op: Op, index: u32, branch: Branch) {
        let module = self.module;
        let next = index + 1;
        self.begin(index);
        let instruction = match op {
            Op::Number(number) => Instruction::Push(Input::Constant(number.into())),
            Op::Text(text) => Instruction::Push(Input::Constant(module.texts[text as usize].clone().into())),
            Op::Local(name) => Instruction::Push(Input::Local(module.symbol(name))),
            Op::Global(name) => Instruction::Global(module.symbol(name)),
            Op::Code(block) => {
                self.queued.push(block);
                Instruction::Code(block)
            }
            Op::Array(count) => {
                let rest = self.take_pushes(count as usize);
                Instruction::Array { stacked: count - rest.len() as u32, rest: rest.into() }
            }
            Op::Pop => Instruction::Pop,
            Op::SetLocal(name) => {
                let [value] = self.take_inputs();
                Instruction::SetLocal { name: module.symbol(name), next, value }
            }
            Op::Private(list) => {
                let names = module.compiled.name_lists[list as usize].iter().map(|&name| module.symbol(name));
                Instruction::Private { next, names: names.collect() }
            }
            Op::Nular(command) => match constant(command) {
                Some(value) => Instruction::Push(Input::Constant(value)),
                None => Instruction::Nular { command, next },
            },
            Op::Unary(command) => self.unary(command, next),
            Op::Binary(command) => self.binary(command, next),
            Op::BinaryOnAny(command) => {
                let [left, right] = self.take_inputs();

                Instruction::Binary { command, next, inputs: [or_nil(left), right] }
            }
            Op::BinaryOnPair(command) if (self.takes_list)(command, 2) => self.on_list(command, next, 2),
            Op::Arithmetic(arithmetic, command) => {
                Instruction::Arithmetic { arithmetic, command, next, inputs: self.take_inputs() }
            }
            Op::Select(command) => Instruction::Select { command, next, inputs: self.take_inputs() },
            Op::Not(_) => Instruction::Not,
            Op::If(then) => return self.add_if(then, None, branch),
            Op::IfElse(then) => return self.add_if(then, Some(then.next()), branch),
            Op::And(block) => return self.add_lazy(block, false, branch),
            Op::Or(block) => return self.add_lazy(block, true, branch),
            Op::ExitWith(block) => {
                self.queued.push(block);
                Instruction::ExitWith
            }
            Op::BinaryOnPair(_)
            | Op::SetGlobal(_)
            | Op::SetOwnLocal(_)
            | Op::RecordCall(_)
            | Op::SyntaxError
            | Op::End => Instruction::Rare,
        };
        self.fused.instructions.push(instruction);
    }

    fn unary(&mut self, command: CommandId, next: u32) -> Instruction {
        let [input] = self.take_inputs();
        match (command.name(), input) {
            ("-", Input::Constant(Value::Number(number))) => Instruction::Push(Input::Constant((-number).into())),
            ("isNil", Input::Constant(Value::Text(name))) if name.starts_with('_') => Instruction::IsNil(name),
            ("case", label @ Input::Constant(_)) if self.has_literal_body(next) => {
                Instruction::Case { command, next, label }
            }
            (_, input) => Instruction::Unary { command, next, input },
        }
    }

    /// Whether `: {…}` follows.
    fn has_literal_body(&self, next: u32) -> bool {
        matches!(self.module.compiled.ops[next as usize..], [Op::Code(_), Op::Binary(colon), ..] if colon.name() == ":")
    }

    fn binary(&mut self, command: CommandId, next: u32) -> Instruction {
        if let Some(Instruction::Array { stacked, rest }) = self.fused.instructions.last()
            && let elements = *stacked as usize + rest.len()
            && (self.takes_list)(command, elements)
        {
            return self.take_array_apart(command, next, elements);
        }
        Instruction::Binary { command, next, inputs: self.take_inputs() }
    }

    /// The last instruction makes the array that the command would get.
    fn take_array_apart(&mut self, command: CommandId, next: u32, elements: usize) -> Instruction {
        self.fused.first_ops.pop();
        let Some(Instruction::Array { stacked, rest }) = self.fused.instructions.pop() else {
            unreachable!("the caller has seen the array")
        };
        let mut pushed = if stacked == 0 { self.take_pushes(1) } else { Vec::new() };
        pushed.extend(rest);
        list_instruction(command, next, pushed, elements)
    }

    fn on_list(&mut self, command: CommandId, next: u32, elements: usize) -> Instruction {
        list_instruction(command, next, self.take_pushes(elements + 1), elements)
    }

    fn add_if(&mut self, then: BlockId, otherwise: Option<BlockId>, branch: Branch) {
        let own = self.reserve();
        self.add_branch(then, branch);
        let skip = self.position();
        if let Some(otherwise) = otherwise {
            self.add_branch(otherwise, branch);
            let after_both = self.position();
            if let Instruction::End(end) = &mut self.fused.instructions[skip as usize - 1] {
                end.resume = after_both;
            }
        }
        let else_fuel = otherwise.map(|block| self.fuel(block));
        self.fused.instructions[own] = Instruction::If { then, fuel: self.fuel(then), else_fuel, skip };
    }

    fn add_lazy(&mut self, block: BlockId, deciding: bool, branch: Branch) {
        let own = self.reserve();
        self.add_branch(block, Branch { is_lazy: true, ..branch });
        self.fused.instructions[own] = Instruction::Lazy { deciding, fuel: self.fuel(block), skip: self.position() };
    }

    fn add_branch(&mut self, block: BlockId, branch: Branch) {
        self.fused.branches[block.index()] = Some(branch);
        self.depth += 1;
        self.fused.nesting = self.fused.nesting.max(self.depth);
        self.add_block(block);
        self.depth -= 1;
    }

    fn fuel(&self, block: BlockId) -> u32 {
        self.module.block(block).fuel() as u32
    }

    /// The index of the instruction that is added next.
    fn position(&self) -> u32 {
        self.fused.instructions.len() as u32
    }

    /// Notes the first operation of the instruction that is added next.
    fn begin(&mut self, op: u32) {
        self.fused.first_ops.push(op);
    }

    /// Keeps a place for an instruction that is not known yet.
    fn reserve(&mut self) -> usize {
        self.fused.instructions.push(Instruction::Rare);
        self.fused.instructions.len() - 1
    }

    /// Takes back up to that many of the last instructions, as long as they only push. The instruction that is added
    /// next then begins where they did.
    fn take_pushes(&mut self, count: usize) -> Vec<Input> {
        let is_push = |instruction: &mut Instruction| matches!(instruction, Instruction::Push(_));
        let mut inputs = Vec::new();
        while inputs.len() < count
            && let Some(Instruction::Push(input)) = self.fused.instructions.pop_if(is_push)
        {
            self.fused.first_ops.pop();
            inputs.push(input);
        }
        inputs.reverse();
        inputs
    }

    fn take_inputs<const COUNT: usize>(&mut self) -> [Input; COUNT] {
        let mut inputs = after_stacked(self.take_pushes(COUNT), COUNT);
        std::array::from_fn(|_| inputs.next().expect("there are as many"))
    }
}

/// That many inputs: these, after as many on the stack as it takes.
fn after_stacked(pushed: Vec<Input>, count: usize) -> impl Iterator<Item = Input> {
    let stacked = (count - pushed.len()) as u8;
    (0..stacked).rev().map(Input::stacked).chain(pushed)
}

fn list_instruction(command: CommandId, next: u32, pushed: Vec<Input>, elements: usize) -> Instruction {
    let mut inputs = after_stacked(pushed, elements + 1);
    let left = inputs.next();
    Instruction::OnList { command, next, inputs: left.into_iter().chain(inputs.map(or_nil)).collect() }
}

/// A local that is nil still declines, since reading it may be an error.
fn or_nil(input: Input) -> Input {
    match input {
        Input::Stack { depth, .. } => Input::stacked_or_nil(depth),
        other => other,
    }
}

fn constant(command: CommandId) -> Option<Value> {
    Some(match command.name() {
        "true" => true.into(),
        "false" => false.into(),
        "objNull" => Value::NULL_OBJECT,
        "west" => Side::West.into(),
        "east" => Side::East.into(),
        "resistance" => Side::Resistance.into(),
        _ => return None,
    })
}
