//! `semseed`: seeding realistic bugs by imitating past fixes.

mod abstraction;
mod analogy;
mod figures;
mod forms;
mod generate;
mod load;
mod matching;
mod mutants;
mod nearest;
mod seeding;
mod similarity;
mod summary;

use super::form::{Field, Style};
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio};
use crate::base::words::{join, shorten};
use crate::key;
use crate::lesson::Sheet;
use crate::lesson::knob::{Control, Knob};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::names::Names;
use crate::testing::semseed::pattern::Pattern;
use crate::testing::semseed::{Scope, Seeder, Site};
use std::sync::OnceLock;

pub const TOPIC: Topic = Topic {
    kind: "semseed",
    name: "Seeding realistic bugs",
    about: "SemSeed: past fixes as patterns, semantic matching, and unbound tokens by analogy",
    fields: &[
        Field::new(
            "Python code",
            "code",
            Style::Block,
            "def inside(row, height, price, budget):\n    return row < height\n",
        ),
        Field::new(
            "Past fixes, one a line: buggy -> fixed",
            "fixes",
            Style::Custom(forms::read_fixes),
            "F1: col <= width -> col < width",
        ),
        Field::new(
            "Vectors, a token and its numbers a line",
            "vectors",
            Style::Custom(forms::read_vectors),
            "col 1 0\nrow 4 3\nwidth 0 1\nheight 3 4",
        ),
        Field::new(
            "Tests, if any, one call a line",
            "tests",
            Style::Lines("T"),
            "inside(3, 3, 1, 2) -> False",
        ),
        Field::new("Threshold", "threshold", Style::Line, "0.2"),
        Field::new("Candidates for an unbound token", "candidates", Style::Line, "1"),
        Field::new("Where candidates come from", "scope", Style::Choice(Scope::NAMES), "all"),
    ],
    keys: &[schema_of::<load::Keys>],
    load: load::load,
    draft: generate::draft,
};

/// Longer vectors are not written out, and what is computed from them is given and not asked.
const MOST_WRITTEN_DIMENSIONS: usize = 6;
/// The most that a student is asked to work, and that the lesson goes through one by one.
const MOST_FIXES_BY_HAND: usize = 12;
const MOST_SITES_BY_HAND: usize = 40;
const MOST_LINES_BY_HAND: usize = 80;
const MOST_WORDS_BY_HAND: usize = 3000;
const MOST_VECTORS_BY_HAND: usize = 60;
/// Every order of six tied tokens.
const MOST_TIE_BREAKS: usize = 720;

struct SemSeed {
    seeder: Seeder,
    fixes: Names,
    /// `L1`, `L2` and so on.
    lines: Names,
    /// The names that go with the seeder's `file_starts`.
    files: Vec<String>,
    /// For each fix.
    sites: Vec<Vec<Site>>,
    /// For each fix that the lesson goes through, the lines that it works in full.
    featured: Vec<Option<Vec<usize>>>,
    threshold: Ratio,
    /// Whether the vectors are written in the exercise itself.
    has_own_vectors: bool,
    /// Where there are tests.
    runs: Option<mutants::Runs>,
    /// The seeded bugs as lines of JSON.
    records: OnceLock<String>,
}

/// One fix at one of its matches.
#[derive(Clone, Copy)]
struct Spot<'a> {
    problem: &'a SemSeed,
    fix: usize,
    site: &'a Site,
}

impl SemSeed {
    fn id(&self, quantity: &str, fix: usize) -> String {
        format!("{quantity}.{}", self.fixes[fix])
    }

    fn spots(&self, fix: usize) -> impl ExactSizeIterator<Item = Spot<'_>> + Clone {
        self.sites[fix].iter().map(move |site| Spot { problem: self, fix, site })
    }

    fn all_spots(&self) -> impl Iterator<Item = Spot<'_>> + Clone {
        (0..self.fixes.len()).flat_map(|fix| self.spots(fix))
    }

    /// Whether a reader can find the matches by eye.
    fn has_short_code(&self) -> bool {
        let code = &self.seeder.code;
        code.line_count() <= MOST_LINES_BY_HAND
            && code.words.len() <= MOST_WORDS_BY_HAND
            && self.fixes.len() <= MOST_FIXES_BY_HAND
    }

    fn has_short_vectors(&self) -> bool {
        self.seeder.vectors.dimension() <= MOST_WRITTEN_DIMENSIONS
    }

    fn has_few_vectors(&self) -> bool {
        self.has_short_vectors() && self.seeder.vectors.len() <= MOST_VECTORS_BY_HAND
    }

    /// The file that a line of the code came from, and its line there.
    fn origin(&self, line: usize) -> Option<(&str, usize)> {
        let file = self.seeder.file_starts.partition_point(|&start| start <= line).checked_sub(1)?;
        Some((&self.files[file], line - self.seeder.file_starts[file] + 1))
    }

    fn knobs(&self) -> Vec<Knob> {
        let Seeder { code, patterns, vectors, candidates, scope, .. } = &self.seeder;
        let range = Some((ratio::whole(-1), ratio::whole(1)));
        let threshold = Control::Number { value: self.threshold.clone(), step: ratio::share(1, 20), range };
        let mut knobs = vec![Knob::new("Threshold", key!["threshold"], threshold)];
        if patterns.iter().any(|pattern| !pattern.unbound().is_empty()) {
            knobs.push(Knob::count(
                "Candidates K",
                key!["candidates"],
                *candidates,
                1,
                load::MOST_CANDIDATES,
            ));
            knobs.push(Knob::choice("Scope", key!["scope"], Scope::NAMES, scope.name()));
        }
        if let Some(runs) = &self.runs {
            knobs.extend(runs.code.knobs());
        } else if self.has_short_code() {
            knobs.push(Knob::new("Code", key!["code"], Control::Block(code.text.clone())));
        }
        for (name, pattern) in self.fixes.iter().zip(patterns).take(MOST_FIXES_BY_HAND) {
            knobs.extend([("buggy", &pattern.buggy), ("fixed", &pattern.fixed)].map(|(side, code)| {
                Knob::new(
                    format!("{name}, {side}"),
                    key!["fixes", name, side],
                    Control::Line(code.text().into()),
                )
            }));
        }
        if self.has_own_vectors && self.has_few_vectors() {
            knobs.extend((0..vectors.len()).map(|id| {
                let (token, numbers) = (vectors.token(id), join(vectors.vector(id), ", "));
                Knob::new(format!("Vector of {token}"), key!["vectors", token], Control::Line(numbers))
            }));
        }
        knobs.into_iter().map(Knob::given).collect()
    }
}

impl<'a> Spot<'a> {
    /// `F1.L3`.
    fn name(self) -> String {
        format!("{}.L{}", self.fix_name(), self.line())
    }

    fn id(self, quantity: &str) -> String {
        format!("{quantity}.{}", self.name())
    }

    /// `F1 at L3`.
    fn title(self) -> String {
        format!("{} at L{}", self.fix_name(), self.line())
    }

    fn fix_name(self) -> &'a str {
        &self.problem.fixes[self.fix]
    }

    fn line(self) -> usize {
        self.site.at.line
    }

    fn seeder(self) -> &'a Seeder {
        &self.problem.seeder
    }

    fn pattern(self) -> &'a Pattern {
        &self.seeder().patterns[self.fix]
    }

    fn pairs(self) -> Vec<(&'a str, &'a str)> {
        self.seeder().pairs(self.pattern(), &self.site.at)
    }

    /// The code that matches, on one line.
    fn text(self) -> String {
        let code = &self.seeder().code;
        brief(&code.text[code.span(&self.site.at.words)])
    }

    fn is_featured(self) -> bool {
        self.problem.featured[self.fix].as_ref().is_some_and(|lines| lines.contains(&self.line()))
    }

    /// A lesson has no use for the thousands of matches that it does not work.
    fn is_reported(self, sheet: &Sheet) -> bool {
        !sheet.narrates() || self.is_featured()
    }
}

/// Code that is short enough for a sentence or a cell.
fn brief(code: &str) -> String {
    join(shorten(code, 48).lines().map(str::trim), " ")
}

impl Problem for SemSeed {
    fn teach(&self, sheet: &mut Sheet) {
        summary::open(sheet, self);
        let mut bug_count = 0;
        for fix in 0..self.fixes.len() {
            let shapes = abstraction::teach(sheet, self, fix);
            let matches = matching::teach(sheet, self, fix, &shapes[0]);
            let accepted = similarity::teach(sheet, self, fix, &matches);
            for spot in self.spots(fix) {
                bug_count += seeding::teach(sheet, spot, accepted.binary_search(&(spot.line() - 1)).is_ok());
            }
        }
        summary::count_bugs(sheet, self, bug_count);
        summary::review(sheet, self);
        self.runs.iter().for_each(|runs| runs.teach(sheet));
        summary::close(sheet, self);
        sheet.knobs(|| self.knobs());
    }

    fn is_instructive(&self) -> bool {
        let is_clear = |spot: Spot| (spot.site.similarity - self.seeder.threshold).abs() > 0.02;
        self.all_spots().any(|spot| spot.site.choices.is_none())
            && self.sites.iter().all(|sites| sites.iter().any(|site| site.bug_count() > 0))
            && self
                .all_spots()
                .filter(|spot| spot.is_featured())
                .all(|spot| is_clear(spot) && analogy::is_telling(spot))
    }

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        generate::vary(self, dice, wording)
    }
}
