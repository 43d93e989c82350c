//! Keeps a bot's connection to the referee away from the user's HTTP proxy, and changes nothing else about proxies.

use std::{ffi::OsString, net::SocketAddr};

/// gRPC's libraries take their proxy from one of these.
const PROXY_VARIABLES: [&str; 7] =
    ["grpc_proxy", "https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"];

/// Returns the variables that exempt the referee, if the bot has a proxy. `variable` looks up the bot's variables.
///
/// gRPC's own list takes hosts without ports. The general lists get the port too, so that the bot's other requests to
/// this machine go where they did.
pub(crate) fn exemptions(
    referee: SocketAddr,
    variable: impl Fn(&str) -> Option<OsString>,
) -> Vec<(OsString, OsString)> {
    let first_of =
        |names: &[&str]| names.iter().find_map(|name| variable(name).filter(|value| !value.is_empty()));
    if first_of(&PROXY_VARIABLES).is_none() {
        return Vec::new();
    }
    // A list that is set hides the one that would be read in its place, so it begins with what that one has.
    let extend = |name: &str, read_in_its_place: &str, entry: String| {
        let mut list = first_of(&[name, read_in_its_place]).unwrap_or_default();
        // A star means every host only if it stands alone, and gRPC does not know it.
        if list != "*" || name == "no_grpc_proxy" {
            list.push(if list.is_empty() { entry } else { format!(",{entry}") });
        }
        (name.into(), list)
    };
    vec![
        extend("no_grpc_proxy", "no_proxy", referee.ip().to_string()),
        extend("no_proxy", "NO_PROXY", referee.to_string()),
        extend("NO_PROXY", "no_proxy", referee.to_string()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lists(variables: &[(&str, &str)]) -> Vec<OsString> {
        let variable = |name: &str| Some(variables.iter().find(|(set, _)| *set == name)?.1.into());
        exemptions("127.0.0.1:9".parse().unwrap(), variable).into_iter().map(|(_, list)| list).collect()
    }

    #[test]
    fn the_users_own_exemptions_stay_in_force() {
        let proxy = ("https_proxy", "http://proxy");
        assert!(lists(&[("no_proxy", "a"), ("http_proxy", "")]).is_empty());
        assert_eq!(lists(&[proxy]), ["127.0.0.1", "127.0.0.1:9", "127.0.0.1:9"]);
        assert_eq!(lists(&[proxy, ("no_proxy", "a")]), ["a,127.0.0.1", "a,127.0.0.1:9", "a,127.0.0.1:9"]);
        assert_eq!(
            lists(&[proxy, ("no_grpc_proxy", "g"), ("NO_PROXY", "B")]),
            ["g,127.0.0.1", "B,127.0.0.1:9", "B,127.0.0.1:9"]
        );
        assert_eq!(lists(&[proxy, ("no_proxy", "*")]), ["*,127.0.0.1", "*", "*"]);
    }
}
