package sandbox

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/modhost/modhost/internal/meter"
)

const wasiModule = "wasi_snapshot_preview1"

// WASI's error numbers.
const (
	errnoOK           = 0
	errnoBadFile      = 8
	errnoInvalid      = 28
	errnoNotSupported = 58
)

const (
	stdin, stdout, stderr = 0, 1, 2

	// The virtual clocks start at 2000-01-01 and follow the fuel burnt.
	clockStart        = 946_684_800 * uint64(time.Second)
	fuelPerNanosecond = 4

	// Go's runtime polls without waiting while it collects garbage, and naps for
	// a millisecond a few times before it prints a panic. Such naps only move the
	// virtual clock. Anything longer is the mod sleeping.
	maxNap, maxNapsPerCall = uint64(time.Millisecond), uint64(10 * time.Millisecond)

	recordFuel     = 16 // for each buffer or subscription
	randomByteFuel = 2
)

var le = binary.LittleEndian

// system is the little that WASI remembers of an instance.
type system struct {
	random  rand.PCG
	skipped uint64 // nanoseconds napped in all
	slept   uint64 // nanoseconds napped in this call
}

// wasiFunctions holds all of preview 1. In params, i is an i32 and I an i64.
var wasiFunctions = map[string]struct {
	params string
	call   binding
}{
	"args_get":                {"ii", answer(errnoOK)},
	"args_sizes_get":          {"ii", noStrings},
	"environ_get":             {"ii", answer(errnoOK)},
	"environ_sizes_get":       {"ii", noStrings},
	"clock_res_get":           {"ii", clockResolution},
	"clock_time_get":          {"iIi", clockTime},
	"random_get":              {"ii", randomBytes},
	"poll_oneoff":             {"iiii", poll},
	"sched_yield":             {"", answer(errnoOK)},
	"proc_exit":               {"i", exit},
	"proc_raise":              {"i", answer(errnoNotSupported)},
	"fd_write":                {"iiii", write},
	"fd_read":                 {"iiii", read},
	"fd_fdstat_get":           {"ii", describeStream},
	"fd_advise":               {"iIIi", noFile},
	"fd_allocate":             {"iII", noFile},
	"fd_close":                {"i", noFile},
	"fd_datasync":             {"i", noFile},
	"fd_fdstat_set_flags":     {"ii", noFile},
	"fd_fdstat_set_rights":    {"iII", noFile},
	"fd_filestat_get":         {"ii", noFile},
	"fd_filestat_set_size":    {"iI", noFile},
	"fd_filestat_set_times":   {"iIIi", noFile},
	"fd_pread":                {"iiiIi", noFile},
	"fd_prestat_get":          {"ii", answer(errnoBadFile)},
	"fd_prestat_dir_name":     {"iii", noFile},
	"fd_pwrite":               {"iiiIi", noFile},
	"fd_readdir":              {"iiiIi", noFile},
	"fd_renumber":             {"ii", noFile},
	"fd_seek":                 {"iIii", noFile},
	"fd_sync":                 {"i", noFile},
	"fd_tell":                 {"ii", noFile},
	"path_create_directory":   {"iii", noFile},
	"path_filestat_get":       {"iiiii", noFile},
	"path_filestat_set_times": {"iiiiIIi", noFile},
	"path_link":               {"iiiiiii", noFile},
	"path_open":               {"iiiiiIIii", noFile},
	"path_readlink":           {"iiiiii", noFile},
	"path_remove_directory":   {"iii", noFile},
	"path_rename":             {"iiiiii", noFile},
	"path_symlink":            {"iiiii", answer(errnoBadFile)},
	"path_unlink_file":        {"iii", noFile},
	"sock_accept":             {"iii", noFile},
	"sock_recv":               {"iiiiii", noFile},
	"sock_send":               {"iiiii", noFile},
	"sock_shutdown":           {"ii", noFile},
}

var wasiTypes = strings.NewReplacer("i", meter.I32, "I", meter.I64)

func supplyWASI(name string) (binding, meter.Signature) {
	f := wasiFunctions[name]
	typ := meter.Signature{Params: wasiTypes.Replace(f.params), Results: meter.I32}
	if name == "proc_exit" {
		typ.Results = ""
	}
	return f.call, typ
}

// span returns part of the guest's memory, or a fault if it is out of bounds.
func (in *Instance) span(address uint32, length uint64) ([]byte, error) {
	end := uint64(address) + length
	if end > uint64(len(in.memory)) {
		return nil, in.fail(Trap, "gave WASI a pointer out of bounds")
	}
	return in.memory[address:end], nil
}

// store writes a number of the given size into the guest's memory.
func (in *Instance) store(address uint32, size, value uint64) error {
	dst, err := in.span(address, size)
	for i := range dst {
		dst[i] = byte(value >> (8 * i))
	}
	return err
}

// records returns an array in the guest's memory, and charges for walking it.
func (in *Instance) records(address, count uint32, size uint64) ([]byte, error) {
	array, err := in.span(address, uint64(count)*size)
	if err != nil {
		return nil, err
	}
	return array, in.Charge(int64(count) * recordFuel)
}

func answer(errno uint32) binding {
	return func(*Instance, []uint32) (uint32, error) { return errno, nil }
}

func noFile(_ *Instance, args []uint32) (uint32, error) {
	if args[0] <= stderr {
		return errnoNotSupported, nil
	}
	return errnoBadFile, nil
}

func noStrings(in *Instance, args []uint32) (uint32, error) {
	return errnoOK, cmp.Or(in.store(args[0], 4, 0), in.store(args[1], 4, 0))
}

func exit(in *Instance, args []uint32) (uint32, error) {
	return 0, in.fail(Exit, fmt.Sprintf("exited with status %d", args[0]))
}

func (in *Instance) now() uint64 {
	return clockStart + uint64(in.burnt)/fuelPerNanosecond + in.system.skipped
}

func clockTime(in *Instance, args []uint32) (uint32, error) {
	return errnoOK, in.store(args[2], 8, in.now())
}

func clockResolution(in *Instance, args []uint32) (uint32, error) {
	return errnoOK, in.store(args[1], 8, 1)
}

func randomBytes(in *Instance, args []uint32) (uint32, error) {
	dst, err := in.span(args[0], uint64(args[1]))
	if err = cmp.Or(err, in.Charge(int64(len(dst))*randomByteFuel)); err != nil {
		return 0, err
	}
	var word [8]byte
	for len(dst) > 0 {
		le.PutUint64(word[:], in.system.random.Uint64())
		dst = dst[copy(dst, word[:]):]
	}
	return errnoOK, nil
}

func write(in *Instance, args []uint32) (uint32, error) {
	if args[0] != stdout && args[0] != stderr {
		return errnoBadFile, nil
	}
	buffers, err := in.records(args[1], args[2], 8)
	var written uint64
	for ; err == nil && len(buffers) > 0; buffers = buffers[8:] {
		var text []byte
		if text, err = in.span(le.Uint32(buffers), uint64(le.Uint32(buffers[4:]))); err == nil {
			written += uint64(len(text))
			err = in.output.write(in, text)
		}
	}
	return errnoOK, cmp.Or(err, in.store(args[3], 4, written))
}

// read finds stdin empty.
func read(in *Instance, args []uint32) (uint32, error) {
	if args[0] != stdin {
		return errnoBadFile, nil
	}
	return errnoOK, in.store(args[3], 4, 0)
}

// describeStream calls the standard streams terminals, so that C flushes them at every line.
func describeStream(in *Instance, args []uint32) (uint32, error) {
	const characterDevice, readAndWrite = 2, 1<<1 | 1<<6
	if args[0] > stderr {
		return errnoBadFile, nil
	}
	stat, err := in.span(args[1], 24)
	if err == nil {
		clear(stat)
		stat[0], stat[8] = characterDevice, readAndWrite
	}
	return errnoOK, err
}

// poll reports the one subscription that is ready first. Streams always are.
func poll(in *Instance, args []uint32) (uint32, error) {
	const subscriptionBytes, eventBytes, clock, absolute = 48, 32, 0, 1
	if args[2] == 0 {
		return errnoInvalid, nil
	}
	subscriptions, err := in.records(args[0], args[2], subscriptionBytes)
	event, eventErr := in.span(args[1], eventBytes)
	if err = cmp.Or(err, eventErr); err != nil {
		return 0, err
	}
	first, soonest := subscriptions, uint64(math.MaxUint64)
	for s := subscriptions; len(s) > 0; s = s[subscriptionBytes:] {
		var wait uint64
		if s[8] == clock {
			if wait = le.Uint64(s[24:]); s[40]&absolute != 0 {
				wait -= min(wait, in.now())
			}
		}
		if wait < soonest {
			first, soonest = s, wait
		}
	}
	if soonest > maxNap || in.system.slept+soonest > maxNapsPerCall {
		return 0, in.fail(Sleep, "tried to sleep")
	}
	in.system.slept += soonest
	in.system.skipped += soonest
	userdata, kind := le.Uint64(first), first[8]
	clear(event)
	le.PutUint64(event, userdata)
	event[10] = kind
	return errnoOK, in.store(args[3], 4, 1)
}
