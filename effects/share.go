package effects

import (
	"encoding/json"
	"fmt"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

// sharedDefinitions is [Definitions] as clients get them: of a custom condition, only its id.
type sharedDefinitions struct {
	Effects    map[string]Definition      `json:",omitempty"`
	Stats      map[string]StatDefinition  `json:",omitempty"`
	Causes     map[string]CauseDefinition `json:",omitempty"`
	Models     map[string]ModelDefinition `json:",omitempty"`
	Conditions []string                   `json:",omitempty"`
}

// ClientJSON returns the definitions for clients, presentation included. [ClientCatalog] reads them back.
func (c *Catalog) ClientJSON() ([]byte, error) {
	d := c.defs
	return json.Marshal(sharedDefinitions{d.Effects, d.Stats, d.Causes, d.Models, sortedKeys(d.Conditions)})
}

// ClientCatalog compiles what [Catalog.ClientJSON] wrote, for a [Predictor].
func ClientCatalog(text []byte) (*Catalog, error) {
	var d sharedDefinitions
	if err := json.Unmarshal(text, &d); err != nil {
		return nil, fmt.Errorf("the server's definitions of effects cannot be read: %w", err)
	}
	defs := Definitions{d.Effects, d.Stats, d.Causes, d.Models, map[string]CustomCondition{}}
	for _, id := range d.Conditions {
		defs.Conditions[id] = unanswerable
	}
	catalog, problems := NewCatalog(defs, tags.NewRegistry())
	for _, p := range problems {
		if !p.Warning {
			return nil, fmt.Errorf("the server's definitions of effects are not valid here, so its release may be newer: %v", p)
		}
	}
	return catalog, nil
}

// unanswerable stands in for a condition that only the server can judge. With no answer, instances stay as they are.
var unanswerable = CustomCondition{
	Compile: func(map[string]json.RawMessage) ([]byte, error) { return nil, nil },
	Judge:   func([]schema.Entity, [][]byte, []bool) Judgement { return Faulted },
}
