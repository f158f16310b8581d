#include "engine/bench/measurement.h"

#include "engine/metrics/confusion.h"

#include <cmath>

namespace weedscope {
namespace {

// Taken as independent, relative errors add in quadrature. A figure that was typed in has no error to add, so neither
// has the quotient one to state.
std::optional<Estimate> quotient(const std::optional<Estimate>& above, const std::optional<Estimate>& below)
{
    if (!above || !below)
        return std::nullopt;
    Estimate result{above->value / below->value};
    if (above->margin && below->margin)
        result.margin = result.value * std::hypot(*above->margin / above->value, *below->margin / below->value);
    return result;
}

} // namespace

std::optional<Estimate> Measurement::gops() const
{
    return quotient(imagesPerSecond, Estimate{1e9 / (2 * static_cast<double>(multiplyAdds)), 0});
}

std::optional<Estimate> Measurement::joulesPerImage() const
{
    return quotient(power.watts, imagesPerSecond);
}

std::optional<Estimate> Measurement::gopsPerWatt() const
{
    return quotient(gops(), power.watts);
}

std::pair<double, double> Measurement::accuracyInterval() const
{
    return Share{std::llround(*accuracy * static_cast<double>(judged)), judged}.interval();
}

} // namespace weedscope
