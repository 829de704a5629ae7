//! The blackboard: a goal about numbers, from known facts in a chain.
//!
//! Each sum, extreme or information of a goal is a variable, and each other subterm an atom of the
//! kernel's normal form, so equal subterms have one name. The modules here trade comparisons between
//! those names, as in Avigad, Lewis and Roux's Polya. They work back from the goal: a module puts a
//! bound for one name, and samples show at once whether what is left is still true.
//!
//! | File | Job |
//! |---|---|
//! | `board.rs` | the facts of a goal, and the bounds on a variable that they give |
//! | `sides.rs`, `alike.rs` | an increasing function on both sides: of a goal or a fact, and of a claim as it was typed |
//! | `cancelling.rs`, `naming.rs` | shorter forms of the goal, and changes of variable |
//! | `linear.rs` | sums of facts |
//! | `products.rs` | sums of products of facts |
//! | `monotone.rs` | a bound for a variable in which the goal is monotone or concave |
//! | `stationary.rs` | the point at which the goal is least in one variable |
//! | `powers.rs` | products of powers, compared one with another |
//! | `functions.rs` | the library's bounds on `exp` and `log` |
//! | `order.rs` | the order in which they are tried |

mod alike;
mod board;
mod cancelling;
mod functions;
mod linear;
mod monotone;
mod naming;
mod order;
mod powers;
mod products;
mod sides;
mod stationary;

pub use alike::Alike;
pub use cancelling::cancelled;
pub use functions::by_bounding_function;
pub use linear::product_of;
pub use order::{after_calculus, before_calculus};

pub use sides::{Route, made_linear, with_facts_made_linear};
