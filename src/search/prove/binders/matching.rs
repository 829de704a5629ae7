//! Finds the values at which an expression with variables is a given one. The kernel checks them.

use std::slice::from_ref;

use pinsker_kernel::language::{Binder, Comparison, Domain, Expr, Form, Kind, Name, Relation, Set};

/// The values that have been found for some variables and alphabets.
#[derive(Clone)]
pub struct Matching<'a> {
    pub variables: &'a [(Expr, Set)],
    pub values: Vec<Option<Expr>>,
    pub alphabets: Vec<(Name, Vec<Name>)>,
}

impl<'a> Matching<'a> {
    pub fn new(variables: &'a [(Expr, Set)]) -> Matching<'a> {
        Matching {
            variables,
            values: vec![None; variables.len()],
            alphabets: Vec::new(),
        }
    }

    /// Whether the pattern has a variable that has no value yet.
    pub fn is_open(&self, pattern: &Expr) -> bool {
        let mut open = self.variables.iter().zip(&self.values);
        open.any(|((variable, _), value)| {
            value.is_none() && pattern.descendants().any(|part| part == variable)
        })
    }

    /// Whether two laws have one value. Such an instance seldom says anything.
    pub fn repeats_a_law(&self) -> bool {
        let mut tables = Vec::new();
        for ((_, set), value) in self.variables.iter().zip(&self.values) {
            if let Some(value) = value
                && matches!(set, Set::Laws(_))
            {
                if tables.contains(&value) {
                    return true;
                }
                tables.push(value);
            }
        }
        false
    }

    /// These values, and those that make the pattern the target.
    pub fn with(&self, pattern: &Expr, target: &Expr) -> Option<Matching<'a>> {
        let mut more = self.clone();
        more.unify(pattern, target, &mut Vec::new()).then_some(more)
    }

    /// Each way in which the `known` comparison may give the `wanted` one. `is_known_open` says
    /// which of them has the variables.
    pub fn implying(
        &self,
        known: &Comparison,
        wanted: &Comparison,
        is_known_open: bool,
    ) -> Vec<Matching<'a>> {
        let ((low, high), (smaller, larger)) = (known.ordered(), wanted.ordered());
        let mut orders = vec![[(low, smaller), (high, larger)]];
        if known.relation == Relation::Equal {
            orders.push([(high, smaller), (low, larger)]);
        } else if wanted.relation == Relation::Equal {
            orders.clear();
        }

        let mut found = Vec::new();
        for sides in orders {
            let mut matching = Some(self.clone());
            for (of_known, of_wanted) in sides {
                matching = matching.and_then(|so_far| match is_known_open {
                    true => so_far.with(of_known, of_wanted),
                    false => so_far.with(of_wanted, of_known),
                });
            }
            found.extend(matching);
        }
        found
    }

    /// `bound` pairs the names that the binders around the two have bound.
    fn unify(&mut self, pattern: &Expr, target: &Expr, bound: &mut Vec<[Name; 2]>) -> bool {
        if let Some(place) = self
            .variables
            .iter()
            .position(|(variable, _)| variable == pattern)
        {
            let is_closed = bound.iter().all(|[_, name]| !is_free_in(name, target));
            let value = self.values[place].get_or_insert_with(|| target.clone());
            return is_closed && value.is_same_up_to_bound_names(target);
        }
        if let (Some(alphabet), Some(image)) = (pattern.as_size(), target.as_size()) {
            return self.on(from_ref(alphabet), from_ref(image));
        }

        let depth = bound.len();
        let (first, second) = (pattern.children(), target.children());
        let has_same_head = match (pattern.kind(), target.kind()) {
            (Kind::Form(Form::Named(one), _), Kind::Form(Form::Named(other), _)) => {
                match bound
                    .iter()
                    .rfind(|[left, right]| left == one || right == other)
                {
                    Some([left, right]) => left == one && right == other,
                    None => one == other,
                }
            }
            (
                Kind::Form(Form::Member(_, Some(one)), _),
                Kind::Form(Form::Member(_, Some(other)), _),
            ) => {
                self.on(&one.alphabets(), &other.alphabets())
                    && one.on(&self.alphabets).as_ref() == Some(other)
            }
            (Kind::Form(Form::Member(_, None), _), Kind::Form(Form::Member(_, None), _)) => true,
            (Kind::Form(Form::Drawn(one), _), Kind::Form(Form::Drawn(other), _)) => {
                one.len() == other.len()
            }
            (Kind::Form(one, _), Kind::Form(other, _)) => one == other,
            (Kind::Call(one, _), Kind::Call(other, _)) => one == other,
            (Kind::Binary(one, ..), Kind::Binary(other, ..)) => one == other,
            (Kind::Neg(_), Kind::Neg(_)) | (Kind::Names(_), Kind::Names(_)) => true,
            _ => pattern == target,
        };
        if !has_same_head || first.len() != second.len() {
            return false;
        }
        for (one, other) in first.into_iter().zip(second) {
            if !self.unify(one, other, bound) {
                return false;
            }
        }

        // An item's names stay bound until its binder ends.
        match (pattern.kind(), target.kind()) {
            (Kind::Form(Form::Bind(_), _), _) => bound.truncate(depth),
            (Kind::Form(one, _), Kind::Form(other, _)) => {
                let names = one.bound_names().iter().zip(other.bound_names());
                bound.extend(names.map(|(left, right)| [left.clone(), right.clone()]));
            }
            _ => {}
        }
        true
    }

    /// Takes a product of alphabets for another, if that decides the image of each.
    fn on(&mut self, alphabets: &[Name], mut factors: &[Name]) -> bool {
        for (place, alphabet) in alphabets.iter().enumerate() {
            let image_of = |name: &Name| self.alphabets.iter().find(|(known, _)| known == name);
            let later = alphabets[place + 1..].iter();
            let needed: usize = later
                .map(|name| image_of(name).map_or(1, |(_, image)| image.len()))
                .sum();
            let image = match image_of(alphabet) {
                Some((_, image)) => image.clone(),
                None if factors.len() > needed => {
                    let image = factors[..factors.len() - needed].to_vec();
                    self.alphabets.push((alphabet.clone(), image.clone()));
                    image
                }
                None => return false,
            };
            match factors.strip_prefix(&image[..]) {
                Some(rest) => factors = rest,
                None => return false,
            }
        }
        factors.is_empty()
    }

    /// Gives each alphabet the image that the values call for. A table on few alphabets goes first,
    /// since it leaves the least doubt.
    pub fn with_alphabets_of_values(mut self, domain: &Domain) -> Option<Matching<'a>> {
        let mut tables = Vec::new();
        for ((_, set), value) in self.variables.iter().zip(&self.values) {
            if !set.alphabets().is_empty() {
                tables.extend(
                    alphabets_of(value.as_ref()?, domain).map(|found| (set.alphabets(), found)),
                );
            }
        }
        tables.sort_by_key(|(alphabets, _)| alphabets.len());
        for (alphabets, factors) in tables {
            self.on(&alphabets, &factors).then_some(())?;
        }
        self.alphabets
            .retain(|(alphabet, image)| from_ref(alphabet) != &image[..]);
        Some(self)
    }
}

fn is_free_in(name: &Name, expr: &Expr) -> bool {
    let Some((_, items, body)) = expr.as_binder() else {
        return expr.as_named() == Some(name)
            || expr
                .children()
                .into_iter()
                .any(|child| is_free_in(name, child));
    };
    for item in items {
        if is_free_in(name, item) {
            return true;
        }
        if matches!(item.kind(), Kind::Form(form, _) if form.bound_names().contains(name)) {
            return false;
        }
    }
    is_free_in(name, body)
}

/// The alphabets of a letter or a table, with a channel's inputs first. `None` if its text does not
/// show them.
fn alphabets_of(table: &Expr, domain: &Domain) -> Option<Vec<Name>> {
    let found = match table.kind() {
        Kind::Form(Form::Named(name), _) => domain.set(name)?.alphabets(),
        Kind::Neg(inner) => alphabets_of(inner, domain)?,
        Kind::Binary(_, left, right) => {
            match [left, right].map(|operand| alphabets_of(operand, domain)) {
                [Some(first), Some(second)] if is_law(left, domain) => [first, second].concat(),
                [first, second] => first.or(second)?,
            }
        }
        Kind::Form(Form::Bind(Binder::Function), children) => {
            let mut alphabets = Vec::new();
            for item in &children[..children.len() - 1] {
                let Kind::Form(Form::Member(_, set), _) = item.kind() else {
                    return None;
                };
                alphabets.extend(set.as_ref()?.alphabets());
            }
            alphabets
        }
        Kind::Form(Form::Apply(_), children) => {
            let mut arguments = Vec::new();
            for argument in &children[1..] {
                arguments.push(alphabets_of(argument, domain)?);
            }
            match (alphabets_of(&children[0], domain), &arguments[..]) {
                (Some(of_head), _) => of_head.get(arguments.concat().len()..)?.to_vec(),
                // It is the joint law of a channel's output and its input.
                (None, [channel, input]) => [channel.get(input.len()..)?, input].concat(),
                (None, _) => return None,
            }
        }
        _ => return None,
    };
    (!found.is_empty()).then_some(found)
}

fn is_law(table: &Expr, domain: &Domain) -> bool {
    let mut sets = table
        .descendants()
        .filter_map(|part| domain.set(part.as_named()?));
    matches!(sets.next(), Some(Set::Laws(_) | Set::Channels(..)))
}
