//! Turns syntax trees into terms: resolves each name, and checks that it stands where its kind may.

mod binders;
mod calls;
mod entries;
mod numbers;
mod short_forms;
mod tables;

use super::term::{
    Context, Declaration, Formula, Letter, Origin, Sort, Table, TableKind, TableType, Term,
    TermKind, Variable,
};
use crate::language::prelude::Section;
use crate::language::{
    Builtin, Comparison, Domain, Expr, Form, Kind, Measure, Name, Object, Set, Setting,
};

/// The most nodes that one statement may stand for. A variance doubles those of its body.
const MAX_NODES: usize = 2_000_000;

/// A name that stands where it has no meaning.
#[derive(Clone, Debug)]
pub struct Misuse {
    pub message: String,
    /// The expression at fault, and then those around it.
    pub places: Vec<Expr>,
}

impl<T: Into<String>> From<T> for Misuse {
    fn from(message: T) -> Misuse {
        Misuse {
            message: message.into(),
            places: Vec::new(),
        }
    }
}

impl Misuse {
    fn at(place: &Expr, message: String) -> Misuse {
        Misuse {
            message,
            places: vec![place.clone()],
        }
    }
}

type Checked<T> = Result<T, Misuse>;

/// Reads the expressions of one statement, or of one definition, in one context.
#[derive(Default)]
pub struct Elaborator {
    context: Context,
    /// The bound variables, the innermost last. One that a short form binds has a `#` before its
    /// name, so no text can mention it.
    scope: Vec<(Name, Declaration)>,
    /// The section of the prelude that the text is in, if it is in one.
    section: Option<&'static Section>,
    /// The information of random variables that is being read.
    measure: Option<Measure>,
    /// The variables that are whole numbers from 1, if powers of laws are to be checked.
    whole: Option<Vec<Name>>,
    /// Whether anything so far depends on more than the likelihood ratios of two laws.
    looks_at_letters: bool,
    /// Whether a name such as `joint` may stand outside `mean`. It is then of the first letter.
    has_free_letters: bool,
    nodes: usize,
}

/// What an expression stands for.
enum Meaning {
    Number(Term),
    Letter(Letter, Sort),
    Table(Table, TableType),
    /// Products of laws with weights, which more arithmetic may yet make into a mixture.
    Weighted(Vec<WeightedProduct>),
}

struct WeightedProduct {
    /// `None` is the weight 1.
    weight: Option<Term>,
    factors: Vec<(Table, Vec<Sort>)>,
}

impl Elaborator {
    /// Starts on a statement that has this domain, and these expressions in all.
    pub fn new<'a>(domain: &Domain, expressions: impl IntoIterator<Item = &'a Expr>) -> Elaborator {
        let mut elaborator = Elaborator::default();
        for (name, range) in &domain.ranges {
            let real = Declaration::Real(range.clone());
            elaborator.context.declare(name, real, Origin::Explicit);
        }
        for (name, set) in &domain.declared {
            let declaration = elaborator.declaration(set);
            elaborator
                .context
                .declare(name, declaration, Origin::Explicit);
        }

        // A binder's set introduces its alphabets for the whole statement.
        let expressions = Vec::from_iter(expressions);
        let with_forms = expressions.iter().filter(|expr| expr.has_forms());
        for part in with_forms.flat_map(|expr| expr.descendants()) {
            if let Kind::Form(Form::Member(_, Some(set)), _) = part.kind() {
                elaborator.declaration(set);
            }
        }

        let declared = domain.declared.iter().map(|_| Setting::DECLARED);
        let setting = expressions
            .iter()
            .map(|expr| expr.setting())
            .chain(declared)
            .collect();
        let is_of_sums =
            |name| matches!(name, Builtin::Quantity(_)) && name.setting().has(Object::Several);
        let has_sums = expressions.iter().any(|expr| expr.calls(is_of_sums));
        elaborator.declare_short_forms(setting, has_sums);
        elaborator
    }

    /// Requires each power of a law to have a whole number of copies, given these `whole`
    /// variables.
    #[must_use]
    pub fn with_whole_numbers(self, whole: Vec<Name>) -> Elaborator {
        let whole = Some(whole);
        Elaborator { whole, ..self }
    }

    /// For a goal inside a proof, where a letter that nothing binds is the first.
    #[must_use]
    pub fn with_free_letters(mut self) -> Elaborator {
        self.has_free_letters = true;
        self
    }

    /// A claim or a hypothesis.
    pub fn comparison(&mut self, comparison: &Comparison) -> Checked<Formula> {
        match comparison.as_condition() {
            Some(condition) => self.formula(condition),
            None => self.compare(&comparison.left, comparison.relation, &comparison.right),
        }
    }

    /// The declarations of all that has been read.
    pub fn finish(self) -> Checked<Context> {
        self.check_short_forms()?;
        self.check_letters()?;
        Ok(self.context)
    }

    /// A letter of a witness is on the alphabet that its uses call for, which may not be a product.
    fn check_letters(&self) -> Checked<()> {
        for declared in &self.context.declarations {
            if let (Declaration::Letter(sort), Origin::Explicit) =
                (&declared.declaration, &declared.origin)
                && matches!(
                    self.context.resolved(sort),
                    Sort::Product(_) | Sort::Power(..)
                )
            {
                let name = &declared.name;
                return Err(format!("`{name}` is one letter, and stands for several").into());
            }
        }
        Ok(())
    }

    fn is_in_prelude(&self) -> bool {
        self.section.is_some()
    }

    /// The alphabet of this name, which is introduced by being named.
    fn sort(&mut self, name: &Name) -> Sort {
        match self.section {
            _ if **name == *"Bit" => Sort::Bit,
            Some(section) if section.field("expansion").is_some() => {
                self.context.alphabet(name, Origin::Expansion(None))
            }
            // A table that is read from a witness has alphabets without names.
            None if name.is_empty() => self.context.unknown_sort(),
            _ => self.context.alphabet(name, Origin::Explicit),
        }
    }

    fn declaration(&mut self, set: &Set) -> Declaration {
        let mut outputs = Vec::from_iter(set.alphabets().iter().map(|name| self.sort(name)));
        let (kind, inputs) = match set {
            Set::Reals(range) => return Declaration::Real(range.clone()),
            Set::Whole => return Declaration::Whole,
            Set::RealFunctions(..) => return Declaration::RealFunction,
            Set::Letters(_) => return Declaration::Letter(outputs.remove(0)),
            Set::Laws(_) => (TableKind::Law, 0),
            Set::Channels(inputs, _) => (TableKind::Law, inputs.len()),
            Set::Functions(_, range) => (TableKind::Function(range.clone()), 0),
            Set::Events(_) => (TableKind::Event, 0),
        };

        Declaration::Table(TableType {
            kind,
            inputs: outputs.drain(..inputs).collect(),
            outputs,
        })
    }

    /// The innermost bound variable of this name.
    fn bound(&self, name: &str) -> Option<(Variable, Declaration)> {
        let mut inward = self.scope.iter().rev().enumerate();
        let (index, (_, declaration)) = inward.find(|(_, (bound, _))| **bound == *name)?;
        Some((Variable::Bound(index), declaration.clone()))
    }

    /// The declared variable of this name that `fits`.
    fn declared(
        &self,
        name: &str,
        fits: impl Fn(&Declaration, &Origin) -> bool,
    ) -> Option<(Variable, Declaration)> {
        let mut all = self.context.declarations.iter().enumerate();
        let (index, found) =
            all.find(|(_, known)| *known.name == *name && fits(&known.declaration, &known.origin))?;
        Some((Variable::Declared(index), found.declaration.clone()))
    }

    /// Runs `job` with one more variable bound.
    fn under<T>(
        &mut self,
        name: &str,
        declaration: Declaration,
        job: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scope.push((name.into(), declaration));
        let result = job(self);
        self.scope.pop();
        result
    }

    fn meaning(&mut self, expr: &Expr) -> Checked<Meaning> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return Err(
                format!("written out, it is beyond the limit of {MAX_NODES} operations").into(),
            );
        }

        let meaning = match expr.kind() {
            Kind::Number(value) => Ok(TermKind::Number(value.clone()).into()),
            Kind::Var(name) => self.real_variable(name).map(Meaning::Number),
            Kind::Names(_) => Err(format!("`{expr}` is not a number").into()),
            Kind::Neg(inner) => self.number(inner).map(|inner| TermKind::Neg(inner).into()),
            Kind::Binary(operator, left, right) => self.binary(*operator, [left, right], expr),
            Kind::Call(builtin, arguments) => self.builtin(*builtin, arguments, expr),
            Kind::Form(Form::Named(name), _) => self.named(name, expr),
            Kind::Form(Form::Apply(marks), children) => self.applied(marks, children, expr),
            Kind::Form(Form::Bind(binder), children) if !binder.is_quantifier() => {
                self.binder(*binder, children, expr)
            }
            Kind::Form(..) => Err("a condition is not a number; `ind(…)` makes it 1 or 0".into()),
        };

        match meaning {
            Ok(Meaning::Number(term)) => Ok(Meaning::Number(Term {
                source: self.source(expr),
                ..term
            })),
            Ok(other) => Ok(other),
            Err(mut misuse) => {
                misuse.places.push(expr.clone());
                Err(misuse)
            }
        }
    }

    /// An error in a definition is reported where the user has called it.
    fn source(&self, expr: &Expr) -> Option<Expr> {
        (!self.is_in_prelude()).then(|| expr.clone())
    }

    /// The error for an expression that is not of the `wanted` kind.
    fn mismatch(&self, expr: &Expr, meaning: &Meaning, wanted: &str) -> Misuse {
        let noun = match meaning {
            Meaning::Number(_) => "a number".into(),
            Meaning::Letter(_, sort) => format!("a letter of {}", self.context.describe(sort)),
            Meaning::Table(_, table) => table.noun().into(),
            Meaning::Weighted(_) => "a law".into(),
        };
        Misuse::at(
            expr,
            format!("`{expr}` is {noun}, and {wanted} is needed here"),
        )
    }
}

impl From<TermKind> for Meaning {
    fn from(kind: TermKind) -> Meaning {
        Meaning::Number(kind.into())
    }
}

impl Meaning {
    fn of(variable: Variable, declaration: Declaration) -> Option<Meaning> {
        Some(match declaration {
            Declaration::Real(_) | Declaration::Whole => TermKind::Variable(variable).into(),
            Declaration::Letter(sort) => Meaning::Letter(Letter::Variable(variable), sort),
            Declaration::Table(table) => Meaning::Table(Table::Variable(variable), table),
            _ => return None,
        })
    }

    fn law(law: Table, sorts: Vec<Sort>) -> Meaning {
        Meaning::Table(law, TableType::law(sorts))
    }

    fn is_law(&self) -> bool {
        match self {
            Meaning::Table(_, table) => table.is_law(),
            other => matches!(other, Meaning::Weighted(_)),
        }
    }
}
