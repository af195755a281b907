//! A mock exam on screen: choosing its topics, sitting it, and going through its marks.

mod marks;
mod paper;
mod planner;

pub use marks::Marks;
pub use paper::Paper;
pub use planner::Planner;
