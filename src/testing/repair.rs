//! Repair as a search: a genotype picks one text for each editable place of a program.

use super::suite::{self, Runner, Test, TestResult, Trouble};
use crate::python::{Module, Token, TokenClass, tokens};
use crate::search::Genome;
use crate::search::problem::{Problem, Space};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Mutex;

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

/// Where `wanted` stands on a line as whole tokens.
pub fn matches_on_line(code: &str, line: usize, wanted: &str) -> Vec<Range<usize>> {
    let is_code = |token: &Token| token.class != TokenClass::Comment;
    let texts: Vec<&str> =
        tokens(wanted).into_iter().filter(is_code).map(|token| &wanted[token.span]).collect();
    let mut lengths = code.split_inclusive('\n').map(str::len);
    let start: usize = lengths.by_ref().take(line.saturating_sub(1)).sum();
    let bytes = start..start + lengths.next().filter(|_| line > 0).unwrap_or(0);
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
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        for index in in_source_order {
            let Gene { span, choices, .. } = &self.genes[index];
            let choice = &choices[genotype[index] as usize];
            patched += &self.code[copied..span.start];
            // `a<b` with `and` for `<` must not become one name.
            if patched.ends_with(is_word) && choice.starts_with(is_word) {
                patched.push(' ');
            }
            spans[index] = patched.len()..patched.len() + choice.len();
            patched += choice;
            if choice.ends_with(is_word) && self.code[span.end..].starts_with(is_word) {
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
pub fn compile(code: &str) -> Result<Option<Module>, Trouble> {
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
        ending: suite::Ending::Raised,
        passes: false,
    };
    compile(code)?.map_or_else(|| Ok(vec![invalid; tests.len()]), |module| runner.run_all(&module, tests))
}

pub fn is_plausible(code: &str, tests: &[Test], runner: &Runner) -> Result<bool, Trouble> {
    compile(code)?.map_or(Ok(false), |module| runner.passes_all(&module, tests))
}

/// Fitness is the share of tests passed. Each genotype is run once.
pub struct RepairProblem {
    pub genes: Genes,
    pub tests: Vec<Test>,
    runner: Runner,
    space: Space,
    results: Mutex<HashMap<Genome, Vec<TestResult>>>,
}

impl RepairProblem {
    pub fn new(genes: Genes, tests: Vec<Test>, runner: Runner) -> Self {
        Self { space: genes.space(), genes, tests, runner, results: Mutex::default() }
    }

    pub fn results(&self, genotype: &[u32]) -> Result<Vec<TestResult>, Trouble> {
        let mut results = self.results.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if !results.contains_key(genotype) {
            results.insert(
                genotype.into(),
                try_out(&self.genes.express(genotype).0, &self.tests, &self.runner)?,
            );
        }
        Ok(results[genotype].clone())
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
