package mod

import (
	"reflect"
	"testing"
)

// The function typed writes all four as a Send.
func TestTypedCommandsShareALayout(t *testing.T) {
	send := reflect.TypeFor[abiSend]()
	for _, body := range []reflect.Type{reflect.TypeFor[abiAdd](), reflect.TypeFor[abiPut](), reflect.TypeFor[abiRemove]()} {
		if body.Size() != send.Size() {
			t.Errorf("%s has %d bytes, and Send has %d", body, body.Size(), send.Size())
		}
		for f := range body.Fields() {
			if same, ok := send.FieldByName(f.Name); !ok || same.Offset != f.Offset {
				t.Errorf("Send has no %s at offset %d, as %s has", f.Name, f.Offset, body)
			}
		}
	}
}
