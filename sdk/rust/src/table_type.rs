//! The macro that defines tables, and what it tells the host.

use crate::abi_gen::raw::{DeclareDefault, DeclareKey, DeclareTable};
use crate::define::TypeInfo;
use crate::plain::Fields;
use crate::row::{AsRow, Packing};
use crate::{Mod, Row, outbox};
use std::sync::atomic::Ordering::Relaxed;

/// An ordered map from keys to rows, which the host keeps and saves. See [`table!`](crate::table).
///
/// # Safety
///
/// Leave this trait to the macro. `info` must be this table's alone.
pub unsafe trait TableType: 'static {
    /// What finds a row, and sorts by its fields in order.
    type Key: Row;
    /// What it holds for each key.
    type Row: Row;

    /// A plain name for the mod's own table, or else "Group:Name/Table" or "host/Table".
    const NAME: &'static str;

    #[doc(hidden)]
    fn info() -> &'static TypeInfo;
}

/// Defines tables, each with its key and [`Row`]. A system takes one as a [`Table`](crate::Table),
/// a [`TableMut`](crate::TableMut) or a [`BatchTable`](crate::BatchTable).
///
/// ```text
/// table! {
///     pub struct Accounts(PlayerId => Account);
///     pub struct Names(String => PlayerId): ReadOnly;                // other mods may only read it
///     pub struct Claims(Chunk => Claim) as "acme:land/Claims";       // a dependency's, in part
///     pub struct Homes(PlayerId => Home) was "Beds" discards "size"; // as for `component!`
/// }
/// ```
#[macro_export]
macro_rules! table {
    ($(
        $(#[$meta:meta])* $vis:vis struct $name:ident($key:ty => $row:ty)
        $(was $former:literal)? $(as $link:literal)? $(discards $($gone:literal),+)? $(: ReadOnly $($never:literal)?)?;
    )*) => {$(
        $(#[$meta])*
        $vis struct $name;

        // SAFETY: the static is this table's alone.
        unsafe impl $crate::TableType for $name {
            type Key = $key;
            type Row = $row;

            const NAME: &'static str = $crate::__define!(@first $($link,)? ::std::stringify!($name),);

            #[inline(always)]
            fn info() -> &'static $crate::__private::TypeInfo {
                static INFO: $crate::__private::TypeInfo =
                    $crate::__private::TypeInfo::new($crate::__private::Role::Resource)
                        $(.former($former))? $(.discards(&[$($gone),+]))? $(.ReadOnly($($never)?))?;
                &INFO
            }
        }
    )*};
}

impl Mod {
    /// Declares a table. One that a system takes needs no declaring.
    pub fn table<T: TableType>(&mut self) -> &mut Self {
        let info = T::info();
        if number::<T>() == 0 {
            self.tables += 1;
            info.number.store(self.tables, Relaxed);
            let table = DeclareTable {
                size: size_of::<T::Row>() as u32,
                read_only: info.read_only,
            };
            outbox::push_name(table, T::NAME);
            describe::<T::Row>();
            declare_default::<T::Row>();
            info.declare_history();
            outbox::push(DeclareKey {
                size: size_of::<T::Key>() as u32,
            });
            describe::<T::Key>();
        }
        self
    }
}

#[inline(always)]
pub(crate) fn number<T: TableType>() -> u32 {
    T::info().number.load(Relaxed)
}

fn describe<R: Row>() {
    R::describe_row(&Fields::default(), false);
    R::describe_row(&Fields::default(), true);
}

fn declare_default<R: Row>() {
    let mut packing = Packing::default();
    AsRow::<R>::append_to(&R::blank(), &mut packing);
    outbox::push_words(DeclareDefault {}, &packing.0, size_of::<R>());
}
