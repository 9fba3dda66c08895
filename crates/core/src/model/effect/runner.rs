//! An effect at work in the renderer.

use aloud_dsp::Isa;
use aloud_dsp::effect::{
    AutowahProcessor, ChorusProcessor, CompressorProcessor, ConvolutionProcessor,
    DedicatedProcessor, DistortionProcessor, EchoProcessor, EqualizerProcessor, FieldAdapter,
    FrequencyShifterProcessor, IdleBypass, ImpulseResponse, OutOfMemory, PitchShifterProcessor,
    Processor, ReverbProcessor, RingModulatorProcessor, Signal, VocalMorpherProcessor, try_boxed,
};

use super::Effect;
use crate::{Error, Result};

impl From<OutOfMemory> for Error {
    fn from(OutOfMemory { bytes }: OutOfMemory) -> Self {
        Self::out_of_memory(bytes)
    }
}

/// Pairs each variant of [`Effect`] with the processor that applies it.
macro_rules! processors {
    ($($effect:ident => $processor:ty,)+) => {
        /// Each is a slice of one, which is the only box whose allocation can fail gracefully.
        #[derive(Debug)]
        enum AnyProcessor {
            $($effect(Box<[$processor]>),)+
        }

        impl AnyProcessor {
            fn new(effect: &Effect, rate: u32, signal: Signal) -> Result<Self> {
                Ok(match effect {
                    $(Effect::$effect(_) => {
                        Self::$effect(try_boxed(1, |_| Processor::new(rate, signal))?)
                    })+
                })
            }

            fn update(&mut self, effect: &Effect) {
                match (self, *effect) {
                    $((Self::$effect(it), Effect::$effect(new)) => it[0].update(&new.into()),)+
                    _ => debug_assert!(false, "a runner cannot change its type of effect"),
                }
            }

            fn as_dyn(&mut self) -> &mut dyn Processor {
                match self {
                    $(Self::$effect(it) => &mut it[0],)+
                }
            }
        }
    };
}

processors! {
    Reverb => ReverbProcessor,
    EaxReverb => ReverbProcessor,
    Echo => EchoProcessor,
    Chorus => ChorusProcessor,
    Flanger => ChorusProcessor,
    Equalizer => EqualizerProcessor,
    Distortion => DistortionProcessor,
    RingModulator => RingModulatorProcessor,
    Compressor => CompressorProcessor,
    PitchShifter => PitchShifterProcessor,
    FrequencyShifter => FrequencyShifterProcessor,
    Autowah => AutowahProcessor,
    VocalMorpher => VocalMorpherProcessor,
    Convolution => ConvolutionProcessor,
    Dialogue => DedicatedProcessor,
    LowFrequency => DedicatedProcessor,
}

/// The state of one effect. Every [`Effect`] given to it must have passed [`Effect::check`].
#[doc(hidden)]
#[derive(Debug)]
pub struct EffectRunner {
    effect: Effect,
    processor: AnyProcessor,
    bypass: IdleBypass,
    /// Only for an effect that makes a field, on speakers.
    adapter: Option<FieldAdapter>,
}

impl EffectRunner {
    /// Allocates all that any settings of this type of effect need at `rate`.
    pub fn new(effect: &Effect, rate: u32, signal: Signal) -> Result<Self> {
        Self::with_response(effect, rate, signal, None)
    }

    /// The same, with the response that a convolution needs. Other effects ignore it.
    pub fn with_response(
        effect: &Effect,
        rate: u32,
        signal: Signal,
        response: Option<&ImpulseResponse>,
    ) -> Result<Self> {
        let makes_field = effect.is_omnidirectional() && effect.dedicated_channel().is_none();
        let (signal, adapter) = match signal {
            Signal::Speakers(speakers) if makes_field => {
                (Signal::Field, Some(FieldAdapter::new(&speakers)?))
            }
            _ => (signal, None),
        };
        let hears_w_alone = signal == Signal::Field && effect.is_omnidirectional();
        let bypass = IdleBypass::new(if hears_w_alone { 1 } else { signal.channels() });
        let mut processor = AnyProcessor::new(effect, rate, signal)?;
        if let (AnyProcessor::Convolution(it), Some(response)) = (&mut processor, response) {
            it[0].load(response)?;
        }
        processor.update(effect);
        processor.as_dyn().reset();
        Ok(Self { effect: *effect, processor, bypass, adapter })
    }

    /// Moves to new settings of the same type of effect, without allocating or clicking.
    pub fn update(&mut self, effect: &Effect) {
        if *effect != self.effect {
            self.effect = *effect;
            self.processor.update(effect);
        }
    }

    /// Whether it has had input whose tail may not be over.
    pub fn is_running(&self) -> bool {
        self.bypass.is_running()
    }

    /// Replaces up to [`BLOCK`](aloud_dsp::BLOCK) frames of input, in the
    /// [planes of its signal](Signal::planes), with the output. Without `has_input` the input is
    /// silence, whatever the planes hold, and so is the output if this returns false.
    pub fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]], has_input: bool) -> bool {
        let mut run = |planes: &mut [&mut [f32]]| {
            self.bypass.process(self.processor.as_dyn(), isa, planes, has_input)
        };
        match &mut self.adapter {
            Some(adapter) => adapter.process(isa, planes, has_input, run),
            None => run(planes),
        }
    }
}
