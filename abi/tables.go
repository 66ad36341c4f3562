package abi

// The kinds of record for tables.
const (
	KindDeclareTable       Kind = 20
	KindDeclareKey         Kind = 21
	KindDeclareList        Kind = 22
	KindDeclareTableAccess Kind = 23

	KindPutRow    Kind = 96
	KindDeleteRow Kind = 97

	KindGetRows   Kind = 192
	KindScanRows  Kind = 193
	KindCountRows Kind = 194
)

// DeclareTable declares the next table; tables are numbered from 1. The tail is its name, written as a type's is.
// The fields and the default that follow are its row's. Renames and discards are the whole table's.
type DeclareTable struct {
	// Bytes in the fixed part of a row, as this mod lays it out.
	Size uint32
	// Other mods may read it, but not write it.
	ReadOnly bool
}

// DeclareKey starts the key of the latest table. The fields and strings that follow are the key's, which sorts by them in order of offset.
type DeclareKey struct {
	// Bytes in its fixed part.
	Size uint32
}

// DeclareList adds a string or a list to the latest row or key, after its other fields. The tail is its
// name. The fields that follow are those of an element, or the one field "Value" if that is no struct.
type DeclareList struct {
	// Where it is among the fixed fields. The host ignores whatever the mod keeps there.
	Offset uint32
	// Bytes in one element, or 0 for a string.
	Size uint32
}

// DeclareTableAccess lets the latest system use a table.
type DeclareTableAccess struct {
	// The table.
	Table uint32
	// The system may put and delete rows, which makes it serial.
	Write bool
	// Writing does not make it serial. A handler cannot have this.
	Batch bool
}

// PutRow adds or replaces a row. The tail is a packed key, and then a packed row.
type PutRow struct {
	// The table.
	Table uint64
}

// DeleteRow removes a row, if there is one. The tail is a packed key.
type DeleteRow struct {
	// The table.
	Table uint64
}

// GetRows reads rows by key. The answer has a word for each key, which is 1 if its packed row follows and 0 if it has none.
type GetRows struct {
	// The table.
	Table uint32
	// The address of packed keys, one after another.
	Keys uint32
	// Bytes in all of those.
	KeyBytes uint32
}

// ScanRows reads rows in the order of their keys. The answer has a packed key and a packed row for each.
type ScanRows struct {
	// The table.
	Table uint32
	// The address of a packed key that gives the prefix, if there is one, and then of one to start after, if there is one.
	Keys uint32
	// Bytes in both of those.
	KeyBytes uint32
	// How many of the key's first fields the prefix has, or 0.
	Fields uint32
	// The most rows to give.
	Limit uint32
	// The prefix is the whole key, whose last field is text that may go on. Fields is ignored.
	StartsWith bool
	// There is a key to start after.
	After bool
	// Walk from the greatest key down.
	Reverse bool
}

// CountRows counts a table's rows.
type CountRows struct {
	// The table.
	Table uint32
}

func tableRecords() []Record {
	return []Record{
		declaration[DeclareTable](KindDeclareTable),
		declaration[DeclareKey](KindDeclareKey),
		declaration[DeclareList](KindDeclareList),
		declaration[DeclareTableAccess](KindDeclareTableAccess),
		core(command[PutRow](KindPutRow)),
		core(command[DeleteRow](KindDeleteRow)),
		core(many[GetRows, none, uint64](KindGetRows)),
		core(many[ScanRows, none, uint64](KindScanRows)),
		core(one[CountRows, none, uint32](KindCountRows)),
	}
}
