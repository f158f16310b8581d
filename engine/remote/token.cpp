#include "engine/remote/token.h"

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/core/text.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>

namespace weedscope::remote {
namespace {

constexpr std::size_t longestToken = 4096;

auto digestOf(std::string_view text)
{
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
    return digest;
}

} // namespace

std::string readToken(const std::filesystem::path& file)
{
    if (file.empty())
        return {};
    std::string token = readFile(file, mebibyte);
    token.erase(token.find_last_not_of(" \t\r\n") + 1);
    token.erase(0, token.find_first_not_of(" \t\r\n"));
    if (token.empty() || token.size() > longestToken ||
        std::ranges::any_of(token, [](char letter) { return letter <= ' ' || letter > '~'; }))
        throw FileError(file, "a token file holds one word of ASCII, as 'openssl rand -hex 32' writes");
    return token;
}

bool bearsToken(std::string_view authorization, std::string_view token)
{
    constexpr std::string_view scheme = "bearer ";
    if (caseFolded(authorization.substr(0, scheme.size())) != scheme)
        return false;
    // Digests have one length, so not even the token's length shows.
    const auto given = digestOf(authorization.substr(scheme.size()));
    return CRYPTO_memcmp(given.data(), digestOf(token).data(), given.size()) == 0;
}

} // namespace weedscope::remote
