//! The marginals of a declared joint law. Beside `P_{XY} in laws(X,Y)`, `P_X` is the law of the
//! first letter, `P_{Y|X}` a conditional law, and `H(X|Y)` an entropy under it.

use pinsker_kernel::language::{Name, Set};

use super::names::{Joint, Known, Meaning};
use super::text::Plain;
use super::translator::Translator;
use crate::notation::latex::tree::{Node, Read, descendants, split};

pub(super) const CONDITION_RULE: &str = "a condition such as `Y = y` is read only under a declared \
    `P_{XY} in laws(X,Y)`, at a letter that is bound or declared, as by `y in Y`";

/// The names in a subscript such as `XY` or `X,Y`.
fn names_in(index: &[Node]) -> Vec<&str> {
    let names = index.iter().filter(|node| node.sign() != ",");
    names
        .map(|node| {
            if node.is_bare() {
                node.plain_stem()
            } else {
                ""
            }
        })
        .collect()
}

/// An alphabet, and the letter at which a condition such as `Y = y` holds its variable.
pub(super) type Fixed = (Name, String);

/// What follows a bar: the random variables that vary, and the pairs in conditions such as `Y = y`.
pub(super) fn conditions_in(given: &[Node]) -> (Vec<Node>, Vec<[&Node; 2]>) {
    let (mut varying, mut conditions) = (Vec::new(), Vec::new());
    for part in split(given, &[","]) {
        match part {
            [variable, equals, letter] if equals.sign() == "==" && variable.is_bare() => {
                conditions.push([variable, letter])
            }
            _ => varying.extend_from_slice(part),
        }
    }
    (varying, conditions)
}

impl Translator<'_> {
    /// The laws in scope whose keys are `wanted`.
    fn joints(&self, wanted: impl Fn(&str, &[Name]) -> bool) -> Vec<Joint> {
        let mut joints = Vec::new();
        for (key, Known { spelling, meaning }) in self.all_known() {
            if let Meaning::Table(Set::Laws(alphabets)) = meaning
                && wanted(key, alphabets)
            {
                joints.push(Joint {
                    key: key.into(),
                    law: Plain::atom(spelling),
                    alphabets: alphabets.clone(),
                });
            }
        }
        joints
    }

    /// The laws such as `P_{XY}` with this stem, whose subscript lists their alphabets.
    fn named_joints(&self, stem: &str) -> Vec<Joint> {
        self.joints(|key, alphabets| {
            ["", "_"]
                .iter()
                .any(|comma| key == format!("{stem}_{}", alphabets.join(comma)))
        })
    }

    /// The law of which this symbol is a marginal, with the alphabets before its bar and after it.
    pub(super) fn joint_of(&self, node: &Node) -> Option<(Joint, Vec<Name>, Vec<Name>)> {
        let (of, given) = match split(&node.lower, &["|"])[..] {
            [of] => (names_in(of), Vec::new()),
            [of, given] => match conditions_in(given) {
                (_, conditions) if conditions.is_empty() => (names_in(of), names_in(given)),
                (varying, conditions) if varying.is_empty() => {
                    let variables = conditions.iter().map(|[variable, _]| variable.plain_stem());
                    (names_in(of), variables.collect())
                }
                _ => return None,
            },
            _ => return None,
        };
        if !of.first()?.starts_with(char::is_uppercase) {
            return None;
        }

        let mut joints = self.named_joints(node.plain_stem());
        joints.retain(|joint| joint.among(&[&of[..], &given].concat()).is_some());
        let [joint] = <[Joint; 1]>::try_from(joints).ok()?;
        let (of, given) = (joint.among(&of)?, joint.among(&given)?);
        Some((joint, of, given))
    }

    /// The mass of the marginal on the alphabets `kept`, at these letters.
    fn mass(&mut self, joint: &Joint, kept: &[Name], letters: &[String]) -> Read<Plain> {
        self.used.insert(joint.key.clone());
        self.scoped(|reader| {
            let (mut arguments, mut summed) = (Vec::new(), Vec::new());
            for alphabet in &joint.alphabets {
                match kept.iter().position(|name| name == alphabet) {
                    Some(at) => arguments.push(letters[at].clone()),
                    None => {
                        let letter = reader.fresh_letter();
                        summed.push(format!("{letter} in {alphabet}"));
                        arguments.push(letter);
                    }
                }
            }
            let mass = joint.law.applied(&arguments.join(","));
            Ok(if summed.is_empty() {
                mass
            } else {
                mass.under("sum", &summed.join(", "))
            })
        })
    }

    /// The law of the letters in the alphabets `kept`, given the `fixed` ones.
    fn marginal_law(&mut self, joint: &Joint, kept: &[Name], fixed: &[Fixed]) -> Read<Plain> {
        if kept == joint.alphabets {
            self.used.insert(joint.key.clone());
            return Ok(joint.law.clone().of_rank(1));
        }

        let (given, values): (Vec<Name>, Vec<String>) = fixed.iter().cloned().unzip();
        self.scoped(|reader| {
            let (mut letters, mut items) = (Vec::new(), Vec::new());
            for alphabet in kept {
                let letter = reader.fresh_letter();
                items.push(format!("{letter} in {alphabet}"));
                letters.push(letter);
            }
            letters.extend_from_slice(&values);

            let mut mass = reader.mass(joint, &[kept, &given].concat(), &letters)?;
            if !fixed.is_empty() {
                mass = mass.join("/", &reader.mass(joint, &given, &values)?);
            }
            Ok(mass.under("law", &items.join(", ")).of_rank(1))
        })
    }

    pub(super) fn fixed_by(
        &mut self,
        joint: &Joint,
        conditions: &[[&Node; 2]],
    ) -> Read<Vec<Fixed>> {
        let mut fixed: Vec<Fixed> = Vec::new();
        for &[variable, letter] in conditions {
            let letter = std::slice::from_ref(letter);
            let is_new = fixed
                .iter()
                .all(|(name, _)| **name != *variable.plain_stem());
            match joint.among(&[variable.plain_stem()]) {
                Some(mut alphabet) if is_new && self.are_letters(letter) => {
                    fixed.push((alphabet.remove(0), self.expression(letter)?.text));
                }
                _ => return Err(variable.fault(CONDITION_RULE)),
            }
        }
        Ok(fixed)
    }

    /// Reads `P_X`, `P_X(x)`, `P_{Y|X}(y|x)` or `P_{Y|X=x}`.
    pub(super) fn marginal(&mut self, node: &Node, rest: &mut &[Node]) -> Read<Option<Plain>> {
        let Some((joint, of, given)) = self.joint_of(node) else {
            return Ok(None);
        };
        if let [_, after_bar] = split(&node.lower, &["|"])[..]
            && let (_, conditions) = conditions_in(after_bar)
            && !conditions.is_empty()
        {
            let fixed = self.fixed_by(&joint, &conditions)?;
            let law = self.marginal_law(&joint, &of, &fixed)?;
            return self.table(law, &node.upper, rest).map(Some);
        }

        let inside = rest
            .first()
            .and_then(|call| call.inside("("))
            .unwrap_or_default();
        let counts = Vec::from_iter(
            split(inside, &["|"])
                .into_iter()
                .map(|part| split(part, &[","]).len()),
        );
        let is_mass = self.are_letters(inside)
            && counts == [of.len(), given.len()][..1 + usize::from(!given.is_empty())];
        if !is_mass && given.is_empty() {
            let law = self.marginal_law(&joint, &of, &[])?;
            return self.table(law, &node.upper, rest).map(Some);
        }
        if !is_mass {
            return Err(
                node.fault("a conditional law is read only at its letters, as in `P_{Y|X}(y|x)`")
            );
        }

        let mut letters = Vec::new();
        for letter in split(inside, &[",", "|"]) {
            letters.push(self.expression(letter)?.text);
        }
        let mut mass = self.mass(&joint, &[&of[..], &given].concat(), &letters)?;
        if !given.is_empty() {
            mass = mass.join("/", &self.mass(&joint, &given, &letters[of.len()..])?);
        }

        let call = &rest[0];
        *rest = &rest[1..];
        self.with_scripts_of_call(mass, &node.upper, Some(call))
            .map(Some)
    }

    /// Finds the law of the random variables, if the formulas tie them to tables. On their own they
    /// have any joint law, for which proofs are easier to find.
    pub(super) fn infer_joint_law(&mut self, formulas: &[&[Node]]) {
        let alphabets = self.alphabets();
        let is_of_tables = |node: &Node| {
            let is_alphabet = node.symbol().is_some_and(|symbol| {
                symbol.font == Some("cal") && alphabets.contains(&*symbol.stem)
            });
            is_alphabet
                || matches!(
                    self.meaning(node),
                    Some(Meaning::Table(_) | Meaning::Letter)
                )
                || self.joint_of(node).is_some()
        };
        let mut all = formulas.iter().flat_map(|nodes| descendants(nodes));
        let has_entropy = formulas
            .iter()
            .flat_map(|nodes| descendants(nodes))
            .any(|node| ["H", "I"].contains(&node.plain_stem()));
        if !has_entropy || !all.any(is_of_tables) {
            return;
        }

        let named = self.named_joints("P");
        let candidates = if named.is_empty() {
            self.joints(|_, _| true)
        } else {
            named
        };
        self.joint = <[Joint; 1]>::try_from(candidates).ok().map(|[joint]| joint);
    }

    /// H(A|C) = H(A,C) - H(C) for `A|C`, and I(A;B|C) = H(A|C) - H(A|B,C) for `A;B|C`.
    pub(super) fn under_joint_law(&mut self, variables: &str, fixed: &[Fixed]) -> Option<Plain> {
        let joint = self.joint.clone()?;
        let (pair, given) = variables.split_once('|').unwrap_or((variables, ""));
        if let Some((first, second)) = pair.split_once(';') {
            let less = self.under_joint_law(&format!("{first}|{second},{given}"), fixed)?;
            return Some(
                self.under_joint_law(&format!("{first}|{given}"), fixed)?
                    .join("-", &less),
            );
        }

        let mut entropy = |names: &str| {
            let names = Vec::from_iter(names.split(',').filter(|name| !name.is_empty()));
            let mut kept = joint.alphabets.clone();
            kept.retain(|alphabet| names.contains(&&**alphabet));
            let is_known = names.iter().all(|name| joint.among(&[name]).is_some());
            if !is_known || fixed.iter().any(|(alphabet, _)| kept.contains(alphabet)) {
                return None;
            }
            Some(self.marginal_law(&joint, &kept, fixed).ok()?.inside("H"))
        };
        let whole = entropy(&format!("{pair},{given}"))?;
        Some(if given.is_empty() {
            whole
        } else {
            whole.join("-", &entropy(given)?)
        })
    }
}
