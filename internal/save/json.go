package save

import (
	"encoding/json"
	"fmt"

	"github.com/modhost/modhost/internal/stored"
)

// PutJSON stores a value as JSON.
func PutJSON(w Writer, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.Put(key, data)
}

// GetJSON reads what [PutJSON] stored. If there is no such value, it leaves into as it is.
func GetJSON(r Reader, key string, into any) (found bool, err error) {
	data, err := r.Get(key)
	if err != nil || data == nil {
		return false, err
	}
	if err := stored.Unmarshal(data, into); err != nil {
		return false, fmt.Errorf("the value %q cannot be read: %w", key, err)
	}
	return true, nil
}
