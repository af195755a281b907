//! NSGA-II's next generation: whole fronts while they fit, then the least crowded of the next.

use super::{Distance, Pareto, front_id, split};
use crate::base::ratio::Ratio;
use crate::base::words::{self, and, count};
use crate::lesson::forms::{Form, Members};
use crate::lesson::{Sheet, Slip, Step};
use crate::search::{Goal, pareto};
use crate::topics::shared::tick;

const ID: &str = "survivors";

/// Lower is better.
fn standing(fronts: &[Vec<usize>], distances: &[Distance]) -> Vec<Ratio> {
    pareto::crowded_order(fronts, |front| front.iter().map(|&point| distances[point].clone()).collect())
}

fn best<T: PartialOrd>(standing: &[T], places: usize) -> Vec<usize> {
    Members::sorted(Goal::Min.ranking(standing, 0..standing.len()).into_iter().take(places))
}

impl Pareto {
    pub(super) fn ask_survivors(
        &self,
        sheet: &mut Sheet,
        places: usize,
        fronts: &[Vec<usize>],
        distances: &[Distance],
    ) {
        let (order, cut, form) =
            (standing(fronts, distances), split(fronts, places), Members::of(&self.names));
        let model = best(&order, places);
        let last = fronts
            .iter()
            .rposition(|front| front.iter().any(|point| model.binary_search(point).is_ok()))
            .unwrap_or(0);
        let plan = match cut {
            None => format!("The places are filled exactly by whole fronts, down to front {}.", last + 1),
            Some((0, _)) => format!(
                "Front 1 has {}, but there is room for only {places}.",
                count(fronts[0].len(), "point")
            ),
            Some((rank, left)) => format!(
                "Whole fronts take {} of the {places} places, which leaves {left} for the {} of front {}.",
                places - left,
                count(fronts[rank].len(), "point"),
                rank + 1
            ),
        };
        let survivors = sheet.ask(ID, form.clone(), model.clone(), |q| {
            let contenders = cut.iter().flat_map(|&(rank, _)| &fronts[rank]);
            let ranks = order.iter().map(Ratio::floor);
            let most_crowded: Vec<_> = ranks.zip(&order).map(|(rank, standing)| (rank, -standing)).collect();
            let is_tie_break = |given: &Vec<usize>| {
                let (kept, dropped): (Vec<usize>, Vec<usize>) =
                    self.everyone().partition(|point| given.binary_search(point).is_ok());
                let worst = kept.iter().map(|&point| &order[point]).max();
                dropped.iter().all(|&point| Some(&order[point]) >= worst)
            };
            q.label("The survivors")
                .prompt(format!("NSGA-II keeps {}. Which?", count(places, "point")))
                .uses([front_id(last.min(self.fronts.len() - 1))])
                .uses(contenders.map(|&point| self.crowding_id(point)))
                .hint("Fill the places front by front, the best first.")
                .hint("From the first front that does not fit whole, take the largest crowding distances.")
                .hint(&plan)
                .accept({
                    let (form, model) = (&form, &model);
                    move |given| match given.len() {
                        named if named != places => {
                            Err(Slip::plain(format!("There is room for {places}, and you name {named}.")))
                        }
                        _ if is_tie_break(given) => Ok(()),
                        _ => Err(Slip::plain(form.locate("", given, model))),
                    }
                })
                .mistake(
                    "most-crowded",
                    best(&most_crowded, places),
                    "That keeps the smallest distances. A large one means few points nearby, so it is worth \
                     keeping.",
                )
                .mistake(
                    "fronts-ignored",
                    best(&standing(&[self.everyone().collect()], distances), places),
                    "That goes by crowding alone. The front comes first, and crowding decides only within \
                     one.",
                )
                .mistake(
                    "front-not-split",
                    Members::sorted(fronts[..=last].concat()),
                    "That keeps a whole front for which there is no room. Crowding must thin it out.",
                )
        });
        sheet.usually_ask(ID);
        sheet.explain(ID, || {
            let is_kept = |point: &usize| survivors.binary_search(point).is_ok();
            let kept = ("kept", self.everyone().map(|point| tick(is_kept(&point)).until(ID, "")).collect());
            let choice = cut.map(|(rank, _)| {
                let (kept, dropped): (Vec<usize>, _) =
                    Goal::Min.ranking(&order, fronts[rank].clone()).into_iter().partition(is_kept);
                let is_tied = kept.last().zip(dropped.first()).is_some_and(|(&a, &b)| order[a] == order[b]);
                format!(
                    " By crowding distance {} {}, and {} {} out{}.",
                    and(self.names.pick(&kept)),
                    words::agree(kept.len(), "stays", "stay"),
                    and(self.names.pick(&dropped)),
                    words::agree(dropped.len(), "drops", "drop"),
                    if is_tied { "; the tie may be broken either way" } else { "" }
                )
            });
            Step::new("The survivors")
                .figures(
                    self.figures(
                        self.table(&[self.front_column(), self.crowding_column(distances), kept]),
                        &[],
                    ),
                )
                .say(plan.clone() + &choice.unwrap_or_default())
        });
    }
}
