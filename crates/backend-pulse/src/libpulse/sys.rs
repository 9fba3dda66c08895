//! The types, constants and functions of libpulse's C interface.

use std::ffi::{c_char, c_int, c_long, c_void};

use super::mainloop::Api;

pub enum Context {}
pub enum Stream {}
pub enum Operation {}

pub const CONTEXT_NOAUTOSPAWN: c_int = 1;
pub const CONTEXT_READY: c_int = 4;
pub const STREAM_READY: c_int = 2;
pub const OPERATION_RUNNING: c_int = 0;
pub const SEEK_RELATIVE: c_int = 0;
pub const SAMPLE_FLOAT32: c_int = if cfg!(target_endian = "little") { 5 } else { 6 };

pub const STREAM_START_CORKED: c_int = 0x1;
pub const STREAM_DONT_MOVE: c_int = 0x200;
pub const STREAM_ADJUST_LATENCY: c_int = 0x2000;

pub mod position {
    use std::ffi::c_int;

    pub const MONO: c_int = 0;
    pub const FRONT_LEFT: c_int = 1;
    pub const FRONT_RIGHT: c_int = 2;
    pub const FRONT_CENTER: c_int = 3;
    pub const REAR_CENTER: c_int = 4;
    pub const REAR_LEFT: c_int = 5;
    pub const REAR_RIGHT: c_int = 6;
    pub const LFE: c_int = 7;
    pub const SIDE_LEFT: c_int = 10;
    pub const SIDE_RIGHT: c_int = 11;
}

#[repr(C)]
pub struct SampleSpec {
    pub format: c_int,
    pub rate: u32,
    pub channels: u8,
}

#[repr(C)]
pub struct ChannelMap {
    pub channels: u8,
    pub positions: [c_int; 32],
}

/// In bytes. `u32::MAX` leaves one to the server.
#[repr(C)]
pub struct BufferAttr {
    pub maxlength: u32,
    pub tlength: u32,
    pub prebuf: u32,
    pub minreq: u32,
    pub fragsize: u32,
}

/// The fields that `pa_sink_info` and `pa_source_info` both begin with.
#[repr(C)]
pub struct DeviceInfo {
    pub name: *const c_char,
    pub index: u32,
    pub description: *const c_char,
    pub sample_spec: SampleSpec,
    pub channel_map: ChannelMap,
}

/// The start of `pa_server_info`.
#[repr(C)]
pub struct ServerInfo {
    pub names_and_version: [*const c_char; 4],
    pub sample_spec: SampleSpec,
    pub default_sink_name: *const c_char,
    pub default_source_name: *const c_char,
}

/// The start of `pa_timing_info`.
#[repr(C)]
pub struct TimingInfo {
    pub timestamp: [c_long; 2],
    pub synchronized_clocks: c_int,
    pub sink_usec: u64,
    pub source_usec: u64,
    pub transport_usec: u64,
    pub playing: c_int,
    pub write_index_corrupt: c_int,
    pub write_index: i64,
    pub read_index_corrupt: c_int,
    pub read_index: i64,
}

type UserData = *mut c_void;
type DeviceCallback = unsafe extern "C" fn(*mut Context, *const DeviceInfo, c_int, UserData);
type ServerCallback = unsafe extern "C" fn(*mut Context, *const ServerInfo, UserData);
type NotifyCallback = Option<unsafe extern "C" fn(*mut Stream, UserData)>;
type SuccessCallback = Option<unsafe extern "C" fn(*mut Stream, c_int, UserData)>;
type FreeCallback = Option<unsafe extern "C" fn(*mut c_void)>;

aloud_backend_common::dynamic_library! {
    pub struct LibPulse = "libpulse.so.0";
    fn pa_strerror(c_int) -> *const c_char;

    fn pa_operation_get_state(*mut Operation) -> c_int;
    fn pa_operation_cancel(*mut Operation);
    fn pa_operation_unref(*mut Operation);

    fn pa_context_new(*const Api, *const c_char) -> *mut Context;
    fn pa_context_connect(*mut Context, *const c_char, c_int, *const c_void) -> c_int;
    fn pa_context_disconnect(*mut Context);
    fn pa_context_unref(*mut Context);
    fn pa_context_errno(*mut Context) -> c_int;
    fn pa_context_get_state(*mut Context) -> c_int;
    fn pa_context_get_server_info(*mut Context, ServerCallback, UserData) -> *mut Operation;
    fn pa_context_get_sink_info_list(*mut Context, DeviceCallback, UserData) -> *mut Operation;
    fn pa_context_get_source_info_list(*mut Context, DeviceCallback, UserData) -> *mut Operation;
    fn pa_context_get_sink_info_by_name(*mut Context, *const c_char, DeviceCallback, UserData)
        -> *mut Operation;
    fn pa_context_get_source_info_by_name(*mut Context, *const c_char, DeviceCallback, UserData)
        -> *mut Operation;

    fn pa_stream_new(*mut Context, *const c_char, *const SampleSpec, *const ChannelMap)
        -> *mut Stream;
    fn pa_stream_connect_playback(
        *mut Stream, *const c_char, *const BufferAttr, c_int, *const c_void, *mut Stream
    ) -> c_int;
    fn pa_stream_connect_record(*mut Stream, *const c_char, *const BufferAttr, c_int) -> c_int;
    fn pa_stream_disconnect(*mut Stream) -> c_int;
    fn pa_stream_unref(*mut Stream);
    fn pa_stream_get_state(*mut Stream) -> c_int;
    fn pa_stream_get_device_index(*mut Stream) -> u32;
    fn pa_stream_get_device_name(*mut Stream) -> *const c_char;
    fn pa_stream_is_suspended(*mut Stream) -> c_int;
    fn pa_stream_set_started_callback(*mut Stream, NotifyCallback, UserData);
    fn pa_stream_set_underflow_callback(*mut Stream, NotifyCallback, UserData);
    fn pa_stream_writable_size(*mut Stream) -> usize;
    fn pa_stream_write(*mut Stream, *const c_void, usize, FreeCallback, i64, c_int) -> c_int;
    fn pa_stream_peek(*mut Stream, *mut *const c_void, *mut usize) -> c_int;
    fn pa_stream_drop(*mut Stream) -> c_int;
    fn pa_stream_cork(*mut Stream, c_int, SuccessCallback, UserData) -> *mut Operation;
    fn pa_stream_drain(*mut Stream, SuccessCallback, UserData) -> *mut Operation;
    fn pa_stream_update_timing_info(*mut Stream, SuccessCallback, UserData) -> *mut Operation;
    fn pa_stream_get_timing_info(*mut Stream) -> *const TimingInfo;
}
