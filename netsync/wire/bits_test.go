package wire_test

import (
	"bytes"
	"math"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/netsync/wire"
)

func TestNumbersAreWrittenAsDocumented(t *testing.T) {
	var w wire.Writer
	w.Number(0)  // 1
	w.Number(1)  // 0 1 0
	w.Signed(1)  // 0 1 1
	w.Signed(-2) // 0 0 1 0 0
	if got, want := w.Bytes(), []byte{0b0110_0101, 0b0000_0010}; !bytes.Equal(got, want) {
		t.Errorf("the bytes are %08b, want %08b", got, want)
	}
}

func TestWhatIsWrittenAndCopiedIsRead(t *testing.T) {
	number := rapid.OneOf(rapid.Uint64(), rapid.Uint64Range(56, 63), rapid.SampledFrom([]uint64{math.MaxUint64, math.MaxUint64 - 1, 1<<31 - 1, 1 << 31, 1<<28 - 2, 1<<28 - 1}))
	rapid.Check(t, func(t *rapid.T) {
		groups := rapid.SliceOf(rapid.SliceOfN(number, 0, 3)).Draw(t, "groups")
		var records, packet wire.Writer
		var spans []wire.Span
		for _, group := range groups {
			start := records.Len()
			for _, n := range group {
				records.Number(n)
				records.Signed(int64(n))
				records.Bits(n>>(n%64), uint(64-n%64))
			}
			spans = append(spans, records.Since(start))
		}
		for _, span := range spans {
			packet.Number(0)
			packet.Copy(&records, span)
		}
		r := wire.NewReader(packet.Bytes())
		for _, group := range groups {
			if r.Number() != 0 {
				t.Fatal("a zero is missing")
			}
			for _, n := range group {
				if a, b, c := r.Number(), r.Signed(), r.Bits(uint(64-n%64)); a != n || b != int64(n) || c != n>>(n%64) {
					t.Fatalf("%d was read as %d, %d and %d", n, a, b, c)
				}
			}
		}
		if err := r.End(); err != nil {
			t.Fatal(err)
		}
		if r.Number(); r.Err() == nil {
			t.Fatal("it read past the end")
		}
	})
}

func TestBriefsAreCopiedAsTheirSpansWouldBe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var records, got, want wire.Writer
		var briefs []wire.Brief
		var lengthy []wire.Span
		for _, length := range rapid.SliceOfN(rapid.UintRange(1, 32), 0, 200).Draw(t, "lengths") {
			start, gap := records.Len(), rapid.SampledFrom([]int{0, 0, 0, 1, 127, 128}).Draw(t, "gap")
			records.Bits(rapid.Uint64().Draw(t, "bits")*0x9e3779b97f4a7c15>>(64-length), length)
			span := records.Since(start)
			if briefs = append(append(briefs, make([]wire.Brief, gap)...), records.Brief(span)); records.Brief(span) == wire.Lengthy {
				lengthy = append(lengthy, span)
			}
			want.Number(uint64(gap))
			want.Copy(&records, span)
		}
		for _, span := range lengthy {
			passed, skipped := got.CopyBriefs(briefs, 0)
			got.Number(skipped)
			got.Copy(&records, span)
			briefs = briefs[passed+1:]
		}
		if got.CopyBriefs(briefs, 0); !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Fatalf("the bytes are %x, want %x", got.Bytes(), want.Bytes())
		}
	})
}

func TestAFrameThatExpandsTooFarIsRefused(t *testing.T) {
	for _, codec := range []wire.Codec{wire.Zstd, wire.Deflate} {
		for size, fits := range map[int]bool{wire.MaxServerPayload: true, wire.MaxServerPayload + 1: false} {
			frame := wire.AppendFrame(nil, wire.IDSetChunk, make([]byte, size), codec)
			if _, payload, err := wire.ReadFrame(frame); len(frame) > size/100 || (err == nil) != fits || fits && len(payload) != size {
				t.Errorf("%v made %d bytes into %d, and read %d: %v", codec, size, len(frame), len(payload), err)
			}
		}
	}
}
