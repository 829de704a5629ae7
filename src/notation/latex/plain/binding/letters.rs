//! Which symbols of a formula stand where a letter must.

use pinsker_kernel::language::{Name, Set};

use crate::notation::latex::plain::names::Meaning;
use crate::notation::latex::plain::translator::Translator;
use crate::notation::latex::tree::{Node, descendants, split};

/// A symbol that is an index or an argument.
pub struct LetterPlace<'n> {
    pub letter: &'n Node,
    pub alphabet: Option<Name>,
    /// Whether that is of a table. An abbreviation may as well take a number.
    pub is_certain: bool,
}

impl Translator<'_> {
    /// Whether the symbol is an index or an argument of a table of letters.
    pub fn is_used_as_letter(&self, name: &Node, body: &[Node]) -> bool {
        let places = self.letter_places(body);
        places.iter().any(|place| {
            place.is_certain
                && place.letter.symbol() == name.symbol()
                && place.letter.lower == name.lower
        })
    }

    /// Each symbol that is an index or an argument of a table.
    pub fn letter_places<'n>(&self, nodes: &'n [Node]) -> Vec<LetterPlace<'n>> {
        let mut places = Vec::new();
        let lists = descendants(nodes).flat_map(Node::lists).chain([nodes]);
        for (list, at) in lists.flat_map(|list| (0..list.len()).map(move |at| (list, at))) {
            let node = &list[at];
            let found = self.find_in_any_font(node);
            let is_of_number = found.as_ref().is_some_and(|found| {
                matches!(found.known.meaning, Meaning::Abbreviation { rank: 0, .. })
            });
            let is_marginal = self.find_whole(node).is_none() && self.joint_of(node).is_some();
            let set = match found.as_ref().map(|found| &found.known.meaning) {
                _ if is_marginal => None,
                Some(Meaning::Table(Set::RealFunctions(..))) => continue,
                Some(Meaning::Table(set)) => Some(set.clone()),
                Some(Meaning::Parameter | Meaning::Abbreviation { rank: 1.., .. }) => None,
                Some(Meaning::Abbreviation { bracketed: 1.., .. }) => None,
                None if self.is_law(node) => None,
                _ => continue,
            };

            let index = if is_marginal || found.is_none_or(|found| found.has_lower) {
                &[][..]
            } else {
                &node.lower
            };
            let arguments = list
                .get(at + 1)
                .and_then(|next| next.inside("("))
                .unwrap_or_default();
            let alone = split(arguments, &[",", "|"])
                .into_iter()
                .filter_map(|part| if let [only] = part { Some(only) } else { None });
            let letters = index.iter().filter(|node| node.sign() != ",").chain(alone);
            for (position, letter) in letters.enumerate() {
                let is_other = match self.meaning(letter) {
                    Some(Meaning::Table(_)) => true,
                    meaning => {
                        is_of_number
                            && (meaning.is_some() || ["e", "pi"].contains(&letter.plain_stem()))
                    }
                };
                if letter.symbol().is_some() && !is_other {
                    let over = set.as_ref().filter(|set| !matches!(set, Set::Channels(..)));
                    let alphabet = over.and_then(|set| set.alphabets().get(position).cloned());
                    places.push(LetterPlace {
                        letter,
                        alphabet,
                        is_certain: !is_of_number,
                    });
                }
            }
        }
        places
    }

    /// The symbols that stand where a letter must, and that nothing binds or declares as one.
    pub fn unbound_letters(&self, body: &[Node]) -> Vec<Node> {
        let mut letters: Vec<Node> = Vec::new();
        for LetterPlace { letter, .. } in self.letter_places(body) {
            let is_free = self
                .new_name(letter)
                .is_ok_and(|name| self.is_free(&[name], body));
            if is_free
                && !self.are_letters(std::slice::from_ref(letter))
                && !letters.contains(letter)
            {
                letters.push(letter.clone());
            }
        }
        letters
    }
}
