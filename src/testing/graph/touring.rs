//! The ways in which a test path can tour a subpath.

use super::contains;

crate::named_choices! {
    /// How a test path may tour a requirement: as it is, with its edges in order, or with its nodes in order.
    Touring { Direct "direct" Sidetrip "sidetrip" Detour "detour" }
}

impl Touring {
    /// The strictest way in which a path tours a subpath.
    pub fn between(path: &[usize], subpath: &[usize]) -> Option<Self> {
        Self::ALL.iter().copied().find(|touring| touring.tours(path, subpath, |_| true))
    }

    /// No sidetrip or detour may pass a node that `is_clear` refuses.
    pub fn tours(self, path: &[usize], subpath: &[usize], is_clear: impl Fn(usize) -> bool) -> bool {
        if self == Self::Direct {
            return contains(path, subpath);
        }
        let mut matched = 0;
        for (at, &node) in path.iter().enumerate() {
            let follows = matched == 0 || self == Self::Detour || path[at - 1] == subpath[matched - 1];
            matched += usize::from(follows && node == subpath[matched]);
            if matched == subpath.len() {
                return true;
            }
            if !is_clear(node) {
                matched = usize::from(node == subpath[0]);
            }
        }
        false
    }

    /// The positions in the path that make the tour, if there is one.
    pub fn positions(self, path: &[usize], subpath: &[usize]) -> Option<Vec<usize>> {
        if self == Self::Direct {
            let start = path.windows(subpath.len()).position(|window| window == subpath)?;
            return Some((start..start + subpath.len()).collect());
        }
        let span = if self == Self::Sidetrip { subpath.len().min(2) } else { 1 };
        let (mut found, mut from) = (vec![], 0);
        for part in subpath.windows(span) {
            from += path[from..].windows(span).position(|window| window == part)?;
            found.extend(from..from + span);
            from += 1;
        }
        found.dedup();
        Some(found)
    }
}
