//! `fonte`: which commit brought in a bug, by the votes of suspicious statements.

mod accuracy;
mod bisection;
mod figures;
mod generate;
mod load;
mod race;
mod ranks;
mod scores;
mod space;
mod summary;
mod votes;

use super::form::{Field, Style};
use super::shared::scores::MOST_ROWS;
use super::shared::{MOST_SHOWN, matrices};
use super::{Problem, Topic};
use crate::base::dice::Dice;
use crate::base::ratio;
use crate::base::words::join;
use crate::key;
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Ask, Sheet, Step};
use crate::notation::document::schema_of;
use crate::notation::edit::Edit;
use crate::notation::matrix::Matrix;
use crate::notation::names::Names;
use crate::testing::amount::Amount;
use crate::testing::fonte::{Aggregate, Election, Settings, Ties, Voting};
use crate::testing::localisation::Spectrum;
use crate::testing::ranking::Ranking;

pub const TOPIC: Topic = Topic {
    kind: "fonte",
    name: "Finding the commit that brought a bug",
    about: "FONTE: suspicious statements vote for commits, and the scores guide a bisection",
    fields: &[
        Field::new("Commits, oldest first", "commits", Style::Text, "c1 c2 c3 c4"),
        Field::new("Suspiciousness", "suspiciousness", Style::List("S"), "S1 = 0.9, S2 = 0.5"),
        Field::new("History, a statement a line", "history", Style::Lines("S"), "S1: c1 c3\nS2: c2 c3 c4"),
        Field::new("Style-only commits", "style_only", Style::Text, "c4"),
        Field::new("The culprit, if known", "culprit", Style::Text, "c3"),
        Field::new("Alpha", "alpha", Style::Choice(&["0", "1"]), "0"),
        Field::new("Ties", "ties", Style::Choice(Ties::NAMES), "max"),
        Field::new("Decay", "decay", Style::Line, "0.1"),
        Field::new("Or the commits' scores, to bisect", "scores", Style::List("c"), ""),
        Field::new("Or only ranks, for MRR", "ranks", Style::Text, ""),
    ],
    keys: &[schema_of::<load::Keys>],
    load: load::load,
    draft: generate::draft,
};

/// Of more voters or commits than this, only the leading ones have steps.
const MOST_TAUGHT: usize = 100;
/// More statements than this are not worked by hand.
const MOST_STATEMENTS: usize = 12;

struct Fonte {
    /// Oldest first.
    commits: Names,
    /// For each commit; empty where it has none.
    messages: Vec<String>,
    /// A file that gives the scores has no voters.
    evidence: Option<Evidence>,
    election: Election,
    settings: Settings,
    scores: Ranking,
    culprit: Option<usize>,
    /// The commits that have steps of their own, newest first.
    taught: Vec<usize>,
    /// How many commits weighted bisection tests, or can test without being told the culprit.
    rounds: usize,
    omissions: Vec<String>,
}

/// Every statement, whether or not it votes.
struct Evidence {
    statements: Names,
    suspiciousness: Vec<Amount>,
    /// Newest first.
    histories: Vec<Vec<usize>>,
    /// The statement that each voter is.
    voters: Vec<usize>,
    /// The voters that have steps of their own.
    taught: Vec<usize>,
    /// Where suspiciousness is Ochiai's: the matrix, the tests that fail, and each statement's spectrum.
    coverage: Option<(Matrix, Vec<bool>, Vec<Spectrum>)>,
}

impl Problem for Fonte {
    fn teach(&self, sheet: &mut Sheet) {
        self.open(sheet);
        self.omissions.iter().for_each(|reason| sheet.omit(reason));
        self.ask_search_space(sheet);
        let voted = self.evidence.as_ref().map(|evidence| {
            let (election, votes) = self.ask_votes(sheet, evidence);
            self.ask_scores(sheet, evidence, &election, &votes)
        });
        if voted.is_none() {
            self.give_scores(sheet);
        }
        let scores = voted.as_ref().unwrap_or(&self.scores);
        self.ask_ranks(sheet, scores);
        self.ask_bisections(sheet, scores);
        self.close(sheet);
        sheet.knobs(|| self.knobs());
    }

    fn is_instructive(&self) -> bool {
        generate::is_instructive(self)
    }

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        generate::vary(self, dice, wording)
    }
}

impl Evidence {
    fn voter(&self, voter: usize) -> &str {
        &self.statements[self.voters[voter]]
    }
}

impl Fonte {
    /// Whether it is small enough to work out. Otherwise votes and scores are shown, not asked for.
    fn is_by_hand(&self) -> bool {
        self.commits.len() <= MOST_ROWS
            && self.evidence.as_ref().is_none_or(|evidence| evidence.voters.len() <= MOST_STATEMENTS)
    }

    fn presented<'a, A: Clone + PartialEq>(&self, q: Ask<'a, A>) -> Ask<'a, A> {
        if self.is_by_hand() { q } else { q.given().detail() }
    }

    /// The commits to record results for, newest first.
    fn reported(&self, sheet: &Sheet) -> Vec<usize> {
        if sheet.narrates() { self.taught.clone() } else { (0..self.commits.len()).rev().collect() }
    }

    fn id(&self, quantity: &str, commit: usize) -> String {
        format!("{quantity}.{}", self.commits[commit])
    }

    fn style_only(&self) -> Vec<usize> {
        (0..self.commits.len()).filter(|&commit| self.election.is_style_only[commit]).collect()
    }

    fn knobs(&self) -> Vec<Knob> {
        let line = |label: &str, path, commits: &[usize]| {
            Knob::new(label, path, Control::Line(join(self.commits.pick(commits), ", ")))
        };
        let number = |label: String, path, amount: Amount| {
            Some(Knob::number(label, path, &amount.ratio()?, 10).given())
        };
        let mut knobs = self.evidence.as_ref().map(|_| self.setting_knobs()).unwrap_or_default();
        knobs.push(line("Culprit", key!["culprit"], self.culprit.as_slice()));
        knobs.push(line("Style-only commits", key!["style_only"], &self.style_only()).given());
        let Some(evidence) = &self.evidence else {
            let score = |(name, &score): (&str, &Amount)| {
                number(format!("Score of {name}"), key!["scores", name], score)
            };
            knobs.extend(self.commits.iter().zip(self.scores.iter()).take(MOST_SHOWN).filter_map(score));
            return knobs;
        };
        if let Some((matrix, ..)) = &evidence.coverage {
            knobs.extend(matrices::knob("Coverage", key!["coverage"], matrix).map(Knob::given));
        }
        for (statement, name) in
            evidence.statements.iter().enumerate().filter(|_| self.is_by_hand()).take(MOST_ROWS)
        {
            let (label, own) = (format!("Suspiciousness of {name}"), evidence.suspiciousness[statement]);
            knobs.extend(
                number(label, key!["suspiciousness", name], own).filter(|_| evidence.coverage.is_none()),
            );
            let history: Vec<usize> = evidence.histories[statement].iter().rev().copied().collect();
            knobs.push(line(&format!("History of {name}"), key!["history", name], &history).given());
        }
        knobs
    }

    fn setting_knobs(&self) -> Vec<Knob> {
        let Settings { alpha, ties, decay, voting, aggregate } = self.settings;
        let (step, range) = (ratio::share(1, 10), Some((ratio::whole(0), ratio::whole(1))));
        let decay = Control::Number { value: decay.ratio().unwrap_or_default(), step, range };
        let knobs = [
            Knob::choice("Ties", key!["ties"], Ties::NAMES, ties.name()).convention(),
            Knob::count("Alpha", key!["alpha"], alpha.into(), 0, 1),
            Knob::new("Decay", key!["decay"], decay),
            Knob::choice("Voting", key!["voting"], Voting::NAMES, voting.name()),
            Knob::choice("Aggregate", key!["aggregate"], Aggregate::NAMES, aggregate.name()),
        ];
        knobs.map(Knob::given).into()
    }
}

/// A step that is not on the way to later results is shown only where its result is asked.
fn explain(sheet: &mut Sheet, id: &str, is_on_the_way: bool, step: impl FnOnce() -> Step) {
    if is_on_the_way { sheet.explain(id, step) } else { sheet.explain_if_asked(id, step) }
}
