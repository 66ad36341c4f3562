package diagnose_test

import (
	"fmt"
	"slices"

	"github.com/modhost/modhost/tags/diagnose"
)

func Example() {
	var report diagnose.Report
	at := report.In("loot table", "Chest").At("Drops").Item(2)
	at.Errorf("%s", at.Unknown("item", "Swrod", slices.Values([]string{"Sword", "Shield"})))
	fmt.Println(report.Failed, report.Problems[0])
	// Output: true loot table "Chest", Drops.2: unknown item "Swrod"; did you mean "Sword"?
}
