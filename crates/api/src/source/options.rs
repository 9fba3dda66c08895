//! What a program says about a source that does not shape its sound.

use aloud_core::{OnDrop, Result};

use super::Source;

#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    /// A copy of the actor's, for the getter.
    pub tag: u64,
    pub on_drop: OnDrop,
}

impl Source {
    pub(super) fn options(&self) -> Options {
        self.options.lock().as_deref().copied().unwrap_or_default()
    }

    /// Those of a new source. The defaults cost no call and no memory.
    pub(super) fn set_options(&self, Options { tag, on_drop }: Options) -> Result<()> {
        if on_drop != OnDrop::default() {
            self.set_on_drop(on_drop);
        }
        if tag == 0 { Ok(()) } else { self.set_tag(tag) }
    }

    /// Gives the source a number of your choice, such as an entity's. Its [events](crate::Event)
    /// carry that from now on, also after the handle is dropped.
    pub fn set_tag(&self, tag: u64) -> Result<()> {
        let mut options = self.options.lock();
        self.context.engine().set_source_tag(self.context.id(), self.id, tag)?;
        options.get_or_insert_default().tag = tag;
        Ok(())
    }

    /// The tag, at first 0.
    pub fn tag(&self) -> u64 {
        self.options().tag
    }

    /// Chooses what happens when this handle is dropped.
    pub fn set_on_drop(&self, on_drop: OnDrop) {
        self.options.lock().get_or_insert_default().on_drop = on_drop;
    }

    /// What happens when this handle is dropped, at first [`OnDrop::PlayOut`].
    pub fn on_drop(&self) -> OnDrop {
        self.options().on_drop
    }
}
