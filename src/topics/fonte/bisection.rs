//! Finding the culprit by testing commits: halving their number, or halving their score.

use super::Fonte;
use super::space::{SEARCH_SPACE, TOUCHED};
use crate::base::words::{chain, count, means_none};
use crate::lesson::forms::{Choice, Form, Order};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Slip, Step, Value};
use crate::notation::names::Names;
use crate::testing::amount::Amount;
use crate::testing::fonte::{Bisection, search_space};
use crate::topics::shared::scores::decimal;
use std::ops::Range;

/// Later rounds of a weighted bisection are not questions of their own.
pub const MOST_ROUNDS: usize = 12;
const USUALLY_ASKED: usize = 4;
pub const STANDARD: &str = "standard_bisection";
pub const WEIGHTED: &str = "weighted_bisection";

/// The commits that a bisection tests, which may be none.
struct Tested(Order);

impl Form for Tested {
    type Answer = Vec<usize>;

    fn wanted(&self) -> String {
        self.0.wanted()
    }

    fn read(&self, text: &str) -> Result<Vec<usize>, String> {
        self.0.read(text).or_else(|why| if means_none(text) { Ok(vec![]) } else { Err(why) })
    }

    fn write(&self, answer: &Vec<usize>) -> String {
        if answer.is_empty() { "none".into() } else { self.0.write(answer) }
    }

    fn show(&self, answer: &Vec<usize>) -> String {
        if answer.is_empty() { "none".into() } else { self.0.show(answer) }
    }

    fn value(&self, answer: &Vec<usize>) -> Value {
        self.0.value(answer)
    }

    fn spoil(&self, answer: &Vec<usize>) -> Option<Vec<usize>> {
        if answer.is_empty() { Some(vec![0]) } else { self.0.spoil(answer) }
    }

    fn locate(&self, text: &str, given: &Vec<usize>, right: &Vec<usize>) -> String {
        self.0.locate(text, given, right)
    }
}

pub fn round_id(round: usize) -> String {
    format!("next_commit.{round}")
}

/// Whether each of these commits is a best choice in its turn, and they finish the search.
fn is_a_bisection(tested: &[usize], mut bisection: Bisection, culprit: usize) -> Result<(), Slip> {
    for (round, &commit) in (1..).zip(tested) {
        match bisection.place_of(commit).filter(|place| bisection.best().contains(place)) {
            Some(place) => bisection.test(place, culprit),
            None if bisection.open().is_empty() => {
                return Err(Slip::plain(format!(
                    "One suspect is left after {}, so it stops there.",
                    count(round - 1, "test")
                )));
            }
            None => {
                return Err(Slip::plain(format!(
                    "Test {round} does not split the remaining score most evenly."
                )));
            }
        }
    }
    bisection
        .open()
        .is_empty()
        .then_some(())
        .ok_or(Slip::plain("Right so far, but more than one suspect is left."))
}

/// Standard bisection over the search space alone.
fn by_count(scores: &[Amount]) -> Bisection {
    Bisection::over(search_space(scores))
}

impl Fonte {
    pub(super) fn ask_bisections(&self, sheet: &mut Sheet, scores: &[Amount]) {
        if let Some(culprit) = self.culprit {
            self.ask_standard(sheet, culprit);
        }
        let (mut bisection, mut tested) = (Bisection::weighted(scores), vec![]);
        for round in 1..=self.rounds {
            let place = self.ask_round(sheet, round, &bisection);
            if let Some((place, culprit)) = place.zip(self.culprit) {
                tested.push(bisection.listed[place]);
                bisection.test(place, culprit);
            }
        }
        match self.culprit {
            Some(culprit) => {
                tested.extend(bisection.finish(culprit));
                self.ask_weighted(sheet, scores, tested, culprit);
            }
            None if self.space().is_empty() && !self.is_by_hand() => sheet.usually_ask(SEARCH_SPACE),
            None => {}
        }
    }

    fn ask_standard(&self, sheet: &mut Sheet, culprit: usize) {
        let (commits, name) = (self.commits.len(), &self.commits[culprit]);
        let tested = Bisection::standard(commits).finish(culprit);
        sheet.ask(STANDARD, Tested(Order::of(&self.commits)), tested.clone(), |q| {
            let (mut rounding_up, mut other) = (Bisection::standard(commits), vec![]);
            while !rounding_up.open().is_empty() {
                let place = (rounding_up.suspects.start + rounding_up.suspects.end).div_ceil(2);
                other.push(rounding_up.listed[place]);
                rounding_up.test(place, culprit);
            }
            q.label("Standard bisection")
                .prompt(format!("The culprit is {name}. Which commits does standard bisection test, in order?"))
                .hint(format!("{name} and every newer commit test bad. Each test halves the commits that are left."))
                .hint("Test place (bad + good) / 2, rounded down. Move bad or good there, until they are next to each other.")
                .hint(format!("At first bad = 0 and good = {commits}, which gives place {}.", commits / 2))
                .mistake(OTHER_CONVENTION, other, "That rounds the middle up. Here it is rounded down, to the newer commit.")
                .mistake(
                    "search-space-only",
                    by_count(&self.scores).finish(culprit),
                    "That bisects the search space. Standard bisection knows no scores, and takes every commit.",
                )
        });
        sheet.explain(STANDARD, || {
            let middles = Bisection::standard(commits).replay(&tested, culprit);
            let middle = |&Range { start, end }: &Range<usize>| format!("({start} + {end})/2 → {}", start.midpoint(end));
            Step::new("Standard bisection")
                .lead(format!("Number the commits from the newest. Start at bad = 0 and good = {commits}, and test the middle, rounded down."))
                .figure(self.standard_figure(&tested, culprit))
                .formula(match tested.len() {
                    0..=5 => chain(middles[..tested.len()].iter().map(middle), ";  "),
                    tests => format!("{} halve {commits} commits down to one", count(tests, "test")),
                })
        });
        if self.is_by_hand() {
            sheet.usually_ask(STANDARD);
        }
    }

    /// The place that is tested, unless a student's own path has ended early.
    fn ask_round(&self, sheet: &mut Sheet, round: usize, bisection: &Bisection) -> Option<usize> {
        let (id, best) = (round_id(round), bisection.best());
        let over = self.commits.len();
        let names = match best.is_empty() {
            true => Names::new(self.commits.iter().chain(["no more tests"])),
            false => self.commits.clone(),
        };
        let commit_at = |place: &usize| bisection.listed[*place];
        let is_best =
            |commit: &usize| best.iter().map(commit_at).any(|other| other == *commit) || *commit == over;
        let commit = sheet.ask(&id, Choice::of(&names), best.first().map_or(over, commit_at), |q| {
            let sources: Vec<String> =
                if round == 1 { self.score_ids().collect() } else { vec![round_id(round - 1)] };
            // The culprit settles how each earlier test came out, without saying which commit it took.
            let culprit = self.culprit.filter(|_| round > 1);
            let premise =
                culprit.map(|it| format!("The culprit is {}. ", self.commits[it])).unwrap_or_default();
            let q = q
                .label(format!("Weighted bisection, test {round}"))
                .prompt(format!("{premise}Test {round}: which commit does weighted bisection test?"))
                .uses(sources)
                .discloses([SEARCH_SPACE])
                .echoes([TOUCHED])
                .accept(|commit| is_best(commit).then_some(()).ok_or(Slip::default()))
                .admit(|&commit| bisection.place_of(commit).is_some());
            round_question(q, bisection)
        });
        let place = bisection.place_of(commit);
        sheet.explain(&id, || self.round_step(round, bisection, place));
        if round <= if self.is_by_hand() { USUALLY_ASKED } else { 1 } {
            sheet.usually_ask(&id);
        }
        place
    }

    fn round_step(&self, round: usize, bisection: &Bisection, place: Option<usize>) -> Step {
        let step = Step::new(format!("Weighted bisection, test {round}"))
            .lead("Halve the score, not the number of commits: weigh the suspects newer than a commit against the rest.")
            .figure(self.round_figure(round, bisection));
        let Some(place) = place else { return step.say("One suspect is left, so the search is over.") };
        let (commit, [newer, rest]) = (bisection.listed[place], bisection.sides(place));
        let outcome = match self.culprit {
            Some(culprit) if commit >= culprit => "It tests bad, which clears the newer commits.",
            Some(_) => "It tests good, which clears it and the older commits.",
            None => "If the bug is there, the newer commits are cleared; if not, it and the older ones are.",
        };
        let tie = if bisection.best().len() > 1 { ", in a tie" } else { "" };
        step.say(format!(
            "{} splits best{tie}: {} against {}. {outcome}",
            self.commits[commit],
            decimal(newer),
            decimal(rest)
        ))
    }

    fn ask_weighted(&self, sheet: &mut Sheet, scores: &[Amount], tested: Vec<usize>, culprit: usize) {
        let (start, name) = (Bisection::weighted(scores), &self.commits[culprit]);
        let tested = sheet.ask(WEIGHTED, Tested(Order::of(&self.commits)), tested.clone(), |q| {
            let first = start.best().first().map(|&place| &self.commits[start.listed[place]]);
            q.label("Weighted bisection")
                .prompt(format!("The culprit is {name}. Which commits does weighted bisection test, in order?"))
                .uses(self.score_ids().chain((1..=self.rounds).map(round_id)))
                .hint("Drop the commits that score 0, and list the others from the newest.")
                .hint("Each time, test the commit with the least gap between the score of the newer suspects and that of the rest.")
                .hint(first.map_or("There are not two suspects to tell apart.".into(), |name| format!("Start with {name}.")))
                .accept(|given| if *given == tested { Ok(()) } else { is_a_bisection(given, start.clone(), culprit) })
                .mistake(
                    OTHER_CONVENTION,
                    Bisection::standard(self.commits.len()).finish(culprit),
                    "That is standard bisection, which halves the number of commits. The weighted one halves their score.",
                )
                .mistake("halves-the-count", by_count(scores).finish(culprit), "That halves the number of suspects. Halve their score.")
        });
        sheet.explain(WEIGHTED, || self.race_step(start.clone(), &tested, culprit, Some(WEIGHTED)));
        if self.rounds == 0 {
            sheet.usually_ask(WEIGHTED);
        }
    }
}

fn round_question<'a>(q: Ask<'a, usize>, bisection: &Bisection) -> Ask<'a, usize> {
    let Bisection { listed, suspects, .. } = bisection;
    let total = bisection.sides(suspects.start)[1];
    let q = q
        .hint("Either outcome of the test should clear about half of the score that is left.")
        .hint("For each suspect but the newest, add up the scores above it, and those from it downwards. Take the least gap.")
        .hint(format!("The suspects score {} in all, so aim for {} on each side.", decimal(total), decimal(total / Amount::whole(2))));
    let Some(&best) = bisection.best().first() else { return q };
    let heaviest =
        suspects.clone().max_by(|&a, &b| bisection.weight(a).compare(bisection.weight(b))).unwrap_or(best);
    q.mistake(
        "known-bad",
        listed[suspects.start],
        "The newest suspect is known to be bad, so testing it tells nothing.",
    )
    .mistake(
        "halves-the-count",
        listed[suspects.start.midpoint(suspects.end)],
        "That halves the number of suspects. Halve their score.",
    )
    .mistake(
        "highest-score",
        listed[heaviest],
        "That is the likeliest culprit. The best test is the one that splits the score most evenly.",
    )
    .mistake(
        "wrong-side",
        listed[best - 1],
        "That counts the tested commit with the newer ones. It belongs with the older ones.",
    )
}
