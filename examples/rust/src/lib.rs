//! Fireflies drift and brighten. One that glows at its brightest burns out.

#![forbid(unsafe_code)]

use modhost::*;

component! {
    /// How bright a firefly is, from 0 to 1.
    pub struct Glow {
        pub brightness: f32,
        pub per_second: f32 = 0.5,
    }
}

parameters! {
    /// What an effect's file may say about the condition Glowing.
    pub struct Glowing {
        pub at_least: f32 = 0.5,
    }
}

const BURNOUT: EffectId = EffectId::named("Burnout");

modhost::main!(declare);

fn declare(m: &mut Mod) {
    let firefly = m.bundle((Living, Position::ZERO, Glow::default()));
    m.system("hatch", move |t: &Tick| hatch(t, firefly))
        .every(30);
    m.system("drift", drift).with::<Glow>();
    m.system("brighten", brighten);
    m.condition("Glowing", glowing);
    m.handler("fade", fade).with::<Glow>();

    // If the effect's file is missing, the mod does not load.
    m.asset::<EffectId>("Burnout");
}

fn hatch(t: &Tick, firefly: Bundle) {
    let mut random = t.random();
    let (east, south) = (random.between(-1.0, 1.0), random.between(-1.0, 1.0));
    let hatched = t.spawn(firefly);
    t.put(hatched, Velocity::new(east, 0.2, south));
}

fn drift(t: &Tick, q: Query<(&mut Position, &Velocity)>) {
    let (positions, velocities) = q.columns();
    simd::add_scaled(positions, velocities, t.delta);
}

fn brighten(t: &Tick, q: Query<(Entity, &mut Glow)>) {
    for (firefly, glow) in q {
        let was_dim = glow.brightness < 1.0;
        glow.brightness = (glow.brightness + glow.per_second * t.delta).min(1.0);
        if was_dim && glow.brightness == 1.0 {
            t.apply_effect(ApplyEffect {
                target: firefly,
                effect: BURNOUT,
                ..Default::default()
            });
        }
    }
}

fn glowing(_: &Tick, checks: Checks<Glowing>, q: Query<&Glow>) {
    checks.judge(q, |wanted, glow| glow.brightness >= wanted.at_least);
}

fn fade(t: &Tick, _: Events<Died>, q: Query<(Entity, &Position)>) {
    for (firefly, position) in q {
        log!("firefly {firefly} burnt out {:.1} blocks up", position.y);
        t.despawn(firefly);
    }
}
