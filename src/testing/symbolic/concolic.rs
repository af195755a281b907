//! Concolic testing, as in DART (Godefroid, Klarlund and Sen, 2005): run an input, collect the
//! clauses of its path, negate the last one not yet tried, and solve for the next input.

use super::formulas::Formulas;
use super::machine::{Clause, Guide, Machine, Origin};
use super::replay::{MOST_STEPS, Replayer};
use super::{Finding, Gap, Stop};
use crate::python::{Evaluation, Frame, Module, Outcome, Tracer};
use crate::testing::domain::{Argument, Domain};
use crate::testing::solver::{Answer, Budget, Term};
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

const MOST_ROUNDS: usize = 2000;
/// With more clauses than this, the negated one is first solved alone.
const LONG_PATH: usize = 32;

#[derive(Clone)]
pub struct Setup {
    pub code: String,
    pub module: Module,
    pub domain: Domain,
    pub unroll: usize,
    pub splits_conditions: bool,
}

/// A fork of the execution tree, and one of its sides.
pub type Edge = (usize, bool);

pub struct Exploration {
    /// One for each path.
    pub rounds: Vec<Round>,
    /// The first is the root.
    pub forks: Vec<Fork>,
    pub attempts: Vec<Attempt>,
    /// Empty if every feasible path has been found.
    pub gaps: Vec<Gap>,
    pub formulas: Formulas,
}

pub struct Round {
    pub input: Vec<Argument>,
    pub run: Trace,
    /// Each clause, and its fork where the run kept to the tree.
    pub clauses: Vec<(Clause, Option<usize>)>,
    /// The inputs that take this path.
    pub condition: Term,
    /// Whether several ways through skipped operands make up the path, so that `clauses` are not all.
    pub is_joined: bool,
    pub gaps: Vec<Gap>,
}

/// A run on the interpreter.
#[derive(Clone, Default)]
pub struct Trace {
    /// The `repr`, `raises IndexError` or `timeout`.
    pub outcome: String,
    pub lines: BTreeSet<usize>,
    /// A digest of the outcomes of its clauses, and of where it raised.
    path: u64,
}

pub struct Fork {
    pub clause: Clause,
    pub parent: Option<Edge>,
    /// Where it is false, and where it is true.
    pub sides: [Side; 2],
    /// The round that found it.
    pub round: usize,
    reached: Term,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Untried,
    Fork(usize),
    Round(usize),
    Infeasible,
    /// It leads beyond the bound.
    Cut,
    /// The solver gave no answer, or its input went another way.
    Unknown,
}

pub struct Attempt {
    pub edge: Edge,
    pub query: Term,
    /// How many rounds there were before it.
    pub after: usize,
    /// A `Round` for any input that was run.
    pub result: Side,
}

/// The digest of a run, and the line and class of each exception in it.
type Path = (u64, Vec<(usize, &'static str)>);

struct Explorer<'a> {
    setup: &'a Setup,
    replayer: Replayer<'a>,
    budget: &'a mut Budget,
    found: Exploration,
    /// The forks of the last run that have a side still to try.
    waiting: Vec<Edge>,
    paths: HashMap<Path, usize>,
}

impl Setup {
    /// The first rounds run the `chosen` inputs, as long as each meets what the solver was asked.
    pub fn explore(&self, chosen: &[Vec<Argument>], budget: &mut Budget) -> Exploration {
        let formulas = Formulas::new(&self.code, &self.module, &self.domain);
        let found = Exploration { rounds: vec![], forks: vec![], attempts: vec![], gaps: vec![], formulas };
        let replayer = Replayer::new(&self.module);
        let mut explorer =
            Explorer { setup: self, replayer, budget, found, waiting: vec![], paths: HashMap::new() };
        explorer.run(chosen.first().cloned().unwrap_or_else(|| self.domain.simplest()), None);
        while let Some(edge) = explorer.waiting.pop() {
            if explorer.found.rounds.len() >= MOST_ROUNDS || !explorer.budget.spend(1) {
                explorer.found.add_gap(Gap::Spent);
                break;
            }
            explorer.attempt(edge, chosen.get(explorer.found.rounds.len()));
        }
        explorer.found
    }

    pub fn trace(&self, input: &[Argument]) -> Trace {
        self.trace_with(&Replayer::new(&self.module), input, &mut Budget::part(1, &Default::default()))
    }

    fn trace_with(&self, replayer: &Replayer, input: &[Argument], budget: &mut Budget) -> Trace {
        let mut tracer =
            PathTracer { setup: self, hasher: DefaultHasher::new(), lines: BTreeSet::new(), line: 0 };
        let run = replayer.run(&self.domain.call(input), MOST_STEPS, Some(&mut tracer), budget);
        let outcome = run.as_ref().map_or("not run".into(), |run| run.outcome.to_string());
        if run.is_some_and(|run| matches!(run.outcome, Outcome::Raised { .. })) {
            (tracer.line, &outcome).hash(&mut tracer.hasher);
        }
        Trace { outcome, lines: tracer.lines, path: tracer.hasher.finish() }
    }
}

impl Explorer<'_> {
    /// As by hand, an argument that need not change stays as it was.
    fn solve(&mut self, query: Term, parts: usize) -> Finding {
        let Exploration { formulas, rounds, .. } = &mut self.found;
        let mut input = match self.budget.share(parts, |budget| formulas.terms.solve(query, budget)) {
            Answer::Satisfiable(mut model) => formulas.unknowns.input(&formulas.terms, &mut model),
            Answer::Unsatisfiable => return Finding::None,
            Answer::Unknown => return Finding::Unknown,
        };
        for (at, last) in rounds.last().into_iter().flat_map(|round| round.input.iter().enumerate()) {
            let solved = std::mem::replace(&mut input[at], last.clone());
            if solved != *last && !formulas.holds(query, &input) {
                input[at] = solved;
            }
        }
        Finding::Found(input)
    }

    fn attempt(&mut self, edge @ (fork, side): Edge, chosen: Option<&Vec<Argument>>) {
        let (length, after) = (self.found.way_to(Some(edge)).len(), self.found.rounds.len());
        let (terms, Fork { reached, clause, .. }) = (&mut self.found.formulas.terms, &self.found.forks[fork]);
        let negated = if side { clause.term } else { terms.not(clause.term) };
        let query = terms.and(*reached, negated);
        let finding = match (length > LONG_PATH).then(|| self.solve(negated, 100)) {
            Some(Finding::None) => Finding::None,
            Some(Finding::Found(input))
                if self.budget.spend(20 * length) && self.found.formulas.holds(query, &input) =>
            {
                Finding::Found(input)
            }
            _ => self.solve(query, 3),
        };
        let result = match finding {
            Finding::Found(input) => {
                let chosen = chosen.filter(|chosen| self.found.formulas.holds(query, chosen));
                self.run(chosen.cloned().unwrap_or(input), Some(edge))
            }
            Finding::None => Side::Infeasible,
            _ => {
                self.found.add_gap(Gap::Spent);
                Side::Unknown
            }
        };
        let place = &mut self.found.forks[fork].sides[usize::from(side)];
        if *place == Side::Untried {
            *place = if matches!(result, Side::Round(_)) { Side::Unknown } else { result };
        }
        self.found.attempts.push(Attempt { edge, query, after, result });
    }

    fn follow(&mut self, input: &[Argument]) -> (Guide, Vec<Gap>) {
        let Formulas { terms, unknowns, .. } = &mut self.found.formulas;
        let guide = Guide::new(unknowns.model(terms, input), self.setup.splits_conditions);
        let mut machine = Machine::new(std::mem::take(terms), self.setup.unroll, self.budget);
        machine.guide = Some(guide);
        machine.load(&self.setup.module);
        let arguments = machine.arguments(unknowns);
        machine.call_global(&self.setup.module, &self.setup.domain.function, arguments);
        *terms = machine.terms;
        let guide = machine.guide.unwrap_or_default();
        let concretised = guide.concretised.iter().map(|(line, what)| Gap::Lost(*line, what.clone()));
        let mut gaps: Vec<Gap> = concretised.chain(machine.stops.iter().filter_map(Stop::gap)).collect();
        gaps.dedup();
        (guide, gaps)
    }

    /// Runs an input that is meant to take `edge`, and grows the tree from there.
    fn run(&mut self, input: Vec<Argument>, edge: Option<Edge>) -> Side {
        let (guide, gaps) = self.follow(&input);
        gaps.iter().for_each(|gap| self.found.add_gap(gap.clone()));
        let expected = self.found.way_to(edge);
        let agrees = |(&(fork, side), clause): (&Edge, &Clause)| {
            let known = &self.found.forks[fork].clause;
            (known.line, &known.origin, side) == (clause.line, &clause.origin, clause.holds)
        };
        let keeps_to_tree =
            guide.clauses.len() >= expected.len() && expected.iter().zip(&guide.clauses).all(agrees);
        let is_last_test = guide.clauses_before_cut.is_some_and(|before| before < expected.len());
        if keeps_to_tree && is_last_test && guide.clauses.len() == expected.len() {
            return Side::Cut;
        } else if !keeps_to_tree && self.found.gaps.is_empty() {
            self.found.add_gap(Gap::Spent);
        }
        let run = self.setup.trace_with(&self.replayer, &input, self.budget);
        let found = &mut self.found;
        let round = *self.paths.entry((run.path, guide.raises)).or_insert(found.rounds.len());
        let (mut condition, mut parent, mut clauses) = (Term::TRUE, None, vec![]);
        for (at, clause) in guide.clauses.into_iter().enumerate() {
            let fork = keeps_to_tree.then(|| {
                expected.get(at).map(|(fork, _)| *fork).unwrap_or_else(|| {
                    let fork = found.forks.len();
                    found.forks.push(Fork {
                        clause: clause.clone(),
                        parent,
                        sides: [Side::Untried; 2],
                        round,
                        reached: condition,
                    });
                    found.attach(parent, Side::Fork(fork));
                    self.waiting.push((fork, !clause.holds));
                    fork
                })
            });
            let terms = &mut found.formulas.terms;
            condition = if clause.holds {
                terms.and(condition, clause.term)
            } else {
                terms.unless(condition, clause.term)
            };
            parent = fork.map(|fork| (fork, clause.holds));
            clauses.push((clause, fork));
        }
        found.attach(parent, Side::Round(round));
        match found.rounds.get_mut(round) {
            Some(same) => {
                (same.condition, same.is_joined) = (found.formulas.terms.or(same.condition, condition), true)
            }
            None => found.rounds.push(Round { input, run, clauses, condition, is_joined: false, gaps }),
        }
        Side::Round(round)
    }
}

impl Exploration {
    fn add_gap(&mut self, gap: Gap) {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    fn attach(&mut self, edge: Option<Edge>, side: Side) {
        edge.into_iter().for_each(|(fork, which)| self.forks[fork].sides[usize::from(which)] = side);
    }

    /// The edges from the root down to this one.
    pub fn way_to(&self, edge: Option<Edge>) -> Vec<Edge> {
        let mut way: Vec<Edge> = std::iter::successors(edge, |(fork, _)| self.forks[*fork].parent).collect();
        way.reverse();
        way
    }

    /// Whether a fork is only a check for an exception that cannot happen, or that must.
    pub fn is_silent(&self, fork: usize) -> bool {
        let Fork { clause, sides, .. } = &self.forks[fork];
        let is_assertion = clause.origin == Origin::Raise("AssertionError");
        !matches!(clause.origin, Origin::Decision { .. })
            && !is_assertion
            && sides.contains(&Side::Infeasible)
    }

    /// The round whose path an input takes, from its run on the interpreter.
    pub fn round_of(&self, input: &[Argument], run: &Trace) -> Option<usize> {
        let alike: Vec<usize> =
            (0..self.rounds.len()).filter(|&at| self.rounds[at].run.path == run.path).collect();
        // Runs that differ only in an exception that they catch look alike from outside.
        alike
            .iter()
            .find(|&&at| self.formulas.holds(self.rounds[at].condition, input))
            .or(alike.first())
            .copied()
    }
}

struct PathTracer<'a> {
    setup: &'a Setup,
    hasher: DefaultHasher,
    lines: BTreeSet<usize>,
    line: usize,
}

impl Tracer for PathTracer<'_> {
    fn statement(&mut self, site: usize) {
        self.line = self.setup.module.statements[site].line;
        self.lines.insert(self.line);
    }

    fn finished(&mut self, _: usize, _: &Frame) {}

    fn decision(&mut self, site: usize, evaluation: Evaluation, _: &Frame) {
        let conditions = self
            .setup
            .splits_conditions
            .then_some((evaluation.evaluated, evaluation.values & evaluation.evaluated));
        (site, evaluation.outcome, conditions).hash(&mut self.hasher);
    }
}
