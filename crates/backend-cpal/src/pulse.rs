//! PulseAudio and PipeWire servers, through the protocol that both speak.
//!
//! cpal 0.18 has a host for them on the same protocol crate, but it hears nothing of underruns or
//! moved streams, and dropping a stream that the server has killed never returns.

mod stream;
mod wire;

use std::{
    env,
    ffi::{CStr, CString},
    time::{Duration, Instant},
};

use aloud_core::{BackendError, Channel, Format, Layout};
use pulseaudio::protocol::{
    self, ChannelMap, ChannelPosition, Command, Prop, Props, ServerInfo, SinkInfoList,
    SourceInfoList,
};

pub(crate) use self::stream::serve;
use self::wire::Wire;
use crate::port::{Direction, Entry, Target, arrange};

/// A connection to the server.
pub(crate) struct Server(Wire);

impl Server {
    pub fn connect() -> Result<Self, BackendError> {
        // A server elsewhere is left to ALSA's plugin, which can reach it.
        let local = env::var("PULSE_SERVER").map_or(true, |it| it.starts_with("unix:"));
        let path = pulseaudio::socket_path_from_env().filter(|_| local);
        let mut wire = Wire::connect(&path.ok_or("no sound server is running")?)?;
        let mut props = Props::new();
        props.set(Prop::ApplicationName, program_name());
        props.set(Prop::ApplicationProcessId, CString::new(std::process::id().to_string())?);
        wire.ask::<protocol::SetClientNameReply>(&Command::SetClientName(props))?;
        Ok(Self(wire))
    }

    pub fn list(&mut self, direction: Direction) -> Result<Vec<Entry>, BackendError> {
        Ok(arrange(self.survey(direction)?.0))
    }

    pub fn find(&mut self, target: &Target) -> Result<(Entry, Format), BackendError> {
        let (entries, formats) = self.survey(target.direction)?;
        let entry = target.choose(&arrange(entries.clone()))?;
        let index = entries.iter().position(|it| it.id == entry.id).unwrap_or_default();
        Ok((entry, formats[index]))
    }

    /// The devices and their formats, oldest first.
    fn survey(&mut self, direction: Direction) -> Result<(Vec<Entry>, Vec<Format>), BackendError> {
        let info: ServerInfo = self.0.ask(&Command::GetServerInfo)?;
        let (default, devices): (_, Vec<_>) = match direction {
            Direction::Output => {
                let sinks = self.0.ask::<SinkInfoList>(&Command::GetSinkInfoList)?.into_iter();
                let sinks = sinks.map(|s| (s.name, s.description, s.sample_spec, s.channel_map));
                (info.default_sink_name, sinks.collect())
            }
            Direction::Input => {
                let all = self.0.ask::<SourceInfoList>(&Command::GetSourceInfoList)?.into_iter();
                let all = all.map(|s| (s.name, s.description, s.sample_spec, s.channel_map));
                (info.default_source_name, all.collect())
            }
        };
        let described = devices.into_iter().map(|(id, label, spec, map)| {
            let label = text(label.as_ref().unwrap_or(&id));
            let format = Format::new(layout_for(&map), direction.usable_rate(spec.sample_rate));
            (Entry::new(text(&id), &label, default.as_ref() == Some(&id)), format)
        });
        Ok(described.unzip())
    }
}

/// Gives a server that has gone time to come back. Taking the card at once would lock it out.
#[derive(Clone, Debug, Default)]
pub(crate) enum Grace {
    #[default]
    NeverSeen,
    Seen,
    MissingSince(Instant),
}

impl Grace {
    const PERIOD: Duration = Duration::from_secs(3);

    /// The server, or `None` if it is right to do without.
    pub fn connect(&mut self) -> Result<Option<Server>, BackendError> {
        let server = Server::connect();
        *self = match (&server, &*self) {
            (Ok(_), _) => Self::Seen,
            (Err(_), Self::Seen) => Self::MissingSince(Instant::now()),
            (Err(_), Self::MissingSince(then)) if then.elapsed() < Self::PERIOD => self.clone(),
            (Err(_), _) => return Ok(None),
        };
        server.map(Some)
    }
}

/// The server shows this in its mixer, and remembers a volume under it.
fn program_name() -> CString {
    let path = env::current_exe().unwrap_or_default();
    let name = path.file_name().map_or("aloud".into(), |name| name.to_string_lossy());
    CString::new(name.as_bytes()).unwrap_or_default()
}

fn text(text: &CStr) -> String {
    text.to_string_lossy().into_owned()
}

fn position(channel: Channel, layout: Layout) -> ChannelPosition {
    match channel {
        _ if layout == Layout::Mono => ChannelPosition::Mono,
        Channel::Left => ChannelPosition::FrontLeft,
        Channel::Right => ChannelPosition::FrontRight,
        Channel::Lfe => ChannelPosition::Lfe,
        Channel::RearLeft => ChannelPosition::RearLeft,
        Channel::RearRight => ChannelPosition::RearRight,
        Channel::RearCentre => ChannelPosition::RearCenter,
        Channel::SideLeft => ChannelPosition::SideLeft,
        Channel::SideRight => ChannelPosition::SideRight,
        _ => ChannelPosition::FrontCenter,
    }
}

/// The largest layout that a device has the speakers for. The server puts them in its own order.
fn layout_for(map: &ChannelMap) -> Layout {
    use ChannelPosition::*;
    let has = |position| map.into_iter().any(|it| it == position);
    match (has(FrontCenter), has(SideLeft), has(RearLeft)) {
        _ if map.num_channels() == 1 => Layout::Mono,
        (true, true, true) => Layout::Surround71,
        (true, true, false) if has(RearCenter) => Layout::Surround61,
        (_, false, false) => Layout::Stereo,
        (true, ..) => Layout::Surround51,
        (false, ..) => Layout::Quad,
    }
}
