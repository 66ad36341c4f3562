package integration_test

import (
	"bytes"
	"encoding/binary"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/replay"
	"github.com/modhost/modhost/internal/testkit"
)

// lastPiece returns what comes before a file's last piece, and what that holds, so that changes to it get past its checksum.
func lastPiece(t testing.TB, file string) (before, content []byte) {
	data, err := os.ReadFile(file)
	testkit.Must(t, err)
	at := bytes.IndexByte(data, '\n') + 1
	for next := at; next < len(data); next += 4 + int(binary.LittleEndian.Uint32(data[next:])) {
		at = next
	}
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	content, err = decoder.DecodeAll(data[at+4:], nil)
	testkit.Must(t, err)
	return data[:at], content
}

func FuzzReplay(f *testing.F) {
	dir, faults, cache := writeMods(f, `{"SpawnRadius": 0}`, peeker(1<<16, false, `(unreachable)`)), f.TempDir(), f.TempDir()
	s := open(f, dir, host.Options{FaultDir: faults})
	s.spawnWith("test:arena/Score", []byte{0, 0, 0, 0x45}) // 2048
	file := filepath.Join(faults, "run.replay")
	testkit.Must(f, s.Record(file))
	s.step(1)
	s.Settle()
	_, err := s.Command("help")
	testkit.Must(f, err)
	s.step(1)
	s.Close()
	recordingStart, ticks := lastPiece(f, file)
	faultStart, capture := lastPiece(f, s.Faults()[0].File)
	f.Add(true, true, capture)
	f.Add(false, true, ticks)
	f.Add(false, false, recordingStart)
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	f.Fuzz(func(t *testing.T, isFault, asPiece bool, data []byte) {
		if frame := encoder.EncodeAll(data, nil); asPiece {
			start := map[bool][]byte{true: faultStart, false: recordingStart}[isFault]
			data = append(binary.LittleEndian.AppendUint32(bytes.Clone(start), uint32(len(frame))), frame...)
		}
		file := filepath.Join(t.TempDir(), "file")
		testkit.Write(t, file, string(data))
		var answered bool
		var err error
		if isFault {
			var result *replay.FaultResult
			result, err = replay.RunFault(file, dir, host.Wazero(), cache, func(string) {})
			answered = result != nil
		} else {
			var result *host.Replayed
			result, err = host.Replay(t.Context(), file, dir, host.ReplayOptions{Options: host.Options{Logger: slog.New(slog.DiscardHandler), CacheDir: cache}})
			answered = result != nil && result.Hash != ""
		}
		if answered == (err != nil) {
			t.Errorf("want a result or an error: %v", err)
		}
	})
}
