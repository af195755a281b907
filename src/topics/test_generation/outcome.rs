//! What comes of a search for one target, and the landscape that explains it.

use super::Generation;
use super::hunt::{Census, Hunt, MOST_SURVEYED};
use super::moves::MOST_NARRATED;
use crate::base::ratio::{self, approximate, share, whole};
use crate::base::words::{and, count};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::forms::{Number, YesNo};
use crate::lesson::{Sheet, Slip, Step};
use crate::python::Outcome;
use crate::search::Genome;
use crate::search::run::StopReason;
use crate::testing::domain::Argument;
use crate::testing::generation::objective::is_saturated;
use crate::topics::shared::code::brief;
use crate::topics::shared::code::variables::Input;
use crate::topics::shared::evolution::{AlgorithmType, run_step};
use crate::topics::shared::tick;

/// A picture marks no more of the points that a search tried.
const MOST_MARKED: usize = 60;

pub fn name(kind: AlgorithmType) -> &'static str {
    match kind {
        AlgorithmType::Avm => "AVM",
        AlgorithmType::HillClimbing => "hill climbing",
        AlgorithmType::Annealing => "annealing",
        AlgorithmType::Tabu => "tabu search",
        AlgorithmType::Random => "random testing",
        AlgorithmType::AdaptiveRandom => "adaptive random testing",
        AlgorithmType::Ga | AlgorithmType::Gp | AlgorithmType::Nsga2 => "the GA",
    }
}

impl Generation {
    pub fn ask_search(&self, hunt: &Hunt, sheet: &mut Sheet) {
        match &hunt.census {
            Some(census) => {
                self.ask_plateau(hunt, census, sheet);
                self.ask_chances(hunt, census, sheet);
            }
            None => sheet.omit_results(
                ["hit_rate", "expected_tests", "hit_chance", "plateau_points"].map(String::from),
                format!(
                    "Hits and plateaus are counted only over at most {MOST_SURVEYED} quick inputs of \
                     integers and Booleans."
                ),
            ),
        }
        self.ask_candidate(hunt, sheet);
        let last_point = (hunt.kind() == AlgorithmType::Avm).then(|| self.ask_moves(hunt, sheet)).flatten();
        self.ask_ending(hunt, last_point, sheet);
        self.ask_input(hunt, sheet);
        for rival in hunt.race.iter().flat_map(|race| &race.runners[1..]) {
            let (name, ledger) = (&rival.name, &rival.history.ledger);
            sheet.ask(&format!("found.{name}"), YesNo, ledger.best.fitness == 0.0, |q| {
                q.label(format!("Whether {name} succeeds")).prompt(format!("Does {name} reach the target?"))
            });
            sheet.ask(&format!("evaluations.{name}"), Number::Count, whole(ledger.evaluations), |q| {
                q.label(format!("Evaluations of {name}"))
                    .prompt(format!("How many evaluations does {name} make?"))
            });
        }
        if self.approach().is_some() && !hunt.is_random() {
            sheet.close(|| self.landscape(hunt));
        }
        // A short run of these has been seen whole already.
        let is_plotted = hunt.is_random() && hunt.tried().len() <= MOST_MARKED;
        if !is_plotted && (hunt.kind() != AlgorithmType::Avm || hunt.tried().len() > MOST_NARRATED) {
            sheet.close(|| run_step("The run", hunt.film.clone()));
        }
        hunt.race.iter().for_each(|race| sheet.close(|| race.step()));
        self.compare_with_random(hunt, sheet);
    }

    fn ask_plateau(&self, hunt: &Hunt, census: &Census, sheet: &mut Sheet) {
        const ID: &str = "plateau_points";
        if self.approach().is_none() {
            return;
        } else if census.landscape.fitness.iter().any(|&fitness| is_saturated(fitness)) {
            let why = "Plateaus are not counted: some distances are too large to tell apart once normalised.";
            return sheet.omit_results([ID.into()], why.into());
        }
        let (size, flat) = (census.size(), census.survey.plateau.len());
        sheet.ask(ID, Number::Count, whole(flat), |q| {
            q.label("Inputs on a plateau")
                .prompt(format!(
                    "How many of the {size} inputs have only neighbours of the same fitness? Neighbours \
                     differ by 1 in one variable."
                ))
                .hint("Where the branch distance does not change with the input, the landscape is flat.")
                .hint("Leave out every input that is next to one with another fitness, and that one too.")
                .hint(format!("{} of the {size} have a neighbour that differs.", size - flat))
                .mistake(
                    "edge-counted",
                    whole(size - census.hits),
                    "That is every miss. An input beside a hit has a better neighbour.",
                )
        });
        sheet.explain(ID, || {
            Step::new("Plateaus")
                .figures([self.listing(None), hunt.quarry.picture(&[], None, None).after(ID)])
                .say(
                    "On a plateau no neighbour is better or worse, so the fitness gives a search no \
                     direction.",
                )
                .formula(format!("{size} inputs − {} with a neighbour that differs = {flat}", size - flat))
        });
    }

    fn ask_ending(&self, hunt: &Hunt, last_point: Option<String>, sheet: &mut Sheet) {
        let (spent, algorithm) = (hunt.tried().len(), name(hunt.kind()));
        let from = if hunt.kind().has_a_population() {
            String::new()
        } else {
            format!(" from {}", brief(&hunt.call(0)))
        };
        let (ending, is_found) = (hunt.film.ending(), hunt.found().is_some());
        let verdict = |id: &str| {
            Step::new("How it ends").figures([self.listing(None), self.trail(hunt).after(id)]).say(&ending)
        };
        sheet.ask("evaluations", Number::Count, whole(spent), |q| {
            let distinct = hunt.tried().collect::<std::collections::HashSet<_>>().len();
            q.label("Evaluations")
                .prompt(format!("How many evaluations does {algorithm} make{from}, the start included?"))
                .hint("Every point that is tried is one evaluation, whether or not it improves.")
                .hint("Count the start and any repeats, but no move that leads out of range.")
                .hint(format!("It is 1 for the start, and {} more.", spent - 1))
                .mistake("start-left-out", whole(spent - 1), "The start is evaluated too.")
                .mistake("repeats-left-out", whole(distinct), "A point that comes again is evaluated again.")
                .uses(&last_point)
        });
        sheet.explain("evaluations", || verdict("evaluations"));
        last_point.iter().for_each(|_| sheet.usually_ask("evaluations"));
        sheet.ask("found", YesNo, is_found, |q| {
            q.label("Whether it succeeds")
                .prompt(format!("Does {algorithm}{from} find an input that {}?", self.feat()))
                .hint("Think of the fitness round the start: is there a slope to follow?")
                .hint("It succeeds when it evaluates an input whose fitness is 0.")
                .hint(format!(
                    "The best fitness that it sees is {}.",
                    approximate(hunt.film.history().ledger.best.fitness)
                ))
        });
        sheet.explain("found", || verdict("found"));
        if !is_found && !hunt.is_random() {
            sheet.usually_ask("found");
        }
    }

    fn ask_input(&self, hunt: &Hunt, sheet: &mut Sheet) {
        const ID: &str = "input";
        let Some(genome) = hunt.found() else {
            if hunt.is_random() && hunt.census.is_none() {
                sheet.usually_ask("found");
            }
            return sheet
                .omit_results([ID.into()], format!("The search found no input that {}.", self.feat()));
        };
        let (objective, domain) = (&hunt.quarry.objective, hunt.domain());
        let (input, call) = (hunt.quarry.encoding().input(genome), hunt.quarry.call(genome));
        let hits = |given: &Vec<Argument>| {
            domain.check(given).map_err(|why| Slip::named("out-of-range", format!("{why}.")))?;
            let (trial, call) = (
                objective.harness.run(given, &objective.aim).map_err(Slip::plain)?,
                brief(&domain.call(given)),
            );
            match &trial.closest {
                _ if trial.fitness == 0.0 => Ok(()),
                Some(closest) => {
                    Err(Slip::named("misses-the-target", format!("{}.", self.departure(&call, closest))))
                }
                None => Err(Slip::named("misses-the-target", format!("{call} raises nothing."))),
            }
        };
        sheet.ask(ID, Input(domain.clone()), input.clone(), |q| {
            let guards = self.approach().into_iter().flat_map(|approach| &approach.guards);
            let needs = guards.map(|it| {
                format!(
                    "{} to be {}",
                    brief(&self.code.module.decisions[it.wanted.decision].text),
                    it.wanted.outcome
                )
            });
            let method = match self.approach() {
                Some(_) => format!("It needs {}.", super::figures::clipped(&and(needs))),
                None => "Look for a division, an index or a raise, and work back to what gets there.".into(),
            };
            q.label("An input for the target")
                .prompt(format!("Give any input in range that {}.", self.feat()))
                .hint("Work back from the target to what the arguments must be.")
                .hint(method)
                .hint(format!("One such input has {} = {}.", domain.variables[0].name, input[0]))
                .accept(hits)
        });
        if hunt.kind() != AlgorithmType::Avm || !(3..=MOST_NARRATED).contains(&hunt.tried().len()) {
            sheet.usually_ask(ID);
        }
        let outcome = || objective.trial(genome).map(|trial| trial.outcome);
        sheet.explain(ID, || {
            let result = match outcome() {
                Ok(Outcome::Raised { class, .. }) => format!("raises {class}"),
                _ => self.feat(),
            };
            Step::new("An input that is found").figures([self.listing(None), self.trail(hunt).after(ID)]).say(
                format!(
                    "After {}, {} has found {}, which {result}.",
                    count(hunt.tried().len(), "evaluation"),
                    name(hunt.kind()),
                    brief(&call)
                ),
            )
        });
        if sheet.narrates() {
            self.attach_pytest(&objective.harness, &[(input, format!("It {}.", self.feat()))], sheet);
        }
    }

    /// The landscape with the start of the search on it, and the best point.
    fn trail(&self, hunt: &Hunt) -> Figure {
        let tried: Vec<Genome> = hunt.tried().take(MOST_MARKED).map(Into::into).collect();
        hunt.quarry.picture(&tried, Some(&hunt.film.history().ledger.best.genome), None)
    }

    fn landscape(&self, hunt: &Hunt) -> Step {
        let counts = hunt.census.as_ref().map_or(String::new(), |census| {
            let fitness = &census.landscape.fitness;
            let misses = |points: &[usize]| points.iter().filter(|&&point| fitness[point] > 0.0).count();
            let hits = format!("The target is hit by {} of the {} inputs.", census.hits, census.size());
            match fitness.iter().any(|&fitness| is_saturated(fitness)) {
                true => hits,
                false => format!(
                    "{hits} Of the others, those that trap a local search number {} on plateaus and {} in \
                     local optima.",
                    misses(&census.survey.plateau),
                    misses(&census.survey.local_optima)
                ),
            }
        });
        Step::new("The landscape")
            .figures([hunt.quarry.picture(&[], None, None), self.listing(None).spare()])
            .say("Each guard is a terrace one level high, which slopes where its distance varies.")
            .say(counts)
    }

    pub fn search_takeaway(&self, hunt: &Hunt) -> Step {
        let history = hunt.film.history();
        let cost = count(history.ledger.evaluations, "evaluation");
        let ending = match (hunt.found(), history.stop_reason) {
            (Some(_), _) => format!("Here {} reached the target in {cost}.", name(hunt.kind())),
            (None, StopReason::Stuck) => format!("Here {} was stuck after {cost}.", name(hunt.kind())),
            _ => format!("Here {} had not reached the target after {cost}.", name(hunt.kind())),
        };
        let baseline = match &hunt.census {
            Some(census) if census.hits == 0 => {
                "Trying every input shows that none in these ranges does.".into()
            }
            Some(census) => format!(
                "Random testing needs {} on average.",
                ratio::decimal(&share(census.size(), census.hits))
            ),
            None if hunt.found().is_none() => "That does not show that no input can.".into(),
            None => String::new(),
        };
        let is_flat =
            hunt.census.as_ref().is_some_and(|it| it.hits > 0 && 2 * it.survey.plateau.len() > it.size());
        let point = match hunt.kind() {
            AlgorithmType::Random => {
                "Random testing needs no fitness and is the baseline to beat. Its cost depends only on the \
                 share of inputs that hit."
            }
            AlgorithmType::AdaptiveRandom => {
                "Failing inputs tend to lie together, so a test far from those that passed is a better \
                 bet. Choosing it costs more with every test."
            }
            _ if is_flat => {
                "A flag or a Boolean has only the distances 0 and K, which makes a plateau. Putting its \
                 comparison into the decision restores the slope."
            }
            AlgorithmType::Avm => {
                "AVM feels for a direction with steps of 1, then doubles them. It crosses a long slope \
                 quickly, but needs one variable alone to improve."
            }
            _ => {
                "The fitness knows nothing of the algorithm, so any search can use it. A slope favours \
                 local search, and traps favour a population."
            }
        };
        let row = |runner: &crate::topics::shared::evolution::Runner| {
            let ledger = &runner.history.ledger;
            Row::new([
                runner.name.as_str().into(),
                tick(ledger.best.fitness == 0.0),
                Cell::new(ledger.evaluations, Role::Plain),
            ])
        };
        let standings = hunt
            .race
            .iter()
            .map(|race| Table::new(["", "found", "evaluations"], race.runners.iter().map(row)));
        Step::new("What to remember")
            .figure(self.trail(hunt))
            .figures(standings.map(|table| Figure::new("The same target", table)))
            .point(format!("{ending} {baseline}").trim_end())
            .point(point)
    }
}
