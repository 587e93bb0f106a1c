//! Messages on a pipe, each after its length as a varint.

use std::io::{self, BufRead, Read, Write};

/// Gives `None` once the platform has closed the pipe.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let length = read_length(input)?;
    let mut body = Vec::new();
    if input.take(length as u64).read_to_end(&mut body)? < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(Some(body))
}

pub fn write(output: &mut impl Write, message: &[u8]) -> io::Result<()> {
    let mut frame = Vec::new();
    prost::encode_length_delimiter(message.len(), &mut frame)?;
    frame.extend(message);
    output.write_all(&frame)?;
    output.flush()
}

fn read_length(input: &mut impl Read) -> io::Result<usize> {
    let mut varint = [0; 10];
    for byte in &mut varint {
        input.read_exact(std::slice::from_mut(byte))?;
        if *byte < 0x80 {
            break;
        }
    }
    Ok(prost::decode_length_delimiter(varint.as_slice())?)
}
