#include "engine/remote/address.h"

#include "engine/core/error.h"
#include "engine/core/text.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <functional>

namespace weedscope::remote {
namespace {

constexpr std::size_t longestName = 100;
constexpr std::string_view modelsPath = "/v2/models/";

bool isPlain(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '.' || letter == '_' || letter == '-';
}

Address addressOf(std::string_view text)
{
    const std::size_t schemeEnd = text.find("://");
    const std::string scheme = caseFolded(text.substr(0, schemeEnd));
    if (schemeEnd == std::string_view::npos || (scheme != "http" && scheme != "https"))
        throw Error("a server's address starts with http:// or https://");
    text.remove_prefix(schemeEnd + 3);
    while (text.ends_with('/'))
        text.remove_suffix(1);
    const std::string_view place = text.substr(0, text.find('/'));
    const std::string_view path = text.substr(place.size());
    Address address{scheme == "https", HostAndPort::parse(place, scheme == "https" ? 443 : 80)};
    if (path.starts_with(modelsPath) && isPlainName(path.substr(modelsPath.size())))
        address.model = path.substr(modelsPath.size());
    else if (!path.empty() && path != "/v2")
        throw Error("after its port, a server's address may have only /v2/models/NAME");
    return address;
}

} // namespace

HostAndPort HostAndPort::parse(std::string_view text, int usualPort)
{
    const bool bracketed = text.starts_with('[') && text.find(']') != std::string_view::npos;
    HostAndPort place{caseFolded(bracketed ? text.substr(1, text.find(']') - 1) : text.substr(0, text.find(':'))),
                      usualPort};
    const std::string_view rest = text.substr(bracketed ? text.find(']') + 1 : std::min(text.find(':'), text.size()));
    if (!rest.empty()) {
        const auto [end, failure] = std::from_chars(rest.begin() + 1, rest.end(), place.port);
        if (rest[0] != ':' || failure != std::errc() || end != rest.end())
            place.port = -1;
    }
    in6_addr number{};
    const bool isHost = bracketed ? ::inet_pton(AF_INET6, place.host.c_str(), &number) == 1
                                  : !place.host.empty() && std::ranges::all_of(place.host, isPlain);
    if (!isHost || place.port < 0 || place.port > 65535)
        throw Error("an address needs HOST:PORT, such as 192.168.1.50:8000, with a port of at most 65535");
    return place;
}

std::string HostAndPort::text() const
{
    return (host.find(':') == std::string::npos ? host : '[' + host + ']') + ':' + std::to_string(port);
}

bool HostAndPort::isLoopback() const
{
    in_addr number{};
    return host == "localhost" || host == "::1" ||
           (::inet_pton(AF_INET, host.c_str(), &number) == 1 && ntohl(number.s_addr) >> 24 == IN_LOOPBACKNET);
}

std::string Address::text() const
{
    return fmt::format("{}://{}{}{}", tls ? "https" : "http", place.text(), model.empty() ? "" : modelsPath, model);
}

bool namesServers(std::string_view id)
{
    return id.find("://") != std::string_view::npos;
}

std::vector<Address> addressesOf(std::string_view id)
{
    if (id.find_first_of("@?#") != std::string_view::npos)
        throw Error("a server's address must hold no name, password or query, since projects store it; "
                    "put the token in a file, and give that with --token-file");
    std::vector<Address> addresses;
    for (std::size_t start = 0; start <= id.size();) {
        const std::size_t end = std::min(id.find(',', start), id.size());
        Address address = addressOf(trimmed(id.substr(start, end - start)));
        if (std::ranges::count(addresses, address.text(), &Address::text) == 0)
            addresses.push_back(std::move(address));
        start = end + 1;
    }
    return addresses;
}

std::string usualServerId(std::string_view id)
{
    std::string usual;
    for (const Address& address : addressesOf(id))
        usual += (usual.empty() ? "" : ",") + address.text();
    return usual;
}

bool isPlainName(std::string_view name)
{
    return plainName(name) == name;
}

std::string plainName(std::string_view name)
{
    std::string plain(name.substr(0, longestName));
    std::ranges::replace_if(plain, std::not_fn(isPlain), '_');
    plain.erase(0, plain.find_first_not_of(".-"));
    return plain.empty() ? "model" : plain;
}

std::string percentEncoded(std::string_view text)
{
    std::string encoded;
    for (const char letter : text)
        encoded +=
            isPlain(letter) ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    return encoded;
}

} // namespace weedscope::remote
