//! Masks the content of a file, in the encoding that it has.

use super::Mask;

impl Mask {
    /// `None` if it is not text. Spreadsheets export UTF-16 and Latin-1 as well as UTF-8.
    pub fn masked_file(&self, content: &[u8]) -> Option<Vec<u8>> {
        match (content, str::from_utf8(content)) {
            (_, Ok(text)) => Some(self.masked(text).into()),
            ([0xff, 0xfe, ..], _) => self.masked_utf16(content, u16::from_le_bytes, u16::to_le_bytes),
            ([0xfe, 0xff, ..], _) => self.masked_utf16(content, u16::from_be_bytes, u16::to_be_bytes),
            _ if content.starts_with(b"%PDF") || content.contains(&0) => None,
            _ => {
                let text: String = content.iter().copied().map(char::from).collect();
                Some(self.masked(&text).chars().map(|c| u8::try_from(c).unwrap_or(b'*')).collect())
            }
        }
    }

    fn masked_utf16(
        &self,
        content: &[u8],
        read: fn([u8; 2]) -> u16,
        write: fn(u16) -> [u8; 2],
    ) -> Option<Vec<u8>> {
        let (pairs, []) = content.as_chunks() else { return None };
        let text = String::from_utf16(&pairs.iter().copied().map(read).collect::<Vec<_>>()).ok()?;
        Some(self.masked(&text).encode_utf16().flat_map(write).collect())
    }
}
