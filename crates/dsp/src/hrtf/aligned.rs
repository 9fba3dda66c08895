//! Floats that start on a cache line, so that no vector of them straddles two.

use std::ops::{Deref, DerefMut};

use crate::window::WIDEST;

pub struct Aligned {
    floats: Vec<f32>,
    start: usize,
}

impl Aligned {
    pub fn zeros(len: usize) -> Self {
        let mut floats = vec![0.0f32; len + WIDEST];
        let start = floats.as_ptr().align_offset(size_of::<[f32; WIDEST]>()).min(WIDEST);
        floats.truncate(start + len);
        Self { floats, start }
    }
}

impl Deref for Aligned {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.floats[self.start..]
    }
}

impl DerefMut for Aligned {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.floats[self.start..]
    }
}
