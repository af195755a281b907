//! The branch distance of an input, condition by condition.

use super::Generation;
use super::attempts::{Attempt, MOST_VISITS};
use crate::base::ratio::{self, Ratio, whole};
use crate::base::words::{join, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Number, Real};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Step};
use crate::python::Term;
use crate::python::tree::CmpOp;
use crate::testing::generation::distance::{Demand, Need, Rules, exact};
use num_traits::{Signed, Zero};

/// A decision with more conditions gets no step for each.
const MOST_STEPPED: usize = 6;

fn term(term: &Term) -> String {
    let written = match term {
        Term::Bool(truth) => if *truth { "True" } else { "False" }.into(),
        Term::Int(number) => number.to_string(),
        Term::Float(number) => format!("{number:?}"),
        Term::Text(text) => format!("{text:?}"),
        Term::Other(text) => text.clone(),
    };
    shorten(&written, 20)
}

/// `9 >= 12`, or the truth value that is wanted.
fn wish(demand: &Demand) -> String {
    match &demand.compared {
        Some((left, operator, right)) => format!("{} {operator} {}", term(left), term(right)),
        None => demand.wanted.to_string(),
    }
}

/// The same need with each sum a minimum, and each minimum a sum.
fn exchanged(need: &Need) -> Need {
    match need {
        Need::One(_) => need.clone(),
        Need::All(parts) => Need::Any(parts.iter().map(exchanged).collect()),
        Need::Any(parts) => Need::All(parts.iter().map(exchanged).collect()),
    }
}

/// `min(4 + 11, 1)`
fn combined(need: &Need, one: &dyn Fn(&Demand) -> String) -> String {
    match need {
        Need::One(demand) => one(demand),
        Need::All(parts) => join(parts.iter().map(|part| combined(part, one)), " + "),
        Need::Any(parts) => format!("min({})", join(parts.iter().map(|part| combined(part, one)), ", ")),
    }
}

impl Generation {
    /// `None` is infinite.
    pub fn exact_distance(&self, attempt: &Attempt) -> Option<Ratio> {
        let distance = attempt.closest.need.as_ref()?.distance(&self.rules);
        Some(match attempt.closest.is_a_hit() {
            true => whole(0),
            false if distance.is_zero() => self.rules.k.clone(),
            false => distance,
        })
    }

    /// The rule for an unmet demand, over these words for its two sides and for K.
    fn rule(&self, demand: &Demand, [a, b, k]: [&str; 3]) -> String {
        match demand.measured::<Ratio>().map(|(operator, _)| operator) {
            Some(CmpOp::Eq) if self.rules.equality_k => format!("|{a} − {b}| + {k}"),
            Some(CmpOp::Eq) => format!("|{a} − {b}|"),
            Some(CmpOp::Lt | CmpOp::LtE) => format!("{a} − {b} + {k}"),
            Some(_) => format!("{b} − {a} + {k}"),
            None => k.into(),
        }
    }

    /// `12 − 9 + 1`
    fn calculation(&self, demand: &Demand) -> String {
        let side = |term: &Term| exact(term).map_or(String::new(), |it| shorten(&ratio::operand(&it), 20));
        let [a, b] = demand.compared.as_ref().map_or_else(Default::default, |(a, _, b)| [a, b].map(side));
        if demand.is_met == Some(true) {
            "0".into()
        } else {
            self.rule(demand, [&a, &b, &ratio::exact(&self.rules.k)])
        }
    }

    /// `12 − 9 + 1 = 4`
    fn worked(&self, demand: &Demand) -> String {
        let (calculation, distance) = (self.calculation(demand), demand.distance(&self.rules));
        if calculation == ratio::exact(&distance) {
            calculation
        } else {
            format!("{calculation} {}", ratio::equals(&distance))
        }
    }

    fn condition(&self, attempt: &Attempt, demand: &Demand) -> String {
        let site = &self.code.module.decisions[attempt.closest.guard.wanted.decision];
        shorten(site.conditions.get(demand.condition).unwrap_or(&site.text), 28)
    }

    fn reason(&self, attempt: &Attempt, demand: &Demand) -> String {
        let (text, wanted) = (self.condition(attempt, demand), demand.wanted);
        let rule = self.rule(demand, ["a", "b", "K"]);
        match (&demand.compared, demand.is_met) {
            (_, Some(true)) => format!("{text} should be {wanted}, and it is. That costs nothing."),
            (_, None) => {
                format!("Python skips {text}, and working it out would raise or have an effect. It costs K.")
            }
            (None, _) => {
                format!("{text} should be {wanted}. It has no numbers to say how near it is, so it costs K.")
            }
            (Some((_, operator, _)), _) if rule == "K" => {
                format!("{text} should be {wanted}. Here a failed {operator} has no degrees, so it costs K.")
            }
            (Some((_, operator, _)), _) => {
                format!(
                    "{text} should be {wanted}, which needs {}. A failed a {operator} b costs {rule}.",
                    wish(demand)
                )
            }
        }
    }

    /// The conditions of the missed decision. `reveal` gives the cells of each one's working.
    fn conditions(
        &self,
        attempt: &Attempt,
        need: &Need,
        focus: Option<usize>,
        reveal: &dyn Fn(usize, Cell) -> Cell,
    ) -> Figure {
        let row = |(at, demand): (usize, &Demand)| {
            let role = if demand.is_met == Some(true) { Role::Good } else { Role::Bad };
            let working =
                [Cell::from(wish(demand)), Cell::new(self.worked(demand), role)].map(|cell| reveal(at, cell));
            Row::new([self.condition(attempt, demand).into()].into_iter().chain(working))
                .focus(focus == Some(at))
        };
        let title = format!("{} for {}", self.decisions.name(attempt.closest.guard.wanted), attempt.call);
        Figure::new(
            title,
            Table::new(["condition", "needs", "distance"], need.demands().into_iter().enumerate().map(row)),
        )
    }

    fn distance_question<'a, A: Clone + PartialEq>(&self, attempt: &Attempt, q: Ask<'a, A>) -> Ask<'a, A> {
        let equality = if self.rules.equality_k { ", for == too" } else { ", and == adds no K" };
        q.label(format!("Branch distance of {}", attempt.name))
            .prompt(format!(
                "What is the branch distance of {}, aiming at {}? K = {}{equality}.",
                attempt.title(),
                self.target_name(),
                ratio::exact(&self.rules.k)
            ))
            .hint("Measure it at the decision where the input leaves the path, for the outcome wanted there.")
            .uses([attempt.id("approach_level")])
    }

    /// Returns the distance to go on with. `None` is infinite.
    pub fn ask_distance(&self, attempt: &Attempt, sheet: &mut Sheet) -> Option<Ratio> {
        let (id, heading) = (attempt.id("branch_distance"), format!("Branch distance of {}", attempt.name));
        let Some((need, distance)) = attempt.closest.need.as_ref().zip(self.exact_distance(attempt)) else {
            let why = format!(
                "{}. With nothing to measure, the distance is infinite.",
                self.departure(&attempt.call, &attempt.closest)
            );
            sheet.ask(&id, Real, f64::INFINITY, |q| {
                self.distance_question(attempt, q)
                    .hint("A decision that is never evaluated has no finite distance.")
                    .hint(&why)
            });
            if attempt.has_steps {
                sheet.explain(&id, || Step::new(heading).figure(self.listing(None)).say(why));
            }
            return None;
        };
        let demands = need.demands();
        let answer = sheet.ask(&id, Number::Any, distance.clone(), |q| {
            let formula = match (&attempt.visits[..], need) {
                ([_, _, ..], _) => {
                    "The decision is visited several times, and the closest visit counts.".into()
                }
                _ if attempt.closest.is_a_hit() => "The distance is 0 when the wanted outcome holds.".into(),
                (_, Need::One(only)) => {
                    format!("What is needed here costs {}.", self.rule(only, ["a", "b", "K"]))
                }
                _ => "Push any “not” inward. Then “and” adds its distances, and “or” takes the least.".into(),
            };
            let q = self.distance_question(attempt, q).hint(formula);
            self.distance_mistakes(
                attempt,
                need,
                q.hint(shorten(&format!("d = {}", combined(need, &|it| self.calculation(it))), 150)),
            )
        });
        if !attempt.has_steps {
            return Some(answer);
        }
        if attempt.visits.len() > 1 {
            sheet.work(&id, || self.visits(attempt));
        }
        for (at, demand) in demands.iter().enumerate().filter(|_| (2..=MOST_STEPPED).contains(&demands.len()))
        {
            sheet.work(&id, || {
                let so_far = |row: usize, cell| if row <= at { cell } else { Cell::default() };
                Step::new(&heading)
                    .figure(self.conditions(attempt, need, Some(at), &so_far))
                    .figure(self.listing(Some(attempt.closest.guard.wanted)).spare())
                    .say(self.reason(attempt, demand))
                    .formula(format!("d = {}", self.worked(demand)))
            });
        }
        sheet.explain(&id, || {
            let (wanted, each) =
                (attempt.closest.guard.wanted, |it: &Demand| ratio::decimal(&it.distance(&self.rules)));
            let (reason, formula) = match need {
                Need::One(only) => (self.reason(attempt, only), self.worked(only)),
                _ => (
                    format!(
                        "To be {}, {} needs {}",
                        wanted.outcome,
                        self.decision_name(attempt.closest.guard),
                        if matches!(need, Need::All(_)) {
                            "all of its parts, so their distances add up."
                        } else {
                            "any one of its parts, so the nearest counts."
                        }
                    ),
                    format!("{} {}", shorten(&combined(need, &each), 120), ratio::equals(&distance)),
                ),
            };
            let table = self.conditions(attempt, need, None, &|_, cell| cell.until(&id, ""));
            Step::new(&heading)
                .figures([self.listing(None), table.after(&id)])
                .say(reason)
                .formula(format!("d = {formula}"))
        });
        Some(answer)
    }

    fn distance_mistakes<'a>(&self, attempt: &Attempt, need: &Need, q: Ask<'a, Ratio>) -> Ask<'a, Ratio> {
        let Rules { k, equality_k } = self.rules.clone();
        let convention = if equality_k {
            "That adds no K to a failed ==, and here it does."
        } else {
            "That adds K to a failed ==, as some books do."
        };
        let unmet = need
            .demands()
            .into_iter()
            .find(|it| it.is_met != Some(true))
            .filter(|_| !attempt.closest.is_a_hit());
        let backwards = unmet.and_then(Demand::measured::<Ratio>).filter(|_| matches!(need, Need::One(_)));
        let visits = attempt
            .visits
            .iter()
            .take(1)
            .chain(attempt.visits.last())
            .map(|visit| visit.distance(&self.rules));
        q.mistake(
            OTHER_CONVENTION,
            need.distance(&Rules { k: k.clone(), equality_k: !equality_k }),
            convention,
        )
        .each(visits, |q, other| {
            q.mistake("not-the-closest-visit", other, "That is one visit. In a loop the closest one counts.")
        })
        .mistake(
            "k-left-out",
            need.distance(&Rules { k: whole(0), equality_k }),
            "That leaves out K, which a failed inequality or Boolean costs.",
        )
        .mistake(
            "and-or-exchanged",
            exchanged(need).distance(&self.rules),
            "Add where all parts are needed, and take the least where one will do. A false outcome swaps \
             “and” with “or”.",
        )
        .each(unmet, |q, first| {
            q.mistake(
                "one-condition-only",
                first.distance(&self.rules),
                "That is the first failed condition alone. The others count too, even if Python skips them.",
            )
        })
        .each(backwards, |q, (operator, gap)| {
            let extra = if operator == CmpOp::Eq && !equality_k { whole(0) } else { k.clone() };
            q.mistake(
                "subtracted-backwards",
                extra - gap.abs(),
                "That subtracts the wrong way round. A miss always has a positive distance.",
            )
        })
        .admit(|given| !given.is_negative())
    }

    fn visits(&self, attempt: &Attempt) -> Step {
        let row = |(at, visit): (usize, &Need)| {
            let needs = shorten(&join(visit.demands().into_iter().map(wish), ", "), 30);
            Row::new([
                Cell::new(at + 1, Role::Muted),
                needs.into(),
                ratio::decimal(&visit.distance(&self.rules)).into(),
            ])
            .focus(Some(visit) == attempt.closest.need.as_ref())
        };
        let name = self.decision_name(attempt.closest.guard);
        let title = format!(
            "{} to {name}",
            if attempt.visits.len() > MOST_VISITS { "First visits" } else { "Visits" }
        );
        let rows = attempt.visits.iter().take(MOST_VISITS).enumerate().map(row);
        Step::new("The closest visit")
            .figures([
                self.listing(Some(attempt.closest.guard.wanted)),
                Figure::new(title, Table::new(["", "needs", "distance"], rows)),
            ])
            .say(format!(
                "{} comes to {name} more than once. Any one visit could go the right way, so the closest \
                 counts.",
                attempt.call
            ))
    }
}
