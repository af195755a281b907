//! Code as it comes from a slide, a PDF or a web page, made plain line for line.

use super::Refusal;

/// The straight quote of each sort, then its curly forms.
const QUOTES: [[char; 3]; 2] = [['\'', '‘', '’'], ['"', '“', '”']];

/// Comments, and what stands between the quotes of a string, are left as they are.
pub fn made_plain(code: &str) -> String {
    let code = without_fence(code);
    dedented(&in_plain_type(&without_line_numbers(&code).unwrap_or(code)))
}

/// A syntax error at `offset`, with its cause where that is something else that came with the paste.
pub fn explained(error: Refusal, code: &str, offset: usize) -> Refusal {
    let written = code.lines().nth(error.line - 1).unwrap_or("");
    let indents_with = |blank: char| code.lines().any(|line| indentation(line).contains(blank));
    let (cause, remedy) = match code[offset..].chars().next() {
        _ if [">>>", "... "].iter().any(|prompt| written.trim_start().starts_with(prompt)) => (
            "there is a prompt of the Python shell".into(),
            "remove each `>>>` and `...`, and the lines that the shell printed",
        ),
        _ if is_fence(written) => {
            ("there is a Markdown fence with text outside it".into(), "keep only the code")
        }
        Some(odd) if !odd.is_alphanumeric() && !odd.is_ascii_graphic() && !odd.is_ascii_whitespace() => (
            format!("`{}` (U+{:04X}) is not a character of Python", odd.escape_debug(), u32::from(odd)),
            "type it again on a plain keyboard",
        ),
        _ if written.contains("&&") || written.contains("||") => {
            (error.cause, "Python writes `&&` as `and`, and `||` as `or`")
        }
        _ if code.lines().filter_map(line_number).count() > 1 => {
            (error.cause, "remove the line numbers, or number every line from 1")
        }
        _ if error.cause.contains("indent") && indents_with('\t') && indents_with(' ') => {
            ("the indentation mixes tabs and spaces".into(), "indent every line with spaces")
        }
        _ => return error,
    };
    Refusal { cause, remedy, ..error }
}

/// Each comment, each string, and each other character.
pub fn pieces(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = code.chars().next()?;
        let length = match Literal::opening(code) {
            Some(literal) => literal.length,
            None if first == '#' => code.find('\n').unwrap_or(code.len()),
            // The parser will stop at an open string or a stray backslash.
            None if QUOTES.as_flattened().contains(&first) => code.len(),
            None if first == '\\' && !code.starts_with("\\\n") => code.len(),
            None => first.len_utf8(),
        };
        let piece;
        (piece, code) = code.split_at(length);
        Some(piece)
    })
}

/// A string, with straight or curly quotes.
struct Literal<'a> {
    quote: char,
    /// One or three.
    quotes: usize,
    inside: &'a str,
    length: usize,
}

impl<'a> Literal<'a> {
    /// Only a string that straight quotes do not close may end in curly ones.
    fn opening(text: &'a str) -> Option<Self> {
        let forms = QUOTES.iter().find(|forms| text.starts_with(**forms))?;
        Self::between(text, &forms[..1]).or_else(|| Self::between(text, forms))
    }

    fn between(text: &'a str, forms: &[char]) -> Option<Self> {
        let after = |text: &'a str, quotes| (0..quotes).try_fold(text, |rest, _| rest.strip_prefix(forms));
        let (quotes, body) = [3, 1].into_iter().find_map(|quotes| Some((quotes, after(text, quotes)?)))?;
        let mut characters = body.char_indices();
        while let Some((at, character)) = characters.next() {
            match (character, after(&body[at..], quotes)) {
                ('\\', _) => drop(characters.next()),
                ('\n', _) if quotes == 1 => break,
                // An apostrophe, as in ‘it’s’.
                ('’', Some(rest)) if quotes == 1 && rest.starts_with(char::is_alphabetic) => {}
                (_, Some(rest)) => {
                    let length = text.len() - rest.len();
                    return Some(Self { quote: forms[0], quotes, inside: &body[..at], length });
                }
                _ => {}
            }
        }
        None
    }
}

fn in_plain_type(code: &str) -> String {
    let mut plain = String::with_capacity(code.len());
    for piece in pieces(code) {
        if let Some(Literal { quote, quotes, inside, .. }) = Literal::opening(piece) {
            let delimiter = quote.to_string().repeat(quotes);
            plain.extend([&delimiter, inside, &delimiter]);
            continue;
        }
        plain.push_str(match piece {
            "≤" => "<=",
            "≥" => ">=",
            "≠" => "!=",
            "−" | "–" | "—" | "‐" | "‑" => "-",
            "×" | "∗" => "*",
            "→" => "->",
            "…" => "...",
            "\u{a0}" | "\u{202f}" | "\u{3000}" => " ",
            "\u{ad}" | "\u{200b}" | "\u{2060}" | "\u{feff}" => "",
            _ if piece.starts_with(|c| ('\u{2000}'..='\u{200a}').contains(&c)) => " ",
            _ => piece,
        });
    }
    plain
}

fn is_fence(line: &str) -> bool {
    line.trim().strip_prefix("```").is_some_and(|language| language.trim().chars().all(char::is_alphanumeric))
}

/// The opening fence leaves an empty line, so that errors point at the right one.
fn without_fence(code: &str) -> String {
    let mut lines: Vec<&str> = code.trim_end().lines().collect();
    lines.pop_if(|last| is_fence(last));
    let opening = lines.iter_mut().find(|line| !line.trim().is_empty()).filter(|line| is_fence(line));
    opening.into_iter().for_each(|line| *line = "");
    lines.join("\n")
}

/// The number that opens a printed line, and the code after it.
fn line_number(line: &str) -> Option<(usize, &str)> {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = line[..line.len() - rest.len()].parse().ok()?;
    let code =
        rest.trim_start().strip_prefix(['|', '│']).or(rest.strip_prefix([':', '.', ')'])).unwrap_or(rest);
    (code.is_empty() || code.starts_with(char::is_whitespace)).then_some((number, code))
}

/// Only numbers that count from 1 are dropped, as lines go by their numbers in the lesson.
fn without_line_numbers(code: &str) -> Option<String> {
    let strip = |(expected, line)| match line_number(line) {
        Some((number, code)) => (number == expected).then_some(code),
        None => line.trim().is_empty().then_some(""),
    };
    let lines: Vec<&str> =
        (1..).zip(code.trim_matches(['\n', '\r']).lines()).map(strip).collect::<Option<_>>()?;
    // Numbers that are aligned to the left take their second digit out of the gap.
    let parity = |line: &str| (line.len() - line.trim_start_matches(' ').len()) % 2;
    let is_left_aligned = lines
        .iter()
        .skip(9)
        .find(|line| !line.trim().is_empty())
        .is_some_and(|line| parity(line) != parity(lines[0]));
    let pad = |(number, line): (usize, &&str)| {
        format!("{}{line}\n", " ".repeat(if is_left_aligned { number.ilog10() as usize } else { 0 }))
    };
    let padded: String = (1..).zip(&lines).map(pad).collect();
    // The gap after a number is no part of the code, even on a line in the middle of a string.
    let gap = margin(&padded);
    let lines_after_gap = padded.lines().flat_map(|line| [line.strip_prefix(gap).unwrap_or(line), "\n"]);
    (lines.len() > 1).then(|| lines_after_gap.collect())
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The indentation of the first statement.
fn margin(code: &str) -> &str {
    code.lines().find(|line| !line.trim().is_empty() && !line.trim().starts_with('#')).map_or("", indentation)
}

/// Removes the margin from every line that has it and does not start inside a string.
fn dedented(code: &str) -> String {
    let (margin, mut plain, mut line) = (margin(code), String::new(), String::new());
    for piece in pieces(code.trim_end()).chain((!code.trim().is_empty()).then_some("\n")) {
        line.push_str(piece);
        if piece == "\n" {
            plain.push_str(line.strip_prefix(margin).unwrap_or(&line));
            line.clear();
        }
    }
    plain
}
