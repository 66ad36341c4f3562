//! What handlers take.

use crate::abi_gen::raw::Trigger;
use crate::batch::Batch;
use crate::options::Signature;
use crate::{Cancellable, Entity, Event, Mod, Param};
use std::iter::{Map, Zip};
use std::ops::{Deref, DerefMut};
use std::slice::IterMut;

/// The iterator of a subject's rows.
pub type Flagged<'a, T, Row> =
    Map<Zip<IterMut<'a, T>, IterMut<'a, u8>>, fn((&'a mut T, &'a mut u8)) -> Row>;

/// Defines a parameter that holds a system's subject: a value and a flag for each row.
macro_rules! subject {
    ($(#[$doc:meta])* $name:ident<T: $bound:path $(= $default:ty)?>, $trigger:ident, $number:expr) => {
        $(#[$doc])*
        pub struct $name<'a, T: $bound $(= $default)?> {
            batch: &'a Batch<'a>,
            values: &'a mut [T],
            flags: &'a mut [u8],
        }

        impl<'a, T: $bound> $name<'a, T> {
            /// Each row's entity. For an event that was sent to the world, it is nobody.
            pub fn entities(&self) -> &'a [Entity] {
                self.batch.entities()
            }

            /// Each row's value.
            pub fn values(&self) -> &[T] {
                self.values
            }
        }

        // SAFETY: `set_subject` allows one subject, whose slot nothing else takes.
        unsafe impl<T: $bound> Param for $name<'_, T> {
            type Item<'a> = $name<'a, T>;

            fn declare(m: &mut Mod, signature: &mut Signature) {
                signature.set_subject(Trigger::$trigger, $number(m));
            }

            #[inline]
            unsafe fn fetch<'a>(batch: &'a Batch) -> $name<'a, T> {
                // SAFETY: as above.
                let (values, flags) = unsafe { batch.subject() };
                $name { batch, values, flags }
            }
        }
    };
}
pub(crate) use subject;

/// Lets a `for` loop visit a subject's rows.
macro_rules! rows {
    ($name:ident<T: $bound:path>, $row:ty, $make:expr) => {
        impl<'a, T: $bound> IntoIterator for $name<'a, T> {
            type Item = $row;
            type IntoIter = $crate::events::Flagged<'a, T, $row>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.values.iter_mut().zip(self.flags).map($make)
            }
        }
    };
}
pub(crate) use rows;

subject! {
    /// A batch of events to handle. Loop over it for each as an [`Incoming`].
    Events<T: Event>, Event, Mod::number::<T>
}
rows!(Events<T: Event>, Incoming<'a, T>, |(event, flag)| Incoming { event, flag });

subject! {
    /// A batch of events that every handler has seen. Loop over it for each as an [`Outcome`].
    Outcomes<T: Event>, Outcome, Mod::number::<T>
}
rows!(Outcomes<T: Event>, Outcome<'a, T>, Outcome::new);

subject! {
    /// Like [`Outcomes`], for the events that this mod sent.
    OwnOutcomes<T: Event>, OwnOutcome, Mod::number::<T>
}
rows!(OwnOutcomes<T: Event>, Outcome<'a, T>, Outcome::new);

/// An event being handled. It dereferences to the event, mutably if that is [`Cancellable`].
pub struct Incoming<'a, T> {
    event: &'a mut T,
    flag: &'a mut u8,
}

impl<T: Cancellable> Incoming<'_, T> {
    /// Cancels the event.
    pub fn cancel(&mut self) {
        *self.flag = 1;
    }
}

impl<T> Deref for Incoming<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.event
    }
}

impl<T: Cancellable> DerefMut for Incoming<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.event
    }
}

/// How an event ended.
#[derive(Debug)]
pub struct Outcome<'a, T> {
    /// The event, as its handlers left it.
    pub event: &'a T,
    /// Whether one of them cancelled it.
    pub cancelled: bool,
}

impl<'a, T> Outcome<'a, T> {
    fn new((event, flag): (&'a mut T, &'a mut u8)) -> Self {
        let cancelled = *flag != 0;
        Self { event, cancelled }
    }
}
