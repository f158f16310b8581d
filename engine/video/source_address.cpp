#include "engine/video/source_address.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/remote/address.h"
#include "engine/video/v4l2.h"

#include <algorithm>
#include <array>

namespace weedscope {
namespace {

constexpr auto nowhere = std::string_view::npos;
constexpr std::string_view hidden = "***";

/// Settings that tell a camera's streams apart. The value of any other could be a password or a token.
constexpr std::array harmlessKeys = {"action",     "camera", "channel", "codec",   "fps",       "profile",
                                     "resolution", "src",    "stream",  "subtype", "videocodec"};

bool isHostAndPort(std::string_view text)
{
    try {
        remote::HostAndPort::parse(text, 0);
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// scheme://login@place/rest, where people type passwords with any letter in them, even '/' and '@'.
struct Parts {
    std::string_view scheme;
    std::string_view login;
    std::string_view place;
    std::string_view rest;

    explicit Parts(std::string_view address)
    {
        const std::size_t schemeEnd = address.find("://");
        scheme = address.substr(0, schemeEnd == nowhere ? 0 : schemeEnd + 3);
        address.remove_prefix(scheme.size());
        // An '@' in a setting's value, after what is plainly a host, ends no login.
        const std::string_view first = address.substr(0, address.find_first_of("/?#"));
        const bool hostFirst = isHostAndPort(first.substr(first.rfind('@') + 1));
        const std::size_t at = address.rfind('@', hostFirst ? address.find('=', first.size()) : nowhere);
        login = address.substr(0, at + 1);
        address.remove_prefix(login.size());
        place = address.substr(0, address.find_first_of("/?#"));
        rest = address.substr(place.size());
    }
};

/// Some cameras take their settings in the path: /user=admin&password=x&channel=1.
std::string withoutValues(std::string_view rest)
{
    std::string shown(rest.substr(0, rest.find_last_of("/?#", rest.find_first_of("=?#")) + 1));
    bool inSettings = shown.ends_with('?') || shown.ends_with('#');
    for (rest.remove_prefix(shown.size()); !rest.empty();) {
        const std::string_view setting = rest.substr(0, rest.find('&'));
        const std::size_t equals = setting.find('=');
        const std::string_view value = setting.substr(equals + 1);
        if (equals == nowhere)
            shown += inSettings ? hidden : setting;
        else if (std::ranges::count(harmlessKeys, caseFolded(setting.substr(0, equals))) > 0 &&
                 remote::isPlainName(value))
            shown += setting;
        else
            shown.append(setting.substr(0, equals + 1)).append(hidden);
        inSettings = true;
        shown += rest.substr(setting.size(), 1);
        rest.remove_prefix(std::min(rest.size(), setting.size() + 1));
    }
    return shown;
}

/// As FFmpeg takes it.
std::string usualUrl(const Parts& parts)
{
    std::string url = caseFolded(parts.scheme);
    if (url != "rtsp://" && url != "rtsps://" && url != "http://" && url != "https://")
        throw Error("a stream's address starts with rtsp://, rtsps://, http:// or https://");
    if (!isHostAndPort(parts.place))
        throw Error("a stream's address needs a host, as in rtsp://192.168.1.64:554/stream1");
    if (std::ranges::any_of(parts.rest, [](unsigned char letter) { return letter < ' '; }))
        throw Error("a stream's address cannot hold a line break or another control character");
    for (const char& letter : parts.login.substr(0, parts.login.size() - 1))
        url += letter == ':' || letter == '%' ? std::string(1, letter) : remote::percentEncoded({&letter, 1});
    return url.append(parts.login.empty() ? "" : "@").append(parts.place).append(parts.rest);
}

} // namespace

SourceAddress::SourceAddress(std::string text) : m_text(std::move(text)), m_name(m_text)
{
    std::error_code failure;
    const std::filesystem::file_status status = std::filesystem::status(m_text, failure);
    if (is_directory(status)) {
        m_kind = SourceKind::Folder;
    } else if (is_regular_file(status)) {
        m_kind = SourceKind::File;
    } else if (m_text.find("://") != nowhere) {
        m_kind = SourceKind::Stream;
        m_text = usualUrl(Parts(trimmed(m_text)));
        m_name = withoutSecrets(m_text);
    } else if (video::namesCamera(m_text) || is_character_file(status)) {
        m_kind = SourceKind::Camera;
    } else if (m_text.empty()) {
        throw Error("a source is a camera, a stream's address, a video file or a folder");
    } else {
        throw FileError(withoutSecrets(m_text), failure ? failure.message() : "this is not a regular file");
    }
}

std::string withoutSecrets(std::string_view address)
{
    // A path is left alone, unless it looks like an address with its scheme forgotten or mistyped.
    if (address.find(':') >= address.rfind('@') + 1 && address.find("://") == nowhere &&
        address.find('=', address.find_first_of("?&")) == nowhere)
        return std::string(address);
    const Parts parts(address);
    // With the host forgotten, what is left is the login.
    const bool isPlace = parts.place.empty() || isHostAndPort(parts.place);
    return std::string(parts.scheme).append(isPlace ? parts.place : hidden).append(withoutValues(parts.rest));
}

} // namespace weedscope
