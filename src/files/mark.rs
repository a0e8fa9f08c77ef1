//! The mark by which rensaku knows a file that it wrote.
//!
//! The mark is a comment near the file's end, which holds a checksum of the rest. A file that
//! someone has edited since no longer matches its mark, and counts as that person's work.

/// A kind of file that rensaku writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Png,
    Gif,
    /// HTML or SVG.
    Markup,
    ManPage,
    Toml,
    /// A binary format of rensaku's own, which starts with these bytes and needs no other mark.
    Own(&'static [u8]),
}

impl Format {
    /// The bytes that close a file, and so must follow the mark: PNG's `IEND` chunk, GIF's trailer.
    fn closing_length(self) -> usize {
        match self {
            Self::Png => 12,
            Self::Gif => 1,
            _ => 0,
        }
    }

    /// Its length doesn't depend on the checksum.
    fn mark(self, checksum: u32) -> Vec<u8> {
        let words = format!("Written by rensaku, checksum {checksum:08x}");
        match self {
            Self::Png => {
                let chunk = format!("tEXtComment\0{words}").into_bytes();
                let length = (chunk.len() - "tEXt".len()) as u32;
                [&length.to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()].concat()
            }
            Self::Gif => [&[0x21, 0xFE, words.len() as u8], words.as_bytes(), &[0]].concat(),
            Self::Markup => format!("<!-- {words} -->\n").into(),
            Self::ManPage => format!(".\\\" {words}\n").into(),
            Self::Toml => format!("# {words}\n").into(),
            Self::Own(_) => Vec::new(),
        }
    }

    /// `content` is a whole file of this format. If it is text, it ends with a line break.
    pub(super) fn marked(self, content: &[u8]) -> Vec<u8> {
        let (body, closing) = content.split_at(content.len().saturating_sub(self.closing_length()));
        [body, &self.mark(crc32fast::hash(content)), closing].concat()
    }

    /// Whether `file` is exactly as rensaku wrote it.
    pub(super) fn is_ours(self, file: &[u8]) -> bool {
        if let Self::Own(start) = self {
            return file.starts_with(start);
        }
        let mark_length = self.mark(0).len();
        file.len().checked_sub(mark_length + self.closing_length()).is_some_and(|mark_start| {
            self.marked(&[&file[..mark_start], &file[mark_start + mark_length..]].concat()) == file
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use image::{ImageFormat, RgbaImage};

    #[test]
    fn a_marked_file_is_ours_until_any_byte_of_it_changes() {
        let content = b"a whole file of some kind\n";
        for format in [Format::Png, Format::Gif, Format::Markup, Format::ManPage, Format::Toml] {
            let file = format.marked(content);
            assert!(format.is_ours(&file) && !format.is_ours(content), "{format:?}");
            for place in 0..file.len() {
                let mut edited = file.clone();
                edited[place] ^= 1;
                assert!(!format.is_ours(&edited), "{format:?} at {place}");
            }
        }
    }

    #[test]
    fn a_marked_picture_shows_the_same() {
        let picture = RgbaImage::from_pixel(3, 2, [200, 0, 50, 255].into());
        for (format, kind) in [(Format::Png, ImageFormat::Png), (Format::Gif, ImageFormat::Gif)] {
            let mut encoded = std::io::Cursor::new(Vec::new());
            picture.write_to(&mut encoded, kind).unwrap();
            let opened = image::load_from_memory(&format.marked(encoded.get_ref())).unwrap();
            assert_eq!(opened.into_rgba8(), picture);
        }
    }
}
