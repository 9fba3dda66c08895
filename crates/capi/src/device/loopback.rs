//! `ALC_SOFT_loopback`: a device that renders into the program's memory when it asks.

use aloud::{
    Capture, Format, Layout,
    backend::CaptureBackend,
    limits::OUTPUT_RATES,
    raw::{Convention, Engine},
};
use parking_lot::Mutex;

use super::{Attributes, samples::SampleType};
use crate::{
    Out,
    al::format::{CHANNEL_ORDERS, SCALINGS},
    error::{Result, refuse},
    tokens::*,
    values::Choices,
};

pub(crate) const LAYOUTS: Choices<Layout> = Choices(
    "a channel layout",
    &[
        (ALC_MONO_SOFT, Layout::Mono),
        (ALC_STEREO_SOFT, Layout::Stereo),
        (ALC_QUAD_SOFT, Layout::Quad),
        (ALC_5POINT1_SOFT, Layout::Surround51),
        (ALC_6POINT1_SOFT, Layout::Surround61),
        (ALC_7POINT1_SOFT, Layout::Surround71),
        (ALC_BFORMAT3D_SOFT, Layout::Ambisonic1),
    ],
);

pub(crate) const SAMPLE_TYPES: Choices<SampleType> = Choices(
    "a sample type",
    &[
        (ALC_BYTE_SOFT, SampleType::I8),
        (ALC_UNSIGNED_BYTE_SOFT, SampleType::U8),
        (ALC_SHORT_SOFT, SampleType::I16),
        (ALC_UNSIGNED_SHORT_SOFT, SampleType::U16),
        (ALC_INT_SOFT, SampleType::I32),
        (ALC_UNSIGNED_INT_SOFT, SampleType::U32),
        (ALC_FLOAT_SOFT, SampleType::F32),
    ],
);

pub(crate) struct RenderFormat(Format, SampleType);

impl RenderFormat {
    pub fn new(rate: i32, channels: i32, sample_type: i32) -> Result<Self> {
        if !OUTPUT_RATES.contains(&(rate as u32)) {
            return refuse!(AL_INVALID_VALUE, "the rate {rate} is not within {OUTPUT_RATES:?} Hz");
        }
        let format = Format::new(LAYOUTS.meaning(channels)?, rate as u32);
        Ok(Self(format, SAMPLE_TYPES.meaning(sample_type)?))
    }

    pub fn asked_by(attributes: &Attributes) -> Result<Self> {
        let keys = [ALC_FREQUENCY, ALC_FORMAT_CHANNELS_SOFT, ALC_FORMAT_TYPE_SOFT];
        match keys.map(|key| attributes.get(key)) {
            [Some(rate), Some(channels), Some(kind)] => {
                Self::new(rate, channels, kind)?.with_ambisonics(attributes)
            }
            _ => refuse!(AL_INVALID_VALUE, "a loopback device needs a rate, channels and a type"),
        }
    }

    fn with_ambisonics(self, attributes: &Attributes) -> Result<Self> {
        if self.0.layout.ambisonic_order().is_none() {
            return Ok(self);
        }
        let keys =
            [ALC_AMBISONIC_ORDER_SOFT, ALC_AMBISONIC_LAYOUT_SOFT, ALC_AMBISONIC_SCALING_SOFT];
        let [Some(order), Some(channels), Some(scaling)] = keys.map(|key| attributes.get(key))
        else {
            return refuse!(AL_INVALID_VALUE, "B-format needs an order, a layout and a scaling");
        };
        let Some(layout) = Layout::ambisonic(order as usize) else {
            return refuse!(AL_INVALID_VALUE, "the order {order} is not from 1 to 3");
        };
        let convention = Convention {
            order: CHANNEL_ORDERS.meaning(channels)?,
            scaling: SCALINGS.meaning(scaling)?,
        };
        Ok(Self(Format::new(layout, self.0.rate).with_convention(convention), self.1))
    }
}

pub(crate) struct Loopback(Mutex<(Capture, SampleType)>);

fn connect(engine: &Engine, format: Format) -> Result<Capture> {
    let (backend, capture) = CaptureBackend::stepped(format);
    engine.set_backend(Box::new(backend))?;
    Ok(capture)
}

impl Loopback {
    pub fn new(engine: &Engine) -> Result<Self> {
        Ok(Self(Mutex::new((connect(engine, Format::default())?, SampleType::F32))))
    }

    pub fn set_format(&self, engine: &Engine, wanted: RenderFormat) -> Result<()> {
        let (capture, sample_type) = &mut *self.0.lock();
        if capture.format() != wanted.0 {
            *capture = connect(engine, wanted.0)?;
        }
        *sample_type = wanted.1;
        Ok(())
    }

    pub fn sample_type(&self) -> SampleType {
        self.0.lock().1
    }

    pub fn render(&self, mut out: Out<u8>, frames: i32) -> Result<()> {
        let (frames, (capture, sample_type)) = (out.room_for(frames)?, &mut *self.0.lock());
        let bytes = out.zeroed(frames * capture.format().channels() * sample_type.size());
        sample_type.fill(bytes, |floats| capture.render_into(floats));
        Ok(())
    }
}
