//! Random `selection` problems.

use super::load::{draws, first_pointer};
use crate::base::dice::Dice;
use crate::base::ratio::{Ratio, exact};
use crate::base::words::join;
use crate::search::selection::Method;
use crate::topics::shared::{are_distinct, numbers_like};
use crate::topics::variant::Difficulty;

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    use Method::{LinearRanking, Roulette, Sus, Tournament};
    let methods = difficulty.pick(
        &[Roulette, Tournament][..],
        &[Roulette, Sus, LinearRanking, Tournament],
        Method::ALL,
    );
    let (method, size) =
        (methods[style % methods.len()], difficulty.pick(4, 4 + dice.below(2), 5 + dice.below(2)));
    let is_minimising = dice.chance(difficulty.pick(0.0, 0.25, 0.5));
    let mut values: Vec<i64> =
        dice.distinct(difficulty.pick(12, 24, 40), size).into_iter().map(|value| value as i64 + 1).collect();
    if difficulty == Difficulty::Easy {
        // A round total gives short decimals.
        values[0] += (10 - values.iter().sum::<i64>() % 10) % 10;
    } else if difficulty == Difficulty::Hard && !is_minimising {
        values.iter_mut().for_each(|value| *value -= 10);
    }
    let fitness = join(('A'..).zip(&values).map(|(name, value)| format!("{name} = {value}")), ", ");
    let count = difficulty.pick(size, size, size - dice.below(2));
    let settings = match method {
        LinearRanking => {
            format!("pressure = {}  # from 1 to 2\n", dice.pick(&["1.2", "1.4", "1.5", "1.6", "1.8", "2"]))
        }
        Method::ExponentialRanking => format!(
            "base = {}  # each step down the ranking multiplies the weight by this\n",
            dice.pick(&["0.5", "0.6", "0.8"])
        ),
        Method::Overselection => format!(
            "top = {}  # the part of the population that is favoured\nshare = {}  # the chance that it \
             gets\n",
            dice.pick(&["0.25", "0.3", "0.4"]),
            dice.pick(&["0.7", "0.8", "0.9"])
        ),
        Tournament => format!(
            "size = {}\nwith_replacement = {}\n",
            2 + dice.below(difficulty.pick(1, 2, 2)),
            !dice.chance(difficulty.pick(0.0, 0.25, 0.5))
        ),
        Roulette | Sus => String::new(),
    };
    let luck = match method {
        Tournament => format!(
            "count = {count}\nseed = {}  # draws the tournaments; or list them: tournaments = [[\"A\", \
             \"B\"], [\"C\", \"A\"]]\n",
            dice.below(10_000)
        ),
        Sus => format!(
            "count = {count}\ndraws = [{}]  # the first pointer, below 1/count\n",
            exact(&first_pointer(count, dice))
        ),
        _ => format!("draws = [{}]  # one spin each\n", join(draws(count, dice).iter().map(exact), ", ")),
    };
    format!(
        "\n# Name = fitness, in the order of the wheel.\nfitness = {{ {fitness} }}\ngoal = \"{}\"  # \
         \"max\" or \"min\"\n\n# One of: {}.\nmethod = \"{method}\"\n{settings}{luck}\n# generations = 15  \
         # also shows how fast the best takes over\n",
        if is_minimising { "min" } else { "max" },
        Method::NAMES.join(", ")
    )
}

/// Other values in the same range. Where there are ties, they are the point, and only change hands.
pub fn fitness_like(fitness: &[Ratio], dice: &mut Dice) -> Vec<Ratio> {
    if are_distinct(fitness) {
        numbers_like(fitness, dice)
    } else {
        dice.permutation(fitness.len()).into_iter().map(|member| fitness[member].clone()).collect()
    }
}
