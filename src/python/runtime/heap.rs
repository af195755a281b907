//! The home of every value that holds other values. It reports its size to the meter, stops a
//! probe from changing it, and can be freed however deeply it nests or if it holds itself.

use super::exception::{Fallible, unsupported};
use super::meter;
use super::object::UserClass;
use super::value::Value;
use std::any::Any;
use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

/// What an object costs beyond its contents.
pub const OBJECT_BYTES: usize = 80;
const MOST_NESTED_DROPS: usize = 20;

thread_local! {
    static DROP_DEPTH: Cell<usize> = const { Cell::new(0) };
    static HAS_POSTPONED: Cell<bool> = const { Cell::new(false) };
    static POSTPONED: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(vec![]) };
    /// A cycle must pass through something that was changed after it was made.
    static CHANGED: RefCell<Vec<Weak<dyn Empty>>> = const { RefCell::new(vec![]) };
}

pub trait Contents: Default + 'static {
    fn bytes(&self) -> usize {
        size_of::<Self>()
    }
}

pub struct Heap<T: Contents> {
    contents: RefCell<T>,
    /// The class of an instance or a named tuple.
    pub class: Option<Rc<UserClass>>,
    held: Cell<usize>,
    born: u64,
    was_changed: Cell<bool>,
}

/// What a run has changed. Dropping it empties them all, which frees the cycles among them.
pub struct Leftovers(Vec<Weak<dyn Empty>>);

trait Empty {
    fn empty(&self);
}

impl<T: Contents> Heap<T> {
    #[inline]
    pub fn new(contents: T) -> Rc<Self> {
        Self::of_class(contents, None)
    }

    #[inline]
    pub fn of_class(contents: T, class: Option<Rc<UserClass>>) -> Rc<Self> {
        let held = OBJECT_BYTES + contents.bytes();
        meter::hold(held);
        meter::toll(
            meter::NEW_OBJECT + contents.bytes().min(meter::CACHED_BYTES) / meter::VALUE_BYTES_PER_TOLL,
        );
        Rc::new(Self {
            contents: RefCell::new(contents),
            class,
            held: Cell::new(held),
            born: meter::epoch(),
            was_changed: Cell::new(false),
        })
    }

    #[inline]
    pub fn read(&self) -> Ref<'_, T> {
        self.contents.borrow()
    }

    /// Comes before any change.
    #[inline(always)]
    pub fn touch(self: &Rc<Self>) -> Fallible<()> {
        meter::change(self.born)?;
        if !self.was_changed.replace(true) {
            remember(Rc::downgrade(self) as Weak<dyn Empty>);
        }
        Ok(())
    }

    /// `edit` must not run Python code.
    #[inline]
    pub fn change<R>(self: &Rc<Self>, edit: impl FnOnce(&mut T) -> Fallible<R>) -> Fallible<R> {
        self.touch()?;
        let Ok(mut contents) = self.contents.try_borrow_mut() else {
            return unsupported("changing a container while its items are compared or printed");
        };
        let result = edit(&mut contents);
        let held = OBJECT_BYTES + contents.bytes();
        if held != self.held.get() {
            meter::hold(held);
            meter::release(self.held.replace(held));
            meter::reserve(0)?;
        }
        result
    }

    /// A change that may run Python code, which meanwhile finds the container empty.
    pub fn lend<R>(self: &Rc<Self>, edit: impl FnOnce(&mut T) -> Fallible<R>) -> Fallible<R> {
        self.change(|_| Ok(()))?;
        let mut contents = self.contents.take();
        let result = edit(&mut contents);
        drop(self.change(|home| Ok(std::mem::replace(home, contents)))?);
        result
    }
}

impl Heap<Vec<Value>> {
    /// Puts a number in place of another, which changes no size and closes no cycle. Says whether it did.
    #[inline(always)]
    pub fn overwrite(&self, at: usize, number: i64) -> bool {
        let Ok(mut values) = self.contents.try_borrow_mut() else { return false };
        let Some(Value::Int(held)) = values.get_mut(at).filter(|_| !meter::is_probing()) else {
            return false;
        };
        *held = number;
        true
    }
}

impl<T: Contents> Empty for Heap<T> {
    fn empty(&self) {
        drop(self.contents.take());
    }
}

impl<T: Contents> Drop for Heap<T> {
    fn drop(&mut self) {
        meter::release(self.held.get());
        let (contents, depth) = (std::mem::take(self.contents.get_mut()), DROP_DEPTH.get());
        // Values can nest far deeper than the stack.
        if depth >= MOST_NESTED_DROPS {
            HAS_POSTPONED.set(true);
            return POSTPONED.with_borrow_mut(|postponed| postponed.push(Box::new(contents)));
        }
        DROP_DEPTH.set(depth + 1);
        drop(contents);
        if depth == 0 && HAS_POSTPONED.get() {
            while POSTPONED.with_borrow_mut(Vec::pop).is_some() {}
            HAS_POSTPONED.set(false);
        }
        DROP_DEPTH.set(depth);
    }
}

fn remember(changed: Weak<dyn Empty>) {
    CHANGED.with_borrow_mut(|all| {
        if all.len() == all.capacity() {
            all.retain(|earlier| earlier.strong_count() > 0);
            all.reserve(all.len() + 16);
        }
        all.push(changed);
    });
}

impl Leftovers {
    pub fn gather() -> Self {
        Self(CHANGED.take())
    }
}

impl Drop for Leftovers {
    fn drop(&mut self) {
        self.0.iter().filter_map(Weak::upgrade).for_each(|changed| changed.empty());
    }
}
