//! Reading the genes and the candidates, and running the search.

use super::patches::Patches;
use super::{Candidate, Repair, Search, edits};
use crate::base::words;
use crate::key;
use crate::notation::call::split_outside_brackets;
use crate::notation::edit;
use crate::notation::fault::Fault;
use crate::notation::shape::{Sequence, Shape, Word};
use crate::python::{Listing, Refusal};
use crate::search::Genome;
use crate::testing::repair::{Gene, Genes, RepairProblem, patience, try_out};
use crate::testing::suite::{self, Runner, Test, Trouble};
use crate::topics::shared::code::{Code, edits::locate, troubled};
use crate::topics::shared::evolution::{AlgorithmKeys, Defaults, Plan, Subject};
use crate::topics::shared::places::{Placed, as_python};
use crate::topics::shared::{are_distinct, distinct_names};
use crate::topics::{Loaded, Reading};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;

#[derive(Deserialize, JsonSchema)]
pub struct Keys {
    /// The places that a patch may change, each with its choices. Without them the search makes its own edits.
    #[serde(default)]
    genes: Vec<GeneKeys>,
    /// A choice, or its number from 1, for each gene; or a whole program.
    #[serde(default)]
    candidates: IndexMap<String, Sequence>,
    /// Tests that the search never sees.
    #[serde(default)]
    held_out: IndexMap<String, String>,
    /// The GA that searches the genotypes.
    algorithm: Option<AlgorithmKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GeneKeys {
    /// Counted from 1 in `code`.
    line: usize,
    /// Whole tokens on that line.
    replace: Word,
    /// Which match is meant, from 1, where there are several.
    occurrence: Option<usize>,
    with: Sequence,
}

pub fn load(reading: &Reading) -> Loaded {
    let (keys, code): (Keys, _) = (reading.document.read()?, Code::read(reading)?);
    let genes = genes(&keys.genes, &code.text).map_err(|fault| fault.at(key!["genes"]))?;
    let held_out = code.read_tests(&keys.held_out).map_err(|fault| fault.at(key!["held_out"]))?;
    let runner = code.runner(reading);
    let original = runner.run_all(&code.module, &code.tests).map_err(|trouble| troubled(trouble, "tests"))?;
    runner.run_all(&code.module, &held_out).map_err(|trouble| troubled(trouble, "held_out"))?;
    let searcher = Runner::new(patience(&original, code.max_steps), reading.progress);
    let patches = Arc::new(Patches(Arc::new(RepairProblem::new(genes, code.tests.clone(), searcher))));
    distinct_names(keys.candidates.keys()).map_err(|fault| fault.at(key!["candidates"]))?;
    let candidates = keys
        .candidates
        .iter()
        .map(|(name, written)| candidate(name, written, &keys.genes, &patches, &runner));
    let candidates = candidates.collect::<Result<_, _>>()?;
    let algorithm = keys.algorithm.as_ref();
    let search = if keys.genes.is_empty() {
        Search::Edits(edits::Search::run(reading, &code, &held_out, &algorithm.cloned().unwrap_or_default())?)
    } else {
        search_genes(reading, &code, &patches, &held_out, algorithm)?
    };
    reading.progress.check()?;
    Ok(Box::new(Repair { code, patches, candidates, held_out, original, search }))
}

fn search_genes(
    reading: &Reading,
    code: &Code,
    patches: &Arc<Patches>,
    held_out: &[Test],
    algorithm: Option<&AlgorithmKeys>,
) -> Result<Search, Fault> {
    let census = match patches.0.census(held_out, &code.runner(reading)) {
        Err(Trouble::OverBudget) => None,
        Err(Trouble::Code(refusal)) => {
            let cause = format!("with some choice of the genes, on line {}, {}", refusal.line, refusal.cause);
            return Err(Fault::new(cause, "take that choice out").at(key!["genes"]));
        }
        result => result.map_err(|trouble| troubled(trouble, "tests"))?,
    };
    // As in GenProg, the search starts from copies of the buggy program.
    let initial = patches.0.genes.original().map_or(vec![], |genotype| vec![genotype; 1000]);
    let defaults = Defaults {
        population: Some(4 + 2 * patches.genes().len().min(8)),
        generations: Some(30),
        target: Some(1.0),
        initial,
    };
    let plan =
        Plan::read(&algorithm.cloned().unwrap_or_default(), key!["algorithm"], None, &**patches, &defaults)?;
    let evolution = match plan.film(patches.clone(), reading) {
        Err(fault) if algorithm.is_some() => return Err(fault),
        result => result.map(|film| film.screening()).map_err(|fault| fault.cause),
    };
    Ok(Search::Genes { census, evolution })
}

fn genes(written: &[GeneKeys], code: &str) -> Result<Genes, Fault> {
    let mut genes: Vec<Gene> = vec![];
    for (index, GeneKeys { line, replace, occurrence, with }) in written.iter().enumerate() {
        let refuse = |cause: String, remedy: String| Err(Fault::new(cause, remedy).at(key![index]));
        let text = &as_python(&replace.text);
        let span = locate(code, *line, text, *occurrence).map_err(|fault| fault.at(key![index]))?;
        let choices = match with {
            Shape::Word(word) => split_choices(&word.text),
            _ => with.items().iter().map(|choice| as_python(choice)).collect(),
        };
        if choices.is_empty() || !are_distinct(&choices) || choices.iter().any(|choice| choice.contains('\n'))
        {
            return refuse(
                "a gene's choices are missing, repeated or longer than a line".into(),
                "list each once in `with`".into(),
            );
        }
        if genes.iter().any(|other| other.span.start < span.end && span.start < other.span.end) {
            return refuse(
                format!("two genes change the same `{text}` on line {line}"),
                "merge them into one gene".into(),
            );
        }
        genes.push(Gene { line: *line, span, choices });
    }
    Ok(Genes { code: code.into(), genes })
}

fn candidate(
    name: &str,
    written: &Sequence,
    genes: &[GeneKeys],
    patches: &Arc<Patches>,
    runner: &Runner,
) -> Result<Candidate, Fault> {
    let here = |fault: Fault| fault.at(key!["candidates", name]);
    let (genotype, source) = match written {
        Shape::Word(word) if word.text.contains("def ") => {
            let refused = |Refusal { line, cause, remedy, .. }| {
                here(Fault::new(format!("on line {line} of {name}, {cause}"), remedy).on_line(line))
            };
            let source = Listing::new(&word.text).map_err(refused)?.text().to_string();
            suite::parse(&source).map_err(refused)?;
            (None, source)
        }
        _ if genes.is_empty() => {
            return Err(here(Fault::new(
                format!("{name} is not a program, and there are no genes to choose for"),
                "give the whole program, or add `genes`",
            )));
        }
        _ => {
            let genotype = numbered(written, genes, patches)
                .map_or_else(|| (patches.clone() as Arc<dyn Subject>).genome(written), Ok)
                .map_err(here)?;
            (Some(genotype.clone()), patches.0.genes.express(&genotype).0)
        }
    };
    let results = try_out(&source, &patches.0.tests, runner).map_err(|trouble| {
        let fault = troubled(trouble, "tests");
        here(Fault::new(format!("with {name}, {}", fault.cause), fault.remedy))
    })?;
    Ok(Candidate { name: name.into(), genotype, source, results })
}

/// A bare `2` is the second choice even beside a choice `"2"`, unless the choices are bare numbers too.
fn numbered(written: &Sequence, genes: &[GeneKeys], patches: &Patches) -> Option<Genome> {
    let words = match written {
        Shape::List(words) => &words[..],
        Shape::Word(word) => std::slice::from_ref(word),
        Shape::Table(_) => &[],
    };
    let choice = |(at, (word, keys)): (usize, (&Word, &GeneKeys))| {
        let has_bare_choices =
            matches!(&keys.with, Shape::List(choices) if choices.iter().any(|choice| !choice.is_quoted));
        let number = word.text.parse::<usize>().ok().filter(|number| {
            !word.is_quoted && !has_bare_choices && (1..=patches.genes()[at].choices.len()).contains(number)
        });
        number.map(|number| number as u32 - 1).or_else(|| patches.find(at, &word.text))
    };
    (words.len() == genes.len()).then(|| words.iter().zip(genes).enumerate().map(choice).collect())?
}

/// Choices in one text stand between commas, or else between spaces unless it is Python as it stands.
fn split_choices(text: &str) -> Vec<String> {
    let text = as_python(text);
    let separators: &[&str] = if text.contains(',') || suite::parse(&text).is_ok() { &[","] } else { &[" "] };
    let choices = split_outside_brackets(&text, separators).into_iter().map(str::trim);
    choices.filter(|choice| !choice.is_empty()).map(Into::into).collect()
}

/// Genes as a form takes them, one a line: `line 2: < -> <, <=`, or `2.2: + -> -, *` for a second match.
pub fn read_genes(text: &str) -> Result<toml_edit::Value, Fault> {
    let gene = |written: &str| {
        let placed = Placed::read(written)?;
        let (replace, choices) = placed.sides()?;
        let number = |number: usize| toml_edit::Value::from(number as i64);
        let mut table =
            toml_edit::InlineTable::from_iter([("line", number(placed.line)), ("replace", replace.into())]);
        table.extend(placed.occurrence.map(|occurrence| ("occurrence", number(occurrence))));
        table.insert("with", edit::list(split_choices(choices)));
        Some(table)
    };
    let refuse = |line: &str| {
        Fault::new(
            format!("`{}` is not a gene", words::shorten(line.trim(), 40)),
            "write it as `line 2: < -> <, <=, >`",
        )
    };
    text.lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| gene(line).ok_or_else(|| refuse(line)))
        .collect::<Result<Vec<_>, _>>()
        .map(edit::list)
}
