//! Sharing an area among figures.

use super::Drawing;
use crate::lesson::figure::{Body, Figure};
use crate::tui::canvas::{split_left, split_top};
use crate::tui::theme::Theme;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use unicode_width::UnicodeWidthStr;

/// A border and a space on each side; a border above and below.
const FRAME: Size = Size::new(4, 2);
/// The least that a panel may shrink to before it waits for another page.
const LEAST_HEIGHT: u16 = 5;
const CHART: Size = Size::new(32, 8);
const TALLEST_CHART: u16 = 28;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrangement {
    /// Each figure takes what it needs.
    Flowing,
    /// Two panels above and the rest below, which stay put while an animation changes what is in them.
    Steady,
    /// A page for each figure.
    Single,
}

/// Each figure's index, and its panel.
pub type Page = Vec<(usize, Rect)>;

#[derive(Clone, Copy)]
struct Need {
    figure: usize,
    size: Size,
    is_elastic: bool,
}

fn needs(figures: &[Figure], theme: Theme) -> Vec<Need> {
    figures.iter().enumerate().map(|(index, figure)| Need::of(index, figure, theme)).collect()
}

/// How many rows the figures need at this width to be seen whole.
pub fn least_height(figures: &[Figure], width: u16, theme: Theme) -> u16 {
    pack(figures, &needs(figures, theme), Size::new(width, 0))
        .iter()
        .fold(0, |sum, row| tallest(row).saturating_add(sum))
}

/// Puts each figure in the first row with room for it. A spare one must cost the others nothing.
fn pack(figures: &[Figure], needs: &[Need], area: Size) -> Vec<Vec<Need>> {
    let mut rows: Vec<Vec<Need>> = vec![];
    for is_spare in [false, true] {
        for need in needs.iter().filter(|need| figures[need.figure].is_spare == is_spare) {
            let mut grown = rows.clone();
            match grown.iter_mut().find(|row| {
                row.iter().map(|other| u32::from(other.size.width)).sum::<u32>() + u32::from(need.size.width)
                    <= area.width.into()
            }) {
                Some(row) => row.push(*need),
                None => grown.push(vec![*need]),
            }
            let height = |rows: &[Vec<Need>]| rows.iter().map(|row| u32::from(tallest(row))).sum::<u32>();
            let squeezes_a_chart = grown.len() > rows.len()
                && rows.iter().flatten().any(|other| other.is_elastic)
                && area.height < 26;
            if !is_spare || (height(&grown) <= height(&rows).max(area.height.into()) && !squeezes_a_chart) {
                rows = grown;
            }
        }
    }
    rows
}

pub fn pages(figures: &[Figure], arrangement: Arrangement, area: Rect, theme: Theme) -> Vec<Page> {
    if arrangement == Arrangement::Steady && figures.len() >= 2 {
        return vec![steady(figures.len(), area)];
    }
    if arrangement == Arrangement::Single {
        return needs(figures, theme).into_iter().map(|need| flow(&[vec![need]], area)).collect();
    }
    let mut pages: Vec<Vec<Vec<Need>>> = vec![];
    for row in pack(figures, &needs(figures, theme), area.as_size()) {
        // A later row is worth squeezing in only if it costs the earlier ones little.
        let fits = |page: &Vec<Vec<Need>>| {
            page.iter()
                .chain([&row])
                .map(|row| tallest(row).min(LEAST_HEIGHT.max(area.height * 3 / 5)))
                .sum::<u16>()
                <= area.height + 1
        };
        match pages.last_mut().filter(|page| fits(page)) {
            Some(page) => page.push(row),
            None => pages.push(vec![row]),
        }
    }
    pages.iter().map(|rows| flow(rows, area)).collect()
}

impl Need {
    fn of(index: usize, figure: &Figure, theme: Theme) -> Self {
        let is_elastic = matches!(figure.body, Body::Chart(_) | Body::Grid(_) | Body::Wheel(_));
        let fit = |length: usize, frame: u16| {
            u16::try_from(length).unwrap_or(u16::MAX).saturating_add(frame).min(2000)
        };
        let size = if is_elastic {
            CHART
        } else {
            let drawing = Drawing::of(&figure.body, Size::ZERO, theme);
            Size::new(
                fit(drawing.width().max((figure.title.width() + 1).min(24)), FRAME.width),
                fit(drawing.height().max(1), FRAME.height),
            )
        };
        Self { figure: index, size, is_elastic }
    }
}

fn tallest(row: &[Need]) -> u16 {
    row.iter().map(|need| need.size.height).max().unwrap_or(0)
}

fn flow(rows: &[Vec<Need>], area: Rect) -> Page {
    let mut heights: Vec<u16> = rows.iter().map(|row| tallest(row).min(area.height)).collect();
    while heights.iter().sum::<u16>() > area.height {
        heights.iter_mut().max().into_iter().for_each(|tallest| *tallest -= 1);
    }
    for (row, index) in rows.iter().zip(0..) {
        let (spare, height) = (area.height - heights.iter().sum::<u16>(), heights[index]);
        // Twice its lines lets a table leave a blank one between its rows.
        let airy = 2 * height.saturating_sub(FRAME.height) + FRAME.height + 1;
        heights[index] = match row.iter().any(|need| need.is_elastic) {
            true => (height + spare).min(TALLEST_CHART.max(height)),
            false if airy <= height + spare / (rows.len() - index) as u16 => airy,
            false => height + spare.min(2 * u16::from(rows.len() == 1)),
        };
    }
    let (mut rest, mut page) = (area, vec![]);
    for (row, height) in rows.iter().zip(heights) {
        let strip;
        (strip, rest) = split_top(rest, height);
        page.extend(across(row, strip));
    }
    page
}

/// Spare width goes mostly to charts, or else to all in proportion.
fn across(row: &[Need], area: Rect) -> Page {
    let spare = area.width.saturating_sub(row.iter().map(|need| need.size.width).sum());
    let weight =
        |need: &Need| u32::from(need.size.width) * if need.is_elastic && area.width > 100 { 2 } else { 1 };
    let (total, mut rest) = (row.iter().map(weight).sum::<u32>().max(1), area);
    let place = |(position, need): (usize, &Need)| {
        let width = if position + 1 == row.len() {
            rest.width
        } else {
            need.size.width + (u32::from(spare) * weight(need) / total) as u16
        };
        let panel;
        (panel, rest) = split_left(rest, width);
        (need.figure, panel)
    };
    row.iter().enumerate().map(place).collect()
}

fn steady(figures: usize, area: Rect) -> Page {
    let below = if figures > 2 && area.height >= 14 { (area.height * 2 / 5).max(7) } else { 0 };
    let (top, bottom) = split_top(area, area.height - below);
    let (left, right) = split_left(top, area.width / 2);
    let weights = (2..figures).map(|index| Constraint::Fill(if index == 2 { 2 } else { 1 }));
    let lower = Layout::horizontal(weights).split(bottom);
    [left, right].into_iter().chain(lower.iter().copied().filter(|_| below > 0)).enumerate().collect()
}
