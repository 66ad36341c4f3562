//! Puts 3,000 posts in a row, one a block from x = 0, and flags the odd ones.

use modhost::*;

component! {
    struct Flag { number: u32 }
}

fn at(x: f32) -> Position {
    Position::new(x, 0.0, 0.0)
}

fn xs(found: &[Found]) -> Vec<f32> {
    found.iter().map(|found| found.position.x).collect()
}

fn sorted(found: &[Found]) -> Vec<f32> {
    let mut xs = xs(found);
    xs.sort_by(f32::total_cmp);
    xs
}

modhost::main!(|m| {
    let flagged = m.filter(has::<Flag>() & has::<Position>());
    m.system("setup", setup).startup();
    m.system("search", move |_: &Tick, space: Spatial| {
        search(space, flagged)
    });
    m.system(
        "ask",
        move |t: &Tick, space: Spatial, flags: Lookup<Flag>| ask(t, space, flags, flagged),
    )
    .after("search");
});

fn setup(t: &Tick) {
    for number in 0..3000 {
        let post = t.spawn(Bundle::EMPTY);
        t.put(post, at(number as f32));
        if number % 2 == 1 {
            t.put(post, Flag { number });
        }
    }
}

fn search(space: Spatial, flagged: Filter) {
    log!(
        "within {:?}",
        sorted(&space.within(at(10.0), 1.5, Filter::ANY))
    );
    log!(
        "within many {}",
        space.within(at(0.0), 999.5, Filter::ANY).len()
    );
    let lists = space.within_each(&[at(10.0), at(-50.0), at(0.0)], 1.5, flagged);
    log!(
        "within each {:?} {}",
        lists.iter().map(sorted).collect::<Vec<_>>(),
        lists.all().len()
    );

    let bounds = Bounds {
        min: at(4.0).into(),
        max: at(7.0).into(),
    };
    log!("in box {:?}", sorted(&space.in_box(bounds, flagged)));
    let lists = space.in_box_each(&[Bounds::default(), bounds], Filter::ANY);
    log!(
        "in box each {:?}",
        lists.iter().map(sorted).collect::<Vec<_>>()
    );

    let nearest = space.nearest(at(20.25), 3, f32::INFINITY, Filter::ANY);
    log!("nearest {:?} {}", xs(&nearest), nearest[0].distance_squared);
    let lists = space.nearest_each(&[at(20.25), at(-1.0)], 2, 2.5, flagged);
    log!(
        "nearest each {:?}",
        lists.iter().map(xs).collect::<Vec<_>>()
    );
    log!(
        "no keys {}",
        space.within_each(&[], 1.0, flagged).iter().len()
    );
}

fn ask(t: &Tick, space: Spatial, flags: Lookup<Flag>, flagged: Filter) {
    let post = |x| space.nearest(at(x), 1, 0.5, Filter::ANY)[0].entity;
    let keys = [post(2.0), post(3.0), Entity::NOBODY];
    log!("get {:?}", keys.map(|key| flags.get(key)));
    let each = flags.get_each(&keys);
    log!(
        "get each {:?} {:?} {:?}",
        each.iter().collect::<Vec<_>>(),
        each.get(1),
        each.values()[0]
    );
    log!("matches {:?}", keys.map(|key| t.matches(key, flagged)));
    let answers = t.matches_each(&keys, Filter::ANY);
    log!(
        "matches each {:?} {}",
        answers.iter().collect::<Vec<_>>(),
        answers.get(2)
    );
    let selected = t.select(flagged);
    let total: u32 = flags
        .get_each(&selected)
        .values()
        .iter()
        .map(|flag| flag.number)
        .sum();
    log!(
        "count {} select {} total {total}",
        t.count(flagged),
        selected.len()
    );
}
