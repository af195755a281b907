//! The GA as an animation: a scene for every evaluation, choice of parent, crossover and mutation.

use super::film::{Film, Screening};
use super::generation::{Mating, child, member};
use crate::base::ratio::approximate;
use crate::base::words::{self, agree, capitalise};
use crate::lesson::Step;
use crate::lesson::animation::{Animation, Moment};
use crate::lesson::figure::{Cell, Figure, Role, Row, Strips, Table};
use crate::lesson::knob::Knob;
use crate::search::ga::{Ga, Generation, Settings};
use crate::search::replacement::Policy;
use crate::search::selection::Reason;
use crate::search::variation::{Origin, Traced, alleles, traced};
use crate::topics::shared::operators::{self, gene_cells, strip};
use crate::topics::shared::{MOST_SHOWN, policies};

pub type Evolution = Film<Ga>;

/// A generation, and the breeding of the next.
type Round = super::film::Round<Ga>;

impl Round {
    /// The members that are new in this generation. The others were scored before.
    fn newcomers(&self) -> std::ops::Range<usize> {
        self.born.survivors.partition_point(|&survivor| survivor < self.born.parents)
            ..self.born.survivors.len()
    }

    fn mutated(&self) -> Vec<usize> {
        let mutations = self.next.iter().flat_map(|log| log.mutations.iter().enumerate());
        mutations
            .filter(|(_, mutation)| mutation.is_some())
            .map(|(child, _)| child)
            .take(MOST_SHOWN)
            .collect()
    }
}

impl Evolution {
    fn settings(&self, round: &Round) -> &Settings {
        self.run.algorithm.settings.at(round.number + 1)
    }

    fn evaluate(&self, round: &Round, operation: usize) -> Step {
        let newcomers = round.newcomers();
        let is_last = operation + 1 >= newcomers.len().min(MOST_SHOWN);
        let place = (newcomers.start + operation).min(newcomers.end - 1);
        let individual = &round.born.pool[round.born.survivors[place]];
        let kept = |other: usize| Cell::new(if other < newcomers.start { "kept" } else { "" }, Role::Muted);
        let summary = &self.run.history.rounds[round.number];
        let standing = match &round.next {
            _ if !is_last => String::new(),
            Some(_) => format!(
                "Best {}, mean {}. {:.0}% of genes differ from the best one's.",
                approximate(summary.best),
                approximate(summary.mean),
                summary.diversity * 100.0
            ),
            None => self.ending(),
        };
        Step::new("Evaluate")
            .figures([
                self.population(round, if is_last { newcomers.end } else { place + 1 }, &[place], kept),
                self.subject.among(&individual.genome, &self.company(round)),
            ])
            .figures(self.charts(round.number + usize::from(is_last)))
            .say(format!(
                "{} scores {}: {}",
                member(place),
                approximate(individual.fitness),
                self.subject.assess(&individual.genome)
            ))
            .say(standing)
    }

    fn select(&self, round: &Round, log: &Generation, pick: usize) -> Step {
        let ((winner, reason), side) = (&log.chosen[pick], ["first", "second"][pick % 2]);
        let scored =
            |member_index: usize| format!("{} ({})", member(member_index), self.merit(round, member_index));
        let (rivals, how) = match reason {
            Reason::Tournament(members) => (
                members.clone(),
                format!(
                    "A tournament draws {} at random, and {} wins.",
                    words::and(members.iter().map(|&rival| scored(rival))),
                    member(*winner)
                ),
            ),
            Reason::Pointer(pointer) => {
                (vec![], format!("The wheel stops at {pointer:.2}, in the slice of {}.", scored(*winner)))
            }
            Reason::Script => (vec![], format!("{} is chosen.", scored(*winner))),
        };
        let note = |place: usize| match () {
            () if place == *winner => Cell::new("wins", Role::Good),
            () if rivals.contains(&place) => Cell::new("loses", Role::Bad),
            () => Cell::default(),
        };
        let chosen = |(index, (parent, _)): (usize, &(usize, Reason))| {
            let genes = traced(&log.pool[*parent].genome, [Origin::First, Origin::Second][index % 2]);
            let pair = if index % 2 == 0 { format!("pair {}", index / 2 + 1) } else { String::new() };
            Row::new([
                Cell::new(pair, Role::Muted),
                Cell::new(member(*parent), Role::Muted),
                self.genotype(&genes, true),
            ])
            .focus(index == pick)
        };
        Step::new("Select")
            .figures([
                self.population(round, usize::MAX, &[*winner], note),
                Figure::new("Parents", Table::bare(log.chosen[..=pick].iter().enumerate().map(chosen))),
            ])
            .say(format!("{how} It is the {side} parent of pair {}.", pick / 2 + 1))
    }

    fn would_score(&self, genes: &[Traced]) -> Cell {
        let fitness =
            self.subject.is_quick().then(|| self.run.problem.fitness(&alleles(genes)).ok()).flatten();
        Cell::new(
            fitness.map(|fitness| format!("→ {}", approximate(fitness))).unwrap_or_default(),
            Role::Muted,
        )
    }

    /// Each mating takes two beats: the genes that stay, then those that cross over.
    fn cross(&self, round: &Round, log: &Generation, operation: usize) -> Step {
        let (mating, is_done, name) = (Mating::new(log, operation / 2), operation % 2 == 1, self.namer());
        let crossover = mating.crossover();
        let parents = mating.parents().into_iter().zip([Origin::First, Origin::Second]);
        let copies = || Strips {
            strips: parents
                .map(|(parent, origin)| {
                    strip(&member(parent), gene_cells(&traced(&log.pool[parent].genome, origin), &name))
                })
                .collect(),
            cuts: vec![],
        };
        let mut strips = crossover.as_ref().map_or_else(copies, |crossover| crossover.strips(&name, &[]));
        strips.strips.iter_mut().zip(mating.parents()).for_each(|(strip, parent)| {
            strip.note = Cell::new(format!("→ {}", approximate(log.pool[parent].fitness)), Role::Muted)
        });
        for index in mating.children() {
            let (genes, own) = (mating.crossed(index), [Role::ParentA, Role::ParentB][index % 2]);
            let placed = |cell: Cell| {
                if is_done || (cell.role == own && crossover.is_some()) { cell } else { cell.blanked() }
            };
            let mut row = strip(&child(index), gene_cells(&genes, &name).into_iter().map(placed).collect());
            row.note = if is_done { self.would_score(&genes) } else { Cell::default() };
            strips.strips.push(row);
        }
        let (title, sentence) = match &crossover {
            Some(crossover) if is_done => {
                (operators::title(crossover.variation.operator), operators::rule(&crossover.variation).into())
            }
            Some(crossover) => (
                operators::title(crossover.variation.operator),
                format!("{}. First, the genes that stay.", capitalise(&crossover.describe(&name))),
            ),
            None => (
                "no crossover".into(),
                format!(
                    "At a crossover rate of {}, this pair is not crossed. The children are copies.",
                    approximate(self.settings(round).crossover.rate)
                ),
            ),
        };
        Step::new("Cross")
            .figures([
                self.parents_in_population(round, &mating),
                Figure::new(format!("Pair {}: {title}", mating.index + 1), strips),
            ])
            .say(sentence)
    }

    fn mutate(&self, round: &Round, log: &Generation, operation: usize) -> Step {
        let (mutated, name) = (round.mutated(), self.namer());
        let Some((index, mating, mutation)) = mutated.get(operation).and_then(|&index| {
            let mating = Mating::new(log, index / 2);
            mating.mutation(index).map(|mutation| (index, mating, mutation))
        }) else {
            let rate = approximate(self.settings(round).mutation.rate);
            let figures = [
                self.population(round, usize::MAX, &[], |_| Cell::default()),
                self.brood(log, |_| Cell::default()),
            ];
            return Step::new("Mutate").figures(figures).say(format!(
                "At a mutation rate of {rate}, no child mutates this time, so no new gene enters."
            ));
        };
        let row = |label: &str, genes: Vec<Traced>| crate::lesson::figure::Strip {
            note: self.would_score(&genes),
            ..strip(label, gene_cells(&genes, &name))
        };
        let strips = Strips {
            strips: vec![row("before", mating.crossed(index)), row("after", mating.finished(index))],
            cuts: mutation.variation.cuts.clone(),
        };
        Step::new("Mutate")
            .figures([
                self.parents_in_population(round, &mating),
                Figure::new(
                    format!(
                        "{}: {}",
                        capitalise(&child(index)),
                        operators::title(mutation.variation.operator)
                    ),
                    strips,
                ),
            ])
            .say(format!(
                "{}. {}",
                capitalise(&mutation.describe(&name)),
                operators::rule(&mutation.variation)
            ))
    }

    fn replace(&self, round: &Round, log: &Generation) -> Step {
        let rule = self.settings(round).replacement;
        let fate = |index: usize| match (log.survivors.binary_search(&index).is_ok(), index < log.parents) {
            (true, true) => Cell::new("✓ stays", Role::Good),
            (true, false) if rule.policy == Policy::Pool && !self.run.algorithm.is_pareto => {
                Cell::new(format!("✓ in ({})", approximate(log.pool[index].fitness)), Role::Good)
            }
            (true, false) => Cell::new("✓ in", Role::Good),
            (false, _) => Cell::new("· out", Role::Muted),
        };
        let entering = log.survivors.iter().filter(|&&survivor| survivor >= log.parents).count();
        Step::new("Replace")
            .figures([self.population(round, usize::MAX, &[], fate), self.brood(log, fate)])
            .say(format!(
                "{} {entering} offspring {}.",
                if self.run.algorithm.is_pareto && rule.policy == Policy::Pool {
                    "NSGA-II fills the places front by front, and from the last front takes the least \
                     crowded."
                        .into()
                } else {
                    policies::definition(rule, log.survivors.len())
                },
                agree(entering, "gets in", "get in")
            ))
            .say(self.loss(log).unwrap_or_default())
    }

    /// What it costs, where the best parent is dropped and no survivor is as good.
    fn loss(&self, log: &Generation) -> Option<String> {
        let (goal, fitness) = (self.run.problem.goal(), Vec::from_iter(log.pool.iter().map(|it| it.fitness)));
        let (before, after) =
            (goal.best(&fitness, 0..log.parents)?, goal.best(&fitness, log.survivors.iter().copied())?);
        (!self.run.algorithm.is_pareto && goal.prefers(&fitness[before], &fitness[after])).then(|| {
            let [before, after] = [before, after].map(|member| approximate(fitness[member]));
            format!("The best parent, with {before}, is lost: the best that is left has {after}.")
        })
    }
}

impl Animation for Evolution {
    fn unit(&self) -> &'static str {
        "generation"
    }

    fn live_knobs(&self, round: usize) -> Vec<Knob> {
        self.live(round)
    }

    fn ancestry(&self, round: usize) -> Option<Step> {
        Some(self.lineage(round))
    }

    fn phases(&self) -> &[&'static str] {
        &["evaluate", "select", "cross", "mutate", "replace"]
    }

    fn last_round(&self) -> usize {
        self.run.last_round()
    }

    fn outline(&self, number: usize) -> Vec<usize> {
        let round = self.round(number);
        let breeding =
            round.next.iter().flat_map(|log| [log.chosen.len(), log.chosen.len(), round.mutated().len(), 1]);
        std::iter::once(round.newcomers().len())
            .chain(breeding)
            .map(|operations| operations.clamp(1, MOST_SHOWN))
            .collect()
    }

    fn scene(&self, Moment { round, phase, operation }: Moment) -> Step {
        let round = self.round(round);
        let step = match (phase, &round.next) {
            (0, _) | (_, None) => return self.evaluate(&round, operation),
            (1, Some(log)) => self.select(&round, log, operation),
            (2, Some(log)) => self.cross(&round, log, operation),
            (3, Some(log)) => self.mutate(&round, log, operation),
            (_, Some(log)) => self.replace(&round, log),
        };
        step.figures(self.charts(round.number + 1))
    }
}
