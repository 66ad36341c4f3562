//! What a table's keys and rows are made of, and how they are packed for the host.

use crate::Plain;
use crate::abi_gen::raw::DeclareList;
use crate::outbox;
use crate::plain::Fields;
use std::mem::MaybeUninit;
use std::{slice, str};

/// A table's key or row: anything [`Plain`], a `String`, a `Vec` of something plain, or a struct
/// from [`row!`](crate::row). A key holds no floats and no `Vec`.
///
/// # Safety
///
/// Leave this trait to the macro. Its functions must agree on where each field lies.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored in a table",
    note = "use what a component may hold, a String, a Vec of what a component may hold, or a struct made with `row!`"
)]
pub unsafe trait Row: Sized + 'static {
    #[doc(hidden)]
    fn blank() -> Self;

    /// Declares either the fixed fields, or the strings and lists.
    #[doc(hidden)]
    fn describe_row(fields: &Fields, lists: bool);

    /// Writes the fixed fields from `at` on, and appends the strings and lists.
    #[doc(hidden)]
    fn pack(&self, out: &mut Packing, at: usize);

    /// # Safety
    ///
    /// The fixed fields must lie at `fixed`, and the strings and lists come next in `rest`.
    #[doc(hidden)]
    unsafe fn unpack(fixed: *const u8, rest: &mut Unpacking) -> Self;
}

/// What can be given where a table wants a `T`: a `T`, a `&T`, or for a `String` a `&str`.
pub trait AsRow<T> {
    #[doc(hidden)]
    fn append_to(&self, out: &mut Packing);
}

impl<T: Row> AsRow<T> for T {
    #[inline]
    fn append_to(&self, out: &mut Packing) {
        let at = out.room_for::<T>();
        self.pack(out, at);
    }
}

impl<T: Row> AsRow<T> for &T {
    #[inline]
    fn append_to(&self, out: &mut Packing) {
        <T as AsRow<T>>::append_to(self, out);
    }
}

impl AsRow<String> for &str {
    #[inline]
    fn append_to(&self, out: &mut Packing) {
        out.room_for::<String>();
        out.list(self.as_bytes());
    }
}

/// Packed values on their way to the host. Padding is left as it is.
#[derive(Default)]
pub struct Packing(pub(crate) Vec<MaybeUninit<u64>>);

impl Packing {
    /// Returns where the room starts, in bytes.
    #[inline]
    fn room_for<T>(&mut self) -> usize {
        self.room(size_of::<T>())
    }

    #[inline]
    pub(crate) fn room(&mut self, bytes: usize) -> usize {
        let words = self.0.len();
        self.0
            .resize(words + bytes.div_ceil(8), MaybeUninit::uninit());
        words * 8
    }

    #[inline]
    pub(crate) fn write<T: Copy>(&mut self, at: usize, values: &[T]) {
        assert!(at + size_of_val(values) <= self.0.len() * 8);
        // SAFETY: they fit, and any bytes may stand in a `MaybeUninit`.
        unsafe {
            let to = self.0.as_mut_ptr().byte_add(at).cast::<u8>();
            to.copy_from_nonoverlapping(values.as_ptr().cast(), size_of_val(values));
        }
    }

    #[inline]
    fn list<T: Copy>(&mut self, elements: &[T]) {
        self.0.push(MaybeUninit::new(elements.len() as u64));
        let at = self.room(size_of_val(elements));
        self.write(at, elements);
    }
}

/// What is left of the host's answer.
pub struct Unpacking<'a>(pub(crate) &'a [u64]);

impl<'a> Unpacking<'a> {
    #[inline]
    pub(crate) fn take(&mut self, bytes: usize) -> &'a [u64] {
        let piece;
        (piece, self.0) = self.0.split_at(bytes.div_ceil(8));
        piece
    }

    /// # Safety
    ///
    /// A packed `T` must come next.
    #[inline]
    pub(crate) unsafe fn value<T: Row>(&mut self) -> T {
        let fixed = self.take(size_of::<T>()).as_ptr().cast();
        // SAFETY: its strings and lists follow its fixed fields.
        unsafe { T::unpack(fixed, self) }
    }

    /// # Safety
    ///
    /// A list of `T` must come next.
    #[inline]
    unsafe fn list<T: Plain>(&mut self) -> &'a [T] {
        let count = self.take(8)[0] as usize;
        let elements = self.take(count * size_of::<T>());
        // SAFETY: the host stores only valid values, and none is aligned to more than 8.
        unsafe { slice::from_raw_parts(elements.as_ptr().cast(), count) }
    }
}

// SAFETY: it is all fixed fields, which lie as they do in memory.
unsafe impl<T: Plain> Row for T {
    fn blank() -> Self {
        T::initial()
    }

    fn describe_row(fields: &Fields, lists: bool) {
        if !lists {
            T::describe(fields);
        }
    }

    #[inline]
    fn pack(&self, out: &mut Packing, at: usize) {
        out.write(at, slice::from_ref(self));
    }

    #[inline]
    unsafe fn unpack(fixed: *const u8, _: &mut Unpacking) -> Self {
        // SAFETY: the caller says that one lies there.
        unsafe { fixed.cast::<T>().read() }
    }
}

// SAFETY: it is one list, and has no fixed fields.
unsafe impl<T: Plain> Row for Vec<T> {
    fn blank() -> Self {
        Vec::new()
    }

    fn describe_row(fields: &Fields, lists: bool) {
        const { assert!(size_of::<T>() > 0, "a list's elements need a field") };
        if lists {
            declare_list(fields, size_of::<T>());
            T::describe(&fields.of_element());
        }
    }

    #[inline]
    fn pack(&self, out: &mut Packing, _: usize) {
        out.list(self);
    }

    #[inline]
    unsafe fn unpack(_: *const u8, rest: &mut Unpacking) -> Self {
        // SAFETY: the caller says that it comes next.
        unsafe { rest.list() }.to_vec()
    }
}

// SAFETY: as for `Vec`.
unsafe impl Row for String {
    fn blank() -> Self {
        String::new()
    }

    fn describe_row(fields: &Fields, lists: bool) {
        if lists {
            declare_list(fields, 0);
        }
    }

    #[inline]
    fn pack(&self, out: &mut Packing, _: usize) {
        out.list(self.as_bytes());
    }

    #[inline]
    unsafe fn unpack(_: *const u8, rest: &mut Unpacking) -> Self {
        // SAFETY: the caller says that it comes next, and the host stores only UTF-8.
        unsafe { str::from_utf8_unchecked(rest.list()) }.into()
    }
}

fn declare_list(fields: &Fields, size: usize) {
    let list = DeclareList {
        offset: fields.offset as u32,
        size: size as u32,
    };
    outbox::push_name(list, fields.name());
}

/// Defines the rows and keys of tables that hold a `String` or a `Vec`. Each struct is `Clone`,
/// `Debug`, `PartialEq` and `Default`. A string or a list always starts empty.
///
/// ```text
/// row! {
///     pub struct Account { pub name was "title": String, pub coins: i64 = 100, pub history: Vec<Payment> }
/// }
/// ```
#[macro_export]
macro_rules! row {
    ($(
        $(#[$meta:meta])* $vis:vis struct $name:ident {
            $($(#[$doc:meta])* $field_vis:vis $field:ident $(was $old:literal)?: $type:ty $(= $default:expr)?),* $(,)?
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[repr(C)]
        $vis struct $name {
            $($(#[$doc])* $field_vis $field: $type,)*
        }

        impl ::std::default::Default for $name {
            fn default() -> Self {
                Self {
                    $($field: $crate::__define!(@first $($default,)? <$type as $crate::Row>::blank(),),)*
                }
            }
        }

        // SAFETY: each function takes the fields in the same order, and at their offsets.
        unsafe impl $crate::Row for $name {
            fn blank() -> Self {
                ::std::default::Default::default()
            }

            fn describe_row(_fields: &$crate::__private::Fields, _lists: bool) {
                $(<$type as $crate::Row>::describe_row(
                    &_fields.inner(
                        ::std::stringify!($field),
                        $crate::__define!(@first $($old,)? ::std::stringify!($field),),
                        ::std::mem::offset_of!(Self, $field),
                    ),
                    _lists,
                );)*
            }

            #[inline]
            fn pack(&self, _out: &mut $crate::__private::Packing, _at: usize) {
                $($crate::Row::pack(&self.$field, _out, _at + ::std::mem::offset_of!(Self, $field));)*
            }

            #[inline]
            unsafe fn unpack(_fixed: *const u8, _rest: &mut $crate::__private::Unpacking) -> Self {
                Self {
                    // SAFETY: each field lies at its offset, and its lists come in their turn.
                    $($field: unsafe { $crate::Row::unpack(_fixed.add(::std::mem::offset_of!(Self, $field)), _rest) },)*
                }
            }
        }
    )*};
}
