package jsonc_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
)

var wholeW = jsonc.Rules{Key: strings.ToLower, Whole: func(path []string) bool { return path[len(path)-1] == "w" }}

func drawObject(t *rapid.T, depth int) map[string]any {
	object := map[string]any{}
	for _, key := range []string{"a", "b", "w"} {
		switch rapid.IntRange(0, 3+depth).Draw(t, "kind") {
		case 0:
		case 1:
			object[key] = nil
		case 2:
			object[key] = float64(rapid.IntRange(0, 9).Draw(t, "number"))
		case 3:
			object[key] = []any{float64(rapid.IntRange(0, 9).Draw(t, "element"))}
		default:
			object[key] = drawObject(t, depth-1)
		}
	}
	return object
}

func modelOverlay(parent, child map[string]any) map[string]any {
	merged := maps.Clone(parent)
	for key, value := range child {
		under, wasObject := parent[key].(map[string]any)
		over, isObject := value.(map[string]any)
		if merged[key] = value; value == nil {
			delete(merged, key)
		} else if wasObject && isObject && key != "w" {
			merged[key] = modelOverlay(under, over)
		}
	}
	return merged
}

func TestOverlayMatchesModel(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		parent, child := drawObject(r, 3), drawObject(r, 3)
		under := parse(t, marshal(t, parent))
		var got map[string]any
		if err := json.Unmarshal([]byte(marshal(t, jsonc.Overlay(under, parse(t, marshal(t, child)), wholeW))), &got); err != nil {
			r.Fatal(err)
		}
		if want := modelOverlay(parent, child); !reflect.DeepEqual(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
		if marshal(t, under) != marshal(t, parent) {
			r.Fatal("the parent changed")
		}
	})
}

func TestOverlayMatchesAnyCaseAndKeepsDuplicates(t *testing.T) {
	merged := jsonc.Overlay(parse(t, `{"Name": "a", "Size": 1}`), parse(t, "{\"NAME\": \"b\", \"size\": 2,\n\"size\": 3}"), wholeW)
	var problems problem.List
	var got sample
	(&jsonc.Decoder{Problems: &problems}).Decode(merged, &got)
	expect(t, problems.Errors(), `f:2: duplicate key "size": line 1`)
	if got.Name != "b" {
		t.Errorf("Name is %q", got.Name)
	}
}
