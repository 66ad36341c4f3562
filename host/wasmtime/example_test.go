package wasmtime_test

import (
	"fmt"

	"github.com/modhost/modhost/host/wasmtime"
)

func ExampleNew() {
	engine, err := wasmtime.New()
	if err != nil {
		fmt.Println(err) // stay with wazero, which needs no cgo
		return
	}
	fmt.Println("mods run on", engine.Name())
}
