//! What has no fixed size: a net, a trajectory, a sample, the updates of SGLD, random variables.
//!
//! The prelude defines the quantities of each in terms of tables. The file of that name derives
//! those tables from a witness, and computes no quantity. `form.rs` says what each file provides.

mod form;
mod information;
mod langevin;
mod net;
mod sample;
mod trajectory;
mod variables;

use std::sync::Arc;

use fastrand::Rng;
use pinsker_error::Error;
use pinsker_kernel::language::Name;
use rug::Rational;
use serde_json::Value as Json;

use crate::graph::Graph;
use crate::interval::{Fault, Real};
use crate::row::Row;
use crate::stored::StoredWitness;
pub use form::{Expansion, MAX_STATES, merges, small};
use form::{Form, Recipe};
use langevin::LangevinShape;
pub use sample::ProblemShape;
use trajectory::TrajectoryShape;
pub use variables::VariablesShape;

/// Makes `Structure`, whose methods are those of the `Form` in it.
macro_rules! structures {
    ($($name:literal => $variant:ident($form:ident),)*) => {
        /// The discrete part of an expansion, such as the graph of a net.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Structure {
            $($variant($form),)*
        }

        /// The keys that a witness has for this expansion.
        pub fn keys_of(expansion: Option<&str>) -> &'static [&'static str] {
            match expansion {
                $(Some($name) => $form::KEYS,)*
                _ => &[],
            }
        }

        /// The keys of the expansion that a witness is of, if it has all those of one.
pub fn keys_among(has_key: impl Fn(&str) -> bool) -> &'static [&'static str] {
            let all = [$($form::KEYS,)*].into_iter();
            let present = all.filter(|keys| keys.iter().all(|key| has_key(key)));
            present.max_by_key(|keys| keys.len()).unwrap_or_default()
        }

        impl Structure {
            /// The name by which the prelude knows the expansion.
            pub fn name(&self) -> &'static str {
                match self { $(Structure::$variant(_) => $name,)* }
            }

            pub(crate) fn rows(&self) -> Vec<Row> {
                match self { $(Structure::$variant(form) => form.rows(),)* }
            }

            pub(crate) fn expand<'a, N: Real>(
                &'a self,
                rows: &'a [Vec<N>],
            ) -> Result<Box<dyn Expansion<N> + 'a>, Fault> {
                match self { $(Structure::$variant(form) => form.expand(rows),)* }
            }

            pub(crate) fn parts(&self, rows: &[Vec<Rational>]) -> Vec<(&'static str, Json)> {
                let values = match self { $(Structure::$variant(form) => form.parts(rows),)* };
                keys_of(Some(self.name())).iter().copied().zip(values).collect()
            }

            pub(crate) fn read(
                name: &str,
                variables: &Arc<[Name]>,
                stored: &StoredWitness,
            ) -> Result<(Structure, Vec<Vec<Rational>>), Error> {
                match name {
                    $($name => {
                        let (form, rows) = $form::read(stored, variables)?;
                        Ok((Structure::$variant(form), rows))
                    })*
                    _ => unreachable!("the prelude has no expansion `{name}`"),
                }
            }

            pub(crate) fn draw(name: &str, variables: &Arc<[Name]>, rng: &mut Rng) -> Structure {
                match name {
                    $($name => Structure::$variant($form::draw(rng, variables)),)*
                    _ => unreachable!("the prelude has no expansion `{name}`"),
                }
            }

            pub(crate) fn large(name: &str, size: usize) -> Option<Structure> {
                match name {
                    $($name => $form::large(size).map(Structure::$variant),)*
                    _ => None,
                }
            }

            pub(crate) fn sizes(&self) -> Vec<(&'static str, usize)> {
                match self { $(Structure::$variant(form) => form.sizes(),)* }
            }

            pub(crate) fn twins(&self) -> Vec<(usize, usize)> {
                match self { $(Structure::$variant(form) => form.twins(),)* }
            }

            pub(crate) fn smaller(&self) -> Vec<(Structure, Vec<Recipe>)> {
                match self {
                    $(Structure::$variant(form) => {
                        let smaller = form.smaller().into_iter();
                        smaller.map(|(form, recipes)| (Structure::$variant(form), recipes)).collect()
                    })*
                }
            }
        }
    };
}

structures! {
    "net" => Net(Graph),
    "trajectory" => Trajectory(TrajectoryShape),
    "sample" => Problem(ProblemShape),
    "langevin" => Langevin(LangevinShape),
    "variables" => Variables(VariablesShape),
}
