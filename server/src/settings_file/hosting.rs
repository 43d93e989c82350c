//! The `serve` key, and how `arena serve` reads the rest of the file.

use std::{
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    path::{Path, PathBuf},
    time::Duration,
};

use felt_arena_referee::settings::HostSettings;
use felt_arena_runner::run::RunSetup;
use felt_arena_text::{InputError, quoted};

use super::{Node, ScheduledEvent, settings::read_for};

pub(super) const KEYS: &[&str] =
    &["listen", "tls", "behind_proxy", "grace", "publish", "owners_share_tables", "events"];
pub(super) const TLS_KEYS: &[&str] = &["certificate", "key"];

const USUAL_PORT: u16 = 7777;
/// Hundreds of matches may be in play at once, and a bot that leaves loses what it has on the tables.
const USUAL_TABLES: u32 = 128;
const USUAL_ROUNDS: u32 = 100;

#[derive(Clone, Debug)]
pub struct Tls {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

pub struct Hosting {
    /// The ladder, with the launched bots.
    pub setup: RunSetup,
    pub listen: SocketAddr,
    pub tls: Option<Tls>,
    pub fixtures: Vec<ScheduledEvent>,
}

impl Hosting {
    /// `flags` take the place of keys under `serve`.
    pub fn read(mut root: Node, flags: &Node, home: &Path) -> Result<Self, InputError> {
        let mut serve =
            root.take("serve").filter(|serve| !serve.is_empty()).unwrap_or_else(|| Node::map(&root.place));
        serve.set_all(flags);
        let fields = serve.fields(KEYS, &[(super::settings::KEYS, "out of `serve`, to the top level")])?;
        if let Some(format) = root.child("format").filter(|format| format.word() != "ladder") {
            return Err(format.wrong(
                "the top level of a served file is its ladder",
                "move this format to a list under `serve: events:`",
            ));
        }
        let ignored = ["seed", "strict", "max_matches", "ranking"].map(|key| {
            root.take(key)
                .map(|node| node.wrong(format!("`{key}` has no effect under `serve`"), "remove it").0)
        });
        for (key, usual) in [
            ("sandbox", true.to_string()),
            ("tables", USUAL_TABLES.to_string()),
            ("rounds", USUAL_ROUNDS.to_string()),
        ] {
            if root.child(key).is_none() {
                root.set(key, Node::text(&root.place.clone(), usual));
            }
        }

        let switch = |key| Ok::<_, InputError>(fields.read(key, Node::switch)?.unwrap_or(false));
        let host = HostSettings {
            grace: fields
                .read("grace", Node::time)?
                .map_or(Duration::from_secs(30), Option::unwrap_or_default),
            publish: switch("publish")?,
            owners_share_tables: switch("owners_share_tables")?,
        };
        let mut setup = read_for(&root, home, None, Some(host))?;
        setup.warnings.extend(ignored.into_iter().flatten());

        let tls = fields.read("tls", |tls| read_tls(tls, home))?;
        if let Some(Tls { key, .. }) = &tls {
            setup.hide(key);
        }
        let listen = fields.read("listen", address)?.unwrap_or((Ipv4Addr::LOCALHOST, USUAL_PORT).into());
        if let Some(node) = fields.get("listen").filter(|_| !listen.ip().is_loopback() && tls.is_none())
            && !switch("behind_proxy")?
        {
            return Err(node.wrong(
                format!("at {listen} tokens and cards would cross the network in the clear"),
                "set `tls` under `serve`, or pass --behind-proxy if a proxy of yours ends TLS",
            ));
        }
        let fixtures = fields
            .read("events", |events| ScheduledEvent::read_all(events, &root, home))?
            .unwrap_or_default();
        Ok(Self { setup, listen, tls, fixtures })
    }
}

/// A port alone is on loopback.
fn address(node: &Node) -> Result<SocketAddr, InputError> {
    let text = node.as_text().unwrap_or_default().trim();
    let on_loopback = text.parse().ok().map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback
        .or_else(|| text.to_socket_addrs().ok()?.next())
        .ok_or_else(|| node.is_not("a port, or an address and a port", "0.0.0.0:7777"))
}

fn read_tls(node: &Node, home: &Path) -> Result<Tls, InputError> {
    let fields = node.fields(TLS_KEYS, &[])?;
    let file = |key| {
        let name = fields
            .get(key)
            .ok_or_else(|| node.wrong(format!("`tls` has no `{key}`"), "give the paths of both PEM files"))?;
        let path = home.join(name.line(4096, "host.pem")?);
        path.is_file().then(|| path.clone()).ok_or_else(|| {
            name.wrong(
                format!("there is no file {}", quoted(&path.to_string_lossy())),
                "give its path from the folder of this file",
            )
        })
    };
    Ok(Tls { certificate: file("certificate")?, key: file("key")? })
}
