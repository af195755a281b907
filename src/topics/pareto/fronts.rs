//! Peeling off one front after another.

use super::{Pareto, front_id};
use crate::base::ratio::exact;
use crate::base::words::{self, agree, and};
use crate::lesson::figure::{Cell, Role};
use crate::lesson::forms::Members;
use crate::lesson::{Ask, Sheet, Step};
use crate::search::{Goal, pareto};

const DOMINANCE: &str =
    "One point dominates another if it is no worse in any objective, and better in at least one.";
/// Later fronts are only more of the same.
const MOST_ASKED: usize = 4;

fn unbeaten(members: &[usize], beats: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    members.iter().copied().filter(|&point| !members.iter().any(|&other| beats(other, point))).collect()
}

impl Pareto {
    fn dominates(&self, a: usize, b: usize) -> bool {
        pareto::dominates(&self.ranks[a], &self.ranks[b], &self.goals)
    }

    fn dominators(&self, point: usize, members: &[usize]) -> Vec<usize> {
        members.iter().copied().filter(|&other| self.dominates(other, point)).collect()
    }

    /// The members that no other member dominates. Only a point of an earlier front can dominate one.
    fn first_front(&self, members: &[usize]) -> Vec<usize> {
        let mut front = vec![];
        for &point in self.fronts.iter().flatten().filter(|point| members.binary_search(point).is_ok()) {
            if !front.iter().any(|&other| self.dominates(other, point)) {
                front.push(point);
            }
        }
        Members::sorted(front)
    }

    /// The fronts to go on with. Points that a student has put in none form one more.
    pub(super) fn ask_fronts(&self, sheet: &mut Sheet) -> Vec<Vec<usize>> {
        let (mut left, mut fronts): (Vec<usize>, _) = (self.everyone().collect(), vec![]);
        let mut has_slipped = false;
        for (rank, right) in self.fronts.iter().enumerate() {
            let id = front_id(rank);
            let model = if has_slipped { self.first_front(&left) } else { right.clone() };
            let front = sheet.ask(&id, Members::of(&self.names), model.clone(), |q| {
                self.tutor_front(q, rank, &left, &model)
            });
            if rank < MOST_ASKED {
                sheet.usually_ask(&id);
            }
            if self.is_narrated() {
                self.explain_front(sheet, rank, &left);
            }
            has_slipped |= front != *right;
            left.retain(|point| front.binary_search(point).is_err());
            fronts.push(front);
        }
        fronts.extend((!left.is_empty()).then_some(left));
        fronts
    }

    fn tutor_front<'a>(
        &self,
        q: Ask<'a, Vec<usize>>,
        rank: usize,
        left: &'a [usize],
        front: &[usize],
    ) -> Ask<'a, Vec<usize>> {
        let q = q
            .label(format!("Front {}", rank + 1))
            .prompt(format!("Which points form front {}?", rank + 1))
            .uses(rank.checked_sub(1).map(front_id))
            .admit(|given| given.iter().all(|point| left.binary_search(point).is_ok()))
            .hint(match rank {
                0 => "Cross out every point that some other point dominates.",
                _ => {
                    "Set the earlier fronts aside. Of the rest, cross out each that another of them \
                     dominates."
                }
            })
            .hint(DOMINANCE)
            .hint(match self.example(left, front) {
                Some((winner, loser)) => {
                    format!("{} Check the others likewise.", self.comparison(winner, loser))
                }
                None => format!(
                    "Compare {}: does any dominate another?",
                    and(left.iter().take(12).map(|&point| self.spell(point)))
                ),
            });
        if !self.is_narrated() {
            return q;
        }
        let under = |goals: Vec<Goal>| {
            unbeaten(left, |a, b| pareto::dominates(&self.ranks[a], &self.ranks[b], &goals))
        };
        let prefers = |objective: usize, a: usize, b: usize| {
            self.goals[objective].prefers(&self.ranks[a][objective], &self.ranks[b][objective])
        };
        let objectives = || 0..self.goals.len();
        let leaders = objectives().flat_map(|objective| unbeaten(front, |a, b| prefers(objective, a, b)));
        let everyone: Vec<usize> = self.everyone().collect();
        let counted = self.everyone().filter(|&point| self.dominators(point, &everyone).len() == rank);
        let with_earlier = self.everyone().filter(|point| front.contains(point) || !left.contains(point));
        let direction = format!("That takes an objective the wrong way round. Here {}.", self.aims());
        q.mistake(
            "wrong-direction",
            under(self.goals.iter().map(|goal| goal.opposite()).collect()),
            &direction,
        )
        .each([Goal::Min, Goal::Max], |q, goal| {
            q.mistake("wrong-direction", under(vec![goal; self.goals.len()]), &direction)
        })
        .mistake(
            "ties-not-dominated",
            unbeaten(left, |a, b| objectives().all(|objective| prefers(objective, a, b))),
            "To dominate, a point need not be better in everything. Equal in some objectives and better in \
             the rest is enough.",
        )
        .mistake(
            "only-the-extremes",
            Members::sorted(leaders),
            "Those are each best in one objective. A compromise belongs too, if nothing dominates it.",
        )
        .mistake(
            "earlier-fronts-kept",
            with_earlier.collect(),
            "That includes the earlier fronts. Each point belongs to exactly one.",
        )
        .mistake(
            "dominators-counted",
            counted.collect(),
            "That ranks a point by how many dominate it. Take the earlier fronts away, and see what nothing \
             left dominates.",
        )
    }

    /// A member of the front, and a point that it keeps out.
    fn example(&self, left: &[usize], front: &[usize]) -> Option<(usize, usize)> {
        let loser = left.iter().copied().find(|point| front.binary_search(point).is_err())?;
        Some((front.iter().copied().find(|&winner| self.dominates(winner, loser))?, loser))
    }

    fn comparison(&self, winner: usize, loser: usize) -> String {
        let compare = |((a, b), name): ((_, _), &str)| {
            let sign = ["<", "=", ">"][(Ord::cmp(a, b) as i8 + 1) as usize];
            format!("{} {sign} {} in {name}", exact(a), exact(b))
        };
        let reasons =
            self.points[winner].iter().zip(&self.points[loser]).zip(self.objectives.iter()).map(compare);
        format!("{} dominates {}, since {}.", self.names[winner], self.names[loser], and(reasons))
    }

    fn explain_front(&self, sheet: &mut Sheet, rank: usize, left: &[usize]) {
        let (id, front) = (front_id(rank), &self.fronts[rank]);
        if let Some((winner, loser)) = self.example(left, front).filter(|_| rank == 0) {
            sheet.work(&id, || {
                let mut table = self.table(&[]);
                for point in [winner, loser] {
                    table.rows[point].is_focus = true;
                }
                Step::new("Dominance")
                    .figures(self.figures(table, &[winner, loser]))
                    .say(DOMINANCE)
                    .say(self.comparison(winner, loser))
            });
        }
        sheet.explain(&id, || {
            let verdict = |point: usize| match &self.dominators(point, left)[..] {
                _ if !left.contains(&point) => Cell::default(),
                [] => Cell::new("none", Role::Good).until(&id, ""),
                others => {
                    Cell::new(words::shorten(&words::join(self.names.pick(others), " "), 14), Role::Muted)
                        .until(&id, "")
                }
            };
            let columns = [self.front_column(), ("dominated by", self.everyone().map(verdict).collect())];
            let lead = match rank {
                0 => format!("Front 1 holds the points that nothing dominates; {}.", self.aims()),
                _ => "Take the earlier fronts away, and look again at what is left.".into(),
            };
            let trade = if front.len() > 1 { " None of these is better than another." } else { "" };
            Step::new(format!("Front {}", rank + 1))
                .lead(lead)
                .figures(self.figures(self.table(&columns), &[]))
                .say(format!(
                    "{} {} dominated by no point{}.{trade}",
                    and(self.names.pick(front)),
                    agree(front.len(), "is", "are"),
                    if rank == 0 { "" } else { " that is left" }
                ))
        });
    }
}
