//! Changing one value of a TOML document while keeping its comments and layout.

use super::fault::{Fault, KeyPath};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

#[derive(Debug, Clone)]
pub struct Edit {
    pub path: KeyPath,
    /// `None` removes the key.
    pub value: Option<Value>,
}

impl Edit {
    pub fn set(path: KeyPath, value: impl Into<Value>) -> Self {
        Self { path, value: Some(value.into()) }
    }

    pub fn remove(path: KeyPath) -> Self {
        Self { path, value: None }
    }
}

pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
    Value::Array(items.into_iter().collect::<Array>())
}

/// Names as one string, or as a list where a name has a space in it.
pub fn sequence<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Value {
    if names.clone().any(|name| name.contains(' ')) {
        list(names)
    } else {
        names.collect::<Vec<_>>().join(" ").into()
    }
}

/// A number without quotes where TOML can write it so.
pub fn number(written: &str) -> Value {
    written
        .parse()
        .ok()
        .filter(|value: &Value| value.is_integer() || value.is_float())
        .unwrap_or_else(|| written.into())
}

/// Missing tables on a path are made. The index one past the end of an array of tables adds one.
pub fn apply(text: &str, edits: &[Edit]) -> Result<String, Fault> {
    let refuse = |why: String| {
        Fault::new(format!("the file cannot be changed this way: {why}"), "edit the whole file instead")
    };
    let mut document: DocumentMut =
        text.parse().map_err(|error: toml_edit::TomlError| refuse(error.message().into()))?;
    for edit in edits {
        change(document.as_item_mut(), &edit.path, edit.value.clone(), 0)
            .ok_or_else(|| refuse(edit.path.join(".")))?;
    }
    Ok(document.to_string())
}

fn change(item: &mut Item, path: &[String], value: Option<Value>, depth: usize) -> Option<()> {
    let (key, rest) = path.split_first()?;
    if item.is_array() || item.is_array_of_tables() {
        let index: usize = key.parse().ok()?;
        match &mut *item {
            Item::ArrayOfTables(tables) if index == tables.len() => tables.push(Table::new()),
            Item::Value(Value::Array(items)) if index == items.len() => items.push(InlineTable::new()),
            _ => {}
        }
        let inner = item.get_mut(index)?;
        return if rest.is_empty() {
            value.map(|value| *inner = Item::Value(value))
        } else {
            change(inner, rest, value, depth + 1)
        };
    }
    let table = item.as_table_like_mut()?;
    match (rest.first(), value) {
        (None, None) => drop(table.remove(key)),
        (None, Some(mut value)) => match table.get_mut(key) {
            Some(Item::Value(old)) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            _ => {
                table.remove(key);
                table.insert(key, Item::Value(value));
            }
        },
        (Some(_), None) if !table.contains_key(key) => {}
        (Some(next), value) => {
            let fresh = match depth {
                0 if next == "0" => Item::ArrayOfTables(toml_edit::ArrayOfTables::new()),
                0 => Item::Table(Table::new()),
                _ => Item::Value(InlineTable::new().into()),
            };
            // A word that stood for a table, as in `selection = "sus"`, gives way to one.
            if table.get(key).is_none_or(Item::is_str) {
                table.insert(key, fresh);
            }
            change(table.get_mut(key)?, rest, value, depth + 1)?;
        }
    }
    if let Some(inline) = item.as_inline_table_mut() {
        inline.fmt();
    }
    Some(())
}
