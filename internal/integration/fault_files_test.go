package integration_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/replay"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
)

// peeker looks up its batch's entities and then their scores, and runs body if the first of those is 2048, as it is in its second batch.
// Its buffers are at an address, so that another build can have them elsewhere.
func peeker(address int, serial bool, body string) watMod {
	return watMod{
		name: "arena", reserve: fmt.Sprintf("(i32.const %d)", address+1<<17),
		declarations: [][]byte{component[amount]("Score"), named(abi.DeclareSystem{Serial: serial}, "peek"), column(1, true), record(abi.DeclareAccess{Type: 1, Use: abi.UseLookup})},
		data:         slices.Concat(record(abi.BatchEntities{}), make([]byte, 64-len(record(abi.BatchEntities{}))), record(abi.Get{Type: 1})),
		fields:       `(global $calls (mut i32) (i32.const 0))`,
		run: fmt.Sprintf(`(global.set $calls (i32.add (global.get $calls) (i32.const 1)))
			(drop (call $lookup (i32.const %d) (i32.const 0) (i32.const 1) (i32.const %[3]d) (i32.const %[4]d) (i32.const 2048)))
			(drop (call $lookup (i32.const %[2]d) (i32.const %[4]d) (local.get $rows) (i32.const %[3]d) (i32.const %[5]d) (i32.const 2048)))
			(if (i32.and (f32.eq (f32.load (i32.const %[5]d)) (f32.const 2048)) (f32.eq (f32.load (local.get $slot0)) (f32.const 2048))) (then %s))`,
			dataAddress, dataAddress+64, address, address+1<<15, address+1<<16, body),
	}
}

func faultOf(t *testing.T, mod watMod, options host.Options) (s *server, dir string, fault host.Fault) {
	t.Helper()
	dir, options.FaultDir = writeMods(t, `{"Limits": {"Fuel": 5000000}}`, mod), t.TempDir()
	s = open(t, dir, options)
	s.spawnScores(3000)
	s.step(4)
	s.Close()
	if len(s.Faults()) == 0 {
		t.Fatal("no fault")
	}
	return s, dir, s.Faults()[0]
}

func TestAFaultFileRepeatsItsFaultUntilTheModIsFixed(t *testing.T) {
	all := engines.All()
	for name, body := range map[string]string{
		"trap":            `(unreachable)`,
		"endless loop":    `(loop $spin (br $spin))`,
		"earlier batch":   `(if (i32.ge_u (global.get $calls) (i32.const 2)) (then (unreachable)))`,
		"invalid command": `(call $submit_data)`,
		"bad look-up":     fmt.Sprintf(`(i32.store (i32.const %d) (i32.const 9)) (drop (call $lookup (i32.const %d) (i32.const 0) (i32.const 1) (i32.const 8) (i32.const 16) (i32.const 1)))`, dataAddress+72, dataAddress+64),
	} {
		for i, engine := range all {
			t.Run(name+" on "+engine.Name(), func(t *testing.T) {
				serial := i == 0
				s, dir, fault := faultOf(t, peeker(1<<16, serial, body), host.Options{Engine: engine})
				files, _ := filepath.Glob(filepath.Join(filepath.Dir(fault.File), "*"))
				if log := s.log.String(); len(files) != 1 || files[0] != fault.File || !strings.Contains(log, "modhost replay "+fault.File) || strings.Contains(log, "did not recur") {
					t.Fatalf("files %v, and the log:\n%s", files, log)
				}
				run := func(dir string) *replay.FaultResult {
					got, err := replay.RunFault(fault.File, dir, all[len(all)-1-i], "", func(string) {})
					testkit.Must(t, err)
					return got
				}
				if got := run(dir); got.Fault == nil || got.Fault.Error != fault.Error || !slices.Equal(got.Fault.Stack, fault.Stack) || !got.SameCode || got.Cut {
					t.Errorf("got %+v, want %v", got, fault)
				}
				if got := run(writeMods(t, "", peeker(1<<18, serial, body))); got.Fault == nil || got.Fault.Error != fault.Error || got.SameCode {
					t.Errorf("built again: got %+v, want %v", got, fault)
				}
				if got := run(writeMods(t, "", peeker(1<<18, serial, ""))); got.Fault != nil || got.Unanswered > 0 {
					t.Errorf("fixed: %+v", got)
				}
			})
		}
	}
}

func TestASlowRunIsNotMadeAgainInAServedTick(t *testing.T) {
	mod := peeker(1<<16, false, `(if (i64.eq (i64.load (local.get $frame)) (i64.const 2)) (then (return (i32.const 0)))) (unreachable)`)
	// No machine does 40 million divisions, each of which waits for the last, in the time that a capture has.
	mod.run = `(if (i32.eqz (local.get $first)) (then (loop $slow
		(local.set $flags (i32.div_u (i32.const -1) (i32.or (local.get $flags) (i32.const 3))))
		(br_if $slow (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 40000000))))))` + mod.run
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		dir := writeMods(t, `{"Limits": {"Fuel": 2000000000, "DeadlineSeconds": 100}}`, mod)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		s := open(t, dir, host.Options{Engine: engine, FaultDir: t.TempDir(), OnFault: func(f host.Fault) {
			if f.Tick >= 3 {
				stop()
			}
		}})
		s.spawnScores(3000)
		s.Run(ctx)
		s.Close()
		faults := s.Faults()
		if len(faults) != 2 || faults[0].File != "" || faults[1].File == "" {
			t.Fatalf("want no file for tick 1, and one for tick 3: %v", faults)
		}
		got, err := replay.RunFault(faults[1].File, dir, engine, "", func(string) {})
		if err != nil || got.Fault == nil || got.Fault.Error != faults[1].Error || got.Cut || got.Unanswered > 0 {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestAFaultThatNeedsTheModsMemoryIsSaidNotToRecur(t *testing.T) {
	s, _, fault := faultOf(t, peeker(1<<16, false, `(if (i32.gt_u (global.get $calls) (i32.const 4)) (then (unreachable)))`), host.Options{})
	if !strings.Contains(s.log.String(), "did not recur") {
		t.Errorf("the log:\n%s", s.log)
	}
	_, err := replay.RunFault(fault.File, writeMods(t, "", arena(1, "")), host.Wazero(), "", func(string) {})
	expectError(t, err, `it has no system "peek"`)
}

func TestKeepingFaultsChangesNothingAndIsBounded(t *testing.T) {
	dir, faults := writeMods(t, `{"Limits": {"Faults": 1000}}`, arena(1, onTick(2, "(unreachable)"))), t.TempDir()
	testkit.Write(t, filepath.Join(faults, "other-mod-1.fault"), "")
	hashes := map[string]bool{}
	for i := range replay.FaultFiles + 3 {
		s := open(t, dir, host.Options{FaultDir: faults[:len(faults)*min(i, 1)]})
		s.spawnScores(3000)
		s.step(3)
		hashes[s.Hash()] = true
		s.Close()
	}
	if files, _ := filepath.Glob(filepath.Join(faults, "*")); len(hashes) != 1 || len(files) != replay.FaultFiles || filepath.Base(files[0]) != "other-mod-1.fault" {
		t.Errorf("hashes %v, files %v", hashes, files)
	}
}
