//! The objects that claims range over, one to a file. `form.rs` says what each provides.

mod form;
mod function;
mod langevin;
mod net;
mod pair;
mod problem;
mod reals;
mod several;
mod trajectory;
mod variables;

use std::sync::Arc;

use fastrand::Rng;
use rug::Rational;
use serde_json::Value as Json;

pub use form::Recipe;
use form::{Form, ProbabilityVectors};
use function::FunctionShape;
use langevin::LangevinShape;
pub use pair::PairShape;
pub use problem::ProblemShape;
pub use reals::Reals;
pub use several::SeveralShape;
use trajectory::TrajectoryShape;
pub use variables::VariablesShape;

use crate::graph::Graph;
use crate::interval::Real;
use crate::scope::Environment;
use crate::stored::StoredWitness;
use pinsker_error::Error;
use pinsker_kernel::language::{Object, Signature};

/// Makes `Shape`, whose methods are those of the `Form` in it.
macro_rules! shapes {
    ($($object:pat => $variant:ident($form:ident),)*) => {
        /// The discrete part of an instance: how many probability vectors it has, and what each one
        /// is.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Shape {
            $($variant($form),)*
        }

        impl Shape {
            pub fn law_sizes(&self) -> Vec<usize> {
                match self { $(Shape::$variant(form) => form.law_sizes(),)* }
            }

            pub(super) fn enter<N: Real, T>(
                &self,
                laws: &[Vec<N>],
                scope: &Environment<N>,
                job: impl FnOnce(&Environment<N>) -> T,
            ) -> T {
                match self { $(Shape::$variant(form) => form.enter(laws, scope, job),)* }
            }

            pub(super) fn parts(&self, laws: &[Vec<Rational>]) -> Vec<(&str, Json)> {
                match self { $(Shape::$variant(form) => form.parts(laws),)* }
            }

            pub(super) fn read(
                signature: &Arc<Signature>,
                stored: &StoredWitness,
            ) -> Result<(Shape, ProbabilityVectors<Rational>), Error> {
                match signature.setting.main_object() {
                    $($object => $form::read(stored, signature).map(|(own, laws)| (Shape::$variant(own), laws)),)*
                }
            }

            /// Whether it is the shape of what a statement ranges over.
            pub(super) fn fits(&self, signature: &Signature) -> bool {
                match (self, signature.setting.main_object()) {
                    $((Shape::$variant(form), $object) => form.is_for(signature),)*
                    _ => false,
                }
            }

            pub fn draw(signature: &Arc<Signature>, rng: &mut Rng) -> Shape {
                match signature.setting.main_object() { $($object => Shape::$variant($form::draw(rng, signature)),)* }
            }

            pub fn large(signature: &Arc<Signature>, size: usize) -> Option<Shape> {
                match signature.setting.main_object() { $($object => $form::large(signature, size).map(Shape::$variant),)* }
            }

            pub fn sizes(&self) -> Vec<(&'static str, usize)> {
                match self { $(Shape::$variant(form) => form.sizes(),)* }
            }

            pub fn twins(&self) -> Vec<(usize, usize)> {
                match self { $(Shape::$variant(form) => form.twins(),)* }
            }

            pub fn first_point_mass(&self) -> Option<usize> {
                match self { $(Shape::$variant(form) => form.first_point_mass(),)* }
            }

            pub(super) fn smaller(&self) -> Vec<(Shape, Vec<Recipe>)> {
                match self {
                    $(Shape::$variant(form) => {
                        let smaller = form.smaller().into_iter();
                        smaller.map(|(own, recipes)| (Shape::$variant(own), recipes)).collect()
                    })*
                }
            }
        }
    };
}

shapes! {
    None | Some(Object::Declared) => Reals(Reals),
    Some(Object::Laws) => Pair(PairShape),
    Some(Object::Net) => Net(Graph),
    Some(Object::Function) => Function(FunctionShape),
    Some(Object::Trajectory) => Trajectory(TrajectoryShape),
    Some(Object::Problem) => Problem(ProblemShape),
    Some(Object::Langevin) => Langevin(LangevinShape),
    Some(Object::Several) => Several(SeveralShape),
    Some(Object::Variables) => Variables(VariablesShape),
}
