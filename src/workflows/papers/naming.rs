//! The columns of a table that say who each row is about.

use super::table::{Row, Table, plain};
use crate::base::words::join;

/// Headings without case, spaces or punctuation. The earlier ones are the likelier to be meant. One with
/// a `*` may stand anywhere in a heading, as in a form's "What is your student ID?".
const IDS: &str = "*studentid *studentnumber studentno *학번 idnumber id번호 아이디번호 sisuserid id 아이디 username userid";
const EMAILS: &str = "email *emailaddress *youremail *이메일";
const NAMES: &str = "name *fullname *studentname *yourname student 성명 *이름을 *성명을";
const GIVEN_NAMES: &str = "*firstname *givenname 이름";
const FAMILY_NAMES: &str = "*lastname *surname *familyname 성";

pub struct Naming {
    /// The columns that may hold an id, the likeliest first. An e-mail address serves as one.
    pub ids: Vec<usize>,
    email: Option<usize>,
    /// The whole name, or the given name and the family name.
    name: Vec<usize>,
}

/// 2 for a heading that names students, 1 for a sentence that does, and otherwise 0.
pub fn weight(heading: &str) -> usize {
    let known = [IDS, EMAILS, NAMES, GIVEN_NAMES, FAMILY_NAMES].into_iter().flat_map(|list| list.split(' '));
    known.map(|known| fit(heading, known)).max().unwrap_or(0)
}

fn fit(heading: &str, known: &str) -> usize {
    let (word, before_any_note) = (known.trim_start_matches('*'), heading.split('(').next().unwrap_or(""));
    match plain(before_any_note) == word {
        true => 2,
        false => usize::from(known.starts_with('*') && plain(heading).contains(word)),
    }
}

impl Naming {
    /// A column with nothing in it is passed over.
    pub fn of(table: &Table) -> Self {
        let is_used = |column: &usize| table.rows.iter().any(|row| !row.cell(*column).is_empty());
        let under = |list: &str| -> Vec<usize> {
            let tries = list.split(' ').flat_map(|known| [(known, 2), (known, 1)]);
            let columns = tries.flat_map(|(known, wanted)| {
                (0..table.header.cells.len()).filter(move |&at| fit(table.header.cell(at), known) == wanted)
            });
            columns.filter(is_used).collect()
        };
        let first = |list| under(list).first().copied();
        let name = match (first(NAMES), first(GIVEN_NAMES), first(FAMILY_NAMES)) {
            (Some(whole), ..) => vec![whole],
            (None, given, family) => given.into_iter().chain(family).collect(),
        };
        Self { ids: [under(IDS), under(EMAILS)].concat(), email: first(EMAILS), name }
    }

    pub fn has_names(&self) -> bool {
        !self.name.is_empty()
    }

    pub fn email<'r>(&self, row: &'r Row) -> &'r str {
        self.email.map_or("", |column| row.cell(column))
    }

    /// A Korean name starts with its family name, and has no space.
    pub fn name(&self, row: &Row) -> String {
        let is_hangul = |column: usize| row.cell(column).chars().all(|c| ('가'..='힣').contains(&c));
        match self.name[..] {
            [given, family] if is_hangul(given) && is_hangul(family) => {
                [row.cell(family), row.cell(given)].concat()
            }
            _ => join(self.name.iter().flat_map(|&column| row.cell(column).split_whitespace()), " "),
        }
    }
}
