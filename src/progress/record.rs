//! One line of the journal. These names are the file format.

use super::exam::Problem;
use crate::lesson::practice::Standing;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Record<'a> {
    #[serde(borrow)]
    Answer(Answer<'a>),
    ExamSet {
        exam: u64,
        minutes: u32,
        problems: Vec<Problem>,
    },
    ExamAnswer {
        exam: u64,
        problem: usize,
        question: String,
        text: String,
    },
    ExamClock {
        exam: u64,
        seconds_used: u64,
    },
    ExamHandedIn {
        exam: u64,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Answer<'a> {
    pub at: u64,
    #[serde(borrow)]
    pub exercise: Cow<'a, str>,
    #[serde(borrow)]
    pub kind: Cow<'a, str>,
    /// The result id.
    #[serde(borrow)]
    pub question: Cow<'a, str>,
    /// Which of the exercise's questions it is, from 1, and how many it has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<(u16, u16)>,
    pub outcome: Outcome,
    /// A named mistake, and what was said of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<(String, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Unaided,
    Assisted,
    Revealed,
    /// One wrong try. In Practise another outcome follows it.
    Wrong,
}

impl Outcome {
    pub(super) fn credit(self) -> f32 {
        match self {
            Self::Unaided => 1.0,
            Self::Assisted => 0.5,
            Self::Revealed | Self::Wrong => 0.0,
        }
    }
}

impl From<Standing> for Outcome {
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::Unaided => Self::Unaided,
            Standing::Assisted => Self::Assisted,
            Standing::Revealed => Self::Revealed,
        }
    }
}
