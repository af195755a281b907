//! The choices that the home screen leads to.

use crate::base::words::count;
use crate::catalogue::{self, Playlist};
use crate::topics::variant::Difficulty;
use crate::topics::{TOPICS, Topic};
use crate::tui::command::{Command, MenuItem};

pub fn kinds_to_check() -> Command {
    kinds("Which kind of problem is it?", Command::OwnProblem)
}

pub fn kinds_to_set() -> Command {
    kinds("Which kind of problem?", |topic| {
        let item = |&level: &Difficulty| MenuItem::new(level.name(), Command::Generate(topic, level));
        Command::Menu("How hard?", Difficulty::ALL.iter().map(item).collect())
    })
}

pub fn lectures() -> Command {
    let item = |lecture: Playlist| match lecture.entries() {
        Ok(entries) => {
            let note = count(entries.len(), "exercise");
            MenuItem::new(lecture.title, Command::Lecture(entries)).noting(note)
        }
        Err(error) => MenuItem::new(lecture.title, Command::Complain(error.brief())),
    };
    Command::Menu("Present which lecture?", catalogue::lectures().into_iter().map(item).collect())
}

fn kinds(title: &'static str, command: impl Fn(&'static Topic) -> Command) -> Command {
    let item = |topic: &'static Topic| MenuItem::new(topic.name, command(topic)).noting(topic.kind);
    Command::Menu(title, TOPICS.iter().map(item).collect())
}
