#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weedscope::remote {

struct HostAndPort {
    /// A name or a number, without the brackets of IPv6.
    std::string host;
    int port = 0;

    /// From "HOST:PORT", or from "HOST" where there is a usual port. Throws Error.
    static HostAndPort parse(std::string_view text, int usualPort = -1);
    [[nodiscard]] std::string text() const;
    /// By its spelling alone: a name that merely resolves to this machine may be anyone's.
    [[nodiscard]] bool isLoopback() const;
};

/// http(s)://HOST:PORT[/v2/models/NAME]
struct Address {
    bool tls = false;
    HostAndPort place;
    /// Empty where the model file's name is meant.
    std::string model = {};

    [[nodiscard]] std::string text() const;
};

/// Whether an engine's id is meant as servers, rightly written or not.
bool namesServers(std::string_view id);

/// Of an id that has one, or several with commas between. Throws an Error that never repeats a password.
std::vector<Address> addressesOf(std::string_view id);

/// The one spelling of such an id.
std::string usualServerId(std::string_view id);

/// Letters, digits, '.', '_' and '-', not first a dot or a dash: safe in a URL, a path and a manifest.
bool isPlainName(std::string_view name);
/// The nearest such name.
std::string plainName(std::string_view name);

/// As one part of a URL's path.
std::string percentEncoded(std::string_view text);

} // namespace weedscope::remote
