//! What one statement does in a run, as a digest. Where two versions differ in it, the state was infected.

use crate::python::{Call, Evaluation, Fingerprint, Frame, Module, Program, Tracer};

/// Which events are compared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Focus {
    /// Without one, every statement is watched.
    pub site: Option<usize>,
    /// Whether both versions have the same conditional expressions, so that their outcomes count.
    pub has_conditionals: bool,
}

#[derive(Clone, Copy)]
pub struct Record {
    pub digest: Fingerprint,
    /// False where the states were too large to read to the end.
    pub is_whole: bool,
}

struct Watch<'a> {
    module: &'a Module,
    owners: &'a [Option<usize>],
    focus: Focus,
    digest: Fingerprint,
    values_left: u64,
    /// The line that runs next is part of the state: it is all that a `break` changes.
    awaits_line: bool,
}

impl Focus {
    pub fn new(site: Option<usize>, original: &Module, mutant: &Module) -> Self {
        Self { site, has_conditionals: original.decisions.len() == mutant.decisions.len() }
    }

    fn takes_in(self, site: Option<usize>) -> bool {
        self.site.is_none() || self.site == site
    }

    /// Reads no more than about `values` values. `owners` has the statement of each decision.
    pub fn record(
        self,
        program: &Program,
        owners: &[Option<usize>],
        call: &Call,
        steps: u64,
        values: u64,
    ) -> Option<Record> {
        let (module, digest) = (program.module(), Fingerprint::default());
        let mut watch =
            Watch { module, owners, focus: self, digest, values_left: values, awaits_line: false };
        let run = program.call(call, steps, Some(&mut watch)).ok()?;
        let digest = watch.digest.then(Fingerprint::of_text(&run.printed));
        Some(Record { digest, is_whole: watch.values_left > 0 })
    }
}

impl Watch<'_> {
    fn note(&mut self, number: usize) {
        self.digest = self.digest.then(Fingerprint::of_number(number));
    }

    fn read(&mut self, frame: &Frame) {
        self.awaits_line = true;
        if self.values_left > 0 {
            let (state, values) = frame.fingerprint();
            self.digest = self.digest.then(state);
            self.values_left = self.values_left.saturating_sub(values);
        }
    }
}

impl Tracer for Watch<'_> {
    fn statement(&mut self, site: usize) {
        if std::mem::take(&mut self.awaits_line) {
            self.note(self.module.statements[site].line);
        }
    }

    fn finished(&mut self, site: usize, frame: &Frame) {
        if self.focus.takes_in(Some(site)) {
            self.read(frame);
        }
    }

    fn decision(&mut self, decision: usize, evaluation: Evaluation, frame: &Frame) {
        let Some(owner) = self.owners[decision].filter(|owner| self.focus.takes_in(Some(*owner))) else {
            return;
        };
        let is_header = self.module.statements[owner].is_header;
        if is_header || self.focus.has_conditionals {
            self.note(evaluation.outcome.into());
        }
        if is_header {
            self.read(frame);
        }
    }

    fn wants_skipped_conditions(&self) -> bool {
        false
    }
}
