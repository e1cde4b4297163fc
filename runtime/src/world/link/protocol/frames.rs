//! Cutting a stream into frames. Each is a little-endian 32-bit length, and then so many bytes.

use std::io::{self, ErrorKind, Read, Write};

/// Why no frame could be read.
pub(super) enum FrameError {
    /// The frame's length, which is over the limit.
    TooLong(u32),
    /// Nothing came within the stream's timeout.
    Silent,
    Closed,
}

impl From<io::Error> for FrameError {
    fn from(error: io::Error) -> Self {
        if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) {
            Self::Silent
        } else {
            Self::Closed
        }
    }
}

/// Reads one frame. Memory is taken as the bytes come, and not for the length that they claim.
pub(super) fn read_frame(mut stream: impl Read, max_bytes: u32) -> Result<Vec<u8>, FrameError> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    if length > max_bytes {
        return Err(FrameError::TooLong(length));
    }

    let mut bytes = Vec::new();
    stream.take(length.into()).read_to_end(&mut bytes)?;
    if bytes.len() < length as usize {
        return Err(FrameError::Closed);
    }
    Ok(bytes)
}

/// Writes one frame, in one piece so that it is not sent as two packets.
pub(super) fn write_frame(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    stream.write_all(&[&length.to_le_bytes(), bytes].concat())
}
