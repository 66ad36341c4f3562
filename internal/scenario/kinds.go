package scenario

import (
	"encoding/json"
	"maps"

	"github.com/modhost/modhost/internal/jsonc"
)

// doer is the content of a step. It records its failures on the stage.
type doer interface{ do(*stage) }

// expectation is a step that only looks at the world.
type expectation interface {
	doer
	expectsSomething() bool
}

// always marks an expectation that can fail however it is written.
type always struct{}

func (always) expectsSomething() bool { return true }

// kind is a kind of step.
type kind struct {
	// required lists the keys that it must have. The first is its verb.
	required []string
	create   func() doer
	schema   func(title string, unknown jsonc.UnknownKeys) json.RawMessage
}

func (k kind) verb() string { return k.required[0] }

func kindOf[T any, Pointer interface {
	*T
	doer
}](required ...string) kind {
	return kind{required, func() doer { return Pointer(new(T)) }, jsonc.Schema[T]}
}

var kinds = []kind{
	kindOf[spawn]("Spawn"),
	kindOf[tick]("Tick"),
	kindOf[apply]("Apply", "To"),
	kindOf[remove]("Remove", "From"),
	kindOf[clearEffects]("Clear"),
	kindOf[despawn]("Despawn"),
	kindOf[damage]("Damage", "Cause", "To"),
	kindOf[revive]("Revive"),
	kindOf[restart]("Restart"),
	kindOf[reload]("Reload"),
	kindOf[set]("Set"),
	kindOf[setResource]("SetResource", "Fields"),
	kindOf[putRow]("PutRow", "Key"),
	kindOf[deleteRow]("DeleteRow", "Key"),
	kindOf[send]("Send"),
	kindOf[setBlock]("SetBlock", "At"),
	kindOf[setFluid]("SetFluid", "At"),
	kindOf[join]("Join"),
	kindOf[leave]("Leave"),
	kindOf[message]("Message", "From"),
	kindOf[chatLine]("Chat"),
	kindOf[setClock]("Clock"),
	kindOf[find]("Find"),
	kindOf[expect]("Expect"),
	kindOf[expectResource]("ExpectResource", "Fields"),
	kindOf[expectRow]("ExpectRow", "Key"),
	kindOf[expectRows]("ExpectRows", "Count"),
	kindOf[expectBlock]("ExpectBlock", "At"),
	kindOf[expectCount]("ExpectCount"),
	kindOf[expectEvent]("ExpectEvent"),
	kindOf[expectSeen]("ExpectSeen", "By"),
	kindOf[expectUnseen]("ExpectUnseen", "By"),
	kindOf[expectSeenBlock]("ExpectSeenBlock", "At", "By"),
	kindOf[expectTold]("ExpectTold", "To"),
	kindOf[expectChat]("ExpectChat"),
	kindOf[expectLog]("ExpectLog"),
	kindOf[expectFault]("ExpectFault"),
}

// Schema returns the JSON Schema of a scenario file.
func Schema() json.RawMessage {
	type object = map[string]any
	parse := func(text json.RawMessage) (o object) {
		_ = json.Unmarshal(text, &o) // jsonc wrote it
		return o
	}
	var steps []object
	definitions := object{}
	for _, k := range kinds {
		step := parse(k.schema(k.verb(), jsonc.RejectUnknown))
		nested, _ := step["definitions"].(object)
		maps.Copy(definitions, nested)
		delete(step, "definitions")
		delete(step, "$schema")
		step["required"] = k.required
		steps = append(steps, step)
	}
	root := parse(jsonc.Schema[file]("modhost scenario", jsonc.RejectUnknown))
	root["definitions"], root["required"] = definitions, []string{"Steps"}
	root["properties"].(object)["Steps"].(object)["items"] = object{"oneOf": steps}
	text, _ := json.MarshalIndent(root, "", "  ") // it holds only what was parsed
	return append(text, '\n')
}
