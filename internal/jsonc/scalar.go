package jsonc

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

func (d *Decoder) text(n *Node, name label) (string, bool) {
	if n.Kind != String && n.Kind != Number {
		d.mismatch(n, name, "text")
		return "", false
	}
	return n.Text, true
}

// scalar sets a string, a boolean or a number of any width.
func (d *Decoder) scalar(n *Node, v reflect.Value, name label) {
	text := strings.TrimSpace(n.Text)
	switch {
	case v.Kind() == reflect.String:
		if text, ok := d.text(n, name); ok {
			v.SetString(text)
		}
	case v.Kind() == reflect.Bool:
		if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			d.mismatch(n, name, "true or false")
			return
		}
		v.SetBool(strings.EqualFold(text, "true"))
	case v.CanFloat():
		switch number, ok := parseNumber(text); {
		case !ok:
			d.mismatch(n, name, "a number, such as 2 or 0.5")
		case math.IsInf(number, 0) || v.Kind() == reflect.Float32 && math.IsInf(float64(float32(number)), 0):
			d.errorf(n, "%s is too large a number: %s", name, shorten(text))
		default:
			v.SetFloat(number)
		}
	case v.CanInt() || v.CanUint():
		d.integer(n, text, v, name)
	default:
		panic(fmt.Sprintf("jsonc: cannot decode into a %s", v.Type()))
	}
}

// parseNumber reads a decimal number. One that is too large is infinite.
func parseNumber(text string) (float64, bool) {
	if strings.Trim(text, "0123456789+-.eE") != "" || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil || math.IsInf(number, 0)
}

func (d *Decoder) integer(n *Node, text string, v reflect.Value, name label) {
	number, ok := parseNumber(text)
	if !ok || number != math.Trunc(number) {
		d.mismatch(n, name, "a whole number")
		return
	}
	if math.Abs(number) < 1<<53 { // exact, so 5.0 and 1e3 will do
		text = strconv.FormatInt(int64(number), 10)
	}
	bits := v.Type().Bits()
	if v.CanInt() {
		if whole, err := strconv.ParseInt(text, 10, bits); err == nil {
			v.SetInt(whole)
		} else {
			d.mismatch(n, name, fmt.Sprintf("from %d to %d", int64(math.MinInt64)>>(64-bits), int64(math.MaxInt64)>>(64-bits)))
		}
	} else if whole, err := strconv.ParseUint(text, 10, bits); err == nil {
		v.SetUint(whole)
	} else {
		d.mismatch(n, name, fmt.Sprintf("from 0 to %d", uint64(math.MaxUint64)>>(64-bits)))
	}
}
