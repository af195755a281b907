//! The questions about a landscape's best value, its optima and its plateaus.

use super::Terrain;
use super::points::{can_be_listed, is_listed, usually_ask_if_few};
use crate::base::ratio::{approximate, whole};
use crate::base::words::count;
use crate::lesson::forms::Number;
use crate::lesson::{Sheet, Step};
use crate::search::problem::Problem;
use crate::topics::shared::evolution::Fitness;

const BEST: (&str, &str) = ("★", "best");
/// In a larger landscape, nobody counts the rim of a plateau by hand.
const MOST_COUNTED: usize = 10_000;

pub fn teach(terrain: &Terrain, sheet: &mut Sheet) {
    let fitness = &terrain.landscape.fitness;
    let worst = terrain.landscape.goal().opposite().best(fitness, 0..fitness.len());
    let worst = worst.map_or(0.0, |worst| fitness[worst]);
    terrain.ask_best(sheet, worst);
    terrain.ask_global_optima(sheet, worst);
    terrain.ask_local_optima(sheet);
    terrain.ask_plateau(sheet);
}

impl Terrain {
    fn pinned(
        &self,
        heading: &str,
        points: &[usize],
        sign: (&'static str, &'static str),
        id: &'static str,
    ) -> Step {
        Step::new(heading).figures(self.pictures("The landscape", &self.pins(points, sign, Some(id))))
    }

    fn ask_best(&self, sheet: &mut Sheet, worst: f64) {
        let (survey, better) = (&self.survey, self.landscape.goal().better());
        sheet.ask("best_fitness", Fitness(self.setting.scale()), survey.best, |q| {
            q.label("The best fitness")
                .prompt("What is the best fitness?")
                .hint(format!("Here {better} is better."))
                .hint("It is the best value anywhere in the space.")
                .hint(format!("Work out the fitness of {}.", self.form(false).name(survey.global_optima[0])))
                .mistake("wrong-direction", worst, format!("That is the worst: here {better} is better."))
        });
        sheet.explain("best_fitness", || {
            self.pinned("The best fitness", &survey.global_optima, BEST, "global_optima").say(format!(
                "No value is {better} than {}. We know only because the whole space is in view, as it \
                 never is to a search.",
                approximate(survey.best)
            ))
        });
    }

    fn ask_global_optima(&self, sheet: &mut Sheet, worst: f64) {
        const ID: &str = "global_optima";
        let (survey, fitness, better) =
            (&self.survey, &self.landscape.fitness, self.landscape.goal().better());
        if !is_listed(sheet, ID, &survey.global_optima) {
            return;
        }
        sheet.ask(ID, self.form(false), survey.global_optima.clone(), |q| {
            let lowest = (0..fitness.len()).filter(|&point| fitness[point] == worst);
            q.label("Global optima")
                .prompt("Which points are global optima?")
                .hint(format!("Here {better} is better."))
                .hint("No point at all beats a global optimum. There can be several.")
                .hint(format!("Find every point with fitness {}.", approximate(survey.best)))
                .each(can_be_listed(survey.local_optima.iter().copied()), |q, points| {
                    let feedback = "Those are the local optima. A global one has the best fitness of all.";
                    q.mistake("local-for-global", points, feedback)
                })
                .mistake(
                    "tie-missed",
                    survey.global_optima[..1].to_vec(),
                    "That is one of them. Others are just as good.",
                )
                .each(can_be_listed(lowest), |q, points| {
                    q.mistake(
                        "wrong-direction",
                        points,
                        format!("Those are the worst: here {better} is better."),
                    )
                })
        });
        usually_ask_if_few(sheet, ID, &survey.global_optima);
        sheet.explain(ID, || {
            self.pinned("Global optima", &survey.global_optima, BEST, ID).say(format!(
                "No point anywhere beats {}. That is a claim about the whole space, and not just the neighbours.",
                approximate(survey.best)
            ))
        });
    }

    fn ask_local_optima(&self, sheet: &mut Sheet) {
        const ID: &str = "local_optima";
        let survey = &self.survey;
        if !is_listed(sheet, ID, &survey.local_optima) {
            return;
        }
        sheet.ask(ID, self.form(false), survey.local_optima.clone(), |q| {
            let with_plateau = survey.local_optima.iter().chain(&survey.plateau).copied();
            q.label("Local optima")
                .prompt("Which points are local optima?")
                .hint(self.neighbour_rule())
                .hint("No neighbour is better, and at least one is worse. A global optimum can count.")
                .hint(format!("Look for {}.", count(survey.local_optima.len(), "such point")))
                .mistake(
                    "global-left-out",
                    self.traps().collect(),
                    "A global optimum beats its neighbours too, so it counts.",
                )
                .each(can_be_listed(survey.global_optima.iter().copied()), |q, points| {
                    let feedback =
                        "Those are the global optima. A local one need only hold its own among its neighbours.";
                    q.mistake("global-for-local", points, feedback)
                })
                .each(can_be_listed(with_plateau), |q, points| {
                    let feedback = "That counts points whose neighbours are all equal. Those are a plateau.";
                    q.mistake("plateau-counted", points, feedback)
                })
        });
        usually_ask_if_few(sheet, ID, &survey.local_optima);
        sheet.explain(ID, || {
            self.pinned("Local optima", &survey.local_optima, ("▲", "peak"), ID).say(
                match survey.local_optima[..] {
                    [] => "There is none: no point has a worse neighbour.",
                    _ => "At each of these no neighbour is better and one is worse, so a hill climber stops.",
                },
            )
        });
    }

    fn ask_plateau(&self, sheet: &mut Sheet) {
        const ID: &str = "plateau_points";
        let (plateau, fitness) = (&self.survey.plateau, &self.landscape.fitness);
        sheet.ask(ID, Number::Count, whole(plateau.len()), |q| {
            let has_an_equal = |&point: &usize| {
                self.landscape.neighbours(point).iter().any(|&other| fitness[other] == fitness[point])
            };
            let size = fitness.len();
            q.label("Plateau points")
                .prompt("How many points lie on a plateau?")
                .hint("The rim of a flat stretch does not count.")
                .hint("Count the points whose neighbours all have the same fitness as they do.")
                .hint(format!(
                    "Of the {size} points, {} have a neighbour that differs.",
                    size - plateau.len()
                ))
                .each((size <= MOST_COUNTED).then(|| (0..size).filter(has_an_equal).count()), |q, some| {
                    q.mistake(
                        "rim-counted",
                        whole(some),
                        "That counts points with any equal neighbour. All their neighbours must be equal.",
                    )
                })
        });
        if !plateau.is_empty() {
            sheet.usually_ask(ID);
        }
        sheet.explain(ID, || {
            self.pinned("Plateaus", plateau, ("≈", "flat"), ID).say(match plateau[..] {
                [] => "Every point has a neighbour that differs, so there is no plateau.",
                _ => "From these points every move looks the same, so fitness gives no direction.",
            })
        });
    }
}
