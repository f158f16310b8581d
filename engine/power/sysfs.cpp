#include "engine/power/sysfs.h"

#include "engine/core/text.h"

#include <algorithm>
#include <charconv>
#include <fstream>

namespace weedscope::sysfs {

std::string text(const std::filesystem::path& file)
{
    std::ifstream stream(file);
    std::string line;
    std::getline(stream, line);
    return std::string(trimmed(line));
}

std::optional<double> number(const std::filesystem::path& file, double unit)
{
    const std::string digits = text(file);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || *end != '\0')
        return std::nullopt;
    return static_cast<double>(value) * unit;
}

Probe probe(const std::filesystem::path& file, double unit)
{
    return [file, unit] { return number(file, unit); };
}

std::vector<std::filesystem::path> entries(const std::filesystem::path& folder, std::string_view prefix)
{
    std::vector<std::filesystem::path> found;
    std::error_code error;
    for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
        if (at->path().filename().native().starts_with(prefix))
            found.push_back(at->path());
    std::ranges::sort(found, {}, [](const auto& path) { return std::pair(path.native().size(), path.native()); });
    return found;
}

std::vector<std::filesystem::path> hwmons(const std::filesystem::path& root, std::string_view driver)
{
    std::vector<std::filesystem::path> found = entries(root / "class/hwmon");
    std::erase_if(found, [&](const auto& folder) { return !text(folder / "name").starts_with(driver); });
    return found;
}

} // namespace weedscope::sysfs
