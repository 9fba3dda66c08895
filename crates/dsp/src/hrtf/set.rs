//! A head's filters at every point of the grid, in the form that is stored.

use super::grid::POINTS;

/// The rate, in Hz, at which a set holds its filters.
pub const RATE: f64 = 48_000.0;
/// The length of each filter.
pub const TAPS: usize = 64;

/// A point is the right ear's lead in microseconds, the left filter and the right filter.
const WORDS_PER_POINT: usize = 1 + 2 * TAPS;
/// The word that stands for a tap of 1. It leaves 18 dB of room above the average gain.
const UNIT: f32 = 4096.0;

/// Equalised minimum-phase filters and interaural delays for all directions.
#[derive(Clone, PartialEq, Eq)]
pub struct HrtfSet {
    words: Box<[i16]>,
}

/// What the ears hear from one direction.
pub struct Point {
    /// The seconds by which the left ear is delayed; negative to delay the right.
    pub lead: f32,
    pub filters: [[f32; TAPS]; 2],
}

impl HrtfSet {
    /// The length of [`HrtfSet::words`].
    pub const WORDS: usize = POINTS * WORDS_PER_POINT;

    /// The set with these [`HrtfSet::words`], or `None` if there are too many or too few.
    /// Any values are safe to play.
    pub fn from_words(words: impl ExactSizeIterator<Item = i16>) -> Option<Self> {
        (words.len() == Self::WORDS).then(|| Self { words: words.collect() })
    }

    /// Everything that the set holds.
    pub fn words(&self) -> &[i16] {
        &self.words
    }

    pub(super) fn from_points(points: impl Iterator<Item = Point>) -> Self {
        let values = points.flat_map(|Point { lead, filters }| {
            [lead * 1e6].into_iter().chain(filters.into_iter().flatten().map(|tap| tap * UNIT))
        });
        Self { words: values.map(|value| value.round() as i16).collect() }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        self.words.chunks_exact(WORDS_PER_POINT).map(|words| Point {
            lead: f32::from(words[0]) / 1e6,
            filters: [&words[1..], &words[1 + TAPS..]]
                .map(|taps| std::array::from_fn(|tap| f32::from(taps[tap]) / UNIT)),
        })
    }
}
