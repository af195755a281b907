//! Random problems. The seed picks the operator, and the difficulty the sizes.

use super::{choices, sides};
use crate::base::dice::Dice;
use crate::base::words::join;
use crate::search::Genome;
use crate::search::problem::Space;
use crate::search::tree::{self, Primitives};
use crate::search::variation::{Fill, Operator, Variation};
use crate::topics::shared::operators::{genome, trees};
use crate::topics::variant::Difficulty;

const LABELS: [(&str, usize); 10] =
    [("+", 2), ("-", 2), ("*", 2), ("sin", 1), ("cos", 1), ("x", 0), ("y", 0), ("a", 0), ("b", 0), ("2", 0)];

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    use Operator as O;
    let operators: &[Operator] = difficulty.pick(
        &[
            O::OnePoint,
            O::TwoPoint,
            O::Uniform,
            O::BitFlip,
            O::Reset,
            O::Swap,
            O::Inversion,
            O::Creep,
            O::NodeReplacement,
        ],
        &[
            O::Order,
            O::Order,
            O::Pmx,
            O::Cycle,
            O::Uniform,
            O::Arithmetic,
            O::Insert,
            O::Subtree,
            O::SubtreeMutation,
        ],
        &[O::Order, O::Pmx, O::Cycle, O::Arithmetic, O::Subtree, O::TreeOnePoint, O::TreeUniform],
    );
    let operator = operators[style % operators.len()];
    let keys = match operator {
        _ if operator.needs_numbers() => numbers(operator, dice, difficulty),
        _ => symbols(operator, dice, difficulty),
    };
    format!(
        "operator = \"{operator}\"\n\n# Two parents for a crossover, one for a mutation. A random choice \
         that is left out comes from `seed`.\n{keys}"
    )
}

fn numbers(operator: Operator, dice: &mut Dice, difficulty: Difficulty) -> String {
    let (length, lowest) = (difficulty.pick(5, 3, 4), difficulty.pick(0, 0, -8));
    let parent = |_| format!("[{}]", join((0..length).map(|_| dice.within(lowest..=12)), ", "));
    let parents = join(sides(operator).map(parent), ", ");
    if operator == Operator::Arithmetic {
        let weight = dice.pick(&["0.2", "0.25", "0.3", "0.4", "0.6", "0.75", "0.8"]);
        return format!("parents = [{parents}]\nweight = {weight}  # parent 1's share in child 1\n");
    }
    let (first, up, down) = (dice.within(1..=length - 1), dice.within(1..=3), dice.within(1..=3));
    let second = dice.within(first + 1..=length);
    format!(
        "parents = [{parents}]\npositions = [{first}, {second}]  # counted from 1\nvalues = [{up}, -{down}]  # what is added at each\n"
    )
}

fn symbols(operator: Operator, dice: &mut Dice, difficulty: Difficulty) -> String {
    let length = difficulty.pick(7, 8, 9);
    let is_binary = operator == Operator::BitFlip || dice.chance(0.5);
    let space = match operator {
        _ if operator.needs_trees() => Space::Trees(Primitives::of(LABELS.iter().map(|(_, arity)| *arity))),
        _ if operator.fits(&Space::Permutation(length)) => Space::Permutation(length),
        _ => Space::Choices(vec![if is_binary && operator != Operator::Reset { 2 } else { 10 }; length]),
    };
    let name = |_, allele: u32| match space {
        Space::Trees(_) => LABELS[tree::label(allele)].0.to_string(),
        // Letters cannot be taken for positions.
        Space::Permutation(_) => char::from(b'A' + allele as u8).into(),
        _ => allele.to_string(),
    };
    let parents: [Genome; 2] = [0; 2].map(|_| match &space {
        Space::Trees(primitives) => std::iter::repeat_with(|| primitives.random(3, false, dice))
            .find(|nodes| (difficulty.pick(5, 6, 7)..=9).contains(&nodes.len()))
            .unwrap_or_default(),
        Space::Permutation(_) => genome(&dice.permutation(length)),
        _ => (0..length).map(|at| dice.below(space.alleles(at)) as u32).collect(),
    });
    let mut variation = Variation::new(operator);
    if difficulty == Difficulty::Hard && operator == Operator::Order {
        variation.fill = Fill::Wrap;
    }
    if operator == Operator::BitFlip {
        variation.positions = dice.distinct(length, 2);
        variation.positions.sort_unstable();
    }
    variation.draw(&parents[0], &parents[1], &space, dice);
    let spell = |genes: &Genome| match operator.needs_trees() {
        true => trees::write(genes, &name),
        false => join(genes.iter().map(|&gene| name(0, gene)), " "),
    };
    let line =
        |choice: &choices::Choice| format!("{} = {}  # {}\n", choice.key, choice.value, choice.meaning);
    format!(
        "parents = [{}]\n{}",
        join(sides(operator).map(|side| format!("\"{}\"", spell(&parents[side]))), ", "),
        join(choices::written(&variation, &name).iter().map(line), "")
    )
}
