//! Steepest ascent as an animation: at each point, what the climber sees.

use super::Terrain;
use super::pictures::TRAIL;
use crate::lesson::Step;
use crate::lesson::animation::{Animation, Moment};
use crate::search::local::Ascent;
use std::sync::Arc;

struct Climb {
    terrain: Arc<Terrain>,
    path: Vec<usize>,
}

pub fn step(terrain: Arc<Terrain>) -> Step {
    let climb = Arc::new(Climb { path: terrain.path(Ascent::Steepest), terrain });
    climb.scene(Moment::default()).animate(climb)
}

impl Animation for Climb {
    fn unit(&self) -> &'static str {
        "move"
    }

    fn phases(&self) -> &[&'static str] {
        &["look"]
    }

    fn last_round(&self) -> usize {
        self.path.len() - 1
    }

    fn outline(&self, _: usize) -> Vec<usize> {
        vec![1]
    }

    fn scene(&self, Moment { round, .. }: Moment) -> Step {
        let (terrain, here, next) = (&self.terrain, self.path[round], self.path.get(round + 1).copied());
        let mut pins = terrain.pins(&self.path[..round], TRAIL, None);
        pins.extend(terrain.pins(&[here], ("●", "here"), None));
        Step::new("Steepest ascent, move by move")
            .figures(terrain.pictures("The landscape", &pins).pop())
            .figure(terrain.neighbourhood(here, next))
            .say(next.map_or("No neighbour is better, so it stops.".into(), |next| {
                format!(
                    "The climber sees only its neighbours. The best of them, {}, is better, so it moves.",
                    terrain.form(true).name(next)
                )
            }))
    }
}
