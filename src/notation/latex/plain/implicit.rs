//! What a formula declares by using it: the laws in a divergence, and the n of `\sum_{i=1}^n`.

use pinsker_kernel::language::{Name, Set, is_law_name};

use super::binding::{counted, items_in, length_of_term};
use super::divergences::laws_in;
use super::names::{Known, Meaning, index_of, key};
use super::translator::Translator;
use crate::notation::latex::tree::{Kind, Node, Read, descendants, split};
use crate::notation::spellings::unlowered;

/// Laws that must be on one alphabet.
#[derive(Default)]
struct Class<'n> {
    undeclared: Vec<&'n Node>,
    alphabets: Option<Vec<Name>>,
    /// Whether one of them has an alphabet that is not known here.
    is_opaque: bool,
    /// Whether one of them is a whole argument of a divergence, and no factor of one.
    has_whole_law: bool,
}

/// Each list of nodes in the formulas, at any depth.
fn lists<'n>(formulas: &[&'n [Node]]) -> Vec<&'n [Node]> {
    let inner = formulas
        .iter()
        .flat_map(|nodes| descendants(nodes))
        .flat_map(Node::lists);
    formulas.iter().copied().chain(inner).collect()
}

impl Translator<'_> {
    /// Declares the names that the formulas of one statement leave to their use.
    pub fn infer(&mut self, formulas: &[&[Node]]) -> Read<()> {
        if self.provided.is_none() {
            self.infer_laws(formulas)?;
        }
        self.infer_joint_law(formulas);
        self.infer_sizes(formulas)
    }

    /// The two laws of each divergence in the formulas.
    fn compared<'n>(&self, formulas: &[&'n [Node]]) -> Vec<[&'n [Node]; 2]> {
        let mut pairs = Vec::new();
        for list in lists(formulas) {
            for (at, node) in list.iter().enumerate() {
                let is_distance = node.inside("‖").is_some()
                    && index_of(&node.lower).is_some_and(|index| index.eq_ignore_ascii_case("tv"));
                let is_divergence = match self.find_whole(node) {
                    Some(_) => false,
                    None => self
                        .head_of_divergence(node, list.get(at + 1))
                        .is_some_and(|head| head.name != "kl"),
                };
                let laws = match node.inside("‖") {
                    Some(inside) if is_distance => Some(split(inside, &["-"])),
                    _ if is_divergence => list[at + 1..]
                        .iter()
                        .take(2)
                        .take_while(|call| call.inside("([").is_some())
                        .find_map(laws_in),
                    _ => None,
                };
                if let Some([first, second]) = laws.as_deref() {
                    pairs.push([*first, *second]);
                }
            }
        }
        pairs
    }

    /// Adds the laws of a mixture to their class. In each of its terms, one symbol is a law.
    fn gather<'n>(&self, mixture: &'n [Node], bound: &[&Node], class: &mut Class<'n>) {
        for term in split(mixture, &["+"]) {
            let is_unknown = |node: &&Node| {
                let is_letter = node.symbol().is_some_and(|symbol| {
                    symbol.stem.starts_with(char::is_alphabetic) && symbol.stem != "e"
                });
                is_letter
                    && self.find_whole(node).is_none()
                    && (self.find_in_any_font(node).is_none()
                        || !node.lower.is_empty()
                            && !node.lower.iter().any(|index| self.meaning(index).is_some()))
                    && !bound.iter().any(|name| name.kind == node.kind)
            };
            let is_call = term.windows(2).any(|pair| {
                pair[1].inside("(").is_some()
                    && pair[0].symbol().is_some()
                    && !self.is_number_symbol(&pair[0])
            });
            let declared =
                term.iter()
                    .find_map(|node| match (self.joint_of(node), self.meaning(node)) {
                        (Some((_, over, _)), _) | (_, Some(Meaning::Table(Set::Laws(over)))) => {
                            Some(over)
                        }
                        _ => None,
                    });

            match (
                declared,
                &Vec::from_iter(term.iter().filter(is_unknown))[..],
            ) {
                _ if is_call => class.is_opaque = true,
                (Some(over), _) => class.alphabets = Some(over),
                (None, [law])
                    if law.upper.is_empty()
                        || law.upper[0].sign() == "otimes"
                        || self.is_law(&law.without_upper()) =>
                {
                    class.undeclared.push(law)
                }
                (None, [])
                    if term.iter().any(|node| {
                        matches!(
                            node.kind,
                            Kind::Fraction(_) | Kind::Bracket(..) | Kind::Group(_)
                        )
                    }) =>
                {
                    for node in term {
                        match &node.kind {
                            Kind::Fraction([inside, _])
                            | Kind::Bracket(_, inside)
                            | Kind::Group(inside)
                                if !inside.iter().any(|node| node.sign() == "-")
                                    && descendants(inside).any(|node| node.symbol().is_some()) =>
                            {
                                self.gather(inside, bound, class);
                            }
                            _ => {}
                        }
                    }
                }
                _ => class.is_opaque = true,
            }
        }
    }

    fn classes<'n>(&self, formulas: &[&'n [Node]]) -> Vec<Class<'n>> {
        // A name under an operator, or after a quantifier, is bound there.
        let mut bound = Vec::new();
        for list in lists(formulas) {
            bound.extend(
                list.windows(2)
                    .filter(|pair| {
                        ["in", "subset"].contains(&pair[1].sign())
                            || pair[1].sign() == "≪" && !formulas.contains(&list)
                    })
                    .map(|pair| &pair[0]),
            );
        }

        let same = |a: &Node, b: &Node| a.kind == b.kind && a.lower == b.lower;
        let mut classes: Vec<Class> = Vec::new();
        for pair in self.compared(formulas) {
            let factors = pair.map(|law| split(law, &["otimes", "times", "star"]));
            let count = factors[0].len().max(factors[1].len());
            let is_matched = factors[0].len() == factors[1].len();
            for place in 0..count {
                let mut class = Class {
                    is_opaque: !is_matched,
                    has_whole_law: count == 1,
                    ..Class::default()
                };
                for factor in factors.iter().filter_map(|factors| factors.get(place)) {
                    self.gather(factor, &bound, &mut class);
                }

                let (joined, others): (Vec<Class>, _) = classes.into_iter().partition(|other| {
                    other
                        .undeclared
                        .iter()
                        .any(|a| class.undeclared.iter().any(|b| same(a, b)))
                });
                classes = others;
                for other in joined {
                    class.undeclared.extend(other.undeclared);
                    class.alphabets = class.alphabets.or(other.alphabets);
                    class.is_opaque |= other.is_opaque;
                    class.has_whole_law |= other.has_whole_law;
                }
                classes.push(class);
            }
        }
        classes.retain(|class| !class.undeclared.is_empty());
        classes
    }

    fn infer_laws(&mut self, formulas: &[&[Node]]) -> Read<()> {
        let classes = self.classes(formulas);

        // With one class of laws, the one new calligraphic letter after a `∈` or a `⊆` is their
        // alphabet.
        let mut named = Vec::new();
        for pair in lists(formulas).into_iter().flat_map(|list| list.windows(2)) {
            let is_alphabet = pair[1]
                .symbol()
                .is_some_and(|symbol| symbol.font == Some("cal") || symbol.stem == "Omega");
            if ["in", "subset"].contains(&pair[0].sign())
                && is_alphabet
                && let Ok(name) = self.alphabet(&pair[1])
                && pair[1].symbol().is_some_and(|symbol| symbol.stem != "P")
                && !named.contains(&name)
            {
                named.push(name);
            }
        }
        let named = named
            .pop()
            .filter(|_| named.is_empty() && classes.len() == 1);

        for class in classes {
            let mut names = Vec::new();
            for law in &class.undeclared {
                // `\pi_t` depends on t, and the κ of `\mu \otimes \kappa` may be a channel.
                let varies = descendants(&law.lower).any(|index| self.find(index).is_some());
                let is_numbered =
                    matches!(&law.lower[..], [index] if matches!(index.kind, Kind::Number(_)));
                if varies
                    || self.may_be_marginal(law, formulas)
                    || self.is_typeset() && !class.has_whole_law && !is_numbered
                {
                    return Err(self.undeclared(law, "laws(X)"));
                }
                let name = self.new_name(&law.without_upper())?;
                if !names.contains(&name) {
                    names.push(name);
                }
            }

            // The plain reader knows P, Q and R, and takes `D(p\|q)` for the pair.
            let is_built_in =
                named.is_none() && names.iter().all(|name| is_law_name(&unlowered(name)));
            let is_pair = !self.is_typeset()
                && named.is_none()
                && names.len() == 2
                && names.iter().all(|name| ["p", "q"].contains(&&**name))
                && self.alphabets().is_empty();
            if is_built_in || is_pair {
                for name in names
                    .iter()
                    .filter(|_| self.is_typeset() || is_pair)
                    .cloned()
                    .collect::<Vec<_>>()
                {
                    let known = Known {
                        spelling: unlowered(&name).to_uppercase(),
                        meaning: Meaning::Table(Set::Laws(
                            class.alphabets.clone().unwrap_or_default(),
                        )),
                    };
                    self.local.push((key(&name), known));
                }
                continue;
            }
            if class.is_opaque && class.alphabets.is_none() {
                return Err(self.undeclared(class.undeclared[0], "laws(X)"));
            }

            let alphabets = class.alphabets.filter(|over| !over.is_empty());
            let set = Set::Laws(alphabets.unwrap_or_else(|| {
                vec![named.clone().unwrap_or_else(|| self.new_alphabet()).into()]
            }));
            for name in names {
                self.add_member(&name, Meaning::Table(set.clone()), &set);
            }
        }
        Ok(())
    }

    /// Whether the law is `P_X` beside another such as `P_{XY}`, of which it may be a marginal.
    fn may_be_marginal(&self, law: &Node, formulas: &[&[Node]]) -> bool {
        let (Some(symbol), Some(index)) = (law.symbol(), index_of(&law.lower)) else {
            return false;
        };
        let is_other = |other: &str| other != index && other.starts_with(char::is_uppercase);
        let in_formulas = formulas
            .iter()
            .flat_map(|nodes| descendants(nodes))
            .filter(|node| node.kind == law.kind);
        let prefix = format!("{}_", symbol.stem);

        index.starts_with(char::is_uppercase)
            && (in_formulas
                .filter_map(|node| index_of(&node.lower))
                .any(|other| is_other(&other))
                || self
                    .all_known()
                    .iter()
                    .any(|(key, _)| key.strip_prefix(&prefix).is_some_and(is_other)))
    }

    /// The alphabet of a new class of laws.
    fn new_alphabet(&self) -> String {
        let taken = self.alphabets();
        let numbered = (1..).map(|number| format!("X{number}"));
        let mut names = ["X".to_owned()].into_iter().chain(numbered);
        names
            .find(|name| !taken.contains(&**name) && self.known(name).is_none())
            .expect("there is no end to the names")
    }

    pub(super) fn infer_sizes(&mut self, formulas: &[&[Node]]) -> Read<()> {
        for list in lists(formulas) {
            for (at, node) in list
                .iter()
                .enumerate()
                .filter(|(_, node)| !node.lower.is_empty())
            {
                for (index, last) in items_in(&node.lower)
                    .into_iter()
                    .filter_map(|item| counted(item, &node.upper))
                {
                    if let [size] = last
                        && size.upper.is_empty()
                        && let Ok(name) = self.new_name(size)
                        && let Some(alphabet) = self.alphabet_of_index(index, &list[at + 1..])
                    {
                        self.add_size(size, &name, alphabet)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The alphabet that the first use of an index shows.
    fn alphabet_of_index(&self, index: &Node, body: &[Node]) -> Option<Name> {
        let term = &body[..length_of_term(body)];
        let mut places = self.letter_places(term).into_iter();
        places.find_map(|place| place.alphabet.filter(|_| place.letter == index))
    }

    fn add_size(&mut self, node: &Node, name: &str, alphabet: Name) -> Read<()> {
        let sizes = self.local.iter().filter(
            |(_, known)| matches!(&known.meaning, Meaning::Size(other) if *other == alphabet),
        );
        if sizes.into_iter().any(|(other, _)| other != name) {
            return Err(node.fault(format!(
                "two numbers are the size of the alphabet `{alphabet}`"
            )));
        }

        match self
            .find(node)
            .map(|found| (found.known.meaning.clone(), found))
        {
            Some((Meaning::Size(other), _)) if other == alphabet => return Ok(()),
            // A declared n keeps its range.
            Some((Meaning::Number(_), found)) => {
                self.note_use(node, &found.key)?;
                self.add_hypothesis(format!("{} == size({alphabet})", found.known.spelling));
            }
            Some(_) => {
                return Err(node.fault(format!(
                    "this cannot be the size of the alphabet `{alphabet}`"
                )));
            }
            None => {}
        }
        self.introduce(name, Meaning::Size(alphabet));
        Ok(())
    }
}
