package inspector

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// Client calls an inspector's API.
type Client struct {
	// URL is that of the page, and ends in a slash.
	URL, Secret string
	// HTTP defaults to [http.DefaultClient].
	HTTP *http.Client
}

// Link opens the page. Browsers send a fragment nowhere, so the secret reaches no proxy, log or Referer.
func (c Client) Link() string { return c.URL + "#" + c.Secret }

// Call makes a call by name, and reads its answer.
func (c Client) Call(ctx context.Context, name string, request, answer any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"api/"+name, bytes.NewReader(body))
	if err != nil {
		return err
	}
	post.Header.Set("Authorization", "Bearer "+c.Secret)
	response, err := cmp.Or(c.HTTP, http.DefaultClient).Do(post)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	decoder := json.NewDecoder(response.Body)
	if decoder.UseNumber(); response.StatusCode == http.StatusOK {
		return decoder.Decode(answer)
	}
	var failure Failure
	if decoder.Decode(&failure) != nil || failure.Error == "" {
		return fmt.Errorf("%s answered %s, and seems not to be an inspector", c.URL, response.Status)
	}
	return errors.New(failure.Error)
}
