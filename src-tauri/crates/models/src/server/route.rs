//! Whether prompts may go through the system's proxy. It stands between a network and the internet, so only those for a
//! public address may.

use std::net::{IpAddr, Ipv4Addr};

use reqwest::ClientBuilder;
use url::{Host, Url};

/// The endings of names that no public registry gives out.
const PRIVATE_ENDINGS: [&str; 9] =
    [".localhost", ".local", ".localdomain", ".internal", ".intranet", ".home.arpa", ".home", ".lan", ".corp"];

/// The addresses of the host's name. None, if this computer cannot tell.
pub(super) async fn resolve(url: &Url) -> Vec<IpAddr> {
    let found = tokio::net::lookup_host(format!("{}:0", url.host_str().unwrap_or_default())).await;
    found.into_iter().flatten().map(|socket| socket.ip()).collect()
}

/// `addresses` is awaited only for a name that could be public.
pub(super) async fn direct_unless_public(
    client: ClientBuilder,
    url: &Url,
    addresses: impl Future<Output = Vec<IpAddr>>,
) -> ClientBuilder {
    let may_use_proxy = match url.host() {
        Some(Host::Ipv4(address)) => is_public(address.into()),
        Some(Host::Ipv6(address)) => is_public(address.into()),
        Some(Host::Domain(name)) if !is_private_name(name) => {
            let addresses = addresses.await;
            // On some networks only the proxy can resolve public names. With TLS it is told the name and no more.
            let is_known_or_sealed = !addresses.is_empty() || url.scheme() == "https";
            is_known_or_sealed && addresses.into_iter().all(is_public)
        }
        _ => false,
    };
    if may_use_proxy { client } else { client.no_proxy() }
}

fn is_private_name(name: &str) -> bool {
    let name = name.trim_end_matches('.');
    !name.contains('.') || PRIVATE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !(address.is_private() || address.is_link_local() || is_special(address)),
        // Global unicast.
        IpAddr::V6(address) => address.segments()[0] & 0xe000 == 0x2000,
    }
}

/// This network and this computer, the shared range that carriers and Tailscale use, and those for benchmarks, for
/// multicast and for the future.
fn is_special(address: Ipv4Addr) -> bool {
    matches!(address.octets(), [0 | 127 | 224..=255, ..] | [100, 64..=127, ..] | [198, 18 | 19, ..])
}

#[cfg(test)]
mod tests {
    use std::net::SocketAddr;

    use reqwest::{Client, Proxy};

    use super::*;
    use crate::mock::{Mock, Response};

    #[test]
    fn the_addresses_of_a_local_network_are_not_public() {
        let local = "10.1.2.3 172.16.0.9 172.31.255.1 192.168.1.20 169.254.3.4 100.101.102.103 127.0.0.1 0.0.0.0 \
                     198.18.0.1 ::1 fd7a:115c::1 fe80::1 ::ffff:192.168.1.20";
        for (addresses, expected) in [(local, false), ("203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1", true)] {
            for address in addresses.split(' ') {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    /// Whatever the name is said to resolve to, a client that goes without the proxy reaches the mock.
    #[tokio::test]
    async fn only_a_server_with_a_public_address_is_reached_through_the_proxy() {
        for (scheme, name, resolved, is_proxied) in [
            ("http", "models.example", "203.0.113.7", true),
            ("https", "models.example", "", true),
            ("http", "gpu.firm.example", "192.168.1.20", false),
            ("https", "gpu.firm.example", "203.0.113.7 fd00::7", false),
            ("http", "gpu.firm.example", "", false),
            ("http", "gpu", "203.0.113.7", false),
            ("https", "gpu.local", "", false),
        ] {
            let proxy = Mock::start(|_, _| Response::new(502, "", "")).await;
            let server = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
            let address: SocketAddr = server.local_addr().unwrap();
            let url = Url::parse(&format!("{scheme}://{name}:{}/v1/models", address.port())).unwrap();
            let client = Client::builder().proxy(Proxy::all(&proxy.url).unwrap()).resolve(name, address);
            let addresses: Vec<IpAddr> = resolved.split_whitespace().map(|text| text.parse().unwrap()).collect();
            let client = direct_unless_public(client, &url, async { addresses }).await.build().unwrap();
            let is_direct = tokio::select! {
                _ = server.accept() => true,
                _ = client.get(url.clone()).send() => false,
            };
            assert_eq!((!is_direct, proxy.requests().len()), (is_proxied, usize::from(is_proxied)), "{url} {resolved}");
        }
    }
}
