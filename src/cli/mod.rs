//! The command line, a file to a command.

mod bar;
mod check;
mod compare;
mod exam;
mod export;
mod grade;
mod import;
mod lint;
mod list;
mod manual;
mod new;
mod output;
mod papers;
mod progress;
mod solve;

use crate::catalogue;
use crate::notation::fault::{Fault, InputError};
use crate::topics::{self, Exercise};
use crate::tui::{self, Appearance, Mode, Start};
use clap::{Parser, Subcommand, ValueEnum};
use std::io::{BufWriter, ErrorKind, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const NOT_RIGHT: u8 = 1;
const BAD_INPUT: u8 = 2;

/// A tutor for metaheuristics and search-based software testing.
///
/// EXERCISE is a file, the id of a bundled exercise, or - for standard input.
/// Exit status: 0 fine, 1 an answer is not right, 2 bad input.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// An exercise to practise, or files and folders to choose from. The default is the bundled ones
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    launch: Launch,
}

/// How the app is started, by whichever command.
#[derive(clap::Args)]
struct Launch {
    #[command(flatten)]
    appearance: Appearance,
    #[command(flatten)]
    data: DataFolder,
}

#[derive(clap::Args)]
struct DataFolder {
    /// Where progress is kept. The default is evotutor in the platform's data folder
    #[arg(long, global = true, value_name = "DIR", env = "EVOTUTOR_DATA_DIR")]
    data_dir: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Show worked solutions, a step to a key press
    Present {
        /// Exercises, folders or playlists. With none, choose a lecture of the course
        #[arg(value_name = "EXERCISE")]
        exercises: Vec<PathBuf>,
        /// Pause before each result, with its question on the screen
        #[arg(long)]
        ask_the_room: bool,
    },
    /// Sit a timed mock paper of fresh variants, or resume one
    Exam(exam::Options),
    /// Show, export or reset your progress
    Progress(progress::Options),
    /// Print the worked solution
    Solve(solve::Options),
    /// Mark answers, or with none open Check mode
    Check(check::Options),
    /// Run a search and its rivals over many seeds, against random search
    Compare(compare::Options),
    /// Write a question paper or its solutions as Markdown, HTML, LaTeX or Moodle XML
    Export(export::Options),
    /// Set a different paper for each student of a class, with the keys
    Papers(papers::Options),
    /// Mark a class's answers to those papers
    Grade(grade::Options),
    /// Turn a real project's coverage or history into an exercise
    Import(import::Options),
    /// List the bundled exercises, or those in files and folders
    List(list::Options),
    /// Print a generated exercise, commented as a template
    New(new::Options),
    /// Check that exercises load, solve, and accept their own answers
    Lint(lint::Options),
    /// Print the JSON Schema of exercise files, for completion in editors
    Schema,
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, as roff
    Manual,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

type Outcome = Result<ExitCode, InputError>;

pub fn run() -> ExitCode {
    let Arguments { command, paths, launch } = Arguments::parse();
    let appearance = launch.appearance.clone();
    let outcome = match command {
        None => practise(&paths, &launch),
        Some(Command::Present { exercises, ask_the_room }) => present(&exercises, ask_the_room, &launch),
        Some(Command::Exam(options)) => options.run(&launch),
        Some(Command::Progress(options)) => options.run(&launch.data),
        Some(Command::Solve(options)) => options.run(&appearance),
        Some(Command::Check(options)) => options.run(&launch),
        Some(Command::Compare(options)) => options.run(&appearance),
        Some(Command::Export(options)) => options.run(),
        Some(Command::Papers(options)) => options.run(),
        Some(Command::Grade(options)) => options.run(),
        Some(Command::Import(options)) => options.run(),
        Some(Command::List(options)) => options.run(),
        Some(Command::New(options)) => options.run(),
        Some(Command::Lint(options)) => options.run(),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Manual) => manual::page(),
        Some(Command::Schema) => print_json(&topics::schema()),
    };
    outcome.unwrap_or_else(|error| {
        complain(&error);
        ExitCode::from(BAD_INPUT)
    })
}

fn practise(paths: &[PathBuf], launch: &Launch) -> Outcome {
    let entries = if paths.is_empty() { catalogue::bundled() } else { catalogue::gather(paths)? };
    launch.open(match (paths, &entries[..]) {
        ([path], [only]) if !path.is_dir() => Start::Open(Mode::Practise, vec![only.source.clone()]),
        _ => Start::Home(entries),
    })
}

fn present(names: &[PathBuf], asks_the_room: bool, launch: &Launch) -> Outcome {
    launch.open(Start::Lecture { playlist: catalogue::gather(names)?, asks_the_room })
}

impl Launch {
    fn open(&self, start: Start) -> Outcome {
        let store = crate::progress::Store::in_folder(&self.data.path()?);
        tui::run(start, &self.appearance, store).map(|()| ExitCode::SUCCESS)
    }
}

impl DataFolder {
    fn path(&self) -> Result<PathBuf, Fault> {
        self.data_dir.clone().map_or_else(crate::progress::default_folder, Ok)
    }
}

fn load(name: &Path, seed: Option<u64>) -> Result<Exercise, InputError> {
    let source = catalogue::find(name)?;
    bar::watched(|progress| Exercise::load_with_seed(source, seed, progress))
}

fn complain(error: &InputError) {
    // There is nowhere left to report a failure to report.
    let _ = writeln!(std::io::stderr(), "{error}");
}

/// A remark that is no part of the output.
fn tell(remark: &str) {
    // The work is done whether or not anyone is listening.
    let _ = writeln!(std::io::stderr(), "{}", crate::base::words::printable(remark));
}

/// A reader that has gone away, as `head` does, is not an error.
fn write_out(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> std::io::Result<()>) -> Outcome {
    let mut out = BufWriter::new(std::io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Fault::new(format!("cannot write the output: {error}"), "check that there is room for it")
                .into())
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn print(text: &str) -> Outcome {
    write_out(|out| out.write_all(text.as_bytes()))
}

fn print_json(value: &impl serde::Serialize) -> Outcome {
    write_out(|out| {
        serde_json::to_writer_pretty(&mut *out, value).map_err(Into::into).and_then(|()| writeln!(out))
    })
}
