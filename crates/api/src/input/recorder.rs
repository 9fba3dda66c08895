//! Where an input's sound comes from: real hardware, or the clock.

#[cfg(feature = "cpal")]
use std::sync::{Arc, OnceLock};
use std::time::Instant;

#[cfg(feature = "cpal")]
use aloud_backend_cpal::raw::{Direction, Flow, Lister, Stream, Target};
use aloud_core::{Error, Result};

use super::store::Feed;
use crate::environment::has_stand_in;

const SILENT: &str = "No input";

pub(super) enum Recorder {
    Silent,
    #[cfg(feature = "cpal")]
    Real {
        target: Target,
        running: Option<(Stream, Arc<OnceLock<String>>)>,
    },
}

pub(super) fn names() -> Result<Vec<String>> {
    if has_stand_in()? {
        return Ok(vec![SILENT.to_owned()]);
    }
    #[cfg(feature = "cpal")]
    return Ok(Lister::default().list(Direction::Input).into_iter().map(|it| it.name).collect());
    #[cfg(not(feature = "cpal"))]
    Ok(Vec::new())
}

impl Recorder {
    /// The recorder for an input that is there, and that input's name.
    pub fn find(name: Option<&str>) -> Result<(Self, String)> {
        match name {
            _ if !has_stand_in()? => Self::real(name),
            None | Some(SILENT) => Ok((Self::Silent, SILENT.to_owned())),
            Some(name) => Err(Error::backend(
                name,
                format!("the environment offers only the input {SILENT:?}"),
            )),
        }
    }

    #[cfg(feature = "cpal")]
    fn real(name: Option<&str>) -> Result<(Self, String)> {
        let mut target = Target::new(Direction::Input, name);
        let port = target.find().map_err(|cause| Error::backend(&target, cause))?;
        Ok((Self::Real { target, running: None }, port.name().to_owned()))
    }

    #[cfg(not(feature = "cpal"))]
    fn real(name: Option<&str>) -> Result<(Self, String)> {
        Err(Error::backend(name.unwrap_or("the default input"), crate::environment::NO_CPAL))
    }

    /// Begins to record, and tells from what.
    pub fn start(&mut self) -> Result<(String, Feed)> {
        match self {
            Self::Silent => Ok((SILENT.to_owned(), Feed::Clock { since: Instant::now(), done: 0 })),
            #[cfg(feature = "cpal")]
            Self::Real { target, running } => {
                let mut port = target.find().map_err(|cause| Error::backend(&target, cause))?;
                let (mut ring, feed) = Feed::ring(port.format());
                let loss = Arc::new(OnceLock::new());
                let noted = loss.clone();
                // A full ring drops whole blocks, so frames stay in step.
                let flow = Flow::Record(Box::new(move |block| {
                    let _ = ring.push_entire_slice(block);
                }));
                let stream = port.start(flow, move |cause| drop(noted.set(cause)));
                *running =
                    Some((stream.map_err(|cause| Error::backend(port.name(), cause))?, loss));
                Ok((port.name().to_owned(), feed))
            }
        }
    }

    pub fn stop(&mut self) {
        #[cfg(feature = "cpal")]
        if let Self::Real { running, .. } = self {
            *running = None;
        }
    }

    /// Why the recording ended by itself, if it has.
    pub fn loss(&self) -> Option<String> {
        match self {
            Self::Silent => None,
            #[cfg(feature = "cpal")]
            Self::Real { running, .. } => running.as_ref()?.1.get().cloned(),
        }
    }

    pub fn is_default(&self) -> bool {
        match self {
            Self::Silent => true,
            #[cfg(feature = "cpal")]
            Self::Real { target, .. } => target.is_default(),
        }
    }
}
