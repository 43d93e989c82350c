//! An always-call bot for the ACPC's protocol. It plays only heads-up, against another caller.

use std::{
    io::{self, BufRead, BufReader, Write},
    net::TcpStream,
};

pub fn play(host: &str, port: u16) -> io::Result<()> {
    let mut socket = TcpStream::connect((host, port))?;
    socket.write_all(b"VERSION:2.0.0\r\n")?;
    for state in BufReader::new(socket.try_clone()?).lines() {
        let state = state?;
        if is_to_act(&state) == Some(true) {
            socket.write_all((state + ":c\r\n").as_bytes())?;
        }
    }
    Ok(())
}

fn is_to_act(state: &str) -> Option<bool> {
    let mut fields = state.split(':');
    let position = fields.nth(1)?;
    let betting = fields.nth(1)?;
    let actor = match betting.rsplit_once('/') {
        None if betting.is_empty() => "1",
        None | Some((_, "")) => "0",
        Some((_, "c")) => "1",
        Some(_) => return None,
    };
    Some(actor == position)
}
