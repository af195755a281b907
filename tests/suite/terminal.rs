//! The real binary in a pseudo-terminal.
#![cfg(unix)]

use crate::support::stored;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_evotutor");
const PAGE_DOWN: &str = "\x1b[6~";

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    child: Box<dyn Child + Send + Sync>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
    /// The data folder, so that no test touches the real one.
    data: Rc<TempDir>,
}

impl Terminal {
    fn start(arguments: &[&str]) -> Self {
        Self::sharing(Rc::new(tempfile::tempdir().unwrap()), &[&[PROGRAM], arguments].concat())
    }

    fn sharing(data: Rc<TempDir>, command_line: &[&str]) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::from_argv(command_line.iter().map(Into::into).collect());
        command.env("EVOTUTOR_DATA_DIR", data.path());
        command.env("TERM", "xterm-256color");
        let (child, (sender, output)) = (pair.slave.spawn_command(command).unwrap(), channel());
        let mut reader = pair.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 8192];
            while reader
                .read(&mut bytes)
                .is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok())
            {}
        });
        Self {
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            data,
            output,
            screen: vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0),
        }
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) -> &mut Self {
        while !self.screen.screen().contents().contains(text) {
            match self.output.recv_timeout(Duration::from_secs(30)) {
                Ok(bytes) => self.screen.process(&bytes),
                Err(_) => panic!("no {text:?} in\n{}", self.screen.screen().contents()),
            }
        }
        self
    }

    fn send(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Ends it with no chance to tidy up.
    fn kill(&mut self) {
        let id = self.child.process_id().unwrap().to_string();
        assert!(std::process::Command::new("sh").args(["-c", "kill -9 $0", &id]).status().unwrap().success());
        self.child.wait().unwrap();
    }

    /// The exit status, once the terminal is seen to be as it was.
    fn finish(&mut self) -> u32 {
        let status = self.child.wait().unwrap().exit_code();
        self.output.iter().for_each(|bytes| self.screen.process(&bytes));
        let screen = self.screen.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        status
    }
}

#[test]
fn a_student_sits_a_whole_problem() {
    let mut terminal = Terminal::start(&[]);
    terminal
        .wait_for("Start here")
        .send("exam 3\r")
        .wait_for("Enter next")
        .send("\r")
        .wait_for("does T1 execute");
    terminal.send("S2 S5 S7\r").wait_for("S2 does not belong").send("\t").wait_for("Hint 1");
    terminal.screen.screen_mut().set_size(40.try_into().unwrap(), 130.try_into().unwrap());
    terminal.master.resize(PtySize { rows: 40, cols: 130, ..PtySize::default() }).unwrap();
    terminal.wait_for("F4 variant").send(&"\x7f".repeat(8)).send("s3, s5, s7\r").wait_for("(assisted)");
    for (question, answer) in [
        ("does T2 execute", "S2 S6 S7"),
        ("statement coverage of the whole", "100%"),
        ("branch coverage of D1?", "1"),
        ("branch coverage of D2?", "2/2"),
        ("coverage of a in D1?", "0,5"),
        ("coverage of b in D1?", "1"),
        ("coverage of c in D2?", "1"),
        ("For which conditions", "\x1b[200~b\x1b[201~"),
        ("MC/DC-adequate for D1?", "아니오"),
    ] {
        terminal.send("\r").wait_for(question).send(answer).send("\r").wait_for("(unaided)");
    }
    terminal
        .send("\r")
        .wait_for("would you add")
        .send(PAGE_DOWN)
        .wait_for("(revealed)")
        .send("\r")
        .wait_for("What to remember");
    terminal.send("\r").wait_for("You had help with 2 questions").send("\x03");
    assert_eq!(terminal.finish(), 0);
}

#[test]
fn a_file_reloads_and_a_signal_gives_the_terminal_back() {
    let folder = tempfile::tempdir().unwrap();
    let (path, draft) = (folder.path().join("d.toml"), folder.path().join("draft"));
    std::fs::write(&path, "kind = 'decision'\ndecision = 'first or b'").unwrap();
    let mut terminal = Terminal::start(&["present", path.to_str().unwrap()]);
    terminal.wait_for("first or b");
    std::fs::write(&draft, "kind = 'decision'\ndecision = 'second and b'").unwrap();
    std::fs::rename(&draft, &path).unwrap();
    let id = terminal.wait_for("second and b").child.process_id().unwrap().to_string();
    assert!(std::process::Command::new("sh").args(["-c", "kill $0", &id]).status().unwrap().success());
    assert_eq!(terminal.finish(), 0);
}

#[test]
fn bad_input_is_reported_on_an_unharmed_terminal() {
    let mut terminal = Terminal::start(&["present", concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")]);
    assert_eq!(terminal.wait_for("does not say its `kind`").finish(), 2);
}

#[test]
fn a_matrix_beside_the_exercise_reloads() {
    let folder = tempfile::tempdir().unwrap();
    let (path, matrix) = (folder.path().join("p.toml"), folder.path().join("data/m.csv"));
    std::fs::create_dir(folder.path().join("data")).unwrap();
    std::fs::write(&path, "kind = 'prioritisation'\ncoverage = 'data/m.csv'").unwrap();
    std::fs::write(&matrix, ",S1,S2\nlogin,1,0\nT2,0,1\n").unwrap();
    let mut terminal = Terminal::start(&["present", path.to_str().unwrap()]);
    terminal.wait_for("login");
    std::fs::write(&matrix, ",S1,S2\nrefund,1,0\nT2,0,1\n").unwrap();
    assert_eq!(terminal.wait_for("refund").send("\x03").finish(), 0);
}

#[test]
fn an_answer_that_was_marked_survives_a_kill_and_is_continued_from() {
    let mut terminal = Terminal::start(&["exam-4-faults"]);
    terminal.wait_for("Enter next").send("\r0.6 0.8 1 1\r").wait_for("(unaided)").kill();
    assert_eq!(stored(terminal.data.path()).history().exercises["exam-4-faults"].counts.unaided, 1);
    let mut again = Terminal::sharing(terminal.data, &[PROGRAM]);
    assert_eq!(again.wait_for("Continue: Exam 4").send("\r").wait_for("2/10").send("\x03").finish(), 0);
}

#[test]
fn a_killed_exam_resumes() {
    let mut terminal = Terminal::start(&["exam", "exam-4-faults", "--minutes", "7"]);
    terminal.wait_for("Problem 1 of 1").send("\r").wait_for("1.1,").send("0.123\r").wait_for("1.2,").kill();
    let mut again = Terminal::sharing(terminal.data, &[PROGRAM, "exam"]);
    again.wait_for("7 min left").send("\r").wait_for("1.2,").send("\x1b[5~").wait_for("0.123");
    assert_eq!(again.send("\x03").finish(), 0);
}

/// A limit on the size of files cuts a write short, as a full disk does.
#[test]
fn a_full_disk_is_reported_and_harms_no_earlier_answer() {
    let mut terminal = Terminal::start(&["exam-4-faults"]);
    terminal.wait_for("Enter next").send("\r0.6 0.8 1 1\r").wait_for("(unaided)").send("\x03").finish();
    let journal = terminal.data.path().join("progress.jsonl");
    let before = format!("{:1000}\n", std::fs::read_to_string(&journal).unwrap());
    std::fs::write(&journal, &before).unwrap();
    let limited = ["sh", "-c", "trap '' XFSZ; ulimit -f 2; exec \"$0\" exam-4-faults", PROGRAM];
    let mut full = Terminal::sharing(terminal.data, &limited);
    full.wait_for("Enter next").send("\r0.6 0.8 1 1\r").wait_for("Cannot save 1 record").send("\x03");
    assert_eq!(full.wait_for("error: cannot save").finish(), 2);
    assert_eq!(std::fs::read_to_string(&journal).unwrap(), before);
}

#[test]
fn a_reset_asks_first() {
    let mut terminal = Terminal::start(&["exam-4-faults"]);
    terminal.wait_for("Enter next").send("\r0.6 0.8 1 1\r").wait_for("(unaided)").send("\x03").finish();
    for (reply, left) in [("\r", 1), ("no\r", 1), ("yes\r", 0)] {
        let mut reset = Terminal::sharing(terminal.data.clone(), &[PROGRAM, "progress", "reset"]);
        assert_eq!(reset.wait_for("This forgets 1 answer").send(reply).finish(), 0);
        assert_eq!(stored(terminal.data.path()).history().answers(), left);
    }
}

/// The shell ignores the signal, and so does not pass it on.
#[test]
fn it_ends_when_its_terminal_closes_without_a_signal() {
    let pair = native_pty_system().openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
    let (data, mut command) = (tempfile::tempdir().unwrap(), CommandBuilder::new("sh"));
    command.args(["-c", "trap '' HUP; \"$0\" --theme dark; exit 7", PROGRAM]);
    command.env("EVOTUTOR_DATA_DIR", data.path());
    let mut shell = pair.slave.spawn_command(command).unwrap();
    let mut screen = std::io::BufReader::new(pair.master.try_clone_reader().unwrap());
    screen.read_exact(&mut [0; 500]).unwrap();
    drop((screen, pair));
    let (sender, ended) = channel();
    std::thread::spawn(move || sender.send(shell.wait().unwrap().exit_code()));
    assert_eq!(ended.recv_timeout(Duration::from_secs(30)), Ok(7));
}
