package tags_test

import (
	"fmt"
	"log"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

func Example() {
	registry := tags.NewRegistry()
	catalog, problems := tags.NewCatalog(tags.Definitions{
		Assets: map[tags.Kind]map[string]tags.Tags{tags.KindRole: {
			"Ghoul": {"Family": {"Undead"}},
			"Wolf":  {"Family": {"Beast"}},
		}},
		Sets: map[string]tags.SetDefinition{"Prey": {IncludeRoles: []string{"*"}, ExcludeTags: []string{"Undead"}}},
	}, registry)
	if catalog == nil {
		log.Fatal(problems)
	}

	roles, undead := catalog.Index(tags.KindRole), registry.Get("Family=Undead")
	for _, role := range roles.With(undead) {
		fmt.Println(roles.ID(role))
	}
	fmt.Println(catalog.Group(schema.AssetOf("Prey")).Contains(tags.Member{Role: schema.AssetOf("Wolf")}))
	// Output:
	// Ghoul
	// true
}
