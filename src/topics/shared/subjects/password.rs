//! Guessing a password.

use super::{MAX_LENGTH, Setting};
use crate::base::dice::Dice;
use crate::base::words::{self, agree};
use crate::key;
use crate::lesson::Ask;
use crate::lesson::figure::{Cell, Figure, Role, Strips};
use crate::lesson::forms::Number;
use crate::lesson::knob::{Control, Knob};
use crate::notation::edit::Edit;
use crate::notation::fault::Fault;
use crate::search::Genome;
use crate::search::problem::Problem;
use crate::search::problems::Password;
use crate::topics::shared::evolution::Subject;
use crate::topics::shared::operators::{MOST_GENES, strip};
use crate::topics::variant::Difficulty;
use indexmap::IndexSet;
use std::sync::Arc;

pub struct Secret {
    text: String,
    alphabet: IndexSet<char>,
    problem: Arc<Password>,
}

impl Secret {
    /// The alphabet is the digits, or the small letters, or else printable ASCII and the secret's own.
    pub fn read(text: &str) -> Result<Self, Fault> {
        if !(1..=MAX_LENGTH).contains(&text.chars().count()) || text.contains(char::is_control) {
            return Err(Fault::new(
                "the secret is empty, too long or not on one line",
                format!("give 1 to {MAX_LENGTH} characters"),
            )
            .at(key!["secret"]));
        }
        let usual = ['0'..='9', 'a'..='z']
            .into_iter()
            .find(|range| text.chars().all(|c| range.contains(&c)))
            .unwrap_or(' '..='~');
        let alphabet: IndexSet<char> = usual.chain(text.chars()).collect();
        let secret =
            text.chars().filter_map(|c| alphabet.get_index_of(&c)).map(|allele| allele as u32).collect();
        Ok(Self { text: text.into(), problem: Arc::new(Password::new(secret, alphabet.len())), alphabet })
    }

    fn cells(&self, genome: &[u32], role: impl Fn(usize) -> Role) -> Vec<Cell> {
        genome
            .iter()
            .enumerate()
            .take(MOST_GENES)
            .map(|(at, &allele)| Cell::new(self.gene(at, allele).replace(' ', "␣"), role(at)))
            .collect()
    }

    fn matches(&self, genome: &[u32]) -> Vec<usize> {
        (0..genome.len())
            .filter(|&at| self.problem.secret.get(at) == Some(&genome[at]))
            .map(|at| at + 1)
            .collect()
    }
}

impl Subject for Secret {
    fn problem(&self) -> Arc<dyn Problem> {
        self.problem.clone()
    }

    fn gene(&self, _: usize, allele: u32) -> String {
        self.alphabet[allele as usize].into()
    }

    fn find(&self, _: usize, text: &str) -> Option<u32> {
        let character: char = text.replace('␣', " ").parse().ok()?;
        self.alphabet.get_index_of(&character).map(|allele| allele as u32)
    }

    fn read(&self, text: &str) -> Result<Genome, String> {
        let is_exact = text.chars().count() == self.problem.secret.len() && self.alphabet.contains(&' ');
        let genes = text.chars().filter(|c| is_exact || !(c.is_whitespace() || ",|[]\"“”".contains(*c)));
        genes
            .map(|character| {
                self.find(0, &character.to_string())
                    .ok_or_else(|| format!("`{character}` cannot be in this password"))
            })
            .collect()
    }

    fn separator(&self) -> &'static str {
        ""
    }

    fn scale(&self) -> Option<(Number, usize)> {
        Some((Number::Count, 1))
    }

    fn range(&self) -> Option<(f64, f64)> {
        Some((0.0, self.problem.secret.len() as f64))
    }

    fn among(&self, genome: &[u32], _: &[Genome]) -> Figure {
        let is_right = |at: usize| genome[at] == self.problem.secret[at];
        let marks = (0..genome.len().min(MOST_GENES))
            .map(|at| if is_right(at) { Cell::new("✓", Role::Good) } else { Cell::new("·", Role::Muted) });
        let guess = self.cells(genome, |at| if is_right(at) { Role::Good } else { Role::Plain });
        let strips = vec![
            strip("secret", self.cells(&self.problem.secret, |_| Role::Muted)),
            strip("guess", guess),
            strip("", marks.collect()),
        ];
        Figure::new("Against the secret", Strips::uncut(strips))
    }

    fn assess(&self, genome: &[u32]) -> String {
        match &self.matches(genome)[..] {
            [] => "no position is right.".into(),
            right => format!(
                "{} {} {} right.",
                agree(right.len(), "position", "positions"),
                words::and(right),
                agree(right.len(), "is", "are")
            ),
        }
    }

    fn tutor<'a>(&self, q: Ask<'a, f64>, genome: &[u32]) -> Ask<'a, f64> {
        let (right, secret) = (self.matches(genome).len(), &self.problem.secret);
        let pairs = genome
            .iter()
            .zip(secret)
            .map(|(&guess, &secret)| format!("{}/{}", self.gene(0, guess), self.gene(0, secret)));
        q.hint("Write the guess under the secret.")
            .hint("Count the positions at which the two are the same.")
            .hint(format!("Guess/secret: {}", words::join(pairs, " ")))
            .mistake(
                "wrong-direction",
                (genome.len() - right) as f64,
                "That counts the wrong positions. Fitness counts the right ones.",
            )
            .mistake(
                "position-ignored",
                genome.iter().filter(|gene| secret.contains(gene)).count() as f64,
                "That counts a character that is anywhere in the secret. It must be in the right place.",
            )
    }
}

impl Setting for Secret {
    fn introduction(&self) -> String {
        format!(
            "Find a secret of {} when a guess is told only how many of its positions are right. A guess is \
             an individual, each character is a gene with {} possible values, and that count is its fitness.",
            words::count(self.problem.secret.len(), "character"),
            self.alphabet.len()
        )
    }

    fn figure(&self) -> Figure {
        Figure::new(
            "The secret",
            Strips::uncut([strip("secret", self.cells(&self.problem.secret, |_| Role::Plain))]),
        )
    }

    fn yardstick(&self) -> String {
        let (base, length) = (self.alphabet.len() as u64, self.problem.secret.len() as u32);
        format!(
            "Blind guessing has {} passwords to try.",
            base.checked_pow(length).map_or(format!("{base}^{length}"), |total| total.to_string())
        )
    }

    fn knobs(&self) -> Vec<Knob> {
        vec![Knob::new("Secret", key!["problem", "secret"], Control::Line(self.text.clone()))]
    }

    fn vary(&self, dice: &mut Dice, wording: &str) -> Vec<Edit> {
        let fresh: String =
            self.text.chars().map(|_| self.alphabet[dice.below(self.alphabet.len())]).collect();
        (self.alphabet.len() <= 26 && !wording.contains(&self.text))
            .then(|| Edit::set(key!["problem", "secret"], fresh))
            .into_iter()
            .collect()
    }
}

pub fn draft(dice: &mut Dice, difficulty: Difficulty) -> (String, String) {
    let secret = words::join((0..difficulty.pick(4, 6, 8)).map(|_| dice.below(10)), "");
    let crossover = difficulty.pick(
        "one-point",
        *dice.pick(&["one-point", "two-point"]),
        *dice.pick(&["two-point", "uniform"]),
    );
    (
        format!("type = \"password\"\nsecret = \"{secret}\"  # fitness is the number of right positions\n"),
        format!(
            "crossover = {{ operator = \"{crossover}\", rate = 0.9 }}\nmutation = {{ operator = \"reset\", \
             rate = 0.8 }}\n"
        ),
    )
}
