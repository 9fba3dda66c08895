use super::*;

// effect::Carrier
const _: () = {
    fn traits() where effect::Carrier: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Eq {}
    fn variants(it: effect::Carrier) { match it {
        effect::Carrier::Sine => {}
        effect::Carrier::Sawtooth => {}
        effect::Carrier::Square => {}
    } }
};

// effect::Chorus
const _: () = {
    fn traits() where effect::Chorus: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Default + From<effect::Flanger> {}
    const _: fn(&effect::Chorus) -> &effect::Sweep = |it| &it.waveform;
    const _: fn(&effect::Chorus) -> &i32 = |it| &it.phase;
    const _: fn(&effect::Chorus) -> &f32 = |it| &it.rate;
    const _: fn(&effect::Chorus) -> &f32 = |it| &it.depth;
    const _: fn(&effect::Chorus) -> &f32 = |it| &it.feedback;
    const _: fn(&effect::Chorus) -> &f32 = |it| &it.delay;
    fn literal(it: effect::Chorus) -> effect::Chorus { effect::Chorus { waveform: it.waveform,
        phase: it.phase, rate: it.rate, depth: it.depth, feedback: it.feedback, delay: it.delay } }
};

// effect::Compressor
const _: () = {
    fn traits() where effect::Compressor: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Default {}
    const _: fn(&effect::Compressor) -> &bool = |it| &it.enabled;
    fn literal(it: effect::Compressor) -> effect::Compressor { effect::Compressor { enabled:
        it.enabled } }
};

// effect::Distortion
const _: () = {
    fn traits() where effect::Distortion: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Default {}
    const _: fn(&effect::Distortion) -> &f32 = |it| &it.edge;
    const _: fn(&effect::Distortion) -> &f32 = |it| &it.gain;
    const _: fn(&effect::Distortion) -> &f32 = |it| &it.lowpass_cutoff;
    const _: fn(&effect::Distortion) -> &f32 = |it| &it.eq_center;
    const _: fn(&effect::Distortion) -> &f32 = |it| &it.eq_bandwidth;
    fn literal(it: effect::Distortion) -> effect::Distortion { effect::Distortion { edge: it.edge,
        gain: it.gain, lowpass_cutoff: it.lowpass_cutoff, eq_center: it.eq_center, eq_bandwidth:
        it.eq_bandwidth } }
};

// effect::EaxReverb
const _: () = {
    fn traits1() where effect::Reverb: From<effect::EaxReverb> {}
    fn traits() where effect::EaxReverb: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Default + From<effect::Reverb> {}
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.density;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.diffusion;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.gain;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.gain_hf;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.gain_lf;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.decay_time;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.decay_hf_ratio;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.decay_lf_ratio;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.reflections_gain;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.reflections_delay;
    const _: fn(&effect::EaxReverb) -> &[f32; 3] = |it| &it.reflections_pan;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.late_reverb_gain;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.late_reverb_delay;
    const _: fn(&effect::EaxReverb) -> &[f32; 3] = |it| &it.late_reverb_pan;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.echo_time;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.echo_depth;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.modulation_time;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.modulation_depth;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.air_absorption_gain_hf;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.hf_reference;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.lf_reference;
    const _: fn(&effect::EaxReverb) -> &f32 = |it| &it.room_rolloff_factor;
    const _: fn(&effect::EaxReverb) -> &bool = |it| &it.decay_hf_limit;
    fn literal(it: effect::EaxReverb) -> effect::EaxReverb { effect::EaxReverb { density:
        it.density, diffusion: it.diffusion, gain: it.gain, gain_hf: it.gain_hf, gain_lf:
        it.gain_lf, decay_time: it.decay_time, decay_hf_ratio: it.decay_hf_ratio, decay_lf_ratio:
        it.decay_lf_ratio, reflections_gain: it.reflections_gain, reflections_delay:
        it.reflections_delay, reflections_pan: it.reflections_pan, late_reverb_gain:
        it.late_reverb_gain, late_reverb_delay: it.late_reverb_delay, late_reverb_pan:
        it.late_reverb_pan, echo_time: it.echo_time, echo_depth: it.echo_depth, modulation_time:
        it.modulation_time, modulation_depth: it.modulation_depth, air_absorption_gain_hf:
        it.air_absorption_gain_hf, hf_reference: it.hf_reference, lf_reference: it.lf_reference,
        room_rolloff_factor: it.room_rolloff_factor, decay_hf_limit: it.decay_hf_limit } }
    const _: effect::EaxReverb = effect::EaxReverb::CLOSET;
    const _: effect::EaxReverb = effect::EaxReverb::ROOM;
    const _: effect::EaxReverb = effect::EaxReverb::BATHROOM;
    const _: effect::EaxReverb = effect::EaxReverb::CORRIDOR;
    const _: effect::EaxReverb = effect::EaxReverb::HALL;
    const _: effect::EaxReverb = effect::EaxReverb::CATHEDRAL;
    const _: effect::EaxReverb = effect::EaxReverb::CAVE;
    const _: effect::EaxReverb = effect::EaxReverb::ARENA;
    const _: effect::EaxReverb = effect::EaxReverb::PIPE;
    const _: effect::EaxReverb = effect::EaxReverb::FOREST;
    const _: effect::EaxReverb = effect::EaxReverb::CANYON;
    const _: effect::EaxReverb = effect::EaxReverb::UNDERWATER;
    const _: &[(&str, effect::EaxReverb)] = effect::EaxReverb::PRESETS;
    const _: fn(&str) -> Option<effect::EaxReverb> = effect::EaxReverb::preset;
    const _: effect::EaxReverb = effect::EaxReverb::GENERIC;
};

// effect::Echo
const _: () = {
    fn traits() where effect::Echo: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy
        + Debug + PartialEq + Default {}
    const _: fn(&effect::Echo) -> &f32 = |it| &it.delay;
    const _: fn(&effect::Echo) -> &f32 = |it| &it.lr_delay;
    const _: fn(&effect::Echo) -> &f32 = |it| &it.damping;
    const _: fn(&effect::Echo) -> &f32 = |it| &it.feedback;
    const _: fn(&effect::Echo) -> &f32 = |it| &it.spread;
    fn literal(it: effect::Echo) -> effect::Echo { effect::Echo { delay: it.delay, lr_delay:
        it.lr_delay, damping: it.damping, feedback: it.feedback, spread: it.spread } }
};

// effect::Equalizer
const _: () = {
    fn traits() where effect::Equalizer: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Default {}
    const _: fn(&effect::Equalizer) -> &f32 = |it| &it.low_gain;
    const _: fn(&effect::Equalizer) -> &f32 = |it| &it.low_cutoff;
    const _: fn(&effect::Equalizer) -> &f32 = |it| &it.mid1_gain;
    const _: fn(&effect::Equalizer) -> &f32 = |it| &it.mid1_center;
    const _: fn(&effect::Equalizer) -> &f32 = |it| &it.mid1_width;
    const _: fn(&effect::Equalizer) -> &f32 = |it| &it.mid2_gain;
    const _: fn(&effect::Equalizer) -> &f32 = |it| &it.mid2_center;
    const _: fn(&effect::Equalizer) -> &f32 = |it| &it.mid2_width;
    const _: fn(&effect::Equalizer) -> &f32 = |it| &it.high_gain;
    const _: fn(&effect::Equalizer) -> &f32 = |it| &it.high_cutoff;
    fn literal(it: effect::Equalizer) -> effect::Equalizer { effect::Equalizer { low_gain:
        it.low_gain, low_cutoff: it.low_cutoff, mid1_gain: it.mid1_gain, mid1_center:
        it.mid1_center, mid1_width: it.mid1_width, mid2_gain: it.mid2_gain, mid2_center:
        it.mid2_center, mid2_width: it.mid2_width, high_gain: it.high_gain, high_cutoff:
        it.high_cutoff } }
};

// effect::Flanger
const _: () = {
    fn traits1() where effect::Chorus: From<effect::Flanger> {}
    fn traits() where effect::Flanger: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Default {}
    const _: fn(&effect::Flanger) -> &effect::Sweep = |it| &it.waveform;
    const _: fn(&effect::Flanger) -> &i32 = |it| &it.phase;
    const _: fn(&effect::Flanger) -> &f32 = |it| &it.rate;
    const _: fn(&effect::Flanger) -> &f32 = |it| &it.depth;
    const _: fn(&effect::Flanger) -> &f32 = |it| &it.feedback;
    const _: fn(&effect::Flanger) -> &f32 = |it| &it.delay;
    fn literal(it: effect::Flanger) -> effect::Flanger { effect::Flanger { waveform: it.waveform,
        phase: it.phase, rate: it.rate, depth: it.depth, feedback: it.feedback, delay: it.delay } }
};

// effect::Reverb
const _: () = {
    fn traits1() where effect::EaxReverb: From<effect::Reverb> {}
    fn traits() where effect::Reverb: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + Default + From<effect::EaxReverb> {}
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.density;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.diffusion;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.gain;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.gain_hf;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.decay_time;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.decay_hf_ratio;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.reflections_gain;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.reflections_delay;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.late_reverb_gain;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.late_reverb_delay;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.air_absorption_gain_hf;
    const _: fn(&effect::Reverb) -> &f32 = |it| &it.room_rolloff_factor;
    const _: fn(&effect::Reverb) -> &bool = |it| &it.decay_hf_limit;
    fn literal(it: effect::Reverb) -> effect::Reverb { effect::Reverb { density: it.density,
        diffusion: it.diffusion, gain: it.gain, gain_hf: it.gain_hf, decay_time: it.decay_time,
        decay_hf_ratio: it.decay_hf_ratio, reflections_gain: it.reflections_gain, reflections_delay:
        it.reflections_delay, late_reverb_gain: it.late_reverb_gain, late_reverb_delay:
        it.late_reverb_delay, air_absorption_gain_hf: it.air_absorption_gain_hf,
        room_rolloff_factor: it.room_rolloff_factor, decay_hf_limit: it.decay_hf_limit } }
};

// effect::RingModulator
const _: () = {
    fn traits() where effect::RingModulator: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe +
        Clone + Copy + Debug + PartialEq + Default {}
    const _: fn(&effect::RingModulator) -> &f32 = |it| &it.frequency;
    const _: fn(&effect::RingModulator) -> &f32 = |it| &it.highpass_cutoff;
    const _: fn(&effect::RingModulator) -> &effect::Carrier = |it| &it.waveform;
    fn literal(it: effect::RingModulator) -> effect::RingModulator { effect::RingModulator {
        frequency: it.frequency, highpass_cutoff: it.highpass_cutoff, waveform: it.waveform } }
};

// effect::Sweep
const _: () = {
    fn traits() where effect::Sweep: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy
        + Debug + Default + PartialEq + Eq {}
    fn variants(it: effect::Sweep) { match it {
        effect::Sweep::Sine => {}
        effect::Sweep::Triangle => {}
    } }
};

// effect::EffectError
const _: () = {
    fn traits1() where Error: From<effect::EffectError> {}
    fn traits() where effect::EffectError: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone
        + Debug + PartialEq + std::error::Error + Display {}
    fn variants(it: effect::EffectError) { match it {
        effect::EffectError::OutOfRange { parameter, value, min, max, .. } => { let _: (&'static
            str, f32, f32, f32) = (parameter, value, min, max); }
        effect::EffectError::NotFinite { parameter, value, .. } => { let _: (&'static str, [f32; 3])
            = (parameter, value); }
        _ => {}
    } }
};

// effect::Effect
const _: () = {
    fn traits() where effect::Effect: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone +
        Copy + Debug + PartialEq + From<effect::Reverb> + From<effect::Chorus> +
        From<effect::Distortion> + From<effect::Echo> + From<effect::Flanger> +
        From<effect::RingModulator> + From<effect::Compressor> + From<effect::Equalizer> +
        From<effect::EaxReverb> {}
    fn variants(it: effect::Effect) { match it {
        effect::Effect::Reverb(v0) => { let _: (effect::Reverb,) = (v0,); }
        effect::Effect::EaxReverb(v0) => { let _: (effect::EaxReverb,) = (v0,); }
        effect::Effect::Echo(v0) => { let _: (effect::Echo,) = (v0,); }
        effect::Effect::Chorus(v0) => { let _: (effect::Chorus,) = (v0,); }
        effect::Effect::Flanger(v0) => { let _: (effect::Flanger,) = (v0,); }
        effect::Effect::Equalizer(v0) => { let _: (effect::Equalizer,) = (v0,); }
        effect::Effect::Distortion(v0) => { let _: (effect::Distortion,) = (v0,); }
        effect::Effect::RingModulator(v0) => { let _: (effect::RingModulator,) = (v0,); }
        effect::Effect::Compressor(v0) => { let _: (effect::Compressor,) = (v0,); }
        _ => {}
    } }
    const _: fn(&effect::Effect) -> std::result::Result<(), effect::EffectError> =
        effect::Effect::check;
};
