//! The lesson on replacement policies, for any pool of parents and offspring.

use super::{MOST_SHOWN, first_rows, gauge, mean_formula};
use crate::base::ratio::{self, Ratio};
use crate::base::words::{self, agree, count};
use crate::key;
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Form, Members, Number};
use crate::lesson::knob::Knob;
use crate::lesson::{Ask, OTHER_CONVENTION, Sheet, Slip, Step};
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::notation::names::Names;
use crate::notation::shape::{Never, Shape};
use crate::search::Goal;
use crate::search::replacement::{Policy, Quota, Replacement, could_survive, survivors};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub struct PoolKeys {
    /// Whether a higher or a lower fitness is better.
    pub goal: Option<Goal>,
    /// How many parents elitism keeps. The default is 1.
    elites: Option<usize>,
    /// How many parents gradual replacement replaces. The default is 1.
    replace: Option<usize>,
    /// A paper's own names for the policies, in place of the usual four.
    #[serde(default)]
    policies: IndexMap<String, Shape<Never, PolicyKeys>>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PolicyKeys {
    pub policy: Option<Policy>,
    pub elites: Option<usize>,
    pub replace: Option<usize>,
}

pub struct Policies {
    named: Vec<(String, Replacement)>,
    /// The settings of a policy that gives none of its own.
    usual: Replacement,
    parents: usize,
    has_own_names: bool,
}

pub struct Pool<'a> {
    /// The parents first.
    pub names: &'a Names,
    pub fitness: Vec<Ratio>,
    /// The result that gives each fitness, unless the file does.
    pub sources: Vec<String>,
    pub parents: usize,
    pub goal: Goal,
}

struct Outcome<'a> {
    name: &'a str,
    rule: Replacement,
    survivors: Vec<usize>,
    mean: Ratio,
}

impl PolicyKeys {
    /// The policy that a word or a table names, over `usual`, for this many parents.
    pub fn read(
        written: &Shape<Never, Self>,
        usual: Replacement,
        parents: usize,
    ) -> Result<Replacement, Fault> {
        let keys = match written {
            Shape::Table(keys) => keys.clone(),
            _ => Self { policy: Some(super::choice(written, Policy::ALL)?), elites: None, replace: None },
        };
        for (key, value) in [("elites", keys.elites), ("replace", keys.replace)] {
            if let Some(value) = value.filter(|&value| value > parents) {
                let cause = format!("`{key}` is {value}, but the population is only {parents}");
                return Err(Fault::new(cause, format!("give a number from 0 to {parents}")).at(key![key]));
            }
        }
        Ok(Replacement {
            policy: keys.policy.unwrap_or(usual.policy),
            elites: keys.elites.unwrap_or(usual.elites),
            replace: keys.replace.unwrap_or(usual.replace),
        })
    }
}

impl Policies {
    pub fn read(keys: &PoolKeys, parents: usize) -> Result<Self, Fault> {
        let top_level = Shape::Table(PolicyKeys { policy: None, elites: keys.elites, replace: keys.replace });
        let usual = PolicyKeys::read(
            &top_level,
            Replacement { policy: Policy::Pool, elites: 1, replace: 1 },
            parents,
        )?;
        let mut named = vec![];
        for (name, written) in &keys.policies {
            let own = Policy::ALL.iter().find(|policy| policy.name() == name);
            if own.is_none() && matches!(written, Shape::Table(PolicyKeys { policy: None, .. })) {
                let remedy = format!("add policy = one of {}", words::or(Policy::NAMES));
                return Err(Fault::new(format!("`{name}` does not say which policy it is"), remedy)
                    .at(key!["policies", name]));
            }
            let rule = PolicyKeys::read(
                written,
                Replacement { policy: own.copied().unwrap_or(usual.policy), ..usual },
                parents,
            );
            named.push((name.clone(), rule.map_err(|fault| fault.at(key!["policies", name]))?));
        }
        if named.is_empty() {
            named.extend(
                Policy::ALL.iter().map(|&policy| (policy.to_string(), Replacement { policy, ..usual })),
            );
        }
        Ok(Self { named, usual, parents, has_own_names: !keys.policies.is_empty() })
    }

    /// How many different next generations the policies give.
    pub fn distinct_outcomes(&self, pool: &Pool) -> usize {
        self.named
            .iter()
            .filter_map(|(_, rule)| pool.next(*rule))
            .collect::<std::collections::HashSet<_>>()
            .len()
    }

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
                let values = pool.values(&outcome.survivors);
                let step = Step::new(format!("Mean under {}", as_noun(name))).figure(figure());
                step.formula(format!("{} {}", mean_formula(&values), ratio::equals(&outcome.mean)))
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
        let (id, mean_id, form) =
            (format!("next.{name}"), format!("next_mean.{name}"), Members::of(pool.names).never_empty());
        let policy = as_noun(name);
        let model = survivors(quotas, &pool.fitness, pool.goal);
        let rivals = || self.rivals(rule).into_iter().filter_map(|rival| Some((rival, pool.quotas(rival)?)));
        let backwards = || survivors(quotas, &pool.fitness, pool.goal.opposite());
        let keeps_the_worst =
            format!("That keeps the worst. Here a {} fitness is better.", pool.goal.better());
        let chosen = sheet.ask(&id, form.clone(), model.clone(), |q: Ask<Vec<usize>>| {
            let ranked = |quota: &Quota| {
                words::chain(
                    pool.goal
                        .ranking(&pool.fitness, quota.group.clone())
                        .into_iter()
                        .map(|member| pool.describe(member)),
                    ", ",
                )
            };
            let takes = quotas
                .iter()
                .filter(|quota| quota.places > 0)
                .map(|quota| format!("{} of {}", quota.places, ranked(quota)));
            q.label(format!("Survivors under {policy}"))
                .prompt(format!("Who is in the next generation under {policy}?"))
                .uses(&pool.sources)
                .hint(format!(
                    "The population stays at {}, and a {} fitness is better.",
                    pool.parents,
                    pool.goal.better()
                ))
                .hint(format!(
                    "Rank {}, then fill the places from the top.",
                    if quotas.len() == 1 {
                        "everyone in one list"
                    } else {
                        "the parents and the offspring in separate lists"
                    }
                ))
                .hint(format!("Best first, take {}.", words::join(takes, "; and ")))
                .accept(|given| match could_survive(given, quotas, &pool.fitness, pool.goal) {
                    true => Ok(()),
                    false if given.len() == pool.parents => Err(Slip::plain(form.locate("", given, &model))),
                    false => Err(Slip::plain(format!(
                        "The next generation has {}, and you name {}.",
                        count(pool.parents, "member"),
                        given.len()
                    ))),
                })
                .admit(|given| !given.is_empty())
                .each(rivals(), |q, (rival, quotas)| {
                    let feedback = format!(
                        "That is what {} gives. This question asks for {}.",
                        title(rival),
                        title(rule)
                    );
                    let example = survivors(&quotas, &pool.fitness, pool.goal);
                    q.mistake_if(
                        OTHER_CONVENTION,
                        example,
                        move |given| could_survive(given, &quotas, &pool.fitness, pool.goal),
                        feedback,
                    )
                })
                .mistake("wrong-direction", backwards(), &keeps_the_worst)
        });
        let values = pool.values(&chosen);
        let mean = sheet.ask(&mean_id, Number::Any, ratio::mean(&values), |q| {
            q.label(format!("Mean under {policy}"))
                .prompt(format!("What is the mean fitness of the next generation under {policy}?"))
                .uses([&id])
                .hint("Only the survivors count.")
                .hint("Add up their fitness, and divide by how many they are.")
                .hint(mean_formula(&values))
                .each(rivals(), |q, (rival, quotas)| {
                    let mean = pool.mean(&survivors(&quotas, &pool.fitness, pool.goal));
                    q.mistake(
                        OTHER_CONVENTION,
                        mean,
                        format!(
                            "That is the mean under {}. This question asks for {}.",
                            title(rival),
                            title(rule)
                        ),
                    )
                })
                .mistake(
                    "not-averaged",
                    ratio::sum(&values),
                    format!("That is the total. Divide it by the {}.", count(values.len(), "survivor")),
                )
                .mistake(
                    "whole-pool",
                    ratio::mean(&pool.fitness),
                    "That is the mean of all parents and offspring. Only the survivors count.",
                )
                .mistake(
                    "wrong-denominator",
                    ratio::sum(&values) / ratio::whole(pool.fitness.len()),
                    "That divides by the size of the whole pool. Divide by the number of survivors.",
                )
                .mistake("wrong-direction", pool.mean(&backwards()), &keeps_the_worst)
        });
        sheet.usually_ask(&id);
        sheet.usually_ask(&mean_id);
        Outcome { name, rule, survivors: chosen, mean }
    }

    /// The other policies that a student may have in mind.
    fn rivals(&self, rule: Replacement) -> Vec<Replacement> {
        let usual = Policy::ALL.iter().map(|&policy| Replacement { policy, ..self.usual });
        let with_one = Replacement { elites: 1, replace: 1, ..rule };
        let mut titles = std::collections::HashSet::from([title(rule)]);
        self.named
            .iter()
            .map(|(_, rival)| *rival)
            .chain(usual)
            .chain([with_one])
            .filter(|rival| titles.insert(title(*rival)))
            .collect()
    }

    fn knobs(&self) -> Vec<Knob> {
        let knob = |(name, rule): &(String, Replacement)| {
            let (label, key, value) = match rule.policy {
                Policy::Elitism => ("Elites", "elites", rule.elites),
                Policy::Gradual => ("Parents replaced", "replace", rule.replace),
                _ => return None,
            };
            let path = if self.has_own_names { key!["policies", name, key] } else { key![key] };
            let policy =
                self.has_own_names.then(|| Edit::set(key!["policies", name, "policy"], rule.policy.name()));
            Some(Knob::count(format!("{label} ({name})"), path, value, 0, self.parents).with(policy))
        };
        self.named.iter().filter_map(knob).collect()
    }
}

impl Pool<'_> {
    fn quotas(&self, rule: Replacement) -> Option<Vec<Quota>> {
        rule.quotas(self.parents, self.fitness.len() - self.parents, self.parents)
    }

    fn next(&self, rule: Replacement) -> Option<Vec<usize>> {
        Some(survivors(&self.quotas(rule)?, &self.fitness, self.goal))
    }

    fn values(&self, members: &[usize]) -> Vec<Ratio> {
        members.iter().map(|&member| self.fitness[member].clone()).collect()
    }

    fn mean(&self, members: &[usize]) -> Ratio {
        ratio::mean(&self.values(members))
    }

    fn describe(&self, member: usize) -> String {
        format!("{} ({})", self.names[member], ratio::decimal(&self.fitness[member]))
    }

    fn reasons(&self, outcome: &Outcome) -> String {
        let (kept, entering): (Vec<usize>, Vec<usize>) =
            outcome.survivors.iter().partition(|&&member| member < self.parents);
        let gone: Vec<usize> =
            (0..self.parents).filter(|parent| kept.binary_search(parent).is_err()).collect();
        let list = |members: &[usize]| {
            words::and(
                self.goal
                    .ranking(&self.fitness, members.iter().copied())
                    .into_iter()
                    .map(|member| self.describe(member)),
            )
        };
        let stay =
            (!kept.is_empty()).then(|| format!("{} {}.", list(&kept), agree(kept.len(), "stays", "stay")));
        let enter = match entering.len() {
            0 => "No offspring gets in.".into(),
            many => {
                format!("{} {} the place of {}.", list(&entering), agree(many, "takes", "take"), list(&gone))
            }
        };
        let (best_gone, worst_in) =
            (self.goal.best(&self.fitness, gone), self.goal.opposite().best(&self.fitness, entering));
        let loss = best_gone
            .zip(worst_in)
            .filter(|&(gone, entered)| self.goal.prefers(&self.fitness[gone], &self.fitness[entered]));
        let loss = loss.map(|(gone, entered)| {
            format!(
                "{} goes though it is better than {}: this policy never compares them.",
                self.names[gone], self.names[entered]
            )
        });
        words::join(stay.into_iter().chain([enter]).chain(loss), " ")
    }

    fn against_parents(&self, mean: &Ratio) -> String {
        let before = ratio::mean(&self.fitness[..self.parents]);
        let change = if *mean == before {
            "is no better or worse"
        } else if self.goal.prefers(mean, &before) {
            "has improved"
        } else {
            "has got worse"
        };
        format!("The parents' mean was {}, so the population {change}.", ratio::decimal(&before))
    }

    fn comparison(&self, outcomes: &[Outcome]) -> Step {
        let means: Vec<Ratio> = outcomes.iter().map(|outcome| outcome.mean.clone()).collect();
        let top = self.goal.best(&means, 0..means.len()).map(|top| &means[top]);
        let leaders = words::and(
            outcomes.iter().filter(|outcome| Some(&outcome.mean) == top).map(|outcome| as_noun(outcome.name)),
        );
        let champion = self.goal.best(&self.fitness, 0..self.fitness.len()).unwrap_or(0);
        let loses_it = |outcome: &&Outcome| {
            outcome.survivors.iter().all(|&member| self.fitness[member] != self.fitness[champion])
        };
        let losers: Vec<String> =
            outcomes.iter().filter(loses_it).map(|outcome| as_noun(outcome.name)).collect();
        let fate = if losers.is_empty() {
            "survives under every policy here".into()
        } else {
            format!("is lost under {}", words::and(&losers))
        };
        let row = |size: usize| {
            let mean = |policy| {
                self.next(Replacement { policy, elites: size, replace: size })
                    .map_or("–".into(), |next| ratio::decimal(&self.mean(&next)))
            };
            Row::new([size.to_string(), mean(Policy::Elitism), mean(Policy::Gradual)].map(Cell::from))
        };
        Step::new("Every policy, side by side")
            .figure(self.figure(outcomes, None))
            .figure(
                Figure::new(
                    "Mean fitness as M varies",
                    Table::new(["M", "M elites", "M replaced"], (0..=self.parents.min(8)).map(row)),
                )
                .spare(),
            )
            .point(
                top.map(|top| format!("The best mean is {}, under {leaders}.", ratio::decimal(top)))
                    .unwrap_or_default(),
            )
            .point(format!("The best individual, {}, {fate}.", self.describe(champion)))
            .point(
                "Keeping the best improves the mean now. Letting weaker offspring in keeps the variety that \
                 later generations need.",
            )
    }

    /// Everyone in the file's order, since sorting would give the answers away.
    pub fn table(&self) -> Table {
        let row = |(member, name): (usize, &str)| {
            let (generation, role) =
                if member < self.parents { ("parent", Role::Series(0)) } else { ("child", Role::Series(1)) };
            let fitness =
                gauge(&self.fitness[member], &self.fitness[..self.fitness.len().min(MOST_SHOWN)], role);
            let fitness =
                self.sources.get(member).into_iter().fold(fitness, |cell, source| cell.after(source));
            Row::new([name.into(), Cell::new(generation, Role::Muted), fitness])
        };
        Table::new(["", "", "fitness"], first_rows(self.names.iter().enumerate().map(row)))
    }

    fn figure(&self, outcomes: &[Outcome], current: Option<&str>) -> Figure {
        let mut table = self.table();
        let mut means = vec![Cell::default(), Cell::new("mean", Role::Heading), Cell::default()];
        for outcome in outcomes {
            let (id, is_current) = (format!("next.{}", outcome.name), current == Some(outcome.name));
            table.header.push(if is_current {
                Cell::new(outcome.name, Role::Focus)
            } else {
                Cell::new(outcome.name, Role::Heading).after(&id)
            });
            for (member, row) in table.rows.iter_mut().enumerate().take(MOST_SHOWN) {
                let cell = match (outcome.survivors.binary_search(&member).is_ok(), member < self.parents) {
                    (true, true) if outcome.rule.policy == Policy::Elitism => {
                        Cell::new("✓ elite", Role::Good)
                    }
                    (true, true) => Cell::new("✓ stays", Role::Good),
                    (true, false) => Cell::new("✓ in", Role::Good),
                    (false, _) => Cell::new("· out", Role::Muted),
                };
                row.cells.push(cell.after(&id));
            }
            means.push(
                Cell::new(ratio::decimal(&outcome.mean), Role::Focus)
                    .after(&format!("next_mean.{}", outcome.name)),
            );
        }
        table.footer.push(Row::new(means));
        Figure::new(format!("Who survives ({} is better)", self.goal.better()), table)
    }
}

/// A paper's own name for a policy stays as it is.
fn as_noun(name: &str) -> String {
    let is_adjective = name != Policy::Elitism.name() && Policy::NAMES.contains(&name);
    if is_adjective { format!("{name} replacement") } else { name.into() }
}

pub fn title(rule: Replacement) -> String {
    match rule.policy {
        Policy::Generational => "generational replacement".into(),
        Policy::Elitism => format!("elitism with {}", count(rule.elites, "elite")),
        Policy::Gradual => format!("gradual replacement of {}", count(rule.replace, "parent")),
        Policy::Pool => "pool (μ+λ) replacement".into(),
    }
}

pub fn definition(rule: Replacement, parents: usize) -> String {
    let best = |number: usize, adjective: &str, noun: &str| match number {
        1 => format!("the {adjective} {noun}"),
        _ => format!("the {}", count(number, noun).replacen(' ', &format!(" {adjective} "), 1)),
    };
    match rule.policy {
        Policy::Generational => "Generational replacement drops every parent, however good. The best \
                                 offspring fill all the places."
            .into(),
        Policy::Elitism => format!(
            "Elitism keeps {}, and fills the other places with the best offspring.",
            best(rule.elites, "best", "parent")
        ),
        Policy::Gradual => format!(
            "Gradual replacement swaps {} for {}, better or not.",
            best(rule.replace, "worst", "parent"),
            best(rule.replace, "best", "offspring")
        ),
        Policy::Pool => format!(
            "Pool replacement, or (μ+λ), ranks parents and offspring together and keeps the best {parents}."
        ),
    }
}
