//! The budgets of the call that this thread is running.
//!
//! They are per thread so that a value can give its memory back when it is dropped.

use super::exception::{Class, Fallible, Stop, raise};
use super::value::Value;
use std::cell::Cell;

/// The most that a call's values may hold at one time.
const MEMORY: usize = 256 << 20;
/// Copying or scanning this many bytes costs one step.
const BYTES_PER_STEP: usize = 256;
/// And this many, where each character is looked at by itself.
const CHARACTERS_PER_STEP: usize = 16;
/// From this size on, memory comes fresh from the system, and is far slower to fill.
const FRESH_PAGES: usize = 32 << 20;
/// Memory beyond the processor's caches slows everything that touches it, by a step for so many bytes.
pub const CACHED_BYTES: usize = 4 << 20;
const PEAK_BYTES_PER_STEP: usize = 4;
/// A call times out once its tolls come to this, or to its steps if those are more.
const LEAST_TOLL_ALLOWED: u64 = 50_000_000;

/// The tolls of what takes longer than a plain statement.
pub const CALL: usize = 3;
pub const NEW_OBJECT: usize = 5;
pub const NEW_ENTRY: usize = 4;
pub const FORMATTING: usize = 16;
pub const FLOAT_AS_TEXT: usize = 30;
/// Making a string is tolled by its length up to this. Beyond it, the work is counted in steps.
pub const CHARACTERS_TOLLED: usize = 64;
/// Copying so many bytes of values, and dropping them again.
pub const VALUE_BYTES_PER_TOLL: usize = 32;

thread_local! {
    static STEPS_LEFT: Cell<u64> = const { Cell::new(0) };
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
    static CEILING: Cell<usize> = const { Cell::new(usize::MAX) };
    static TOLL: Cell<u64> = const { Cell::new(0) };
    static TOLL_ALLOWED: Cell<u64> = const { Cell::new(0) };
    static PEAK_BYTES: Cell<usize> = const { Cell::new(0) };
    /// Rises with each probe, so that an object knows whether the current probe made it.
    static EPOCH: Cell<u64> = const { Cell::new(0) };
    static PROBING: Cell<bool> = const { Cell::new(false) };
}

pub fn start(steps: u64) {
    STEPS_LEFT.set(steps);
    CEILING.set(LIVE_BYTES.get() + MEMORY);
    PEAK_BYTES.set(0);
    TOLL.set(0);
    TOLL_ALLOWED.set(steps.max(LEAST_TOLL_ALLOWED));
}

/// Counts work that is no step of the program but takes as long as these many, such as a long statement's.
#[inline(always)]
pub fn toll(steps: usize) {
    if steps > 0 {
        TOLL.set(TOLL.get() + steps as u64);
        if TOLL.get() > TOLL_ALLOWED.get() {
            STEPS_LEFT.set(0);
        }
    }
}

/// What the call has cost beyond its steps: its tolls, and the most memory that it has held.
pub fn surcharge() -> u64 {
    let before = CEILING.get() - MEMORY;
    TOLL.get() + (PEAK_BYTES.get().saturating_sub(before + CACHED_BYTES) / PEAK_BYTES_PER_STEP) as u64
}

/// Notes that this much is in use beside what the values hold.
#[inline]
pub fn touch(bytes: usize) {
    PEAK_BYTES.set(PEAK_BYTES.get().max(LIVE_BYTES.get() + bytes));
}

pub fn steps_left() -> u64 {
    STEPS_LEFT.get()
}

#[inline]
pub fn spend(steps: u64) -> Fallible<()> {
    let (left, overdrawn) = STEPS_LEFT.get().overflowing_sub(steps);
    if overdrawn {
        return out_of_steps();
    }
    STEPS_LEFT.set(left);
    Ok(())
}

#[cold]
fn out_of_steps() -> Fallible<()> {
    STEPS_LEFT.set(0);
    Err(Box::new(Stop::OutOfSteps))
}

#[inline]
pub fn scan(bytes: usize) -> Fallible<()> {
    spend((bytes / BYTES_PER_STEP) as u64)
}

#[inline]
pub fn spell(bytes: usize) -> Fallible<()> {
    spend((bytes / CHARACTERS_PER_STEP) as u64)
}

/// Call before allocating.
#[inline]
pub fn reserve(bytes: usize) -> Fallible<()> {
    fit(bytes)?;
    scan(if bytes < FRESH_PAGES { bytes } else { 8 * bytes })?;
    touch(bytes);
    Ok(())
}

/// Checks the size of something that is still growing, at no cost in steps.
#[inline]
pub fn fit(bytes: usize) -> Fallible<()> {
    if LIVE_BYTES.get().saturating_add(bytes) > CEILING.get() {
        return raise(Class::MemoryError, "");
    }
    Ok(())
}

#[inline]
pub fn hold(bytes: usize) {
    LIVE_BYTES.set(LIVE_BYTES.get() + bytes);
}

#[inline]
pub fn release(bytes: usize) {
    LIVE_BYTES.set(LIVE_BYTES.get() - bytes);
}

/// Counts memory that lies outside any value for as long as it lives, as while Python code runs.
#[derive(Default)]
pub struct Held(usize);

impl Held {
    pub fn bytes(bytes: usize) -> Self {
        hold(bytes);
        Self(bytes)
    }

    pub fn values(values: &[Value]) -> Self {
        Self::bytes(size_of_val(values))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        release(self.0);
    }
}

#[inline]
pub fn is_probing() -> bool {
    PROBING.get()
}

#[inline]
pub fn epoch() -> u64 {
    EPOCH.get()
}

/// Runs `work` on its own `steps`, stopping it at its first effect. Returns the steps it used too.
pub fn probe<T>(steps: u64, work: impl FnOnce() -> T) -> (T, u64) {
    let saved = STEPS_LEFT.replace(steps);
    EPOCH.set(EPOCH.get() + 1);
    PROBING.set(true);
    let result = work();
    PROBING.set(false);
    (result, steps - STEPS_LEFT.replace(saved))
}

/// Call before changing an object made in the epoch `born`.
#[inline]
pub fn change(born: u64) -> Fallible<()> {
    if is_probing() && born != EPOCH.get() { effect() } else { Ok(()) }
}

/// Call before anything else that would outlast a probe.
#[inline]
pub fn effect() -> Fallible<()> {
    if PROBING.get() { Err(Box::new(Stop::Effect)) } else { Ok(()) }
}
