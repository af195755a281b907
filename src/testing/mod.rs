//! Software testing: coverage, logic, prioritisation and repair.

pub mod amount;
pub mod coverage;
pub mod domain;
pub mod flow;
pub mod fonte;
pub mod generation;
pub mod genprog;
pub mod graph;
pub mod localisation;
pub mod logic;
pub mod mutation;
pub mod partition;
pub mod prioritisation;
pub mod ranking;
pub mod repair;
pub mod semseed;
pub mod solver;
pub mod suite;
pub mod symbolic;
