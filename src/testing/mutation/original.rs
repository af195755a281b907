//! The program that mutants are compared with, and how a mutant of it is made ready to run.

use super::Mutant;
use crate::base::words::shorten;
use crate::python::{
    Evaluation, Expression, Fingerprint, Frame, Module, Outcome, Patch, Program, Refusal, Tracer,
};
use crate::testing::suite;

/// A mutant has timed out after this many times the original's steps, and this many more.
const PATIENCE: (u64, u64) = (20, 100_000);
/// The same where `max_steps` would allow less, so that no timeout is a near thing.
const LEAST_PATIENCE: (u64, u64) = (10, 100);
/// The same for a mutant that has timed out on several tests already.
const SHORT_PATIENCE: (u64, u64) = (20, 2000);
const MOST_CHARACTERS: usize = 200;

pub struct Original {
    pub code: String,
    pub module: Module,
    pub max_steps: u64,
    /// The statement that each decision is part of.
    pub(super) owners: Vec<Option<usize>>,
    /// Whether functions may run before a test starts, where no tracer sees them.
    pub(super) has_preamble: bool,
}

/// What the original does with one call.
pub struct Baseline {
    pub call: String,
    /// The start of the `repr`, or `raises IndexError`, or `timeout`.
    pub returns: String,
    pub has_returned: bool,
    pub has_ended: bool,
    /// Whether it returns an iterator or a function, which shows nothing of what it would do.
    pub is_opaque: bool,
    pub steps: u64,
    pub(super) cost: u64,
    /// The steps that a mutant is given.
    pub allowed: u64,
    pub(super) allowed_if_endless: u64,
    pub(super) expression: Expression,
    pub(super) fingerprint: Fingerprint,
    reached: Reached,
}

#[expect(clippy::large_enum_variant, reason = "there is one at a time, and nearly always a patch")]
pub(super) enum Build {
    Patched(Patch),
    Parsed(Box<Module>),
}

struct Reached(Vec<bool>);

impl Original {
    /// `code` is the text of the listing that `module` was parsed from.
    pub fn new(code: &str, module: &Module, max_steps: u64) -> Self {
        let own_steps = module.main.body.len() as u64 + 1;
        let loading = module.expression("None").and_then(|it| Program::new(module).run(&it, own_steps, None));
        let has_preamble = !loading.is_ok_and(|run| matches!(run.outcome, Outcome::Returned(_)));
        Self { code: code.into(), module: module.clone(), max_steps, owners: owners(module), has_preamble }
    }

    /// Runs a call for at most `steps`. `program` is this one's.
    pub fn baseline(&self, program: &Program, call: &str, steps: u64) -> Result<Baseline, Refusal> {
        let expression = self.module.expression(call)?;
        let mut reached = Reached(vec![false; self.module.statements.len()]);
        let run = program.run(&expression, steps, Some(&mut reached))?;
        let has_ended = !matches!(run.outcome, Outcome::OutOfSteps);
        let beyond = |(times, more): (u64, u64)| run.steps * times + more;
        let allowed = beyond(PATIENCE).min(self.max_steps).max(beyond(LEAST_PATIENCE));
        let (returns, (fingerprint, reading)) = (shown(&run.outcome), run.outcome.fingerprint());
        Ok(Baseline {
            call: call.into(),
            is_opaque: self.is_opaque(&returns),
            returns,
            has_returned: matches!(run.outcome, Outcome::Returned(_)),
            has_ended,
            steps: run.steps,
            cost: run.cost + reading,
            allowed: if has_ended { allowed } else { steps },
            allowed_if_endless: if has_ended { allowed.min(beyond(SHORT_PATIENCE)) } else { steps },
            expression,
            fingerprint,
            reached,
        })
    }

    fn is_opaque(&self, value: &str) -> bool {
        let class =
            value.strip_prefix('<').and_then(|rest| rest.strip_suffix(" object>")?.rsplit('.').next());
        value.starts_with("<function ")
            || class.is_some_and(|it| self.module.classes.iter().all(|own| own != it))
    }

    /// The statement that a mutant changes. A default or a constant outside any function is in none.
    pub(super) fn site(&self, mutant: &Mutant) -> Option<usize> {
        let (sites, bytes) = (&self.module.statements, mutant.changed(&self.code));
        let next = sites.partition_point(|site| site.span.end < bytes.start);
        let site = sites.get(next)?;
        let line = mutant.line + self.code[mutant.span.start..bytes.start].matches('\n').count();
        let is_on_it = (site.line..=site.last_line).contains(&line) && !site.span.is_empty();
        (is_on_it && bytes.end <= site.span.end + usize::from(site.is_header)).then_some(next)
    }

    /// Whether a statement holds a conditional expression, which a patch hides from tracers.
    pub(super) fn has_conditional(&self, site: usize) -> bool {
        let decisions = self.owners.iter().filter(|owner| **owner == Some(site)).count();
        decisions != usize::from(self.module.statements[site].is_header)
    }

    /// A patch of `site` where there can be one, and otherwise the whole mutant parsed.
    pub(super) fn build(&self, mutant: &Mutant, site: Option<usize>) -> Result<Build, Refusal> {
        // Only an operator is sure to leave the text around it meaning what it did.
        let patch = site.filter(|_| mutant.operator.is_some()).and_then(|site| {
            let place = &self.module.statements[site].span;
            let is_inside = place.start <= mutant.span.start && mutant.span.end <= place.end;
            is_inside.then(|| self.module.patch(site, &mutant.within(&self.code, place)))?
        });
        patch.map_or_else(
            || self.parse(mutant).map(|it| Build::Parsed(it.into())),
            |it| Ok(Build::Patched(it)),
        )
    }

    pub fn parse(&self, mutant: &Mutant) -> Result<Module, Refusal> {
        suite::parse(&mutant.source(&self.code))
    }
}

impl Build {
    pub fn program<'a>(&'a self, original: &Program<'a>) -> Program<'a> {
        match self {
            Self::Patched(patch) => original.patched(patch),
            Self::Parsed(module) => Program::new(module),
        }
    }
}

impl Baseline {
    /// Code that is in no statement runs before every call.
    pub(super) fn reaches(&self, site: Option<usize>) -> bool {
        site.is_none_or(|site| self.reached.0[site])
    }
}

pub(super) fn owners(module: &Module) -> Vec<Option<usize>> {
    let owner =
        |offset: usize| module.statements.partition_point(|site| site.offset <= offset).checked_sub(1);
    module.decisions.iter().map(|decision| owner(decision.offset)).collect()
}

pub(super) fn shown(outcome: &Outcome) -> String {
    shorten(&outcome.written(2 * MOST_CHARACTERS), MOST_CHARACTERS)
}

impl Tracer for Reached {
    fn statement(&mut self, site: usize) {
        self.0[site] = true;
    }

    fn finished(&mut self, _: usize, _: &Frame) {}

    fn decision(&mut self, _: usize, _: Evaluation, _: &Frame) {}

    fn wants_skipped_conditions(&self) -> bool {
        false
    }
}
