//! Where the expressions and simple statements of any Python lie, whether or not it runs here.

use super::syntax::{Lines, descend};
use super::{Listing, Refusal};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::source_order::{self, SourceOrderVisitor};
use ruff_python_ast::{Expr, Pattern, Stmt};
use ruff_python_parser::{Mode, lexer};
use ruff_text_size::{Ranged, TextRange};
use std::ops::Range;

/// CPython's own limit.
const MOST_INDENTS: usize = 100;
const MOST_TOKENS: usize = 2_000_000;
/// In one statement. Each can make the tree a level deeper.
const MOST_OPERATORS: usize = 50_000;

/// A text as its words, and the runs of them that can stand for one another.
#[derive(Debug, Clone)]
pub struct Outline {
    pub text: String,
    pub words: Vec<Word>,
    /// The words of each expression and simple statement, by where they start and then end.
    pub fragments: Vec<Range<usize>>,
    /// The words of each `def`, by where it starts, and the index of the one that it is in.
    functions: Vec<(Range<usize>, Option<usize>)>,
    lines: Lines,
}

/// A token that is neither layout nor a comment. A whole f-string is one, as in Python 3.11.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub kind: WordKind,
    /// Byte offsets in the text.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum WordKind {
    Identifier,
    /// A number, a string, `True`, `False` or `None`.
    Literal,
    /// A keyword, an operator or a bracket.
    Syntax,
}

impl Outline {
    pub const MOST_BYTES: usize = 8_000_000;

    pub fn parse(text: &str) -> Result<Self, Refusal> {
        if text.len() > Self::MOST_BYTES {
            let cause = format!("the code is longer than {} MB", Self::MOST_BYTES / 1_000_000);
            return Err(Refusal::too_large(1, cause));
        }
        let mut outline = Self {
            text: text.into(),
            words: vec![],
            fragments: vec![],
            functions: vec![],
            lines: Lines::of(text),
        };
        // Dropping Ruff's tree recurses as deep as the tree is.
        let room = 256 * 1024 + deepest(text)? * 1024;
        stacker::maybe_grow(room, room, || {
            let parsed = ruff_python_parser::parse_module(text).map_err(|error| {
                let cause = format!("this is not valid Python: {}", error.error);
                Refusal::syntax(outline.line_at(error.location.start().into()), cause)
            })?;
            outline.words = words(parsed.tokens().iter().map(|token| token.as_tuple()));
            outline.visit_body(parsed.suite());
            Ok(())
        })?;
        outline.fragments.sort_unstable_by_key(|words| (words.start, words.end));
        outline.fragments.dedup();
        Ok(outline)
    }

    /// Of the plain Python in a listing, which has the same lines.
    pub fn of_listing(listing: &Listing) -> Result<Self, Refusal> {
        Self::parse(&listing.runnable)
    }

    pub fn spelling(&self, word: usize) -> &str {
        &self.text[self.words[word].span.clone()]
    }

    /// The bytes of some words, of which there is at least one.
    pub fn span(&self, words: &Range<usize>) -> Range<usize> {
        self.words[words.start].span.start..self.words[words.end - 1].span.end
    }

    pub fn has_fragment(&self, words: &Range<usize>) -> bool {
        self.fragments.binary_search_by_key(&(words.start, words.end), |own| (own.start, own.end)).is_ok()
    }

    pub fn line_count(&self) -> usize {
        self.lines.count()
    }

    /// Counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.at(offset)
    }

    /// Where a line starts, or the end of the text for one that is not there.
    pub fn line_start(&self, line: usize) -> usize {
        self.lines.start(line).unwrap_or(self.text.len())
    }

    /// The whole lines that some bytes lie on.
    pub fn lines_around(&self, span: &Range<usize>) -> Range<usize> {
        self.line_start(self.line_at(span.start))..self.line_start(self.line_at(span.end) + 1)
    }

    /// The first word that starts at the offset or after it.
    pub fn word_from(&self, offset: usize) -> usize {
        self.words.partition_point(|word| word.span.start < offset)
    }

    /// The words of the innermost function that holds a word.
    pub fn function_around(&self, word: usize) -> Option<Range<usize>> {
        self.innermost(word).map(|index| self.functions[index].0.clone())
    }

    fn innermost(&self, word: usize) -> Option<usize> {
        let latest = self.functions.partition_point(|(words, _)| words.start <= word).checked_sub(1);
        std::iter::successors(latest, |&index| self.functions[index].1)
            .find(|&index| self.functions[index].0.contains(&word))
    }

    fn words_in(&self, range: TextRange) -> Range<usize> {
        self.word_from(range.start().into())..self.word_from(range.end().into())
    }

    /// Whether the words stand in brackets that only group them, and are not those of a call.
    fn is_grouped(&self, words: &Range<usize>) -> bool {
        let is = |at: usize, spelling: &str| at < self.words.len() && self.spelling(at) == spelling;
        let ends_a_callee =
            |at: usize| self.words[at].kind == WordKind::Identifier || is(at, ")") || is(at, "]");
        is(words.start.wrapping_sub(1), "(")
            && is(words.end, ")")
            && !words.start.checked_sub(2).is_some_and(ends_a_callee)
    }
}

impl WordKind {
    /// The kind of a text that is one identifier or one literal.
    pub fn of(text: &str) -> Option<Self> {
        let outline = Outline::parse(text).ok()?;
        match &outline.words[..] {
            [only] if only.span.len() == text.len() && only.kind != Self::Syntax => Some(only.kind),
            _ => None,
        }
    }
}

impl<'a> SourceOrderVisitor<'a> for Outline {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let words = self.words_in(statement.range());
        match statement {
            Stmt::FunctionDef(_) => self.functions.push((words.clone(), self.innermost(words.start))),
            Stmt::ClassDef(_)
            | Stmt::For(_)
            | Stmt::While(_)
            | Stmt::If(_)
            | Stmt::With(_)
            | Stmt::Match(_)
            | Stmt::Try(_) => {}
            _ => self.fragments.push(words),
        }
        descend(|| source_order::walk_stmt(self, statement));
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let words = self.words_in(expression.range());
        if self.is_grouped(&words) {
            self.fragments.push(words.start - 1..words.end + 1);
        }
        self.fragments.push(words);
        if !matches!(expression, Expr::FString(_) | Expr::TString(_)) {
            descend(|| source_order::walk_expr(self, expression));
        }
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        descend(|| source_order::walk_pattern(self, pattern));
    }
}

fn words(tokens: impl Iterator<Item = (TokenKind, TextRange)>) -> Vec<Word> {
    use TokenKind::*;
    let (mut words, mut open_strings) = (Vec::<Word>::new(), 0);
    for (token, range) in tokens {
        let is_inside = open_strings > 0;
        open_strings += i32::from(matches!(token, FStringStart | TStringStart));
        open_strings -= i32::from(matches!(token, FStringEnd | TStringEnd));
        let kind = match token {
            _ if is_inside => {
                words.last_mut().into_iter().for_each(|string| string.span.end = range.end().into());
                continue;
            }
            Comment | Newline | NonLogicalNewline | Indent | Dedent | EndOfFile => continue,
            Name => WordKind::Identifier,
            Int | Float | Complex | String | FStringStart | TStringStart | True | False | None => {
                WordKind::Literal
            }
            _ => WordKind::Syntax,
        };
        words.push(Word { kind, span: range.into() });
    }
    words
}

/// A bound on the depth of the text's tree, found without building it.
fn deepest(text: &str) -> Result<usize, Refusal> {
    use TokenKind::*;
    let mut tokens = lexer::lex(text, Mode::Module);
    let (mut line, mut indents, mut operators, mut deepest) = (1, 0_usize, 0, 0);
    for _ in 0..MOST_TOKENS {
        match tokens.next_token() {
            EndOfFile => return Ok(deepest),
            Newline => (line, operators) = (line + 1, 0),
            NonLogicalNewline => line += 1,
            Indent => indents += 1,
            Dedent => indents = indents.saturating_sub(1),
            Name | Int | Float | String | Comment | Comma | Colon | Rpar | Rsqb | Rbrace => {}
            _ => operators += 1,
        }
        if indents > MOST_INDENTS || operators > MOST_OPERATORS {
            let cause = format!(
                "the code is indented more than {MOST_INDENTS} deep, or a statement has more than \
                 {MOST_OPERATORS} operators"
            );
            return Err(Refusal::too_large(line, cause));
        }
        deepest = deepest.max(2 * indents + operators);
    }
    Err(Refusal::too_large(1, format!("the code has more than {MOST_TOKENS} tokens")))
}
