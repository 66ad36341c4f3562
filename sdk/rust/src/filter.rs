//! Which entities a system or a look-up is about.

use crate::abi_gen::raw::{DeclareFilter, FilterOp};
use crate::{Component, Mod, outbox};
use std::ops::{BitAnd, BitOr, Not};

/// A test of an entity's components: `has::<Wolf>() & !(has::<Dead>() | has::<Tame>())`.
#[derive(Clone)]
pub struct Match(Node);

#[derive(Clone)]
enum Node {
    Declared(Filter),
    Has(fn(&mut Mod) -> u32),
    Not(Box<Match>),
    Pair(FilterOp, Box<[Match; 2]>),
}

/// Matches the entities that have the component.
pub fn has<T: Component>() -> Match {
    Match(Node::Has(Mod::number::<T>))
}

/// A [`Match`] that the host knows, for look-ups. [`Mod::filter`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter(pub(crate) u32);

impl Filter {
    /// Matches every entity.
    pub const ANY: Self = Self(0);
}

impl From<Filter> for Match {
    fn from(filter: Filter) -> Self {
        Self(Node::Declared(filter))
    }
}

impl<M: Into<Match>> BitAnd<M> for Match {
    type Output = Self;

    fn bitand(self, other: M) -> Self {
        Self(Node::Pair(FilterOp::And, Box::new([self, other.into()])))
    }
}

impl<M: Into<Match>> BitOr<M> for Match {
    type Output = Self;

    fn bitor(self, other: M) -> Self {
        Self(Node::Pair(FilterOp::Or, Box::new([self, other.into()])))
    }
}

impl Not for Match {
    type Output = Self;

    fn not(self) -> Self {
        Self(Node::Not(Box::new(self)))
    }
}

impl Mod {
    /// Prepares a filter for look-ups.
    pub fn filter(&mut self, test: Match) -> Filter {
        let (op, [a, b]) = match test.0 {
            Node::Declared(filter) => return filter,
            Node::Has(number) => (FilterOp::Has, [number(self), 0]),
            Node::Not(inner) => (FilterOp::Not, [self.filter(*inner).0, 0]),
            Node::Pair(op, sides) => (op, sides.map(|side| self.filter(side).0)),
        };
        outbox::push(DeclareFilter { a, b, op });
        self.filters += 1;
        Filter(self.filters)
    }
}
