//! The names of one device's filters or effects.

use aloud::raw::within_limit;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::{
    AL_INVALID_NAME, Out,
    error::{Result, refuse},
};

/// Filters, or effects, alive at once on one device.
const MAX_OBJECTS: u64 = 1 << 20;

pub(crate) trait Object: Copy + Default {
    const NOUN: &str;
}

/// Name 0 is the null object, which can be attached and deleted but has no properties.
#[derive(Default)]
pub(crate) struct Objects<T>(Mutex<Named<T>>);

#[derive(Default)]
struct Named<T> {
    objects: FxHashMap<u32, T>,
    /// Names count up, so a deleted one stays invalid for long.
    latest: u32,
}

fn missing<T: Object, U>(name: u32) -> Result<U> {
    refuse!(AL_INVALID_NAME, "{} {name} was deleted or never existed", T::NOUN)
}

impl<T: Object> Objects<T> {
    pub fn generate(&self, count: i32, names: Out<u32>) -> Result<()> {
        let (count, Named { objects, latest }) = (names.room_for(count)?, &mut *self.0.lock());
        let before = objects.len();
        within_limit("EFX objects", (before + count) as u64, MAX_OBJECTS)?;
        while objects.len() < before + count {
            *latest = *latest % i32::MAX as u32 + 1;
            names.set(objects.len() - before, *latest);
            objects.entry(*latest).or_default();
        }
        Ok(())
    }

    /// Deletes all of `names`, or none of them.
    pub fn delete(&self, names: &[u32]) -> Result<()> {
        let objects = &mut self.0.lock().objects;
        if let Some(&name) = names.iter().find(|&&it| it != 0 && !objects.contains_key(&it)) {
            return missing::<T, _>(name);
        }
        for name in names {
            objects.remove(name);
        }
        Ok(())
    }

    pub fn exists(&self, name: u32) -> bool {
        name == 0 || self.0.lock().objects.contains_key(&name)
    }

    pub fn with<U>(&self, name: u32, body: impl FnOnce(&mut T) -> Result<U>) -> Result<U> {
        self.0.lock().objects.get_mut(&name).map_or_else(|| missing::<T, _>(name), body)
    }

    /// What attaching `name` copies.
    pub fn copy(&self, name: u32) -> Result<T> {
        if name == 0 { Ok(T::default()) } else { self.with(name, |object| Ok(*object)) }
    }
}
