//! A suite of claims: opening it, selecting from it, and running it.

use std::collections::HashMap;
use std::path::Path;

use pinsker_error::Error;
use pinsker_kernel::language::{Claim, Comparison, Expr, Object, Relation, Statement};

use super::checked::Report;
use super::file::{self, ClaimEntry};
use super::head::Head;
use super::labels::{Location, Unread};
use super::manuscript;
use super::order::decide_all;
use crate::decide::{Options, Verdict};
use crate::notation;
use crate::search::library;

const PAPER: [&str; 8] = [
    include_str!("../../proofs/pinsker.toml"),
    include_str!("../../proofs/generators.toml"),
    include_str!("../../proofs/threshold.toml"),
    include_str!("../../proofs/subadditivity.toml"),
    include_str!("../../proofs/duality.toml"),
    include_str!("../../proofs/bounds.toml"),
    include_str!("../../proofs/examples.toml"),
    include_str!("../../proofs/sgld.toml"),
];

/// Claims, each with the verdict that it is expected to get.
///
/// ```
/// let report = pinsker::Suite::paper().select(&["pinsker"])?.verify(&pinsker::Options::default())?;
/// assert!(report.passed());
/// # Ok::<(), pinsker::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Suite {
    entries: Vec<ClaimEntry>,
    /// The claims that a selection has left out, which the others may still cite.
    unselected: Vec<ClaimEntry>,
    head: Head,
    is_whole_paper: bool,
    /// `None` unless the suite has a manuscript.
    unread: Option<Vec<Unread>>,
}

impl Suite {
    /// The claims of the paper, which are built in.
    pub fn paper() -> Suite {
        let files = PAPER.map(Suite::parse);
        let mut paper = Suite::default();
        for file in files {
            paper = file
                .and_then(|file| paper.join(file))
                .unwrap_or_else(|error| panic!("a built-in claim file: {error}"));
        }
        Suite {
            is_whole_paper: true,
            ..paper
        }
    }

    /// The classical lemmas that proofs cite, which are built in.
    pub fn library() -> Suite {
        Suite::parse(library::TEXT).unwrap_or_else(|error| panic!("the library: {error}"))
    }

    pub(crate) fn entries(&self) -> &[ClaimEntry] {
        &self.entries
    }

    /// Reads the text of a claim file.
    pub fn parse(text: &str) -> Result<Suite, Error> {
        let (head, entries) = file::read(text)?;
        Suite::default().join(Suite {
            entries,
            head,
            ..Suite::default()
        })
    }

    /// Reads a claim file. If its name ends in `.tex`, it is a manuscript, and each link of each
    /// display is a claim.
    pub fn open(path: impl AsRef<Path>) -> Result<Suite, Error> {
        Suite::open_with(path, &Statement::default())
    }

    /// As [`open`](Suite::open). The declarations, hypotheses and abbreviations of `shared` hold
    /// for the whole of a manuscript.
    pub fn open_with(path: impl AsRef<Path>, shared: &Statement) -> Result<Suite, Error> {
        let path = path.as_ref();
        if path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("tex"))
        {
            let (head, entries, unread) = manuscript::read(path, shared)?;
            return Ok(Suite {
                entries,
                head,
                unread: Some(unread),
                ..Suite::default()
            });
        }
        if *shared != Statement::default() {
            let rule = "a claim file has its own declarations; --for, --given and --let are for \
                        a manuscript";
            return Err(Error::new(rule).within(path.display()));
        }

        let text = pinsker_evaluate::files::read_text(path)?;
        Suite::parse(&text).map_err(|error| error.within(path.display()))
    }

    /// The claims of both, whose ids must differ.
    pub fn join(mut self, mut other: Suite) -> Result<Suite, Error> {
        // The lines of a second manuscript come after those of the first.
        let last = self.locations().map(|location| location.rank).max();
        for location in other.locations() {
            location.rank += last.unwrap_or(0);
        }
        self.entries.extend(other.entries);
        self.unselected.extend(other.unselected);
        self.head.join(other.head);
        self.is_whole_paper = false;
        if let Some(unread) = other.unread {
            self.unread.get_or_insert_default().extend(unread);
        }

        let mut by_id = HashMap::new();
        for entry in &self.entries {
            if by_id.insert(entry.id.as_str(), entry).is_some() {
                return Err(Error::new(format!("two claims have the id `{}`", entry.id)));
            }
        }

        // The other claim may be in a file that is not among these.
        for ClaimEntry {
            id,
            statement,
            same_as,
            ..
        } in &self.entries
        {
            let Some(first) = same_as.as_deref().and_then(|first| by_id.get(first)) else {
                continue;
            };
            if first.statement != *statement || first.same_as.is_some() {
                let rule =
                    "`same_as` names a claim with the same statement and no `same_as` of its own";
                return Err(Error::new(format!(
                    "claim `{id}`: {rule}, and `{}` is not one",
                    first.id
                )));
            }
        }
        Ok(self)
    }

    fn locations(&mut self) -> impl Iterator<Item = &mut Location> {
        let of_claims = self
            .entries
            .iter_mut()
            .filter_map(|entry| entry.location.as_mut());
        of_claims.chain(
            self.unread
                .iter_mut()
                .flatten()
                .map(|unread| &mut unread.location),
        )
    }

    /// The ids, in order.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.id.as_str())
    }

    /// The claims with these ids, and their variants: `eq-36` also selects `eq-36/corrected`.
    pub fn select(self, ids: &[impl AsRef<str>]) -> Result<Suite, Error> {
        let selects = |wanted: &str, id: &str| {
            id.strip_prefix(wanted)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        for wanted in ids.iter().map(AsRef::as_ref) {
            if !self.ids().any(|id| selects(wanted, id)) {
                let hint = match self.nearest_id(wanted) {
                    Some(id) => format!("; did you mean `{id}`?"),
                    None => String::new(),
                };
                return Err(Error::new(format!("no claim has the id `{wanted}`{hint}")));
            }
        }
        Ok(self.keeping(|id| ids.iter().any(|wanted| selects(wanted.as_ref(), id))))
    }

    /// The id, or the stem of one, of which `missing` may be a misspelling.
    fn nearest_id(&self, missing: &str) -> Option<&str> {
        let stems = self
            .ids()
            .flat_map(|id| [id.split('/').next().unwrap_or(id), id]);
        // `lemma-13` is another lemma than `lemma-1`, and no misspelling of it.
        let numbers = |id: &str| id.matches(char::is_numeric).collect::<String>();
        let (distance, nearest) = stems
            .filter(|id| numbers(id) == numbers(missing))
            .map(|id| (strsim::damerau_levenshtein(id, &missing.to_lowercase()), id))
            .min()?;
        let is_near = distance <= (missing.len() / 3).min(3);
        is_near.then_some(nearest)
    }

    fn keeping(self, is_kept: impl Fn(&str) -> bool) -> Suite {
        let (entries, others): (Vec<_>, Vec<_>) =
            (self.entries.into_iter()).partition(|entry| is_kept(&entry.id));
        let mut head = self.head;
        (head.highlights).retain(|highlight| highlight.claims.iter().all(|id| is_kept(id)));
        Suite {
            entries,
            unselected: [self.unselected, others].concat(),
            head,
            is_whole_paper: false,
            unread: self.unread.map(|_| Vec::new()),
        }
    }

    /// The one claim with exactly this id.
    pub fn only(self, id: &str) -> Result<Suite, Error> {
        let suite = self.select(&[id])?.keeping(|other| other == id);
        if suite.entries.is_empty() {
            Err(Error::new(format!("`{id}` is only the stem of other ids")))
        } else {
            Ok(suite)
        }
    }

    /// The claims that state a `factor`, each with its larger side multiplied by it, and expected
    /// to be refuted. This shows that the search can fail a claim. On nets and trajectories the
    /// witness must differ in two nodes or steps, since with one most claims are equalities.
    pub fn overstated(self) -> Suite {
        let overstate = |entry: ClaimEntry| {
            let mut parsed = notation::parse(&entry.statement).ok()?;
            let factor = Expr::rational(entry.factor.as_ref()?);
            let setting = parsed.setting();
            let Claim::Compare(comparison) = &mut parsed.claim else {
                return None;
            };
            let (smaller, larger) = comparison.ordered();
            *comparison =
                Comparison::new(smaller.clone(), Relation::AtMost, factor * larger.clone());

            let statement = match setting.main_object() {
                Some(Object::Net) => parsed
                    .text()
                    .given("nodes(min(given_parents(TV),1/100)) > 1/100"),
                Some(Object::Trajectory) => parsed.text().given("kernels(min(TV,1/100)) > 1/100"),
                _ => parsed.text(),
            };
            Some(ClaimEntry {
                statement,
                expected: Verdict::Refuted,
                witness: None,
                met: None,
                factor: None,
                steps: None,
                cited: Vec::new(),
                values: Vec::new(),
                ..entry
            })
        };

        Suite {
            entries: self.entries.into_iter().filter_map(overstate).collect(),
            ..Suite::default()
        }
    }

    /// Decides every claim, without looking at what is expected. Each search is bounded in steps,
    /// so the result is the same on any machine and with any number of threads, unless a timeout is
    /// set.
    pub fn verify(&self, options: &Options) -> Result<Report, Error> {
        let mut claims = decide_all(&self.entries, &self.unselected, options)?;

        // A line that has no value on its domain is no statement, so it counts as unread.
        let mut unread = self.unread.clone();
        claims.retain(
            |checked| match (checked.location(), checked.refusal(), &mut unread) {
                (Some(location), Some(error), Some(unread)) => {
                    let cause = manuscript::in_one_line(error);
                    unread.push(Unread {
                        location: location.clone(),
                        reason: format!(
                            "as `{}`, it is in error: {cause}",
                            checked.entry.statement
                        ),
                    });
                    false
                }
                _ => true,
            },
        );
        if let Some(unread) = &mut unread {
            unread.sort_by_key(|unread| (unread.location.rank, unread.location.line));
        }

        Ok(Report {
            claims,
            unread,
            head: self.head.clone(),
            is_whole_paper: self.is_whole_paper,
        })
    }
}

/// Runs a claim file or a manuscript inside a `#[test]`. A relative path is from the package's
/// root, where `cargo test` runs.
///
/// ```
/// pinsker::assert_verified("proofs/threshold.toml");
/// ```
///
/// # Panics
///
/// If the file cannot be read, or a claim does not get its expected verdict. The message has the
/// evidence. For a manuscript: if a line is refuted, or if no line could be read.
#[track_caller]
pub fn assert_verified(path: impl AsRef<Path>) {
    match Suite::open(path).and_then(|suite| suite.verify(&Options::default())) {
        Ok(report) => assert!(report.passed() && !report.claims.is_empty(), "{report}"),
        Err(error) => panic!("{error}"),
    }
}
