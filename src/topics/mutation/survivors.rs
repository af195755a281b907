//! "Kill this survivor", and what is known of the ones that no input was found for.

use super::Mutation;
use super::arguments::Arguments;
use super::hunts::Survivor;
use crate::base::ratio::{self, share};
use crate::base::words::{self, agree, count, join};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{Sheet, Slip, Step};
use crate::testing::mutation::inputs::{Input, Source};
use crate::testing::mutation::killing::{Kill, Verdict};
use crate::testing::mutation::{Effect, Fate};
use crate::topics::shared::code::brief;
use crate::topics::shared::kills::ending;

/// An exam asks for no more killing inputs than this.
const MOST_ASKED: usize = 2;

impl Mutation {
    pub(super) fn ask_killing_inputs(&self, sheet: &mut Sheet) {
        let survivors = self.kills.with_fate(Fate::Survived).len();
        if survivors > self.survivors.len() {
            sheet.omit(match &self.arguments {
                Some(_) => {
                    format!(
                        "Killing inputs are sought for only the first {} survivors.",
                        self.survivors.len()
                    )
                }
                None => "No killing inputs are sought, as the code has no top-level function.".into(),
            });
        }
        let killable = self.survivors.iter().filter_map(|survivor| match &survivor.verdict {
            Verdict::Killable(kill) => Some((survivor.mutant, &survivor.arguments, kill)),
            _ => None,
        });
        for (position, (mutant, arguments, kill)) in killable.enumerate() {
            self.ask_killing_input(sheet, arguments, mutant, kill);
            if position < MOST_ASKED {
                sheet.usually_ask(&self.kills.id("killing_input", mutant));
            }
        }
    }

    fn ask_killing_input(&self, sheet: &mut Sheet, arguments: &Arguments, mutant: usize, kill: &Kill) {
        let (kills, inputs) = (&self.kills, &arguments.inputs);
        let (id, name) = (kills.id("killing_input", mutant), &kills.names[mutant]);
        let given = sheet.ask(&id, arguments.clone(), kill.input.clone(), |q| {
            let stated = inputs.parameters.iter().filter(|it| it.source == Source::Stated).map(|it| &it.variable);
            let ranges = join(stated.map(|it| format!("{} is {}", it.name, it.describe())), "; ");
            let ranges = if ranges.is_empty() { ranges } else { format!(" Here {ranges}.") };
            let example = |wanted: Effect| {
                let call = &kills.baselines[*kills.trials[mutant].tests_where(|it| *it == wanted).first()?].call;
                let input: Input = inputs.arrange(inputs.inside(call)?).ok()?.into_iter().collect::<Option<_>>()?;
                inputs.outside(&input).is_none().then_some(input)
            };
            let try_this = match (inputs.parameters.first(), kill.input.first()) {
                (Some(first), Some(value)) if kill.input.len() > 1 => format!("Try {} = {}.", first.variable.name, brief(value)),
                _ => String::new(),
            };
            let [was, is] = kill.outcomes.each_ref().map(|outcome| ending(outcome));
            q.label(format!("An input that kills {name}"))
                .prompt(format!("Kill {name}: give arguments for {}.{ranges}", arguments.signature()))
                .discloses(["survivors".into(), kills.id("killed_by", mutant)])
                .hint(format!("So far it survives because {}.", self.why_alive(mutant)))
                .hint(format!(
                    "The input must reach line {}, make it act differently there, and carry that to the outcome.",
                    kills.mutants[mutant].line
                ))
                .hint(format!("There is an input for which the original {was}, but {name} {is}. {try_this}").trim_end())
                .accept(move |input| self.judge(arguments, mutant, input).map(drop))
                .remark(move |input| self.judge(arguments, mutant, input).map(|[was, is]| kills.contrast(mutant, &was, &is)).unwrap_or_default())
                .example("not-reached", example(Effect::NotReached))
                .example("not-infected", example(Effect::Reached))
                .example("not-propagated", example(Effect::Infected))
        });
        sheet.explain(&id, || {
            let own = (given != kill.input).then(|| self.judge(arguments, mutant, &given).ok()).flatten();
            let (input, outcomes) =
                own.as_ref().map_or((&kill.input, &kill.outcomes), |outcomes| (&given, outcomes));
            let call = brief(&inputs.call(input));
            let mut table = kills.outcomes(&self.code, mutant, |cell| cell);
            let cells = [
                ("new".into(), Role::New),
                (call.clone(), Role::New),
                (brief(&outcomes[0]), Role::Plain),
                (brief(&outcomes[1]), Role::Mutated),
            ];
            table
                .footer
                .push(Row::new(cells.map(|(text, role): (String, _)| Cell::new(text, role))).after(&id));
            let finder = match (&own, kill.by_solver) {
                (Some(_), _) => "Take",
                (None, true) => "Trying inputs found nothing, but the solver finds",
                (None, false) => "Trying inputs finds",
            };
            let claim = match kills.equivalent.contains(&mutant) {
                true => format!("So {name} is not equivalent, although the exercise says so."),
                false => "Add it to the suite, with the original's outcome as the expected one.".into(),
            };
            Step::new(format!("Killing {name}"))
                .figures([kills.diff(mutant), Figure::new("Outcomes", table)])
                .say(format!(
                    "{finder} {call}. {} {claim}",
                    kills.contrast(mutant, &outcomes[0], &outcomes[1])
                ))
        });
    }

    /// Runs a student's input, and gives both outcomes if it kills.
    fn judge(&self, arguments: &Arguments, mutant: usize, input: &Input) -> Result<[String; 2], Slip> {
        if let Some(variable) = arguments.inputs.outside(input) {
            return Err(Slip::named(
                "out-of-range",
                format!("{} must be {}.", variable.name, variable.describe()),
            ));
        }
        let (changed, call) = (&self.kills.mutants[mutant], arguments.inputs.call(input));
        let (baseline, effect) = (self.kills.original.try_call(changed, &call))
            .map_err(|refusal| Slip::plain(format!("That input cannot be judged: {}.", refusal.cause)))?;
        let (same, line) = (format!("Each version {}", ending(&baseline.returns)), changed.line);
        Err(match effect {
            _ if !baseline.has_ended && baseline.steps < self.code.max_steps => {
                Slip::plain("The original takes too long on that input. Try a smaller one.")
            }
            Effect::Killed(gives) => return Ok([baseline.returns, gives.into()]),
            Effect::NotReached => {
                Slip::named("not-reached", format!("{same}: that input never runs line {line}."))
            }
            Effect::Reached => Slip::named(
                "not-infected",
                format!("{same}: line {line} runs, but leaves the same state in both."),
            ),
            Effect::Infected => Slip::named(
                "not-propagated",
                format!("{same}: the state goes wrong on line {line}, but that never shows."),
            ),
            Effect::Unnoticed | Effect::Refused => Slip::plain(format!("{same}.")),
        })
    }

    /// The first link of the chain that every test lacks.
    fn why_alive(&self, mutant: usize) -> &'static str {
        let has = |effect: Effect| self.kills.trials[mutant].effects.contains(&effect);
        match () {
            () if has(Effect::Infected) => "its error never shows",
            () if has(Effect::Unnoticed) => "no outcome differs",
            () if has(Effect::Reached) => "no test infects it",
            () => "no test reaches it",
        }
    }

    pub(super) fn survivors_step(&self) -> Step {
        let kills = &self.kills;
        let row = |Survivor { mutant, arguments, verdict }: &Survivor| {
            let finding = match verdict {
                Verdict::Killable(kill) => Cell::new(brief(&arguments.inputs.call(&kill.input)), Role::Good),
                Verdict::Equivalent { .. } => Cell::new("none in the ranges", Role::New),
                Verdict::EquivalentWithinBound => {
                    Cell::new(format!("none in {}", count(self.unroll, "turn")), Role::New)
                }
                Verdict::Unknown => Cell::new("none found", Role::Muted),
            };
            let line = kills.mutants[*mutant].line.to_string().into();
            Row::new([
                Cell::from(&kills.names[*mutant]),
                line,
                kills.change(*mutant),
                self.why_alive(*mutant).into(),
                finding,
            ])
        };
        let table = Table::new(
            ["", "line", "change", "survives as", "killing input"],
            self.survivors.iter().map(row),
        );
        let those = |is_so: fn(&Verdict) -> bool| -> Vec<usize> {
            self.survivors.iter().filter(|it| is_so(&it.verdict)).map(|it| it.mutant).collect()
        };
        let about = |mutants: &[usize], [one, many]: [&str; 2], rest: &str| match mutants.len() {
            0 => String::new(),
            some @ 1..=4 => {
                format!("{} {} {rest}", words::and(kills.names.pick(mutants)), agree(some, one, many))
            }
            some => format!("{some} survivors {many} {rest}"),
        };
        let (killable, equivalent) = (
            those(|it| matches!(it, Verdict::Killable(_))),
            those(|it| matches!(it, Verdict::Equivalent { .. })),
        );
        let scope = self.scope();
        let proof = match those(|it| *it == Verdict::Equivalent { by_solver: true }).is_empty() {
            true => "running every such input shows",
            false => "the solver shows",
        };
        let bounded = format!(
            "the same on {}, as long as no loop or recursion goes round more than {}.",
            if equivalent.is_empty() { &scope } else { "those calls" },
            count(self.unroll, "time"),
        );
        let disproved: Vec<usize> =
            killable.iter().copied().filter(|it| kills.equivalent.contains(it)).collect();
        Step::new("What the survivors tell us")
            .figure(Figure::new("Survivors", table))
            .say(about(&killable, ["shows", "show"], "where the suite needs another test."))
            .say(about(&disproved, ["is", "are"], "not equivalent, although the exercise says so."))
            .say(
                about(
                    &equivalent,
                    ["is", "are"],
                    &format!("equivalent for {scope}, as {proof}. {}", self.rescored(&equivalent)),
                )
                .trim_end(),
            )
            .say(about(&those(|it| *it == Verdict::EquivalentWithinBound), ["behaves", "behave"], &bounded))
            .say(about(
                &those(|it| *it == Verdict::Unknown),
                ["stays", "stay"],
                "open: to find no input is no proof that there is none.",
            ))
    }

    /// The calls that the proofs of equivalence are about.
    fn scope(&self) -> String {
        let is_proved = |it: &&Survivor| !matches!(it.verdict, Verdict::Killable(_) | Verdict::Unknown);
        let mut domains: Vec<_> =
            self.survivors.iter().filter(is_proved).filter_map(|it| it.arguments.inputs.domain()).collect();
        domains.dedup();
        match &domains[..] {
            [only] => format!("calls of {} where {}", only.function, only.describe()),
            _ => {
                "calls of the function that holds each, with arguments like the tests' or within `variables`"
                    .into()
            }
        }
    }

    /// The score if these were declared equivalent too, where that is news.
    fn rescored(&self, shown: &[usize]) -> String {
        let kills = &self.kills;
        let news = shown.iter().filter(|mutant| !kills.equivalent.contains(mutant)).count();
        let killed = kills.with_fate(Fate::Killed).len();
        let counted = killed + kills.with_fate(Fate::Survived).len() - kills.equivalent.len() - news;
        match news > 0 && counted > 0 {
            true => format!(
                "That would make the score {killed} / {counted} {}.",
                ratio::equals(&share(killed, counted))
            ),
            false => String::new(),
        }
    }
}
