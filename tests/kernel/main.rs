//! The kernel alone: its arithmetic against MPFR, and each rule on true and on false goals.

mod real;
mod rules;
