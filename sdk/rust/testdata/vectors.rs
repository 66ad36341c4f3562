use modhost::*;

modhost::main!(|m| {
    m.system("work", work);
});

fn work(_: &Tick) {
    let show = |name, v: Vec3| log!("{name} {} {} {}", v.x, v.y, v.z);
    let (mut position, mut velocity) = (Position::new(1.0, 2.0, 3.0), Velocity::new(0.0, 3.0, 4.0));
    show("add", position + velocity * 2.0);
    show("sub", -(position - velocity) / 2.0);
    show("cross", position.cross(velocity));
    show(
        "with_length",
        velocity.with_length(10.0) + Vec3::ZERO.with_length(1.0),
    );
    show("limit", velocity.limit(2.5) + velocity.limit(6.0));
    log!(
        "{} {} {}",
        position.dot(velocity),
        velocity.length(),
        position.distance(Vec3::new(1.0, 2.0, 1.0))
    );
    position += velocity;
    position -= Vec3::new(1.0, 1.0, 1.0);
    velocity *= 3.0;
    show("assigned", position + velocity);
}
