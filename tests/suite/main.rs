//! Every test, in one binary so that it is linked once.

mod app;
mod command_line;
mod domain;
mod export;
mod import_semseed;
mod layers;
mod marking;
mod moodle;
mod notation;
mod papers;
mod pareto;
mod properties;
mod published;
mod python;
mod quiz;
mod registry;
mod schema;
mod screens;
mod search;
mod selection;
mod semseed;
mod support;
mod terminal;
mod variation;
