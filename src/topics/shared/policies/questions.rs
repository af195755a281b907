//! Asking who survives under each policy, and their mean fitness.

use super::wording::{as_noun, definition, title};
use super::{Policies, Pool};
use crate::base::ratio::{self, Ratio};
use crate::base::words::{self, count};
use crate::lesson::forms::{Form, Members, Number};
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Slip, Step};
use crate::search::replacement::{Policy, Quota, Replacement, survivors};
use std::cell::LazyCell;
use std::collections::HashSet;

pub struct Outcome<'a> {
    pub name: &'a str,
    pub rule: Replacement,
    pub survivors: Vec<usize>,
    pub mean: Ratio,
}

impl Policies {
    pub fn teach(&self, sheet: &mut Sheet, pool: &Pool) {
        let mut outcomes = vec![];
        for (name, rule) in &self.named {
            match pool.quotas(*rule) {
                Some(quotas) => outcomes.push(self.ask(sheet, pool, name, *rule, &quotas)),
                None => sheet.omit_results(
                    [format!("next.{name}"), format!("next_mean.{name}")],
                    format!(
                        "There are too few offspring for {}, which needs {}.",
                        as_noun(name),
                        rule.brood(pool.parents, pool.parents)
                    ),
                ),
            }
        }
        for outcome in &outcomes {
            let (name, figure) = (outcome.name, || pool.figure(&outcomes, Some(outcome.name)));
            sheet.explain(&format!("next.{name}"), || {
                let step = Step::new(format!("Survivors under {}", as_noun(name)))
                    .lead(definition(outcome.rule, pool.parents))
                    .figure(figure());
                step.say(pool.reasons(outcome))
            });
            sheet.explain(&format!("next_mean.{name}"), || {
                let step = Step::new(format!("Mean under {}", as_noun(name))).figure(figure());
                step.formula(format!(
                    "{} {}",
                    pool.mean_formula(&outcome.survivors),
                    ratio::equals(&outcome.mean)
                ))
                .say(pool.against_parents(&outcome.mean))
            });
        }
        sheet.close(|| pool.comparison(&outcomes));
        sheet.knobs(|| self.knobs());
    }

    fn ask<'a>(
        &self,
        sheet: &mut Sheet,
        pool: &Pool,
        name: &'a str,
        rule: Replacement,
        quotas: &[Quota],
    ) -> Outcome<'a> {
        let (id, mean_id, policy) = (format!("next.{name}"), format!("next_mean.{name}"), as_noun(name));
        let (form, model) =
            (Members::of(&pool.names).never_empty(), survivors(quotas, &pool.levels, pool.goal));
        let rivals = LazyCell::new(|| self.rivals(pool, rule));
        let backwards = LazyCell::new(|| survivors(quotas, &pool.levels, pool.goal.opposite()));
        let keeps_the_worst =
            format!("That keeps the worst. Here a {} fitness is better.", pool.goal.better());
        let contrast = |theirs: String| format!("{theirs}. This question asks for {}.", title(rule));
        let chosen = sheet.ask(&id, form.clone(), model.clone(), |q: Ask<Vec<usize>>| {
            let take = |quota: &Quota| {
                format!("{} of {}", quota.places, words::chain(pool.ranked(quota.group.clone()), ", "))
            };
            let takes = quotas.iter().filter(|quota| quota.places > 0).map(take);
            let lists = match quotas.len() {
                1 => "everyone in one list",
                _ => "the parents and the offspring in separate lists",
            };
            q.label(format!("Survivors under {policy}"))
                .prompt(format!("Who is in the next generation under {policy}?"))
                .uses(&pool.sources)
                .hint(format!(
                    "The population stays at {}, and a {} fitness is better.",
                    pool.parents,
                    pool.goal.better()
                ))
                .hint(format!("Rank {lists}, then fill the places from the top."))
                .hint(format!("Best first, take {}.", words::join(takes, "; and ")))
                .accept(|given| match pool.could_keep(rule, given) {
                    true => Ok(()),
                    false if given.len() == pool.parents => Err(Slip::plain(form.locate("", given, &model))),
                    false => Err(Slip::plain(format!(
                        "The next generation has {}, and you name {}.",
                        count(pool.parents, "member"),
                        given.len()
                    ))),
                })
                .admit(|given| !given.is_empty())
                .each(rivals.iter(), |q, (rival, kept)| {
                    let feedback = contrast(format!("That is what {} gives", title(*rival)));
                    q.mistake_if(
                        OTHER_CONVENTION,
                        kept.clone(),
                        |given| pool.could_keep(*rival, given),
                        feedback,
                    )
                })
                .mistake("wrong-direction", backwards.clone(), &keeps_the_worst)
        });
        let mean = sheet.ask(&mean_id, Number::Any, pool.mean(&chosen), |q| {
            let (total, everyone) = (pool.total(&chosen), Vec::from_iter(pool.everyone()));
            q.label(format!("Mean under {policy}"))
                .prompt(format!("What is the mean fitness of the next generation under {policy}?"))
                .uses([&id])
                .hint("Only the survivors count.")
                .hint("Add up their fitness, and divide by how many they are.")
                .hint(pool.mean_formula(&chosen))
                .each(rivals.iter(), |q, (rival, kept)| {
                    let feedback = contrast(format!("That is the mean under {}", title(*rival)));
                    q.mistake(OTHER_CONVENTION, pool.mean(kept), feedback)
                })
                .mistake(
                    "not-averaged",
                    total.clone(),
                    format!("That is the total. Divide it by the {}.", count(chosen.len(), "survivor")),
                )
                .mistake(
                    "whole-pool",
                    pool.mean(&everyone),
                    "That is the mean of all parents and offspring. Only the survivors count.",
                )
                .mistake(
                    "wrong-denominator",
                    total / ratio::whole(everyone.len()),
                    "That divides by the size of the whole pool. Divide by the number of survivors.",
                )
                .mistake("wrong-direction", pool.mean(&backwards), &keeps_the_worst)
        });
        sheet.usually_ask(&id);
        sheet.usually_ask(&mean_id);
        Outcome { name, rule, survivors: chosen, mean }
    }

    /// The other policies that a student may have in mind, with their survivors.
    fn rivals(&self, pool: &Pool, rule: Replacement) -> Vec<(Replacement, Vec<usize>)> {
        let usual = Policy::ALL.iter().map(|&policy| Replacement { policy, ..self.usual });
        let with_one = Replacement { elites: 1, replace: 1, ..rule };
        let mut titles = HashSet::from([title(rule)]);
        let all = self.named.iter().map(|(_, rival)| *rival).chain(usual).chain([with_one]);
        all.filter(|rival| titles.insert(title(*rival)))
            .filter_map(|rival| Some((rival, pool.next(rival)?)))
            .collect()
    }
}
