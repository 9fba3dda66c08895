//! An effect at work in the renderer.

use aloud_dsp::Isa;
use aloud_dsp::effect::{
    ChorusProcessor, CompressorProcessor, DistortionProcessor, EchoProcessor, EqualizerProcessor,
    Gate, Processor, ReverbProcessor, RingModulatorProcessor,
};

use super::Effect;

/// Pairs each variant of [`Effect`] with the processor that applies it.
macro_rules! units {
    ($($effect:ident => $processor:ty,)+) => {
        #[derive(Debug)]
        enum Unit {
            $($effect(Box<$processor>),)+
        }

        impl Unit {
            fn new(effect: &Effect, rate: u32) -> Self {
                match effect {
                    $(Effect::$effect(_) => Self::$effect(Box::new(Processor::new(rate))),)+
                }
            }

            fn update(&mut self, effect: &Effect) {
                match (self, *effect) {
                    $((Self::$effect(unit), Effect::$effect(new)) => unit.update(&new.into()),)+
                    _ => debug_assert!(false, "a runner cannot change its type of effect"),
                }
            }

            fn processor(&mut self) -> &mut dyn Processor {
                match self {
                    $(Self::$effect(unit) => &mut **unit,)+
                }
            }
        }
    };
}

units! {
    Reverb => ReverbProcessor,
    EaxReverb => ReverbProcessor,
    Echo => EchoProcessor,
    Chorus => ChorusProcessor,
    Flanger => ChorusProcessor,
    Equalizer => EqualizerProcessor,
    Distortion => DistortionProcessor,
    RingModulator => RingModulatorProcessor,
    Compressor => CompressorProcessor,
}

/// The state of one effect. Every [`Effect`] given to it must have passed [`Effect::check`].
#[doc(hidden)]
#[derive(Debug)]
pub struct EffectRunner {
    effect: Effect,
    unit: Unit,
    gate: Gate,
}

impl EffectRunner {
    /// Allocates all that any settings of this type of effect need at `rate`.
    pub fn new(effect: &Effect, rate: u32) -> Self {
        let mut unit = Unit::new(effect, rate);
        unit.update(effect);
        // Touch the memory now, so that the audio thread does not fault it in.
        unit.processor().rest();
        Self { effect: *effect, unit, gate: Gate::default() }
    }

    /// Moves to new settings of the same type of effect, without allocating or clicking.
    pub fn update(&mut self, effect: &Effect) {
        if *effect != self.effect {
            self.effect = *effect;
            self.unit.update(effect);
        }
    }

    /// Takes up to [`BLOCK`](aloud_dsp::BLOCK) frames of left and right, where `None` means
    /// silence. Either overwrites front left, front right, rear left and rear right and returns
    /// true, or leaves them alone and returns false, which means silence.
    pub fn process(
        &mut self,
        isa: Isa,
        input: Option<[&[f32]; 2]>,
        output: [&mut [f32]; 4],
    ) -> bool {
        self.gate.process(self.unit.processor(), isa, input, output)
    }
}
