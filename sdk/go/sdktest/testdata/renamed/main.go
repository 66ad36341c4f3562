// Command renamed is the next version of unrenamed, with new names for its type and its field.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type Glow struct {
	Hue   uint8
	Level float32
}

func init() {
	mod.Component[Glow]("Glow", mod.Default(Glow{Hue: 3}), mod.Formerly("Shine"), mod.Renamed("Power", "Level"))
	mod.System("tell", func(_ *mod.Tick, q mod.Query1[mod.Read[Glow]]) { mod.Logf("glow: %v", q.Columns()) })
}

func main() {}
