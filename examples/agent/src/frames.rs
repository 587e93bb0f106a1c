//! Messages on a pipe, each after its length as a varint.

use std::io::{self, BufRead, Read, Write};

use prost::Message;

/// Gives `None` once the platform has closed the pipe.
pub fn read<M: Message + Default>(input: &mut impl BufRead) -> io::Result<Option<M>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let length = read_length(input)?;
    let mut body = Vec::new();
    if input.take(length as u64).read_to_end(&mut body)? < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(Some(M::decode(body.as_slice())?))
}

pub fn write(output: &mut impl Write, message: &impl Message) -> io::Result<()> {
    output.write_all(&message.encode_length_delimited_to_vec())?;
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
