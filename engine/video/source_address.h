#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weedscope {

enum class SourceKind : std::uint8_t { Camera, Stream, File, Folder };

/// What a user typed or chose: a camera's id or /dev/videoN, an rtsp(s):// or http(s):// address, a video file or a
/// folder. Only `name()` may be shown or stored.
class SourceAddress {
public:
    /// Throws an Error that repeats no secret: for another protocol, or a file or folder that is not there.
    explicit SourceAddress(std::string text);

    [[nodiscard]] SourceKind kind() const { return m_kind; }
    /// A stream's address without its user, its password and settings that could be secret; otherwise as given.
    [[nodiscard]] const std::string& name() const { return m_name; }
    /// Whether `name()` lacks something that is needed to open it.
    [[nodiscard]] bool hasSecret() const { return m_name != m_text; }
    /// For opening it, and nothing else.
    [[nodiscard]] const std::string& withSecrets() const { return m_text; }

private:
    std::string m_text;
    std::string m_name;
    SourceKind m_kind = SourceKind::File;
};

/// Any text that was meant as an address, valid or not, made safe to show.
std::string withoutSecrets(std::string_view address);

} // namespace weedscope
