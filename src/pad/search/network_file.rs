//! The file format of a network: a header, then rows of little-endian 16-bit weights.

use crate::pad::Size;

/// A network file begins with these bytes, then its format's version and its board's height.
pub(crate) const MAGIC: &[u8; 6] = b"PADNET";
const VERSION: u8 = 1;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NetworkError {
    #[error("it is not a network; give a file that `pad train` wrote")]
    NotANetwork,
    #[error("it has format version {0}, and this rensaku reads {VERSION}; update rensaku")]
    Version(u8),
    #[error("it is not for {0} boards; give the size that it was trained for")]
    OtherSize(Size),
    #[error("it is damaged; train it again")]
    Damaged,
}

pub(super) fn encode<const UNITS: usize>(size: Size, rows: &[[i16; UNITS]]) -> Vec<u8> {
    let weights = rows.as_flattened().iter().flat_map(|weight| weight.to_le_bytes());
    MAGIC.iter().copied().chain([VERSION, size.height() as u8]).chain(weights).collect()
}

/// Reads a file that must be for `size`, and hold this many `rows`.
pub(super) fn decode<const UNITS: usize>(
    size: Size,
    bytes: &[u8],
    rows: usize,
) -> Result<Vec<[i16; UNITS]>, NetworkError> {
    match bytes.strip_prefix(MAGIC) {
        Some(&[version, _, ..]) if version != VERSION => Err(NetworkError::Version(version)),
        Some(&[_, height, ..]) if usize::from(height) != size.height() => {
            Err(NetworkError::OtherSize(size))
        }
        Some([_, _, body @ ..]) if body.len() == rows * UNITS * 2 => {
            let weights: Vec<_> =
                body.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
            Ok(weights.as_chunks().0.to_vec())
        }
        Some([_, _, ..]) => Err(NetworkError::Damaged),
        _ => Err(NetworkError::NotANetwork),
    }
}
