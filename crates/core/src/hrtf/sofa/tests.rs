//! The ways in which files describe one head, and the ways in which they fail to.

use super::*;

const FRAMES: usize = 32;
/// Counter-clockwise from ahead, as SOFA counts.
const AZIMUTHS: [f32; 4] = [0.0, 90.0, 180.0, 270.0];
/// The gain and the delay in frames of the left and the right ear, for each azimuth.
const EARS: [[(f32, usize); 2]; 4] =
    [[(1.0, 4), (1.0, 4)], [(1.5, 2), (0.5, 26)], [(0.7, 4), (0.7, 4)], [(0.5, 26), (1.5, 2)]];

struct Mock {
    convention: Option<&'static str>,
    room: &'static str,
    variables: Vec<Variable>,
}

impl Contents for Mock {
    fn attribute(&self, name: &str) -> Result<Option<String>, Cause> {
        Ok(if name == "RoomType" { Some(self.room) } else { self.convention }.map(String::from))
    }

    fn variable(&self, name: &'static str) -> Result<Option<Variable>, Cause> {
        Ok(self.variables.iter().rfind(|variable| variable.name == name).cloned())
    }
}

impl Mock {
    fn plain() -> Self {
        Self { convention: Some("SimpleFreeFieldHRIR"), room: "free field", variables: Vec::new() }
            .with("Data.SamplingRate", &[1], &[48_000.0])
            .with_ears(&EARS)
            .with_places("SourcePosition", "spherical", &AZIMUTHS.map(|angle| [angle, 0.0, 2.0]))
    }

    fn with(mut self, name: &'static str, shape: &[usize], values: &[f32]) -> Self {
        self.variables.push(Variable {
            name,
            shape: shape.into(),
            values: values.into(),
            kind: None,
        });
        self
    }

    fn with_places(self, name: &'static str, kind: &str, places: &[Vector]) -> Self {
        let mut mock = self.with(name, &[places.len(), 3], places.as_flattened());
        mock.variables.last_mut().unwrap().kind = Some(kind.into());
        mock
    }

    fn with_ears(self, ears: &[[(f32, usize); 2]]) -> Self {
        let pulse = |&(gain, delay)| (0..FRAMES).map(move |n| if n == delay { gain } else { 0.0 });
        let values: Vec<_> = ears.as_flattened().iter().flat_map(pulse).collect();
        self.with("Data.IR", &[ears.len(), 2, FRAMES], &values)
    }
}

#[test]
fn every_description_of_one_head_gives_the_same_set() {
    let plain = Mock::plain;
    let around = [[3.0, 1.0, 1.0], [1.0, 3.0, 1.0], [-1.0, 1.0, 1.0], [1.0, -1.0, 1.0]];
    let near_and_far = [0.2, 2.0].map(|radius| AZIMUTHS.map(|angle| [angle, 0.0, radius]));
    let delays = EARS.map(|pair| pair.map(|(_, delay)| delay as f32));
    let descriptions = [
        plain().with_places("SourcePosition", "Cartesian", &around).with_places(
            "ListenerPosition",
            "cartesian",
            &[[1.0; 3]],
        ),
        plain()
            .with_places("SourcePosition", "cartesian", &[[2.0, 0.0, 0.0]])
            .with_places("ListenerView", "spherical", &AZIMUTHS.map(|angle| [-angle, 0.0, 1.0]))
            .with("ListenerUp", &[1, 3], &UP),
        plain().with_ears(&EARS.map(|[left, right]| [right, left])),
        plain().with_ears(&EARS.map(|pair| pair.map(|(gain, _)| (gain, 0)))).with(
            "Data.Delay",
            &[4, 2],
            delays.as_flattened(),
        ),
        plain().with("Data.Delay", &[1, 2], &[100.0; 2]),
        plain().with_ears([[[(0.1, 0); 2]; 4], EARS].as_flattened()).with_places(
            "SourcePosition",
            "spherical",
            near_and_far.as_flattened(),
        ),
    ];
    let want = design(&plain()).unwrap();
    for (index, description) in descriptions.iter().enumerate() {
        let got = design(description).unwrap();
        let error = got.words().iter().zip(want.words()).map(|(a, b)| a.abs_diff(*b)).max();
        assert!(error <= Some(1), "description {index} is off by {error:?}");
    }
}

#[test]
fn an_unusable_file_is_refused_with_the_cause() {
    let plain = Mock::plain;
    let without = |name| {
        let mut mock = plain();
        mock.variables.retain(|variable| variable.name != name);
        mock
    };
    for (mock, cause) in [
        (Mock { convention: None, ..plain() }, "not a SOFA file"),
        (Mock { convention: Some("SimpleFreeFieldHRTF"), ..plain() }, "is \"SimpleFreeFieldHRTF\""),
        (without("Data.IR"), "no Data.IR"),
        (without("Data.SamplingRate"), "no Data.SamplingRate"),
        (without("SourcePosition"), "no SourcePosition"),
        (plain().with("Data.IR", &[4, 1, 1], &[1.0; 4]), "shape [4, 1, 1]"),
        (plain().with("Data.IR", &[4, 2, 0], &[]), "shape [4, 2, 0]"),
        (plain().with("Data.IR", &[100_001, 2, 0], &[]), "100001 measurements"),
        (plain().with("Data.IR", &[4, 2, 1], &[0.0; 8]), "silent"),
        (plain().with("Data.SamplingRate", &[1], &[44.1]), "44.1 Hz"),
        (plain().with("Data.SamplingRate", &[2], &[8e3, 9e3]), "one rate"),
        (plain().with("Data.Delay", &[2, 4], &[0.0; 8]), "[1, 2] or [4, 2]"),
        (plain().with_places("SourcePosition", "polar", &[UP]), "Type is \"polar\""),
        (plain().with_places("SourcePosition", "cartesian", &[[0.0; 3]]), "no direction"),
    ] {
        let message = design(&mock).err().expect(cause).to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_room_is_refused_as_one_however_it_is_labelled() {
    let with_tail = |level: f32| {
        let tail = |n: i32| level * (n as f32 * n as f32).sin() * 0.999f32.powi(n);
        let response: Vec<_> = (0..4_800).map(|n| if n == 0 { 1.0 } else { tail(n) }).collect();
        Mock::plain().with("Data.IR", &[4, 2, 4_800], &response.repeat(8))
    };
    for room in [
        Mock { convention: Some("SingleRoomDRIR"), ..Mock::plain() },
        Mock { convention: Some("MultiSpeakerBRIR"), ..Mock::plain() },
        Mock { convention: Some("GeneralFIR"), room: "reverberant", ..with_tail(0.01) },
        with_tail(0.2),
    ] {
        assert!(design(&room).err().unwrap().to_string().contains("of a room"));
    }
    assert!(design(&with_tail(0.001)).is_ok());
    assert!(design(&Mock { room: "reverberant", ..Mock::plain() }).is_ok());
}
