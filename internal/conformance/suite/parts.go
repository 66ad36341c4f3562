package suite

import (
	"errors"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

// part is a section of docs/sdk-conformance.md, and what the suite supplies for it.
type part struct {
	name string
	// names are those of its types and systems.
	names []string
	// entities are its own, each as the components of a scenario. An entity field holds an index into them.
	entities []string
	// script acts on its entities before each tick.
	script func(w *world, tick int, own []ecs.Entity) error
}

// spawningPart owns the entities that the mod makes. No other part spawns or despawns, so their handles never depend on it.
const spawningPart = "entities"

// clientsPart's first entity stands for a player's.
const clientsPart = "clients"

var parts = []part{
	{name: "fields", names: []string{"Sample", "fields"}, entities: []string{`"Sample": {}`, `"Sample": {"Flag": false, "Octet": 9}`}},
	{name: "views", names: []string{"Gauge", "views"}, entities: []string{
		`"Gauge": {"Secret": 1, "Level": 0.5, "Label": "one", "Step": 2}`, `"Gauge": {"Secret": 2, "Level": 7, "Label": "two", "Step": -3}`,
	}},
	{name: "queries", names: []string{"Counter", "Bonus", "Red", "Blue", "Queried", "optional", "filtered", "changed", "sleeping"}, entities: []string{
		`"Counter": {"Value": 1}`, `"Counter": {"Value": 2}, "Red": {}`, `"Counter": {"Value": 3}, "Red": {}, "Bonus": {"Value": 10}`,
		`"Counter": {"Value": 4}, "Blue": {}`, `"Counter": {"Value": 5}, "Red": {}, "Blue": {}`, `"Counter": {"Value": 6}, "Blue": {}, "Bonus": {"Value": 20}`,
		`"Counter": {"Value": 7}, "Red": {}, "NonTicking": {}`, `"Counter": {"Value": 8}, "Red": {}, "Bonus": {"Value": 30}`, `"Counter": {"Value": 9}, "Red": {}`,
	}},
	{name: "schedule", names: []string{"Steps", "Tuning", "late", "usual", "second", "first", "seldom", "begin", logType}},
	{name: "random", names: []string{"Dice", "Roll", "Luck", "dice", "luck", "rolled"}, entities: []string{`"Dice": {}`, `"Dice": {}`}},
	{name: spawningPart, names: []string{"Link", "Fresh", "Lives", "spawner", "watch"}},
	{name: "events", names: []string{"Tax", "Offer", "Offers", "offer", "tax", "outcomes", "own"}, script: sendOffers, entities: []string{
		`"Tax": {"Amount": 1}`, `"Tax": {"Amount": 2}`, `"Tax": {"Amount": 3}`, `"Tax": {"Amount": 4}`, `"Tax": {"Amount": 5}`, ``,
	}},
	{name: "flood", names: []string{"Drop", "Flood", "pour", "drain"}},
	{name: "serial", names: []string{"Claim", "Token", "claim"}, entities: []string{
		`"Token": {}`, `"Token": {}`, `"Claim": {"Prize": "0"}`, `"Claim": {"Prize": "0"}`, `"Claim": {"Prize": "1"}`, `"Claim": {}`,
	}},
	{name: "lookups", names: []string{"Peer", "Listed", "Peers", "survey"}, entities: []string{
		`"Listed": {}, "Peer": {"Number": 11, "Next": "2"}`, `"Listed": {}`, `"Listed": {}, "Peer": {"Number": 22}`, `"Peer": {"Number": 33}`, `"Peer": {}`,
	}},
	{name: "spatial", names: []string{"Beacon", "Nearby", "drift", "search", "sweep"}, entities: []string{
		`"Beacon": {}, "Position": [0, 0, 0]`, `"Beacon": {}, "Position": [1, 1, 0.5]`, `"Beacon": {}, "Position": [2, 0, 1]`,
		`"Beacon": {}, "Position": [3, 2, 3]`, `"Beacon": {}, "Position": [9, 0, 0], "Velocity": [-20, 1, 2]`,
		`"Beacon": {}, "Position": [4, -1, 0], "Velocity": [0.7, 3, -7]`, `"Position": [2, 1, 1]`, `"Position": [50, 0, 0]`,
	}},
	{name: "assets", names: []string{"Loot", "Shelf", "browse"}},
	{name: "effects", names: []string{"Patient", "treat"}, entities: []string{`"Living": {}, "Patient": {"Other": "1"}`, ``}},
	{name: "stats", names: []string{"Examined", "Chart", "examine"}, script: afflict, entities: []string{
		`"Examined": {}, "Living": {}`, `"Examined": {}, "Living": {}`, `"Examined": {}`, `"Examined": {}, "Living": {}`, `"Examined": {}, "Living": {}`,
	}},
	{name: "conditions", names: []string{"Charge", "Charged", "OddTick"}, script: applyConditional, entities: []string{
		`"Living": {}, "Charge": {"Level": 2}`, `"Living": {}, "Charge": {"Level": 5}`, `"Living": {}, "Charge": {"Level": 6}`,
		`"Living": {}, "Charge": {"Level": 100}`, `"Living": {}`,
	}},
	{
		name: "builtins", script: assault,
		names: []string{"Victim", "Heard", "players", "hit", "damaged", "died", "revived", "applied", "refused", "cycled", "removed"},
		entities: []string{
			`"Victim": {}, "Living": {}, "Player": {"GameMode": "Adventure"}, "Activity": {"Sprinting": true, "Charging": true, "Suffocating": true}`,
			`"Living": {}, "Player": {}, "Activity": {"Gliding": true, "Charging": true, "RegenHealth": true}`,
			`"Player": {}, "Activity": {}`,
		},
	},
	{name: "faults", names: []string{"Risk", "Risks", "guard", "risks"}, script: sendRisks},
	{name: "handling", names: []string{"Banner", "Transform", "Wave", "Weather"}},
	{name: clientsPart, names: []string{"Item", "Whisper", "Guests", "greet", "seek", sentType}, entities: []string{
		``, `"Nameplate": {"Text": "A sign"}, "OwnedBy": {"Player": "ann"}`, `"Nameplate": {"Text": "A post"}, "OwnedBy": {"Player": "zed"}`,
	}},
	{name: "tables", names: []string{"Chests", "Scores", "Members", "Ledger", "stock", "audit"}},
	{name: "terrain", names: []string{"Ground", "sound"}},
}

// gauge is the dependency's component of which the mod has a view.
type gauge struct {
	Secret uint8
	Level  float64
	Label  schema.Text[[8]byte]
	Step   int16
}

func sendOffers(w *world, tick int, own []ecs.Entity) error {
	if tick == 3 {
		w.send("Offer", own[0], `{"Price": 50}`)
		w.send("Offer", own[len(own)-1], `{"Price": 51}`)
		w.send("Offer", ecs.Nobody, `{"Price": 52}`)
	}
	return nil
}

func sendRisks(w *world, tick int, _ []ecs.Entity) error {
	if tick == 4 {
		for _, value := range []string{"1", "2", "3"} {
			w.send("Risk", ecs.Nobody, `{"Value": `+value+`}`)
		}
	}
	return nil
}

func afflict(w *world, tick int, own []ecs.Entity) error {
	if tick != 2 {
		return nil
	}
	_, err := w.Living.Engine.Apply(effects.Application{Target: own[0], Effect: schema.AssetOf("Venom"), Caster: own[1], Stacks: 2, Magnitude: effects.Some(0.5)})
	return errors.Join(err, w.apply(own[0], own[3], "Ward", "Dormant"), w.apply(own[1], ecs.Nobody, "Snare"), w.apply(own[4], ecs.Nobody, "Stone"),
		w.Living.Engine.AddTag(own[3], w.Catalogs.Registry.Get("Marked")))
}

func applyConditional(w *world, tick int, own []ecs.Entity) (err error) {
	if tick == 1 {
		for _, e := range own {
			err = errors.Join(err, w.apply(e, ecs.Nobody, "IfCharged", "IfLow", "IfOdd"))
		}
	}
	return err
}

// assault makes the host send each built-in event, with every field in use.
func assault(w *world, tick int, own []ecs.Entity) error {
	victim, attacker, engine := own[0], own[1], w.Living.Engine
	hit := func(amount float64) error {
		hits := []effects.Hit{{Target: victim, Attacker: attacker, Cause: schema.AssetOf("Fire"), Amount: amount}}
		if err := engine.Review(hits); err != nil {
			return err
		}
		_, err := engine.Land(hits[0])
		return err
	}
	switch tick {
	case 1:
		return w.apply(victim, attacker, "Ward", "Venom", "Venom")
	case 2:
		return errors.Join(hit(13), hit(11.5))
	case 3:
		return errors.Join(w.apply(victim, attacker, "Parry", "Venom"), hit(1))
	case 5:
		return engine.SetStat(victim, effects.Health, 1)
	case 10:
		return engine.Revive(victim)
	}
	return nil
}
