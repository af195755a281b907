//! What a file fixes of a run's beginning: its first individuals and its first matings.

use super::{AlgorithmKeys, AlgorithmType, Subject};
use crate::base::dice::Dice;
use crate::key;
use crate::notation::fault::Fault;
use crate::notation::shape::Shape;
use crate::search::Genome;
use crate::search::ga::{ScriptedMating, Settings};
use crate::search::variation::Operator;
use crate::topics::shared::operators::VariationKeys;

pub fn initial(
    keys: &AlgorithmKeys,
    kind: AlgorithmType,
    subject: &(dyn Subject + 'static),
) -> Result<Option<Vec<Genome>>, Fault> {
    let genomes = match &keys.initial {
        None => return Ok(None),
        Some(Shape::Word(word)) if word.text.trim().eq_ignore_ascii_case("greedy") => {
            subject.greedy().map(|order| vec![order]).ok_or_else(|| {
                Fault::new("this problem has no greedy solution to start from", "list individuals instead")
            })
        }
        Some(Shape::Word(word)) => subject.genome(&Shape::Word(word.clone())).map(|genome| vec![genome]),
        Some(Shape::List(members)) => {
            // `[3, 4]` may be two individuals or the genes of one, and for one solution it is the latter.
            let genes: Option<Vec<_>> = members
                .iter()
                .map(|member| if let Shape::Word(word) = member { Some(word.clone()) } else { None })
                .collect();
            let as_one = genes.map(|genes| subject.genome(&Shape::List(genes)).map(|genome| vec![genome]));
            let as_many = members
                .iter()
                .enumerate()
                .map(|(index, member)| subject.genome(member).map_err(|fault| fault.at(key![index])))
                .collect::<Result<Vec<_>, _>>();
            match (as_many, as_one) {
                (Err(_), Some(Ok(one))) => Ok(one),
                (Ok(many), _) if many.len() > 1 && !kind.has_a_population() => {
                    Err(Fault::new(format!("`{kind}` starts from one solution"), "give only one"))
                }
                (many, _) => many,
            }
        }
        Some(Shape::Table(never)) => match *never {},
    };
    genomes.map(Some).map_err(|fault| fault.at(key!["initial"]))
}

pub fn mating(
    keys: &VariationKeys,
    subject: &(dyn Subject + 'static),
    settings: &Settings,
) -> Result<ScriptedMating, Fault> {
    let [first, second] = &keys.parents[..] else {
        return Err(Fault::new("a scripted mating takes two parents", "write both genotypes in `parents`")
            .at(key!["parents"]));
    };
    let [first, second] =
        [first, second].map(|parent| subject.genome(parent).map_err(|fault| fault.at(key!["parents"])));
    let (first, second, problem) = (first?, second?, subject.problem());
    let (space, find) = (problem.space(), |at: usize, text: &str| subject.find(at, text));
    let named = |is_crossover: bool| keys.operator.filter(|operator| operator.is_crossover() == is_crossover);
    let (crossing, mutating) = (
        named(true).unwrap_or(settings.crossover.variation.operator),
        named(false).unwrap_or(settings.mutation.variation.operator),
    );
    let is_the_mutations =
        named(false).is_some_and(|operator| operator == Operator::Inversion || operator.needs_trees());
    let fill = keys.fill.or((crossing == Operator::Order).then_some(settings.crossover.variation.fill));
    let shared =
        VariationKeys { cuts: keys.cuts.clone(), nodes: keys.nodes.clone(), ..VariationKeys::default() };
    let (for_crossover, for_mutation) = if is_the_mutations {
        (VariationKeys::default(), shared)
    } else {
        (shared, VariationKeys::default())
    };
    let crossover =
        VariationKeys { mask: keys.mask.clone(), weight: keys.weight.clone(), fill, ..for_crossover };
    let mutation = VariationKeys {
        positions: keys.positions.clone(),
        genes: keys.genes.clone(),
        values: keys.values.clone(),
        ..for_mutation
    };
    let crosses = named(false).is_none() || crossover.cuts.is_some() || crossover.mask.is_some();
    let mut crossover =
        crosses.then(|| crossover.fixed(crossing, [&first, &second], space, &find)).transpose()?;
    // The mutation's `genes` are looked for in the child, so the crossover must be settled first.
    crossover.iter_mut().for_each(|crossover| crossover.draw(&first, &second, space, &mut Dice::new(1)));
    let child = crossover.as_ref().map_or(first.clone(), |crossover| crossover.child([&first, &second], 0));
    let mutates =
        named(false).is_some() || keys.positions.is_some() || keys.genes.is_some() || keys.values.is_some();
    if mutates && keys.values.is_some() && (mutating == Operator::Creep || mutating.needs_trees()) {
        return Err(Fault::new(
            format!("a script cannot fix the values of `{mutating}`"),
            "give only where it mutates",
        )
        .at(key!["values"]));
    }
    let mutation = mutates.then(|| mutation.fixed(mutating, [&child; 2], space, &find)).transpose()?;
    Ok(ScriptedMating { parents: [first, second], crossover, mutation })
}
