//! A zip file, which .docx, .xlsx and .ods files are too.

use std::io::{Cursor, Read as _};

use zip::ZipArchive;
use zip::result::ZipError;

use super::limits::{Budget, FILES_IN_ZIP, Read, Refusal};

pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    /// Pays at once for all that the files say they hold, so that nothing is unpacked from a zip bomb.
    pub fn open(bytes: &'a [u8], budget: &mut Budget) -> Read<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(refusal)?;
        if zip.len() > FILES_IN_ZIP {
            return Err(Refusal::past_limit(format_args!("it holds more than {FILES_IN_ZIP} files")));
        }
        for index in 0..zip.len() {
            budget.spend(zip.by_index_raw(index).map_err(refusal)?.size())?;
        }
        Ok(Self(zip))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    /// The index and name of each file, without folders and what macOS adds.
    pub fn files(&mut self) -> Read<Vec<(usize, String)>> {
        let mut files = Vec::new();
        for index in 0..self.0.len() {
            let name =
                String::from_utf8_lossy(self.0.by_index_raw(index).map_err(refusal)?.name_raw()).into_owned();
            if !name.ends_with(['/', '\\']) && !name.starts_with("__MACOSX/") && !name.ends_with(".DS_Store")
            {
                files.push((index, name));
            }
        }
        Ok(files)
    }

    pub fn unpack(&mut self, index: usize) -> Read<Vec<u8>> {
        let file = self.0.by_index(index).map_err(refusal)?;
        let (size, mut bytes) = (file.size(), Vec::new());
        file.take(size + 1).read_to_end(&mut bytes).map_err(Refusal::damaged)?;
        if bytes.len() as u64 > size { Err(Refusal::damaged("it is larger than it says")) } else { Ok(bytes) }
    }

    pub fn part(&mut self, name: &str) -> Read<Option<Vec<u8>>> {
        self.0.index_for_name(name).map(|index| self.unpack(index)).transpose()
    }
}

fn refusal(error: ZipError) -> Refusal {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Refusal::password(),
        ZipError::CompressionMethodNotSupported(_) => {
            Refusal::because("it is packed in another way than Deflate")
        }
        other => Refusal::damaged(other),
    }
}
