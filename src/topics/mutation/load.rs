//! Reading the mutants, running them, and going after the survivors.

use super::Mutation;
use super::hunts::Doors;
use crate::base::words::{count, suggest};
use crate::key;
use crate::lesson::forms::Members;
use crate::notation::fault::Fault;
use crate::notation::shape::{Never, Sequence, Shape, Word};
use crate::python::Listing;
use crate::testing::mutation::{self, Detail, Effect, Fate, Mutant, Operator};
use crate::testing::symbolic::USUAL_UNROLL;
use crate::topics::shared::code::{Code, edits, refused};
use crate::topics::shared::distinct_names;
use crate::topics::shared::kills::Kills;
use crate::topics::shared::places::{Placed, as_python};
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
    let doors = Doors::new(&code, &reading.document.read()?)?;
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
    let (survivors, arguments) = (doors.hunt(&kills, unroll, reading)?, doors.entry);
    reading.progress.check()?;
    Ok(Box::new(Mutation { code, kills, edits, operators, arguments, survivors, unroll }))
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
        let span = edits::locate(&code.text, edit.line, &as_python(&edit.replace.text), edit.occurrence)?;
        let text = as_python(&edit.with.text);
        if text.contains(['\n', '\r']) || text == code.text[span.clone()] {
            let cause = format!("{name} changes nothing, or puts in more than one line");
            return Err(Fault::new(cause, "give `with` some other text, on one line"));
        }
        Ok((Mutant::new(name, &code.text, span, &text), (name.clone(), edit.to_string())))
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

impl EditKeys {
    fn read(written: &Shape<Never, Self>) -> Result<Self, Fault> {
        let short = |text: &str| {
            let placed = Placed::read(text)?;
            let (Placed { line, occurrence, .. }, (replace, with)) = (&placed, placed.sides()?);
            let word = |text: &str| Word { text: text.into(), is_quoted: true };
            Some(Self { line: *line, occurrence: *occurrence, replace: word(replace), with: word(with) })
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
