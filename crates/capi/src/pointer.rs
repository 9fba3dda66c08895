//! The pointers that cross the C boundary. No other module follows one.
//!
//! A C caller promises that each is null or leads to as many values as OpenAL specifies for that
//! call. The types here carry that promise, so only the C ABI or an `unsafe` constructor makes
//! them, and each entry point asks for no more values than its specification names.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    ffi::{CStr, c_char, c_void},
    ptr, slice,
};

use parking_lot::Mutex;

use crate::{
    AL_INVALID_VALUE,
    error::{Result, refuse},
};

/// A pointer that is only passed on, such as a callback's user data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Address(pub *mut c_void);

// SAFETY: the library never follows it, and OpenAL tells programs that callbacks run on any thread.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

/// Values that the caller passes in.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(*const T);

/// Room for values that the caller gets back.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// A C string, passed in or handed back.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

/// A number of values, which C gives with a sign.
#[inline]
pub(crate) fn count(count: i32) -> Result<usize> {
    match count {
        0.. => Ok(count as usize),
        _ => refuse!(AL_INVALID_VALUE, "the size {count} is negative"),
    }
}

#[inline]
fn check<T>(pointer: *const T) -> Result<()> {
    if pointer.is_null() { refuse!(AL_INVALID_VALUE, "a pointer is null") } else { Ok(()) }
}

impl<T: Copy> In<T> {
    pub const NULL: Self = Self(ptr::null());

    /// # Safety
    ///
    /// While it is used, `pointer` must lead to all the values that the call will read.
    pub const unsafe fn new(pointer: *const T) -> Self {
        Self(pointer)
    }

    #[inline]
    pub(crate) fn get(self, index: usize) -> Result<T> {
        check(self.0)?;
        // SAFETY: it is not null, so the caller has promised this value.
        Ok(unsafe { self.0.add(index).read_unaligned() })
    }

    #[inline]
    pub(crate) fn array<const N: usize>(self) -> Result<[T; N]> {
        In(self.0.cast::<[T; N]>()).get(0)
    }

    /// A list of `length` values. An empty one needs no pointer.
    #[inline]
    pub(crate) fn list(&self, length: i32) -> Result<&[T]> {
        let length @ 1.. = count(length)? else { return Ok(&[]) };
        check(self.0)?;
        if !self.0.is_aligned() {
            return refuse!(AL_INVALID_VALUE, "the list at {:p} is misaligned", self.0);
        }
        // SAFETY: it is aligned and not null, so the caller has promised these values.
        Ok(unsafe { slice::from_raw_parts(self.0, length) })
    }

    pub(crate) fn is_null(self) -> bool {
        self.0.is_null()
    }
}

impl<T: Copy> Out<T> {
    pub const NULL: Self = Self(ptr::null_mut());

    /// # Safety
    ///
    /// While it is used, `pointer` must lead to room for all the values that the call will write.
    pub const unsafe fn new(pointer: *mut T) -> Self {
        Self(pointer)
    }

    pub(crate) fn is_null(self) -> bool {
        self.0.is_null()
    }

    #[inline]
    pub(crate) fn check(self) -> Result<()> {
        check(self.0)
    }

    /// Checks that a list of `length` values can be written. An empty one needs no pointer.
    #[inline]
    pub(crate) fn room_for(self, length: i32) -> Result<usize> {
        match count(length)? {
            0 => Ok(0),
            length => self.check().map(|()| length),
        }
    }

    #[inline]
    pub(crate) fn set(self, index: usize, value: T) {
        if !self.0.is_null() {
            // SAFETY: it is not null, so the caller has promised this room.
            unsafe { self.0.add(index).write_unaligned(value) }
        }
    }

    #[inline]
    pub(crate) fn fill(self, values: impl IntoIterator<Item = T>) {
        for (index, value) in values.into_iter().enumerate() {
            self.set(index, value);
        }
    }
}

impl Out<u8> {
    /// The room itself, cleared.
    pub(crate) fn zeroed(&mut self, bytes: usize) -> &mut [u8] {
        if self.0.is_null() {
            return &mut [];
        }
        // SAFETY: the caller has promised this room, and it is initialised before it is borrowed.
        unsafe {
            self.0.write_bytes(0, bytes);
            slice::from_raw_parts_mut(self.0, bytes)
        }
    }
}

impl Text {
    pub const NULL: Self = Self(ptr::null());

    /// # Safety
    ///
    /// `text` must outlive the uses of the result.
    pub const unsafe fn new(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub const fn as_ptr(self) -> *const c_char {
        self.0
    }

    /// The string, unless the pointer is null.
    pub fn read(&self) -> Option<Cow<'_, str>> {
        // SAFETY: it is not null, so it is one of ours or the caller has promised a terminator.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_string_lossy())
    }

    /// `length` bytes, or with a negative length those before the terminator.
    pub(crate) fn bytes(&self, length: i32) -> Result<&[u8]> {
        if length == 0 {
            return Ok(&[]);
        }
        check(self.0)?;
        // SAFETY: it is not null, so the caller has promised these bytes or a terminator.
        Ok(unsafe {
            match usize::try_from(length) {
                Ok(length) => slice::from_raw_parts(self.0.cast(), length),
                Err(_) => CStr::from_ptr(self.0).to_bytes(),
            }
        })
    }

    pub(crate) fn required(&self) -> Result<Cow<'_, str>> {
        self.read().map_or_else(|| refuse!(AL_INVALID_VALUE, "the name is null"), Ok)
    }

    /// A copy that lasts for ever, since programs keep such pointers. Equal strings share one.
    pub(crate) fn keep(text: &str) -> Self {
        static KEPT: Mutex<BTreeSet<Box<str>>> = Mutex::new(BTreeSet::new());
        let (mut kept, text) = (KEPT.lock(), format!("{text}\0"));
        kept.insert(text.as_str().into());
        kept.get(text.as_str()).map_or(Self::NULL, |text| Self(text.as_ptr().cast()))
    }

    /// Strings one after another, ended by an empty one.
    pub(crate) fn keep_list(names: &[String]) -> Self {
        Self::keep(&(names.join("\0") + "\0"))
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::NULL
    }
}
