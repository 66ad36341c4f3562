//! Turns a function's parameters into a declaration, and a batch into its arguments.

use crate::abi_gen::raw::Use;
use crate::batch::{Batch, pointer};
use crate::options::Signature;
use crate::{Mod, Resource, Tick};

/// A function or closure that takes `&Tick`, then up to twelve [`Param`]s. A closure must spell
/// out the type of each.
#[diagnostic::on_unimplemented(
    message = "this function is not a system",
    note = "a system takes `&Tick`, then any of Query, Lookup, Spatial, Events, Outcomes, OwnOutcomes, Observed, Checks, or a reference to a resource",
    note = "a closure must spell out the type of each parameter, and may not change what it captures"
)]
pub trait System<P>: Sealed<P> + 'static {
    #[doc(hidden)]
    fn declare(m: &mut Mod, signature: &mut Signature);

    /// # Safety
    ///
    /// The batch must be filled as `declare` asked, and not have been used yet.
    #[doc(hidden)]
    unsafe fn run(&self, batch: &Batch);
}

pub trait Sealed<P> {}

/// Something that a system can take: [`Query`](crate::Query), [`Lookup`](crate::Lookup),
/// [`Spatial`](crate::Spatial), `&T` or `&mut T` for a resource, or one subject:
/// [`Events`](crate::Events), [`Outcomes`](crate::Outcomes), [`OwnOutcomes`](crate::OwnOutcomes),
/// [`Observed`](crate::Observed) or [`Checks`](crate::Checks).
///
/// # Safety
///
/// `fetch` must take exactly the slots that `declare` asked for.
pub unsafe trait Param {
    /// The same type, for the length of one batch.
    #[doc(hidden)]
    type Item<'a>;

    #[doc(hidden)]
    fn declare(m: &mut Mod, signature: &mut Signature);

    /// # Safety
    ///
    /// Call it once a batch, in the order of `declare`.
    #[doc(hidden)]
    unsafe fn fetch<'a>(batch: &'a Batch) -> Self::Item<'a>;
}

macro_rules! resource_param {
    ($write:literal $($mut:tt)?) => {
        // SAFETY: it declares one slot and takes one.
        unsafe impl<T: Resource> Param for &$($mut)? T {
            type Item<'a> = &'a $($mut)? T;

            fn declare(m: &mut Mod, signature: &mut Signature) {
                signature.uses(m.number::<T>(), Use::Resource, $write, false);
            }

            #[inline]
            unsafe fn fetch<'a>(batch: &'a Batch) -> Self::Item<'a> {
                // SAFETY: the slot holds a `T` that overlaps nothing.
                unsafe { &$($mut)? *pointer(batch.take_slot().data) }
            }
        }
    };
}

resource_param!(false);
resource_param!(true mut);

macro_rules! system_function {
    ($($param:ident $index:tt)*) => {
        impl<Run: Fn(&Tick, $($param),*), $($param),*> Sealed<($($param,)*)> for Run {}

        // The first `Fn` lets the compiler infer the parameters. The second keeps them from
        // outliving the batch.
        #[allow(unused_variables, unused_unsafe, non_snake_case)]
        impl<Run: 'static, $($param: Param),*> System<($($param,)*)> for Run
        where
            Run: Fn(&Tick, $($param),*) + for<'a> Fn(&Tick, $($param::Item<'a>),*),
        {
            fn declare(m: &mut Mod, signature: &mut Signature) {
                $($param::declare(m, signature);)*
            }

            #[inline]
            unsafe fn run(&self, batch: &Batch) {
                #[inline(always)]
                #[allow(clippy::too_many_arguments)]
                fn call<$($param),*>(run: &impl Fn(&Tick, $($param),*), t: &Tick, $($param: $param),*) {
                    run(t, $($param),*)
                }
                // SAFETY: each is fetched once, in the order of `declare`.
                $(let $param = unsafe { $param::fetch(batch) };)*
                call::<$($param::Item<'_>),*>(self, &batch.tick(), $($param),*)
            }
        }
    };
}

/// Calls a macro with the type names and indices of each size of tuple.
macro_rules! each_tuple {
    ($apply:ident) => {
        $crate::system::each_tuple!($apply [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($apply:ident [$($done:tt)*]) => {};
    ($apply:ident [$($done:tt)*] $name:ident $index:tt $($rest:tt)*) => {
        $apply!($($done)* $name $index);
        $crate::system::each_tuple!($apply [$($done)* $name $index] $($rest)*);
    };
}
pub(crate) use each_tuple;

system_function!();
each_tuple!(system_function);
