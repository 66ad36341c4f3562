package main

type runCommand struct{ worldFlags }

func (r *runCommand) Run(c *console) error {
	ctx := c.untilSignal()
	h, err := r.open(c)
	if err != nil {
		return err
	}
	defer h.Close()
	h.Run(ctx)
	c.setResult(summarize(h))
	return nil
}
