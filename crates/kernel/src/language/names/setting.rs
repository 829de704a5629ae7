//! What a claim ranges over.

use super::quantities::Object;

/// A set of objects. A claim ranges over these, and over its real variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Setting(u32);

impl Setting {
    /// Real variables alone.
    pub const REALS: Setting = Setting(0);
    /// One pair of laws, and nothing else.
    pub const PAIR: Setting = Setting::of(Object::Laws);
    /// Declared tables, binders or conditions.
    pub const DECLARED: Setting = Setting::of(Object::Declared);
    pub const EVERYTHING: Setting = Setting(u32::MAX);

    pub const fn of(object: Object) -> Setting {
        Setting(1 << object as u32)
    }

    pub fn union(self, other: Setting) -> Setting {
        Setting(self.0 | other.0)
    }

    pub fn is_within(self, other: Setting) -> bool {
        self.union(other) == other
    }

    pub fn has(self, object: Object) -> bool {
        Setting::of(object).is_within(self)
    }

    pub fn is_declared(self) -> bool {
        self.has(Object::Declared)
    }

    pub fn is_real(self) -> bool {
        self == Setting::REALS
    }

    /// Whether it has an object other than a pair of laws, such as a net.
    pub fn has_structure(self) -> bool {
        !self.is_within(Setting::PAIR)
    }

    /// The object from which all the laws come: the structure if there is one, else the pair. A
    /// well-formed statement has at most one structure.
    pub fn main_object(self) -> Option<Object> {
        Object::ALL.into_iter().rfind(|object| self.has(*object))
    }
}

impl FromIterator<Setting> for Setting {
    fn from_iter<I: IntoIterator<Item = Setting>>(settings: I) -> Setting {
        settings.into_iter().fold(Setting::REALS, Setting::union)
    }
}
