//! The definition of one built-in name, as `pinsker list NAME` prints it.

use std::fmt;

use pinsker_kernel::language::prelude::{self, Entry};
use pinsker_kernel::language::{Builtin, Expr, Grammar, Name};
use pinsker_kernel::logic::{self, Declaration};
use serde_json::{Value as Json, json};

use super::primitives::Primitive;
use super::typeset::{Layout, text};

/// What a built-in name means, in the language of claims. It prints as `list NAME` does.
///
/// ```
/// let entropy = pinsker::Catalogue::new().definition("H")?;
/// assert_eq!((entropy.head(), entropy.formula()), ("H(P)", Some("E(x ~ P: -log(P(x)))")));
/// # Ok::<(), pinsker::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Definition {
    name: &'static str,
    head: &'static str,
    formula: Option<String>,
    about: &'static str,
    section: &'static str,
    declarations: String,
    entry: Option<&'static Entry>,
    /// What else the name means, as `max` is both a function and a binder.
    other_meanings: Vec<Definition>,
}

impl Definition {
    pub(super) fn of_entry(entry: &'static Entry) -> Definition {
        let declarations = [entry.field("for"), entry.section.field("for")];
        Definition {
            name: entry.name,
            head: entry.head,
            formula: entry.body.clone(),
            about: entry.field("about").unwrap_or_default(),
            section: entry.section.title,
            declarations: Vec::from_iter(declarations.into_iter().flatten()).join(", "),
            entry: Some(entry),
            other_meanings: Vec::new(),
        }
    }

    pub(super) fn of_primitive(section: &'static str, primitive: &Primitive) -> Definition {
        let (head, mut formula) = match primitive.equation.split_once(" = ") {
            Some((head, formula)) => (head, Some(formula.to_owned())),
            None => (primitive.equation, None),
        };
        // Where proofs define a function from others, that is the formula to show.
        if let Some(Builtin::Real(function)) = Builtin::named(primitive.name())
            && let Some(definition) = function.definition(&Expr::var("t"))
        {
            formula = Some(definition.to_string());
        }

        Definition {
            name: primitive.name(),
            head,
            formula,
            about: primitive.about,
            section,
            declarations: primitive.declarations.into(),
            entry: None,
            other_meanings: Vec::new(),
        }
    }

    pub(super) fn with_other_meanings(self, other_meanings: Vec<Definition>) -> Definition {
        Definition {
            other_meanings,
            ..self
        }
    }

    /// The name. One that ends in `_` is for other definitions alone.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The name with its parameters, such as `RENYI(a)(P||Q)`.
    pub fn head(&self) -> &str {
        self.head
    }

    /// How a claim writes it, such as `K(P)`, if not by its name.
    pub fn written(&self) -> Option<&str> {
        self.field("written")
    }

    /// What the head stands for. A primitive of the language, such as `log`, has no formula.
    pub fn formula(&self) -> Option<&str> {
        self.formula.as_deref()
    }

    /// The meaning in words.
    pub fn about(&self) -> &str {
        self.about
    }

    /// The title of the group of names that it is in, such as `Divergences`.
    pub fn section(&self) -> &str {
        self.section
    }

    /// The sets of its parameters, and those of the names that its section declares.
    pub fn declarations(&self) -> &str {
        &self.declarations
    }

    /// The other meanings of the same name: `max` is a binder, and also a function of numbers.
    pub fn other_meanings(&self) -> &[Definition] {
        &self.other_meanings
    }

    /// The definitions with a name that ends in `_` which the formula uses, directly or through
    /// one another.
    pub fn uses(&self) -> Vec<Definition> {
        let mut used: Vec<Definition> = Vec::new();
        let mut formulas = Vec::from_iter(self.formula.as_deref());
        while let Some(formula) = formulas.pop() {
            for word in formula.split(|c: char| !c.is_alphanumeric() && c != '_') {
                if let Some(entry) = prelude::entry(word).filter(|entry| entry.is_private())
                    && used.iter().all(|known| known.name != word)
                {
                    used.push(Definition::of_entry(entry));
                    formulas.extend(entry.body.as_deref());
                }
            }
        }
        used
    }

    /// The document that `list NAME --json` prints.
    pub fn to_json(&self) -> String {
        super::json::text(&self.json())
    }

    /// Each meaning as a displayed equation, and then the definitions that it uses.
    pub fn to_latex(&self) -> String {
        let mut displays = Vec::new();
        for meaning in self.meanings() {
            displays.push(meaning.display());
            displays.extend(meaning.uses().iter().map(Definition::display));
        }
        displays.join("\n")
    }

    fn field(&self, key: &str) -> Option<&'static str> {
        self.entry?.field(key)
    }

    /// The words that explain the names which its section declares.
    fn context(&self) -> Option<&'static str> {
        self.entry?.section.field("about")
    }

    fn meanings(&self) -> impl Iterator<Item = &Definition> {
        [self].into_iter().chain(&self.other_meanings)
    }

    fn json(&self) -> Json {
        json!({
            "name": self.name,
            "head": self.head,
            "written": self.written(),
            "definition": self.formula,
            "about": self.about,
            "for": self.declarations,
            "default": self.field("default"),
            "latex": self.notation().map(|notation| notation.latex()),
            "section": self.section,
            "context": self.context(),
            "uses": Json::from_iter(self.uses().iter().map(Definition::json)),
            "other_meanings": Json::from_iter(self.other_meanings.iter().map(Definition::json)),
        })
    }

    /// The head as it is typeset. `convex(f)` and `condition34(f)` are no expressions, and have none.
    fn notation(&self) -> Option<Layout> {
        match self.entry {
            Some(entry) => Some(Layout::of_head(entry)),
            None => read_of_primitive(self.head).map(|head| Layout::of_expression(&head)),
        }
    }

    fn display(&self) -> String {
        let Some(notation) = self.notation() else {
            return format!("\\[ \\text{{{}}} \\]", text(self.head));
        };
        let formula = match self.entry {
            Some(entry) => read_body(entry),
            None => self.formula().and_then(read_of_primitive),
        };

        let mut row = vec![notation];
        if let Some(formula) = formula {
            row.extend([Layout::Sign("=", "="), Layout::of_expression(&formula)]);
        }
        Layout::Row(row).display(None, "")
    }

    /// The first line: the head, with its formula if it has one.
    fn equation(&self) -> String {
        match &self.formula {
            Some(formula) => format!("{} = {formula}", self.head),
            None => self.head.into(),
        }
    }

    fn paragraph(&self) -> String {
        let mut lines = vec![self.equation(), self.about.into()];
        if let Some(written) = self.written() {
            lines.push(format!("written: {written}"));
        }
        if !self.declarations.is_empty() {
            lines.push(format!("for: {}", self.declarations));
        }
        lines.extend(self.context().map(String::from));
        if let Some(notation) = self.notation() {
            lines.push(format!("LaTeX: {}", notation.latex()));
        }

        for used in self.uses() {
            lines.push(format!("where {}\n    {}", used.equation(), used.about));
        }
        lines.join("\n  ")
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paragraphs = Vec::from_iter(self.meanings().map(Definition::paragraph));
        f.write_str(&paragraphs.join("\n\n"))
    }
}

/// The grammar that has the names which an entry's formula may mention.
pub fn grammar_of(entry: &'static Entry) -> Option<Grammar> {
    let (mut reals, mut others) = (Vec::new(), Vec::new());
    for declared in &logic::Definition::of(entry).ok()?.context.declarations {
        match declared.declaration {
            Declaration::Real(_) => reals.push(declared.name.clone()),
            _ => others.push(declared.name.clone()),
        }
    }

    let private = prelude::entries().filter(|entry| entry.is_private());
    others.extend(private.map(|entry| entry.name.into()));
    Some(Grammar::new(reals).with_declared(others))
}

/// The syntax tree of an entry's formula.
pub fn read_body(entry: &'static Entry) -> Option<Expr> {
    grammar_of(entry)?.expression(entry.body.as_ref()?).ok()
}

/// Reads a text in the letters that the table of primitives has for its parameters.
fn read_of_primitive(plain: &str) -> Option<Expr> {
    let grammar = Grammar::new(["a", "b", "c", "p", "q", "t"].map(Name::from));
    grammar
        .with_generator(Some("f".into()))
        .expression(plain)
        .ok()
}
