package rights_test

import (
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/rights"
)

func Example() {
	policy := rights.Policy{Roles: map[string]rights.Patterns{"builder": {"claims.*"}}}
	var ledger rights.Ledger
	const ada abi.PlayerID = 1
	ledger.Set(ada, ledger.Of(ada).WithRole("builder", true))

	roles := ledger.Of(ada).Roles
	fmt.Println(policy.Gives(roles, "claims.make"), policy.Gives(roles, "host.ban"))
	// Output: true false
}
