//! Making up a buggy program: a right one is written, its tests are taken, and a token is spoiled.

use super::Repair;
use crate::base::dice::Dice;
use crate::base::words::join;
use crate::key;
use crate::notation::edit::{self, Edit};
use crate::python::{Module, TokenClass, tokens};
use crate::testing::repair::{Gene, Genes};
use crate::testing::suite::{self, Ending, Runner, Test};
use crate::topics::shared::code::inputs::{agreed_test, perturb};
use crate::topics::shared::code::programs::Program;
use crate::topics::shared::{numbered_lines, places};
use crate::topics::variant::Difficulty;

const MAX_STEPS: u64 = 2000;

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let program = Program::random(
        dice,
        difficulty.pick(
            Difficulty::Easy,
            [Difficulty::Easy, Difficulty::Exam][style / 24 % 2],
            Difficulty::Exam,
        ),
        style,
    );
    try_draft(&program, difficulty == Difficulty::Hard && style % 5 == 2, difficulty, dice)
        .unwrap_or_default()
}

fn try_draft(program: &Program, is_free: bool, difficulty: Difficulty, dice: &mut Dice) -> Option<String> {
    let mut sites = sites(&program.code, difficulty.pick(6, 4, 4));
    dice.shuffle(&mut sites);
    let mut sites = sites.get(..difficulty.pick(1, 2, 2))?.to_vec();
    sites.sort_by_key(|gene| gene.span.start);
    let genes = Genes { code: program.code.clone(), genes: sites };
    let (right, space) = (genes.original()?, genes.space());
    let (mut buggy, spoiled) = (right.clone(), dice.below(right.len()));
    *buggy.get_mut(spoiled)? = dice.other_than(right[spoiled] as usize, space.alleles(spoiled)) as u32;
    let (code, spans) = genes.express(&buggy);
    let (reference, faulty) = (suite::parse(&program.code).ok()?, suite::parse(&code).ok()?);

    let calls: indexmap::IndexSet<String> = (0..20).map(|_| program.call(dice)).collect();
    let sample: Vec<Test> = calls
        .into_iter()
        .map(|call| Some(Test { name: String::new(), written: agreed_test(call, &[&reference])?.0 }))
        .collect::<Option<_>>()?;
    let results = Runner::new(MAX_STEPS, &Default::default()).run_all(&faulty, &sample).ok()?;
    let those = |passes: bool| {
        sample
            .iter()
            .zip(&results)
            .filter(move |(_, result)| result.passes == passes && result.ending == Ending::Returned)
            .map(|(test, _)| test.written.to_string())
    };
    let failures = 1 + dice.below(2);
    let mut tests: Vec<String> = those(false).take(failures).chain(those(true)).take(4).collect();
    dice.shuffle(&mut tests);
    let held_out: Vec<String> = those(true)
        .rev()
        .chain(those(false))
        .filter(|test| !tests.contains(test))
        .take(difficulty.pick(0, 0, 3))
        .collect();

    let gene = |(gene, span): (&Gene, &std::ops::Range<usize>)| {
        format!("  {},\n", places::edit_table(&code, gene.line, span, edit::list(&gene.choices)))
    };
    let mut candidates = [buggy.clone(), if dice.chance(0.5) { right } else { space.random(dice) }];
    dice.shuffle(&mut candidates);
    let candidate = |(number, genotype): (usize, &Vec<u32>)| {
        format!(
            "C{number} = {}",
            edit::list(
                genes.genes.iter().zip(genotype).map(|(gene, &choice)| &gene.choices[choice as usize])
            )
        )
    };
    let held_out = if held_out.is_empty() {
        String::new()
    } else {
        format!("\n# Tests that the search never sees.\n[held_out]\n{}", numbered_lines("H", held_out))
    };
    let genotypes = if is_free {
        "# With no `genes`, the search makes its own edits.".into()
    } else {
        format!(
            "# A gene is a place in the code, and the texts that may stand there.\n\
             genes = [\n{}]\ncandidates = {{ {} }}",
            join(genes.genes.iter().zip(&spans).map(gene), ""),
            join((1..).zip(&candidates).map(candidate), ", ")
        )
    };
    Some(format!(
        "max_steps = {MAX_STEPS}\n\ncode = '''\n{code}'''\n\n{genotypes}\n\n\
         # A call, and after -> what it should return.\n[tests]\n{}{held_out}",
        numbered_lines("T", tests)
    ))
}

/// Every token that has near relations, as a gene of at most `most` choices.
fn sites(code: &str, most: usize) -> Vec<Gene> {
    const FAMILIES: [&[&str]; 4] =
        [&["<", "<=", ">", ">=", "==", "!="], &["+", "-", "*"], &["+=", "-=", "*=", "="], &["and", "or"]];
    let site = |token: crate::python::Token| {
        let text = &code[token.span.clone()];
        let is_sign = text == "-" && code[..token.span.start].ends_with("return ");
        let choices: Vec<String> = match text.parse::<i64>() {
            Ok(number) if token.class == TokenClass::Number && number > 1 => {
                (number - 1 - number % 2..).take(4).map(|near| near.to_string()).collect()
            }
            _ if text == "=" || is_sign => return None,
            _ => FAMILIES
                .iter()
                .find(|family| family.contains(&text))?
                .iter()
                .take(most)
                .map(ToString::to_string)
                .collect(),
        };
        Some(Gene { line: code[..token.span.start].matches('\n').count() + 1, span: token.span, choices })
    };
    // A number as a choice could be taken for a choice's number, so small ones are left alone.
    tokens(code)
        .into_iter()
        .filter_map(site)
        .filter(|gene| gene.choices[0].parse::<usize>().ok().is_none_or(|lowest| lowest > 4))
        .collect()
}

/// Other inputs, with the values on which every sound patch agrees.
pub fn vary(repair: &Repair, dice: &mut Dice) -> Vec<Edit> {
    let references: Vec<Module> =
        repair.references().iter().filter_map(|source| suite::parse(source).ok()).collect();
    let references: Vec<&Module> = references.iter().collect();
    let vary = |test: &Test| {
        Some(Edit::set(
            key!["tests", test.name],
            agreed_test(perturb(&test.written.call, &repair.code.text, dice), &references)?.0.to_string(),
        ))
    };
    repair.code.tests.iter().filter_map(vary).collect()
}
