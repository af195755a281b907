//! Reading the mutants, running them, and going after the survivors.

use super::Mutation;
use super::arguments::Arguments;
use crate::base::words::{self, count, suggest};
use crate::key;
use crate::lesson::forms::Members;
use crate::notation::call::split_outside_brackets;
use crate::notation::fault::Fault;
use crate::notation::shape::{Never, Sequence, Shape, Word};
use crate::python::Listing;
use crate::testing::mutation::inputs::Inputs;
use crate::testing::mutation::killing::Hunt;
use crate::testing::mutation::{self, Detail, Effect, Fate, Mutant, Operator};
use crate::testing::symbolic::USUAL_UNROLL;
use crate::topics::shared::code::variables::VariableKeys;
use crate::topics::shared::code::{Code, edits, refused};
use crate::topics::shared::kills::Kills;
use crate::topics::shared::{MOST_SHOWN, distinct_names};
use crate::topics::{Loaded, Reading};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

pub const MOST_UNROLLED: usize = 64;
/// The file's own mutants times the bytes of the code, as each is found and parsed by itself.
const MOST_BYTES_READ: usize = 20_000_000;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// Each an edit, `{ line = 2, replace = "<", with = "<=" }`, or in short "line 2: < -> <=".
    #[serde(default)]
    mutants: IndexMap<String, Shape<Never, EditKeys>>,
    /// Some of AOR, ROR, LCR, UOI, CRP and SDL. Without `mutants`, the default is all of them.
    operators: Option<Sequence>,
    /// The mutants that no input can kill, which the score leaves out.
    equivalent: Option<Sequence>,
    /// How many turns of a loop the solver follows. The default is 8.
    unroll: Option<usize>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct EditKeys {
    /// Counted from 1 in `code`.
    line: usize,
    /// Whole tokens on that line.
    replace: Word,
    /// Which match is meant, from 1, where there are several.
    occurrence: Option<usize>,
    with: Word,
}

pub fn load(reading: &Reading) -> Loaded {
    let (keys, code): (Keys, _) = (reading.document.read()?, Code::read(reading)?);
    let operators = match &keys.operators {
        Some(written) => operators(written).map_err(|fault| fault.at(key!["operators"]))?,
        None if keys.mutants.is_empty() => Operator::ALL.to_vec(),
        None => vec![],
    };
    let unroll = keys.unroll.unwrap_or(USUAL_UNROLL);
    if unroll > MOST_UNROLLED {
        let remedy = format!("give a number from 0 to {MOST_UNROLLED}");
        return Err(Fault::new(format!("`unroll` is {unroll}"), remedy).at(key!["unroll"]));
    }
    let (mut mutants, edits) =
        own_mutants(&keys, &code, reading).map_err(|fault| fault.at(key!["mutants"]))?;
    let taken = distinct_names(keys.mutants.keys()).map_err(|fault| fault.at(key!["mutants"]))?;
    let names = (1..).map(|number| format!("M{number}")).filter(|name| taken.find(name).is_none());
    let made = mutation::mutants(&Listing::new(&code.text).map_err(refused)?, &operators);
    mutants.extend(made.into_iter().zip(names).map(|(mutant, name)| Mutant { name, ..mutant }));
    let inputs = inputs(&reading.document.read()?, &code)?;
    let mut kills = Kills::run(&code, mutants, Detail::States, reading)?;
    for (name, trial) in keys.mutants.keys().zip(&kills.trials) {
        if let Some(refusal) = trial.refusal.as_ref().filter(|refusal| refusal.is_invalid) {
            let cause = format!("in {name}, on line {}, {}", refusal.line, refusal.cause);
            return Err(Fault::new(cause, "change `replace` or `with`").at(key!["mutants", name]));
        }
    }
    if let Some(written) = &keys.equivalent {
        kills.equivalent = equivalent(written, &kills).map_err(|fault| fault.at(key!["equivalent"]))?;
    }
    let mut verdicts = vec![];
    if let Some(inputs) = &inputs {
        let survivors: Vec<usize> = kills.with_fate(Fate::Survived).into_iter().take(MOST_SHOWN).collect();
        let hunt = Hunt {
            original: &kills.original,
            inputs,
            unroll,
            seed: reading.seed,
            progress: reading.progress,
        };
        let found =
            hunt.killing_inputs(&survivors.iter().map(|&it| &kills.mutants[it]).collect::<Vec<_>>())?;
        verdicts.extend(survivors.into_iter().zip(found));
    }
    reading.progress.check()?;
    let arguments = inputs.map(|inputs| Arguments::new(inputs, &code.module));
    Ok(Box::new(Mutation { code, kills, edits, operators, arguments, verdicts, unroll }))
}

fn operators(written: &Sequence) -> Result<Vec<Operator>, Fault> {
    let names = Operator::ALL.map(Operator::name);
    let items = written.items();
    if let Some(unknown) = items.iter().find(|item| !names.contains(&&*item.to_uppercase())) {
        return Err(Fault::new(format!("there is no operator `{unknown}`"), suggest(unknown, names)));
    }
    let is_named = |operator: &Operator| items.iter().any(|item| item.eq_ignore_ascii_case(operator.name()));
    Ok(Operator::ALL.into_iter().filter(is_named).collect())
}

type Own = (Vec<Mutant>, Vec<(String, String)>);

fn own_mutants(keys: &Keys, code: &Code, reading: &Reading) -> Result<Own, Fault> {
    if keys.mutants.len() * code.text.len() > MOST_BYTES_READ {
        let cause = format!("{} are too many for code of this length", count(keys.mutants.len(), "mutant"));
        return Err(Fault::new(cause, "list fewer, or let `operators` make them"));
    }
    let one = |(name, written): (&String, &Shape<Never, EditKeys>)| {
        reading.progress.check()?;
        let edit = EditKeys::read(written)?;
        let span = edits::locate(&code.text, edit.line, &edit.replace.text, edit.occurrence)?;
        let text = edit.with.text.trim();
        if text.contains(['\n', '\r']) || text == &code.text[span.clone()] {
            let cause = format!("{name} changes nothing, or puts in more than one line");
            return Err(Fault::new(cause, "give `with` some other text, on one line"));
        }
        Ok((Mutant::new(name, &code.text, span, text), (name.clone(), edit.to_string())))
    };
    keys.mutants.iter().map(|entry| one(entry).map_err(|fault| fault.at(key![entry.0]))).collect()
}

fn equivalent(written: &Sequence, kills: &Kills) -> Result<Vec<usize>, Fault> {
    let unknown = |word| Fault::new(format!("there is no mutant `{word}`"), kills.names.remedy());
    let named = Members::sorted(written.among(&kills.names).map_err(unknown)?);
    for &mutant in &named {
        if let Some(&test) = kills.trials[mutant].tests_where(Effect::kills).first() {
            let cause =
                format!("{} is not equivalent, as {} kills it", kills.names[mutant], kills.tests[test]);
            return Err(Fault::new(cause, "take it out of `equivalent`"));
        }
    }
    Ok(named.into_iter().filter(|&mutant| kills.trials[mutant].fate() == Fate::Survived).collect())
}

/// Those of the last function that a test calls, or else of the last one.
fn inputs(keys: &VariableKeys, code: &Code) -> Result<Option<Inputs>, Fault> {
    let calls: Vec<&str> = code.tests.iter().map(|test| &*test.written.call).collect();
    let is_called =
        |name: &&String| calls.iter().any(|call| words::mentions(call, &format!("{name}("), false));
    let function = code.module.functions.iter().rfind(is_called).or(code.module.functions.last());
    let domain = match keys.domain(&code.module, function.map_or("", String::as_str)) {
        Err(_) if keys.variables.is_empty() => return Ok(None),
        domain => domain?,
    };
    let stated: Vec<&str> = keys.variables.keys().map(String::as_str).collect();
    Ok(Some(Inputs::new(domain, &stated, &code.text, &code.module, &calls)))
}

impl EditKeys {
    fn read(written: &Shape<Never, Self>) -> Result<Self, Fault> {
        let short = |text: &str| {
            let (place, edit) =
                text.trim().trim_start_matches(|c: char| c.is_alphabetic() || c == ' ').split_once(':')?;
            let spaced = split_outside_brackets(edit, &[" -> ", "→"]);
            let (replace, with) =
                if let [one, other] = spaced[..] { (one, other) } else { edit.rsplit_once("->")? };
            let mut numbers = place.trim().split('.').map(str::parse::<usize>);
            let word = |text: &str| Word { text: text.trim().into(), is_quoted: true };
            let (line, occurrence) = (numbers.next()?.ok()?, numbers.next().transpose().ok()?);
            Some(Self { line, occurrence, replace: word(replace), with: word(with) })
        };
        let edit = match written {
            Shape::Table(edit) => Some(edit.clone()),
            Shape::Word(word) => short(&word.text),
            Shape::List(_) => None,
        };
        let remedy = "write { line = 2, replace = \"<\", with = \"<=\" }, or in short `line 2: < -> <=`";
        edit.ok_or_else(|| Fault::new("this is not an edit", remedy))
    }
}

/// The short form, in which `line 2.2` is the second match on line 2.
impl std::fmt::Display for EditKeys {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let occurrence = self.occurrence.map(|number| format!(".{number}")).unwrap_or_default();
        write!(out, "line {}{occurrence}: {} -> {}", self.line, self.replace.text, self.with.text)
    }
}
