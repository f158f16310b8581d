#include "engine/spray/mqtt_broker.h"

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/core/text.h"

#include <mosquitto.h>

#include <algorithm>
#include <charconv>

namespace weedscope {
namespace {

std::string passwordIn(const std::string& file)
{
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    std::string text = readFile(file, 4096);
    text.erase(0, text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    text.resize(std::min(text.size(), text.find_first_of("\r\n")));
    if (text.empty() || text.find('\0') != std::string::npos)
        throw FileError(file, "its first line must be the password, in UTF-8");
    return text;
}

} // namespace

MqttBroker::MqttBroker(const MqttSettings& given) : settings(given)
{
    std::string_view rest = trimmed(given.broker);
    if (rest.find('@') != std::string_view::npos)
        throw Error("the broker's address must not hold a user or a password; give the user, and a password file");
    encrypted = rest.starts_with("mqtts://");
    if (encrypted || rest.starts_with("mqtt://"))
        rest.remove_prefix(rest.find("//") + 2);
    if (rest.ends_with('/'))
        rest.remove_suffix(1);
    port = encrypted ? 8883 : 1883;
    if (const std::size_t colon = rest.rfind(':'); colon != std::string_view::npos && !rest.ends_with(']')) {
        const char* end = rest.data() + rest.size();
        if (const auto read = std::from_chars(rest.data() + colon + 1, end, port);
            read.ec != std::errc() || read.ptr != end)
            port = 0;
        rest = rest.substr(0, colon);
    }
    const bool bracketed = rest.starts_with('[') && rest.ends_with(']');
    host = bracketed ? rest.substr(1, rest.size() - 2) : rest;
    const auto fits = [&](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_' ||
               (bracketed && letter == ':');
    };
    if (host.empty() || !std::ranges::all_of(host, fits) || port < 1 || port > 65535)
        throw Error("write the broker's address as mqtt://HOST, mqtt://HOST:PORT or mqtts://HOST:PORT");

    if (given.topic.empty() || mosquitto_pub_topic_check(given.topic.c_str()) != MOSQ_ERR_SUCCESS ||
        mosquitto_validate_utf8(given.topic.data(), static_cast<int>(given.topic.size())) != MOSQ_ERR_SUCCESS)
        throw Error("the topic must be text without + or #");
    if (!given.passwordFile.empty() && given.user.empty())
        throw Error("the broker's password needs a user");
    if (!given.passwordFile.empty())
        password = passwordIn(given.passwordFile);
    if (!given.caFile.empty() && !encrypted)
        throw Error("a certificate authority needs an address that begins with mqtts://");
    if (!given.caFile.empty() && readFile(given.caFile, 4 * mebibyte).find("-----BEGIN") == std::string::npos)
        throw FileError(given.caFile, "this is no certificate in PEM format");
}

} // namespace weedscope
