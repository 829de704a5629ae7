//! The table of the bounds for one run.

use pinsker_error::Error;
use pinsker_evaluate::constant_value;
use pinsker_evaluate::interval::{Certified, Value};

use super::curves::Curve;
use super::run::{Sampling, Sgld};
use super::{constant, varying};
use crate::decide::Options;
use crate::paper::bounds::{BoundRow, BoundValue, Bounds, GapColumn, claims};

impl Sgld {
    /// (54), Theorems 3, 4 and 5, and the sharp bound.
    pub fn bounds(&self, options: &Options) -> Result<Bounds, Error> {
        let sampling = match self.sampling {
            Sampling::Replacement => "with replacement",
            Sampling::Shuffle => "shuffled",
            Sampling::Path(_) => "along a given path",
        };
        let title = format!(
            "SGLD: n = {}, {} steps {sampling}, for a loss in [0,1]",
            self.n, self.steps
        );

        options.run_patiently(|| {
            let level = self.schedule.constant_weight(&self.lipschitz)?;
            let varying = if level.is_none() {
                Some(varying::expectations(self, options)?)
            } else {
                None
            };

            let mut bounds = Bounds::compute(title, Some(Value::integer(1)), options, || {
                let entries = match (&level, &varying) {
                    (Some(weight), _) => constant::expectations(self, &constant_value(weight))?
                        .map(BoundValue::Value),
                    (_, entries) => entries.clone().expect("one of the two is set"),
                };
                let curves = Curve::ALL.into_iter().zip(entries);
                let rows = curves.map(|(curve, entry)| self.row(curve, entry));
                Ok([
                    GapColumn {
                        gap: None,
                        claims: claims::SGLD,
                        rows: rows.collect(),
                    },
                    GapColumn::default(),
                ])
            })?;

            if varying.is_some() {
                let note = varying::note_on_width(&bounds);
                bounds.notes.push(note);
            }
            bounds.notes.extend(self.schedule.readings.iter().cloned());
            Ok(bounds)
        })
    }

    /// The row of one bound, with the shift added to it.
    fn row(&self, curve: Curve, entry: BoundValue) -> BoundRow {
        let shifted = |value| value + Value::Finite(Certified::Exact(self.shift.clone()));
        let entry = match entry {
            BoundValue::Value(value) => BoundValue::Value(shifted(value)),
            BoundValue::Between(ends) => BoundValue::Between(ends.map(shifted)),
            omitted => omitted,
        };
        let below: &[&str] = if curve == Curve::Sharp {
            &["imi", "theorem-3", "theorem-4", "theorem-5"]
        } else {
            &[]
        };
        BoundRow {
            below,
            ..BoundRow::new(curve.name(), curve.source(), entry)
        }
    }
}
