//! Judging a technique over many bugs: mean reciprocal rank, and accuracy at n.

use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio};
use crate::base::words::{agree, chain, count, join};
use crate::key;
use crate::lesson::figure::{Axis, Cell, Chart, Figure, Point, Role, Row, Series, Stroke, Table, Ticks};
use crate::lesson::forms::Number;
use crate::lesson::knob::{Control, Knob};
use crate::lesson::{Sheet, Step};
use crate::notation::edit::{self, Edit};
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::{Shape, Word};
use crate::testing::amount::Amount;
use crate::topics::Problem;
use crate::topics::shared::scores::{MOST_ROWS, Score, decimal, equals};
use crate::topics::shared::{distinct_names, first_rows, tick};
use indexmap::IndexMap;

/// The values of n that the paper reports.
const USUAL_TOPS: [usize; 5] = [1, 2, 3, 5, 10];
/// Any n up to this has a result without being asked for.
const MOST_TOP: usize = 20;

pub type WrittenRanks = Shape<Word, IndexMap<String, Word>>;

pub struct Accuracy {
    bugs: Names,
    ranks: Vec<usize>,
    is_named: bool,
    tops: Vec<usize>,
}

impl Accuracy {
    pub fn read(written: &WrittenRanks, wording: &str) -> Result<Self, Fault> {
        let (bugs, texts) = match written {
            Shape::Table(table) => {
                (distinct_names(table.keys())?, table.values().map(|word| word.text.clone()).collect())
            }
            _ => (Names::numbered("B", written.items().len()), written.items()),
        };
        let rank = |text: &String| {
            let rank = text.trim_end_matches(".0").parse::<usize>().ok().filter(|&rank| rank > 0);
            rank.ok_or_else(|| {
                Fault::new(format!("`{text}` is not a rank"), "give a whole number from 1 for each bug")
            })
        };
        let ranks: Vec<usize> = texts.iter().map(rank).collect::<Result<_, _>>()?;
        if ranks.is_empty() {
            return Err(Fault::new(
                "there are no ranks",
                "give the culprit's rank for each bug, as in [1, 3, 2]",
            ));
        }
        let named = wording.split("accuracy.").skip(1).filter_map(|after| {
            after
                .split(|character: char| !character.is_ascii_digit())
                .next()?
                .parse()
                .ok()
                .filter(|&top| top > 0)
        });
        let tops: std::collections::BTreeSet<usize> = (1..=MOST_TOP).chain(named).collect();
        Ok(Self {
            bugs,
            ranks,
            is_named: matches!(written, Shape::Table(_)),
            tops: tops.into_iter().collect(),
        })
    }

    fn reciprocals(&self) -> impl Iterator<Item = Amount> {
        self.ranks.iter().map(|&rank| Amount::ONE / Amount::whole(rank))
    }

    fn mrr(&self) -> Amount {
        self.reciprocals().sum::<Amount>() / Amount::whole(self.ranks.len())
    }

    fn within(&self, top: usize) -> usize {
        self.ranks.iter().filter(|&&rank| rank <= top).count()
    }

    fn share(&self, bugs: usize) -> Ratio {
        ratio::share(bugs, self.ranks.len())
    }

    /// The ranks, with one more cell for each bug.
    fn figure(&self, heading: &str, cell: impl Fn(usize) -> Cell) -> Figure {
        let row = |(bug, &rank): (&str, &usize)| Row::new([bug.into(), rank.to_string().into(), cell(rank)]);
        let rows = first_rows(self.bugs.iter().zip(&self.ranks).map(row));
        Figure::new("The culprit's rank", Table::new(["bug", "rank", heading], rows))
    }

    fn ask_mrr(&self, sheet: &mut Sheet) {
        let bugs = Amount::whole(self.ranks.len());
        let mean_rank = self.ranks.iter().map(|&rank| Amount::whole(rank)).sum::<Amount>() / bugs;
        let worked = format!(
            "({}) / {}",
            chain(self.ranks.iter().map(|rank| format!("1/{rank}")), " + "),
            self.ranks.len()
        );
        sheet.ask("mrr", Score, self.mrr(), |q| {
            q.label("Mean reciprocal rank")
                .prompt("What is the mean reciprocal rank (MRR)?")
                .hint("Turn each rank into a reward first: 1 for the top, and less further down.")
                .hint("MRR is the mean of 1 / rank over the bugs.")
                .hint(&worked)
                .mistake(
                    "reciprocal-of-mean",
                    Amount::ONE / mean_rank,
                    "That is 1 over the mean rank. Take the reciprocals first, then their mean.",
                )
                .mistake(
                    "not-averaged",
                    self.mrr() * bugs,
                    "That is the sum. Divide it by the number of bugs.",
                )
                .mistake("not-inverted", mean_rank, "That is the mean rank. Take 1 over each rank first.")
        });
        sheet.explain("mrr", || {
            let reciprocal = |rank: usize| {
                let share = Amount::ONE / Amount::whole(rank);
                Cell::new(decimal(share), Role::Focus).with_bar(share.float()).until("mrr", "")
            };
            Step::new("Mean reciprocal rank")
                .lead("The step from rank 2 to rank 1 matters far more than that from 20 to 19.")
                .figure(self.figure("1 / rank", reciprocal))
                .formula(format!("{worked} {}", equals(self.mrr())))
        });
        sheet.usually_ask("mrr");
    }

    fn ask_accuracy(&self, sheet: &mut Sheet, top: usize) {
        let (id, within, bugs) = (format!("accuracy.{top}"), self.within(top), self.ranks.len());
        sheet.ask(&id, Number::Share, self.share(within), |q| {
            let q = if USUAL_TOPS.contains(&top) { q } else { q.detail() };
            q.label(format!("Accuracy at {top}"))
                .prompt(format!("What is the accuracy at {top}, as a share of the bugs?"))
                .hint(format!("Think of someone who reads only the first {}.", count(top, "commit")))
                .hint(format!("It is the share of bugs whose culprit has rank {top} or better."))
                .hint(format!("{within} of {bugs}"))
                .mistake(
                    "not-cumulative",
                    self.share(within - self.within(top - 1)),
                    format!("That counts rank {top} alone. Better ranks count too."),
                )
                .mistake(
                    "boundary-left-out",
                    self.share(self.within(top - 1)),
                    format!("That leaves out rank {top} itself."),
                )
                .mistake(
                    "not-averaged",
                    ratio::whole(within),
                    "That is the number of bugs. Divide it by all of them.",
                )
        });
        sheet.explain(&id, || {
            Step::new(format!("Accuracy at {top}"))
                .figure(self.figure(&format!("top {top}"), |rank| tick(rank <= top).until(&id, "")))
                .say(format!(
                    "{within} of the {} {} the culprit in the top {top}.",
                    count(bugs, "bug"),
                    agree(within, "has", "have")
                ))
                .formula(format!("{within} / {bugs} {}", ratio::equals(&self.share(within))))
        });
        if [1, 3, 5].contains(&top) {
            sheet.usually_ask(&id);
        }
    }

    fn takeaway(&self) -> Step {
        let points = (1..=10).map(|top| Point::new(top as f64, ratio::float(&self.share(self.within(top)))));
        let chart = Chart::new(
            Axis::new("n", 0.5, 10.5, Ticks::Whole),
            Axis::new("", 0.0, 1.0, Ticks::Percent),
            vec![Series::new("accuracy", Role::Series(0), Stroke::Marked, points)],
        );
        Step::new("What to remember")
            .figure(Figure::new("Accuracy at n", chart))
            .point("Accuracy at n says how often reading n commits is enough. It never falls as n grows.")
            .point(format!(
                "MRR sums up the whole ranking in one number, here {}. One very bad rank hardly moves it.",
                decimal(self.mrr())
            ))
    }
}

impl Problem for Accuracy {
    fn teach(&self, sheet: &mut Sheet) {
        sheet.open(|| {
            let lead = format!(
                "A technique has ranked the commits for {}. This is where it put each real culprit. How good is it?",
                count(self.ranks.len(), "bug")
            );
            Step::new("The problem").lead(lead).figure(self.figure("", |_| Cell::default()))
        });
        self.ask_mrr(sheet);
        self.tops.iter().for_each(|&top| self.ask_accuracy(sheet, top));
        sheet.close(|| self.takeaway());
        sheet.knobs(|| {
            let of_bug = |(bug, &rank): (&str, &usize)| {
                Knob::count(format!("Rank for {bug}"), key!["ranks", bug], rank, 1, usize::MAX)
            };
            let knobs = match self.is_named {
                true => self.bugs.iter().zip(&self.ranks).take(MOST_ROWS).map(of_bug).collect(),
                false => vec![Knob::new("Ranks", key!["ranks"], Control::Line(join(&self.ranks, ", ")))],
            };
            knobs.into_iter().map(Knob::given)
        });
    }

    /// Each usual accuracy differs from the one before it, and some culprit lies beyond them.
    fn is_instructive(&self) -> bool {
        [0, 1, 3, 5, usize::MAX].map(|top| self.within(top)).is_sorted_by(|a, b| a < b)
    }

    fn vary(&self, dice: &mut Dice, _: &str) -> Vec<Edit> {
        let ranks = self.ranks.iter().map(|_| random_rank(dice));
        match self.is_named {
            true => {
                self.bugs.iter().zip(ranks).map(|(bug, rank)| Edit::set(key!["ranks", bug], rank)).collect()
            }
            false => vec![Edit::set(key!["ranks"], edit::list(ranks))],
        }
    }
}

/// One whose reciprocal is easy to add.
pub fn random_rank(dice: &mut Dice) -> i64 {
    *dice.pick(&[1, 1, 1, 2, 2, 3, 4, 5, 8, 10, 20])
}
