//! Effects that a program writes itself.

use std::{fmt, sync::Arc, time::Duration};

use crate::{Format, Result, error::contain, worker::DropLater};

/// An effect of your own, for [`Insert::custom`](crate::Insert::custom).
///
/// It runs on the audio thread, so it should not lock, wait, allocate or call aloud. To control it,
/// share atomics with it. It is never dropped there.
pub trait CustomEffect: Send + 'static {
    /// Replaces the input by the output. There is a slice for each channel of the format that the
    /// effect was made for, and all have the same length, from 1 to 512.
    ///
    /// The length varies. The output has the same bits at any block size if this treats a frame the
    /// same wherever it falls.
    fn process(&mut self, channels: &mut [&mut [f32]]);

    /// How long its output can last after its input has fallen silent, by default a second. After
    /// that it is faded out, and is not called until there is input again. It is asked once.
    ///
    /// An effect that sounds by itself gives [`Duration::MAX`], and is called from the start.
    fn tail(&self) -> Duration {
        Duration::from_secs(1)
    }
}

struct Boxed<E: CustomEffect>(DropLater<E>);

impl<E: CustomEffect> CustomEffect for Boxed<E> {
    fn process(&mut self, channels: &mut [&mut [f32]]) {
        self.0.process(channels);
    }

    fn tail(&self) -> Duration {
        self.0.tail()
    }
}

/// Makes instances of one custom effect. Clones are equal, and no others are.
#[doc(hidden)]
#[derive(Clone)]
pub struct EffectFactory(Arc<dyn Fn(Format) -> Box<dyn CustomEffect> + Send + Sync>);

impl EffectFactory {
    pub(crate) fn new<E: CustomEffect>(make: impl Fn(Format) -> E + Send + Sync + 'static) -> Self {
        let make = DropLater::new(make);
        Self(Arc::new(move |format| Box::new(Boxed(DropLater::new(make(format))))))
    }

    /// A new instance, and its tail.
    pub(crate) fn make(&self, format: Format) -> Result<(Box<dyn CustomEffect>, Duration)> {
        contain("a custom effect", || {
            let effect = self.0(format);
            let tail = effect.tail();
            (effect, tail)
        })
    }
}

impl PartialEq for EffectFactory {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for EffectFactory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EffectFactory").finish_non_exhaustive()
    }
}
