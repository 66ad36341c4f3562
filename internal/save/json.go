package save

import "encoding/json"

// PutJSON stores a value as JSON.
func PutJSON(w Writer, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.Put(key, data)
}
