//! Symbolic execution against running every input of small random programs.

mod programs;

use evotutor::base::dice::Dice;
use evotutor::base::work::Progress;
use evotutor::python::{Evaluation, Frame, Module, Program, Tracer};
use evotutor::testing::domain::{Argument, Domain};
use evotutor::testing::solver::{Answer, Budget};
use evotutor::testing::suite::parse;
use evotutor::testing::symbolic::concolic::Setup;
use evotutor::testing::symbolic::contract::{Contract, Specification, loops};
use evotutor::testing::symbolic::formulas::{Formula, Likeness};
use evotutor::testing::symbolic::invariants::Outcome;
use evotutor::testing::symbolic::verification::Verdict;
use evotutor::testing::symbolic::{Event, Finding, Gap, Placement, difference, feasibility};
use std::collections::{HashMap, HashSet};

const UNROLL: usize = 3;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn budget() -> Budget {
    Budget::whole(&Progress::default())
}

#[derive(Default)]
struct Seen {
    input: Vec<Argument>,
    outcome: String,
    /// Each decision with the conditions that it evaluated, and their values.
    decisions: Vec<(usize, bool, u32, u32)>,
    lines: Vec<usize>,
    /// Whether a loop took more than `UNROLL` turns.
    is_cut: bool,
}

struct Watcher<'a> {
    module: &'a Module,
    seen: Seen,
    turns: HashMap<usize, usize>,
}

impl Tracer for Watcher<'_> {
    fn statement(&mut self, site: usize) {
        let line = self.module.statements[site].line;
        self.seen.lines.push(line);
        self.turns.entry(line).and_modify(|turns| *turns = 0);
    }

    fn finished(&mut self, _: usize, _: &Frame) {}

    fn decision(
        &mut self,
        site: usize,
        Evaluation { outcome, evaluated, values, .. }: Evaluation,
        _: &Frame,
    ) {
        self.seen.decisions.push((site, outcome, evaluated, values & evaluated));
        let decision = &self.module.decisions[site];
        let is_header = self.module.statements.iter().any(|statement| statement.offset == decision.offset);
        if let Some(turns) = self.turns.get_mut(&decision.line).filter(|_| outcome && is_header) {
            *turns += 1;
            self.seen.is_cut |= *turns > UNROLL;
        }
    }
}

fn run_everything(code: &str, domain: &Domain) -> Vec<Seen> {
    let module = parse(code).unwrap();
    let program = Program::new(&module);
    let run = |input: Vec<Argument>| {
        let turns = loops(&module).into_iter().map(|(line, _)| (line, 0)).collect();
        let mut watcher = Watcher { module: &module, seen: Seen::default(), turns };
        let run =
            program.run(&module.expression(&domain.call(&input)).unwrap(), 300, Some(&mut watcher)).unwrap();
        Seen { input, outcome: run.outcome.to_string(), ..watcher.seen }
    };
    domain.every_input(1000).unwrap().into_iter().map(run).collect()
}

#[test]
fn verdicts_agree_with_running_every_input() {
    let mut verdicts = HashMap::<&str, usize>::new();
    for seed in seeds(120) {
        let mut dice = Dice::new(seed);
        let (code, domain) = programs::random(&mut dice);
        let runs = run_everything(&code, &domain);
        // Half of the programs must not give one value that they do give, or just miss giving.
        let avoided = dice.pick(&runs).outcome.replace("(1", "(9");
        let ensures = (seed % 2 == 0 && avoided.starts_with('(')).then(|| format!("result != {avoided}"));
        let fails =
            |run: &Seen| run.outcome.starts_with("raises") || (ensures.is_some() && run.outcome == avoided);
        let expected = match () {
            () if runs.iter().any(|run| !run.is_cut && fails(run)) => Verdict::Fails,
            () if runs.iter().any(|run| run.is_cut) => Verdict::HoldsWithinBound,
            () => Verdict::Holds,
        };
        let specification = Specification { ensures: ensures.clone(), ..Default::default() };
        let found = Contract::new(&code, &domain, specification).unwrap().verify(
            UNROLL,
            &mut budget(),
            &mut budget(),
        );
        if found.is_by_running || found.verdict == Verdict::Unknown {
            *verdicts.entry("not followed").or_default() += 1;
            continue;
        }
        assert_eq!(found.verdict, expected, "seed {seed}\n{code}");
        for run in &runs {
            let [failure, is_cut] =
                [found.failure, found.beyond_bound].map(|term| found.formulas.holds(term, &run.input));
            assert_eq!(
                (failure, is_cut),
                (fails(run) && !run.is_cut, run.is_cut),
                "seed {seed}, {:?}\n{code}",
                run.input
            );
        }
        *verdicts.entry(expected.name()).or_default() += 1;
    }
    let not_followed = verdicts.remove("not followed").unwrap_or(0);
    assert!(
        verdicts.len() == 3 && not_followed * 20 < verdicts.values().sum(),
        "{verdicts:?} {not_followed}"
    );
}

#[test]
fn path_counts_agree_with_running_every_input() {
    let mut compared = 0;
    for seed in seeds(120) {
        let (code, domain) = programs::random(&mut Dice::new(seed + 1_000_000));
        let (runs, splits_conditions) = (run_everything(&code, &domain), seed % 2 == 0);
        let setup = Setup {
            module: parse(&code).unwrap(),
            code: code.clone(),
            domain,
            unroll: UNROLL,
            splits_conditions,
        };
        let found = setup.explore(&[], &mut Budget::part(100, &Progress::default()));
        if found.gaps.iter().any(|gap| !matches!(gap, Gap::Cut(_))) {
            continue;
        }
        assert_eq!(found.gaps.is_empty(), runs.iter().all(|run| !run.is_cut), "seed {seed}\n{code}");
        let mut paths = HashSet::new();
        for run in runs.iter().filter(|run| !run.is_cut) {
            let taken: Vec<_> = found
                .rounds
                .iter()
                .filter(|round| found.formulas.holds(round.condition, &run.input))
                .collect();
            assert_eq!(taken.len(), 1, "seed {seed}, {:?}\n{code}", run.input);
            let clauses = run.decisions.iter().map(|&(site, outcome, which, values)| {
                (site, outcome, splits_conditions.then_some((which, values)))
            });
            paths.insert((
                clauses.collect::<Vec<_>>(),
                run.outcome.starts_with("raises").then(|| (run.lines.last(), &run.outcome)),
            ));
        }
        // The tracer cannot see where a caught exception was raised.
        if found.gaps.is_empty() && !code.contains("try:") {
            assert_eq!(found.rounds.len(), paths.len(), "seed {seed}\n{code}");
            compared += 1;
        }
        let round = &found.rounds[found.rounds.len() / 2];
        if let Some(text) = found.formulas.terms.python(round.condition).filter(|_| seed % 4 == 0) {
            let likeness =
                found.formulas.compare([Formula::Term(round.condition), Formula::Text(&text)], &[]);
            assert_eq!(likeness, Likeness::Same, "seed {seed}: {text}\n{code}");
        }
    }
    assert!(compared >= 40, "{compared}");
}

#[test]
fn a_difference_is_found_exactly_where_some_input_shows_one() {
    let mut counts = [0, 0];
    for seed in seeds(60) {
        let mut dice = Dice::new(seed + 2_000_000);
        let (code, domain) = programs::random(&mut dice);
        let (old, new) = *dice.pick(&[
            (" < ", " <= "),
            ("n > 1", "n > 2"),
            ("t = 0", "t = 1"),
            (" + ", " - "),
            ("[1]", "[0]"),
        ]);
        let changed = code.replacen(old, new, 1);
        let (runs, others) = (run_everything(&code, &domain), run_everything(&changed, &domain));
        if runs.iter().chain(&others).any(|run| run.outcome == "timeout") {
            continue;
        }
        let differing: Vec<_> = runs
            .iter()
            .zip(&others)
            .filter(|(a, b)| a.outcome != b.outcome)
            .map(|(run, _)| &run.input)
            .collect();
        match difference(&parse(&code).unwrap(), &parse(&changed).unwrap(), &domain, UNROLL, &mut budget()) {
            Finding::Found(input) => assert!(differing.contains(&&input), "seed {seed}\n{code}"),
            other => assert_eq!((other, differing.len()), (Finding::None, 0), "seed {seed}\n{code}"),
        }
        counts[usize::from(differing.is_empty())] += 1;
    }
    assert!(counts.iter().all(|&count| count > 5), "{counts:?}");
}

#[test]
fn a_difference_in_32_bits_is_found_or_ruled_out() {
    let tell = |code: &str, old: &str, new: &str| {
        let (original, changed) = (parse(code).unwrap(), parse(&code.replace(old, new)).unwrap());
        difference(&original, &changed, &Domain::of(&original, "f").unwrap(), 8, &mut budget())
    };
    let largest = "def f(x, y):\n    if x > y:\n        return x\n    return y";
    assert_eq!(tell(largest, ">", ">="), Finding::None);
    assert_eq!(
        tell("def f(x):\n    return x > 123456", ">", ">="),
        Finding::Found(vec![Argument::Int(123_456)])
    );
    let countdown = "def f(n):\n    while n > 0:\n        n -= 1\n    return n";
    assert_eq!(tell(countdown, "n > 0", "n >= 1"), Finding::NoneWithinBound);
    assert!(matches!(tell(countdown, "-=", "+="), Finding::Found(_)));
    assert_eq!(tell("def f(x):\n    return x / 2", "/ 2", "* 0.5"), Finding::Unknown);
}

#[test]
fn a_path_is_feasible_exactly_where_some_input_takes_it() {
    let mut counts = [0, 0];
    for seed in seeds(60) {
        let mut dice = Dice::new(seed + 3_000_000);
        let (code, domain) = programs::random(&mut dice);
        let (module, runs) = (parse(&code).unwrap(), run_everything(&code, &domain));
        // The first decision is that of `g`, which is not watched.
        let events = |run: &Seen| {
            run.decisions
                .iter()
                .filter(|it| it.0 > 0)
                .map(|it| Event::Decision(it.0, it.1))
                .collect::<Vec<_>>()
        };
        let mut path = events(dice.pick(&runs));
        path.truncate(1 + dice.below(5));
        if let Some(Event::Decision(_, outcome)) = path.last_mut() {
            *outcome = !*outcome;
        }
        let is_taken = runs.iter().any(|run| events(run).starts_with(&path));
        let found = feasibility(&module, &domain, &path, Placement::Start, UNROLL, &mut budget());
        assert_eq!(matches!(found, Finding::Found(_)), is_taken, "seed {seed}, {path:?}\n{code}");
        counts[usize::from(found == Finding::None)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 5), "{counts:?}");
}

#[test]
fn a_tour_of_statements_passes_a_loop_header_on_each_turn() {
    let module = parse("def f(n):\n    i = 0\n    while i < n:\n        i += 1\n        if i == 2:\n            n = 0\n    return i").unwrap();
    let tour = |lines: &[usize]| {
        let site = |line: &usize| {
            Event::Statement(module.statements.iter().position(|site| site.line == *line).unwrap())
        };
        let path: Vec<Event> = lines.iter().map(site).collect();
        feasibility(&module, &Domain::of(&module, "f").unwrap(), &path, Placement::Anywhere, 8, &mut budget())
    };
    assert_eq!(tour(&[5, 3, 4, 5, 6, 3, 7]), Finding::Found(vec![Argument::Int(2)]));
    assert_eq!(tour(&[6, 3, 4]), Finding::None);
    assert_eq!(tour(&[2, 3, 4, 5, 6]), Finding::None);
}

#[test]
fn the_interpreter_confirms_every_broken_invariant_check() {
    let (mut confirmed, mut unconfirmed) = (0, String::new());
    for seed in seeds(120) {
        let mut dice = Dice::new(seed + 4_000_000);
        let (code, domain) = programs::random(&mut dice);
        let lines: Vec<usize> = loops(&parse(&code).unwrap()).into_iter().map(|(line, _)| line).collect();
        let invariant = |line| (line, dice.pick(&["True", "t == 0", "t >= 0", "turns < 2"]).to_string());
        let specification =
            Specification { invariants: lines.into_iter().map(invariant).collect(), ..Default::default() };
        let mut proof = Contract::new(&code, &domain, specification).unwrap().prove(UNROLL, &mut budget());
        for check in proof.loops.iter().flat_map(|checked| &checked.checks) {
            match check.result {
                Outcome::Fails(_) => confirmed += 1,
                Outcome::Passes => {}
                Outcome::Unknown => {
                    let answer =
                        proof.terms.solve(check.formula, &mut Budget::part(50, &Progress::default()));
                    if matches!(answer, Answer::Satisfiable(_)) {
                        unconfirmed += &format!("seed {seed}\n{code}\n");
                    }
                }
            }
        }
    }
    assert!(confirmed > 40 && unconfirmed.is_empty(), "{confirmed}\n{unconfirmed}");
}
