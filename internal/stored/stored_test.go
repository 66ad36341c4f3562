package stored_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/stored"
	"github.com/modhost/modhost/schema"
)

func TestOnlySmallValuesMayCompressAsWellAsTheyLike(t *testing.T) {
	strict, lax := stored.NewCodec(1<<20, 8<<20), stored.NewCodec(8<<20, 8<<20)
	for _, size := range []int{0, 100, 1 << 20, 1<<20 + 1, 8 << 20} {
		zeros := make([]byte, size)
		if got, err := strict.Decompress(strict.Compress(nil, zeros)); err != nil || !bytes.Equal(got, zeros) {
			t.Errorf("%d bytes came back as %d, %v", size, len(got), err)
		}
		if _, err := strict.Decompress(lax.Compress(nil, zeros)); (err != nil) != (size > 1<<20) {
			t.Errorf("%d bytes with no padding gave %v", size, err)
		}
	}
}

func TestJSONIsRefusedOnlyIfItWouldSwell(t *testing.T) {
	type document struct {
		Numbers []int
		ByName  map[string]*schema.Schema
		*schema.Shape
	}
	field, _ := json.Marshal(schema.Field{})
	list := func(element string) string { return "[" + strings.Repeat(element+",", 50_000) + element + "]" }
	for text, refused := range map[string]bool{
		`{"Numbers": ` + list("0") + `, "Unknown": ` + list("{}") + `}`: false,
		`{"Fixed": {"Fields": ` + list(string(field)) + `}}`:            false,
		`{"Fixed": {"Fields": ` + list("{}") + `}}`:                     true,
		`{"byname": {"a": {"\u0046IELDS": ` + list("0") + `}}}`:         true,
		`{"Numbers": ` + list("0"):                                      true,
	} {
		if err := stored.Unmarshal([]byte(text), new(document)); (err != nil) != refused {
			t.Errorf("%.60s gave %v", text, err)
		}
	}
}
