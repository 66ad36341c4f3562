//! Seven entities score 1 to 7. The even ones have a bonus, and every third is frozen.

use modhost::*;

component! {
    struct Score { value: u32 }
    struct Bonus { value: u32 = 10 }
    struct Frozen;
}

modhost::main!(|m| {
    m.system("setup", setup).startup();
    m.system("all", |t: &Tick, q: Query<&Score>| show(t, "all", q))
        .every(2);
    m.system("changed", |t: &Tick, q: Query<&Score>| {
        show(t, "changed", q)
    })
    .changed::<Score>()
    .after("all");
    m.system("either", |t: &Tick, q: Query<&Score>| show(t, "either", q))
        .filter(has::<Bonus>() | has::<Frozen>())
        .every(2)
        .after("changed");
    m.system("neither", |t: &Tick, q: Query<&Score>| {
        show(t, "neither", q)
    })
    .filter(!(has::<Bonus>() | has::<Frozen>()))
    .every(2)
    .after("either");
    m.system("only", |t: &Tick, q: Query<&Score>| show(t, "only", q))
        .with::<Bonus>()
        .without::<Frozen>()
        .every(2)
        .after("neither");
    m.system("columns", columns).every(3).after("only");
    m.system("rows", rows).every(4).after("columns");
    m.system("markers", markers).every(5).after("rows");
});

fn setup(t: &Tick) {
    for value in 1..=7 {
        let entity = t.spawn(Bundle::EMPTY);
        t.put(entity, Score { value });
        if value % 2 == 0 {
            t.add_default::<Bonus>(entity);
        }
        if value % 3 == 0 {
            t.add(entity, Frozen);
        }
    }
    let hidden = t.spawn(Bundle::EMPTY);
    t.put(hidden, Score { value: 99 });
    t.put(hidden, NonTicking);
}

fn show(t: &Tick, name: &str, q: Query<&Score>) {
    let mut scores = Vec::new();
    q.for_each(|score| scores.push(score.value));
    scores.sort();
    log!("{} {name} {scores:?}", t.number);
}

fn columns(t: &Tick, q: Query<(&mut Score, Option<&Bonus>)>) {
    let (scores, bonuses) = q.columns();
    for (row, score) in scores.iter_mut().enumerate() {
        score.value += bonuses.get(row).map_or(0, |bonus| bonus.value);
    }
    let total: u32 = bonuses.values.iter().map(|bonus| bonus.value).sum();
    log!("{} columns {total} {:.2}", t.number, t.delta);
}

fn rows(_: &Tick, mut q: Query<(Entity, &Score, Option<&mut Bonus>)>) {
    let entities = q.entities();
    assert!(
        q.rows()
            .map(|(entity, ..)| entity)
            .eq(entities.iter().copied())
    );
    assert!(q.rows().len() == q.len() && !q.is_empty());
    let mut expected = entities.iter();
    q.for_each(|(entity, score, bonus)| {
        assert!(expected.next() == Some(&entity));
        if let Some(bonus) = bonus {
            bonus.value = score.value * 2;
        }
    });
    assert!(expected.next().is_none());
}

fn markers(t: &Tick, q: Query<(&Frozen, Option<&Bonus>)>) {
    let mut bonuses: Vec<_> = q
        .into_iter()
        .map(|(_, bonus)| bonus.map(|b| b.value))
        .collect();
    bonuses.sort();
    log!("{} markers {bonuses:?}", t.number);
}
