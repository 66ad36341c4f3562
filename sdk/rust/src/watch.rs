//! What observers and conditions take.

use crate::abi_gen::raw::Trigger;
use crate::batch::Batch;
use crate::events::{rows, subject};
use crate::options::Signature;
use crate::{Component, Entity, Mod, Param, Parameters, Plain, Reason};

subject! {
    /// A batch of arrivals and departures of a component. Loop over it for each one's value at
    /// the time, and the [`Reason`].
    Observed<T: Component>, Observe, Mod::number::<T>
}
rows!(Observed<T: Component>, (&'a T, Reason), |(value, flag)| (value, Reason(*flag)));

impl Reason {
    /// Whether the entity gained the component, rather than lost it.
    pub fn gained(self) -> bool {
        matches!(self, Self::Spawn | Self::Load | Self::Attach)
    }
}

/// [`Parameters`], or `()` for none.
///
/// # Safety
///
/// `number` must be this type's, or 0 if it has no size.
pub unsafe trait MaybeParameters: Plain {
    fn number(m: &mut Mod) -> u32;
}

// SAFETY: it has no size.
unsafe impl MaybeParameters for () {
    fn number(_: &mut Mod) -> u32 {
        0
    }
}

// SAFETY: the number is its own.
unsafe impl<T: Parameters> MaybeParameters for T {
    fn number(m: &mut Mod) -> u32 {
        m.number::<T>()
    }
}

subject! {
    /// A batch of times that an effect asks whether a condition holds, each with the
    /// [`Parameters`] from the effect's file.
    Checks<T: MaybeParameters = ()>, Condition, T::number
}

impl<T: MaybeParameters> Checks<'_, T> {
    /// Answers each check from its parameters and one of `rows`: the system's query, its
    /// [`entities`](Self::entities), or anything else with an item for each check.
    pub fn judge<R>(self, rows: impl IntoIterator<Item = R>, mut holds: impl FnMut(&T, R) -> bool) {
        for ((parameters, flag), row) in self.values.iter().zip(self.flags).zip(rows) {
            *flag = holds(parameters, row).into();
        }
    }
}
