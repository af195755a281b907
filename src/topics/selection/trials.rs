//! The GA's own selection, run many times: how counts scatter, and how fast the best takes over.

use super::Choosing;
use super::rules::percent;
use crate::base::dice::Dice;
use crate::base::ratio::{self, Ratio, exact, share};
use crate::lesson::figure::{Axis, Cell, Chart, Figure, Point, Role, Row, Series, Stroke, Table, Ticks};
use crate::lesson::{Sheet, Step};
use crate::search::selection::{Method, Selection};
use crate::search::takeover::{Takeover, copies, takeover};

/// About how many individuals one experiment may draw.
const DRAWS: usize = 400_000;

impl Choosing {
    pub fn teach_trials(&self, sheet: &mut Sheet) {
        sheet.close(|| self.scatter());
        if self.generations > 0 {
            sheet.close(|| self.race());
        }
    }

    fn floats(&self) -> Vec<f64> {
        self.fitness.iter().map(ratio::float).collect()
    }

    fn scatter(&self) -> Step {
        let (rule, fitness) = (self.rule.map(ratio::float), self.floats());
        let rounds = affordable(&self.rule, self.count.max(fitness.len()), 1000);
        let dice = &mut Dice::for_purpose(self.seed, "scatter");
        let trials: Vec<Vec<usize>> =
            (0..rounds).map(|_| copies(&rule, &fitness, self.goal, self.count, dice)).collect();
        let counts = |member: usize| trials.iter().map(move |copies| copies[member]);
        let chances = self.rule.probabilities(&self.fitness, self.goal);
        let column =
            |cell: &dyn Fn(usize) -> String| self.everyone().map(|member| cell(member).into()).collect();
        let columns = [
            (
                "expected",
                column(&|member| format!("{:.2}", ratio::float(&chances[member]) * self.count as f64)),
            ),
            (
                "mean",
                column(&|member| format!("{:.2}", counts(member).sum::<usize>() as f64 / rounds as f64)),
            ),
            ("fewest", column(&|member| counts(member).min().unwrap_or(0).to_string())),
            ("most", column(&|member| counts(member).max().unwrap_or(0).to_string())),
        ];
        let (best, missed) =
            (&self.names[self.best()], counts(self.best()).filter(|&copies| copies == 0).count());
        Step::new("Expectation and luck")
            .lead(format!("Here the whole selection is repeated {rounds} times with fresh random numbers."))
            .say(match self.rule.method {
                Method::Sus => "No count strays further than its expectation rounded down or up.".into(),
                _ => format!(
                    "The means come close to the expected counts, but one round can be far off. The best, \
                     {best}, got no copy in {missed} of them."
                ),
            })
            .figure(self.bare_table("Copies among the parents", Some(self.best()), columns))
    }

    /// The file's own rule among others, by rising pressure.
    fn contenders(&self) -> Vec<(String, Selection<Ratio>)> {
        let (rule, population) = (&self.rule, self.names.len());
        let around =
            |own: &Ratio, tenths: [usize; 3]| with_own(own.clone(), tenths.map(|tenths| share(tenths, 10)));
        let tournament =
            |size| (format!("k={size}"), Selection { method: Method::Tournament, size, ..rule.clone() });
        let fits = |size: &usize| rule.with_replacement || *size <= population;
        match (rule.method, &rule.base) {
            (Method::Tournament, _) => with_own(rule.size, [2, 4, 8]).filter(fits).map(tournament).collect(),
            (Method::LinearRanking, _) => around(&rule.pressure, [12, 15, 20])
                .map(|pressure| (format!("s={}", exact(&pressure)), Selection { pressure, ..rule.clone() }))
                .collect(),
            (Method::ExponentialRanking, Some(base)) => around(base, [5, 7, 9])
                .rev()
                .map(|base| (format!("c={}", exact(&base)), Selection { base: Some(base), ..rule.clone() }))
                .collect(),
            (Method::Overselection, _) => around(&rule.share, [4, 6, 8])
                .map(|share| (percent(&share), Selection { share, ..rule.clone() }))
                .collect(),
            (method, _) => {
                let name = if self.is_proportional() { method.name() } else { "ranking" };
                std::iter::once((name.into(), rule.clone()))
                    .chain([2, 5].into_iter().filter(fits).map(tournament))
                    .collect()
            }
        }
    }

    fn race(&self) -> Step {
        let (fitness, contenders) = (self.floats(), self.contenders());
        let runs = contenders
            .iter()
            .map(|(_, rule)| affordable(rule, fitness.len() * self.generations.min(10), 200))
            .min()
            .unwrap_or(1);
        let (mut series, mut rows) = (vec![], vec![]);
        for (index, (name, rule)) in contenders.iter().enumerate() {
            let dice = &mut Dice::for_purpose(self.seed, name);
            let Takeover { shares, lost } =
                takeover(&rule.map(ratio::float), &fitness, self.goal, self.generations, runs, dice);
            let half =
                shares.iter().position(|&share| share >= 0.5).map_or("–".into(), |at| at.to_string());
            let cells =
                [Cell::new(name, Role::Series(index)), half.into(), format!("{:.0}%", lost * 100.0).into()];
            rows.push(Row::new(cells).focus(*rule == self.rule));
            let points = shares.iter().enumerate().map(|(at, &share)| Point::new(at as f64, share));
            series.push(Series::new(name, Role::Series(index), Stroke::Line, points));
        }
        let x = Axis::new("generation", 0.0, self.generations as f64, Ticks::Whole);
        let chart = Chart::new(x, Axis::new("copies of the best", 0.0, 1.0, Ticks::Percent), series);
        let has_guests = contenders.iter().any(|(_, rule)| rule.method != self.rule.method);
        Step::new("Takeover")
            .lead(format!(
                "With selection alone, the parents are the next generation. Each curve is the mean of \
                 {runs} runs{}.",
                if has_guests { "; k is the size of a tournament" } else { "" }
            ))
            .say(
                "More pressure fills the population sooner, and so ends its variety sooner. A curve levels \
                 off below 100% if some runs lose the best by bad luck.",
            )
            .figure(Figure::new("Takeover", chart))
            .figure(Figure::new("Pressure", Table::new(["", "half at", "best lost"], rows)))
    }
}

/// How often `picks` parents can be selected, up to `wanted` times.
fn affordable(rule: &Selection<Ratio>, picks: usize, wanted: usize) -> usize {
    let each = match rule.method {
        Method::Tournament if rule.with_replacement => rule.size,
        Method::Tournament => rule.size * rule.size.div_ceil(4),
        _ => 1,
    };
    (DRAWS / (picks * each)).clamp(5, wanted)
}

fn with_own<T: Ord>(own: T, usual: [T; 3]) -> impl DoubleEndedIterator<Item = T> {
    usual.into_iter().chain([own]).collect::<std::collections::BTreeSet<T>>().into_iter()
}
