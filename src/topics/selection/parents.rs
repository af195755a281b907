//! Who is selected: where the pointers land on the wheel, or who wins the tournaments.

use super::chances::{Chances, MOST_NARRATED};
use super::{Choosing, Luck};
use crate::base::ratio::{self, Ratio, decimal, exact, share, whole};
use crate::base::words::{self, chain};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Number, Numbers, Order};
use crate::lesson::{Ask, Sheet, Slip, Step};
use crate::search::Goal;
use crate::search::selection::{Wheel, evenly_spaced, winner};
use crate::topics::shared::tidy::{Tidy, term};
use num_traits::Signed;

/// A longer list of running totals is too much to type.
const MOST_ENDS_ASKED: usize = 8;

impl Choosing {
    pub fn teach_parents(&self, sheet: &mut Sheet, chances: &Chances) {
        match &self.luck {
            Luck::Tournaments(tournaments) => self.ask_winners(sheet, tournaments),
            Luck::Draws(draws) => {
                let wheel = self.ask_ends(sheet, chances);
                self.ask_spins(sheet, chances, &wheel, draws, None);
            }
            Luck::FirstPointer(first) => {
                let (wheel, pointers) =
                    (self.ask_ends(sheet, chances), self.ask_pointers(sheet, chances, first));
                self.ask_spins(sheet, chances, &wheel, &pointers, Some("pointers"));
            }
        }
        if self.count <= MOST_NARRATED {
            sheet.usually_ask("selected");
        }
    }

    pub fn chosen(&self, probabilities: &[Ratio]) -> Vec<usize> {
        match &self.luck {
            Luck::Tournaments(tournaments) => self.winners(tournaments, self.goal),
            _ => spins(&Wheel::new(probabilities), &self.pointers()),
        }
    }

    /// Whether rounding could move a pointer into another slice.
    pub fn is_a_close_call(&self, probabilities: &[Ratio]) -> bool {
        let ends = Wheel::new(probabilities).ends;
        self.pointers().iter().any(|pointer| ends.iter().any(|end| (end - pointer).abs() < share(1, 100)))
    }

    fn pointers(&self) -> Vec<Ratio> {
        match &self.luck {
            Luck::Draws(draws) => draws.clone(),
            Luck::FirstPointer(first) => evenly_spaced(first.clone(), self.count),
            Luck::Tournaments(_) => vec![],
        }
    }

    fn winners(&self, tournaments: &[Vec<usize>], goal: Goal) -> Vec<usize> {
        tournaments.iter().map(|members| winner(members, &self.fitness, goal)).collect()
    }

    fn ask_ends(&self, sheet: &mut Sheet, chances: &Chances) -> Wheel<Ratio> {
        let (widths, form) = (&chances.probabilities, Tidy(Numbers(Number::Share, self.names.len())));
        let model = Wheel::new(widths).ends;
        let ends = sheet.ask("cumulative", form, model.clone(), |q| {
            q.label("Ends of the slices")
                .prompt(format!("Where do the slices of {} end?", chain(self.names.iter(), ", ")))
                .uses(self.everyone().map(|member| self.id("probability", member)))
                .hint("Each slice starts where the one before it ends.")
                .hint("The end of a slice is the sum of the probabilities up to and including its own.")
                .hint(format!("Keep a running total of {}.", chain(widths.iter().map(term), ", ")))
                .mistake(
                    "not-cumulative",
                    widths.clone(),
                    "Those are the widths. Add each to the total so far.",
                )
                .mistake(
                    "slice-starts",
                    model.iter().zip(widths).map(|(end, width)| end - width).collect(),
                    "Those are the starts. The last slice ends at 1.",
                )
        });
        if self.names.len() <= MOST_ENDS_ASKED {
            sheet.usually_ask("cumulative");
        }
        sheet.explain("cumulative", || {
            Step::new("Laying out the wheel")
                .lead("The slices lie end to end from 0, in the order of the table.")
                .say("Each end is a running total. A slice holds its start, and not its end.")
                .figure(self.table(None, [self.chance_column(chances), ends_column(&ends)]))
                .figure(self.wheel(widths, vec![]).after("cumulative"))
        });
        Wheel { ends }
    }

    fn ask_pointers(&self, sheet: &mut Sheet, chances: &Chances, first: &Ratio) -> Vec<Ratio> {
        let apart = |gap: Ratio| (0..self.count).map(|index| first + &gap * whole(index)).collect();
        let formula = format!("{} + j/{}, for j = 0 to {}", exact(first), self.count, self.count - 1);
        let pointers =
            sheet.ask("pointers", Tidy(Numbers(Number::Share, self.count)), self.pointers(), |q| {
                q.label("Pointers")
                    .prompt(format!(
                        "The first of {} is at {}. Where are they all?",
                        words::count(self.count, "pointer"),
                        exact(first)
                    ))
                    .hint("They are spread evenly round the whole wheel.")
                    .hint("Each is 1/parents further on than the one before.")
                    .hint(&formula)
                    .mistake(
                        "wrong-count",
                        apart(share(1, self.names.len())),
                        "That spaces them by the size of the population. There is one pointer for each \
                         parent.",
                    )
                    .mistake(
                        "wrong-spacing",
                        apart(first.clone()),
                        "The random number places only the first pointer. The gap is 1/parents.",
                    )
            });
        if self.count <= MOST_ENDS_ASKED {
            sheet.usually_ask("pointers");
        }
        sheet.explain("pointers", || {
            let rows = (1..).zip(&pointers).map(|(number, pointer): (usize, _)| {
                Row::new([number.to_string().into(), Cell::from(decimal(pointer)).after("pointers")])
            });
            Step::new("Placing the pointers")
                .lead("One random number fixes every pointer.")
                .formula(formula)
                .figure(Figure::new("Pointers", Table::new(["pointer", "at"], rows)))
                .figure(self.wheel(&chances.probabilities, marks(&pointers, None)).after("pointers"))
        });
        pointers
    }

    fn ask_spins(
        &self,
        sheet: &mut Sheet,
        chances: &Chances,
        wheel: &Wheel<Ratio>,
        pointers: &[Ratio],
        source: Option<&str>,
    ) {
        let (widths, places) = (&chances.probabilities, chain(pointers.iter().map(decimal), ", "));
        let slice = |member: usize| {
            let start = member.checked_sub(1).map_or(whole(0), |before| wheel.ends[before].clone());
            format!("[{}, {})", decimal(&start), decimal(&wheel.ends[member]))
        };
        let chosen =
            sheet.ask("selected", Order::separated(&self.names, ", "), spins(wheel, pointers), |q| {
                let ranking = self.goal.ranking(&self.fitness, self.everyone());
                let sorted =
                    Wheel::new(&ranking.iter().map(|&member| widths[member].clone()).collect::<Vec<_>>());
                let closed =
                    |pointer| wheel.ends.iter().position(|end| end >= pointer).unwrap_or(ranking.len() - 1);
                q.label("Selected parents")
                    .prompt(match source {
                        Some(_) => "Who is under each pointer, in turn?".into(),
                        None => format!("The wheel stops at {places}. Who is selected, in turn?"),
                    })
                    .uses(["cumulative"].into_iter().chain(source))
                    .hint("Each pointer lies in one slice, and a slice can be hit more than once.")
                    .hint("Take the first individual whose slice ends above the pointer.")
                    .hint(format!(
                        "Place {places} in {}.",
                        chain(
                            self.everyone().map(|member| format!("{} {}", self.names[member], slice(member))),
                            ", "
                        )
                    ))
                    .mistake(
                        "border",
                        pointers.iter().map(closed).collect(),
                        "A pointer on a border belongs to the slice that starts there.",
                    )
                    .mistake(
                        "sorted-wheel",
                        spins(&sorted, pointers).into_iter().map(|place| ranking[place]).collect(),
                        "That puts the best first on the wheel. Keep the order of the table.",
                    )
            });
        let figures = |shown: usize, focus: Option<usize>, gate: Option<&str>| {
            let hits = |member| {
                let hits = (0..shown).filter(|&spin| chosen[spin] == member).map(|spin| spin + 1);
                let cell = Cell::new(chain(hits, " "), Role::Heading);
                gate.iter().fold(cell, |cell, id| cell.until(id, ""))
            };
            let columns = [ends_column(&wheel.ends), ("pointers", self.everyone().map(hits).collect())];
            let picture = self.wheel(widths, marks(&pointers[..shown], focus));
            [
                self.table(focus.map(|spin| chosen[spin]), columns),
                gate.into_iter().fold(picture, Figure::after),
            ]
        };
        for (spin, &parent) in chosen.iter().enumerate().take(MOST_NARRATED) {
            sheet.work("selected", || {
                let landing = format!(
                    "{} lies in {}, the slice of {}.",
                    decimal(&pointers[spin]),
                    slice(parent),
                    self.names[parent]
                );
                Step::new(format!("Pointer {}", spin + 1)).say(landing).figures(figures(
                    spin + 1,
                    Some(spin),
                    None,
                ))
            });
        }
        sheet.explain("selected", || {
            Step::new("The parents")
                .lead(source.map_or("", |_| "Each pointer selects the slice that it lies in."))
                .say(self.outcome(&chosen))
                .figures(figures(chosen.len(), None, Some("selected")))
                .figures(source.map(|id| {
                    let row = Row::new(
                        pointers
                            .iter()
                            .take(MOST_NARRATED)
                            .map(|pointer| Cell::from(decimal(pointer)).after(id)),
                    );
                    Figure::new("Pointers", Table::bare([row])).spare()
                }))
        });
    }

    fn ask_winners(&self, sheet: &mut Sheet, tournaments: &[Vec<usize>]) {
        let model = self.winners(tournaments, self.goal);
        let chosen = sheet.ask(
            "selected",
            Order::separated(&self.names, ", "),
            model.clone(),
            |q: Ask<Vec<usize>>| {
                let scores = |members: &Vec<usize>| {
                    chain(members.iter().map(|&member| exact(&self.fitness[member])), " v ")
                };
                let wins = |round: usize, member: usize| {
                    tournaments[round].contains(&member) && self.fitness[member] == self.fitness[model[round]]
                };
                q.label("Selected parents")
                    .prompt("Who wins each tournament, in turn?")
                    .hint("Only the members of a tournament matter to it, and a winner can win again.")
                    .hint(format!(
                        "Of each tournament's members, take the one with the {} fitness.",
                        self.goal.better()
                    ))
                    .hint(format!("Compare {}.", chain(tournaments.iter().map(scores), "; ")))
                    .accept(move |given| {
                        match (0..given.len().min(tournaments.len()))
                            .find(|&round| !wins(round, given[round]))
                        {
                            Some(round) => Err(Slip::plain(format!(
                                "{} does not win tournament {}.",
                                self.names[given[round]],
                                round + 1
                            ))),
                            None if given.len() == tournaments.len() => Ok(()),
                            None => Err(Slip::plain(format!(
                                "Name one winner for each tournament: {} in all.",
                                tournaments.len()
                            ))),
                        }
                    })
                    .mistake(
                        "wrong-direction",
                        self.winners(tournaments, self.goal.opposite()),
                        self.backwards(),
                    )
            },
        );
        sheet.explain("selected", || {
            Step::new("The parents")
                .say(self.outcome(&chosen))
                .figure(self.population())
                .figure(self.tournaments(tournaments, &chosen))
        });
    }

    fn outcome(&self, chosen: &[usize]) -> String {
        let (best, mean) = (
            self.best(),
            ratio::mean(&chosen.iter().map(|&parent| self.fitness[parent].clone()).collect::<Vec<_>>()),
        );
        format!(
            "The best, {}, is selected {}. The parents' mean fitness is {}, and the population's is {}.",
            self.names[best],
            words::count(chosen.iter().filter(|&&parent| parent == best).count(), "time"),
            decimal(&mean),
            decimal(&ratio::mean(&self.fitness))
        )
    }
}

fn spins(wheel: &Wheel<Ratio>, pointers: &[Ratio]) -> Vec<usize> {
    pointers.iter().map(|pointer| wheel.spin(pointer)).collect()
}

fn ends_column(ends: &[Ratio]) -> (&'static str, Vec<Cell>) {
    ("ends at", ends.iter().map(|end| Cell::from(decimal(end)).after("cumulative")).collect())
}

/// The pointers, numbered from 1.
fn marks(pointers: &[Ratio], focus: Option<usize>) -> Vec<(Cell, f64)> {
    let role = |index| if focus.is_none_or(|focus| focus == index) { Role::Heading } else { Role::Muted };
    pointers
        .iter()
        .enumerate()
        .map(|(index, pointer)| (Cell::new(index + 1, role(index)), ratio::float(pointer)))
        .collect()
}
