//! Looking for many paths at once inside another, by Aho and Corasick's automaton.

pub struct Matcher {
    /// A tree of the patterns' beginnings, with the empty one first.
    states: Vec<State>,
    /// The state after each node as the first of a pattern, or the empty one.
    firsts: Vec<u32>,
    /// The state at the end of each pattern.
    pub ends: Vec<usize>,
}

/// A link of 0 leads nowhere.
#[derive(Clone, Default)]
struct State {
    node: u32,
    child: u32,
    sibling: u32,
    /// The longest ending of this state that is a state too.
    fallback: u32,
    /// Whether a pattern ends here, or at any fallback.
    is_match: bool,
}

impl Matcher {
    pub const START: usize = 0;

    pub fn new<'a>(nodes: usize, patterns: impl IntoIterator<Item = &'a [usize]>) -> Self {
        let mut this = Self { states: vec![State::default()], firsts: vec![0; nodes], ends: vec![] };
        for pattern in patterns {
            let end = pattern.iter().fold(Self::START, |state, &node| {
                this.child(state, node).unwrap_or_else(|| this.grow(state, node))
            });
            this.states[end].is_match = true;
            this.ends.push(end);
        }
        let mut waiting = std::collections::VecDeque::from_iter(this.children(Self::START));
        while let Some(state) = waiting.pop_front() {
            let known = waiting.len();
            waiting.extend(this.children(state));
            for &child in waiting.range(known..) {
                let fallback =
                    this.after(this.states[state].fallback as usize, this.states[child].node as usize);
                this.states[child].fallback = fallback as u32;
                this.states[child].is_match |= this.states[fallback].is_match;
            }
        }
        this
    }

    pub fn size(&self) -> usize {
        self.states.len()
    }

    pub fn after(&self, mut state: usize, node: usize) -> usize {
        loop {
            match self.child(state, node) {
                Some(child) => return child,
                None if state == Self::START => return state,
                None => state = self.states[state].fallback as usize,
            }
        }
    }

    pub fn is_match(&self, state: usize) -> bool {
        self.states[state].is_match
    }

    pub fn finds_any(&self, path: &[usize]) -> bool {
        self.run(path).any(|state| self.is_match(state))
    }

    /// Gives `mark` to each state that lies in the path and has none yet.
    pub fn mark(&self, path: &[usize], marks: &mut [Option<u32>], mark: u32) {
        for mut state in self.run(path) {
            while marks[state].is_none() {
                marks[state] = Some(mark);
                state = self.states[state].fallback as usize;
            }
        }
    }

    fn run(&self, path: &[usize]) -> impl Iterator<Item = usize> {
        path.iter().scan(Self::START, |state, &node| {
            *state = self.after(*state, node);
            Some(*state)
        })
    }

    fn children(&self, state: usize) -> impl Iterator<Item = usize> {
        let link = |link: u32| (link != 0).then_some(link as usize);
        std::iter::successors(link(self.states[state].child), move |&child| link(self.states[child].sibling))
    }

    fn child(&self, state: usize, node: usize) -> Option<usize> {
        match state {
            Self::START => Some(self.firsts[node] as usize).filter(|&first| first != Self::START),
            _ => self.children(state).find(|&child| self.states[child].node as usize == node),
        }
    }

    fn grow(&mut self, parent: usize, node: usize) -> usize {
        let state = self.states.len();
        let sibling = std::mem::replace(&mut self.states[parent].child, state as u32);
        self.states.push(State { node: node as u32, sibling, ..State::default() });
        if parent == Self::START {
            self.firsts[node] = state as u32;
        }
        state
    }
}
