//! Which lines and branches of the mission's files have run.

use std::collections::BTreeMap;

use super::Vm;
use crate::sqf::bytecode::{Compiled, Op};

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
    /// `begun` gives the operations of a block that have begun, and `was_skipped` whether its condition has been false.
    fn add(&mut self, compiled: &Compiled, begun: impl Fn(usize) -> u32, was_skipped: impl Fn(usize) -> bool) {
        for (index, block) in compiled.blocks.iter().enumerate() {
            let starts = std::iter::once(block.ops.start).chain(block.statement_ends.iter().copied());
            for start in starts.take(block.statement_ends.len()) {
                let offset = compiled.offsets[start as usize];
                let (file, line) = compiled.source.file_and_line(offset);
                let has_begun = begun(index) > start - block.ops.start;
                *self.file(file).statements.entry((line, offset)).or_default() |= has_begun;
            }
        }
        for (op, &offset) in compiled.ops.iter().zip(&compiled.offsets) {
            let (Op::If(then) | Op::IfElse(then)) = *op else { continue };
            let (file, line) = compiled.source.file_and_line(offset);
            let [was_true, was_false] = self.file(file).branches.entry((line, offset)).or_default();
            *was_true |= begun(then.index()) > 0 || compiled.block(then).ops.is_empty();
            *was_false |= was_skipped(then.index());
        }
    }

    /// Counts the script's lines, whether or not any has run.
    pub fn add_unrun(&mut self, compiled: &Compiled) {
        self.add(compiled, |_| 0, |_| false);
    }

    pub fn merge(&mut self, other: Coverage) {
        for (path, theirs) in other.0 {
            let ours = self.0.entry(path).or_default();
            for (statement, has_begun) in theirs.statements {
                *ours.statements.entry(statement).or_default() |= has_begun;
            }
            for (branch, [was_true, was_false]) in theirs.branches {
                let taken = ours.branches.entry(branch).or_default();
                *taken = [taken[0] || was_true, taken[1] || was_false];
            }
        }
    }

    fn file(&mut self, path: &str) -> &mut FileCoverage {
        if !self.0.contains_key(path) {
            self.0.insert(path.into(), FileCoverage::default());
        }
        self.0.get_mut(path).expect("it was just added")
    }
}

impl Vm {
    /// Adds the files and excerpts in which anything has run.
    pub fn add_coverage_to(&self, coverage: &mut Coverage) {
        for module in self.modules().filter(|module| module.blocks.iter().any(|block| block.begun.get() > 0)) {
            let blocks = &module.blocks;
            coverage.add(&module.compiled, |index| blocks[index].begun.get(), |index| blocks[index].was_skipped.get());
        }
    }

    /// A block notes its progress when it ends, which those of a paused script may never do.
    pub(super) fn note_progress_of_open_blocks(&self) {
        let mut next = self.script.next;
        for frame in self.script.frames.iter().rev() {
            frame.linked_block().note_progress(next);
            next = frame.caller_next;
        }
    }
}
