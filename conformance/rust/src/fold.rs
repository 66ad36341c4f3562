//! Folding values into a field.

use modhost::*;

pub trait Fold {
    fn fold_into(&self, sum: &mut u64);
}

/// Folds each value into a field: `fold!(field, a, b)`.
macro_rules! fold {
    ($sum:expr, $($value:expr),+) => {{ $($crate::fold::Fold::fold_into(&$value, &mut $sum);)+ }};
}
pub(crate) use fold;

/// Says how types fold: as a number that is worked out from the value, or as some of its fields.
macro_rules! folds {
    ($($type:ty),+ => |$value:ident| $number:expr) => {$(
        impl $crate::fold::Fold for $type {
            fn fold_into(&self, sum: &mut u64) {
                let $value = *self;
                *sum = sum.wrapping_mul(1_000_003).wrapping_add($number);
            }
        }
    )+};
    ($($type:ty { $($field:ident),* })+) => {$(
        impl $crate::fold::Fold for $type {
            fn fold_into(&self, _sum: &mut u64) {
                $($crate::fold::Fold::fold_into(&self.$field, _sum);)*
            }
        }
    )+};
}
pub(crate) use folds;

folds!(bool, u8, u32, i32, i64, usize => |n| n as u64);
folds!(u64 => |n| n);
folds!(f32 => |x| f64::from(x).to_bits());
folds!(f64 => |x| x.to_bits());
folds!(Entity, Asset, EffectId, CauseId, ModelId => |handle| handle.to_bits());
folds!(Reason, ApplyResult, Ending => |value| u64::from(value.to_bits()));

folds! {
    Vec3 { x, y, z }
    Found { entity, position, distance_squared }
    Removal { tick, reason, by }
    StatValue { value, min, max }
    EffectState { effect, caster, ticks_left, magnitude, charges, stacks, infinite, suspended }
    Movement {
        speed, knockback, forward_locked, backward_locked, left_locked, right_locked,
        sprint_locked, jump_locked, crouch_locked, invulnerable
    }
    Appearance { model, scale }
    Player { game_mode }
    Activity { sprinting, gliding, charging, wielding, suffocating, regen_health }
    Dead { tick, killer }
    Hit { cause, attacker, effect, amount }
    Damaged { cause, attacker, effect, dealt, absorbed, deflected }
    Died { killer, cause, effect }
    Revived {}
    EffectApplied { effect, caster, result }
    EffectRefused { effect, caster, because, result }
    EffectCycled { effect, caster, stacks, cycles }
    EffectRemoved { effect, caster, ending }
}

impl<T: Fold + ?Sized> Fold for &T {
    fn fold_into(&self, sum: &mut u64) {
        (**self).fold_into(sum);
    }
}

impl<T: Fold> Fold for Option<T> {
    fn fold_into(&self, sum: &mut u64) {
        fold!(*sum, self.is_some());
        if let Some(value) = self {
            value.fold_into(sum);
        }
    }
}

impl<T: Fold> Fold for [T] {
    fn fold_into(&self, sum: &mut u64) {
        fold!(*sum, self.len());
        each(sum, self);
    }
}

impl<const N: usize> Fold for Text<N> {
    fn fold_into(&self, sum: &mut u64) {
        self.as_bytes().fold_into(sum);
    }
}

/// Folds each key's answer.
pub fn each(sum: &mut u64, answers: impl IntoIterator<Item: Fold>) {
    for answer in answers {
        answer.fold_into(sum);
    }
}
