//! The attribute lists with which programs ask for a format, sources, sends, HRTF and a limiter.

use crate::{ALC_CONTEXT_FLAGS_EXT, In, error::Result};

/// Keys and their values. Unknown keys are ignored, as OpenAL asks.
#[derive(Default)]
pub(crate) struct Attributes(Vec<(i32, i32)>);

impl Attributes {
    /// Reads pairs up to the key 0. A null list is an empty one.
    pub fn read(list: In<i32>) -> Result<Self> {
        let mut pairs = Vec::new();
        while !list.is_null() {
            match list.get(2 * pairs.len())? {
                0 => break,
                key => pairs.push((key, list.get(2 * pairs.len() + 1)?)),
            }
        }
        Ok(Self(pairs))
    }

    /// Whether it asks for anything of the device, as against the new context.
    pub fn concern_the_device(&self) -> bool {
        self.0.iter().any(|pair| pair.0 != ALC_CONTEXT_FLAGS_EXT)
    }

    /// The last value given for `key`.
    pub fn get(&self, key: i32) -> Option<i32> {
        self.0.iter().rfind(|pair| pair.0 == key).map(|pair| pair.1)
    }

    /// A number of things, which is only a wish and so is never refused.
    pub fn amount(&self, key: i32) -> Option<usize> {
        self.get(key).map(|value| value.max(0) as usize)
    }

    /// A switch, unless the program does not care.
    pub fn switch(&self, key: i32) -> Option<bool> {
        self.get(key).filter(|value| matches!(value, 0 | 1)).map(|value| value == 1)
    }
}
