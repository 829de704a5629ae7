//! Declares alphabets and variables, and matches alphabets by unification.

use super::term::{
    Alphabet, Context, Declaration, Declared, Origin, Sort, TableKind, TableType, Term, TermKind,
};
use crate::language::Name;

/// The most factors that an alphabet may have.
const MAX_FACTORS: usize = 64;

impl From<TermKind> for Term {
    fn from(kind: TermKind) -> Term {
        Term {
            kind: kind.into(),
            source: None,
        }
    }
}

impl Term {
    pub fn integer(value: i64) -> Term {
        TermKind::Number(value.into()).into()
    }
}

impl Sort {
    /// The product of some sorts, which is the sort itself if there is one.
    pub fn product(factors: &[Sort]) -> Sort {
        match factors {
            [only] => only.clone(),
            _ => Sort::Product(factors.to_vec()),
        }
    }

    /// The sort with one of the `images` in place of each alphabet.
    pub(super) fn instance(&self, images: &[Sort]) -> Sort {
        match self {
            Sort::Alphabet(index) => images[*index].clone(),
            Sort::Bit => Sort::Bit,
            Sort::Product(factors) => Sort::Product(Sort::instances(factors, images)),
            Sort::Power(base, copies) => Sort::Power(base.instance(images).into(), copies.clone()),
        }
    }

    pub(super) fn instances(sorts: &[Sort], images: &[Sort]) -> Vec<Sort> {
        sorts.iter().map(|sort| sort.instance(images)).collect()
    }
}

impl TableType {
    pub fn law(outputs: Vec<Sort>) -> TableType {
        TableType {
            kind: TableKind::Law,
            inputs: Vec::new(),
            outputs,
        }
    }

    pub fn is_law(&self) -> bool {
        self.kind == TableKind::Law && self.inputs.is_empty()
    }

    pub(super) fn noun(&self) -> &'static str {
        match self.kind {
            TableKind::Law if self.inputs.is_empty() => "a law",
            TableKind::Law => "a channel",
            TableKind::Function(_) => "a function",
            TableKind::Event => "an event",
        }
    }
}

impl Declaration {
    pub(super) fn instance(&self, images: &[Sort]) -> Declaration {
        match self {
            Declaration::Letter(sort) => Declaration::Letter(sort.instance(images)),
            Declaration::OfLetter(name, sort) => {
                Declaration::OfLetter(name.clone(), sort.instance(images))
            }
            Declaration::Table(table) => Declaration::Table(TableType {
                kind: table.kind.clone(),
                inputs: Sort::instances(&table.inputs, images),
                outputs: Sort::instances(&table.outputs, images),
            }),
            other => other.clone(),
        }
    }

    /// Whether it has finitely many values, so that a binder can go through them all.
    pub fn is_finite(&self) -> bool {
        match self {
            Declaration::Table(table) => table.kind == TableKind::Event,
            other => matches!(other, Declaration::Letter(_)),
        }
    }
}

impl Context {
    /// Whether nothing has yet shown what this sort is.
    pub(super) fn is_open(&self, sort: &Sort) -> bool {
        match self.resolved(sort) {
            Sort::Alphabet(index) => self.alphabets[*index].name.is_none(),
            _ => false,
        }
    }

    /// Whether some table or letter is declared on an alphabet of words, whose length may vary.
    pub fn declares_on_words(&self) -> bool {
        let mut sorts = Vec::new();
        for declared in &self.declarations {
            match &declared.declaration {
                Declaration::Letter(sort) => sorts.push(sort.clone()),
                Declaration::Table(of) => {
                    sorts.extend(of.inputs.iter().chain(&of.outputs).cloned())
                }
                _ => {}
            }
        }
        let factors = self.factors(&sorts);
        factors
            .iter()
            .any(|sort| matches!(sort, Sort::Power(..) | Sort::Product(_)))
    }

    /// Whether each alphabet that was matched by its position is one factor, and no alphabet of
    /// words. Only then is it matched alike when a power of a law has another number of copies.
    pub fn keeps_positions(&self) -> bool {
        let is_single = |sort: &Sort| matches!(self.resolved(sort), Sort::Alphabet(_) | Sort::Bit);
        self.by_position.iter().all(is_single)
    }

    /// Each letter whose alphabet is inferred, with the names of that alphabet's factors.
    pub fn alphabets_of_letters(&self) -> Vec<(Name, Vec<Name>)> {
        let mut letters = Vec::new();
        for (letter, sort) in &self.inferred {
            let factors = self.factors(std::slice::from_ref(sort));
            let names = factors.iter().map(|factor| match factor {
                Sort::Bit => Name::from("Bit"),
                _ => self.describe(factor).into(),
            });
            letters.push((letter.clone(), names.collect()));
        }
        letters
    }

    /// The alphabets in some sorts that nothing has yet determined, with repetitions.
    pub(super) fn open_in(&self, sorts: &[Sort]) -> Vec<Sort> {
        let mut open = Vec::new();
        for factor in self.factors(sorts) {
            match &factor {
                Sort::Power(base, _) => open.extend(self.open_in(std::slice::from_ref(base))),
                _ if self.is_open(&factor) => open.push(factor),
                _ => {}
            }
        }
        open
    }

    /// Notes that two lists of factors are about to be matched one by one. A single unknown
    /// alphabet has only one possible value, wherever it stands.
    pub(super) fn note_positions(&mut self, left: &[Sort], right: &[Sort]) {
        let open = [self.open_in(left), self.open_in(right)].concat();
        if left.len() > 1 && open.len() > 1 {
            self.has_guessed |= self.factors(left).len() != self.factors(right).len();
            self.by_position.extend(open);
        }
    }

    pub(super) fn new_alphabet(&mut self, name: Option<Name>, origin: Origin) -> usize {
        self.alphabets.push(Alphabet {
            name,
            origin,
            value: None,
        });
        self.alphabets.len() - 1
    }

    /// An alphabet that its uses will determine.
    pub(super) fn unknown_sort(&mut self) -> Sort {
        Sort::Alphabet(self.new_alphabet(None, Origin::Implicit))
    }

    pub(super) fn find_alphabet(&self, name: &str, origin: &Origin) -> Option<Sort> {
        let is_it =
            |known: &Alphabet| known.name.as_deref() == Some(name) && known.origin == *origin;
        self.alphabets.iter().position(is_it).map(Sort::Alphabet)
    }

    /// The alphabet of this name, which is introduced if it is new.
    pub(super) fn alphabet(&mut self, name: &Name, origin: Origin) -> Sort {
        match self.find_alphabet(name, &origin) {
            Some(sort) => sort,
            None => Sort::Alphabet(self.new_alphabet(Some(name.clone()), origin)),
        }
    }

    pub(super) fn declare(
        &mut self,
        name: &Name,
        declaration: Declaration,
        origin: Origin,
    ) -> usize {
        self.declarations.push(Declared {
            name: name.clone(),
            declaration,
            origin,
        });
        self.declarations.len() - 1
    }

    /// The sort itself, or what it has been found to be.
    pub fn resolved<'a>(&'a self, mut sort: &'a Sort) -> &'a Sort {
        while let Sort::Alphabet(index) = sort
            && let Some(value) = &self.alphabets[*index].value
        {
            sort = value;
        }
        sort
    }

    /// The factors of a product of sorts. None of them is itself known to be a product.
    pub fn factors(&self, sorts: &[Sort]) -> Vec<Sort> {
        let mut factors = Vec::new();
        for sort in sorts {
            match self.resolved(sort) {
                Sort::Product(inner) => factors.extend(self.factors(inner)),
                other => factors.push(other.clone()),
            }
        }
        factors
    }

    /// The number of factors, with a power as its base. `None` if the `excluded` alphabet is one of
    /// them, or if they are too many.
    fn length(&self, sort: &Sort, excluded: usize) -> Option<usize> {
        match self.resolved(sort) {
            Sort::Alphabet(index) => (*index != excluded).then_some(1),
            Sort::Bit => Some(1),
            Sort::Power(base, _) => self.length(base, excluded),
            Sort::Product(factors) => {
                let mut length = 0;
                for factor in factors {
                    length += self.length(factor, excluded)?;
                    (length <= MAX_FACTORS).then_some(())?;
                }
                Some(length)
            }
        }
    }

    /// Makes two sorts equal, by giving values to alphabets without names, and says whether that
    /// could be done. Two products are matched factor by factor.
    pub(super) fn unify(&mut self, first: &Sort, second: &Sort) -> bool {
        // This stops where either has grown beyond the limit.
        if [first, second]
            .iter()
            .any(|sort| self.length(sort, usize::MAX).is_none())
        {
            return false;
        }

        match (self.resolved(first).clone(), self.resolved(second).clone()) {
            (Sort::Alphabet(a), Sort::Alphabet(b)) if a == b => true,
            (Sort::Bit, Sort::Bit) => true,
            (Sort::Alphabet(unknown), value) | (value, Sort::Alphabet(unknown))
                if self.alphabets[unknown].name.is_none() =>
            {
                // No alphabet is a factor of itself.
                let is_possible = self.length(&value, unknown).is_some();
                self.alphabets[unknown].value = is_possible.then_some(value);
                is_possible
            }
            (Sort::Power(base, copies), Sort::Power(other, same)) => {
                copies.source == same.source && self.unify(&base, &other)
            }
            (Sort::Product(left), Sort::Product(right)) => {
                let flat = [&left, &right].map(|factors| self.factors(factors));
                let is_flat_alike = flat[0].len() == flat[1].len();
                let [left, right] = if is_flat_alike { flat } else { [left, right] };
                self.note_positions(&left, &right);
                left.len() == right.len() && left.iter().zip(&right).all(|(a, b)| self.unify(a, b))
            }
            _ => false,
        }
    }

    /// A sort in words, for an error.
    pub(super) fn describe(&self, sort: &Sort) -> String {
        match self.resolved(sort) {
            Sort::Alphabet(index) => match &self.alphabets[*index].name {
                Some(name) => name.to_string(),
                None => "one alphabet".into(),
            },
            Sort::Bit => "{0,1}".into(),
            Sort::Product(factors) => {
                let names = factors.iter().take(8).map(|factor| self.describe(factor));
                match Vec::from_iter(names).join(",") {
                    names if names.contains("alphabet") => {
                        format!("a product of {} alphabets", factors.len())
                    }
                    names => format!("({names})"),
                }
            }
            Sort::Power(base, copies) => {
                let copies = copies.source.as_ref().map(ToString::to_string);
                format!("{}^{}", self.describe(base), copies.unwrap_or_default())
            }
        }
    }
}
