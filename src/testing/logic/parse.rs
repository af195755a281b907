//! Reading a decision written in words, in C's symbols or in logic's.

use super::Formula;
use super::tokens::{Spanned, Token, plain, spellings, tokens};
use crate::base::words::join;
use indexmap::IndexMap;

const MAX_NESTING: usize = 100;
const MAX_LENGTH: usize = 4000;
/// The signs outside ASCII that a condition may hold. Any other is more likely a connective.
const ARITHMETIC: &str = "≤≥≠≈∈∉⊂⊆⊃⊇∪∩×÷−–·⋅√°€£₩";

/// The formula and the names of its conditions, or what is wrong.
pub fn parse(text: &str) -> Result<(Formula, Vec<String>), String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("the decision is longer than {MAX_LENGTH} bytes"));
    }
    let text = &plain(text);
    let mut parser = Parser { text, tokens: tokens(text), at: 0, nesting: 0, conditions: IndexMap::new() };
    if parser.tokens.is_empty() {
        return Err("the decision is empty".into());
    }
    let formula = parser.chain(0)?;
    match parser.tokens.get(parser.at) {
        None => Ok((formula, parser.conditions.into_values().collect())),
        Some((_, span)) => Err(format!("`{}` is out of place in the decision", &text[span.clone()])),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Spanned>,
    at: usize,
    nesting: usize,
    /// Each condition without its spaces, and as it was first written.
    conditions: IndexMap<String, String>,
}

impl Parser<'_> {
    fn token(&self, at: usize) -> Option<Token> {
        self.tokens.get(at).map(|(token, _)| *token)
    }

    fn written(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |(_, span)| &self.text[span.clone()])
    }

    fn eat(&mut self, wanted: Token) -> bool {
        let is_there = self.token(self.at) == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    /// Operands joined by the operator of this level: or, then xor, then and.
    fn chain(&mut self, level: usize) -> Result<Formula, String> {
        let Some(&operator) = [Token::Or, Token::Xor, Token::And].get(level) else { return self.operand() };
        let mut operands = vec![self.chain(level + 1)?];
        while self.eat(operator) {
            operands.push(self.chain(level + 1)?);
        }
        Ok(match operator {
            _ if operands.len() == 1 => operands.remove(0),
            Token::Or => Formula::Or(operands),
            Token::Xor => Formula::Xor(operands),
            _ => Formula::And(operands),
        })
    }

    fn operand(&mut self) -> Result<Formula, String> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(format!("the decision is nested more than {MAX_NESTING} deep"));
        }
        // In `(a + b) > c` the bracket is part of a condition, and not a group of conditions.
        let is_group = self.token(self.at) == Some(Token::Open)
            && !matches!(self.token(self.after_brackets(self.at)?), Some(Token::Symbol | Token::Word));
        let formula = if self.eat(Token::Not) {
            Formula::Not(Box::new(self.operand()?))
        } else if is_group {
            self.at += 1;
            let inner = self.chain(0)?;
            self.eat(Token::Close)
                .then_some(inner)
                .ok_or_else(|| format!("`{}` is out of place in the decision", self.written(self.at)))?
        } else {
            self.condition()?
        };
        self.nesting -= 1;
        Ok(formula)
    }

    fn after_brackets(&self, open: usize) -> Result<usize, String> {
        let mut depth = 0;
        let closes = |&at: &usize| {
            depth += i32::from(self.token(at) == Some(Token::Open))
                - i32::from(self.token(at) == Some(Token::Close));
            depth == 0
        };
        (open..self.tokens.len())
            .find(closes)
            .map(|close| close + 1)
            .ok_or_else(|| "a bracket in the decision is never closed".into())
    }

    fn condition(&mut self) -> Result<Formula, String> {
        let (start, mut outer) = (self.at, vec![]);
        while let Some(token) = self.token(self.at) {
            let previous = (self.at > start).then(|| (self.token(self.at - 1), self.written(self.at - 1)));
            let word = self.written(self.at);
            let is_negating = |before: &str| {
                before.eq_ignore_ascii_case("is") || self.written(self.at + 1).eq_ignore_ascii_case("in")
            };
            let next = match (token, previous) {
                (Token::Open, _) => self.after_brackets(self.at)?,
                (Token::Not, Some((_, before))) if is_negating(before) => self.at + 1,
                (Token::Word, Some((Some(Token::Word | Token::Close), before)))
                    if !is_comparison(word) && !is_comparison(before) && !word.starts_with('.') =>
                {
                    return Err(format!("there is no operator between `{before}` and `{word}`"));
                }
                (Token::Word | Token::Symbol, _) => self.at + 1,
                _ => break,
            };
            outer.extend((token == Token::Symbol || is_comparison(word)).then_some(self.at));
            self.at = next;
        }
        if self.at == start {
            return Err("an operator in the decision lacks an operand".into());
        }
        let name = join(
            self.text[self.tokens[start].1.start..self.tokens[self.at - 1].1.end].split_whitespace(),
            " ",
        );
        self.check(&name, &outer.into_iter().map(|at| self.written(at)).collect::<Vec<_>>())?;
        let [key, _] = spellings(&join((start..self.at).map(|at| self.written(at)), " "));
        let entry = self.conditions.entry(key);
        let index = entry.index();
        entry.or_insert(name);
        Ok(Formula::Condition(index))
    }

    /// Refuses what would pass for one condition, but is meant as something else. `signs` stand
    /// outside its brackets.
    fn check(&self, name: &str, signs: &[&str]) -> Result<(), String> {
        let is_algebra = |sign: &&str| "+*·⋅".contains(*sign) && !name.starts_with(*sign);
        Err(match signs.iter().find(|sign| !sign.is_ascii() && !ARITHMETIC.contains(**sign)) {
            _ if name.contains(['→', '⇒', '↔', '⇔']) || name.contains(" -> ") || name.contains("=>") =>
            {
                format!("`{name}` uses an implication, which is not an operator here")
            }
            Some(sign) => format!("`{sign}` in `{name}` is not an operator here"),
            None if self.token(self.at - 1) == Some(Token::Symbol) => {
                format!("`{}` in the decision lacks an operand", self.written(self.at - 1))
            }
            None if !signs.is_empty() && signs.iter().all(is_algebra) => {
                format!("`{name}` compares nothing, and here + does not mean `or`, nor · `and`")
            }
            None if ["true", "false"].contains(&name.to_lowercase().as_str()) => {
                format!("`{name}` is a constant, and no test can change it")
            }
            None => return Ok(()),
        })
    }
}

fn is_comparison(word: &str) -> bool {
    ["is", "in", "not"].iter().any(|known| word.eq_ignore_ascii_case(known))
}
