package wire_test

import (
	"fmt"
	"log"

	"github.com/modhost/modhost/netsync/wire"
)

// A payload is written by the bit, framed, and read back.
func Example() {
	var w wire.Writer
	w.Flag(true)
	w.Number(300)
	w.Signed(-2)
	frame := wire.AppendFrame(nil, wire.IDEntityUpdates, w.Bytes(), wire.Raw)

	id, payload, err := wire.ReadFrame(frame)
	if err != nil {
		log.Fatal(err)
	}
	r := wire.NewReader(payload)
	fmt.Println(id, r.Flag(), r.Number(), r.Signed(), r.End())
	// Output: EntityUpdates true 300 -2 <nil>
}
