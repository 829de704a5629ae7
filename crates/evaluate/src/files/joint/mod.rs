//! The empirical joint law of some columns of labels, which are taken as random variables.
//!
//! | Module | Job |
//! |---|---|
//! | `kind` | whether a file is such a table |
//! | `blocks` | the rows of a file, a block at a time |
//! | `names` | the row that names the columns |
//! | `reader` | holds each later row to that one, and passes its labels on |
//! | `counts` | how often each row of labels has come |

mod blocks;
pub mod counts;
pub mod kind;
mod names;
pub mod reader;
