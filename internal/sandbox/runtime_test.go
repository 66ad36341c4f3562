package sandbox

import "testing"

func TestNewRefusesBadConfigs(t *testing.T) {
	for _, config := range []Config{
		{MemoryBytes: -1},
		{MemoryBytes: 100},
		{MemoryBytes: 2<<30 + 1},
		{Imports: []Import{{Params: 7}}},
		{Imports: []Import{{Results: 2}}},
	} {
		if _, err := New(Wazero(), config); err == nil {
			t.Errorf("accepted %+v", config)
		}
	}
}
