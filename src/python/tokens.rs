//! Python's tokens, for edits that must match whole tokens and for highlighting.

use ruff_python_ast::PySourceType;
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};
use ruff_text_size::Ranged;
use std::ops::Range;

pub(super) const MOST_NESTED_STRINGS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub class: TokenClass,
    /// Byte offsets in the text.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenClass {
    Keyword,
    Name,
    Number,
    String,
    Comment,
    Symbol,
}

/// The visible tokens of any text, valid Python or not.
pub fn tokens(text: &str) -> Vec<Token> {
    super::syntax::with_room_to_parse(text, || {
        let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
        let visible = parsed.tokens().iter().filter(|token| !text[token.range()].trim().is_empty());
        visible.map(|token| Token { class: class(token.kind()), span: token.range().into() }).collect()
    })
}

/// Ruff's parser takes time that grows with the square of this depth, so its lexer looks first.
pub(super) fn nests_strings_too_deep(text: &str) -> bool {
    if text.matches('{').count() < MOST_NESTED_STRINGS {
        return false;
    }
    let (mut tokens, mut depth) = (lexer::lex(text, Mode::Module), 0_usize);
    for _ in 0..=text.len() {
        match tokens.next_token() {
            TokenKind::EndOfFile => break,
            _ if depth > 2 * MOST_NESTED_STRINGS => return true,
            TokenKind::FStringStart | TokenKind::TStringStart => depth += 1,
            // A format can hold fields too.
            TokenKind::Lbrace if depth > 0 => depth += 1,
            TokenKind::FStringEnd | TokenKind::TStringEnd | TokenKind::Rbrace => {
                depth = depth.saturating_sub(1)
            }
            _ => {}
        }
    }
    false
}

fn class(kind: TokenKind) -> TokenClass {
    match kind {
        TokenKind::Comment => TokenClass::Comment,
        TokenKind::Int | TokenKind::Float => TokenClass::Number,
        TokenKind::String | TokenKind::FStringStart | TokenKind::FStringMiddle | TokenKind::FStringEnd => {
            TokenClass::String
        }
        _ if kind.is_non_soft_keyword() => TokenClass::Keyword,
        _ if kind.is_operator() => TokenClass::Symbol,
        _ => TokenClass::Name,
    }
}
