//! Scoring an input: where it left the path, and its approach level.

use super::Generation;
use crate::base::ratio::{Ratio, whole};
use crate::base::words::{agree, and, count};
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::notation::fault::Fault;
use crate::python::Program;
use crate::testing::generation::approach::Guard;
use crate::testing::generation::distance::Need;
use crate::testing::generation::watch::{Closest, Watcher};
use crate::testing::suite::{Ending, Runner, Test, Trouble};
use crate::topics::Reading;
use crate::topics::shared::code::{brief, troubled};
use crate::topics::shared::kills::ending;
use num_traits::Signed;

/// Later inputs are scored, but neither drawn on the graph nor asked for.
const MOST_DRAWN: usize = 12;
const MOST_STEPPED: usize = 50;
pub const MOST_VISITS: usize = 12;
/// What the inputs that never end may take together.
const MOST_WASTED: u64 = 20_000_000;
const MOST_STEPS_DRAWN: u64 = 100_000;

pub struct Attempt {
    pub name: String,
    pub call: String,
    pub returns: String,
    pub closest: Closest,
    /// The first visits to the closest guard.
    pub visits: Vec<Need>,
    /// Through the graph of the target's function.
    pub path: Vec<usize>,
    /// Of many inputs, only the first have.
    pub has_steps: bool,
}

impl Attempt {
    pub fn run_all(
        lesson: &Generation,
        tests: &[Test],
        steps: u64,
        reading: &Reading,
    ) -> Result<Vec<Self>, Fault> {
        let Some(approach) = lesson.approach() else { return Ok(vec![]) };
        let (module, runner) =
            (&lesson.code.module, Runner::new(steps.min(MOST_STEPS_DRAWN), reading.progress));
        let (program, mut attempts, mut wasted) = (Program::measuring(module), vec![], 0);
        let fault = |trouble| troubled(trouble, "inputs");
        for (done, test) in tests.iter().enumerate() {
            reading.progress.report(done, tests.len())?;
            (wasted < MOST_WASTED).then_some(()).ok_or(Trouble::OverBudget).map_err(fault)?;
            let mut watcher = Watcher::new(module, Some(approach), lesson.float_rules(), MOST_VISITS + 1);
            let result = runner.run(module, &program, test, steps, Some(&mut watcher)).map_err(fault)?;
            wasted += if result.ending == Ending::TimedOut { steps } else { 0 };
            let Some(closest) = watcher.closest() else { continue };
            let (name, call, returns) =
                (test.name.clone(), brief(&test.written.call), brief(&result.returns));
            let (visits, has_steps) = (watcher.visits, done < MOST_STEPPED);
            attempts.push(Self { name, call, returns, closest, visits, path: vec![], has_steps });
        }
        if let Some((flow, _)) = &approach.home {
            let traces = flow.trace(module, &tests[..tests.len().min(MOST_DRAWN)], &runner).map_err(fault)?;
            attempts.iter_mut().zip(traces).for_each(|(attempt, trace)| attempt.path = trace.paths.concat());
        }
        Ok(attempts)
    }

    pub fn id(&self, quantity: &str) -> String {
        format!("{quantity}.{}", self.name)
    }

    /// `A, unlock(11, 2, 1)`
    pub fn title(&self) -> String {
        format!("{}, {}", self.name, self.call)
    }
}

impl Generation {
    pub fn ask_attempts(&self, sheet: &mut Sheet) {
        for (index, attempt) in self.attempts.iter().enumerate() {
            let level = self.ask_level(attempt, sheet);
            let distance = self.ask_distance(attempt, sheet);
            self.ask_fitness(index, &level, distance.as_ref(), sheet);
            let usual = [
                ("approach_level", self.has_levels()),
                ("branch_distance", !attempt.closest.is_a_hit()),
                ("fitness", true),
            ];
            for (quantity, _) in usual.into_iter().filter(|(_, is_telling)| *is_telling && index < MOST_DRAWN)
            {
                sheet.usually_ask(&attempt.id(quantity));
            }
        }
    }

    /// With one guard, every approach level is 0 and not worth a step.
    fn has_levels(&self) -> bool {
        self.approach().is_some_and(|approach| approach.guards.len() > 1)
    }

    /// Where the run left the way to the target, in words.
    pub fn departure(&self, call: &str, closest: &Closest) -> String {
        let (name, wanted) = (self.decision_name(closest.guard), closest.guard.wanted.outcome);
        match &closest.need {
            _ if closest.is_a_hit() => format!("{call} takes {}", self.target_name()),
            Some(_) => {
                format!("{call} leaves the path at {name}, which is {} and should be {wanted}", !wanted)
            }
            None => format!("{call} never evaluates {name}, which should be {wanted}"),
        }
    }

    /// Whether it stands before the target, and not round it.
    fn exits_early(&self, guard: &Guard) -> bool {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let lines = (self.line_of(guard.wanted)..).map_while(|number| self.code.line(number));
        let mut lines = lines.map(|line| line.text.as_str()).filter(|it| !it.trim().is_empty());
        let own = lines.next().map_or(0, indent);
        let next = lines.find(|line| indent(line) <= own).unwrap_or("").trim_start();
        !guard.wanted.outcome && !next.starts_with("elif") && !next.starts_with("else")
    }

    fn ask_level(&self, attempt: &Attempt, sheet: &mut Sheet) -> Ratio {
        let (id, closest, target) = (attempt.id("approach_level"), &attempt.closest, self.target_name());
        let (level, guards) = (closest.guard.level, self.approach().map_or(&[][..], |it| &it.guards));
        let beyond = || guards.iter().skip_while(|it| **it != closest.guard).filter(|it| it.level < level);
        let way = || and(guards.iter().map(|guard| self.decisions.name(guard.wanted)));
        let answer = sheet.ask(&id, Number::Count, whole(level), |q| {
            let early = beyond().filter(|guard| guard.level > 0 && self.exits_early(guard)).count();
            let passed = guards[0].level.saturating_sub(level) + usize::from(closest.is_a_hit());
            q.label(format!("Approach level of {}", attempt.name))
                .prompt(format!("The target is {target}. What is the approach level of {}?", attempt.title()))
                .hint("Run the input, and find the decision at which it turns away from the target.")
                .hint(
                    "Count the guards beyond the one missed: the target's own decision, and early returns \
                     too.",
                )
                .hint(format!("The target needs {}. {}.", way(), self.departure(&attempt.call, closest)))
                .each((!closest.is_a_hit()).then_some(level + 1), |q, one_more| {
                    let why = "That counts the missed guard too. Its branch distance pays for that one.";
                    q.mistake("missed-guard-counted", whole(one_more), why)
                })
                .mistake(
                    "early-return-ignored",
                    whole(level.saturating_sub(early)),
                    "A guard that returns early stands in the way too, though the target is not nested in \
                     it.",
                )
                .mistake(
                    "counted-from-outside",
                    whole(passed),
                    "That counts the guards passed. Count those still to come.",
                )
                .admit(|given| !given.is_negative())
        });
        if !attempt.has_steps {
            return answer;
        }
        let path = || {
            Step::new(format!("The path of {}", attempt.name))
                .figure(self.listing(Some(closest.guard.wanted)))
                .figures(self.graph(Some(attempt)))
                .say(format!("{}. It {}.", self.departure(&attempt.call, closest), ending(&attempt.returns)))
        };
        let counting = || {
            let names = and(beyond().map(|guard| self.decision_name(*guard)));
            let reason = match level {
                _ if closest.is_a_hit() => "It passes every guard, so nothing is left to approach.".into(),
                0 if closest.need.is_none() => {
                    "Only the target's own decision is left, and no guard lies beyond that.".into()
                }
                0 => "It gets as far as the target's own decision, and no guard lies beyond that.".into(),
                _ => format!(
                    "Beyond {} {} {names}.",
                    self.decision_name(closest.guard),
                    agree(level, "lies", "lie")
                ),
            };
            Step::new(format!("Approach level of {}", attempt.name))
                .figure(self.listing(None))
                .figure(self.guards((!closest.is_a_hit()).then_some(closest.guard)).after(&id))
                .say(reason)
                .formula(format!("approach level = {} beyond the miss = {level}", count(level, "guard")))
        };
        if self.has_levels() {
            sheet.work(&id, path);
            sheet.explain(&id, counting);
        } else {
            sheet.explain_if_asked(&id, counting);
        }
        answer
    }
}
