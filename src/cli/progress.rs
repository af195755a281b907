//! `evotutor progress`

use super::output::Output;
use super::{DataFolder, Format, Outcome, print, print_json};
use crate::base::words::{count, printable};
use crate::export::text::grid;
use crate::notation::fault::Fault;
use crate::progress::{self, History, Store};
use serde_json::json;
use std::io::{IsTerminal, Write};
use std::path::Path;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    /// The form of the output
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write out every record, as a file that another computer's data folder can take
    Export(Output),
    /// Forget every answer, once you have confirmed it
    Reset {
        /// Do not ask
        #[arg(long)]
        yes: bool,
    },
}

impl Options {
    pub fn run(self, data: &DataFolder) -> Outcome {
        let folder = data.path()?;
        let mut store = Store::in_folder(&folder);
        if let Some(Command::Export(output)) = &self.command {
            return output.write(&store.export()?);
        }
        store.refresh()?;
        let answers = count(store.history().answers(), "answer");
        match (self.command, self.format) {
            (Some(Command::Reset { yes }), _) => {
                if !yes && !confirm(&format!("This forgets {answers} in {}.", folder.display()))? {
                    return print("Nothing was changed.\n");
                }
                store.reset()?;
                print(&format!("Forgot {answers}.\n"))
            }
            (_, Format::Text) => print(&printable(&report(store.history(), &folder))),
            (_, Format::Json) => print_json(&summary(store.history(), &folder)),
        }
    }
}

fn confirm(warning: &str) -> Result<bool, Fault> {
    if !std::io::stdin().is_terminal() {
        return Err(Fault::new("a reset has to be confirmed", "run it in a terminal, or add --yes"));
    }
    let mut reply = String::new();
    let asked = write!(std::io::stderr(), "{} Type yes to go on: ", printable(warning));
    let has_replied = asked.and_then(|()| std::io::stdin().read_line(&mut reply)).is_ok();
    Ok(has_replied && ["yes", "y", "예"].contains(&reply.trim().to_lowercase().as_str()))
}

fn report(history: &History, folder: &Path) -> String {
    let heading = format!("{} recorded in {}\n", count(history.answers(), "answer"), folder.display());
    if history.answers() == 0 {
        return heading + "Run `evotutor` and press Enter to start.\n";
    }
    let head =
        |first: &str| [first, "mastery", "unaided", "assisted", "revealed", "wrong tries"].map(String::from);
    let row = |name: String, mastery: f32, counts: progress::Counts| {
        let counts = [counts.unaided, counts.assisted, counts.revealed, counts.wrong].map(|n| n.to_string());
        [name, format!("{:.0}%", 100.0 * mastery)].into_iter().chain(counts).collect::<Vec<_>>()
    };
    let exercises = history.exercises.iter().map(|(id, own)| row(id.clone(), own.mastery(), own.counts));
    let skills = history.skills().map(|skill| {
        let need = if skill.is_weak() {
            "weak"
        } else if skill.is_due(progress::now()) {
            "due"
        } else {
            ""
        };
        [row(skill.label(), skill.mastery, skill.counts), vec![need.into()]].concat()
    });
    let mut sections = vec![
        heading,
        grid([head("Exercise").into()].into_iter().chain(exercises).collect()),
        grid([[&head("Skill")[..], &[String::new()]].concat()].into_iter().chain(skills).collect()),
    ];
    let mistakes = history.recurring_mistakes();
    let lines = mistakes.iter().map(|(skill, mistake)| {
        format!("  {} times in {}: {}\n", mistake.times, skill.label(), mistake.feedback)
    });
    sections.extend(
        (!mistakes.is_empty()).then(|| format!("Mistakes that recur\n{}", lines.collect::<String>())),
    );
    sections.join("\n")
}

fn summary(history: &History, folder: &Path) -> serde_json::Value {
    let share = |share: f32| (f64::from(share) * 1000.0).round() / 1000.0;
    let exercises = history.exercises.iter();
    let exercises = exercises
        .map(|(id, own)| json!({ "id": id, "mastery": share(own.mastery()), "answers": own.counts }));
    let skills = history.skills().map(|skill| {
        json!({
            "kind": skill.kind, "name": skill.name, "mastery": share(skill.mastery), "answers": skill.counts,
            "weak": skill.is_weak(), "due": skill.is_due(progress::now()),
        })
    });
    let mistakes = history.recurring_mistakes().into_iter().map(|(skill, mistake)| {
        json!({ "kind": skill.kind, "skill": skill.name, "mistake": mistake.name, "times": mistake.times })
    });
    json!({
        "folder": folder.to_string_lossy(),
        "exercises": Vec::from_iter(exercises),
        "skills": Vec::from_iter(skills),
        "recurring_mistakes": Vec::from_iter(mistakes),
    })
}
