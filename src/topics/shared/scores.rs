//! Scores and their ranks in lessons, for the kinds that rank suspects.

use crate::base::ratio::{self, Ratio};
use crate::key;
use crate::lesson::figure::Role;
use crate::lesson::forms::{Form, Number, Real};
use crate::lesson::{Ask, OTHER_CONVENTION, Paper, Value};
use crate::notation::fault::Fault;
use crate::notation::matrix::Matrix;
use crate::notation::shape::Sequence;
use crate::testing::amount::{Amount, levels};
use crate::topics::Reading;
use std::collections::HashMap;

/// A longer denominator says less than a decimal does.
const LONGEST_DENOMINATOR: i128 = 999;

/// A fraction, a decimal, a calculation with square roots, or infinity.
#[derive(Clone, Copy)]
pub struct Score;

impl Form for Score {
    type Answer = Amount;

    fn wanted(&self) -> String {
        Number::Any.wanted()
    }

    fn read(&self, text: &str) -> Result<Amount, String> {
        match without_roots(text) {
            Some(text) => Real.read(&text?).map(Amount::Real),
            None => Number::Any
                .read(text)
                .map(|exact| Amount::from(&exact))
                .or_else(|_| Real.read(text).map(Amount::Real)),
        }
    }

    fn write(&self, answer: &Amount) -> String {
        answer.ratio().map_or_else(|| format!("{:?}", answer.float()), |exact| ratio::exact(&exact))
    }

    fn show(&self, answer: &Amount) -> String {
        short_fraction(*answer).map_or_else(|| decimal(*answer), |exact| ratio::both(&exact))
    }

    fn value(&self, answer: &Amount) -> Value {
        answer.ratio().map_or(Value::Real(answer.float()), Value::Exact)
    }

    fn spoil(&self, answer: &Amount) -> Option<Amount> {
        Real.spoil(&answer.float()).map(Amount::Real)
    }

    fn agrees(&self, text: &str, given: &Amount, target: &Amount) -> bool {
        given == target
            || match target.ratio() {
                Some(exact) => Number::Any.agrees(text, &exact, &exact),
                None => Real.agrees(text, &given.float(), &target.float()),
            }
    }

    fn locate(&self, text: &str, given: &Amount, right: &Amount) -> String {
        Real.locate(text, &given.float(), &right.float())
    }

    fn admits(&self, given: &Amount, _: &Amount) -> bool {
        given.float().abs() < 1e12
    }
}

/// The calculation with each `√2` or `sqrt(1 * 2)` worked out, if it has any.
fn without_roots(text: &str) -> Option<Result<String, String>> {
    let text = text.rsplit(['=', '≈']).next()?.to_lowercase().replace("sqrt", "√");
    let work_out = |mut text: String| {
        while let Some((before, after)) = text.rsplit_once('√') {
            let (after, mut depth) = (after.trim_start(), 0);
            let end = after.find(|character: char| {
                let is_past = depth == 0 && !character.is_ascii_digit() && !".(".contains(character);
                depth += i32::from(character == '(') - i32::from(character == ')');
                is_past
            });
            let (inside, rest) = after.split_at(end.unwrap_or(after.len()));
            let times = if before.ends_with(|c: char| c.is_ascii_digit() || c == ')') { "*" } else { "" };
            text = format!("{before}{times}{}{rest}", Real.read(inside)?.sqrt());
        }
        Ok(text)
    };
    (text.contains('√') && text.len() < 200).then(|| work_out(text))
}

fn short_fraction(amount: Amount) -> Option<Ratio> {
    amount.ratio().filter(|exact| *exact.denom() <= LONGEST_DENOMINATOR.into())
}

/// For a table: `0.833`.
pub fn decimal(amount: Amount) -> String {
    match amount.float() {
        f64::INFINITY => "inf".into(),
        tiny if tiny != 0.0 && tiny.abs() < 1e-4 => format!("{tiny:.2e}"),
        number => {
            amount.ratio().or(Ratio::from_float(number)).as_ref().map(ratio::decimal).unwrap_or_default()
        }
    }
}

/// For a calculation: `1/3`, `0.25` or `0.707`.
pub fn operand(amount: Amount) -> String {
    short_fraction(amount).map_or_else(|| decimal(amount), |exact| ratio::exact(&exact))
}

/// To end a calculation with: `= 0.5`, `= 5/6 ≈ 0.833` or `≈ 0.707`.
pub fn equals(amount: Amount) -> String {
    match (short_fraction(amount), amount.ratio()) {
        (Some(exact), _) if ratio::exact(&exact).contains('/') => format!("= {}", ratio::both(&exact)),
        (_, Some(exact)) => ratio::equals(&exact),
        _ if amount.float().is_infinite() => "= inf".into(),
        _ => format!("≈ {}", decimal(amount)),
    }
}

/// From red for the most suspicious to grey for what is cleared. `share` is of the highest score.
pub fn heat(share: f64) -> Role {
    match share {
        1.0.. => Role::Bad,
        0.66.. => Role::Series(1),
        _ if share > 0.0 => Role::Plain,
        _ => Role::Muted,
    }
}

/// A score as a share of the highest one, for a bar.
pub fn share_of(score: Amount, highest: Amount) -> f64 {
    if score == highest && score.is_positive() { 1.0 } else { (score.float() / highest.float()).max(0.0) }
}

/// The student's scores, to rank by. Rounding one of several equal scores does not break their tie.
pub fn keeping_ties(own: &[Amount], model: &[Amount]) -> Vec<Amount> {
    let is_rounding = |own: Amount, model: Amount| {
        (own.float() - model.float()).abs() <= 0.00501 * model.float().abs().max(1.0)
    };
    let changed: Vec<usize> = (0..own.len()).filter(|&at| own[at] != model[at]).collect();
    if changed.is_empty() {
        return own.into();
    }
    let levels = levels(model);
    let roundings = changed.iter().filter(|&&at| is_rounding(own[at], model[at]));
    let rounded: HashMap<usize, Amount> = roundings.map(|&at| (levels[at], own[at])).collect();
    let settle = |at: usize| match rounded.get(&levels[at]) {
        Some(&rounded) if own[at] == model[at] || is_rounding(own[at], model[at]) => rounded,
        _ => own[at],
    };
    (0..own.len()).map(settle).collect()
}

/// Where one score stands among others.
pub struct Standing {
    pub higher: usize,
    /// With itself.
    pub tied: usize,
    pub lower: usize,
    /// How many distinct scores are at least as high.
    pub dense: usize,
}

impl Standing {
    pub fn of(level: usize, levels: impl Iterator<Item = usize> + Clone) -> Self {
        let count = |order| levels.clone().filter(|other| other.cmp(&level) == order).count();
        Self {
            higher: count(std::cmp::Ordering::Greater),
            tied: count(std::cmp::Ordering::Equal),
            lower: count(std::cmp::Ordering::Less),
            dense: levels.clone().max().unwrap_or(level).saturating_sub(level) + 1,
        }
    }

    pub fn rank(&self) -> usize {
        self.higher + self.tied
    }

    /// `2 statements score higher, and 1 other scores the same.`
    pub fn sentence(&self, noun: &str) -> String {
        use crate::base::words::{agree, count};
        let higher = match self.higher {
            0 => format!("No {noun} scores higher"),
            higher => format!("{} {} higher", count(higher, noun), agree(higher, "scores", "score")),
        };
        match self.tied.saturating_sub(1) {
            0 => format!("{higher}, and none ties with it."),
            others => format!(
                "{higher}, and {} {} the same.",
                count(others, "other"),
                agree(others, "scores", "score")
            ),
        }
    }

    /// The ranks that other rules give, each less `offset`.
    pub fn mistakes<'a>(&self, q: Ask<'a, Ratio>, offset: usize) -> Ask<'a, Ratio> {
        let rank = |rank: usize| ratio::whole(rank) - ratio::whole(offset);
        let worst = "Here a tie takes the worst of its places.";
        q.mistake(
            OTHER_CONVENTION,
            rank(self.higher + 1),
            format!("That gives a tie the best of its places. {worst}"),
        )
        .mistake(
            OTHER_CONVENTION,
            (rank(self.higher + 1) + rank(self.rank())) / ratio::whole(2),
            format!("That gives a tie the mean of its places. {worst}"),
        )
        .mistake(
            OTHER_CONVENTION,
            rank(self.dense),
            "That is the dense rank, which counts distinct scores. Here equal scores each take a place.",
        )
        .mistake(
            "wrong-direction",
            rank(self.lower + self.tied),
            "That counts from the lowest score. The highest comes first.",
        )
    }
}

/// For each test of a matrix, whether `failing` names it.
pub fn read_failing(failing: Option<&Sequence>, matrix: &Matrix) -> Result<Vec<bool>, Fault> {
    let unknown = |name: String| match matrix.columns.find(&name) {
        Some(_) => Fault::new(
            format!("`{name}` is a column of the matrix, but tests are its rows"),
            "turn the matrix so that each test has a row",
        ),
        None => Fault::new(format!("the matrix has no test `{name}`"), matrix.rows.remedy()),
    };
    let failing = failing.ok_or_else(|| Fault::missing_key("failing"))?.among(&matrix.rows);
    let mut fails = vec![false; matrix.rows.len()];
    failing
        .map_err(|name| unknown(name).at(key!["failing"]))?
        .into_iter()
        .for_each(|test| fails[test] = true);
    Ok(fails)
}

/// The author's statement, parts and `ask`. Whatever they name keeps its results in a large lesson.
pub fn wording(reading: &Reading) -> Result<String, Fault> {
    Ok(reading.document.wording() + &reading.document.read::<Paper>()?.ask.unwrap_or_default().join("\n"))
}

/// At most `most` places of `0..length`, around `centre`.
pub fn window(centre: usize, length: usize, most: usize) -> std::ops::Range<usize> {
    let start = centre.saturating_sub(most / 2).min(length.saturating_sub(most));
    start..length.min(start + most)
}
