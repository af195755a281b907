//! Reading a graph's edges as people write them: `1-2 1-5`, `1 -> 2 -> 3`, `(1, 2)` or a pair on each line.

use crate::base::words::shorten;
use crate::notation::fault::Fault;
use crate::notation::names::Names;

pub const MOST_NODES: usize = 5_000;
const MOST_EDGES: usize = 20_000;
const HEADERS: [&str; 4] = ["from to", "source target", "source destination", "src dst"];
const ARROWS: &str = "- -- – — − ‐ ‑ -> --> –> —> −> => > → ⟶ ⇒ ➔ ➜ ➝";
const EXAMPLE: &str = "write edges as 1-2 2-3, or as one pair of nodes on each line";

/// The nodes, by number or else as they first appear, and the edges between them.
pub fn read(text: &str) -> Result<(Names, Vec<(usize, usize)>), Fault> {
    let mut written = vec![];
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or("");
        let line = match line.split_once('=') {
            Some((name, edges))
                if ["e", "edges"].contains(&name.trim().to_lowercase().as_str())
                    && !edges.starts_with('>') =>
            {
                edges
            }
            _ => line,
        };
        written.extend(pairs(line).map_err(|cause| Fault::new(cause, EXAMPLE).on_line(number))?);
    }
    // The header of a pasted table is no edge, unless its words are nodes of others.
    if let [header, rest @ ..] = &written[..]
        && HEADERS.contains(&header.join(" ").to_lowercase().as_str())
        && !rest.iter().flatten().any(|node| header.contains(node))
    {
        written.remove(0);
    }
    let nodes = Names::used(written.iter().flatten().copied());
    if nodes.is_empty() {
        return Err(Fault::new("there are no edges", EXAMPLE));
    }
    if nodes.len() > MOST_NODES || written.len() > MOST_EDGES {
        let cause = format!("the graph has more than {MOST_NODES} nodes or {MOST_EDGES} edges");
        return Err(Fault::new(cause, "use a smaller graph"));
    }
    let index = |name: &str| nodes.find(name).unwrap_or(0);
    let edges = written.iter().map(|[from, to]| (index(from), index(to))).collect();
    Ok((nodes, edges))
}

fn pairs(line: &str) -> Result<Vec<[&str; 2]>, String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut chains, mut rest) = (Vec::<Vec<&str>>::new(), line);
    loop {
        let (gap, after) = rest.split_at(rest.find(is_word).unwrap_or(rest.len()));
        let sign = gap.replace(|c: char| c.is_whitespace() || ",;()[]{}⟨⟩\"'“”‘’".contains(c), "");
        let word;
        (word, rest) = after.split_at(after.find(|c| !is_word(c)).unwrap_or(after.len()));
        let is_arrow = ARROWS.split(' ').any(|arrow| arrow == sign);
        match chains.last_mut() {
            _ if sign.is_empty() && word.is_empty() => break,
            _ if sign.is_empty() => chains.push(vec![word]),
            Some(chain) if is_arrow && !word.is_empty() => chain.push(word),
            _ if is_arrow => return Err(format!("`{sign}` needs a node on each side")),
            _ => {
                return Err(format!("`{}` is neither a node nor an arrow", shorten(&sign, 20)));
            }
        }
    }
    let is_bracketed = line.contains(['(', '[', ',', ';']);
    match chains.iter().find(|chain| chain.len() == 1) {
        None => Ok(chains.iter().flat_map(|chain| chain.windows(2)).map(|pair| [pair[0], pair[1]]).collect()),
        Some(_)
            if chains.iter().all(|chain| chain.len() == 1)
                && (chains.len() == 2 || is_bracketed && chains.len() % 2 == 0) =>
        {
            Ok(chains.chunks(2).map(|pair| [pair[0][0], pair[1][0]]).collect())
        }
        Some(lone) => Err(format!("it is not clear which edge `{}` belongs to", shorten(lone[0], 40))),
    }
}
