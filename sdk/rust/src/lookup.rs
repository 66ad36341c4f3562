//! Questions about other entities and about assets. Each call crosses to the host, so where there
//! are many keys, use the form that ends in `_each`.

use crate::abi_gen::raw::{self, Use};
use crate::batch::Batch;
use crate::define::number;
use crate::options::Signature;
use crate::{AssetKind, Bounds, Component, Entity, Filter, Found, Mod, Param, Position, Ref};
use crate::{Each, Lists, Rows, Tick, YesNo, answers};
use std::marker::PhantomData;

/// Lets a system read a component of any entity.
pub struct Lookup<'a, T: Component>(PhantomData<&'a T>);

impl<T: Component> Lookup<'_, T> {
    /// The entity's component, if it exists and has one.
    pub fn get(&self, entity: Entity) -> Option<T> {
        let r#type = number::<T>();
        // SAFETY: the row is of the type that the request names.
        unsafe { answers::one(raw::Get { r#type }, entity) }
    }

    /// [`get`](Self::get) for many entities in one call.
    pub fn get_each(&self, entities: &[Entity]) -> Each<T> {
        let r#type = number::<T>();
        // SAFETY: as in `get`.
        unsafe { answers::each(raw::Get { r#type }, entities) }
    }
}

// SAFETY: it takes no slot.
unsafe impl<T: Component> Param for Lookup<'_, T> {
    type Item<'a> = Lookup<'a, T>;

    fn declare(m: &mut Mod, signature: &mut Signature) {
        signature.uses(m.number::<T>(), Use::Lookup, false, false);
    }

    unsafe fn fetch<'a>(_: &'a Batch) -> Lookup<'a, T> {
        Lookup(PhantomData)
    }
}

/// Lets a system find entities by the [`Position`] that they had when its stage began.
pub struct Spatial<'a>(PhantomData<&'a ()>);

impl Spatial<'_> {
    /// The entities within a distance of a point.
    pub fn within(&self, point: Position, radius: f32, Filter(filter): Filter) -> Rows<Found> {
        // SAFETY: these are the look-up's key and row.
        unsafe { answers::list(raw::Within { filter, radius }, point, 0) }
    }

    /// [`within`](Self::within) for many points in one call.
    pub fn within_each(
        &self,
        points: &[Position],
        radius: f32,
        Filter(filter): Filter,
    ) -> Lists<Found> {
        // SAFETY: these are the look-up's key and row.
        unsafe { answers::lists(raw::Within { filter, radius }, points) }
    }

    /// The entities inside a box, edges included.
    pub fn in_box(&self, bounds: Bounds, Filter(filter): Filter) -> Rows<Found> {
        // SAFETY: these are the look-up's key and row.
        unsafe { answers::list(raw::InBox { filter }, bounds, 0) }
    }

    /// [`in_box`](Self::in_box) for many boxes in one call.
    pub fn in_box_each(&self, bounds: &[Bounds], Filter(filter): Filter) -> Lists<Found> {
        // SAFETY: these are the look-up's key and row.
        unsafe { answers::lists(raw::InBox { filter }, bounds) }
    }

    /// Up to `limit` entities within a distance of a point, nearest first. One at the point counts.
    pub fn nearest(
        &self,
        point: Position,
        limit: u32,
        radius: f32,
        Filter(filter): Filter,
    ) -> Rows<Found> {
        let request = raw::Nearest {
            filter,
            limit,
            radius,
        };
        // SAFETY: these are the look-up's key and row.
        unsafe { answers::list(request, point, 0) }
    }

    /// [`nearest`](Self::nearest) for many points in one call.
    pub fn nearest_each(
        &self,
        points: &[Position],
        limit: u32,
        radius: f32,
        Filter(filter): Filter,
    ) -> Lists<Found> {
        let request = raw::Nearest {
            filter,
            limit,
            radius,
        };
        // SAFETY: these are the look-up's key and row.
        unsafe { answers::lists(request, points) }
    }
}

// SAFETY: it takes no slot.
unsafe impl Param for Spatial<'_> {
    type Item<'a> = Spatial<'a>;

    fn declare(_: &mut Mod, signature: &mut Signature) {
        signature.record.spatial = true;
    }

    unsafe fn fetch<'a>(_: &'a Batch) -> Spatial<'a> {
        Spatial(PhantomData)
    }
}

impl Tick {
    /// Whether the entity exists.
    pub fn exists(&self, entity: Entity) -> bool {
        self.matches(entity, Filter::ANY)
    }

    /// Whether the entity exists and matches a filter.
    pub fn matches(&self, entity: Entity, Filter(filter): Filter) -> bool {
        // SAFETY: the look-up's key is an entity, and it answers yes or no.
        unsafe { answers::yes(raw::Matches { filter }, entity) }
    }

    /// [`matches`](Self::matches) for many entities in one call.
    pub fn matches_each(&self, entities: &[Entity], Filter(filter): Filter) -> YesNo {
        // SAFETY: as in `matches`.
        unsafe { answers::yes_no(raw::Matches { filter }, entities) }
    }

    /// How many entities matched a filter when the stage began.
    pub fn count(&self, Filter(filter): Filter) -> u32 {
        // SAFETY: the look-up has no key, and its row is a `u32`.
        unsafe { answers::one(raw::Count { filter }, ()) }.unwrap_or(0)
    }

    /// The entities that matched a filter when the stage began.
    pub fn select(&self, Filter(filter): Filter) -> Rows<Entity> {
        // SAFETY: the look-up has no key, and its rows are entities.
        unsafe { answers::list(raw::Select { filter }, (), 0) }
    }

    /// Reads an asset of a kind that a mod defined.
    #[track_caller]
    pub fn read_asset<T: AssetKind>(&self, asset: Ref<T>) -> Option<T> {
        let r#type = number::<T>();
        // SAFETY: the key is an asset, and the row is of the type that the request names.
        unsafe { answers::one(raw::ReadAsset { r#type }, asset) }
    }

    /// [`read_asset`](Self::read_asset) for many assets in one call.
    #[track_caller]
    pub fn read_asset_each<T: AssetKind>(&self, assets: &[Ref<T>]) -> Each<T> {
        let r#type = number::<T>();
        // SAFETY: as in `read_asset`.
        unsafe { answers::each(raw::ReadAsset { r#type }, assets) }
    }
}
