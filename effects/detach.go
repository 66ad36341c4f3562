package effects

import "github.com/modhost/modhost/schema"

// DetachRecord returns a record from [Engine.AppendRecord] as it can be restored in
// another world: it names no caster or killer but the entity itself.
func DetachRecord(record []byte) ([]byte, error) {
	var r Record
	d := newDecoder(record)
	if err := d.only(&r); err != nil {
		return nil, err
	}
	forget := func(who *schema.Entity) {
		if *who != r.Entity {
			*who = schema.Nobody
		}
	}
	forget(&r.Death.Killer)
	for i := range r.Effects {
		forget(&r.Effects[i].Caster)
	}
	var w encoder
	w.header(uint64(d.tickRate), d.initial)
	w.entity(&r)
	return w, nil
}
