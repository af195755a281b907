//! Making up exercises: a fix about one subject, and code about that subject and another.

use super::SemSeed;
use crate::base::dice::Dice;
use crate::base::ratio;
use crate::base::words::join;
use crate::key;
use crate::notation::edit::{self, Edit};
use crate::python::fragments::WordKind;
use crate::topics::shared::numbered_lines;
use crate::topics::variant::Difficulty;

/// Names that belong together. Their vectors lean towards the subject's own axis.
struct Subject {
    function: &'static str,
    names: [&'static str; 6],
    results: [&'static str; 3],
    flags: [&'static str; 3],
}

const SUBJECTS: [Subject; 3] = [
    Subject {
        function: "layout",
        names: ["width", "height", "left", "top", "row", "col"],
        results: ["gap", "edge", "span"],
        flags: ["fits", "inside", "narrow"],
    },
    Subject {
        function: "invoice",
        names: ["price", "cost", "tax", "fee", "paid", "owed"],
        results: ["total", "net", "due"],
        flags: ["cheap", "short", "settled"],
    },
    Subject {
        function: "schedule",
        names: ["start", "end", "now", "delay", "hour", "day"],
        results: ["wait", "slack", "lag"],
        flags: ["late", "early", "ready"],
    },
];

/// Vectors of whole length, with their largest number first.
const TIDY: [[i64; 3]; 9] =
    [[1, 0, 0], [4, 3, 0], [2, 2, 1], [6, 3, 2], [8, 4, 1], [7, 4, 4], [12, 5, 0], [12, 4, 3], [9, 6, 2]];

/// A fix over the names `A`, `B` and `C`, and code that nearly matches it.
struct Template {
    fixed: &'static str,
    buggy: &'static str,
    decoys: &'static [&'static str],
}

const COMPARISONS: &[Template] = &[
    Template { fixed: "A < B", buggy: "A <= B", decoys: &["A <= B", "A < 10", "A < B + 1"] },
    Template { fixed: "A >= B", buggy: "A > B", decoys: &["A > B", "A >= 0", "A >= B * 2"] },
    Template { fixed: "A > B", buggy: "A >= B", decoys: &["A >= B", "A > 5", "A > B - 1"] },
];

const CALCULATIONS: &[Template] = &[
    Template { fixed: "A - B", buggy: "B - A", decoys: &["A - 1", "A - B * 2"] },
    Template { fixed: "A + B", buggy: "A - B", decoys: &["A - B", "A + A", "A + B * 2"] },
    Template { fixed: "A - B + 1", buggy: "A - B", decoys: &["A - B", "A - B + A"] },
    Template { fixed: "(A + B) // 2", buggy: "A + B // 2", decoys: &["A + B // 2", "(A + A) // 2"] },
];

const WRONG_VARIABLES: &[Template] = &[
    Template { fixed: "A - B", buggy: "C - B", decoys: &["A - 1", "A - B * 2"] },
    Template { fixed: "A + B", buggy: "A + C", decoys: &["A + A", "A + 1", "A + B * 2"] },
    Template { fixed: "A * B", buggy: "C * B", decoys: &["A * A", "A * 2"] },
];

struct Draft<'a> {
    dice: &'a mut Dice,
    /// The subject of the fixes, and another, each with its names shuffled.
    subjects: [(usize, Vec<&'static str>); 2],
    /// The name that each line assigns, and its expression.
    lines: Vec<(&'static str, String)>,
    fixes: String,
}

pub fn draft(dice: &mut Dice, difficulty: Difficulty, style: usize) -> String {
    let near = style % SUBJECTS.len();
    let subjects = [near, dice.other_than(near, SUBJECTS.len())].map(|subject| {
        (subject, dice.permutation(6).into_iter().map(|at| SUBJECTS[subject].names[at]).collect())
    });
    let mut draft = Draft { dice, subjects, lines: vec![], fixes: String::new() };
    let plain = if (style / 3).is_multiple_of(2) { COMPARISONS } else { CALCULATIONS };
    let families = difficulty.pick(vec![plain], vec![WRONG_VARIABLES], vec![COMPARISONS, WRONG_VARIABLES]);
    families.iter().for_each(|family| draft.add_fix(family, families.len() == 1));
    let Draft { dice, subjects, mut lines, fixes } = draft;
    dice.shuffle(&mut lines);
    let parameters = [&subjects[0].1[3..], &subjects[1].1[..2]].concat();
    let body: String =
        lines.iter().map(|(name, expression)| format!("    {name} = {expression}\n")).collect();
    let (function, results) = (SUBJECTS[near].function, join(lines.iter().map(|(name, _)| name), ", "));
    let vectors = vectors(dice, &subjects, &[fixes.as_str(), &body, &parameters.join(" ")].concat());
    let call = |_| format!("{function}({})", join(parameters.iter().map(|_| dice.within(1..=3)), ", "));
    let tests = numbered_lines("T", (0..difficulty.pick(0, 0, 2)).map(call));
    let heading =
        if tests.is_empty() { "" } else { "\n# The seeded bugs run against these calls.\n[tests]\n" };
    let threshold = dice.pick(&["0.6", "0.7", "0.75", "0.8"]);
    format!(
        "\n# Any Python. Lines count from 1 here.\ncode = '''\ndef {function}({}):\n{body}    return {results}\n'''\n\n\
         threshold = {threshold}  # the least similarity at which a match is seeded\n\
         candidates = {}  # how many tokens are tried in place of an unbound one\n\
         scope = \"function\"  # where they come from: \"all\", \"file\" or \"function\"\n\n\
         # One expression or simple statement, before and after it was fixed.\n[fixes]\n{fixes}{heading}{tests}\n\
         # Token = vector. In place of this table, vectors = \"tokens.vec\" names a file.\n[vectors]\n{vectors}",
        parameters.join(", "),
        difficulty.pick(1, 1, 2),
    )
}

impl Draft<'_> {
    /// The fix takes the first three names of its subject, and the code the other three.
    fn add_fix(&mut self, family: &[Template], has_decoy: bool) {
        let template = self.dice.pick(family);
        let (own, number) = (self.subjects[0].1.clone(), self.fixes.lines().count() + 1);
        let (buggy, fixed) = (fill(template.buggy, &own), fill(template.fixed, &own));
        self.fixes += &format!("F{number} = {{ buggy = \"{buggy}\", fixed = \"{fixed}\" }}\n");
        let decoy = has_decoy.then(|| (0, *self.dice.pick(template.decoys)));
        for (which, shape) in [(0, template.fixed), (1, template.fixed)].into_iter().chain(decoy) {
            let (subject, names) = &self.subjects[which];
            let mut names = if which == 0 { names[3..].to_vec() } else { names[..2].to_vec() };
            self.dice.shuffle(&mut names);
            let Subject { results, flags, .. } = &SUBJECTS[*subject];
            let targets = if shape.contains(['<', '>']) { flags } else { results };
            let free = targets.iter().find(|name| self.lines.iter().all(|(taken, _)| taken != *name));
            self.lines.extend(free.map(|&name| (name, fill(shape, &names))));
        }
    }
}

fn fill(template: &str, names: &[&str]) -> String {
    ["A", "B", "C"]
        .iter()
        .zip(names)
        .fold(template.into(), |text: String, (letter, name)| text.replace(letter, name))
}

/// A line of TOML for each name that the text uses. No two vectors are the same.
fn vectors(dice: &mut Dice, subjects: &[(usize, Vec<&str>)], text: &str) -> String {
    let mut lines = String::new();
    for (axis, names) in subjects {
        for (name, tidy) in
            names.iter().zip(dice.permutation(TIDY.len())).filter(|(name, _)| mentions(text, name))
        {
            let mut vector = TIDY[tidy];
            dice.shuffle(&mut vector[1..]);
            vector.rotate_right(*axis);
            lines += &format!("{name} = [{}]\n", join(vector, ", "));
        }
    }
    lines
}

fn mentions(text: &str, name: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

/// Nudges vectors that can be worked by hand. Failing that it renames a variable or moves the threshold.
pub fn vary(problem: &SemSeed, dice: &mut Dice, wording: &str) -> Vec<Edit> {
    let vectors = &problem.seeder.vectors;
    if problem.has_own_vectors && problem.has_few_vectors() && !vectors.is_empty() {
        let nudged = |id: usize| {
            let mut vector = vectors.vector(id).to_vec();
            let (axis, largest) =
                (dice.below(vector.len()), vector.iter().fold(0.0, |most, n| n.abs().max(most)));
            let step =
                if largest >= 2.0 || vector.iter().all(|number| number.fract() == 0.0) { 1.0 } else { 0.1 };
            vector[axis] += if vector[axis] > step && dice.chance(0.5) { -step } else { step };
            let numbers = vector.iter().map(|&number| edit::number(&ratio::approximate(number)));
            dice.chance(0.6).then(|| Edit::set(key!["vectors", vectors.token(id)], edit::list(numbers)))
        };
        return (0..vectors.len()).filter_map(nudged).collect();
    }
    if vectors.is_empty() && problem.has_short_code() {
        return renamed(problem, dice, wording).into_iter().collect();
    }
    let threshold = ratio::exact(&ratio::share(1 + dice.below(16), 20));
    let is_free = !wording.to_lowercase().contains("threshold");
    is_free.then(|| Edit::set(key!["threshold"], edit::number(&threshold))).into_iter().collect()
}

/// The code with one variable of a match under a new name, which may be one that a fix uses.
fn renamed(problem: &SemSeed, dice: &mut Dice, wording: &str) -> Option<Edit> {
    let code = &problem.seeder.code;
    let is = |word: usize, spelling: &str| word < code.words.len() && code.spelling(word) == spelling;
    let is_variable = |&word: &usize| {
        code.words[word].kind == WordKind::Identifier && !is(word + 1, "(") && !is(word.wrapping_sub(1), ".")
    };
    let matched: Vec<usize> =
        problem.all_spots().flat_map(|spot| spot.site.at.words.clone()).filter(is_variable).collect();
    let old = code.spelling(*matched.get(dice.below(matched.len()))?);
    let of_fixes = problem.seeder.patterns.iter().flat_map(|pattern| &pattern.slots);
    let of_fixes = of_fixes.filter(|slot| slot.kind == WordKind::Identifier).map(|slot| slot.token.as_str());
    let names: Vec<&str> =
        of_fixes.chain(dice.pick(&SUBJECTS).names).filter(|name| !mentions(&code.text, name)).collect();
    let (new, mut text) = (names.get(dice.below(names.len()))?, code.text.clone());
    for word in (0..code.words.len()).rev().filter(|word| is(*word, old) && is_variable(word)) {
        text.replace_range(code.words[word].span.clone(), new);
    }
    (!mentions(wording, old)).then(|| Edit::set(key!["code"], text))
}
