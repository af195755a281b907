//! The one table of keys. Dispatch, the footer, the help and the action menu all read it.
//!
//! No action needs a letter key, since an input method for Korean swallows letters: each has
//! another key, or is in the action menu.

use KeyCode::{BackTab, Char, Down, End, Enter, Esc, F, Home, Left, PageDown, PageUp, Right, Tab, Up};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Confirm,
    Alternative,
    Back,
    Quit,
    Help,
    Menu,
    Next,
    Previous,
    First,
    Last,
    Up,
    Down,
    Left,
    Right,
    Toggle,
    Hint,
    Working,
    Play,
    Faster,
    Slower,
    Stride,
    ScrollUp,
    ScrollDown,
    ScrollLeft,
    ScrollRight,
    NextPanel,
    Outline,
    Seek,
    WhatIf,
    Convention,
    Variant,
    EditFile,
    Undo,
    Redo,
    SaveAs,
    SwitchMode,
    CheckMode,
    Restart,
    Glossary,
    Projector,
    AskTheRoom,
    OtherKind,
    SaveAttachment,
    HandIn,
}

/// What is taking the keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Home,
    Question,
    Choice,
    Essay,
    Answered,
    Reading,
    Rubric,
    Results,
    Present,
    Run,
    Check,
    Form,
    Menu,
    Help,
    WhatIf,
    Order,
    Grid,
    Prompt,
    Editor,
    Busy,
    Glossary,
    ExamPlan,
    Exam,
    ExamChoice,
    Marks,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key(KeyCode, KeyModifiers);

pub struct Binding {
    pub action: Action,
    /// The first is the one that is shown. With none, the action is only in the menu.
    pub keys: &'static [Key],
    /// For the footer; empty to leave it out.
    pub label: &'static str,
    pub help: &'static str,
    contexts: &'static [Context],
}

macro_rules! key {
    (ctrl $code:expr) => {
        Key($code, KeyModifiers::CONTROL)
    };
    (shift $code:expr) => {
        Key($code, KeyModifiers::SHIFT)
    };
    (bare $code:expr) => {
        Key($code, KeyModifiers::NONE)
    };
}

macro_rules! bindings {
    ($($contexts:expr => { $($action:ident [$($modifier:ident $code:expr),*] $label:literal $help:literal)* })*) => {
        &[$($(Binding { action: Action::$action, keys: &[$(key!($modifier $code)),*], label: $label, help: $help, contexts: $contexts },)*)*]
    };
}

use Context as C;

const ASKING: &[C] = &[C::Question, C::Choice];
const STEPS: &[C] =
    &[C::Question, C::Choice, C::Essay, C::Answered, C::Reading, C::Rubric, C::Results, C::Present, C::Run];
const EXERCISE: &[C] = &[
    C::Question,
    C::Choice,
    C::Essay,
    C::Answered,
    C::Reading,
    C::Rubric,
    C::Results,
    C::Present,
    C::Run,
    C::Check,
];
const SCROLLING: &[C] = &[
    C::Question,
    C::Choice,
    C::Essay,
    C::Answered,
    C::Reading,
    C::Rubric,
    C::Results,
    C::Present,
    C::Run,
    C::Exam,
    C::ExamChoice,
];
const LISTS: &[C] = &[C::Menu, C::Help, C::Glossary, C::ExamPlan, C::Marks];
const PRACTISING: &[C] = &[C::Question, C::Choice, C::Essay, C::Answered, C::Reading, C::Rubric, C::Results];

/// In order of use, which is the footer's order. Where two bindings have one key, the first wins.
const BINDINGS: &[Binding] = bindings! {
    &[C::Home] => {
        Confirm [bare Enter] "open" "Open it. An exercise is practised: each step asks before it tells"
        Alternative [bare Tab] "present" "Present the worked solution of the exercise, or of the whole topic"
        Up [bare Up] "" "Choose the one above"
        Down [bare Down] "" "Choose the one below"
        Right [bare Right] "" "Show the topic's exercises"
        Left [bare Left] "" "Hide them"
        Previous [bare PageUp] "" "Go up a page"
        Next [bare PageDown] "" "Go down a page"
        CheckMode [] "" "Check your own figures for the exercise"
        Back [bare Esc] "quit" "Clear the search, or quit"
    }
    &[C::Exam, C::ExamChoice] => {
        Next [bare Enter, bare PageDown] "next" "Keep the answer, and go on"
        Previous [bare PageUp] "back" "Keep the answer, and go back"
        HandIn [bare F(5)] "hand in" "Hand the paper in, and see your marks"
        Outline [bare F(12)] "paper" "Go to any question of the paper"
        Back [bare Esc] "pause" "Stop the clock and leave. The exam resumes from the home screen"
    }
    &[C::ExamPlan] => {
        Confirm [bare Enter] "start" "Set the paper, and start the clock"
        Toggle [bare Char(' ')] "tick" "Tick or untick the topic"
        Alternative [bare Tab] "all or none" "Tick every topic, or none"
        Right [bare Right] "more" "Raise the number"
        Left [bare Left] "" "Lower the number"
    }
    &[C::Marks] => {
        Confirm [bare Enter] "working" "Walk through the working of this question"
        Alternative [bare Tab] "next lost mark" "Go to the next question that lost marks"
    }
    &[C::Glossary] => {
        Confirm [bare Enter] "exercises" "Choose an exercise that uses the term"
        Alternative [bare Tab] "all terms" "Switch between this kind's terms and all of them"
    }
    ASKING => {
        Confirm [bare Enter] "check" "Mark your answer"
        Hint [bare Tab] "hint" "Get a hint: a nudge, the formula, then the numbers"
        Next [bare PageDown] "show me" "Give up on this one, and see its working"
    }
    &[C::Choice, C::ExamChoice] => {
        Up [bare Up] "" "Pick the choice above"
        Down [bare Down] "" "Pick the choice below"
    }
    &[C::Essay] => { Next [bare Enter, bare PageDown] "model answer" "Compare your answer with the model one" }
    &[C::Rubric] => {
        Toggle [bare Char(' ')] "tick" "Tick a point that your answer made"
        Up [bare Up] "" "Go to the point above"
        Down [bare Down] "" "Go to the point below"
    }
    &[C::Answered, C::Reading, C::Rubric] => { Next [bare Enter, bare PageDown, bare Right] "next" "Go on" }
    &[C::Answered] => { Working [bare Tab] "working" "Walk through the working of this answer" }
    &[C::Reading] => { Last [bare End] "" "Skip the rest of this working" }
    &[C::Results] => { Next [bare Enter, bare PageDown] "go on" "Go to a question that is still open, or leave" }
    &[C::Run] => { Play [bare Char(' '), bare F(5)] "play" "Play or pause" }
    &[C::Present, C::Run] => {
        Next [bare Right, bare PageDown, bare Enter, bare Char(' ')] "next" "One step on"
        Previous [bare Left, bare PageUp] "back" "One step back"
    }
    &[C::Run] => {
        WhatIf [bare F(3)] "change" "Change the run from here on, or the whole problem"
        Last [bare End] "skip" "Go to the end of the run"
        Stride [bare Tab] "stride" "Step by operation, by phase or by whole round"
        Faster [bare Char('+'), bare Char('=')] "faster" "Play faster"
        Slower [bare Char('-')] "slower" "Play slower"
        Working [bare F(7)] "" "Show or hide the ancestry of the best individual"
        Seek [bare Char('g')] "" "Go to a generation or a move by its number"
        First [bare Home] "" "Go to the start of the run"
    }
    &[C::Present] => {
        Faster [bare Char('+'), bare Char('=')] "" "Play faster"
        Slower [bare Char('-')] "" "Play slower"
        First [bare Home] "" "Go to the first step"
        Last [bare End] "" "Go to the last step"
    }
    &[C::Question, C::Choice, C::Essay] => { Previous [bare PageUp] "back" "One step back" }
    &[C::Answered, C::Reading, C::Rubric, C::Results] => { Previous [bare PageUp, bare Left] "back" "One step back" }
    &[C::Check] => {
        Confirm [bare Enter] "check" "Mark this figure, and go to the next"
        Up [bare Up, bare BackTab] "" "Go to the figure above"
        Down [bare Down, bare Tab] "skip" "Go to the figure below"
        Previous [bare PageUp] "" "Go up a page"
        Next [bare PageDown] "" "Go down a page"
        Working [bare F(5)] "right value" "Show the right value of this figure"
        SwitchMode [bare F(8)] "working" "Present the working of this figure"
    }
    &[C::Results] => { Variant [bare F(4)] "new variant" "Set a fresh variant of this problem" }
    EXERCISE => {
        Convention [bare F(7)] "convention" "Switch convention, such as the MC/DC variant"
        WhatIf [bare F(3)] "what if" "What if: change the problem, and see everything follow"
    }
    &[C::Present] => { Play [bare F(5)] "play" "Let the steps play by themselves, or pause" }
    STEPS => {
        Variant [bare F(4)] "variant" "Set a fresh variant of this problem"
        Outline [bare F(12)] "" "Go to a part or a question"
        SwitchMode [bare F(8)] "" "Switch between Practise and Present"
        CheckMode [] "" "Check your own figures for this problem"
    }
    &[C::Present] => { AskTheRoom [bare Tab] "ask the room" "Pause before each result to ask the room, or stop pausing" }
    SCROLLING => {
        ScrollUp [bare Up, shift Up] "" "Scroll up"
        ScrollDown [bare Down, shift Down] "" "Scroll down"
        ScrollLeft [shift Left] "" "Scroll left"
        ScrollRight [shift Right] "" "Scroll right"
        NextPanel [bare F(6)] "" "Scroll another panel, or see the figures that do not fit"
    }
    PRACTISING => { Restart [] "" "Forget your answers, and start again" }
    &[C::WhatIf] => {
        Right [bare Right] "change" "Raise the value, or take the next choice"
        Left [bare Left] "" "Lower the value, or take the previous choice"
        Confirm [bare Enter] "edit" "Edit the value"
        Up [bare Up] "" "Choose the one above"
        Down [bare Down] "" "Choose the one below"
    }
    &[C::Order] => {
        Right [bare Right] "choose" "Choose the next item"
        Left [bare Left] "" "Choose the previous item"
        First [bare Enter, bare Home] "put first" "Move it to the front"
        Up [bare Up] "earlier" "Move it one place earlier"
        Down [bare Down] "later" "Move it one place later"
        Last [bare End] "" "Move it to the end"
    }
    &[C::Grid] => {
        Toggle [bare Char(' '), bare Enter] "flip" "Flip the cell"
        Left [bare Left] "" "Go left"
        Right [bare Right] "" "Go right"
        Up [bare Up] "" "Go up"
        Down [bare Down] "" "Go down"
    }
    &[C::WhatIf, C::Order, C::Grid] => { Undo [ctrl Char('z')] "undo" "Undo the last change" }
    EXERCISE => {
        EditFile [bare F(9)] "" "Edit the whole file"
        Undo [ctrl Char('z')] "" "Undo the last change to the problem"
        Redo [ctrl Char('y')] "" "Redo it"
        SaveAs [ctrl Char('s')] "" "Save the problem as a file"
        OtherKind [ctrl Char('o')] "" "Open this problem as another kind"
        SaveAttachment [] "" "Save a file of the solution, such as its tests or formulas"
        Glossary [bare F(10), ctrl Char('g')] "glossary" "Look up a term, in English or Korean"
        Projector [bare F(11), ctrl Char('p')] "" "Switch the projector setting on or off"
    }
    &[C::Home, C::Marks] => { Glossary [bare F(10), ctrl Char('g')] "glossary" "Look up a term, in English or Korean" }
    &[C::Form] => {
        Next [bare PageDown, bare F(5)] "continue" "Go on to your figures"
        Down [bare Tab] "next field" "Go to the next field"
        Up [bare BackTab] "" "Go to the previous field"
        Alternative [] "" "Fill the empty fields with the example"
    }
    &[C::Menu, C::Prompt] => { Confirm [bare Enter] "ok" "Confirm" }
    LISTS => {
        Up [bare Up] "" "Go up"
        Down [bare Down] "" "Go down"
        Previous [bare PageUp] "" "Go up a page"
        Next [bare PageDown] "" "Go down a page"
    }
    &[C::Home, C::Menu, C::Help, C::WhatIf, C::Glossary, C::ExamPlan, C::Marks] => {
        First [bare Home] "" "Go to the top"
        Last [bare End] "" "Go to the bottom"
    }
    &[C::Editor] => {
        Confirm [bare F(9), ctrl Char('s')] "apply" "Apply the text, and go back to the lesson"
        Undo [ctrl Char('z')] "undo" "Undo typing"
        Redo [ctrl Char('y')] "" "Redo typing"
    }
    &[C::Busy] => { Back [bare Esc] "stop" "Stop the work" }
    &[C::Menu, C::Help, C::WhatIf, C::Order, C::Grid, C::Prompt, C::Editor, C::Glossary, C::ExamPlan] => { Back [bare Esc] "close" "Close" }
    &[] => {
        Menu [bare F(2)] "actions" "List everything that can be done here"
        Help [bare F(1)] "help" "Help"
        Back [bare Esc] "leave" "Leave this screen"
        Quit [ctrl Char('c')] "" "Quit"
    }
};

/// The bindings in force, each action once. One with no contexts holds everywhere.
pub fn bindings(context: Context) -> Vec<&'static Binding> {
    let is_bare = matches!(context, C::Menu | C::Help | C::Busy);
    let mut found: Vec<&Binding> = vec![];
    for binding in
        BINDINGS.iter().filter(|binding| binding.contexts.is_empty() || binding.contexts.contains(&context))
    {
        let is_pointless = is_bare && matches!(binding.action, Action::Menu | Action::Help);
        if !is_pointless && found.iter().all(|earlier| earlier.action != binding.action) {
            found.push(binding);
        }
    }
    found
}

pub fn action(context: Context, event: KeyEvent) -> Option<Action> {
    // Shift is part of typing a character or a back-tab, and not a modifier of it.
    let is_typed = matches!(event.code, Char(_) | BackTab);
    let code = if let Char(letter) = event.code { Char(letter.to_ascii_lowercase()) } else { event.code };
    let pressed = Key(code, if is_typed { event.modifiers - KeyModifiers::SHIFT } else { event.modifiers });
    bindings(context)
        .into_iter()
        .find(|binding| binding.keys.contains(&pressed))
        .map(|binding| binding.action)
}

impl Binding {
    /// The keys that really reach this binding in a context.
    pub fn key_names(&self, context: Context) -> Vec<String> {
        let reaches = |key: &&Key| action(context, KeyEvent::new(key.0, key.1)) == Some(self.action);
        self.keys.iter().filter(reaches).map(ToString::to_string).collect()
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(match self.1 {
            KeyModifiers::CONTROL => "Ctrl-",
            KeyModifiers::SHIFT => "Shift-",
            _ => "",
        })?;
        match self.0 {
            Char(' ') => out.write_str("Space"),
            Char(character) => write!(out, "{}", character.to_ascii_uppercase()),
            F(number) => write!(out, "F{number}"),
            PageUp => out.write_str("PgUp"),
            PageDown => out.write_str("PgDn"),
            BackTab => out.write_str("Shift-Tab"),
            Left => out.write_str("←"),
            Right => out.write_str("→"),
            Up => out.write_str("↑"),
            Down => out.write_str("↓"),
            other => write!(out, "{other:?}"),
        }
    }
}
