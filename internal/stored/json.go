package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
)

const (
	// JSON may decode to this many times its length, and freeBytes.
	maxGrowth = 16
	freeBytes = 1 << 20
	// No type that is read has larger elements.
	largestElement = 256
)

// Unmarshal is [json.Unmarshal] after [CheckJSON].
func Unmarshal(data []byte, into any) error {
	if err := CheckJSON(data, into); err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// CheckJSON refuses text such as [{},{},…], each of whose elements would become a large struct.
func CheckJSON(data []byte, into any) error {
	room := maxGrowth*len(data) + freeBytes
	if bytes.Count(data, []byte{','})*largestElement <= room {
		return nil
	}
	if !json.Valid(data) { // which also bounds its depth
		return errors.New("it is not JSON")
	}
	s := scale{json.NewDecoder(bytes.NewReader(data)), room}
	return s.weigh(reflect.TypeOf(into))
}

type scale struct {
	*json.Decoder
	room int
}

// weigh takes from the room what the next value's elements would need in a type, which is nil if that is unknown.
func (s *scale) weigh(t reflect.Type) error {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
		s.room -= int(t.Size())
	}
	if t == nil || t.Kind() != reflect.Struct && t.Kind() != reflect.Slice && t.Kind() != reflect.Map || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return s.Decode(new(json.RawMessage))
	}
	opening, err := s.Token()
	if _, nested := opening.(json.Delim); !nested {
		return err
	}
	for err == nil && s.More() {
		var key json.Token
		if opening == json.Delim('{') {
			key, _ = s.Token() // the text is valid
		}
		if err = s.weigh(s.element(t, key)); s.room < 0 {
			return errors.New("it would take memory far beyond its size")
		}
	}
	_, closing := s.Token()
	return errors.Join(err, closing)
}

func (s *scale) element(t reflect.Type, key json.Token) reflect.Type {
	if t.Kind() != reflect.Struct {
		s.room -= int(t.Elem().Size())
		return t.Elem()
	}
	name, _ := key.(string)
	field, _ := t.FieldByNameFunc(func(other string) bool { return strings.EqualFold(name, other) })
	return field.Type
}
