package guest

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

const headerSize = int(unsafe.Sizeof(abi.Header{}))

// record is what the host knows of one kind of record.
type record struct {
	abi.Record
	// body is nil for a kind that does not exist.
	body *schema.Schema

	// tailed commands get all of their content, as the guest wrote it.
	tailed  bool
	command func(c *Call, body []byte) error
	lookup  func(c *Call, request []byte) error
}

func (rt *Runtime) describeRecords() {
	for _, r := range abi.Records() {
		body, err := schema.OfType(r.Body.Name(), r.Body)
		if err != nil {
			panic(err)
		}
		rt.records[r.Kind] = record{Record: r, body: body}
	}
}

func recordOf[Body any](rt *Runtime) *record {
	for i := range rt.records {
		if rt.records[i].Body == reflect.TypeFor[Body]() {
			return &rt.records[i]
		}
	}
	panic(fmt.Sprintf("guest: %v is not in abi.Records", reflect.TypeFor[Body]()))
}

var classNames = [...]string{abi.Declaration: "declaration", abi.Command: "command", abi.Lookup: "look-up"}

// next splits the first record off a stream. Its content is what follows the header.
func (rt *Runtime) next(stream []byte, class abi.Class) (r *record, content, rest []byte, err error) {
	if r = rt.first(stream, class); r == nil {
		return nil, nil, nil, rt.malformed(stream, class)
	}
	content, rest = split(stream)
	return r, content, rest, nil
}

// first returns the kind of a stream's first record, or nil if that is malformed or of another class.
func (rt *Runtime) first(stream []byte, class abi.Class) *record {
	if len(stream) >= headerSize {
		h := (*abi.Header)(unsafe.Pointer(&stream[0]))
		if h.Kind < uint32(abi.KindLimit) && int(h.Size) >= headerSize && int(h.Size) <= len(stream) {
			if r := &rt.records[h.Kind]; r.body != nil && r.Class == class {
				return r
			}
		}
	}
	return nil
}

// split is for a stream whose first record is well formed.
func split(stream []byte) (content, rest []byte) {
	size := int(as[abi.Header](stream).Size)
	return stream[headerSize:size], stream[min(len(stream), (size+abi.RecordAlignment-1)&^(abi.RecordAlignment-1)):]
}

func (rt *Runtime) malformed(stream []byte, class abi.Class) error {
	if len(stream) < headerSize {
		return fmt.Errorf("gave a %s that ends inside its header", classNames[class])
	}
	h := as[abi.Header](stream)
	if h.Kind >= uint32(abi.KindLimit) || rt.records[h.Kind].body == nil || rt.records[h.Kind].Class != class {
		return fmt.Errorf("gave a %s of unknown kind %d; if its SDK is newer than this host, upgrade modhost", classNames[class], h.Kind)
	}
	return fmt.Errorf("gave a %s record of %d bytes where %d were left", rt.records[h.Kind].body.Name, h.Size, len(stream))
}

// read copies a record's body, made harmless and at its full size, into scratch.
func (r *record) read(content []byte, scratch *[]byte) (body, tail []byte) {
	size := r.body.Size
	given := min(size, len(content))
	if body = append((*scratch)[:0], content[:given]...); given < size {
		body = append(body, r.body.Default[given:]...)
	}
	*scratch = body
	r.body.Sanitize(body)
	return body, content[given:]
}

// readWhole is read for a record that has no tail, unless its handler reads that itself.
func (r *record) readWhole(content []byte, scratch *[]byte) ([]byte, error) {
	if r.tailed {
		return content, nil
	}
	body, tail := r.read(content, scratch)
	if len(tail) > 0 {
		return nil, fmt.Errorf("gave a %s record with %d bytes too many; if its SDK is newer than this host, upgrade modhost", r.body.Name, len(tail))
	}
	return body, nil
}

// as views bytes as a T. They must be at least as long.
func as[T any](data []byte) *T {
	_ = data[:unsafe.Sizeof(*new(T))]
	return (*T)(unsafe.Pointer(unsafe.SliceData(data)))
}

// asSlice views bytes as count Ts.
func asSlice[T any](data []byte, count int) []T {
	if unsafe.Sizeof(*new(T)) == 0 || count == 0 {
		return make([]T, count)
	}
	_ = data[:uintptr(count)*unsafe.Sizeof(*new(T))]
	return unsafe.Slice(as[T](data), count)
}

// region returns count items of a guest's memory, or an error that says what was out of range.
func region(memory []byte, address, count uint32, size int, what string) ([]byte, error) {
	end := uint64(address) + uint64(count)*uint64(size)
	if end > uint64(len(memory)) {
		return nil, fmt.Errorf("gave %s at addresses %d to %d, outside its %d bytes of memory", what, address, end, len(memory))
	}
	return memory[address:end:end], nil
}
