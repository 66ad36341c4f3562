// Command unrenamed makes a value for its next version, renamed, to find.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type Shine struct{ Power float32 }

var lamp = mod.NewBundle(Shine{Power: 7.5})

func init() {
	mod.Component[Shine]("Shine")
	mod.Task("light", func(t *mod.Tick) { mod.Spawn(t, lamp) }, mod.Startup())
}

func main() {}
