//! Every test, in one binary so that it is linked once.

mod app;
mod command_line;
mod layers;
mod marking;
mod notation;
mod pareto;
mod properties;
mod published;
mod python;
mod registry;
mod screens;
mod support;
mod terminal;
mod variation;
