//! The frame around the messages: a magic, a version, and a length and checksum for each record.

use std::{
    io::{self, BufReader, ErrorKind::UnexpectedEof, Read, Seek},
    panic::{RefUnwindSafe, UnwindSafe},
};

use prost::Message;

use super::{
    Cause, feature, printable,
    schema::{Item, Record},
    version_1,
};

const MAGIC: &[u8; 12] = b"aloud rec\r\n\x1a";
/// Additions do not raise it. They are declared as [features](feature).
pub(crate) const VERSION: u32 = 2;
/// A record's length, the complement of that, and the CRC-32 of its message.
const HEAD: usize = 12;
const LONGEST: u32 = 1 << 20;
/// The most frames in one record, so that a few bytes cannot ask for endless work.
pub(crate) const MOST_FRAMES: u32 = 1 << 18;

pub(crate) fn header() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

/// Appends one record.
pub(crate) fn put(item: &Item, out: &mut Vec<u8>) {
    let start = out.len();
    out.extend([0; HEAD]);
    item.encode(out);
    let (head, body) = out[start..].split_at_mut(HEAD);
    let words = [body.len() as u32, !(body.len() as u32), crc32fast::hash(body)];
    head.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
}

/// A file, or its bytes in memory.
pub(crate) trait Input: Read + Seek + Send + Sync + UnwindSafe + RefUnwindSafe {}

impl<T: Read + Seek + Send + Sync + UnwindSafe + RefUnwindSafe> Input for T {}

pub(crate) struct Reader {
    file: BufReader<Box<dyn Input>>,
    pub version: u32,
    /// Where the latest record began, and where the next one does.
    pub at: u64,
    pub next: u64,
    body: Vec<u8>,
}

impl Reader {
    pub fn new(input: impl Input + 'static) -> Result<Self, Cause> {
        let input: Box<dyn Input> = Box::new(input);
        let (mut file, mut header) = (BufReader::new(input), Vec::new());
        let next = (&mut file).take(MAGIC.len() as u64 + 4).read_to_end(&mut header)? as u64;
        let (magic, version) = header.split_at(header.len().min(MAGIC.len()));
        match version.try_into().map(u32::from_le_bytes) {
            _ if !MAGIC.starts_with(magic) => Err(Cause::Foreign),
            Err(_) => Err(Cause::Empty),
            Ok(version @ 1..=VERSION) => Ok(Self { file, version, at: 0, next, body: Vec::new() }),
            Ok(0) => Err(Cause::Damaged(MAGIC.len() as u64, "there is no version 0".to_owned())),
            Ok(version) => Err(Cause::Newer(version)),
        }
    }

    pub fn seek(&mut self, offset: u64) -> io::Result<()> {
        self.file.seek_relative(offset as i64 - self.next as i64)?;
        self.next = offset;
        Ok(())
    }

    /// The next record of a kind that this release knows, or none where the file stops.
    pub fn read(&mut self) -> Result<Option<Item>, Cause> {
        loop {
            match self.read_any() {
                Ok(None) => {}
                Err(Cause::Read(error)) if error.kind() == UnexpectedEof => return Ok(None),
                known => return known,
            }
        }
    }

    fn read_any(&mut self) -> Result<Option<Item>, Cause> {
        let (at, mut head) = (self.next, [[0; 4]; 3]);
        let damaged = |reason: &str| Cause::Damaged(at, reason.to_owned());
        self.file.read_exact(head.as_flattened_mut())?;
        let [length, complement, checksum] = head.map(u32::from_le_bytes);
        if length != !complement || length > LONGEST {
            return Err(damaged("a record's length is wrong"));
        }
        self.body.resize(length as usize, 0);
        self.file.read_exact(&mut self.body)?;
        (self.at, self.next) = (at, at + HEAD as u64 + u64::from(length));
        if crc32fast::hash(&self.body) != checksum {
            return Err(damaged("a record does not match its checksum"));
        }
        let mut item = Record::decode(&self.body[..]).map_err(|it| damaged(&it.to_string()))?.item;
        match &mut item {
            Some(Item::Feature(name)) if !feature::is_known(name) => {
                return Err(Cause::Lacks(printable(name)));
            }
            Some(item) if self.version == 1 => version_1::upgrade(item),
            _ => {}
        }
        Ok(item)
    }
}
