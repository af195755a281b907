//! Reading a decision written in words, in C's symbols or in logic's.

use super::Formula;
use indexmap::IndexMap;

const MAX_NESTING: usize = 100;
const MAX_LENGTH: usize = 4000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token {
    Or,
    Xor,
    And,
    Not,
    Open,
    Close,
    Word,
    Symbol,
}

/// The formula and the names of its conditions, or what is wrong.
pub fn parse(text: &str) -> Result<(Formula, Vec<String>), String> {
    if text.len() > MAX_LENGTH {
        return Err(format!("the decision is longer than {MAX_LENGTH} bytes"));
    }
    let text = text.trim().trim_end_matches(':');
    let text = text.strip_prefix("if ").unwrap_or(text);
    let mut parser = Parser { text, tokens: tokens(text), at: 0, nesting: 0, conditions: IndexMap::new() };
    let formula = parser.chain(0)?;
    match parser.tokens.get(parser.at) {
        None => Ok((formula, parser.conditions.into_values().collect())),
        Some((_, span)) => Err(format!("`{}` is out of place in the decision", &text[span.clone()])),
    }
}

type Spanned = (Token, std::ops::Range<usize>);

fn tokens(text: &str) -> Vec<Spanned> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let (mut tokens, mut start) = (vec![], 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let length = match first {
            '\'' | '"' => rest[1..].find(first).map_or(1, |end| end + 2),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => ["&&", "||", "!=", "/\\", "\\/"]
                .iter()
                .find(|pair| rest.starts_with(**pair))
                .map_or(first.len_utf8(), |pair| pair.len()),
        };
        let token = match rest[..length].to_lowercase().as_str() {
            "or" | "||" | "|" | "∨" | "\\/" => Token::Or,
            "xor" | "⊕" | "^" => Token::Xor,
            "and" | "&&" | "&" | "∧" | "/\\" => Token::And,
            "not" | "!" | "¬" | "~" => Token::Not,
            "(" | "[" => Token::Open,
            ")" | "]" => Token::Close,
            _ if is_word(first) || (length > 1 && matches!(first, '\'' | '"')) => Token::Word,
            _ => Token::Symbol,
        };
        tokens.extend((!first.is_whitespace()).then_some((token, start..start + length)));
        start += length;
    }
    tokens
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
        let start = self.at;
        let is_operator = |word: &str| matches!(word, "is" | "in" | "not");
        while let Some(token) = self.token(self.at) {
            let previous = (self.at > start).then(|| (self.token(self.at - 1), self.written(self.at - 1)));
            let word = self.written(self.at);
            self.at = match (token, previous) {
                (Token::Open, _) => self.after_brackets(self.at)?,
                (Token::Not, Some((_, before))) if before == "is" || self.written(self.at + 1) == "in" => {
                    self.at + 1
                }
                (Token::Word, Some((Some(Token::Word | Token::Close), before)))
                    if !is_operator(word) && !is_operator(before) && !word.starts_with('.') =>
                {
                    return Err(format!("there is no operator between `{before}` and `{word}`"));
                }
                (Token::Word | Token::Symbol, _) => self.at + 1,
                _ => break,
            };
        }
        let symbols: String = (start..self.at)
            .filter(|&at| self.token(at) == Some(Token::Symbol))
            .map(|at| self.written(at))
            .collect();
        if self.at == start || self.token(self.at - 1) == Some(Token::Symbol) {
            return Err("an operator in the decision lacks an operand".into());
        }
        let name = self.text[self.tokens[start].1.start..self.tokens[self.at - 1].1.end]
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        if symbols.contains(['→', '⇒', '↔', '⇔']) || name.contains(" -> ") || name.contains("=>") {
            return Err(format!("`{name}` uses an implication, which is not an operator here"));
        }
        let entry =
            self.conditions.entry((start..self.at).map(|at| format!("{} ", self.written(at))).collect());
        let index = entry.index();
        entry.or_insert(name);
        Ok(Formula::Condition(index))
    }
}
