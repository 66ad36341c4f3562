//! Random numbers that are the same in every SDK, however a run is cut into batches.

/// A stream of random numbers, from [`Tick::random`](crate::Tick::random) and its kin.
#[derive(Clone, Debug)]
pub struct Random {
    state: u64,
}

/// SplitMix64's finaliser.
#[inline]
fn mix(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d049bb133111eb);
    z ^ (z >> 31)
}

impl Random {
    #[inline]
    pub(crate) fn new(seed: u64, key: u64) -> Self {
        Self {
            state: seed ^ mix(key),
        }
    }

    /// The next 64 bits.
    #[inline]
    pub fn u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e3779b97f4a7c15);
        mix(self.state)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn f32(&mut self) -> f32 {
        (self.u64() >> 40) as u32 as f32 / (1 << 24) as f32
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn f64(&mut self) -> f64 {
        (self.u64() >> 11) as i64 as f64 / (1_u64 << 53) as f64
    }

    /// An integer below `n`, or 0 if `n` is 0.
    #[inline]
    pub fn below(&mut self, n: u32) -> u32 {
        (((self.u64() >> 32) * u64::from(n)) >> 32) as u32
    }

    /// A number between `low` and `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.f32()
    }

    /// True with a probability between 0 and 1.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.f32() < probability
    }
}
