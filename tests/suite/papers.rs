//! Setting a class's papers, answering them and grading them, through the command line.

use crate::command_line::run;
use crate::support::*;
use evotutor::export::Layout;
use evotutor::lesson::{Answers, Depth};
use evotutor::notation::source::Source;
use evotutor::workflows::papers::record::Record;
use evotutor::workflows::papers::{Papers, Plan, class};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

const PAPER: &str = "title = 'Midterm'\n\
    [[questions]]\nexercise = 'orders.toml'\nmarks = 12\n\
    [[questions]]\nkind = 'replacement'\nmarks = 8\n";

/// Its three parts are worth 4, 6 and 2 on the paper.
const PARTS: &str = "[orders]\nP1 = 'T1 T2 T3 T4'\n\
    [[parts]]\nmarks = 2\nask = ['progression.P1']\n\
    [[parts]]\nmarks = 3\nask = ['early_coverage.P1']\n\
    [[parts]]\nmarks = 1\nprompt = 'Why coverage?'\nwhy = 'Faults are unknown.'\nrubric = ['calls it a surrogate']\n";

const CLASS: &str = "id,name\n0101,김민준\n0102,Ada\n0103,=cmd()\n0104,../../Bo <b>\n0105,Cy\n";

type Sheet = Vec<HashMap<String, String>>;

struct Office(tempfile::TempDir);

impl Office {
    fn new() -> Self {
        let office = Self(tempfile::tempdir().unwrap());
        office
            .put("paper.toml", PAPER)
            .put("orders.toml", format!("{MATRIX}{PARTS}"))
            .put("class.csv", CLASS);
        office
    }

    fn with_papers() -> Self {
        let office = Self::new();
        office.does("papers paper.toml --class class.csv -o set");
        office
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, command: &str) -> (i32, String, String) {
        run(self.0.path(), &command.split(' ').collect::<Vec<_>>(), "")
    }

    fn does(&self, command: &str) -> String {
        let (status, output, errors) = self.run(command);
        assert_eq!(status, 0, "{errors}");
        output
    }

    fn refuses(&self, command: &str, words: &[&str]) {
        let (status, _, errors) = self.run(command);
        assert!(status == 2 && words.iter().all(|words| errors.contains(words)), "{errors}");
    }

    fn record(&self) -> Record {
        Record::read(&Source::new("set.json", &self.read("set/set.json"))).unwrap()
    }

    fn sheet(&self, name: &str) -> Sheet {
        csv::Reader::from_reader(self.read(name).as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let entries = self.0.path().join(folder).read_dir().unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// The header, and then a row of right answers for each student.
fn right_answers(record: &Record) -> Vec<Vec<String>> {
    let header = ["id".into()].into_iter().chain(record.tasks().map(|task| task.name.clone())).collect();
    let rows = record.papers.iter().map(|paper| {
        [paper.student.id.clone()]
            .into_iter()
            .chain(record.keys(paper).map(|key| key.answer.clone()))
            .collect()
    });
    [header].into_iter().chain(rows).collect()
}

fn to_csv(rows: &[Vec<String>], separator: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(vec![]);
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn column(sheet: &Sheet, heading: &str) -> Vec<String> {
    sheet.iter().map(|row| row[heading].clone()).collect()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/papers").join(name)
}

#[test]
fn a_class_is_set_answered_and_graded() {
    let office = Office::with_papers();
    let record = office.record();
    let files = ["001-0101-김민준", "002-0102-Ada", "003-0103-cmd", "004-0104-Bo-b", "005-0105-Cy"]
        .map(|it| format!("{it}.html"));
    assert_eq!((office.names("set/papers"), office.names("set/keys")), (files.to_vec(), files.to_vec()));
    assert_eq!(column(&office.sheet("set/answers-template.csv"), "name")[2], "'=cmd()");
    assert!(office.read(&format!("set/papers/{}", files[3])).contains("../../Bo &lt;b&gt; (0104)"));
    assert!(record.questions.iter().all(|question| question.versions.len() == 5));

    let mut rows = right_answers(&record);
    assert!(office.read(&format!("set/keys/{}", files[1])).contains(&format!("<b>{}</b>", rows[2][1])));
    // Ada's first share is wrong, and she averages what she has.
    let rest = rows[2][1].split_once(", ").unwrap().1.to_string();
    (rows[2][1], rows[2][2]) = (format!("0, {rest}"), format!("(0 + {}) / 4", rest.replace(',', " +")));
    // The third makes a usual mistake, and the fourth cannot be read.
    let version = &record.questions[0].versions[record.papers[2].versions[0]];
    let lesson = load(&version.exercise).lesson(Depth::Steps, &Answers::new());
    let mistakes = &lesson.results["early_coverage.P1"].question.mistakes;
    rows[3][2] = mistakes.iter().find(|(name, _)| *name == "not-averaged").unwrap().1.clone();
    (rows[3][3], rows[4][1], rows[4][2], rows[4][3]) =
        ("".into(), "about half".into(), "0.01".into(), "=1+1 <script>".into());
    rows.pop();
    office.put("answers.csv", to_csv(&rows, b','));

    let summary = office.does("grade set answers.csv -o marks");
    assert!(
        ["Marked 4 of 5", "Cy (0105)", "5 answers wait"].iter().all(|words| summary.contains(words)),
        "{summary}"
    );
    let marks = office.sheet("marks/marks.csv");
    assert_eq!(column(&marks, "total"), ["18", "17", "12", "8", ""]);
    assert_eq!(column(&marks, "status"), ["provisional", "provisional", "marked", "provisional", "absent"]);
    assert_eq!(
        (column(&marks, "Q1.1"), column(&marks, "Q1.2")),
        (["4", "3", "4", "", ""].map(String::from).into(), ["6", "6", "0", "", ""].map(String::from).into())
    );
    assert!(office.read(&format!("marks/feedback/{}", files[1])).contains("follows from your slip"));
    assert!(office.read(&format!("marks/feedback/{}", files[3])).contains("&lt;script&gt;"));
    assert!(office.read("marks/report.html").contains("<td>not averaged</td><td>1</td>"));

    let review = office.sheet("marks/review.csv");
    assert_eq!(column(&review, "question"), ["Q1.1", "Q1.2", "Q1.3", "Q1.3", "Q1.3"]);
    assert!(review[1]["why"].contains("may follow from") && review[2]["key"].contains("surrogate"));
    assert_eq!(review[4]["answer"], "'=1+1 <script>");

    let decided = "id;question;marks;comment\n104;Q1.1;1;\n104;Q1.2;0;\n101;Q1.3;2;\n102;Q1.3;1,5;Say why.\n104;Q1.3;0;\n";
    office.put("marks/review.csv", decided).refuses("grade set answers.csv -o marks", &["--force"]);
    for _ in 0..2 {
        office.does("grade set answers.csv -o marks --force");
        assert_eq!(column(&office.sheet("marks/marks.csv"), "total"), ["20", "18.5", "12", "9", ""]);
    }
    assert!(office.read(&format!("marks/feedback/{}", files[1])).contains("Say why."));
    office.put("marks/review.csv", decided.replace("1,5", "7"));
    office.refuses(
        "grade set answers.csv -o marks --force",
        &["`7` is not a mark from 0 to 2", "review.csv:5"],
    );
}

#[test]
fn papers_differ_and_are_equally_hard_and_a_late_student_changes_none() {
    let set = |students: usize| {
        let plan = "[[questions]]\nexercise = 'exam-4-faults'\n[[questions]]\nkind = 'selection'\nmarks = 5";
        let list: String = (0..students).map(|id| format!("{id}\n")).collect();
        let class = class::read(&Source::new("class", &format!("id\n{list}"))).unwrap();
        Papers::set(Plan::read(&Source::new("paper", plan)).unwrap(), class, Layout::Html, &|_, _| {}).record
    };
    let (record, larger) = (set(12), set(13));
    for question in &record.questions {
        assert_eq!(
            question.versions.iter().map(|version| &version.exercise).collect::<HashSet<_>>().len(),
            12
        );
        let quantities = question.versions.iter().map(|version| {
            version
                .key
                .iter()
                .map(|key| key.id.as_ref().and_then(|id| id.split('.').next()))
                .collect::<Vec<_>>()
        });
        assert_eq!(quantities.collect::<HashSet<_>>().len(), 1);
    }
    assert_eq!(right_answers(&record), right_answers(&larger)[..13]);
}

#[test]
fn work_is_marked_from_the_students_own_choice() {
    let office = Office::new();
    let offspring = "[offspring]\nO1 = { operator = 'swap', parents = ['P1'], genes = ['T2', 'T4'] }";
    let asks = "free_offspring = true\nask = ['order.O1', 'early_coverage.O1']\n[orders]\nP1 = 'T1 T2 T3 T4'";
    office.put("orders.toml", format!("{MATRIX}{asks}\n{offspring}"));
    office.put("paper.toml", "[[questions]]\nexercise = 'orders.toml'\nvary = false");
    office.does("papers paper.toml --class class.csv -o set");
    // T4 T2 T1 T3 covers 3, 5, 5 and 5 of the 5 statements.
    office.put("answers.csv", "id,Q1.1,Q1.2\n0101,T4 T2 T1 T3,0.9\n0102,T4 T2 T1 T3,0.15\n0105,,0.9\n");
    office.does("grade set answers.csv -o marks --format markdown");
    assert_eq!(column(&office.sheet("marks/marks.csv"), "Q1.2"), ["1", "0", "", "", ""]);
    assert!(office.read("marks/feedback/002-0102-Ada.md").contains("A right answer: **0.9**"));
    assert!(office.sheet("marks/review.csv")[0]["why"].contains("left blank"));
}

#[test]
fn a_question_that_cannot_differ_is_reported() {
    let office = Office::new();
    office.put("paper.toml", "[[questions]]\nexercise = 'orders.toml'\nvary = false");
    let summary = office.does("papers paper.toml --class class.csv -o set --format markdown");
    assert!(summary.contains("the same for everyone") && summary.contains("share a paper"), "{summary}");
}

#[test]
fn tables_are_read_as_spreadsheets_and_forms_save_them() {
    let office = Office::with_papers();
    let (rows, students) =
        (right_answers(&office.record()), class::read(&Source::new("class", CLASS)).unwrap());
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let saved = |rows: &[Vec<String>]| {
        let decomposed = to_csv(rows, b',').replace('김', "\u{1100}\u{1175}\u{11b7}");
        [
            format!("\u{feff}{}", decomposed.replace('\n', "\r\n")).into_bytes(),
            utf16(&to_csv(rows, b'\t')),
            format!("sep=;\nSBST, spring;;\n;;\n\n{};;\n", to_csv(rows, b';').replace('\n', "\n\n"))
                .into_bytes(),
        ]
    };
    let mut list: Vec<Vec<String>> =
        CLASS.lines().map(|line| line.split(',').rev().map(Into::into).collect()).collect();
    list[0] = vec!["이름".into(), " 학번 ".into()];
    for bytes in saved(&list) {
        assert_eq!(class::read(&Source::from_reader("class", &bytes[..]).unwrap()).unwrap(), students);
    }

    let mut form = rows.clone();
    form[0][1..].iter_mut().for_each(|heading| *heading = format!("{heading}. What is it?"));
    form[0][0] = "Student ID".into();
    for (number, row) in form.iter_mut().enumerate() {
        row[0] = row[0].trim_start_matches('0').into();
        row.splice(
            ..0,
            if number == 0 { ["ID".into(), "Q1.1 [Score]".into()] } else { [number.to_string(), "".into()] },
        );
    }
    form[1..].reverse();
    let mut by_name = rows.clone();
    by_name.iter_mut().zip(&list).for_each(|(row, student)| row[0].clone_from(&student[0]));
    for bytes in [rows, form, by_name].iter().flat_map(|rows| saved(rows)) {
        office.put("answers.csv", bytes).does("grade set answers.csv -o marks --force");
        assert_eq!(column(&office.sheet("marks/marks.csv"), "total"), ["18"; 5]);
    }
}

#[test]
fn class_lists_are_read_as_gradebooks_export_them() {
    for list in [
        "First name,Last name,ID number,Email address,Groups\n민준,김,101,m@example.org,A\nAda,Byron,102,,B\n,Overall average,,,",
        "학번순 명단\n이름;성;ID 번호\n민준;김;101,0\nAda;Byron;102,0\n합계;;2",
        "Student,ID,SIS User ID\n  Points Possible,,\n김민준,7,101.0\nAda Byron,8,102.0",
        "Timestamp,What is your name?,Your student ID (3 digits)\n9:00,김민준,101\n9:05,Ada Byron,102",
    ] {
        let students = class::read(&Source::new("class", list)).unwrap();
        assert_eq!(
            students.iter().map(ToString::to_string).collect::<Vec<_>>(),
            ["김민준 (101)", "Ada Byron (102)"]
        );
    }
}

#[test]
fn a_forms_rows_find_their_students_and_never_a_classmate() {
    let office = Office::new();
    office.put(
        "class.csv",
        "id,name,email\n1,김민준,m@example.org\n2,Pat O'Neil,p@example.org\n3,Cy,c@example.org",
    );
    office.put("paper.toml", "[[questions]]\nexercise = 'orders.toml'\nvary = false");
    office.put("orders.toml", format!("{MATRIX}ask = ['early_coverage']\n[orders]\nP1 = 'T1 T2 T3 T4'"));
    office.does("papers paper.toml --class class.csv -o set");
    // T1 T2 T3 T4 covers 2, 3, 4 and 5 of the 5 statements.
    for answers in [
        "Timestamp,Email Address,Q1.1\n9:00,P@example.org,0.7\n9:05,m@example.org,0.11",
        "Last name;First name;Q1.1\nO’Neil;Pat;0,7\n김;민준;0,11\nOverall average;;0,4",
        "ID,학번을 입력하세요,Q1.1\n1,2,0.7\n2,1,0.11",
        "id,Q1.1\n1,\n2,\n3,\n2,0.7\n1,0.11\nTotal,0.81",
    ] {
        office.put("answers.csv", answers).does("grade set answers.csv -o marks --force");
        assert_eq!(column(&office.sheet("marks/marks.csv"), "total"), ["0", "1", ""], "{answers}");
    }
    let refuses = |answers: &str, words| {
        office.put("answers.csv", answers).refuses("grade set answers.csv -o no", &[words])
    };
    refuses("id,name,Q1.1\n3,Pat O'Neil,0.7", "has the id of Cy (3), but names Pat O'Neil (2)");
    refuses("ID,Student ID,Q1.1\n1,2,0.7\n2,11,0.7", "`11` is not in the class");
    refuses(&format!("id,Q1.1\n{}", "99,1\n".repeat(50)), "has 20 faults or more");
}

#[test]
fn what_a_spreadsheet_may_have_spoiled_goes_to_a_person() {
    let office = Office::new();
    office.put("paper.toml", "[[questions]]\nexercise = 'wheel.toml'\nvary = false");
    office.put(
        "wheel.toml",
        "kind = 'selection'\nmethod = 'roulette'\nfitness = { A = 19, B = 8 }\nask = ['probability.A']",
    );
    office.does("papers paper.toml --class class.csv -o set");
    office.put("answers.csv", "id,Q1.1\n0101,０.７０\n0102,0.7\n0103,2027-03-05\n0104,3월 5일\n0105,0.6\n");
    office.does("grade set answers.csv -o marks");
    assert_eq!(column(&office.sheet("marks/marks.csv"), "Q1.1"), ["1", "", "", "", "0"]);
}

#[test]
fn a_fault_in_a_table_is_named_and_nothing_is_written() {
    let office = Office::with_papers();
    let rows = right_answers(&office.record());
    let refuses = |text: String, words: &[&str]| {
        office.put("answers.csv", text).refuses("grade set answers.csv -o marks", words)
    };
    let mut faulty = rows.clone();
    faulty[2][0] = "0192".into();
    faulty.push(rows[1].clone());
    faulty.iter_mut().for_each(|row| drop(row.remove(2)));
    refuses(
        to_csv(&faulty, b','),
        &[
            "column Q1.2 is missing",
            "`0192` is not in the class",
            "did you mean Ada (0102)?",
            "김민준 (0101) has a row on line 2 and another on line 7",
        ],
    );
    let header = rows[0].join(",");
    refuses(format!("{header}\n\n0101{}\n", ",1".repeat(30)), &["answers.csv:3", "has 31 cells"]);
    refuses(format!("{header}\n0101,\"0.5\n0102,1\n"), &["answers.csv:2", "never closed"]);
    refuses(to_csv(&rows, b',').replacen("id", "who", 1), &["column `id` is missing"]);
    assert!(!office.names("").contains(&"marks".into()));

    let papers = "papers paper.toml --class class.csv -o again";
    office
        .put("class.csv", format!("{CLASS}0102,Di\n"))
        .refuses(papers, &["Di (0102) is listed on line 3 and again on line 7"]);
    office.put("class.csv", "0101,Ada\n").refuses(papers, &["no header row"]);
    office
        .put("paper.toml", "[[questions]]\nexercise = 'two-hils'")
        .refuses(papers, &["paper.toml:2", "two-hills"]);
    office
        .put("paper.toml", "[[questions]]\nkind = 'pareto'\nmark = 3")
        .refuses(papers, &["did you mean `marks`?"]);
}

#[test]
fn papers_that_were_set_are_not_replaced_unasked() {
    let office = Office::with_papers();
    let before = office.read("set/set.json");
    office.put("set/notes.txt", "mine").put("paper.toml", format!("seed = 2\n{PAPER}"));
    office.refuses("papers paper.toml --class class.csv -o set", &["has files in it already"]);
    assert_eq!(office.read("set/set.json"), before);
    office.does("papers paper.toml --class class.csv -o set --force");
    assert!(office.read("set/set.json") != before && office.read("set/notes.txt") == "mine");
    assert_eq!(office.names("set").len(), 7);
}

#[test]
fn the_record_alone_is_enough_to_grade() {
    let office = Office::new();
    office.put("orders.toml", format!("kind = 'prioritisation'\ncoverage = 'matrix.csv'\n{PARTS}"));
    office.put("matrix.csv", ",S1,S2,S3\nT1,1,0,0\nT2,0,1,0\nT3,0,1,1\nT4,1,0,1\n");
    office.put("paper.toml", "[[questions]]\nexercise = 'orders.toml'\nvary = false");
    office.does("papers paper.toml --class class.csv -o set");
    office.put("matrix.csv", "changed").put("orders.toml", "changed");
    office
        .put("answers.csv", "id,Q1.1,Q1.2,Q1.3\n0101,\"33%, 67%, 100%, 100%\",3/4,\n")
        .does("grade set/set.json answers.csv -o marks");
    assert_eq!(office.sheet("marks/marks.csv")[0]["total"], "5");
}

#[test]
fn papers_of_format_1_are_graded_as_they_were_set() {
    let office = Office::new();
    let record = std::fs::read_to_string(fixture("format-1.json")).unwrap();
    office.put("answers.csv", std::fs::read(fixture("format-1-answers.csv")).unwrap());
    let grade = |record: &str| {
        let summary = office.put("set.json", record).does("grade set.json answers.csv -o marks --force");
        (summary.contains("does not confirm"), office.sheet("marks/marks.csv"))
    };
    let (has_doubts, marks) = grade(&record);
    assert!(!has_doubts);
    assert_eq!(column(&marks, "total"), ["10", "9", "4"]);

    // As if this release worked it out differently, or could not load it at all.
    for changed in
        [record.replace("T1 T2 T3 T4", "T4 T3 T2 T1"), record.replace("prioritisation", "withdrawn")]
    {
        let (has_doubts, marks) = grade(&changed);
        assert!(has_doubts);
        assert_eq!(
            (column(&marks, "Q1.1"), marks[0]["Q1.2"].as_str()),
            (["4", "", "4"].map(String::from).into(), "6")
        );
    }
    let refuses = |record: &str, words| {
        office.put("set.json", record).refuses("grade set.json answers.csv -o other", &[words])
    };
    refuses(&record.replace("\"format\": 1", "\"format\": 2"), "install a newer evotutor");
    refuses(&record[..record.len() / 2], "is not as `evotutor papers` wrote it");
}
