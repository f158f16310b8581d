#include "engine/position/reports.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <cmath>
#include <numeric>

namespace weedscope::position {
namespace {

constexpr double metresPerSecondOfKnot = 1852.0 / 3600;

std::optional<double> within(std::optional<double> value, double least, double most)
{
    return value && *value >= least && *value <= most ? value : std::nullopt;
}

/// Drops what cannot be true.
Report checked(Report report, std::optional<double> latitude, std::optional<double> longitude)
{
    constexpr double fastest = 600;
    if (within(latitude, -90, 90) && within(longitude, -180, 180) && (*latitude != 0 || *longitude != 0))
        report.position = {*latitude, *longitude};
    report.metresPerSecond = within(report.metresPerSecond, 0, fastest);
    report.heading = within(report.heading, 0, 360);
    return report;
}

/// What lies between '$' and a right checksum. Loggers put their own stamps around that.
std::string_view sentenceIn(std::string_view line)
{
    const std::size_t end = line.rfind('*');
    const std::size_t start = line.rfind('$', end);
    if (end == std::string_view::npos || start == std::string_view::npos || line.size() < end + 3)
        return {};
    const std::string_view sentence = line.substr(start + 1, end - start - 1);
    int sum = -1;
    std::from_chars(&line[end + 1], &line[end + 1] + 2, sum, 16);
    return sum == std::accumulate(sentence.begin(), sentence.end(), 0, std::bit_xor()) ? sentence : "";
}

class Fields {
public:
    explicit Fields(std::string_view sentence)
    {
        for (std::size_t start = 0; start <= sentence.size(); start += m_fields.back().size() + 1)
            m_fields.push_back(sentence.substr(start, sentence.find(',', start) - start));
    }

    [[nodiscard]] std::string_view text(std::size_t index) const
    {
        return index < m_fields.size() ? m_fields[index] : "";
    }

    [[nodiscard]] std::optional<double> number(std::size_t index, double unit = 1) const
    {
        const std::string_view field = text(index);
        double value = 0;
        const auto [end, failure] = std::from_chars(field.begin(), field.end(), value);
        return failure == std::errc() && end == field.end() ? within(value * unit, 0, 1e6) : std::nullopt;
    }

    /// From dddmm.mmm, and then its hemisphere.
    [[nodiscard]] std::optional<double> degrees(std::size_t index, std::string_view plus, std::string_view minus) const
    {
        const std::optional<double> value = number(index);
        const std::string_view side = text(index + 1);
        if (!value || std::fmod(*value, 100) >= 60 || (side != plus && side != minus))
            return std::nullopt;
        return (side == plus ? 1 : -1) * (std::floor(*value / 100) + std::fmod(*value, 100) / 60);
    }

    /// From hhmmss.ss.
    [[nodiscard]] std::optional<double> secondOfDay(std::size_t index) const
    {
        const std::optional<double> value = number(index);
        if (!value)
            return std::nullopt;
        const int hoursAndMinutes = static_cast<int>(*value / 100);
        const int minutes = 60 * (hoursAndMinutes / 100) + hoursAndMinutes % 100;
        return 60 * minutes + std::fmod(*value, 100);
    }

private:
    std::vector<std::string_view> m_fields;
};

} // namespace

std::optional<Report> parseNmea(std::string_view line)
{
    const Fields fields(sentenceIn(line));
    // A maker's own sentences start with P, and Garmin has a PGRMC.
    if (fields.text(0).size() != 5 || fields.text(0).starts_with('P'))
        return std::nullopt;
    const std::string_view kind = fields.text(0).substr(2);
    if (kind == "RMC")
        return checked({fields.text(2) != "A" || fields.text(12) == "N",
                        {},
                        fields.number(7, metresPerSecondOfKnot),
                        fields.number(8),
                        fields.secondOfDay(1)},
                       fields.degrees(3, "N", "S"), fields.degrees(5, "E", "W"));
    if (kind == "GGA")
        return checked({.isVoid = fields.number(6).value_or(0) == 0, .secondOfDay = fields.secondOfDay(1)},
                       fields.degrees(2, "N", "S"), fields.degrees(4, "E", "W"));
    if (kind == "VTG" && fields.text(9) != "N") {
        const std::optional<double> speed = fields.number(7, 1 / 3.6);
        return checked(
            {.metresPerSecond = speed ? speed : fields.number(5, metresPerSecondOfKnot), .heading = fields.number(1)},
            {}, {});
    }
    return std::nullopt;
}

std::optional<Report> parseGpsd(std::string_view line)
{
    const auto json = nlohmann::json::parse(line, nullptr, false);
    const auto text = [&json](const char* key) {
        return json.contains(key) && json[key].is_string() ? json[key].get<std::string>() : std::string();
    };
    const auto number = [&json](const char* key) {
        return json.contains(key) && json[key].is_number() ? std::optional(json[key].get<double>()) : std::nullopt;
    };
    if (text("class") != "TPV")
        return std::nullopt;
    // Modes 2 and 3 are fixes in that many dimensions.
    return checked({number("mode").value_or(0) < 2, {}, number("speed"), number("track"), {}, text("device")},
                   number("lat"), number("lon"));
}

} // namespace weedscope::position
