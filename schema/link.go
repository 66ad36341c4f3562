package schema

import (
	"fmt"
	"strings"
)

// Link copies rows between a stored layout and a view of it: the fields that
// some other party declared, in that party's own order.
type Link struct {
	View, Stored *Schema
	runs         []run
	identical    bool
}

// run is a stretch of bytes that is contiguous in both layouts.
type run struct{ view, stored, size int }

// NewLink matches each field of view to the field of stored with the same
// name. It fails if one is missing or has another type.
func NewLink(view, stored *Schema) (*Link, error) {
	l := &Link{View: view, Stored: stored}
	l.identical = view.Size == stored.Size && len(view.Fields) == len(stored.Fields)
	for _, want := range view.Fields {
		have, ok := stored.Field(want.Name)
		if !ok {
			return nil, fmt.Errorf("%s has no field %q; it has %s", stored.Name, want.Name, fieldNames(stored))
		}
		if have.Kind != want.Kind || have.Count != want.Count || have.AssetKind != want.AssetKind {
			return nil, fmt.Errorf("field %q of %s is %s, not %s", have.Name, stored.Name, have.TypeName(), want.TypeName())
		}
		l.identical = l.identical && have.Offset == want.Offset
		l.addRun(run{want.Offset, have.Offset, want.Size()})
	}
	return l, nil
}

func (l *Link) addRun(r run) {
	if n := len(l.runs); n > 0 {
		if last := &l.runs[n-1]; last.view+last.size == r.view && last.stored+last.size == r.stored {
			last.size += r.size
			return
		}
	}
	l.runs = append(l.runs, r)
}

func fieldNames(s *Schema) string {
	if len(s.Fields) == 0 {
		return "none"
	}
	names := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		names[i] = f.Name
	}
	return strings.Join(names, ", ")
}

// Identical reports whether both layouts are the same, so that rows copy straight.
func (l *Link) Identical() bool { return l.identical }

// Read fills view from the same number of stored rows.
func (l *Link) Read(view, stored []byte) {
	if l.identical {
		copy(view, stored)
		return
	}
	for _, r := range l.runs {
		copyStrided(view, stored, r.view, r.stored, l.View.Size, l.Stored.Size, r.size)
	}
}

// Write lays view over the same number of stored rows. Fields that the view
// lacks keep their values.
func (l *Link) Write(stored, view []byte) {
	if l.identical {
		copy(stored, view)
		return
	}
	for _, r := range l.runs {
		copyStrided(stored, view, r.stored, r.view, l.Stored.Size, l.View.Size, r.size)
	}
}

func copyStrided(dst, src []byte, to, from, dstStride, srcStride, size int) {
	for ; from < len(src); to, from = to+dstStride, from+srcStride {
		copy(dst[to:to+size], src[from:from+size])
	}
}
