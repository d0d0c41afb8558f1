//! The zip file around an .xlsx or .ods workbook.

use std::io::{BufRead, BufReader, Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::problems;
use super::xml::Xml;
use crate::{Problem, limits};

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Problem> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(problem)?;
        let mut unpacked = 0u64;
        for index in 0..zip.len() {
            unpacked = unpacked.saturating_add(zip.by_index_raw(index).map_err(problem)?.size());
        }
        if unpacked > limits::UNPACKED_BYTES {
            return Err(limits::too_large("unpacked, the workbook", limits::UNPACKED_BYTES));
        }
        Ok(Self(zip))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// A part and its name. It ends at the size that it declares, which [`Archive::open`] has checked.
    pub fn part(&mut self, index: usize) -> Result<(String, impl BufRead), Problem> {
        let part = self.0.by_index(index).map_err(problem)?;
        let (name, size) = (String::from_utf8_lossy(part.name_raw()).to_lowercase(), part.size());
        Ok((name, BufReader::with_capacity(1 << 16, Declared { part, left: size })))
    }

    pub fn xml(&mut self, name: &str) -> Result<Option<Xml<impl BufRead>>, Problem> {
        self.0.index_for_name(name).map(|index| Ok(Xml::new(self.part(index)?.1))).transpose()
    }
}

struct Declared<R> {
    part: R,
    left: u64,
}

impl<R: Read> Read for Declared<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = self.part.read(buffer)?;
        let too_long = || std::io::Error::other("a part is larger than it says");
        self.left = self.left.checked_sub(count as u64).ok_or_else(too_long)?;
        Ok(count)
    }
}

fn problem(error: ZipError) -> Problem {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => problems::password(),
        other => problems::damaged(other),
    }
}
