//! Applying a pattern: the buggy side, renamed, takes the place of the match.

use super::forms::Pieces;
use super::nearest::Filling;
use super::{MOST_TIE_BREAKS, Spot, analogy, brief, figures};
use crate::base::words::{and, count, join, shorten};
use crate::lesson::figure::{Cell, Figure, Role, Row, Table};
use crate::lesson::{Sheet, Step};
use crate::testing::semseed::{Bug, Choices, combinations};
use crate::topics::shared::first_rows;

/// Mistakes and tie-breaks are not worked out for a match that seeds more.
const MOST_BUGS_BY_HAND: usize = 32;

impl Spot<'_> {
    pub fn bugs(self, choices: &Choices) -> Vec<Bug> {
        self.seeder().bugs(self.pattern(), &self.site.at, choices).collect()
    }

    /// The bugs of the model answer, each with its name.
    pub fn named_bugs(self) -> Vec<(String, Bug)> {
        let bugs = self.site.choices.iter().flat_map(|choices| self.bugs(choices));
        (1..).zip(bugs).map(|(rank, bug): (usize, _)| (format!("{}.{rank}", self.name()), bug)).collect()
    }

    /// The line as it stands, or all of them if the match has several.
    pub fn original(self) -> String {
        let code = &self.seeder().code;
        code.text[code.lines_around(&code.span(&self.site.at.words))].trim().into()
    }

    fn lines(self, choices: &Choices) -> Vec<String> {
        self.bugs(choices).iter().map(|bug| self.seeder().line_with(bug)).collect()
    }

    /// What a student who let a rejected match pass would go on with, if that is few enough bugs.
    fn choices_regardless(self) -> Option<Choices> {
        let choices = self.seeder().choose(self.pattern(), &self.site.at);
        (combinations(&choices) <= MOST_BUGS_BY_HAND).then_some(choices)
    }
}

/// Returns how many bugs are seeded.
pub fn teach(sheet: &mut Sheet, spot: Spot, is_accepted: bool) -> usize {
    if !spot.is_reported(sheet) && is_accepted == spot.site.choices.is_some() {
        return spot.site.bug_count();
    }
    let (id, is_worked) = (spot.id("seeded"), spot.is_featured() && spot.site.choices.is_some());
    let unbound = spot.pattern().unbound().iter().filter(|_| is_worked);
    let fillings: Vec<Filling> = unbound.map(|slot| analogy::teach(sheet, spot, slot)).collect();
    let choices = match &spot.site.choices {
        _ if !is_accepted => None,
        Some(_) if is_worked => Some(fillings.iter().map(|filling| filling.tokens.clone()).collect()),
        Some(choices) => Some(choices.clone()),
        None => spot.choices_regardless(),
    };
    let bugs: Vec<Bug> = choices.iter().flat_map(|choices| spot.bugs(choices)).collect();
    let model: Vec<String> = bugs.iter().map(|bug| spot.seeder().line_with(bug)).collect();
    let form = Pieces::Lines { changes: bugs.into_iter().map(|bug| bug.text).collect() };
    let label = || format!("Bugs of {}", spot.title());
    if !spot.is_featured() {
        return sheet
            .ask(&id, form, model, |ask| ask.label(label()).uses([spot.id("similarity")]).detail())
            .len();
    }
    let lines = sheet.ask(&id, form, model, |ask| {
        let sources = fillings.iter().filter_map(|filling| filling.id.clone());
        let ask = ask
            .label(label())
            .prompt(match spot.seeder().candidates > 1 && !spot.pattern().unbound().is_empty() {
                true => format!("Which lines does {} make of L{}, best first?", spot.fix_name(), spot.line()),
                false => format!("What does {} make of L{}?", spot.fix_name(), spot.line()),
            })
            .uses(sources.chain([spot.problem.id("accepted", spot.fix)]))
            .hint("If the match passes the threshold, it gives way to the buggy side. The rest of the line stays.")
            .hint("Fill each placeholder with the code's token, and an unbound one with each of the nearest in turn.")
            .hint(format!("Fill “{}” with {}.", brief(&spot.pattern().shapes[1]), legend(spot, &fillings)));
        let ask = match &choices {
            Some(choices) if combinations(choices) <= MOST_BUGS_BY_HAND => ask
                .ties(tie_breaks(&fillings).iter().skip(1).map(|choices| spot.lines(choices)))
                .each(mistakes(spot, choices, &fillings), |ask, (mistake, lines, why)| ask.mistake(mistake, lines, why)),
            Some(_) => ask,
            None => ask.each(spot.choices_regardless(), |ask, choices| {
                ask.mistake("threshold-ignored", spot.lines(&choices), "This match is below the threshold, so nothing is seeded.")
            }),
        };
        if is_worked { ask } else { ask.detail() }
    });
    if is_worked {
        sheet.usually_ask(&id);
    }
    sheet.explain(&id, || explain(spot, &fillings, choices.as_ref()));
    lines.len()
}

fn tie_breaks(fillings: &[Filling]) -> Vec<Choices> {
    fillings.iter().fold(vec![vec![]], |so_far, filling| {
        let longer = so_far.iter().flat_map(|choices: &Choices| {
            filling.tie_breaks.iter().map(|order| choices.iter().chain([order]).cloned().collect())
        });
        longer.take(MOST_TIE_BREAKS).collect()
    })
}

fn mistakes(
    spot: Spot,
    choices: &Choices,
    fillings: &[Filling],
) -> Vec<(&'static str, Vec<String>, &'static str)> {
    let (seeder, pattern) = (spot.seeder(), spot.pattern());
    let line_with =
        |text: String| vec![seeder.line_with(&Bug { span: seeder.code.span(&spot.site.at.words), text })];
    let mut tokens = seeder.bound_tokens(pattern, &spot.site.at);
    tokens.extend(pattern.unbound().iter().map(|slot| slot.token.as_str()));
    let mut mistakes = vec![
        (
            "unchanged",
            vec![spot.original()],
            "That is the line as it stands. The match gives way to the buggy side.",
        ),
        (
            "not-renamed",
            line_with(pattern.buggy.text().into()),
            "Those are the names of the old fix. Fill the placeholders with the tokens of this line.",
        ),
        (
            "unbound-kept",
            line_with(pattern.renamed(&tokens)),
            "An unbound token is not copied from the fix. It is replaced by what the analogy finds.",
        ),
    ];
    for (at, filling) in fillings.iter().enumerate() {
        for (mistake, tokens, why) in
            filling.slips.iter().filter(|(_, tokens, _)| !filling.tie_breaks.contains(tokens))
        {
            let mut slipped = choices.clone();
            slipped[at].clone_from(tokens);
            mistakes.push((mistake, spot.lines(&slipped), why));
        }
    }
    mistakes
}

/// Each placeholder, and its token here.
fn bindings(spot: Spot, fillings: &[Filling]) -> Vec<String> {
    let spell = |&id: &usize| figures::token(spot.seeder().vectors.token(id));
    let found = |filling: &Filling| match filling.tokens.is_empty() {
        true => "nothing".into(),
        false => shorten(&join(filling.tokens.iter().map(spell), " or "), 40),
    };
    let bound = spot.seeder().bound_tokens(spot.pattern(), &spot.site.at).into_iter().map(figures::token);
    bound.chain(fillings.iter().map(found)).collect()
}

fn legend(spot: Spot, fillings: &[Filling]) -> String {
    let pairs = spot.pattern().slots.iter().zip(bindings(spot, fillings));
    shorten(&and(pairs.map(|(slot, token)| format!("{token} for {}", slot.name))), 140)
}

fn explain(spot: Spot, fillings: &[Filling], choices: Option<&Choices>) -> Step {
    let (id, pattern) = (spot.id("seeded"), spot.pattern());
    let lines = choices.map(|choices| spot.lines(choices)).unwrap_or_default();
    let gates = (0..pattern.bound).map(|_| None).chain(fillings.iter().map(|filling| filling.id.as_deref()));
    let slots = pattern.slots.iter().zip(bindings(spot, fillings)).zip(gates).map(|((slot, token), gate)| {
        let here = Cell::new(token, Role::New).after(gate.unwrap_or(&id));
        Row::new([slot.name.as_str().into(), figures::token(&slot.token).into(), here])
    });
    let change = |sign: &str, line: &str, role| {
        Row::new([Cell::new(sign, role), Cell::new(shorten(line, 200).replace('\n', " "), role)])
    };
    let seeded = first_rows(lines.iter().map(|line| change("+", line, Role::Bad)));
    let rows = std::iter::once(change("−", &spot.original(), Role::Good))
        .chain(seeded.into_iter().map(|row| row.after(&id)));
    let step = Step::new(format!("Seeding {}", spot.title()))
        .lead(format!("The buggy side of {} is “{}”.", spot.fix_name(), brief(pattern.buggy.text())))
        .figure(Figure::new(format!("L{}", spot.line()), Table::bare(rows)))
        .figure(
            Figure::new("Placeholders", Table::new(["", "fix", "here"], slots))
                .after(&spot.problem.id("pattern", spot.fix)),
        )
        .figure(figures::code_at(spot).spare());
    let stuck = pattern.unbound().iter().zip(fillings).find(|(_, filling)| filling.tokens.is_empty());
    match (choices, stuck) {
        (None, _) => step.say("This match is below the threshold, so the line is left alone."),
        (_, Some((slot, filling))) => {
            let why = match spot.seeder().vectors.find(&slot.token) {
                None => format!("“{}” has no vector", figures::token(&slot.token)),
                Some(_) if filling.id.is_none() => "no position has a vector on both sides".into(),
                Some(_) => "there is no candidate".into(),
            };
            step.say(format!("No token can be found for {}, as {why}. So nothing is seeded.", slot.name))
        }
        _ => {
            let product = join(fillings.iter().map(|filling| filling.tokens.len()), " × ");
            let outcome = match fillings.len() {
                _ if lines.len() == 1 => String::new(),
                1 => format!("Each candidate gives a bug of its own: {} in all.", lines.len()),
                _ => format!(
                    "Every combination of candidates is tried: {product} = {}.",
                    count(lines.len(), "bug")
                ),
            };
            step.say("Renamed with this line's tokens, it takes the place of the match.")
                .formula(lines.first().map(|line| shorten(line, 140).replace('\n', " ")).unwrap_or_default())
                .say(outcome)
        }
    }
}
