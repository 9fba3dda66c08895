//! Turns the fuzzer's bytes into arguments: mostly likely ones, and sometimes any at all.

use std::{any::Any, ffi::CString, sync::LazyLock};

use aloud::{BufferId, SlotId, SourceId};
use openal::*;

/// The longest list. A list may start at any of the first `MOST` names of a kind.
const MOST: usize = 4;
/// The most bytes that a buffer is given.
const DATA: usize = 4_096;

static TOKENS: LazyLock<Vec<i32>> = LazyLock::new(|| {
    let mut values: Vec<_> = tokens().map(|token| token.1).collect();
    values.sort_unstable();
    values.dedup();
    values
});
static FORMATS: LazyLock<Vec<i32>> = LazyLock::new(|| {
    tokens().filter(|token| token.0.starts_with("AL_FORMAT")).map(|token| token.1).collect()
});

pub struct Input<'a> {
    bytes: &'a [u8],
    pub open_device: Handle,
    contexts: [Handle; 2],
    /// The latest names of buffers, sources, effects, filters and slots, deleted ones included.
    names: Box<[[u32; 2 * MOST]; 5]>,
    /// What the pointers that were handed out lead to.
    memory: Vec<Box<dyn Any>>,
}

pub trait Value: Copy + 'static {
    fn take(input: &mut Input) -> Self;
}

impl Value for i64 {
    fn take(input: &mut Input) -> Self {
        match input.byte() {
            small @ ..64 => i64::from(small % 8) - 1,
            64..112 => input.token().into(),
            kind @ 112..176 => input.name(usize::from(kind) % 5).into(),
            176..224 => i16::from_le_bytes(input.array()).into(),
            224..240 => input.pick(&[i32::MIN.into(), i32::MAX.into(), i64::MIN, i64::MAX]),
            _ => i64::from_le_bytes(input.array()),
        }
    }
}

impl Value for f64 {
    fn take(input: &mut Input) -> Self {
        let most = f64::from(f32::MAX);
        match input.byte() {
            share @ ..=100 => f64::from(share) / 100.0,
            101..150 => f64::from(i16::from_le_bytes(input.array())) / 16.0,
            150..190 => i64::take(input) as f64,
            190..220 => input.pick(&[most, -most, 1e-45, f64::NAN, f64::INFINITY, f64::MAX, -0.0]),
            220..245 => f32::from_le_bytes(input.array()).into(),
            _ => f64::from_le_bytes(input.array()),
        }
    }
}

impl Value for i32 {
    fn take(input: &mut Input) -> Self {
        i64::take(input) as i32
    }
}

impl Value for f32 {
    fn take(input: &mut Input) -> Self {
        f64::take(input) as f32
    }
}

/// For each kind of object: one name, a list of names, and room for new ones.
macro_rules! names {
    ($($kind:literal: $type:ty = $wrap:expr, $one:ident, $list:ident, $new:ident;)+) => {$(
        pub fn $one(&mut self) -> $type {
            $wrap(self.name($kind))
        }

        pub fn $list(&mut self) -> In<$type> {
            let names = [(); MOST].map(|()| self.$one());
            self.keep(names.into())
        }

        pub fn $new(&mut self) -> Out<$type> {
            let first = usize::from(self.byte()) % MOST;
            // SAFETY: a name is a `u32`, and `MOST` of them fit behind `first`.
            unsafe { Out::new(self.names[$kind][first..].as_mut_ptr().cast()) }
        }
    )+};
}

/// Fills the room with a pattern, and says that it wrote no more than `user` bytes.
unsafe extern "C" fn supply(user: Address, data: *mut u8, size: i32) -> i32 {
    // SAFETY: the library promises this much room.
    unsafe { data.write_bytes(user.0.addr() as u8, size as usize) };
    user.0.addr() as i32
}

impl<'a> Input<'a> {
    /// Starts with a few objects of each kind and two sources playing, one through an effect.
    pub fn with_scene(bytes: &'a [u8]) -> Self {
        let (open_device, (names, memory)) =
            (alcLoopbackOpenDeviceSOFT(Text::NULL), Default::default());
        let mut it = Self { bytes: &[], open_device, contexts: [Handle::NULL; 2], names, memory };
        it.contexts[0] = alcCreateContext(open_device, it.attributes());
        alcMakeContextCurrent(it.contexts[0]);
        alGenBuffers(MOST as i32, it.new_buffers());
        alGenSources(MOST as i32, it.new_sources());
        alGenEffects(2, it.new_effects());
        alGenFilters(2, it.new_filters());
        alGenAuxiliaryEffectSlots(2, it.new_slots());
        let [buffers, sources, effects, filters, slots] = *it.names;
        for (buffer, size) in [(buffers[0], 2_000), (buffers[1], 2), (buffers[2], 600)] {
            alBufferData(BufferId(buffer), AL_FORMAT_MONO16, it.data(), size, 44_100);
        }
        alEffecti(effects[0], AL_EFFECT_TYPE, AL_EFFECT_EQUALIZER);
        alEffecti(effects[1], AL_EFFECT_TYPE, AL_EFFECT_EAXREVERB);
        alFilteri(filters[0], AL_FILTER_TYPE, AL_FILTER_BANDPASS);
        alAuxiliaryEffectSloti(SlotId(slots[0]), AL_EFFECTSLOT_EFFECT, effects[0] as i32);
        let [attached, queued, ..] = sources.map(SourceId);
        alSourcei(attached, AL_BUFFER, buffers[0] as i32);
        alSourcei(attached, AL_LOOPING, AL_TRUE);
        alSource3i(attached, AL_AUXILIARY_SEND_FILTER, slots[0] as i32, 0, filters[0] as i32);
        alSourceQueueBuffers(queued, 2, it.keep(vec![BufferId(buffers[1]), BufferId(buffers[2])]));
        alSourcePlayv(2, it.keep(vec![attached, queued]));
        assert_eq!((alGetError(), alcGetCurrentContext()), (AL_NO_ERROR, it.contexts[0]));
        Self { bytes, ..it }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    fn byte(&mut self) -> u8 {
        self.bytes.split_off_first().copied().unwrap_or(0)
    }

    fn array<const N: usize>(&mut self) -> [u8; N] {
        [(); N].map(|()| self.byte())
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.byte()) % choices.len()]
    }

    /// One of `likely`, unless the next byte asks for any value.
    fn usually(&mut self, likely: &[i32]) -> i32 {
        match self.byte() {
            u8::MAX => i32::from_le_bytes(self.array()),
            index => likely[usize::from(index) % likely.len()],
        }
    }

    fn keep<T: Copy + 'static>(&mut self, values: Vec<T>) -> In<T> {
        let pointer = values.as_ptr();
        self.memory.push(Box::new(values));
        // SAFETY: the values last as long as the input, and each caller makes enough for any call.
        unsafe { In::new(pointer) }
    }

    fn name(&mut self, kind: usize) -> u32 {
        let names = self.names[kind].map(|name| name as i32);
        self.usually(&[&names[..MOST], &names].concat()) as u32
    }

    names! {
        0: BufferId = BufferId, buffer, buffers, new_buffers;
        1: SourceId = SourceId, source, sources, new_sources;
        2: u32 = u32::from, effect, effects, new_effects;
        3: u32 = u32::from, filter, filters, new_filters;
        4: SlotId = SlotId, slot, slots, new_slots;
    }

    pub fn token(&mut self) -> i32 {
        match usize::from(u16::from_le_bytes(self.array())) {
            0xff00.. => i32::from_le_bytes(self.array()),
            index => TOKENS[index % TOKENS.len()],
        }
    }

    pub fn format(&mut self) -> i32 {
        self.usually(&FORMATS)
    }

    pub fn rate(&mut self) -> i32 {
        self.usually(&[48_000, 44_100, 8_000, 384_000, 768_000, 1])
    }

    pub fn flag(&mut self) -> u8 {
        self.byte() % 3
    }

    pub fn count(&mut self) -> i32 {
        self.pick(&[1, 1, 1, 2, 3, MOST as i32, 0, -1, i32::MIN])
    }

    pub fn size(&mut self) -> i32 {
        (i32::from(self.byte()) * self.pick(&[1, 4, 16, 36, 38, 56, -1])) % DATA as i32
    }

    pub fn value<T: Value>(&mut self) -> T {
        T::take(self)
    }

    /// Enough for the longest list, and for an orientation.
    pub fn values<T: Value>(&mut self) -> In<T> {
        let values = [(); 6].map(|()| self.value());
        self.keep(values.into())
    }

    pub fn room<T: Copy + 'static>(&mut self) -> Out<T> {
        let mut room = Vec::<T>::with_capacity(6);
        let pointer = room.as_mut_ptr();
        self.memory.push(Box::new(room));
        // SAFETY: it lasts as long as the input, and no list, table or vector is longer.
        unsafe { Out::new(pointer) }
    }

    pub fn data(&mut self) -> In<u8> {
        let pattern = self.array::<7>().map(|byte| byte ^ 0x35);
        self.keep(pattern.repeat(DATA.div_ceil(pattern.len())))
    }

    pub fn text(&mut self) -> Text {
        let text = CString::new(self.array::<6>()).unwrap_or_default();
        // SAFETY: the text lasts as long as the input.
        let pointer = unsafe { Text::new(&text) };
        self.memory.push(Box::new(text));
        pointer
    }

    pub fn callback(&mut self) -> Option<BufferCallback> {
        Some(supply)
    }

    pub fn user(&mut self) -> Address {
        Address(std::ptr::without_provenance_mut(self.value::<i32>() as usize))
    }

    pub fn attributes(&mut self) -> In<i32> {
        let layouts = [ALC_STEREO_SOFT, ALC_MONO_SOFT, ALC_QUAD_SOFT, ALC_7POINT1_SOFT];
        let types = [ALC_FLOAT_SOFT, ALC_FLOAT_SOFT, ALC_SHORT_SOFT, ALC_UNSIGNED_INT_SOFT];
        let pairs = [
            [ALC_FREQUENCY, self.rate()],
            [ALC_FORMAT_CHANNELS_SOFT, self.usually(&layouts)],
            [ALC_FORMAT_TYPE_SOFT, self.usually(&types)],
            [ALC_HRTF_SOFT, self.flag().into()],
            [self.token(), self.value()],
            [0, 0],
        ];
        self.keep(pairs.concat())
    }

    pub fn device(&mut self) -> Handle {
        if self.byte() < 240 { self.open_device } else { self.context() }
    }

    pub fn context(&mut self) -> Handle {
        let [first, second] = self.contexts;
        self.pick(&[first, second, first, Handle::NULL, Handle(8), self.open_device])
    }

    pub fn new_context(&mut self) -> &mut Handle {
        &mut self.contexts[self.bytes.len() % 2]
    }
}
