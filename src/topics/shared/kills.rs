//! Named mutants against a suite: `killed_by`, `survivors`, `score` and the kill matrix.

use super::code::{Code, brief, highlight, listing, refused, tests_table, troubled};
use super::{MOST_SHOWN, first_rows};
use crate::base::ratio::{self, share};
use crate::base::words::{self, agree, count};
use crate::key;
use crate::lesson::figure::{Cell, CodeLine, Figure, Role, Row, Table};
use crate::lesson::forms::{Members, Number};
use crate::lesson::{OTHER_CONVENTION, Sheet, Step};
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::testing::mutation::{Baseline, Detail, Effect, Fate, Mutant, Original, Trial};
use crate::testing::repair::matches_on_line;
use crate::testing::suite::{TestResult, Trouble};
use crate::topics::Reading;

/// Mutants times tests.
const MOST_RUNS: usize = 2_000_000;
/// With more mutants than this, a few are worked by hand and the rest of the matrix is given.
const MOST_WORKED: usize = 6;
const SAMPLE: usize = 3;
const MOST_COLUMNS: usize = 40;
/// The lines that a diff shows on each side of the change.
const CONTEXT: usize = 40;
const LONGEST_LINE: usize = 300;

pub struct Kills {
    pub original: Original,
    pub baselines: Vec<Baseline>,
    /// How the original fares against what the tests expect.
    pub results: Vec<TestResult>,
    pub mutants: Vec<Mutant>,
    pub trials: Vec<Trial>,
    pub names: Names,
    pub tests: Names,
    /// Survivors that the score leaves out, in order.
    pub equivalent: Vec<usize>,
    /// The mutants that a lesson works through, in order.
    pub worked: Vec<usize>,
    /// Earlier answers that a sight of the mutants gives away.
    pub disclosed: Vec<String>,
}

impl Kills {
    /// The spans of the mutants are bytes of `code.text`. Outcomes are always kept, as lessons show them.
    pub fn run(code: &Code, mutants: Vec<Mutant>, detail: Detail, reading: &Reading) -> Result<Self, Fault> {
        let too_much = |cause: String| {
            let remedy = "use fewer mutants, fewer or smaller tests, or a lower `max_steps`";
            Fault::new(cause, remedy).at(key!["tests"])
        };
        if mutants.len() * code.tests.len() > MOST_RUNS {
            let (mutants, tests) = (count(mutants.len(), "mutant"), count(code.tests.len(), "test"));
            return Err(too_much(format!("{mutants} and {tests} make more than {MOST_RUNS} runs")));
        }
        let results = code.runner(reading).run_all(&code.module, &code.tests);
        let results = results.map_err(|trouble| troubled(trouble, "tests"))?;
        if let Some((test, _)) = code.tests.iter().zip(&results).find(|(_, it)| is_opaque(&it.returns, code))
        {
            let cause =
                format!("test {} returns an iterator or a function, which cannot be compared", test.name);
            let remedy = format!("use what it returns, as in list({})", brief(&test.written.call));
            return Err(Fault::new(cause, remedy).at(key!["tests", test.name]));
        }
        let original = Original::new(&code.text, &code.module, code.max_steps);
        let baselines =
            original.baselines(code.tests.iter().map(|test| &*test.written.call)).map_err(refused)?;
        let trials = original
            .analyse(&mutants, &baselines, detail.max(Detail::Outcomes), reading.progress)
            .map_err(|trouble| match trouble {
            Trouble::OverBudget => too_much("the mutants together take too many steps".into()),
            other => troubled(other, "tests"),
        })?;
        Ok(Self {
            names: Names::new(mutants.iter().map(|mutant| &mutant.name)),
            tests: Names::new(code.tests.iter().map(|test| &test.name)),
            worked: worked(&mutants, &trials),
            equivalent: vec![],
            disclosed: vec![],
            original,
            baselines,
            results,
            mutants,
            trials,
        })
    }

    pub fn with_fate(&self, fate: Fate) -> Vec<usize> {
        (0..self.mutants.len()).filter(|&mutant| self.trials[mutant].fate() == fate).collect()
    }

    /// `killed_by.M1`
    pub fn id(&self, quantity: &str, mutant: usize) -> String {
        format!("{quantity}.{}", self.names[mutant])
    }

    /// Asks for every result here.
    pub fn teach(&self, sheet: &mut Sheet, code: &Code) {
        let is_alive: Vec<bool> =
            (0..self.mutants.len()).map(|it| self.ask_killers(sheet, code, it)).collect();
        self.ask_score(sheet, &is_alive);
    }

    /// Returns whether the mutant survives, by the answer that the working goes on with.
    pub fn ask_killers(&self, sheet: &mut Sheet, code: &Code, mutant: usize) -> bool {
        let (id, name, trial) = (self.id("killed_by", mutant), &self.names[mutant], &self.trials[mutant]);
        if trial.refusal.is_some() {
            sheet.omit_results([id], self.why_refused());
            return false;
        }
        let (killers, is_worked) = (trial.tests_where(Effect::kills), self.worked.contains(&mutant));
        let given = sheet.ask(&id, Members::of(&self.tests), killers.clone(), |q| {
            let gives = |test: usize| format!("{} for {}", brief(self.gives(mutant, test)), self.tests[test]);
            let by_value = |effect: &Effect| matches!(effect, Effect::Killed(it) if !is_abrupt(it));
            let failing = (0..self.tests.len()).filter(|&test| !self.results[test].passes);
            let q = q
                .label(format!("The tests that kill {name}"))
                .prompt(format!("Which tests kill {name}?"))
                .hint("Run each test on the mutant, and compare with the original.")
                .hint("A test kills it if the outcomes differ: another value, another exception, or no end.")
                .hint(format!(
                    "{name} gives {}.",
                    words::and((0..self.tests.len().min(MOST_SHOWN)).map(gives))
                ))
                .mistake(
                    OTHER_CONVENTION,
                    trial.tests_where(|effect| effect.kills_weakly() == Some(true)),
                    "That is weak killing, where a wrong state is enough. Here the outcome must differ.",
                )
                .mistake(
                    "reached-not-killed",
                    trial.tests_where(|effect| *effect != Effect::NotReached),
                    "Those tests run the changed line. To kill the mutant, a test must get another outcome.",
                )
                .mistake(
                    "values-only",
                    trial.tests_where(by_value),
                    "That counts only wrong values. An exception or a run that never ends kills too.",
                )
                .mistake(
                    "failing-not-differing",
                    Members::sorted(failing.chain(killers.clone())),
                    "That counts a test which the original fails in just the same way.",
                )
                .mistake(
                    "complement",
                    trial.tests_where(|effect| !effect.kills()),
                    "Those are the tests on which the mutant agrees with the original.",
                );
            if is_worked { q.discloses(&self.disclosed) } else { q.given() }
        });
        if is_worked {
            sheet.usually_ask(&id);
        }
        if is_worked || mutant < MOST_SHOWN {
            sheet.explain(&id, || self.killers_step(code, mutant, &killers));
        }
        given.is_empty()
    }

    fn killers_step(&self, code: &Code, mutant: usize, killers: &[usize]) -> Step {
        let (id, name) = (self.id("killed_by", mutant), &self.names[mutant]);
        let mut table = tests_table(&code.tests, None, &["original", name], |test| {
            let role = if killers.contains(&test) { Role::Mutated } else { Role::Muted };
            let gives = Cell::new(brief(self.gives(mutant, test)), role).after(&id);
            vec![brief(&self.baselines[test].returns).into(), gives]
        });
        table.drop_column("want");
        let verdict = match killers.first() {
            None => format!("Every test gets the original's outcome, so {name} survives."),
            Some(&first) => format!(
                "On {} the original {}, but {name} {}. So {} {} it.",
                self.tests[first],
                ending(&self.baselines[first].returns),
                match self.gives(mutant, first) {
                    "timeout" => format!(
                        "is still going after {} steps, where the original took {}",
                        self.baselines[first].allowed, self.baselines[first].steps
                    ),
                    other => ending(other),
                },
                words::and(self.tests.pick(killers)),
                agree(killers.len(), "kills", "kill"),
            ),
        };
        Step::new(format!("Running {name}"))
            .figures([self.diff(mutant, |_| {}), Figure::new("Outcomes", table)])
            .figures((self.mutants.len() <= MOST_WORKED).then(|| self.matrix(Some(mutant)).spare()))
            .say(verdict)
    }

    /// `is_alive` has what [`Self::ask_killers`] returned for each mutant.
    pub fn ask_score(&self, sheet: &mut Sheet, is_alive: &[bool]) {
        let alive: Vec<usize> = (0..is_alive.len()).filter(|&mutant| is_alive[mutant]).collect();
        let survivors = self.ask_survivors(sheet, alive);
        let (total, equivalent) =
            (self.mutants.len() - self.with_fate(Fate::Undecided).len(), self.equivalent.len());
        if total == equivalent {
            let reason = "There is no score, as there is no mutant that a test could be expected to kill.";
            return sheet.omit_results(["score".into()], reason.into());
        }
        let (killed, killable) = (total.saturating_sub(survivors.len()), total - equivalent);
        let formula = format!("{killed} / ({total} − {equivalent})");
        let score = sheet.ask("score", Number::Share, share(killed, killable), |q| {
            let kills = self.trials.iter().map(|trial| trial.tests_where(Effect::kills).len()).sum();
            let known = match &self.equivalent[..] {
                [] => "No mutant is taken to be equivalent.".into(),
                some => format!("Take {} to be equivalent.", words::and(self.names.pick(some))),
            };
            q.label("The mutation score")
                .prompt(format!("What is the mutation score? {known}"))
                .uses(["survivors"])
                .discloses((equivalent > 0).then_some("survivors"))
                .discloses(self.equivalent.iter().map(|&mutant| self.id("killed_by", mutant)))
                .discloses(&self.disclosed)
                .hint("Of the mutants that can be killed at all, what share do the tests kill?")
                .hint("killed / (mutants − equivalent)")
                .hint(&formula)
                .mistake(
                    "equivalent-counted",
                    share(killed, total),
                    "That divides by all the mutants. No test can kill an equivalent one, so leave those out.",
                )
                .mistake(
                    "equivalent-killed",
                    share(killed + equivalent, total),
                    "That counts equivalent mutants as killed. They leave the count altogether.",
                )
                .mistake(
                    "complement",
                    share(killable.saturating_sub(killed), killable),
                    "That is the share that survives.",
                )
                .mistake(
                    "counted-twice",
                    share(kills, killable),
                    "That counts a mutant once for each test that kills it. It counts once.",
                )
        });
        sheet.usually_ask("score");
        sheet.explain("score", || {
            Step::new("The mutation score")
                .figure(self.matrix(None))
                .say(format!("The tests kill {killed} of the {} that count.", count(killable, "mutant")))
                .formula(format!("killed / (mutants − equivalent) = {formula} {}", ratio::equals(&score)))
        });
    }

    fn ask_survivors(&self, sheet: &mut Sheet, alive: Vec<usize>) -> Vec<usize> {
        let survivors = sheet.ask("survivors", Members::of(&self.names), alive.clone(), |q| {
            let those = |is_so: &dyn Fn(&Trial) -> bool| -> Vec<usize> {
                (0..self.trials.len()).filter(|&mutant| is_so(&self.trials[mutant])).collect()
            };
            q.label("The survivors")
                .prompt("Which mutants survive the whole suite?")
                .discloses(&self.disclosed)
                .uses(self.worked.iter().map(|&mutant| self.id("killed_by", mutant)))
                .hint("One killing test is enough to kill a mutant.")
                .hint(
                    "A survivor's row of the kill matrix has no kill in it. Equivalent mutants survive too.",
                )
                .hint(format!(
                    "Of {} rows, {} no kill.",
                    self.mutants.len(),
                    match alive.len() {
                        1 => "1 has".into(),
                        many => format!("{many} have"),
                    }
                ))
                .mistake(
                    "equivalent-left-out",
                    alive.iter().copied().filter(|mutant| !self.equivalent.contains(mutant)).collect(),
                    "An equivalent mutant survives too. Only the score leaves it out.",
                )
                .mistake(
                    OTHER_CONVENTION,
                    those(&|trial| {
                        trial.fate() == Fate::Survived && !trial.effects.contains(&Effect::Infected)
                    }),
                    "Those survive weak killing. A mutant whose wrong state never shows survives here too.",
                )
                .mistake("complement", self.with_fate(Fate::Killed), "Those are the mutants that are killed.")
                .mistake(
                    "not-killed-by-all",
                    those(&|trial| !trial.effects.iter().all(Effect::kills)),
                    "That asks every test to kill a mutant. One is enough.",
                )
        });
        sheet.usually_ask("survivors");
        sheet.explain("survivors", || {
            Step::new("The kill matrix")
                .lead("Each row is a mutant, and ✗ marks a test that kills it.")
                .figure(self.matrix(None))
                .say(match survivors.len() {
                    0 => "Every mutant is killed, so the suite is adequate for these mutants.".into(),
                    _ => format!("No test kills {}.", words::or(self.names.pick(&survivors))),
                })
        });
        survivors
    }

    fn why_refused(&self) -> String {
        let refused = || {
            self.names.iter().zip(&self.trials).filter_map(|(name, it)| Some((name, it.refusal.as_ref()?)))
        };
        let first =
            refused().next().map(|(name, why)| format!("in {name}, on line {}, {}", why.line, why.cause));
        format!(
            "Not every test could be run on {} ({}). Unless another test kills such a mutant, it is neither \
             killed nor a survivor, and the score leaves it out.",
            words::and(refused().take(MOST_SHOWN).map(|(name, _)| name)),
            first.unwrap_or_default(),
        )
    }

    /// A mutant's outcome on a test that could be run.
    pub fn gives(&self, mutant: usize, test: usize) -> &str {
        match &self.trials[mutant].effects[test] {
            Effect::Killed(outcome) => outcome,
            _ => &self.baselines[test].returns,
        }
    }

    /// `> → >=`, and which `>` that is where its line has several.
    pub fn change(&self, mutant: usize) -> Cell {
        let (Mutant { span, text, .. }, code) = (&self.mutants[mutant], &self.original.code);
        let short = |text: &str| words::shorten(&words::join(text.split_whitespace(), " "), 24);
        let start = code[..span.start].rfind('\n').map_or(0, |end| end + 1);
        let line = code[start..].lines().next().filter(|line| line.len() <= LONGEST_LINE).unwrap_or("");
        let matches = matches_on_line(line, 1, &code[span.clone()]);
        let which =
            matches.iter().position(|it| start + it.start == span.start).filter(|_| matches.len() > 1);
        Cell::joined([
            (short(&code[span.clone()]), Role::Plain),
            (" → ".into(), Role::Muted),
            (short(text), Role::Mutated),
            (which.map(|at| format!(" ({} of {})", at + 1, matches.len())).unwrap_or_default(), Role::Muted),
        ])
    }

    /// The code around the change, with the original's lines above the mutant's.
    pub fn diff(&self, mutant: usize, annotate: impl Fn(&mut CodeLine)) -> Figure {
        let (Mutant { name, line, span, text, .. }, code) = (&self.mutants[mutant], &self.original.code);
        let start = code[..span.start].rmatch_indices('\n').nth(CONTEXT).map_or(0, |(at, _)| at + 1);
        let end =
            code[span.end..].match_indices('\n').nth(CONTEXT).map_or(code.len(), |(at, _)| span.end + at);
        let changed = span.start - start..span.start - start + text.len();
        let after =
            highlight(&self.mutants[mutant].within(code, &(start..end)), std::slice::from_ref(&changed));
        let mut listing = listing(&after, 0, |shown| {
            shown.number += line.saturating_sub(CONTEXT + 1);
            annotate(shown);
            if (*line..=line + text.matches('\n').count()).contains(&shown.number) {
                (shown.mark, shown.is_focus) = (Cell::new("+", Role::Mutated), shown.number == *line);
            }
        });
        let before =
            (1..).zip(code.lines()).skip(line - 1).take(1 + code[span.clone()].matches('\n').count());
        let before = before.take(MOST_SHOWN).map(|(number, text): (usize, &str)| CodeLine {
            number,
            code: Cell::new(text.replace('\t', "    "), Role::Muted),
            mark: Cell::new("−", Role::Muted),
            ..CodeLine::default()
        });
        let at = listing.lines.partition_point(|shown| shown.number < *line);
        listing.lines.splice(at..at, before);
        Figure::new(format!("Mutant {name}"), listing)
    }

    /// A row for each mutant and a column for each test.
    pub fn matrix(&self, focus: Option<usize>) -> Figure {
        let row = |(mutant, trial): (usize, &Trial)| {
            let id = self.id("killed_by", mutant);
            let cell = |effect: &Effect| match effect {
                Effect::Refused => Cell::new("?", Role::Muted),
                Effect::Killed(_) if trial.refusal.is_some() => Cell::new("✗", Role::Good),
                _ if trial.refusal.is_some() => Cell::new("·", Role::Muted),
                Effect::Killed(_) => Cell::new("✗", Role::Good).after(&id),
                _ => Cell::new("·", Role::Muted).after(&id),
            };
            let fate = match trial.fate() {
                Fate::Killed => Cell::new("killed", Role::Muted),
                Fate::Undecided => Cell::new("not counted", Role::Muted),
                Fate::Survived if self.equivalent.contains(&mutant) => Cell::new("equivalent", Role::New),
                Fate::Survived => Cell::new("survives", Role::Bad),
            };
            let head = [
                Cell::from(&self.names[mutant]),
                self.mutants[mutant].line.to_string().into(),
                self.change(mutant),
            ];
            let cells = trial.effects.iter().take(MOST_COLUMNS).map(cell);
            Row::new(head.into_iter().chain(cells).chain([fate.until("survivors", "")]))
                .focus(focus == Some(mutant))
        };
        let header =
            ["", "line", "change"].into_iter().chain(self.tests.iter().take(MOST_COLUMNS)).chain([""]);
        let title = match self.tests.len() {
            0..=MOST_COLUMNS => "Kill matrix".into(),
            all => format!("Kill matrix: the first {MOST_COLUMNS} of {all} tests"),
        };
        Figure::new(title, Table::new(header, first_rows(self.trials.iter().enumerate().map(row))))
    }
}

/// Whether a value shows nothing of what it would do, so that every mutant would seem to survive.
fn is_opaque(value: &str, code: &Code) -> bool {
    let class = value.strip_prefix('<').and_then(|rest| rest.strip_suffix(" object>")?.rsplit('.').next());
    value.starts_with("<function ") || class.is_some_and(|it| code.module.classes.iter().all(|own| own != it))
}

fn is_abrupt(outcome: &str) -> bool {
    outcome == "timeout" || outcome.starts_with("raises ")
}

/// `returns 3`, `raises IndexError` or `runs out of steps`.
pub fn ending(outcome: &str) -> String {
    match outcome {
        "timeout" => "runs out of steps".into(),
        _ if is_abrupt(outcome) => outcome.into(),
        _ => format!("returns {}", brief(outcome)),
    }
}

/// All of a few mutants. Of many, some that are spread over the code, whatever became of them.
fn worked(mutants: &[Mutant], trials: &[Trial]) -> Vec<usize> {
    let run: Vec<usize> = (0..mutants.len()).filter(|&mutant| trials[mutant].refusal.is_none()).collect();
    match run.len() {
        0..=MOST_WORKED => run,
        all => (0..SAMPLE).map(|part| run[part * all / SAMPLE]).collect(),
    }
}
