//! Which debug messages a program wants.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use crate::{
    error::{Result, refuse, unknown},
    tokens::*,
};

const SOURCES: RangeInclusive<i32> = AL_DEBUG_SOURCE_API_EXT..=AL_DEBUG_SOURCE_OTHER_EXT;
const KINDS: RangeInclusive<i32> = AL_DEBUG_TYPE_ERROR_EXT..=AL_DEBUG_TYPE_OTHER_EXT;
const SEVERITIES: RangeInclusive<i32> =
    AL_DEBUG_SEVERITY_HIGH_EXT..=AL_DEBUG_SEVERITY_NOTIFICATION_EXT;

/// The tokens that classify a message.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Class {
    pub source: i32,
    pub kind: i32,
    pub severity: i32,
}

impl Class {
    /// The class of a program's own message.
    pub fn of_program(source: i32, kind: i32, severity: i32) -> Result<Self> {
        if !matches!(source, AL_DEBUG_SOURCE_APPLICATION_EXT | AL_DEBUG_SOURCE_THIRD_PARTY_EXT) {
            return unknown(AL_INVALID_ENUM, "a source that a program may send from", source);
        }
        one_of(KINDS, "a type of message", kind)?;
        one_of(SEVERITIES, "a severity", severity)?;
        Ok(Self { source, kind, severity })
    }
}

fn one_of(tokens: RangeInclusive<i32>, what: &str, token: i32) -> Result<RangeInclusive<i32>> {
    if tokens.contains(&token) { Ok(token..=token) } else { unknown(AL_INVALID_ENUM, what, token) }
}

/// The classes that a call of `alDebugMessageControlEXT` names.
pub(crate) struct Selection {
    sources: RangeInclusive<i32>,
    kinds: RangeInclusive<i32>,
    severities: RangeInclusive<i32>,
}

impl Selection {
    pub fn new(source: i32, kind: i32, severity: i32) -> Result<Self> {
        let select = |all, what, token| match token {
            AL_DONT_CARE_EXT => Ok(all),
            _ => one_of(all, what, token),
        };
        Ok(Self {
            sources: select(SOURCES, "a source of messages", source)?,
            kinds: select(KINDS, "a type of message", kind)?,
            severities: select(SEVERITIES, "a severity", severity)?,
        })
    }

    fn classes(&self) -> Vec<Class> {
        let mut classes = Vec::new();
        for source in self.sources.clone() {
            for kind in self.kinds.clone() {
                let severities = self.severities.clone();
                classes.extend(severities.map(|severity| Class { source, kind, severity }));
            }
        }
        classes
    }
}

/// The latest choice that covers a message decides. With none, all but low severity passes.
#[derive(Clone, Default)]
pub(super) struct MessageFilter(FxHashMap<Class, Choice>);

#[derive(Clone, Default)]
struct Choice {
    all: Option<bool>,
    by_id: FxHashMap<u32, bool>,
}

impl MessageFilter {
    pub fn passes(&self, class: Class, id: u32) -> bool {
        let choice = self.0.get(&class).and_then(|it| it.by_id.get(&id).copied().or(it.all));
        choice.unwrap_or(class.severity != AL_DEBUG_SEVERITY_LOW_EXT)
    }

    /// Switches the messages with these ids, or with no ids all of the selection.
    pub fn control(&mut self, selection: Selection, ids: &[u32], enable: bool) -> Result<()> {
        let Selection { sources, kinds, severities } = &selection;
        if !ids.is_empty() && (*sources == SOURCES || *kinds == KINDS || *severities != SEVERITIES)
        {
            return refuse!(
                AL_INVALID_OPERATION,
                "ids need one source, one type and AL_DONT_CARE_EXT for the severity"
            );
        }
        for class in selection.classes() {
            let choice = self.0.entry(class).or_default();
            match ids {
                [] => *choice = Choice { all: Some(enable), ..Choice::default() },
                _ => choice.by_id.extend(ids.iter().map(|&id| (id, enable))),
            }
        }
        Ok(())
    }
}
