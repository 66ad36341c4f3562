package ecs

import "github.com/modhost/modhost/schema"

// Datum is a value in an image. Schema is nil for a Go type that holds pointers, and Row is empty unless values are saved.
type Datum struct {
	Name   string
	Schema *schema.Schema
	Row    []byte
}

// ImageEntity is an entity in an image. Spawner is the owner whose system made it, or "" for the host.
type ImageEntity struct {
	Entity     Entity
	Spawner    string
	Components []Datum
}

// ImageEvent is a delayed event in an image.
type ImageEvent struct {
	Datum
	Due    uint64
	To     Entity
	Sender string
}

// ImageType is a type in an image, with how many values of it there are, packed ones too.
type ImageType struct {
	Name, Owner string
	Role        Role
	Schema      *schema.Schema
	Count       int
}

// Types lists the types, the dormant ones too.
func (im *Image) Types() []ImageType {
	types := make([]ImageType, len(im.index.Types))
	for i, t := range im.index.Types {
		types[i] = ImageType{Name: t.Name, Owner: im.index.Owners[t.Owner].Name, Role: t.Role, Schema: t.Schema, Count: min(len(t.Value), 1)}
	}
	for _, t := range im.index.Tables {
		for _, number := range t.Types {
			types[number].Count += t.Rows
		}
	}
	for _, t := range im.timers {
		types[t.Type].Count++
	}
	for _, l := range im.index.Layouts {
		if l.Type >= 0 {
			types[l.Type].Count += l.Values
		}
	}
	return types
}

// Len returns the number of entities.
func (im *Image) Len() (entities int) {
	for _, t := range im.index.Tables {
		entities += t.Rows
	}
	return entities
}

// Disabled lists the owners that were switched off.
func (im *Image) Disabled() (names []string) {
	for _, o := range im.index.Owners {
		if o.Disabled {
			names = append(names, o.Name)
		}
	}
	return names
}

// Entities yields each entity, in the order of their indexes. Its components last until the next.
func (im *Image) Entities(yield func(ImageEntity) bool) {
	im.pack()
	tables := [][]imageColumn{nowhere: nil}
	for _, columns := range im.eachTable {
		tables = append(tables, columns)
	}
	var components []Datum
	for i, s := range im.slots {
		components = components[:0]
		for _, c := range tables[s.table()] {
			t := &im.index.Types[c.typ]
			size, _ := t.sizes()
			components = append(components, Datum{t.Name, t.Schema, c.values[int(s.row)*size:][:size]})
		}
		if s.table() != nowhere && !yield(ImageEntity{Entity(s.generation)<<32 | Entity(i), im.index.Owners[s.owner()].Name, components}) {
			return
		}
	}
}

// Resources yields those that are not at their defaults.
func (im *Image) Resources(yield func(Datum) bool) {
	for _, t := range im.index.Types {
		if t.Value != nil && !yield(Datum{t.Name, t.Schema, t.Value}) {
			return
		}
	}
}

// Delayed yields the waiting events in the order in which they will be handled.
func (im *Image) Delayed(yield func(ImageEvent) bool) {
	for timer, value := range im.eachTimer {
		t := &im.index.Types[timer.Type]
		if !yield(ImageEvent{Datum{t.Name, t.Schema, value}, dueTick(timer.Due, im.index.Tick), timer.To, im.index.Owners[timer.Sender].Name}) {
			return
		}
	}
}

// imageColumn is one type's part of one table. Either slice is empty if the image does not hold it.
type imageColumn struct {
	typ             int
	values, history []byte
}

// eachTable yields the tables in order, with their columns.
func (im *Image) eachTable(yield func(*imageTable, []imageColumn) bool) {
	rest := im.columns
	for i := range im.index.Tables {
		t := &im.index.Tables[i]
		columns := make([]imageColumn, len(t.Types))
		for j, number := range t.Types {
			value, history := im.index.Types[number].sizes()
			values, end := t.Rows*value, t.Rows*(value+history)
			columns[j], rest = imageColumn{number, rest[:values], rest[values:end]}, rest[end:]
		}
		if !yield(t, columns) {
			return
		}
	}
}

// eachTimer yields the delayed events in order, with their values.
func (im *Image) eachTimer(yield func(imageTimer, []byte) bool) {
	rest := im.values
	for _, t := range im.timers {
		size := im.index.Types[t.Type].Schema.Size
		if !yield(t, rest[:size]) {
			return
		}
		rest = rest[size:]
	}
}

// eachValue shows visit all the rows that the image holds.
func (im *Image) eachValue(visit func(s *schema.Schema, rows []byte)) {
	for _, t := range im.index.Types {
		if t.Value != nil {
			visit(t.Schema, t.Value)
		}
	}
	for _, columns := range im.eachTable {
		for _, c := range columns {
			t := &im.index.Types[c.typ]
			size, stride := t.sizes()
			if size > 0 {
				visit(t.Schema, c.values)
			}
			for at := 0; at < len(c.history); at += stride {
				visit(t.Schema, c.history[at+stampSize:][:size])
			}
		}
	}
	for t, value := range im.eachTimer {
		visit(im.index.Types[t.Type].Schema, value)
	}
}
