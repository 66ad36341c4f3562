use extism_pdk::{FnResult, plugin_fn};

/// Takes raw floats: the time step, every position, then every velocity. Returns the positions.
#[plugin_fn]
pub fn advance(mut input: Vec<u8>) -> FnResult<Vec<u8>> {
    let (floats, _) = input.as_chunks_mut::<4>();
    let (delta, columns) = floats.split_at_mut(1);
    let delta = f32::from_le_bytes(delta[0]);
    let (positions, velocities) = columns.split_at_mut(columns.len() / 2);
    for (position, velocity) in positions.iter_mut().zip(velocities) {
        let moved = f32::from_le_bytes(*position) + f32::from_le_bytes(*velocity) * delta;
        *position = moved.to_le_bytes();
    }
    Ok(positions.as_flattened().to_vec())
}
