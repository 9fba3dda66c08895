//! Reading and setting a source's properties. Most need no actor.

use super::Engine;
use crate::{
    AttenuationTable, ContextId, DistanceModel, Error, Result, SourceId,
    control::{
        actor::context::{Lease, Resource},
        call_state::Dependency,
    },
    model::source::{SourceSetting, SourceView},
};

impl Engine {
    /// Reads a source, with the effect of every call so far.
    #[inline(always)]
    pub fn read_source<T>(
        &self,
        context: ContextId,
        id: SourceId,
        read: impl FnOnce(SourceView) -> T,
    ) -> Result<T> {
        self.calls.lock().read(context, id).map(read)
    }

    /// Sets one property of a source.
    #[inline(always)]
    pub fn set_source(
        &self,
        context: ContextId,
        id: SourceId,
        setting: SourceSetting,
    ) -> Result<()> {
        match setting {
            SourceSetting::DistanceModel(model) => {
                let resource = (model == DistanceModel::Table).then_some(Resource::Table);
                self.set_dependent(context, id, setting, (Dependency::DistanceModel, resource))
            }
            SourceSetting::Send(index, send) => {
                let resource = send.map(|send| Resource::Slot(send.slot));
                self.set_dependent(context, id, setting, (Dependency::Send(index), resource))
            }
            SourceSetting::Underrun(_)
                if self.read_source(context, id, |it| it.is_streamed())? =>
            {
                Err(Error::SourceIsStreamed)
            }
            SourceSetting::Looping(_)
                if self.read_source(context, id, |it| it.is_streamed())? =>
            {
                self.set_stream_looping(context, id, setting)
            }
            _ => self.calls.lock().edit(
                context,
                id,
                #[inline(always)]
                |params| params.apply(setting),
            ),
        }
    }

    /// Sets a property that uses a part of the context, which its actor must lease to the source.
    #[inline(never)]
    fn set_dependent(
        &self,
        context: ContextId,
        id: SourceId,
        setting: SourceSetting,
        (dependency, resource): (Dependency, Option<Resource>),
    ) -> Result<()> {
        let mut calls = self.calls.lock();
        let sends = calls.capacity.sends;
        let params = calls.read(context, id)?.params;
        let leased = match dependency {
            Dependency::Send(index) if index >= sends => {
                let expected = "below the device's number of sends";
                return Err(Error::out_of_range("the send's index", index as f64, expected));
            }
            Dependency::Send(index) => {
                params.extras().sends[index].map(|it| Resource::Slot(it.slot))
            }
            Dependency::DistanceModel => {
                (params.distance_model == DistanceModel::Table).then_some(Resource::Table)
            }
        };
        // Games change a send's filter on every frame, which needs no new lease.
        if resource == leased {
            return calls.edit(context, id, |params| params.apply(setting));
        }
        drop(calls);
        let ask = |resource| self.context_actor(context)?.lock().ask(Lease { resource });
        let lease = resource.map(ask).transpose()?;
        let mut calls = self.calls.lock();
        calls.edit(context, id, |params| params.apply(setting))?;
        calls.bank_of(context, id)?.set_lease(id.index(), dependency, lease);
        Ok(())
    }

    /// Gives a source an attenuation table of its own, or takes it away.
    pub fn set_source_table(
        &self,
        context: ContextId,
        id: SourceId,
        table: Option<AttenuationTable>,
    ) -> Result<()> {
        let mut previous = None;
        self.calls.lock().edit(context, id, |params| {
            previous = params.extras().table.clone();
            params.set_table(table);
            Ok(())
        })
    }
}
