package wire

import (
	"reflect"
	"slices"

	"github.com/modhost/modhost/schema"
)

// Link joins a Go struct to the type's rows, by the names of the fields that both have.
func (t *Type) Link(goType reflect.Type) (*schema.Link, error) {
	if link, known := t.links.Load(goType); known {
		return link.(*schema.Link), nil
	}
	view, err := schema.OfType(t.Schema.Name, goType)
	if err != nil {
		return nil, err
	}
	view.Fields = slices.DeleteFunc(view.Fields, func(f schema.Field) bool {
		_, sent := t.Schema.Field(f.Name)
		return !sent
	})
	for i, f := range view.Fields {
		// A client has no names for mods' kinds of asset.
		if sent, _ := t.Schema.Field(f.Name); f.Kind == schema.KindAsset && f.AssetKind == "" {
			view.Fields[i].AssetKind = sent.AssetKind
		}
	}
	link, err := schema.NewLink(view, t.Schema)
	if err == nil {
		t.links.Store(goType, link)
	}
	return link, err
}
