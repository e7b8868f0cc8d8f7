//! Code that stands in a string of some file, such as a button's action. Its errors name that file and line.

use foldhash::HashMap;
use smol_str::SmolStr;
use std::sync::Arc;

use super::Engine;
use crate::sqf::syntax::Source;
use crate::sqf::{Code, Halt, Site, Text, bytecode};

/// Linked code is never freed, so text that scripts compose in endless variety is compiled as any other string.
const PIECES_MAX: usize = 5_000;

/// By file, first line and text.
#[derive(Default)]
pub(super) struct Embedded(HashMap<(SmolStr, u32, String), Arc<bytecode::Compiled>>);

impl Engine {
    pub(super) fn link_embedded(&mut self, source: Source) -> Code {
        let (file, line) = source.file_and_line(0);
        let key = (file.into(), line, source.text.clone());
        let grammar = self.vm.program.grammar;
        let compiled =
            self.embedded.0.entry(key).or_insert_with(|| Arc::new(bytecode::compile(Arc::new(source), grammar)));
        self.vm.link(compiled)
    }

    /// Text that the running script hands to the game as a handler or a condition.
    pub(super) fn compile_handler(&mut self, text: &Text) -> Result<Code, Halt> {
        let site = self.vm.script.call_sites().next().filter(Site::is_in_file);
        // A whole match names the place. A single call compares code, which must not depend on its line.
        match site.filter(|_| self.watch.is_some() && self.embedded.0.len() < PIECES_MAX && !text.contains('\n')) {
            Some(site) => {
                let place = site.place();
                Ok(self.link_embedded(Source::embedded(&place.file, &[place.line], text)))
            }
            None => self.vm.compile(text),
        }
    }
}
