//! Finding an independence pair for each condition.

use super::forms::{Pairs, Vectors};
use super::{Context, MOST_PAIRS, Reading, Study, convention, omit_tables, truth};
use crate::base::words::{self, agree};
use crate::lesson::figure::Role;
use crate::lesson::{OTHER_CONVENTION, Sheet, Slip, Step};
use crate::testing::logic::{Case, Flaw, Pair, Variant};

impl Study {
    pub fn ask_pairs(&self, sheet: &mut Sheet, context: &Context) {
        if self.pairs.is_empty() {
            omit_tables(sheet);
        }
        for (condition, all) in self.pairs.iter().enumerate() {
            let (id, name, variant) =
                (self.condition_id("pairs", condition), &self.conditions[condition], self.own.logic.variant);
            let is_worded = sheet.needs_wording(&id);
            let chosen = sheet.ask(&id, Pairs(Vectors::of(self)), all.clone(), |q| {
                let q = q.label(format!("A pair for {name}{}", self.place("in"))).uses(context.outcomes);
                if !is_worded {
                    return q;
                }
                let table = self.own.logic.table();
                let example = |is_wanted: fn(Flaw) -> bool| {
                    let near =
                        table.iter().take(16).flat_map(|a| table.iter().rev().take(16).map(move |b| (a, b)));
                    let mut flawed = near
                        .filter(|(a, b)| self.own.logic.flaw(condition, a, b).is_some_and(is_wanted))
                        .map(|(a, b)| [a.vector, b.vector]);
                    flawed
                        .find(|pair| self.rivals.iter().all(|rival| !rival.accepts(condition, pair)))
                        .map(|pair| vec![pair])
                };
                let start = all
                    .first()
                    .map(|[with, _]| format!("Start from {}, and make {name} false.", self.write(*with)));
                q.prompt(format!(
                    "Give two tests that show the effect of {name}{}, or none if no two can.",
                    self.place("on")
                ))
                .hint(format!("Which values of the other conditions let {name} decide the outcome?"))
                .hint(
                    "Beside an `and` the others must be true, and beside an `or` false. Then flip only \
                         this condition.",
                )
                .hint(start.unwrap_or_else(|| {
                    format!("Flip {name} in each row in turn. Does the outcome ever change?")
                }))
                .accept(move |given| {
                    match given.iter().find_map(|pair| self.pair_slip(condition, pair, context)) {
                        Some(slip) => Err(slip),
                        None if given.is_empty() && !all.is_empty() => {
                            Err(Slip::plain(format!("There is a pair for {name}.")))
                        }
                        None => Ok(()),
                    }
                })
                .remark(|given| self.caveat(given.as_flattened()))
                .each(&self.rivals, |q, rival| {
                    let Some(example) = rival
                        .logic
                        .pairs(condition, 16)
                        .into_iter()
                        .find(|pair| !self.own.accepts(condition, pair))
                    else {
                        return q;
                    };
                    let feedback = format!(
                        "It would be a pair under {} MC/DC, but this asks for {variant}.",
                        rival.logic.variant
                    );
                    let holds = move |given: &Vec<Pair>| {
                        !given.is_empty() && given.iter().all(|pair| rival.accepts(condition, pair))
                    };
                    q.mistake_if(OTHER_CONVENTION, vec![example], holds, feedback)
                })
                .example("not-flipped", example(|flaw| flaw == Flaw::NotFlipped))
                .example("same-outcome", example(|flaw| flaw == Flaw::SameOutcome))
                .example(
                    "others-change",
                    example(|flaw| matches!(flaw, Flaw::OthersChange(_) | Flaw::Masked(_))),
                )
            });
            if all.len() > MOST_PAIRS {
                sheet.only_a_sample(&id);
                sheet.omit(format!("A condition's pairs are listed only if there are at most {MOST_PAIRS}."));
            }
            context.explain(sheet, &id, || {
                let first =
                    chosen.first().and_then(|pair| self.own.case(pair[0]).zip(self.own.case(pair[1])));
                let own = first.map(|(a, b)| [a.vector, b.vector]);
                let others = all
                    .iter()
                    .filter(|pair| own.is_none_or(|[a, b]| **pair != [a, b] && **pair != [b, a]))
                    .take(2);
                let joins = own
                    .map(|pair| (condition, pair, Role::Focus))
                    .into_iter()
                    .chain(others.map(|pair| (condition, *pair, Role::Muted)))
                    .collect();
                let count = if all.len() > MOST_PAIRS { "very many".into() } else { all.len().to_string() };
                Step::new(format!("The effect of {name}"))
                    .lead(convention(variant))
                    .figures(context.figures(self.truth_table(
                        self.own.logic.table(),
                        context,
                        &joins,
                        &[],
                        &id,
                    )))
                    .say(match first {
                        Some((a, b)) => format!(
                            "{} {}",
                            self.explain_pair(condition, &a, &b),
                            if all.len() == 1 {
                                "It is the only pair.".into()
                            } else {
                                format!("Any of the {count} pairs will do.")
                            }
                        ),
                        None => format!(
                            "Flipping {name} never changes the outcome, so no test can show its effect. The \
                             decision could do without it."
                        ),
                    })
                    .say(self.caveat(own.as_slice().as_flattened()))
            });
        }
    }

    /// Why two tests show a condition's effect.
    pub(super) fn explain_pair(&self, condition: usize, a: &Case, b: &Case) -> String {
        let (name, others) =
            (&self.conditions[condition], a.vector.differences(b.vector) & !(1 << condition));
        let skipped = self.own.logic.all() & !(a.vector.known & b.vector.known);
        let rest = match (others, skipped) {
            (0, 0) => format!("only {name} changes"),
            (0, _) => format!("of the conditions with a value in both, only {name} changes"),
            _ => format!(
                "{} {} too, but {name} decides in both",
                self.list(others),
                agree(others.count_ones() as usize, "changes", "change")
            ),
        };
        format!(
            "From {} to {}, {rest}, and the outcome turns {}.",
            self.write(a.vector),
            self.write(b.vector),
            truth(b.outcome)
        )
    }

    fn pair_slip(&self, condition: usize, pair: &Pair, context: &Context) -> Option<Slip> {
        let name = &self.conditions[condition];
        let [Some(a), Some(b)] = pair.map(|vector| self.own.case(vector).map(|case| context.carry(case)))
        else {
            let is_skipping = self.own.logic.variant == Variant::ShortCircuit;
            return Some(Slip::plain(if is_skipping {
                "A - stands only for a condition that is skipped."
            } else {
                "Give every condition a value, T or F."
            }));
        };
        let both = words::and([a, b].map(|case| self.write(case.vector)));
        Some(match self.own.logic.flaw(condition, &a, &b)? {
            Flaw::NotFlipped => Slip::named(
                "not-flipped",
                format!("{name} must be true in one test and false in the other. In {both} it is not."),
            ),
            Flaw::SameOutcome => Slip::named(
                "same-outcome",
                format!("{both} both make the decision {}. The outcome must flip too.", truth(a.outcome)),
            ),
            Flaw::OthersChange(others) => {
                let changes = agree(others.count_ones() as usize, "changes", "change");
                Slip::named(
                    "others-change",
                    format!(
                        "{} {changes} as well, so the new outcome cannot be put down to {name}.",
                        self.list(others)
                    ),
                )
            }
            Flaw::Masked(vector) => Slip::named(
                "others-change",
                format!(
                    "In {} the other conditions settle the outcome, whatever {name} is.",
                    self.write(vector)
                ),
            ),
        })
    }
}

impl Reading {
    fn accepts(&self, condition: usize, pair: &Pair) -> bool {
        self.case(pair[0])
            .zip(self.case(pair[1]))
            .is_some_and(|(a, b)| self.logic.flaw(condition, &a, &b).is_none())
    }
}
