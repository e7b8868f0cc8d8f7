//! Which lines and branches of the mission's files have run.

use std::collections::BTreeMap;

use super::code::Op;
use super::{Block, Vm};

/// For each file, each statement and each way out of an `if`, and whether it was taken.
#[derive(Debug, Default)]
pub struct Coverage(pub BTreeMap<String, FileCoverage>);

/// The keys are a line and an offset, which tells apart the statements of one line.
#[derive(Debug, Default)]
pub struct FileCoverage {
    statements: BTreeMap<(u32, u32), bool>,
    /// Whether the condition has been true, and whether false.
    branches: BTreeMap<(u32, u32), [bool; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reached {
    Never,
    Partly,
    Wholly,
}

impl FileCoverage {
    /// Each line that has a statement, and how many of its statements have begun.
    pub fn lines(&self) -> BTreeMap<u32, Reached> {
        let mut lines = BTreeMap::new();
        for (&(line, _), &has_begun) in &self.statements {
            let own = if has_begun { Reached::Wholly } else { Reached::Never };
            lines
                .entry(line)
                .and_modify(|line| *line = if *line == own { own } else { Reached::Partly })
                .or_insert(own);
        }
        lines
    }

    /// The branches taken, and all of them.
    pub fn branches(&self) -> [usize; 2] {
        [self.branches.values().flatten().filter(|&&is_taken| is_taken).count(), 2 * self.branches.len()]
    }
}

impl Coverage {
    fn add(&mut self, block: &Block) {
        let starts = std::iter::once(0).chain(block.statement_ends.iter().copied()).take(block.statement_ends.len());
        for start in starts {
            let at = block.offsets[start as usize];
            let (file, line) = block.source.file_and_line(at);
            *self.0.entry(file.into()).or_default().statements.entry((line, at)).or_default() |=
                block.reached.get() > start;
        }
        for (op, &at) in block.ops.iter().zip(&block.offsets) {
            let Op::Branch(branch) = op else { continue };
            let (file, line) = block.source.file_and_line(at);
            let taken = self.0.entry(file.into()).or_default().branches.entry((line, at)).or_default();
            *taken = [
                taken[0] || branch.then.reached.get() > 0 || branch.then.ops.is_empty(),
                taken[1] || branch.was_false.get(),
            ];
        }
        Block::children(&block.ops).for_each(|child| self.add(child));
    }
}

fn has_run(block: &Block) -> bool {
    block.reached.get() > 0 || Block::children(&block.ops).any(|child| has_run(child))
}

fn forget(block: &Block) {
    block.reached_at_start_up.set(block.reached_at_start_up.get().max(block.reached.take()));
    block.ops.iter().for_each(|op| {
        if let Op::Branch(branch) = op {
            branch.was_false.set(false)
        }
    });
    Block::children(&block.ops).for_each(|child| forget(child));
}

impl Vm {
    /// Adds the files and excerpts in which anything has run since start-up.
    pub fn add_coverage_to(&self, coverage: &mut Coverage) {
        self.library
            .scripts
            .values()
            .chain(&self.library.excerpts)
            .filter(|block| has_run(block))
            .for_each(|block| coverage.add(block));
    }

    pub(super) fn forget_coverage(&self) {
        self.library.scripts.values().for_each(|block| forget(block));
    }
}
