#pragma once

#include <filesystem>
#include <string>

namespace weedscope::remote {

/// The one word in a file; empty for no file. Throws a FileError that never shows what the file holds.
std::string readToken(const std::filesystem::path& file);

/// Whether an Authorization header has this token. The time that it takes tells nothing of the token.
bool bearsToken(std::string_view authorization, std::string_view token);

} // namespace weedscope::remote
