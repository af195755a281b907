//! How much room each point has in its own front.

use super::{Distance, Pareto, front_id};
use crate::base::ratio::{self, Ratio, exact, operand, whole};
use crate::base::words;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Form, Number, Real};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step, Value};
use crate::search::{Goal, pareto};
use num_traits::{Signed, Zero};

const RULE: &str = "For each objective, divide the gap between the two neighbours by the front's range, and \
                    add up. A first or last point gets infinity.";
const MOST_ASKED: usize = 3;
const MOST_TIES: usize = 100;

/// An exact number, or infinity.
struct Extended;

/// One front sorted by one objective: each member's neighbours, and the range.
type Gaps = (Vec<Option<[Ratio; 2]>>, Ratio);

/// One point's part of that, or `None` at an end.
type Term<'a> = Option<(&'a [Ratio; 2], &'a Ratio)>;

impl Form for Extended {
    type Answer = Distance;

    fn wanted(&self) -> String {
        "a number or a calculation, or inf for infinity".into()
    }

    fn read(&self, text: &str) -> Result<Distance, String> {
        Number::Any
            .read(text)
            .map(Some)
            .or_else(|why| if Real.read(text) == Ok(f64::INFINITY) { Ok(None) } else { Err(why) })
    }

    fn write(&self, answer: &Distance) -> String {
        answer.as_ref().map_or("inf".into(), exact)
    }

    fn show(&self, answer: &Distance) -> String {
        answer.as_ref().map_or("inf".into(), ratio::both)
    }

    fn value(&self, answer: &Distance) -> Value {
        answer.clone().map_or(Value::Real(f64::INFINITY), Value::Exact)
    }

    fn spoil(&self, answer: &Distance) -> Option<Distance> {
        Some(answer.as_ref().map_or(Some(whole(1)), |distance| Number::Any.spoil(distance)))
    }

    fn agrees(&self, text: &str, given: &Distance, target: &Distance) -> bool {
        given
            .as_ref()
            .zip(target.as_ref())
            .map_or(given == target, |(given, target)| Number::Any.agrees(text, given, target))
    }

    fn locate(&self, text: &str, given: &Distance, right: &Distance) -> String {
        match (given, right) {
            (Some(given), Some(right)) => Number::Any.locate(text, given, right),
            (None, _) => "Only a point that is first or last in its front gets infinity.".into(),
            _ => "Check that it has a neighbour on both sides, in its own front.".into(),
        }
    }

    fn admits(&self, given: &Distance, _: &Distance) -> bool {
        !given.as_ref().is_some_and(Signed::is_negative)
    }
}

fn fraction(([low, high], range): (&[Ratio; 2], &Ratio)) -> String {
    if range.is_zero() {
        "0".into()
    } else {
        format!("({} − {})/{}", exact(high), operand(low), operand(range))
    }
}

fn formula(terms: &[Term]) -> Option<String> {
    terms
        .iter()
        .map(|term| term.map(fraction))
        .collect::<Option<Vec<_>>>()
        .map(|parts| words::chain(parts, " + "))
}

impl Pareto {
    fn gaps(&self, front: &[usize]) -> Vec<Gaps> {
        (0..self.goals.len()).map(|objective| pareto::gaps(&self.points, front, objective)).collect()
    }

    /// In the file's order, since the order of the fronts would give them away.
    pub(super) fn ask_crowding(&self, sheet: &mut Sheet, fronts: &[Vec<usize>]) -> Vec<Distance> {
        let worked: Vec<_> = fronts.iter().map(|front| (self.crowding(front), self.gaps(front))).collect();
        let mut seats = vec![(0, 0); self.points.len()];
        for (rank, front) in fronts.iter().enumerate() {
            front.iter().enumerate().for_each(|(member, &point)| seats[point] = (rank, member));
        }
        let models: Vec<Distance> =
            seats.iter().map(|&(rank, member)| worked[rank].0[member].clone()).collect();
        let (inner, ends): (Vec<usize>, Vec<usize>) =
            self.deciding_front().iter().partition(|&&point| models[point].is_some());
        let usual: Vec<&usize> = inner.iter().take(MOST_ASKED).chain(ends.first()).collect();
        let ask = |(point, &(rank, member)): (usize, &(usize, usize))| {
            let id = self.crowding_id(point);
            let terms: Vec<Term> =
                worked[rank].1.iter().map(|(gaps, range)| Some((gaps[member].as_ref()?, range))).collect();
            let distance = sheet.ask(&id, Extended, models[point].clone(), |q| {
                let tied = self
                    .under_other_ties(point, &fronts[rank])
                    .into_iter()
                    .filter(|other| *other != models[point]);
                self.tutor_crowding(q.ties(tied), point, &terms, &models[point])
                    .uses([front_id(rank.min(self.fronts.len() - 1))])
            });
            if usual.contains(&&point) {
                sheet.usually_ask(&id);
            }
            if self.is_narrated() {
                for (objective, term) in terms.iter().enumerate().filter(|_| models[point].is_some()) {
                    term.iter().for_each(|&term| {
                        sheet.work(&id, || self.neighbours(point, &fronts[rank], objective, term))
                    });
                }
                sheet.explain(&id, || self.explain_crowding(point, &terms, &models));
            }
            distance
        };
        seats.iter().enumerate().map(ask).collect()
    }

    /// The distances that a point can get, however equal values are sorted.
    fn under_other_ties(&self, point: usize, front: &[usize]) -> Vec<Distance> {
        if !self.is_narrated() {
            return vec![];
        }
        let mut sums = vec![Some(Ratio::zero())];
        for objective in 0..self.goals.len() {
            let mut values: Vec<&Ratio> =
                front.iter().map(|&member| &self.points[member][objective]).collect();
            values.sort();
            let range = values[values.len() - 1] - values[0];
            let term = |place: usize| {
                let gap = *values.get(place + 1)? - values[place.checked_sub(1)?];
                Some(if range.is_zero() { gap } else { gap / &range })
            };
            let terms =
                (0..values.len()).filter(|&place| *values[place] == self.points[point][objective]).map(term);
            sums = terms
                .flat_map(|term| sums.iter().map(move |sum| Some(sum.as_ref()? + term.as_ref()?)))
                .collect();
            sums.sort();
            sums.dedup();
            sums.truncate(MOST_TIES);
        }
        sums
    }

    fn at_an_end(&self, point: usize, terms: &[Term]) -> String {
        let objective = terms.iter().position(Option::is_none).unwrap_or(0);
        format!("Sorted by {}, {} is at an end of its front", self.objectives[objective], self.names[point])
    }

    fn tutor_crowding<'a>(
        &self,
        q: Ask<'a, Distance>,
        point: usize,
        terms: &[Term],
        model: &Distance,
    ) -> Ask<'a, Distance> {
        let name = &self.names[point];
        let q = q
            .label(format!("Crowding distance of {name}"))
            .prompt(format!("What is the crowding distance of {name}?"))
            .hint(format!(
                "Only {name}'s own front counts. Sort it by each objective, and find {name}'s neighbours."
            ))
            .hint(RULE)
            .hint(formula(terms).unwrap_or_else(|| format!("{}.", self.at_an_end(point, terms))));
        let Some(distance) = model.as_ref().filter(|_| self.is_narrated()) else {
            return q.each(model.is_none().then(Ratio::zero), |q, zero| {
                q.mistake(
                    "end-not-infinite",
                    Some(zero),
                    "A point with no neighbour on one side has the most room, not the least.",
                )
            });
        };
        let (everyone, gaps): (Vec<usize>, Vec<Ratio>) =
            (self.everyone().collect(), terms.iter().flatten().map(|([low, high], _)| high - low).collect());
        let shares = |ranges: Vec<&Ratio>| -> Vec<Ratio> {
            gaps.iter()
                .zip(ranges)
                .map(|(gap, range)| if range.is_zero() { Ratio::zero() } else { gap / range })
                .collect()
        };
        let overall = shares(self.gaps(&everyone).iter().map(|(_, range)| range).collect());
        q.mistake(
            OTHER_CONVENTION,
            Some(ratio::sum(&overall)),
            "That divides by the range of all the points, as some books do. Here it is the range of this \
             front.",
        )
        .mistake(
            OTHER_CONVENTION,
            Some(distance / whole(terms.len())),
            "That averages over the objectives, as some libraries do. Here they are added.",
        )
        .mistake(
            "not-normalised",
            Some(ratio::sum(&gaps)),
            "That adds the raw gaps. Divide each by the front's range first, so that units do not matter.",
        )
        .each(shares(terms.iter().flatten().map(|(_, range)| *range).collect()), |q, share| {
            q.mistake(
                "one-objective",
                Some(share),
                "That is the share of one objective. Add up those of all of them.",
            )
        })
        .each(self.crowding(&everyone).swap_remove(point), |q, mixed| {
            q.mistake(
                "fronts-mixed",
                Some(mixed),
                "That takes neighbours from other fronts. Only the point's own front counts.",
            )
        })
    }

    fn neighbours(
        &self,
        point: usize,
        front: &[usize],
        objective: usize,
        term: (&[Ratio; 2], &Ratio),
    ) -> Step {
        let (values, aim, name) = (self.column(objective), &self.objectives[objective], &self.names[point]);
        let sorted = Goal::Min.ranking(&values, front.iter().copied());
        let at = sorted.iter().position(|&member| member == point).unwrap_or(1);
        let pair = [sorted[at - 1], sorted[at + 1]];
        let row = |&member: &usize| {
            let (role, note) =
                if pair.contains(&member) { (Role::Focus, "neighbour") } else { (Role::Plain, "") };
            let cells = [
                Cell::new(&self.names[member], role),
                Cell::new(exact(&values[member]), role),
                Cell::new(note, Role::Muted),
            ];
            Row::new(cells).focus(member == point)
        };
        let mut figures = self.figures(Table::default(), &pair);
        figures[0] = Figure::new(
            format!("{name}'s front by {aim}"),
            Table::new(["", aim, ""], sorted.iter().map(row)),
        );
        let (([low, high], range), ends) =
            (term, [0, sorted.len() - 1].map(|end| exact(&values[sorted[end]])));
        let step = Step::new(format!("The room around {name}")).figures(figures);
        if range.is_zero() {
            return step.say(format!("The whole front has the same {aim}, so this objective adds 0."));
        }
        step.say(format!(
            "By {aim}, {name} lies between {}. The front runs from {} to {}, a range of {}.",
            words::and(self.names.pick(&pair)),
            ends[0],
            ends[1],
            exact(range)
        ))
        .formula(format!(
            "gap / range = {} {}",
            fraction(term),
            ratio::equals(&((high - low) / range))
        ))
    }

    fn explain_crowding(&self, point: usize, terms: &[Term], distances: &[Distance]) -> Step {
        let mut column = self.crowding_column(distances);
        column.1[point] = column.1[point].clone().after(&self.crowding_id(point));
        let mut table = self.table(&[self.front_column(), column]);
        table.rows[point].is_focus = true;
        let step = Step::new(format!("Crowding distance of {}", self.names[point]))
            .lead("Gaps are divided by the front's own range, and added over the objectives.")
            .figures(self.figures(table, &[point]));
        match formula(terms).zip(distances[point].as_ref()) {
            Some((formula, distance)) => step.formula(format!("{formula} = {}", ratio::both(distance))),
            None => step.say(format!(
                "{}. It gets infinity, so that the extremes are kept first.",
                self.at_an_end(point, terms)
            )),
        }
    }
}
