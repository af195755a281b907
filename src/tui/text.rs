//! Prose as wrapped, styled lines. All text passes through [`span`], which drops control characters.

use super::theme::Theme;
use crate::base::words::{line_ends, printable};
use crate::lesson::figure::Role;
use crate::lesson::{Emphasis, ParagraphKind, Prose, Verdict};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

pub fn span(text: impl Into<String>, style: Style) -> Span<'static> {
    let text = text.into();
    let is_plain = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    Span::styled(if is_plain { text } else { printable(&text).replace('\n', " ") }, style)
}

pub fn gap(width: usize) -> Span<'static> {
    Span::raw(" ".repeat(width))
}

/// The text, ending in an ellipsis if it is wider than `width`.
pub fn clip(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 0;
    let fits = |cluster: &&str| {
        used += cluster.width();
        used < width
    };
    unicode_segmentation::UnicodeSegmentation::graphemes(text, true).take_while(fits).chain(["…"]).collect()
}

/// The text, clipped or padded to exactly `width`.
pub fn fit(text: &str, width: usize) -> String {
    let clipped = clip(text, width);
    format!("{clipped}{}", " ".repeat(width.saturating_sub(clipped.width())))
}

/// Wraps spans. The first line starts with `prefix`, and the others line up after it.
pub fn wrap(prefix: Span<'static>, spans: &[Span<'static>], width: usize) -> Vec<Line<'static>> {
    let (whole, indent) =
        (spans.iter().map(|span| span.content.as_ref()).collect::<String>(), prefix.width());
    let (mut lines, mut start, mut margin) = (vec![], 0, prefix);
    for end in line_ends(&whole, width.saturating_sub(indent).max(1)) {
        let (mut line, mut offset) = (vec![std::mem::replace(&mut margin, gap(indent))], 0);
        for span in spans {
            let (from, to) = (start.max(offset), end.min(offset + span.content.len()));
            line.extend((from < to).then(|| Span::styled(whole[from..to].to_string(), span.style)));
            offset += span.content.len();
        }
        lines.push(Line::from(line));
        start = end;
    }
    lines
}

pub fn paragraph(text: &str, style: Style, width: usize) -> Vec<Line<'static>> {
    signed("", text, style, style, width)
}

/// A paragraph with a sign in its margin.
pub fn signed(sign: &str, text: &str, sign_style: Style, style: Style, width: usize) -> Vec<Line<'static>> {
    let margin = |first: bool| if first { span(sign, sign_style) } else { gap(sign.width()) };
    text.lines()
        .enumerate()
        .flat_map(|(index, line)| wrap(margin(index == 0), &[span(line, style)], width))
        .collect()
}

pub fn styled(paragraph: &crate::lesson::Paragraph, base: Style, theme: Theme) -> Vec<Span<'static>> {
    let style = |emphasis| match emphasis {
        Emphasis::None => base,
        Emphasis::Strong => base.bold(),
        Emphasis::Slanted => base.italic(),
        Emphasis::Code => theme.style(Role::Literal),
    };
    paragraph.spans.iter().map(|piece| span(&piece.text, style(piece.emphasis))).collect()
}

pub fn prose(prose: &Prose, base: Style, theme: Theme, width: usize) -> Vec<Line<'static>> {
    let lines = |paragraph: &crate::lesson::Paragraph| match &paragraph.kind {
        ParagraphKind::Text | ParagraphKind::Verbatim => wrap(gap(0), &styled(paragraph, base, theme), width),
        ParagraphKind::Item(bullet) => {
            wrap(span(format!("{bullet} "), theme.accent()), &styled(paragraph, base, theme), width)
        }
        ParagraphKind::Formula => wrap(gap(2), &styled(paragraph, theme.accent(), theme), width),
    };
    prose.0.iter().flat_map(lines).collect()
}

/// One of a question's choices, lit if what is typed names it.
pub fn choice(number: &str, words: &str, typed: &str, theme: Theme, width: usize) -> Vec<Line<'static>> {
    let is_picked = typed.split([' ', ',']).any(|piece| piece == number);
    let sign = format!("{} {number}. ", if is_picked { "▸" } else { " " });
    signed(&sign, words, theme.accent(), if is_picked { theme.accent() } else { Style::new() }, width)
}

/// A share from 0 to 1 as a bar.
pub fn meter(share: f64, cells: usize, style: Style, theme: Theme) -> [Span<'static>; 2] {
    let filled = ((share * cells as f64).round() as usize).min(cells);
    [span("■".repeat(filled), style), span("·".repeat(cells - filled), theme.border(false))]
}

pub fn verdict_style(verdict: Verdict, theme: Theme) -> Style {
    theme.style(match verdict {
        Verdict::Correct => Role::Good,
        Verdict::Wrong => Role::Bad,
        Verdict::FollowThrough => Role::Focus,
        Verdict::Unreadable | Verdict::Pending => Role::Asked,
    })
}

pub fn feedback(mark: &crate::lesson::Mark, theme: Theme, width: usize) -> Vec<Line<'static>> {
    let style = verdict_style(mark.verdict, theme);
    signed(&format!("{} ", mark.verdict.sign()), &mark.feedback, style, style.not_bold(), width)
}
