//! How demanding an exercise is.

crate::named_choices! {
    Difficulty { Easy "easy" Exam "exam" Hard "hard" }
}

impl Difficulty {
    /// The first, second or third of three.
    pub fn pick<T>(self, easy: T, exam: T, hard: T) -> T {
        match self {
            Self::Easy => easy,
            Self::Exam => exam,
            Self::Hard => hard,
        }
    }
}
