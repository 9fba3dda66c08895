//! What a program adds to its recordings: names and markers. Neither changes the sound.

use aloud_core::{Result, raw::BufferSetting};

use crate::{Buffer, Device, Source};

impl Device {
    /// Puts a marker, such as `"boss appears"`, after the sound that has been rendered so far, in
    /// the [recording](Self::record) and the [history](Self::keep_history). With neither it does
    /// nothing. The first 500 characters are kept.
    pub fn mark(&self, text: &str) {
        self.engine().mark(text);
    }
}

impl Buffer {
    /// Sets what recordings call its sound, in the plays that follow. The name outlasts a fill, and
    /// an empty one is none. A loaded file has the file's name at first.
    ///
    /// A buffer with a [callback](Self::fill_with) must be named before it is attached.
    pub fn set_name(&self, name: &str) -> Result<()> {
        self.device().engine().set_buffer(self.id(), BufferSetting::Name(name.into()))
    }
}

impl Source {
    /// Sets what recordings call the source, such as `"guard 3"`. An empty name is none.
    pub fn set_name(&self, name: &str) -> Result<()> {
        self.context().engine().name_source(self.context().id(), self.id(), name)
    }
}
