//! `landscape`: the optima and plateaus of a whole search space, and where hill climbers end up on it.

mod climb;
mod draft;
mod lesson;
mod optima;
mod pictures;
mod points;

use super::form::{Field, Style};
use super::shared::subjects::function::{self, Surface};
use super::shared::subjects::{ProblemKeys, Setting};
use super::{Loaded, Problem, Reading, Topic};
use crate::base::dice::Dice;
use crate::key;
use crate::lesson::Sheet;
use crate::lesson::knob::{Control, Knob};
use crate::notation::document::schema_of;
use crate::notation::edit::{self, Edit};
use crate::notation::fault::Fault;
use crate::notation::shape::{Sequence, Word};
use crate::search::Goal;
use crate::search::landscape::{self, Landscape, MAX_POINTS, Survey};
use crate::search::local::Ascent;
use crate::search::problem::{MAX_EFFORT, Space};
use crate::topics::shared::evolution::Subject;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;

pub const TOPIC: Topic = Topic {
    kind: "landscape",
    name: "A fitness landscape",
    about: "Optima, plateaus, and where hill climbers end up",
    fields: &[
        Field::new("Function, in Python", "function", Style::Text, "max(4 - abs(x + 3), 9 - 2 * abs(x - 4))"),
        Field::new("Variables: low and high", "variables", Style::Lines("x"), "x = -6 6"),
        Field::new("Goal", "goal", Style::Choice(Goal::NAMES), "max"),
        Field::new("Start, if any", "start", Style::Text, "0"),
    ],
    keys: &[schema_of::<Keys>],
    load,
    draft: draft::draft,
};

#[derive(Deserialize, JsonSchema)]
struct Keys {
    /// A Python expression of the variables.
    function: Option<Word>,
    /// name = [low, high], in whole numbers.
    variables: Option<IndexMap<String, Sequence>>,
    goal: Option<Goal>,
    /// Where the hill climbers start.
    start: Option<Sequence>,
    /// A second function, to draw beside the first.
    versus: Option<Word>,
    /// In place of `function`: a small problem of the `search` kind.
    problem: Option<ProblemKeys>,
}

/// One fitness function, surveyed.
struct Terrain {
    setting: Arc<dyn Setting>,
    /// The same, where it is a function of numbers.
    surface: Option<Arc<Surface>>,
    landscape: Arc<Landscape>,
    survey: Survey,
    start: Option<usize>,
    /// Where steepest ascent and first ascent go. Empty without a start.
    paths: [Vec<usize>; 2],
}

struct Landscapes {
    own: Arc<Terrain>,
    versus: Option<Terrain>,
}

fn load(reading: &Reading) -> Loaded {
    let keys: Keys = reading.document.read()?;
    if let Some(problem) = &keys.problem {
        if keys.function.is_some() || keys.variables.is_some() || keys.versus.is_some() || keys.goal.is_some()
        {
            return Err(Fault::new(
                "a [problem] brings its own function and goal",
                "remove `function`, `variables`, `goal` and `versus`, or remove [problem]",
            )
            .at(key!["problem"]));
        }
        return Ok(Box::new(Landscapes {
            own: Terrain::new(problem.read(reading)?, None, "problem", &keys, reading)?.into(),
            versus: None,
        }));
    }
    let (Some(function), Some(variables)) = (&keys.function, &keys.variables) else {
        return Err(Fault::new(
            "a landscape needs `function` and `variables`, or a [problem]",
            "add function = \"x * x\" and variables = { x = [0, 10] }",
        ));
    };
    let variables = function::variables(variables)?;
    let terrain = |key: &str, expression: &Word| {
        let surface = Arc::new(Surface::read(
            key,
            &expression.text,
            variables.clone(),
            keys.goal.unwrap_or(Goal::Max),
            vec![],
        )?);
        Terrain::new(surface.clone(), Some(surface), key, &keys, reading)
    };
    Ok(Box::new(Landscapes {
        own: terrain("function", function)?.into(),
        versus: keys.versus.as_ref().map(|versus| terrain("versus", versus)).transpose()?,
    }))
}

impl Terrain {
    /// `key` is where the file gives the fitness.
    fn new(
        setting: Arc<dyn Setting>,
        surface: Option<Arc<Surface>>,
        key: &str,
        keys: &Keys,
        reading: &Reading,
    ) -> Result<Self, Fault> {
        let (problem, space_key) =
            (setting.problem(), key![if surface.is_some() { "variables" } else { key }]);
        let points = match problem.space() {
            Space::Trees(_) => None,
            Space::Ranges(ranges) if ranges.iter().any(|range| range.strides.len() > 1) => {
                return Err(Fault::new(
                    "a landscape's variables are whole numbers",
                    "write the bounds with no decimal point",
                )
                .at(space_key));
            }
            space => landscape::size(space),
        };
        let most = MAX_POINTS.min((MAX_EFFORT / problem.effort().max(1) as u64) as usize);
        let points = points.filter(|&points| points <= most).ok_or_else(|| {
            Fault::new(
                format!("this landscape has more than {most} points"),
                "make it smaller, or explore it with the `search` kind",
            )
            .at(space_key)
        })?;
        let subject: &(dyn Subject + 'static) = &*setting;
        let start = keys
            .start
            .as_ref()
            .map(|start| subject.genome(start).map_err(|fault| fault.at(key!["start"])))
            .transpose()?;
        let mut landscape = Landscape::new(&*problem, points, reading.progress)
            .map_err(|cause| Fault::new(cause, "give every point a finite fitness").at(key![key]))?;
        landscape.ignore_rounding();
        let start = start.map(|start| landscape.point(&start));
        let climb = |ascent| start.map(|start| landscape.climb(start, ascent)).unwrap_or_default();
        let (paths, survey) = ([Ascent::Steepest, Ascent::First].map(climb), landscape.survey());
        Ok(Self { setting, surface, landscape: Arc::new(landscape), survey, start, paths })
    }

    fn path(&self, ascent: Ascent) -> &[usize] {
        &self.paths[usize::from(ascent == Ascent::First)]
    }

    /// The local optima that are not global ones.
    fn traps(&self) -> impl Iterator<Item = usize> {
        let Survey { local_optima, global_optima, .. } = &self.survey;
        local_optima.iter().copied().filter(|peak| global_optima.binary_search(peak).is_err())
    }

    fn neighbour_rule(&self) -> &'static str {
        match self.setting.problem().space() {
            Space::Permutation(_) => "Here neighbours differ by swapping two genes.",
            Space::Ranges(_) => "Neighbours differ by 1 in one variable.",
            _ => "Neighbours differ in one gene.",
        }
    }
}

impl Problem for Landscapes {
    fn teach(&self, sheet: &mut Sheet) {
        lesson::teach(&self.own, self.versus.as_ref(), sheet);
        sheet.knobs(|| {
            let subject: &(dyn Subject + 'static) = &*self.own.setting;
            let start = Control::Line(
                self.own
                    .start
                    .map(|start| subject.write(&self.own.landscape.genome(start)))
                    .unwrap_or_default(),
            );
            let versus = self.own.surface.as_ref().map(|_| {
                Control::Line(
                    self.versus
                        .iter()
                        .flat_map(|versus| &versus.surface)
                        .map(|surface| surface.expression.as_str())
                        .collect(),
                )
            });
            [Knob::new("Start", key!["start"], start)]
                .into_iter()
                .chain(self.own.setting.knobs())
                .chain(versus.map(|versus| Knob::new("Versus", key!["versus"], versus)))
        });
    }

    /// Some peak is a trap, and the two climbers part ways. Beside another function, there is a way to go.
    fn is_instructive(&self) -> bool {
        let (own, [steepest, first]) =
            (&self.own, [Ascent::Steepest, Ascent::First].map(|ascent| self.own.path(ascent)));
        match &self.versus {
            Some(versus) => versus.path(Ascent::Steepest).len() > 2,
            None => {
                own.survey.local_optima.len() <= 6
                    && own.traps().next().is_some()
                    && steepest.len() > 2
                    && steepest != first
            }
        }
    }

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        let start = self.own.landscape.genome(dice.below(self.own.landscape.fitness.len()));
        let genes =
            start.iter().enumerate().map(|(at, &allele)| edit::number(&self.own.setting.gene(at, allele)));
        [vec![Edit::set(key!["start"], edit::list(genes))], self.own.setting.vary(dice, wording)].concat()
    }
}
