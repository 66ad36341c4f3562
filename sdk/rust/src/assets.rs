//! Constants for assets, which loading checks.

/// Defines a module of constants that refer to assets of one kind. Its function `declare(m)`
/// makes a missing one a load error: `assets! { mod say: PhraseId { PAID = "bank.paid" } }`.
#[macro_export]
macro_rules! assets {
    ($($(#[$doc:meta])* $vis:vis mod $module:ident: $kind:ty { $($name:ident = $id:literal),* $(,)? })*) => {$(
        $(#[$doc])*
        $vis mod $module {
            #[allow(unused_imports)]
            use super::*;

            $(
                #[doc = $id]
                pub const $name: $kind = <$kind>::named($id);
            )*

            /// Makes it a load error if one of these is missing.
            pub fn declare(m: &mut $crate::Mod) {
                $(m.asset::<$kind>($id);)*
            }
        }
    )*};
}
