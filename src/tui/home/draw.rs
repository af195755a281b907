//! Drawing the home screen: the list on the left, and on the right what the chosen row leads to.

use super::standing::Next;
use super::{Home, Row};
use crate::base::words::count;
use crate::catalogue::Entry;
use crate::lesson::Prose;
use crate::lesson::figure::Role;
use crate::topics::topic;
use crate::tui::canvas::{Canvas, centred, split_left, split_top};
use crate::tui::text::{self, clip, fit, span};
use crate::tui::theme::Theme;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

const WELCOME: [(&str, &str); 4] = [
    ("Enter", "answer your first question"),
    ("↑ ↓", "choose a topic, or type to search"),
    ("F10", "look up a term, in English or Korean"),
    ("F1", "the keys of any screen"),
];

/// The right panel's lines, a paragraph at a time.
struct Preview {
    lines: Vec<Line<'static>>,
    theme: Theme,
    width: usize,
}

impl Home {
    pub(super) fn draw_panels(&mut self, canvas: &mut Canvas, area: Rect) {
        let (theme, (header, body)) = (canvas.theme, split_top(area, 1));
        let tagline = span("  metaheuristics and search-based testing, step by step", theme.muted());
        canvas.put(Line::from(vec![span(" evotutor ", theme.accent().reversed()), tagline]), header);
        let body = centred(body, 160, body.height);
        let (left, right) = split_left(body, (body.width / 2 + 6).min(74));
        let inner = canvas.panel(left, "Exercises", true);
        let list = self.search.draw_search(canvas, inner, "type to search");
        let (rows, mut lines, mut chosen_line) = (self.rows(), vec![], 0);
        for (index, &row) in rows.iter().enumerate() {
            let follows_doings = index > 0 && super::DOINGS.contains(&rows[index - 1]);
            lines.extend((follows_doings && matches!(row, Row::Topic(_))).then(|| (Line::default(), None)));
            chosen_line = if index == self.chosen { lines.len() } else { chosen_line };
            lines.push((self.line(row, index == self.chosen, canvas, list.width.into()), Some(index)));
        }
        canvas.list(lines, chosen_line, left, list);
        let inner = canvas.panel(right, "", false);
        let mut preview = Preview { lines: vec![], theme, width: usize::from(inner.width).min(80) };
        match rows.get(self.chosen) {
            Some(&row) => self.preview(row, &mut preview),
            None => preview.add("Nothing matches. Esc clears the search.", theme.muted()),
        }
        if let Some(last) =
            usize::from(inner.height).checked_sub(1).filter(|last| preview.lines.len() > last + 1)
        {
            preview.lines[last] = Line::from(span("…", theme.muted()));
        }
        canvas.lines(preview.lines, inner);
    }

    fn line(&self, row: Row, is_chosen: bool, canvas: &Canvas, width: usize) -> Line<'static> {
        let (theme, standing, title) = (canvas.theme, &self.standing, self.title(row));
        let asking = |note: String| vec![span(note, theme.style(Role::Asked))];
        let (label, right) = match (row, &standing.next) {
            (Row::Next, Next::Resume(name)) => (format!("{title}: {name}"), vec![]),
            (Row::Next, Next::After(entry)) => (format!("{title}: {}", self.entries[*entry].title), vec![]),
            (Row::Revise, _) if standing.wanted > 0 => {
                (title.into(), asking(count(standing.wanted, "skill")))
            }
            (Row::Exam, _) if standing.exam_seconds.is_some() => (title.into(), asking("unfinished".into())),
            (Row::Topic(index), _) => {
                let is_open = self.topics[index].is_open || !self.search.is_empty();
                let mastery = self.mastery(index);
                let meter = text::meter(
                    mastery.unwrap_or(0.0).into(),
                    if width > 50 { 10 } else { 4 },
                    theme.style(Role::Good),
                    theme,
                );
                let right = [text::gap(1)].into_iter().chain(meter).chain([percent(mastery, theme)]);
                (format!("{} {title}", if is_open { "−" } else { "+" }), right.collect())
            }
            (Row::Exercise(index), _) => {
                let level = self.entries[index].difficulty.map_or("", |level| level.name());
                let mastery = standing.exercises[index].map(|(mastery, _)| mastery);
                (
                    format!("  {title}"),
                    vec![span(format!(" {level}"), theme.muted()), percent(mastery, theme)],
                )
            }
            _ => (title.into(), vec![]),
        };
        let style = match row {
            _ if is_chosen => theme.accent(),
            Row::Topic(_) => theme.style(Role::Heading),
            _ => Style::new(),
        };
        let room = width.saturating_sub(2 + right.iter().map(Span::width).sum::<usize>());
        Line::from_iter([canvas.marker(is_chosen), span(fit(&label, room), style)].into_iter().chain(right))
    }

    /// The mean over a topic's exercises, once any has been tried.
    fn mastery(&self, topic: usize) -> Option<f32> {
        let exercises = &self.standing.exercises[self.topics[topic].entries.clone()];
        let total = exercises.iter().flatten().map(|(mastery, _)| *mastery).reduce(|sum, next| sum + next)?;
        Some(total / exercises.len() as f32)
    }

    fn preview(&self, row: Row, out: &mut Preview) {
        let (theme, standing) = (out.theme, &self.standing);
        match (row, &standing.next) {
            (Row::Exercise(index), _) | (Row::Next, &Next::After(index)) => {
                return self.preview_exercise(index, out);
            }
            _ => out.add(self.title(row), theme.accent()),
        }
        match (row, &standing.next) {
            (Row::Next, Next::Resume(title)) => {
                out.add(title, theme.style(Role::Heading));
                out.say("Go on where you left off, with the same numbers and the answers that you gave.");
            }
            (Row::Next, _) => {
                out.say(
                    "Each exercise asks before it tells, and names your mistake when you make one. \
                 Your progress is kept.",
                );
                out.keys(&WELCOME);
            }
            (Row::Revise, _) => {
                out.say(match (standing.is_first_run, standing.wanted) {
                    (true, _) => {
                        "Once you have answered some questions, this sets fresh variants of your weakest \
                 skills, and of those that you are about to forget."
                    }
                    (_, 0) => {
                        "Nothing is weak or due. You can still revise ahead, with the skills that will \
                 fade first."
                    }
                    _ => "Fresh variants of these first:",
                });
                for (label, is_weak) in &standing.skills {
                    out.item(if *is_weak { "weak " } else { "due  " }, label, theme.style(Role::Asked));
                }
                if !standing.mistakes.is_empty() {
                    out.say("Mistakes that recur:");
                }
                standing.mistakes.iter().for_each(|mistake| out.item("✗ ", mistake, theme.style(Role::Bad)));
            }
            (Row::Exam, _) => {
                if let Some(seconds) = standing.exam_seconds {
                    let left = count(seconds.div_ceil(60) as usize, "minute");
                    out.add(&format!("Your paper is waiting, with {left} left."), theme.style(Role::Asked));
                }
                out.say(
                    "A timed paper of fresh variants on the topics that you choose. There is no \
                 feedback until you hand it in. Then come your marks, and the working for each \
                 one that you lost.",
                );
            }
            (Row::Check, _) => out.say(
                "Worked a problem on paper? Paste its matrix, code or decision, and type in any \
                 of your figures, in any order. You will see where the working first goes wrong, \
                 and which figures merely follow from that.",
            ),
            (Row::New, _) => out.say(
                "A freshly generated problem of any kind, with numbers that suit working by hand. \
                 There is no end to them.",
            ),
            (Row::Lectures, _) => {
                out.say("The worked solutions that go with each lecture of the course, one after another.");
                out.keys(&[
                    ("F12", "the outline, to jump through"),
                    ("F11", "the projector setting"),
                    ("Tab", "pause to ask the room"),
                ]);
            }
            (Row::Topic(index), _) => self.preview_topic(index, out),
            (Row::Exercise(_), _) => {}
        }
    }

    fn preview_topic(&self, index: usize, out: &mut Preview) {
        let (theme, range) = (out.theme, self.topics[index].entries.clone());
        let tried = self.standing.exercises[range.clone()].iter().flatten().count();
        out.add(&format!("{}, {tried} tried", count(range.len(), "exercise")), theme.muted());
        out.lines.push(Line::default());
        for entry in &self.entries[range] {
            out.lines.push(Line::from(span(clip(&entry.title, out.width), Style::new())));
            if out.width >= 50 {
                out.lines.extend(text::signed("  ", &point(entry), Style::new(), theme.muted(), out.width));
            }
        }
    }

    fn preview_exercise(&self, index: usize, out: &mut Preview) {
        let (theme, entry) = (out.theme, &self.entries[index]);
        out.add(&entry.title, theme.accent());
        let level = entry.difficulty.map(|level| format!(", {level}")).unwrap_or_default();
        out.add(&format!("{}{level}", entry.kind), theme.muted());
        if let Some((_, counts)) = self.standing.exercises[index] {
            out.add(&counts.to_string(), theme.style(Role::Good).not_bold());
        }
        if out.width < 50 || entry.statement.is_empty() {
            out.say(&point(entry));
        } else {
            out.lines.push(Line::default());
            out.lines.extend(text::prose(&statement(entry), Style::new(), theme, out.width));
        }
        out.keys(&[
            ("Enter", "Practise: each step asks before it tells."),
            ("Tab", "Present: the worked solution, step by step."),
        ]);
    }
}

impl Preview {
    fn add(&mut self, text: &str, style: Style) {
        self.lines.extend(text::paragraph(text, style, self.width));
    }

    fn say(&mut self, text: &str) {
        self.lines.push(Line::default());
        self.add(text, Style::new());
    }

    fn item(&mut self, sign: &str, text: &str, style: Style) {
        self.lines.extend(text::signed(sign, text, style, Style::new(), self.width));
    }

    fn keys(&mut self, keys: &[(&str, &str)]) {
        self.lines.push(Line::default());
        for (key, meaning) in keys {
            self.lines.extend(text::signed(
                &fit(key, 7),
                meaning,
                self.theme.accent(),
                self.theme.muted(),
                self.width,
            ));
        }
    }
}

fn percent(mastery: Option<f32>, theme: Theme) -> Span<'static> {
    mastery.map_or(text::gap(5), |mastery| {
        let role = if mastery >= 1.0 { Role::Good } else { Role::Plain };
        span(format!("{:>4.0}%", 100.0 * mastery), theme.style(role))
    })
}

fn statement(entry: &Entry) -> Prose {
    // A value in the statement may be an answer, and is not known until the exercise is solved.
    let is_result = |id: &str| id.starts_with(|c: char| c.is_ascii_lowercase()) && id.contains(['.', '_']);
    Prose::markdown(&entry.statement, &|id| is_result(id).then(|| "…".into()))
}

/// The statement's first sentence, or what its kind is about.
fn point(entry: &Entry) -> String {
    let Some(text) = statement(entry).0.first().map(|paragraph| paragraph.text()) else {
        return topic(&entry.kind).map_or("", |topic| topic.about).into();
    };
    let end = [". ", "? ", "! "].iter().filter_map(|stop| text.find(stop)).min();
    end.map_or(text.clone(), |end| text[..=end].into())
}
