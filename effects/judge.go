package effects

import "github.com/modhost/modhost/schema"

// Verdict holds the answers of the custom conditions of one application. In
// the zero Verdict, every one of them fails.
type Verdict struct {
	// passed has a bit for each use that holds, Inverse included.
	passed uint64
	// faulted is the first condition that gave no answer.
	faulted schema.Asset
}

// jury gathers questions for custom conditions, so that each is called once.
type jury struct {
	dockets  []docket // by custom condition
	verdicts []Verdict
	waiting  bool
}

type docket struct {
	entities []schema.Entity
	params   [][]byte
	holds    []bool
	rows     []docketRow
}

// docketRow says where an answer goes.
type docketRow struct {
	verdict int32
	use     uint8
	inverse bool
}

// ask adds a verdict for the list on this entity, to be filled in by deliberate.
func (j *jury) ask(target schema.Entity, c *conditions) {
	for i := range c.customs {
		use := &c.customs[i]
		d := &j.dockets[use.index]
		d.entities, d.params, d.holds = append(d.entities, target), append(d.params, use.params), append(d.holds, false)
		d.rows = append(d.rows, docketRow{int32(len(j.verdicts)), uint8(i), use.inverse})
		j.waiting = true
	}
	j.verdicts = append(j.verdicts, Verdict{})
}

// deliberate calls the conditions, in the order of their ids, and returns a
// verdict for each question. They are valid until the next question.
func (j *jury) deliberate(customs *table[CustomCondition]) verdictQueue {
	for i := 0; j.waiting && i < len(j.dockets); i++ {
		d := &j.dockets[i]
		judgement := Quarantined
		if judge := customs.items[i].Judge; judge != nil && len(d.rows) > 0 {
			judgement = judge(d.entities, d.params, d.holds)
		}
		for k, row := range d.rows {
			v := &j.verdicts[row.verdict]
			if judgement == Judged && d.holds[k] != row.inverse {
				v.passed |= 1 << row.use
			} else if judgement == Faulted && v.faulted == 0 {
				v.faulted = customs.names[i].asset
			}
		}
		*d = docket{d.entities[:0], d.params[:0], d.holds[:0], d.rows[:0]}
	}
	verdicts := j.verdicts
	j.verdicts, j.waiting = j.verdicts[:0], false
	return verdicts
}

// verdictQueue hands out verdicts in the order of their questions.
type verdictQueue []Verdict

// next takes the verdict for a list. Nothing was asked for one without custom conditions.
func (q *verdictQueue) next(c *conditions) Verdict {
	if len(c.customs) == 0 {
		return Verdict{}
	}
	v := (*q)[0]
	*q = (*q)[1:]
	return v
}

// Judge asks the custom conditions about a batch of applications, calling each
// condition once, and appends to verdicts one for each application, for
// [Engine.ApplyJudged]. Nothing is asked about a target that is gone.
func (g *Engine) Judge(verdicts []Verdict, batch []Application) ([]Verdict, error) {
	if err := g.enter(); err != nil {
		return verdicts, err
	}
	defer g.leave()
	for i := range batch {
		g.askAbout(&batch[i])
	}
	return append(verdicts, g.jury.deliberate(&g.catalog.customs)...), nil
}

func (g *Engine) askAbout(a *Application) {
	if f := g.catalog.effects.find(a.Effect); f != nil && g.find(a.Target) != nil {
		g.jury.ask(a.Target, &f.conditions)
	} else {
		g.jury.verdicts = append(g.jury.verdicts, Verdict{})
	}
}

// judgeOne asks the custom conditions about one application on the spot.
func (g *Engine) judgeOne(e *entity, f *effect) Verdict {
	if len(f.conditions.customs) == 0 || e == nil {
		return Verdict{}
	}
	g.jury.ask(e.handle, &f.conditions)
	return g.jury.deliberate(&g.catalog.customs)[0]
}

// firstFailure returns the first condition of the list that fails, or nil.
func (g *Engine) firstFailure(e *entity, c *conditions, v Verdict) *condition {
	for i := range c.list {
		if !g.holds(e, &c.list[i], v) {
			return &c.list[i]
		}
	}
	return nil
}

func (g *Engine) holds(e *entity, c *condition, v Verdict) bool {
	var holds bool
	switch c.test {
	case testCustom:
		return v.passed>>c.use&1 == 1
	case testAlive:
		holds = !e.is(dead)
	case testStat:
		holds = compare(e.read(c.stat), c.comparison, c.amount)
	case testHasEffect:
		holds = c.effect != nil && e.instance(c.effect) != nil
	case testHasTag:
		holds = e.hasTag(c.tag)
	case testNoDamage:
		holds = e.lastHit == never || g.now-e.lastHit >= g.ticks(c.delayMs)
	case testPlayer:
		if g.world != nil {
			mode, isPlayer := g.world.Player(e.handle)
			holds = isPlayer && (c.gameMode == 0 || c.gameMode == mode)
		}
	case testFlag:
		holds = g.world != nil && g.world.Flags(e.handle)&c.flag != 0
	case testAnyOf:
		for i := 0; i < len(c.children) && !holds; i++ {
			holds = g.holds(e, &c.children[i], v)
		}
	}
	return holds != c.inverse
}

func compare(value fixed, how Comparison, amount fixed) bool {
	switch how {
	case Lt:
		return value < amount
	case Lte:
		return value <= amount
	case Gt:
		return value > amount
	case Equal:
		return value == amount
	}
	return value >= amount
}
