//! Allocation that fails with an error, where the standard library's would abort.

/// The memory for an effect could not be had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory {
    /// The size of the allocation that failed.
    pub bytes: usize,
}

/// `count` values, each from its index.
pub fn try_boxed<T>(
    count: usize,
    mut make: impl FnMut(usize) -> Result<T, OutOfMemory>,
) -> Result<Box<[T]>, OutOfMemory> {
    let mut values = reserve(count)?;
    for index in 0..count {
        values.push(make(index)?);
    }
    Ok(values.into_boxed_slice())
}

/// `count` copies of `value`.
pub fn try_filled<T: Clone>(count: usize, value: T) -> Result<Box<[T]>, OutOfMemory> {
    let mut values = reserve(count)?;
    values.resize(count, value);
    Ok(values.into_boxed_slice())
}

fn reserve<T>(count: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut values = Vec::new();
    let bytes = count.saturating_mul(size_of::<T>());
    values.try_reserve_exact(count).map_err(|_| OutOfMemory { bytes })?;
    Ok(values)
}
