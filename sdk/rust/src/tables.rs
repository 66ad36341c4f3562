//! The parameters through which a system reads and writes a table.

use crate::abi_gen::raw::{self, DeclareTableAccess};
use crate::batch::Batch;
use crate::host::Global;
use crate::options::Signature;
use crate::row::{AsRow, Packing, Unpacking};
use crate::table_type::number;
use crate::{Mod, Param, Rows, TableType, answers, outbox};
use std::marker::PhantomData;
use std::ops::Deref;
use std::{iter, mem};

static SPARE: Global<Packing> = Global::new(Packing(Vec::new()));

/// Lends out an empty buffer. It is taken and put back, as the mod's own iterators may use a table meanwhile.
#[inline]
fn with_packing<R>(work: impl FnOnce(&mut Packing) -> R) -> R {
    // SAFETY: no reference to the static lasts beyond its statement.
    let mut packing = unsafe { mem::take(&mut *SPARE.as_ptr()) };
    packing.0.clear();
    let result = work(&mut packing);
    // SAFETY: as above.
    unsafe { *SPARE.as_ptr() = packing };
    result
}

/// The address and size of packed keys.
fn span(keys: &Packing) -> (u32, u32) {
    match keys.0.len() {
        0 => (0, 0),
        words => (keys.0.as_ptr().expose_provenance() as u32, words as u32 * 8),
    }
}

/// Yields an item for each stretch of an answer that `read` takes.
fn items<I>(answer: Rows<u64>, read: impl Fn(&mut Unpacking) -> I) -> impl Iterator<Item = I> {
    let mut at = 0;
    iter::from_fn(move || {
        let mut rest = Unpacking(&answer[at..]);
        let item = (!rest.0.is_empty()).then(|| read(&mut rest));
        at = answer.len() - rest.0.len();
        item
    })
}

/// Lets a system read a table. The rows that it returns are copies.
pub struct Table<'a, T: TableType>(PhantomData<&'a T>);

impl<T: TableType> Table<'_, T> {
    /// The row with this key, if there is one.
    pub fn get(&self, key: impl AsRow<T::Key>) -> Option<T::Row> {
        self.get_each([key]).next().flatten()
    }

    /// [`get`](Self::get) for many keys in one call.
    pub fn get_each<Keys: IntoIterator<Item: AsRow<T::Key>>>(
        &self,
        keys: Keys,
    ) -> impl Iterator<Item = Option<T::Row>> + use<T, Keys> {
        let answer = with_packing(|packing| {
            let count = keys.into_iter().map(|key| key.append_to(packing)).count();
            let (keys, key_bytes) = span(packing);
            let request = raw::GetRows {
                table: number::<T>(),
                keys,
                key_bytes,
            };
            // SAFETY: this look-up has no key, and answers in words.
            unsafe { answers::list(request, 0u64, count * (2 + size_of::<T::Row>() / 8)) }
        });
        items(answer, |rest| {
            // SAFETY: a row follows each word that is not 0.
            (rest.take(8)[0] != 0).then(|| unsafe { rest.value() })
        })
    }

    /// How many rows there are.
    pub fn len(&self) -> usize {
        let table = number::<T>();
        // SAFETY: this look-up has no key, and answers with a count.
        unsafe { answers::one::<_, _, u32>(raw::CountRows { table }, 0u64) }.unwrap_or(0) as usize
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Starts a walk over the whole table, in the order of its keys.
    pub fn scan(&self) -> Scan<'_, T> {
        Scan {
            request: raw::ScanRows {
                table: number::<T>(),
                limit: u32::MAX,
                ..Default::default()
            },
            prefix: Packing::default(),
            after: Packing::default(),
            table: PhantomData,
        }
    }
}

/// A walk over some of a table's rows. Its methods narrow it.
#[must_use = "call `rows` to walk it"]
pub struct Scan<'a, T: TableType> {
    request: raw::ScanRows,
    prefix: Packing,
    after: Packing,
    table: PhantomData<&'a T>,
}

impl<T: TableType> Scan<'_, T> {
    /// Keeps the rows whose keys have the same first fields as `key`.
    pub fn prefix(mut self, key: impl AsRow<T::Key>, fields: u32) -> Self {
        self.prefix.0.clear();
        if fields > 0 {
            key.append_to(&mut self.prefix);
        }
        (self.request.fields, self.request.starts_with) = (fields, false);
        self
    }

    /// Keeps the rows whose keys are like `key`, except that their last field, a text, may go on.
    pub fn starts_with(self, key: impl AsRow<T::Key>) -> Self {
        let mut scan = self.prefix(key, 1);
        scan.request.starts_with = true;
        scan
    }

    /// Starts with the row that follows `key`, which need not be in the table.
    pub fn after(mut self, key: impl AsRow<T::Key>) -> Self {
        self.after.0.clear();
        key.append_to(&mut self.after);
        self.request.after = true;
        self
    }

    /// Walks from the greatest key down.
    pub fn reverse(mut self) -> Self {
        self.request.reverse = true;
        self
    }

    /// Stops after this many rows. Without it every row is fetched, even if the loop ends early.
    pub fn limit(mut self, rows: u32) -> Self {
        self.request.limit = rows;
        self
    }

    /// The rows as they stand now, so the loop may change the table.
    pub fn rows(mut self) -> impl Iterator<Item = (T::Key, T::Row)> + use<T> {
        self.prefix.0.append(&mut self.after.0);
        (self.request.keys, self.request.key_bytes) = span(&self.prefix);
        // SAFETY: this look-up has no key, and answers in words.
        let answer = unsafe { answers::list(self.request, 0u64, 1024) };
        // SAFETY: the answer has a key and a row for each.
        items(answer, |rest| unsafe { (rest.value(), rest.value()) })
    }
}

/// Lets a system read and change a table. That makes the system serial, so that it sees its own
/// changes, and no update is lost.
pub struct TableMut<'a, T: TableType, const BATCH: bool = false>(Table<'a, T>);

/// A [`TableMut`] for a system on the tick that should keep its batches. It sees the table as it
/// stood when its stage began, so if it changes one row twice, the second change undoes the first.
pub type BatchTable<'a, T> = TableMut<'a, T, true>;

impl<'a, T: TableType, const BATCH: bool> Deref for TableMut<'a, T, BATCH> {
    type Target = Table<'a, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: TableType, const BATCH: bool> TableMut<'_, T, BATCH> {
    /// Adds or replaces a row.
    pub fn put(&self, key: impl AsRow<T::Key>, row: impl AsRow<T::Row>) {
        let table = number::<T>().into();
        with_packing(|packing| {
            key.append_to(packing);
            row.append_to(packing);
            outbox::push_words(raw::PutRow { table }, &packing.0, packing.0.len() * 8);
        });
    }

    /// Removes a row, if there is one.
    pub fn delete(&self, key: impl AsRow<T::Key>) {
        let table = number::<T>().into();
        with_packing(|packing| {
            key.append_to(packing);
            outbox::push_words(raw::DeleteRow { table }, &packing.0, packing.0.len() * 8);
        });
    }
}

fn declare_access<T: TableType>(m: &mut Mod, signature: &mut Signature, write: bool, batch: bool) {
    m.table::<T>();
    signature.tables.push(DeclareTableAccess {
        table: number::<T>(),
        write,
        batch,
    });
}

// SAFETY: it takes no slot.
unsafe impl<T: TableType> Param for Table<'_, T> {
    type Item<'a> = Table<'a, T>;

    fn declare(m: &mut Mod, signature: &mut Signature) {
        declare_access::<T>(m, signature, false, false);
    }

    unsafe fn fetch<'a>(_: &'a Batch) -> Self::Item<'a> {
        Table(PhantomData)
    }
}

// SAFETY: it takes no slot.
unsafe impl<T: TableType, const BATCH: bool> Param for TableMut<'_, T, BATCH> {
    type Item<'a> = TableMut<'a, T, BATCH>;

    fn declare(m: &mut Mod, signature: &mut Signature) {
        declare_access::<T>(m, signature, true, BATCH);
    }

    unsafe fn fetch<'a>(_: &'a Batch) -> Self::Item<'a> {
        TableMut(Table(PhantomData))
    }
}
