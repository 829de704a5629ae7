//! The rows of a delimited file, a block at a time, so that memory does not grow with its length.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Decoder, UTF_8};
use pinsker_error::Error;

use crate::files::formats::delimited;
use crate::files::source::Source;
use crate::files::table::{Purpose, Table};
use crate::files::text::{MAX_BYTES, with_plain_lines};

const BLOCK_BYTES: usize = 1 << 20;

pub(super) struct RowBlocks {
    file: File,
    decoder: Decoder,
    is_at_end: bool,
    /// A carriage return that ended the last read, and that a line feed may yet follow.
    has_open_return: bool,
    /// The text that has been read, and is in no block yet.
    pending: String,
    /// The line on which that text starts.
    line: u32,
    separator: u8,
}

impl RowBlocks {
    pub fn open(path: &Path) -> Result<RowBlocks, Error> {
        let mut blocks = RowBlocks {
            file: File::open(path).map_err(|cause| Error::new(cause.to_string()))?,
            decoder: UTF_8.new_decoder(),
            is_at_end: false,
            has_open_return: false,
            pending: String::new(),
            line: 1,
            separator: b',',
        };
        blocks.read_more()?;

        let source = Source::whole(path);
        blocks.separator = delimited::separator(&blocks.pending, &source, Purpose::Observations)?;
        Ok(blocks)
    }

    /// The next rows, of which there may be none. `None` past the end of the file.
    pub fn next_block(&mut self) -> Result<Option<Table>, Error> {
        let length = loop {
            if self.is_at_end {
                break self.pending.len();
            }
            match delimited::length_of_whole_rows(&self.pending, self.separator) {
                0 => self.read_more()?,
                length => break length,
            }
        };
        if length == 0 {
            return Ok(None);
        }

        let text = &self.pending[..length];
        let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32;
        let Some(next_line) = self.line.checked_add(lines) else {
            let limit = format!("it is beyond the limit of {} lines", u32::MAX);
            return Err(Error::beyond_limit(limit));
        };
        let block = delimited::split(text, self.line, self.separator, Purpose::Observations)?;

        self.pending.drain(..length);
        self.line = next_line;
        Ok(Some(block))
    }

    fn read_more(&mut self) -> Result<(), Error> {
        if self.pending.len() as u64 >= MAX_BYTES {
            let limit = format!(
                "the row is beyond the limit of {} MiB; a quote may be opened and not closed",
                MAX_BYTES >> 20
            );
            return Err(Error::beyond_limit(limit).within(format!("line {}", self.line)));
        }

        // A long row is searched for its end after each read, so the reads double.
        let wanted = BLOCK_BYTES.max(self.pending.len());
        let mut bytes = Vec::with_capacity(wanted);
        let read = (&self.file).take(wanted as u64).read_to_end(&mut bytes);
        self.is_at_end = read.map_err(|cause| Error::new(cause.to_string()))? < wanted;

        let mut text = String::from(if self.has_open_return { "\r" } else { "" });
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        text.reserve(room.expect("a block is far shorter than the address space"));
        let (_, _, is_malformed) = self
            .decoder
            .decode_to_string(&bytes, &mut text, self.is_at_end);

        self.has_open_return = !self.is_at_end && text.ends_with('\r');
        if self.has_open_return {
            text.pop();
        }
        self.pending += &with_plain_lines(text.into(), is_malformed)?;
        Ok(())
    }
}
