//! A suite for every branch, test by test, and its pytest file.

use super::load::{Setup, broke_off};
use super::outcome::name;
use super::{Generation, search_knobs};
use crate::base::dice::Dice;
use crate::base::ratio::{self, share};
use crate::base::words::{agree, and, count, join};
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::knob::Knob;
use crate::lesson::{Sheet, Slip, Step};
use crate::notation::fault::Fault;
use crate::python::{Listing, Outcome};
use crate::testing::domain::{Argument, Domain};
use crate::testing::generation::objective::{Aim, Harness, Objective, SEARCH_STEPS};
use crate::testing::generation::suite::{Campaign, Funds};
use crate::testing::generation::{Branch, pytest};
use crate::topics::Reading;
use crate::topics::shared::code::variables::Inputs;
use crate::topics::shared::code::{brief, highlight, listing};
use crate::topics::shared::evolution::Engine;
use crate::topics::shared::first_rows;
use std::collections::BTreeSet;
use std::sync::Arc;

const USUAL_EVALUATIONS: usize = 5000;
/// Later tests get no step of their own.
const MOST_STEPPED: usize = 12;

pub struct Suite {
    setup: Setup,
    campaign: Campaign,
    evaluations: usize,
    seed: u64,
}

impl Suite {
    pub fn search(setup: Setup, lesson: &Generation, reading: &Reading) -> Result<Self, Fault> {
        let least =
            if let Engine::Population(ga) = &setup.plan.engine { ga.settings.at(0).population } else { 1 };
        let evaluations = setup.plan.budget.evaluations.unwrap_or(USUAL_EVALUATIONS.max(least));
        if evaluations < least {
            let fault = Fault::new(
                "`evaluations` is too small even to start the search",
                format!("give at least {least}"),
            );
            return Err(fault.at(key!["algorithm", "evaluations"]));
        }
        let search = |objective: Arc<Objective>, part: usize, spent: usize| {
            let mut plan = setup.plan.clone();
            plan.budget.evaluations = Some(part);
            match &mut plan.engine {
                Engine::Single(search) if spent > 0 => search.start = None,
                Engine::Population(ga) if spent > 0 => ga.initial.clear(),
                _ => {}
            }
            let seed = Dice::for_purpose(reading.seed, &spent.to_string()).below(u32::MAX as usize) as u64;
            plan.history(objective, seed, reading.progress).map(drop)
        };
        let program = (lesson.code.text.as_str(), lesson.decisions.branches.as_slice());
        let campaign =
            Campaign::run(&setup.quarry.objective.harness, program, &Funds { evaluations, least }, search);
        Ok(Self { campaign: campaign.map_err(broke_off)?, setup, evaluations, seed: reading.seed })
    }

    pub fn domain(&self) -> &Domain {
        &self.harness().encoding.domain
    }

    fn harness(&self) -> &Harness {
        &self.setup.quarry.objective.harness
    }

    pub fn is_instructive(&self) -> bool {
        self.campaign.tests.len() > 1
    }

    pub fn knobs(&self) -> Vec<Knob> {
        let own = [
            Knob::count("Evaluations", key!["algorithm", "evaluations"], self.evaluations, 1, usize::MAX),
            Knob::count("Seed", key!["seed"], self.seed as usize, 0, i64::MAX as usize),
        ];
        search_knobs(self.setup.plan.kind, self.domain(), self.setup.start.as_deref())
            .into_iter()
            .chain(own)
            .collect()
    }

    /// The branches that some inputs take, or why they are no suite.
    fn covered_by(&self, inputs: &[Vec<Argument>]) -> Result<BTreeSet<Branch>, Slip> {
        let (mut covered, mut steps) = (BTreeSet::new(), 0);
        for input in inputs {
            self.domain().check(input).map_err(|why| Slip::named("out-of-range", format!("{why}.")))?;
            let trial = self.harness().run(input, &Aim::Crash).map_err(Slip::plain)?;
            steps += trial.steps;
            if matches!(trial.outcome, Outcome::OutOfSteps) || steps > SEARCH_STEPS {
                return Err(Slip::plain(format!("{} runs out of steps.", brief(&self.domain().call(input)))));
            }
            covered.extend(trial.taken);
        }
        Ok(covered)
    }

    fn firsts(&self, test: usize) -> impl Iterator<Item = Branch> {
        self.campaign.covered.iter().filter(move |(_, first)| **first == test).map(|(branch, _)| *branch)
    }
}

impl Generation {
    fn branch_names(&self, branches: impl IntoIterator<Item = Branch>) -> String {
        and(branches.into_iter().map(|branch| self.decisions.name(branch)))
    }

    /// For each decision, the first of the first `shown` tests to make it true, and false.
    fn branch_table(&self, suite: &Suite, shown: usize, newest: Option<usize>) -> Figure {
        let cell = |branch: &Branch| match suite.campaign.covered.get(branch).filter(|&&test| test < shown) {
            Some(&test) if Some(test) == newest => Cell::new(format!("★ T{}", test + 1), Role::New),
            Some(test) => Cell::new(format!("✓ T{}", test + 1), Role::Good),
            None if newest.is_some() => Cell::new("·", Role::Muted),
            None => Cell::new("✗", Role::Bad),
        };
        let row = |pair: &[Branch]| {
            Row::new(
                [Cell::from(&self.decisions.names[pair[0].decision])]
                    .into_iter()
                    .chain(pair.iter().map(cell)),
            )
        };
        Figure::new(
            "Branches",
            Table::new(["", "true", "false"], first_rows(self.decisions.branches.chunks(2).map(row))),
        )
    }

    pub fn ask_suite(&self, suite: &Suite, sheet: &mut Sheet) {
        const ID: &str = "suite";
        let (campaign, all) = (&suite.campaign, &self.decisions.branches);
        let model: Vec<Vec<Argument>> = campaign.tests.iter().map(|test| test.input.clone()).collect();
        let known = || campaign.covered.keys().copied();
        let inputs = sheet.ask(ID, Inputs(suite.domain().clone()), model.clone(), |q| {
            let is_enough = |given: &Vec<Vec<Argument>>| {
                let covered = suite.covered_by(given)?;
                let missed = self.branch_names(known().filter(|branch| !covered.contains(branch)));
                let slip = Slip::named("branch-missed", format!("No test of these takes {missed}."));
                (covered.len() >= campaign.covered.len()).then_some(()).ok_or(slip)
            };
            q.label("A suite for every branch")
                .prompt("Give inputs in range that together take every branch that you can reach.")
                .hint("Each decision needs a test that makes it true, and one that makes it false.")
                .hint(
                    "Take a branch that is still open, list the guards on the way to it, and satisfy them \
                     all.",
                )
                .hint(format!("These can be taken: {}.", self.branch_names(known())))
                .example("branch-missed", (model.len() > 1).then(|| model[..model.len() - 1].to_vec()))
                .accept(is_enough)
                .admit(|given| suite.covered_by(given).is_ok())
        });
        for (at, test) in campaign.tests.iter().enumerate().take(MOST_STEPPED) {
            sheet.work(ID, || {
                let (sought, call) =
                    (self.decisions.name(test.sought), brief(&suite.domain().call(&test.input)));
                let story = match suite.firsts(at).any(|branch| branch == test.sought) {
                    true => format!("Aiming at {sought}, {} finds {call}.", name(suite.setup.plan.kind)),
                    false => {
                        format!("On its way to {sought}, the search happens to try {call}, and keeps it.")
                    }
                };
                Step::new(format!("Test T{}", at + 1))
                    .figures([self.listing(Some(test.sought)), self.branch_table(suite, at + 1, Some(at))])
                    .say(format!("{story} It is the first to take {}.", self.branch_names(suite.firsts(at))))
            });
        }
        sheet.explain(ID, || {
            let row = |(at, input): (usize, &Vec<Argument>)| {
                Row::new([format!("T{}", at + 1), brief(&join(input, ", "))].map(Cell::from))
            };
            let tests = Table::bare(first_rows(model.iter().enumerate().map(row)));
            Step::new("The suite")
                .figures([self.listing(None), Figure::new("The search's tests", tests).after(ID)])
                .say(format!(
                    "The search keeps {} out of {}: each takes a branch that none before it did.",
                    count(model.len(), "test"),
                    count(campaign.evaluations(), "evaluation")
                ))
        });
        let own = (inputs != model).then(|| suite.covered_by(&inputs).ok()).flatten();
        self.ask_coverage(suite, own.unwrap_or_else(|| known().collect()), sheet);
        sheet.ask("evaluations", Number::Count, ratio::whole(campaign.evaluations()), |q| {
            q.label("Evaluations").prompt("How many evaluations do the searches make together?")
        });
        [ID, "branch_coverage"].into_iter().for_each(|id| sheet.usually_ask(id));
        if campaign.is_cut_short && campaign.covered.len() < all.len() {
            sheet.omit(format!("The search stopped early, once its calls had taken {SEARCH_STEPS} steps."));
        }
        if sheet.narrates() {
            let purpose = |at: usize| format!("Takes {}.", self.branch_names(suite.firsts(at)));
            let cases: Vec<_> =
                model.iter().enumerate().map(|(at, input)| (input.clone(), purpose(at))).collect();
            let (file, text) = self.attach_pytest(suite.harness(), &cases, sheet);
            sheet.close(|| {
                Step::new("As a pytest file")
                    .figure(Figure::new(file, listing(&highlight(&text, &[]), 0, |_| {})))
                    .say(
                        "A search finds inputs, but cannot know the right outputs. These tests expect what \
                         the code does now, so read them. evotutor solve --save writes the file.",
                    )
            });
        }
    }

    fn ask_coverage(&self, suite: &Suite, covered: BTreeSet<Branch>, sheet: &mut Sheet) {
        const ID: &str = "branch_coverage";
        let (all, taken) = (&self.decisions.branches, covered.len());
        let missed: Vec<Branch> = all.iter().copied().filter(|branch| !covered.contains(branch)).collect();
        sheet.ask(ID, Number::Share, share(taken, all.len()), |q| {
            let whole =
                all.chunks(2).filter(|pair| pair.iter().all(|branch| covered.contains(branch))).count();
            q.label("Branch coverage")
                .prompt("What share of all the branches does that suite take?")
                .hint("Every decision has two branches, whether or not an input can take both.")
                .hint("branch coverage = branches taken / (2 × decisions)")
                .hint(format!("{taken} / (2 × {})", all.len() / 2))
                .mistake("infeasible-left-out", share(1, 1), "A branch that no test takes still counts.")
                .mistake(
                    "decisions-counted",
                    share(whole, all.len() / 2),
                    "That counts decisions that go both ways. Count branches.",
                )
                .uses(["suite"])
        });
        sheet.explain(ID, || {
            let verdict = match missed.len() {
                0 => "Every branch is taken.".into(),
                open => format!(
                    "No test takes {}. A search cannot tell whether {} infeasible or only hard to reach.",
                    self.branch_names(missed.iter().copied()),
                    agree(open, "it is", "they are")
                ),
            };
            let is_the_searchs =
                covered.iter().eq(&suite.campaign.covered.keys().copied().collect::<BTreeSet<_>>());
            Step::new("Branch coverage")
                .figure(self.listing(None))
                .figures(is_the_searchs.then(|| self.branch_table(suite, usize::MAX, None).after(ID)))
                .say(verdict)
                .formula(format!("{taken} / {} {}", all.len(), ratio::equals(&share(taken, all.len()))))
        });
    }

    /// Offers the code and its tests as files, and returns the name and text of the tests.
    pub fn attach_pytest(
        &self,
        harness: &Harness,
        inputs: &[(Vec<Argument>, String)],
        sheet: &mut Sheet,
    ) -> (String, String) {
        let (module, domain) = (&self.code.module, &harness.encoding.domain);
        let case = |(input, purpose): &(Vec<Argument>, String)| {
            let outcome = harness.run(input, &Aim::Crash).ok()?.outcome;
            let case = pytest::Case { call: domain.call(input), outcome, purpose: purpose.clone() };
            (!matches!(case.outcome, Outcome::OutOfSteps)).then_some(case)
        };
        let (home, file) = (format!("code_of_{}", domain.function), format!("test_{}.py", domain.function));
        let text = pytest::file(&home, module, &inputs.iter().filter_map(case).collect::<Vec<_>>());
        sheet.attach(&file, || text.clone());
        if let Ok(code) = Listing::new(&self.code.text) {
            sheet.attach(&format!("{home}.py"), || format!("{}\n", code.plain().trim_end_matches('\n')));
        }
        (file, text)
    }

    pub fn suite_takeaway(&self, suite: &Suite) -> Step {
        let campaign = &suite.campaign;
        let free = campaign
            .covered
            .iter()
            .filter(|(branch, test)| campaign.tests[**test].sought != **branch)
            .count();
        let open = campaign.spent.iter().filter(|(branch, _)| !campaign.covered.contains_key(*branch));
        let wasted = match open.map(|(_, spent)| spent).sum::<usize>() {
            0 => String::new(),
            wasted => format!(
                "{wasted} of the {} evaluations went on branches that were never taken. That is why each \
                 gets only a part of the budget.",
                campaign.evaluations()
            ),
        };
        Step::new("What to remember")
            .figures([self.listing(None), self.branch_table(suite, usize::MAX, None)])
            .point(format!(
                "Search for one open branch at a time, and keep any input that takes a new one. Here \
                 {free} of the {} covered came that way, for free.",
                campaign.covered.len()
            ))
            .point(wasted)
    }
}
