//! The seeded bugs against the tests, beside classical mutants.

use super::{SemSeed, Spot};
use crate::base::ratio::{self, Ratio};
use crate::base::words::{agree, and, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::notation::fault::Fault;
use crate::python::Listing;
use crate::testing::mutation::{self, Detail, Fate, Mutant, Operator};
use crate::topics::Reading;
use crate::topics::shared::code::{Code, refused};
use crate::topics::shared::kills::Kills;
use std::collections::HashSet;

const MOST_NAMED: usize = 4;

pub struct Runs {
    pub code: Code,
    seeded: Kills,
    /// Or why they could not be run.
    classical: Result<Kills, String>,
}

/// How some mutants fare. Those that could not be run are in neither count.
struct Tally {
    killed: usize,
    survived: usize,
}

impl Runs {
    pub fn new(problem: &SemSeed, reading: &Reading) -> Result<Self, Fault> {
        let mut code = Code::read(reading)?;
        // The bugs are placed in the code without its labels, which is the same program.
        code.text.clone_from(&problem.seeder.code.text);
        let bugs = problem.all_spots().flat_map(Spot::named_bugs);
        let bugs = bugs.map(|(name, bug)| Mutant::new(name, &code.text, bug.span, &bug.text)).collect();
        let mut seeded = Kills::run(&code, bugs, Detail::Outcomes, reading)?;
        for spot in problem.all_spots().filter(|spot| spot.is_featured() && spot.site.choices.is_some()) {
            let nearest =
                spot.pattern().unbound().iter().map(|slot| format!("{}.{}", spot.id("nearest"), slot.name));
            seeded.disclosed.extend(nearest.chain([spot.id("seeded")]));
        }
        let classical = mutation::mutants(&Listing::new(&code.text).map_err(refused)?, &Operator::ALL);
        let classical = Kills::run(&code, classical, Detail::Kills, reading).map_err(|fault| fault.cause);
        reading.progress.check()?;
        Ok(Self { code, seeded, classical })
    }

    pub fn teach(&self, sheet: &mut Sheet) {
        self.seeded.teach(sheet, &self.code);
        let classical = match &self.classical {
            Ok(classical) => classical,
            Err(why) => {
                let reason = format!("The classical mutants are left out, as {why}.");
                return sheet.omit_results(["classical_score".into()], reason);
            }
        };
        let tally = Tally::of(classical, |_| true);
        let Some(score) = tally.score() else { return };
        sheet.ask("classical_score", Number::Share, score, |ask| {
            ask.label("The score on classical mutants")
                .prompt(format!(
                    "The tests kill {} classical mutants, and {} survive. What is their score?",
                    tally.killed, tally.survived
                ))
                .hint("It is worked out as for the seeded bugs.")
                .hint("killed / mutants")
                .hint(format!("{0} / ({0} + {1})", tally.killed, tally.survived))
                .mistake(
                    "complement",
                    ratio::share(tally.survived, tally.total()),
                    "That is the share that survives.",
                )
        });
        sheet.close(|| self.compare(classical));
    }

    fn compare(&self, classical: &Kills) -> Step {
        let seeded = Tally::of(&self.seeded, |_| true);
        let by_operator = Operator::ALL.into_iter().filter_map(|operator| {
            let tally = Tally::of(classical, |mutant| mutant.operator == Some(operator));
            (tally.total() > 0).then(|| tally.row(&format!("  {}", operator.name()), Role::Muted))
        });
        let totals = [
            seeded.row("seeded", Role::Series(0)),
            Tally::of(classical, |_| true).row("classical", Role::Series(1)),
        ];
        let table = Table::new(["", "mutants", "killed", "score"], totals.into_iter().chain(by_operator));
        let new = self.beyond(classical);
        let reach = match new.len() {
            _ if self.seeded.mutants.is_empty() => String::new(),
            0 => "A classical operator also makes each of the seeded bugs, among many others.".into(),
            many if many <= MOST_NAMED => {
                format!("No classical operator makes {}.", and(self.seeded.names.pick(&new)))
            }
            many => format!("No classical operator makes {many} of the seeded bugs."),
        };
        let gap = match seeded.survived {
            0 => String::new(),
            left => format!(
                "{} like a past one {} unnoticed: unless equivalent, that is where to add a test.",
                count(left, "bug"),
                agree(left, "goes", "go")
            ),
        };
        Step::new("Beside classical mutants")
            .say(format!(
                "Classical operators change operators, constants and statements wherever they can, and make {}. \
                 SemSeed makes {}, each like a real one. {reach}",
                count(classical.mutants.len(), "mutant"),
                count(self.seeded.mutants.len(), "bug")
            ))
            .say(gap)
            .figure(Figure::new("The same tests on both", table))
    }

    /// The seeded bugs that no classical mutant is, spacing aside.
    fn beyond(&self, classical: &Kills) -> Vec<usize> {
        let (text, lines): (_, HashSet<usize>) =
            (&self.code.text, self.seeded.mutants.iter().map(|it| it.line).collect());
        let changed_line = |mutant: &Mutant| {
            let start = text[..mutant.span.start].rfind('\n').map_or(0, |at| at + 1);
            let end = text[mutant.span.end..].find('\n').map_or(text.len(), |at| mutant.span.end + at);
            (mutant.line, mutant.within(text, &(start..end)).replace(char::is_whitespace, ""))
        };
        let made: HashSet<_> =
            classical.mutants.iter().filter(|it| lines.contains(&it.line)).map(changed_line).collect();
        (0..self.seeded.mutants.len())
            .filter(|&bug| !made.contains(&changed_line(&self.seeded.mutants[bug])))
            .collect()
    }
}

impl Tally {
    fn of(kills: &Kills, is_counted: impl Fn(&Mutant) -> bool) -> Self {
        let with =
            |fate| kills.with_fate(fate).into_iter().filter(|&it| is_counted(&kills.mutants[it])).count();
        Self { killed: with(Fate::Killed), survived: with(Fate::Survived) }
    }

    fn total(&self) -> usize {
        self.killed + self.survived
    }

    fn score(&self) -> Option<Ratio> {
        (self.total() > 0).then(|| ratio::share(self.killed, self.total()))
    }

    fn row(&self, name: &str, role: Role) -> Row {
        let score =
            self.score().map(|score| Cell::new(ratio::decimal(&score), role).with_bar(ratio::float(&score)));
        Row::new(
            [Cell::new(name, role), Cell::new(self.total(), role), Cell::new(self.killed, role)]
                .into_iter()
                .chain(score),
        )
    }
}
