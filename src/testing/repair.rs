//! Repair as a search: a genotype picks one text for each editable place of a program.

use super::suite::{self, DEFAULT_MAX_STEPS, Ending, Runner, Test, TestResult, Trouble};
use crate::python::{Module, Program, Token, TokenClass, tokens};
use crate::search::Genome;
use crate::search::problem::{Problem, Space};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

/// A search gives a patch this many times the steps of the original, and no fewer than `LEAST_STEPS`.
const PATIENCE: u64 = 20;
const LEAST_STEPS: u64 = 5_000;
/// Parsing and compiling a byte cost about as much as this many steps.
const STEPS_PER_BYTE: u64 = 8;
pub const MOST_GENOTYPES: usize = 20_000;
/// Genotypes times the bytes of the code, as each is parsed by itself.
const MOST_BYTES_PARSED: usize = 30_000_000;
/// The genotypes that fail no test but are slow share the steps of this many whole calls.
const SHARED_CALLS: u64 = 5;
const LEAST_SHARE: u64 = 1_000_000;
/// The shares shrink, as far as the second number, until they cost no more than the first with their tolls.
const SHARED_COST: (u64, u64) = (100_000_000, 100_000);

#[derive(Debug, Clone)]
pub struct Gene {
    pub line: usize,
    /// The bytes of the code that the gene replaces.
    pub span: Range<usize>,
    pub choices: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Genes {
    pub code: String,
    pub genes: Vec<Gene>,
}

/// What trying every genotype shows. Each list is in order.
#[derive(Default)]
pub struct Census {
    /// The genotypes that pass every test.
    pub plausible: Vec<Genome>,
    /// Those of them that fail a held-out one.
    pub overfitting: Vec<Genome>,
    /// The steps that slow genotypes were given, where some failed and that is less than `max_steps`.
    pub cut_off: Option<u64>,
}

/// Whether two texts would run together into one word, as `a` and `and` would.
pub fn needs_space(before: &str, after: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    before.ends_with(is_word) && after.starts_with(is_word)
}

/// The steps that a search gives a patch on one test, from how the original fares.
pub fn patience<'a>(original: impl IntoIterator<Item = &'a TestResult>, max_steps: u64) -> u64 {
    let ended = original.into_iter().filter(|result| result.ending != Ending::TimedOut);
    (ended.map(|result| result.steps).max().unwrap_or(0) * PATIENCE).max(LEAST_STEPS).min(max_steps)
}

/// Where `wanted` stands on a line as whole tokens.
pub fn matches_on_line(code: &str, line: usize, wanted: &str) -> Vec<Range<usize>> {
    let is_code = |token: &Token| token.class != TokenClass::Comment;
    let texts: Vec<&str> =
        tokens(wanted).into_iter().filter(is_code).map(|token| &wanted[token.span]).collect();
    let mut lengths = code.split_inclusive('\n').map(str::len);
    let start: usize = lengths.by_ref().take(line.saturating_sub(1)).sum();
    let bytes = start..start + lengths.next().filter(|_| line > 0).unwrap_or(0);
    if !texts.iter().all(|text| code[bytes.clone()].contains(text)) {
        return vec![];
    }
    let on_line: Vec<Token> = tokens(code)
        .into_iter()
        .filter(|token| is_code(token) && bytes.contains(&token.span.start))
        .collect();
    let runs = on_line
        .windows(texts.len().max(1))
        .filter(|run| run.iter().map(|token| &code[token.span.clone()]).eq(texts.iter().copied()));
    runs.map(|run| run[0].span.start..run[run.len() - 1].span.end).collect()
}

impl Genes {
    pub fn space(&self) -> Space {
        Space::Choices(self.genes.iter().map(|gene| gene.choices.len()).collect())
    }

    /// The genotype of the unchanged program, if it is among the choices.
    pub fn original(&self) -> Option<Genome> {
        let unchanged =
            |gene: &Gene| gene.choices.iter().position(|choice| *choice == self.code[gene.span.clone()]);
        self.genes.iter().map(|gene| unchanged(gene).map(|choice| choice as u32)).collect()
    }

    /// The patched program, and where in it each gene's text stands.
    pub fn express(&self, genotype: &[u32]) -> (String, Vec<Range<usize>>) {
        let mut in_source_order: Vec<usize> = (0..self.genes.len()).collect();
        in_source_order.sort_by_key(|&gene| self.genes[gene].span.start);
        let (mut patched, mut spans, mut copied) = (String::new(), vec![0..0; self.genes.len()], 0);
        for index in in_source_order {
            let Gene { span, choices, .. } = &self.genes[index];
            let choice = &choices[genotype[index] as usize];
            patched += &self.code[copied..span.start];
            if needs_space(&patched, choice) {
                patched.push(' ');
            }
            spans[index] = patched.len()..patched.len() + choice.len();
            patched += choice;
            if needs_space(choice, &self.code[span.end..]) {
                patched.push(' ');
            }
            copied = span.end;
        }
        (patched + &self.code[copied..], spans)
    }

    /// Every genotype, the last gene changing fastest.
    pub fn all(&self) -> impl Iterator<Item = Genome> {
        std::iter::successors(Some(vec![0; self.genes.len()]), |genotype: &Genome| {
            let at =
                (0..genotype.len()).rfind(|&at| genotype[at] as usize + 1 < self.genes[at].choices.len())?;
            Some(
                genotype[..at]
                    .iter()
                    .copied()
                    .chain([genotype[at] + 1])
                    .chain(vec![0; genotype.len() - at - 1])
                    .collect(),
            )
        })
    }
}

/// A patched program, unless it is not valid Python. Such a patch fails every test.
pub fn compile(code: &str, runner: &Runner) -> Result<Option<Module>, Trouble> {
    runner.charge(code.len() as u64 * STEPS_PER_BYTE);
    match suite::parse(code) {
        Ok(module) => Ok(Some(module)),
        Err(refusal) if refusal.is_invalid => Ok(None),
        Err(refusal) => Err(Trouble::Code(refusal)),
    }
}

pub fn try_out(code: &str, tests: &[Test], runner: &Runner) -> Result<Vec<TestResult>, Trouble> {
    let invalid = TestResult {
        returns: "raises SyntaxError".into(),
        message: String::new(),
        printed: String::new(),
        steps: 0,
        cost: 0,
        ending: Ending::Raised,
        passes: false,
    };
    compile(code, runner)?
        .map_or_else(|| Ok(vec![invalid; tests.len()]), |module| runner.run_all(&module, tests))
}

pub fn is_plausible(code: &str, tests: &[Test], runner: &Runner) -> Result<bool, Trouble> {
    compile(code, runner)?.map_or(Ok(false), |module| runner.passes_all(&module, tests))
}

enum Screened {
    Passes,
    Fails,
    /// It fails no test but has not ended on some, where each step costs about this much.
    Slow(u64),
}

fn screen(code: &str, tests: &[Test], steps: u64, runner: &Runner) -> Result<Screened, Trouble> {
    let Some(module) = compile(code, runner)? else { return Ok(Screened::Fails) };
    let (program, mut weight) = (Program::new(&module), None);
    for test in tests {
        match runner.run(&module, &program, test, steps, None)? {
            result if result.ending == Ending::TimedOut && steps < runner.max_steps => {
                weight = weight.max(Some((result.cost + steps / 2) / steps));
            }
            result if !result.passes => return Ok(Screened::Fails),
            _ => {}
        }
    }
    Ok(weight.map_or(Screened::Passes, Screened::Slow))
}

impl Census {
    pub fn is_plausible(&self, genotype: &Genome) -> bool {
        self.plausible.binary_search(genotype).is_ok()
    }

    pub fn overfits(&self, genotype: &Genome) -> bool {
        self.overfitting.binary_search(genotype).is_ok()
    }
}

/// Fitness is the share of tests passed. Each genotype is run once.
pub struct RepairProblem {
    pub genes: Genes,
    pub tests: Vec<Test>,
    /// Its `max_steps` is the [`patience`] of the search.
    pub runner: Runner,
    space: Space,
    results: Mutex<HashMap<Genome, Arc<[TestResult]>>>,
}

impl RepairProblem {
    pub fn new(genes: Genes, tests: Vec<Test>, runner: Runner) -> Self {
        Self { space: genes.space(), genes, tests, runner, results: Mutex::default() }
    }

    pub fn results(&self, genotype: &[u32]) -> Result<Arc<[TestResult]>, Trouble> {
        let mut results = self.results.lock().unwrap_or_else(PoisonError::into_inner);
        if !results.contains_key(genotype) {
            let found = try_out(&self.genes.express(genotype).0, &self.tests, &self.runner)?;
            results.insert(genotype.into(), found.into());
        }
        Ok(results[genotype].clone())
    }

    /// Tries every genotype, unless there are too many for code of this length.
    pub fn census(&self, held_out: &[Test], runner: &Runner) -> Result<Option<Census>, Trouble> {
        let most = MOST_GENOTYPES.min(MOST_BYTES_PARSED / self.genes.code.len());
        let size =
            self.genes.genes.iter().try_fold(1_usize, |size, gene| size.checked_mul(gene.choices.len()));
        let Some(size) = size.filter(|&size| size <= most) else { return Ok(None) };
        let source = |genotype: &Genome| self.genes.express(genotype).0;
        let (mut census, mut slow, mut weights) = (Census::default(), vec![], 0);
        for (done, genotype) in self.genes.all().enumerate() {
            runner.progress.report(done, size).map_err(|_| Trouble::Cancelled)?;
            match screen(&source(&genotype), &self.tests, self.runner.max_steps, runner)? {
                Screened::Passes => census.plausible.push(genotype),
                Screened::Fails => {}
                Screened::Slow(weight) => {
                    slow.push(genotype);
                    weights += weight;
                }
            }
        }
        let share = SHARED_CALLS * runner.max_steps.max(DEFAULT_MAX_STEPS) / slow.len().max(1) as u64;
        let affordable = (SHARED_COST.0 / weights.max(1)).max(SHARED_COST.1);
        let steps = share.max(LEAST_SHARE).min(affordable).max(self.runner.max_steps).min(runner.max_steps);
        let patient = Runner::new(steps, &runner.progress);
        for genotype in slow {
            if is_plausible(&source(&genotype), &self.tests, &patient)? {
                census.plausible.push(genotype);
            } else if steps < runner.max_steps {
                census.cut_off = Some(steps);
            }
        }
        census.plausible.sort();
        for genotype in census.plausible.iter().filter(|_| !held_out.is_empty()) {
            if !is_plausible(&source(genotype), held_out, runner)? {
                census.overfitting.push(genotype.clone());
            }
        }
        Ok(Some(census))
    }
}

impl Problem for RepairProblem {
    fn space(&self) -> &Space {
        &self.space
    }

    fn fitness(&self, genotype: &[u32]) -> Result<f64, String> {
        let results = self.results(genotype).map_err(|trouble| match trouble {
            Trouble::Code(refusal) => refusal.cause,
            Trouble::Test { cause, .. } => cause,
            Trouble::OverBudget | Trouble::Cancelled => {
                "its patches take too many steps; a lower `max_steps` would help".into()
            }
        })?;
        Ok(results.iter().filter(|result| result.passes).count() as f64 / results.len() as f64)
    }
}
