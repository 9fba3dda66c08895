//! An application that also uses kameo turns on its `tracing` feature for aloud's actors too.

use std::{
    cell::Cell,
    io::{self, Write},
    sync::Mutex,
};

use aloud::Source;
use aloud_tests::*;
use tracing_subscriber::{filter::LevelFilter, fmt::format::FmtSpan};

static LOG: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Log;

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LOG.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(kameo::Actor)]
struct ApplicationActor;

#[test]
fn under_a_subscriber_a_threads_destructor_can_drop_a_source_and_only_the_application_is_traced() {
    thread_local!(static KEPT: Cell<Option<Source>> = const { Cell::new(None) });
    let subscriber = tracing_subscriber::fmt().with_max_level(LevelFilter::TRACE);
    subscriber.with_span_events(FmtSpan::FULL).with_writer(|| Log).init();
    let mut rig = Rig::mono();
    let source = rig.drone(500.0);
    assert_near(rig.gain(), 1.0);
    let thread = std::thread::spawn(|| {
        // Thread-locals are destroyed last to first, so the subscriber's go before this one.
        KEPT.set(None);
        tracing::info_span!("a frame").in_scope(|| source.play()).unwrap();
        KEPT.set(Some(source));
    });
    thread.join().unwrap();
    assert!(rig.listen().is_silent());

    let log = || String::from_utf8(LOG.lock().unwrap().clone()).unwrap();
    assert!(log().contains("a frame") && !log().contains("kameo"), "{}", log());
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        <ApplicationActor as kameo::actor::Spawn>::spawn(ApplicationActor).wait_for_startup().await;
    });
    assert!(log().contains("ApplicationActor"), "{}", log());
}
