//! How much room each point has in its own front.

use super::distance::Extended;
use super::{Distance, Pareto, front_id};
use crate::base::ratio::{self, Ratio, exact, operand, whole};
use crate::base::words;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::search::Goal;
use crate::search::pareto::{self, Gaps};
use num_traits::Zero;
use std::borrow::Cow;
use std::cell::OnceCell;

const RULE: &str = "For each objective, divide the gap between the two neighbours by the front's range, and \
                    add up. A first or last point gets infinity.";
const MOST_ASKED: usize = 3;
const MOST_TIES: usize = 100;

/// One point's neighbours on one objective and its front's range there, or `None` at an end.
type Term<'a> = Option<(&'a [Ratio; 2], &'a Ratio)>;

/// The room that each member of a front has.
#[derive(Clone)]
pub struct Spacing {
    pub distances: Vec<Distance>,
    /// One for each objective.
    gaps: Vec<Gaps<Ratio>>,
}

impl Spacing {
    pub fn of(points: &[Vec<Ratio>], front: &[usize]) -> Self {
        let gaps: Vec<Gaps<Ratio>> =
            (0..points[0].len()).map(|objective| pareto::gaps(points, front, objective)).collect();
        Self { distances: pareto::distances(&gaps), gaps }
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
    /// In the file's order, since the order of the fronts would give them away.
    pub(super) fn ask_crowding(&self, sheet: &mut Sheet, fronts: &[Vec<usize>]) -> Vec<Distance> {
        let spacing = |(rank, front): (usize, &Vec<usize>)| match self.fronts.get(rank) == Some(front) {
            true => Cow::Borrowed(&self.spacing[rank]),
            false => Cow::Owned(Spacing::of(&self.points, front)),
        };
        let (worked, as_one_front): (Vec<_>, _) =
            (fronts.iter().enumerate().map(spacing).collect(), OnceCell::new());
        let mut seats = vec![(0, 0); self.points.len()];
        for (rank, front) in fronts.iter().enumerate() {
            front.iter().enumerate().for_each(|(member, &point)| seats[point] = (rank, member));
        }
        let models: Vec<Distance> =
            seats.iter().map(|&(rank, member)| worked[rank].distances[member].clone()).collect();
        let (inner, ends): (Vec<usize>, Vec<usize>) =
            self.fronts[self.deciding_rank()].iter().partition(|&&point| models[point].is_some());
        let usual: Vec<&usize> = inner.iter().take(MOST_ASKED).chain(ends.first()).collect();
        let ask = |(point, &(rank, member)): (usize, &(usize, usize))| {
            let id = self.crowding_id(point);
            let terms: Vec<Term> =
                worked[rank].gaps.iter().map(|(gaps, range)| Some((gaps[member].as_ref()?, range))).collect();
            let is_worded = sheet.needs_wording(&id);
            // Among many points, ties and mistakes are worked out only for an answer that is being marked.
            let is_diagnosed = is_worded && (self.is_narrated() || !sheet.narrates());
            let distance = sheet.ask(&id, Extended, models[point].clone(), |q| {
                let tied = is_diagnosed.then(|| self.under_other_ties(point, &fronts[rank]));
                let q = q
                    .label(format!("Crowding distance of {}", self.names[point]))
                    .prompt(format!("What is the crowding distance of {}?", self.names[point]))
                    .uses([front_id(rank.min(self.fronts.len() - 1))])
                    .ties(tied.into_iter().flatten().filter(|other| *other != models[point]));
                let q = if is_worded { self.hints(q, point, &terms) } else { q };
                match &models[point] {
                    None => q.mistake(
                        "end-not-infinite",
                        Some(Ratio::zero()),
                        "A point with no neighbour on one side has the most room, not the least.",
                    ),
                    Some(distance) if is_diagnosed => {
                        let everyone = || Spacing::of(&self.points, &self.everyone().collect::<Vec<_>>());
                        mistakes(q, point, &terms, distance, as_one_front.get_or_init(everyone))
                    }
                    Some(_) => q,
                }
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
        let mut sums = vec![Some(Ratio::zero())];
        for objective in 0..self.goals.len() {
            let mut members = front.to_vec();
            members.sort_by_key(|&member| self.ranks[member][objective]);
            let values: Vec<&Ratio> = members.iter().map(|&member| &self.points[member][objective]).collect();
            let range = values[values.len() - 1] - values[0];
            let term = |place: usize| {
                let gap = *values.get(place + 1)? - values[place.checked_sub(1)?];
                Some(if range.is_zero() { gap } else { gap / &range })
            };
            let is_tied =
                |&place: &usize| self.ranks[members[place]][objective] == self.ranks[point][objective];
            let mut terms: Vec<Distance> = (0..values.len()).filter(is_tied).map(term).collect();
            terms.dedup();
            sums = terms
                .iter()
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

    fn hints<'a>(&self, q: Ask<'a, Distance>, point: usize, terms: &[Term]) -> Ask<'a, Distance> {
        let name = &self.names[point];
        q.hint(format!(
            "Only {name}'s own front counts. Sort it by each objective, and find {name}'s neighbours."
        ))
        .hint(RULE)
        .hint(formula(terms).unwrap_or_else(|| format!("{}.", self.at_an_end(point, terms))))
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

/// `everyone` takes all the points as one front.
fn mistakes<'a>(
    q: Ask<'a, Distance>,
    point: usize,
    terms: &[Term],
    distance: &Ratio,
    everyone: &Spacing,
) -> Ask<'a, Distance> {
    let gaps: Vec<Ratio> = terms.iter().flatten().map(|([low, high], _)| high - low).collect();
    let shares = |ranges: Vec<&Ratio>| -> Vec<Ratio> {
        gaps.iter()
            .zip(ranges)
            .map(|(gap, range)| if range.is_zero() { Ratio::zero() } else { gap / range })
            .collect()
    };
    let overall = shares(everyone.gaps.iter().map(|(_, range)| range).collect());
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
    .each(everyone.distances[point].clone(), |q, mixed| {
        q.mistake(
            "fronts-mixed",
            Some(mixed),
            "That takes neighbours from other fronts. Only the point's own front counts.",
        )
    })
}
