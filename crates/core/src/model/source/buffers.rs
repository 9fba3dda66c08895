//! Attaching, queueing and unqueueing a source's buffers.

use std::sync::Arc;

use super::{Queue, Rare, Source, SourceType, Unqueued};
use crate::{
    Error, Result,
    error::within_limit,
    handoff::Progress,
    limits::{MAX_QUEUE, MAX_QUEUE_FRAMES},
    model::buffer::{BufferRef, BufferRefs, Content, Lease},
};

impl Source {
    /// Replaces the whole queue by one buffer, or by none.
    pub(super) fn attach(&mut self, buffer: Option<BufferRef>) -> Result<()> {
        if self.playback.is_active() {
            return Err(Error::SourceBusy);
        }
        let playback = self.edit();
        (playback.queue, playback.kind, playback.callback_name) = Default::default();
        let next_start = self.take_next_start();
        self.rare = next_start.map(|_| Box::new(Rare { next_start, ..Rare::default() }));
        self.lease = Lease::default();
        if let Some(buffer) = buffer {
            if let Content::Callback(spec, callback) = &buffer.content {
                self.edit().queue.spec = Some(*spec);
                self.edit().callback_name = buffer.callback_name.clone();
                self.rare.get_or_insert_default().callback = Some(callback.clone());
            }
            let playback = self.edit();
            (playback.kind, playback.loop_points) =
                (SourceType::Static, buffer.loop_points.clone());
            self.lease = append(&mut playback.queue, buffer);
        }
        Ok(())
    }

    pub(super) fn enqueue(&mut self, buffers: BufferRefs) -> Result<()> {
        if self.playback.kind == SourceType::Static {
            return Err(Error::SourceIsStatic);
        }
        let queue = &self.playback.queue;
        let (mut queued, mut length) = (queue.spec.filter(|_| queue.length() > 0), queue.length());
        for BufferRef { id: buffer, content, .. } in &buffers {
            let samples = match content {
                Content::Empty => continue,
                Content::Samples(samples) => samples,
                Content::Callback(..) => {
                    return Err(Error::CallbackBuffer { buffer: *buffer, refused: "be queued" });
                }
            };
            let (found, queued) = (samples.spec(), *queued.get_or_insert(samples.spec()));
            if found != queued {
                let (found, queued) = (found.to_string(), queued.to_string());
                return Err(Error::FormatMismatch { buffer: *buffer, found, queued });
            }
            length += u64::from(samples.frames());
        }
        within_limit("queued buffers", (queue.len() + buffers.len()) as u64, MAX_QUEUE as u64)?;
        within_limit("queued frames", length, MAX_QUEUE_FRAMES)?;
        if queued != queue.spec {
            self.revise();
        }
        let playback = Arc::make_mut(&mut self.playback);
        for buffer in buffers {
            playback.kind = SourceType::Streaming;
            let lease = append(&mut playback.queue, buffer);
            self.rare.get_or_insert_default().leases.push_back(lease);
        }
        Ok(())
    }

    pub(super) fn unqueue(&mut self, wanted: usize, progress: &Progress) -> Result<Unqueued> {
        let processed = self.view(progress).processed();
        if wanted > processed {
            return Err(Error::NotProcessed { wanted, processed });
        }
        let active = self.playback.is_active();
        let queue = &mut Arc::make_mut(&mut self.playback).queue;
        let buffers = queue.entries().take(wanted).map(|entry| entry.buffer).collect();
        if let Some(rare) = &mut self.rare {
            (0..wanted).filter_map(|_| rare.leases.pop_front()).for_each(Lease::end_by_unqueueing);
        }
        match wanted {
            0 => {}
            _ if wanted == queue.len() && !active => *queue = Queue::default(),
            _ => queue.pop(wanted),
        }
        Ok(buffers)
    }
}

fn append(queue: &mut Queue, buffer: BufferRef) -> Lease {
    let samples = match buffer.content {
        Content::Samples(samples) => Some(samples),
        _ => None,
    };
    queue.push(buffer.id, samples);
    buffer.lease
}
