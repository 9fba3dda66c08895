//! The part of the C API that the scenes use, loaded from any library.
#![expect(unsafe_code, reason = "the peer can only be reached through its C interface")]
#![expect(non_snake_case, reason = "the functions keep their C names")]

use std::ffi::{CStr, CString, c_char, c_void};

pub const PITCH: i32 = 0x1003;
pub const POSITION: i32 = 0x1004;
pub const VELOCITY: i32 = 0x1006;
pub const LOOPING: i32 = 0x1007;
pub const BUFFER: i32 = 0x1009;
pub const GAIN: i32 = 0x100A;
pub const SOURCE_STATE: i32 = 0x1010;
pub const PLAYING: i32 = 0x1012;
pub const BUFFERS_PROCESSED: i32 = 0x1016;
pub const SAMPLE_OFFSET: i32 = 0x1025;
pub const SOURCE_RESAMPLER: i32 = 0x1212;
pub const DIRECT_FILTER: i32 = 0x20005;
pub const SEND_FILTER: i32 = 0x20006;

type Handle = *mut c_void;

/// Binds each function by name. Pointers are typed as references, so a call is safe as long as it
/// passes a count of 1, or the size of its slice, which the few callers below do.
macro_rules! functions {
    ($($visibility:vis $name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        pub struct OpenAl {
            device: Handle,
            $($visibility $name: extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        fn bind(path: &str) -> OpenAl {
            // SAFETY: the file is an OpenAL library, which is never unloaded, and each type is that
            // of the function's C declaration.
            unsafe {
                let library = Box::leak(Box::new(libloading::Library::new(path).unwrap()));
                let find: extern "C" fn(Handle, *const c_char) -> Handle =
                    *library.get(b"alcGetProcAddress").unwrap();
                let address = |name: &str| {
                    let address = find(std::ptr::null_mut(), CString::new(name).unwrap().as_ptr());
                    assert!(!address.is_null(), "there is no {name}");
                    address
                };
                OpenAl {
                    device: std::ptr::null_mut(),
                    $($name: std::mem::transmute::<Handle, extern "C" fn($($argument),*) $(-> $result)?>(
                        address(stringify!($name)),
                    ),)*
                }
            }
        }
    };
}

functions! {
    alcLoopbackOpenDeviceSOFT(*const c_char) -> Handle;
    alcCreateContext(Handle, *const i32) -> Handle;
    alcMakeContextCurrent(Handle) -> u8;
    alcRenderSamplesSOFT(Handle, *mut f32, i32);
    alGetStringiSOFT(i32, i32) -> *const c_char;
    alGetInteger(i32) -> i32;
    alcGetIntegerv(Handle, i32, i32, &mut i32);
    alcGetStringiSOFT(Handle, i32, i32) -> *const c_char;
    alBufferData(u32, i32, *const u8, i32, i32);
    alGetSourcei(u32, i32, &mut i32);
    pub alGetSourcef(u32, i32, &mut f32);
    pub alGetError() -> i32;
    pub alGenBuffers(i32, &mut u32);
    pub alGenSources(i32, &mut u32);
    pub alGenEffects(i32, &mut u32);
    pub alGenFilters(i32, &mut u32);
    pub alGenAuxiliaryEffectSlots(i32, &mut u32);
    pub alDeleteSources(i32, &u32);
    pub alSourceQueueBuffers(u32, i32, &u32);
    pub alSourceUnqueueBuffers(u32, i32, &mut u32);
    pub alSourcei(u32, i32, i32);
    pub alSource3i(u32, i32, i32, i32, i32);
    pub alSourcef(u32, i32, f32);
    pub alSource3f(u32, i32, f32, f32, f32);
    pub alSourcePlay(u32);
    pub alSourceStop(u32);
    pub alEffecti(u32, i32, i32);
    pub alFilteri(u32, i32, i32);
    pub alFilterf(u32, i32, f32);
    pub alAuxiliaryEffectSloti(u32, i32, i32);
}

fn text(listed_name: *const c_char) -> String {
    // SAFETY: a name that the library lists is a C string.
    unsafe { CStr::from_ptr(listed_name) }.to_string_lossy().into_owned()
}

/// Makes one name with one of the `alGen` functions.
pub fn new_name(generate: extern "C" fn(i32, &mut u32)) -> u32 {
    let mut name = 0;
    generate(1, &mut name);
    name
}

impl OpenAl {
    /// Opens a loopback device: 48 kHz, stereo, float, with no limiter.
    pub fn open(path: &str, sources: usize, hrtf: bool) -> Self {
        let mut al = bind(path);
        al.device = (al.alcLoopbackOpenDeviceSOFT)(std::ptr::null());
        let attributes = [
            [0x1007, 48_000],
            [0x1990, 0x1501],
            [0x1991, 0x1406],
            [0x199A, 0],
            [0x1010, sources.max(256) as i32],
            [0x1992, hrtf.into()],
            if hrtf { [0x1996, al.built_in_hrtf()] } else { [0, 0] },
            [0, 0],
        ];
        let context = (al.alcCreateContext)(al.device, attributes.as_flattened().as_ptr());
        assert!(!context.is_null() && (al.alcMakeContextCurrent)(context) != 0, "no context");
        al
    }

    /// The index of the library's own set. One that the system has installed may come first.
    fn built_in_hrtf(&self) -> i32 {
        let mut count = 0;
        (self.alcGetIntegerv)(self.device, 0x1994, 1, &mut count);
        let name = |index| text((self.alcGetStringiSOFT)(self.device, 0x1995, index));
        (0..count).find(|&index| name(index).contains("Built-In")).unwrap_or(0)
    }

    pub fn render(&self, stereo: &mut [f32]) {
        (self.alcRenderSamplesSOFT)(self.device, stereo.as_mut_ptr(), stereo.len() as i32 / 2);
    }

    pub fn fill(&self, buffer: u32, format: i32, data: &[u8], rate: i32) {
        (self.alBufferData)(buffer, format, data.as_ptr(), data.len() as i32, rate);
    }

    pub fn get(&self, source: u32, property: i32) -> i32 {
        let mut value = 0;
        (self.alGetSourcei)(source, property, &mut value);
        value
    }

    pub fn check_playing(&self, source: u32) {
        assert!(self.get(source, SOURCE_STATE) == PLAYING, "a source is not playing");
    }

    /// The index of a resampler. Older libraries call "Cubic Spline" just "Cubic".
    pub fn resampler(&self, wanted: &str) -> i32 {
        let matches =
            |&index: &i32| wanted.starts_with(&text((self.alGetStringiSOFT)(0x1213, index)));
        (0..(self.alGetInteger)(0x1210)).find(matches).expect("the resampler is listed")
    }
}
